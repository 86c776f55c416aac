package publish

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

// Counts says how many titles there are of each Kind.
type Counts struct {
	Close    int `json:"close"`
	Open     int `json:"open"`
	Licenses int `json:"licenses"`
	Disagree int `json:"disagree"`
	Hold     int `json:"hold"`
}

// Plan is all that differs in one library, in the order of Kinds and then of pids.
type Plan struct {
	Library string
	Counts  Counts
	Changes []Change
}

// Plan works from what the index holds, and asks no library. It reads only the titles that have a gap.
func (p *Publisher) Plan(ctx context.Context, library string) (Plan, error) {
	if _, err := p.instance(library); err != nil {
		return Plan{}, err
	}
	if err := p.Index.Commit(ctx, index.Titles); err != nil { // others' latest writes may not be visible yet
		return Plan{}, err
	}
	plan := Plan{Library: library}
	var mu sync.Mutex
	var handingDown []string
	add := func(page []*index.Title) error {
		subjects, err := p.screenSubjects(ctx, library, page)
		changes := changesOf(subjects, library)
		mu.Lock()
		defer mu.Unlock()
		plan.Changes = append(plan.Changes, changes...)
		for _, s := range subjects {
			if s.HasBlockedPart {
				handingDown = append(handingDown, s.Title.PID)
			}
		}
		return err
	}
	err := p.Index.Titles().ScanParallel(ctx, index.Filter{Library: library, Gaps: index.Gaps}, add)
	if err == nil && len(handingDown) > 0 { // their parts have no gap of their own
		err = p.Index.Titles().Scan(ctx, index.Filter{Library: library, RootPIDs: slices.Clone(handingDown)}, add)
	}
	if err != nil {
		return Plan{}, err
	}

	slices.SortFunc(plan.Changes, func(a, b Change) int {
		if a.Kind != b.Kind {
			return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
		}
		return strings.Compare(a.PID, b.PID)
	})
	plan.Changes = slices.CompactFunc(plan.Changes, func(a, b Change) bool { return a.PID == b.PID })
	counts := &plan.Counts
	ofKind := map[Kind]*int{
		Close: &counts.Close, Open: &counts.Open, Licenses: &counts.Licenses,
		Disagree: &counts.Disagree, Hold: &counts.Hold,
	}
	for i := range plan.Changes {
		*ofKind[plan.Changes[i].Kind]++
	}
	return plan, nil
}

func changesOf(subjects []Subject, library string) (changes []Change) {
	for _, s := range subjects {
		if change := Compare(s, library); change.Kind != Nothing {
			changes = append(changes, change)
		}
	}
	return changes
}

// Pending counts a library's titles by their gap.
type Pending struct {
	// Open includes those that a Plan would Hold.
	Open, Close, Disagree int
}

// Pending reads no title, so it is quick enough for a page. Run.Plan has the exact counts of the last run.
func (p *Publisher) Pending(ctx context.Context, library string) (Pending, error) {
	var pending Pending
	group, ctx := errgroup.WithContext(ctx)
	for gap, into := range map[index.Gap]*int{
		index.ToOpen: &pending.Open, index.ToClose: &pending.Close, index.Disputed: &pending.Disagree,
	} {
		group.Go(func() (err error) {
			*into, err = p.Index.Count(ctx, index.Filter{Library: library, Gaps: []index.Gap{gap}})
			return err
		})
	}
	err := group.Wait()
	return pending, err
}

// Page is some changes of a plan.
type Page struct {
	Changes []Change
	// Next is what to ask for the next page after, or "" at the end.
	Next string
}

// maxPageReads bounds the work for one page, since most titles with the gap index.ToCheck need nothing.
const maxPageReads = 2000

// Page returns up to limit changes of the titles with one gap, in order of pid after a pid.
// One for index.ToCheck may be short, or empty, and still have a Next.
func (p *Publisher) Page(ctx context.Context, library string, gap index.Gap, after string, limit int) (Page, error) {
	search := index.Search{
		Filter: index.Filter{Library: library, Gaps: []index.Gap{gap}},
		After:  index.Cursor{PID: after}, Limit: limit + 1,
	}
	if gap == index.ToCheck {
		search.Limit = max(search.Limit, maxPageReads)
	}
	found, err := p.Index.Titles().Search(ctx, search)
	if err != nil {
		return Page{}, err
	}
	subjects, err := p.screenSubjects(ctx, library, found.Items)
	page := Page{Changes: changesOf(subjects, library)}
	switch {
	case len(page.Changes) > limit:
		page.Changes = page.Changes[:limit]
		page.Next = page.Changes[limit-1].PID
	case len(found.Items) == search.Limit:
		page.Next = found.Items[len(found.Items)-1].PID
	}
	return page, err
}
