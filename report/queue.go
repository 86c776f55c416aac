package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"volno/index"
	"volno/internal/jsonio"
	"volno/internal/sheet"
	"volno/workflow"
)

// QueueGroups are the groups of the curators' queue, in its order. Within a group, the oldest title comes first.
var QueueGroups = []Group{NeedsConfirming, NeedsReview, NeedsResearch, Disagrees}

// Name is what a group of the queue is asked for by.
func (g Group) Name() string {
	return map[Group]string{
		NeedsConfirming: "confirm", NeedsReview: "review", NeedsResearch: "research", Disagrees: "disagree",
	}[g]
}

// ParseQueueGroup is the inverse of Group.Name.
func ParseQueueGroup(name string) (Group, error) {
	var known []string
	for _, group := range QueueGroups {
		if known = append(known, group.Name()); strings.EqualFold(strings.TrimSpace(name), group.Name()) {
			return group, nil
		}
	}
	return NoGroup, fmt.Errorf("unknown group %.40q: use one of %s", name, strings.Join(known, ", "))
}

// queueGroupOf goes by the state, so it never gives Disagrees.
func queueGroupOf(t *index.Inputs) Group {
	switch {
	case t.State == index.ForReview:
		return NeedsReview
	case t.State != index.ToControl:
		return NoGroup
	case slices.Contains(t.Labels, workflow.ConfirmLabel):
		return NeedsConfirming
	default:
		return NeedsResearch
	}
}

func queueFilter(group Group) index.Filter {
	switch group {
	case NeedsConfirming:
		return index.Filter{States: []index.State{index.ToControl}, Label: workflow.ConfirmLabel}
	case NeedsReview:
		return index.Filter{States: []index.State{index.ForReview}}
	case Disagrees:
		return index.Filter{Gaps: []index.Gap{index.Disputed}}
	default:
		return index.Filter{States: []index.State{index.ToControl}, NotLabel: workflow.ConfirmLabel}
	}
}

// QueueCounts says how many titles wait for a curator, in each group.
type QueueCounts struct {
	Confirm  int `json:"confirm"`
	Review   int `json:"review"`
	Research int `json:"research"`
	// Disagree may count a title that another group has too.
	Disagree int `json:"disagree"`
}

// CountQueue counts one group of the queue.
func (r *Reports) CountQueue(ctx context.Context, group Group) (int, error) {
	return r.index.Count(ctx, queueFilter(group))
}

// QueueCounts counts the queue.
func (r *Reports) QueueCounts(ctx context.Context) (QueueCounts, error) {
	var counts QueueCounts
	group, ctx := errgroup.WithContext(ctx)
	count := func(into *int, filter index.Filter) {
		group.Go(func() (err error) {
			*into, err = r.index.Count(ctx, filter)
			return err
		})
	}
	count(&counts.Confirm, queueFilter(NeedsConfirming))
	count(&counts.Review, queueFilter(NeedsReview))
	count(&counts.Disagree, queueFilter(Disagrees))
	count(&counts.Research, index.Filter{States: []index.State{index.ToControl}}) // quicker than leaving out a label
	err := group.Wait()
	counts.Research = max(counts.Research-counts.Confirm, 0)
	return counts, err
}

// Place is a position in the queue, which stays valid while titles join and leave it.
type Place struct {
	Group Group
	index.Cursor
}

func (p Place) String() string { return fmt.Sprintf("%d.%d.%s", p.Group, p.Issued, p.PID) }

// ParsePlace reads what Place.String wrote. Any other text is the start of the queue.
func ParsePlace(text string) Place {
	var p Place
	if _, err := fmt.Sscanf(text, "%d.%9d.", &p.Group, &p.Issued); err != nil {
		return Place{}
	}
	p.PID = text[min(len(p.String()), len(text)):]
	return p
}

// Queue returns up to limit titles of some groups that follow a place. A title is in the first group that has it.
func (r *Reports) Queue(ctx context.Context, groups []Group, after Place, limit int) (entries []Entry, err error) {
	for _, group := range groups[max(slices.Index(groups, after.Group), 0):] {
		var cursor index.Cursor
		if group == after.Group {
			cursor = after.Cursor
		}
		titles, err := r.titlesInQueue(ctx, groups, Place{group, cursor}, limit-len(entries))
		if err != nil {
			return nil, err
		}
		more, err := r.entriesOf(ctx, titles, func(*index.Title) Group { return group })
		if entries = append(entries, more...); err != nil || len(entries) == limit {
			return entries, err
		}
	}
	return entries, nil
}

// titlesInQueue returns up to limit titles that follow a place in its group, and are in no earlier one of groups.
func (r *Reports) titlesInQueue(
	ctx context.Context, groups []Group, after Place, limit int,
) (titles []*index.Title, err error) {
	search := index.Search{Filter: queueFilter(after.Group), Order: index.ByIssue, After: after.Cursor, Limit: limit}
	isWanted := func(t *index.Title) bool {
		return after.Group != Disagrees || t.IsDisputed() && !slices.Contains(groups, queueGroupOf(t.Inputs()))
	}
	for {
		page, err := r.index.Titles().Search(ctx, search)
		if err != nil {
			return nil, err
		}
		for _, t := range page.Items {
			if search.After = t.Cursor(); len(titles) < limit && isWanted(t) {
				titles = append(titles, t)
			}
		}
		if len(titles) == limit || len(page.Items) < search.Limit {
			return titles, nil
		}
		search.Limit = entriesPerRead
	}
}

// ScanQueue visits the titles of some groups in the queue's order, a page at a time.
func (r *Reports) ScanQueue(ctx context.Context, groups []Group, visit func(Group, []*index.Title) error) error {
	for _, group := range groups {
		for after := (Place{Group: group}); ; {
			titles, err := r.titlesInQueue(ctx, groups, after, entriesPerRead)
			if err != nil {
				return err
			}
			if len(titles) == 0 {
				break
			}
			if err := visit(group, titles); err != nil {
				return err
			}
			after.Cursor = titles[len(titles)-1].Cursor()
		}
	}
	return nil
}

func (r *Reports) eachInQueue(ctx context.Context, groups []Group, visit func(Entry) error) error {
	return r.ScanQueue(ctx, groups, func(group Group, titles []*index.Title) error {
		entries, err := r.entriesOf(ctx, titles, func(*index.Title) Group { return group })
		for i := 0; i < len(entries) && err == nil; i++ {
			err = visit(entries[i])
		}
		return err
	})
}

// WriteQueue writes some groups of the queue as one table, for reading.
func (r *Reports) WriteQueue(ctx context.Context, w sheet.Writer, groups []Group) error {
	return writeEntries(w, func(visit func(Entry) error) error { return r.eachInQueue(ctx, groups, visit) })
}

// WriteQueueJSON writes the counts of all groups, and the titles of some, as one JSON object.
func (r *Reports) WriteQueueJSON(ctx context.Context, out io.Writer, counts QueueCounts, groups []Group) error {
	head, err := jsonio.Marshal(counts)
	if err != nil {
		return err
	}
	return writeJSONList(out, `{"counts":`+string(head)+`,"titles":`, "}", func(add func(any) error) error {
		return r.eachInQueue(ctx, groups, func(e Entry) error {
			return add(struct {
				Group string `json:"group"`
				Entry `json:",inline"`
			}{e.Group.Name(), e})
		})
	})
}
