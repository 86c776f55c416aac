package feed

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

// sets lists the closed parents that changed or whose parts did, and any parent
// of a title that lost public. The two kinds are distinct, so their totals add up.
func (f Feed) sets(ctx context.Context, q query) (listing, error) {
	var closed, withdrawn index.Page
	group, searching := errgroup.WithContext(ctx)
	group.Go(func() (err error) { closed, err = f.closedSets(searching, q); return err })
	group.Go(func() (err error) { withdrawn, err = f.otherSetsThatLostPublic(searching, q); return err })
	if err := group.Wait(); err != nil {
		return listing{}, err
	}

	parents := append(closed.Titles(), withdrawn.Titles()...)
	slices.SortFunc(parents, func(a, b *index.Title) int { return strings.Compare(a.PID, b.PID) })
	parents = parents[:min(len(parents), q.rows)]

	found := listing{NumFound: closed.Total + withdrawn.Total, Docs: make([]document, len(parents))}
	for i, parent := range parents {
		found.Docs[i], found.last = documentOf(parent), parent.PID
	}
	return found, f.addChildren(ctx, q.changed.Library, found.Docs)
}

func (f Feed) closedSets(ctx context.Context, q query) (index.Page, error) {
	closed := []index.State{index.ParentClosed}
	filter := index.Filter{Library: q.changed.Library, States: closed}
	if q.narrowed() {
		parts, parents := q.changed, q.changed
		parts.NotModels, parents.States = wholes(), closed
		var err error
		if filter.PIDs, err = f.rootsAndPIDs(ctx, parts, parents); err != nil || len(filter.PIDs) == 0 {
			return index.Page{}, err
		}
	}
	return f.Index.Search(ctx, index.Search{Filter: filter, View: index.Listing, After: q.after, Limit: q.rows})
}

func (f Feed) otherSetsThatLostPublic(ctx context.Context, q query) (index.Page, error) {
	parts, parents := q.changed, q.changed
	parts.NotModels, parts.AnyOf = wholes(), lostPublic()
	parents.States, parents.Withdrawn = []index.State{index.ParentOpen}, true
	pids, err := f.rootsAndPIDs(ctx, parts, parents)
	if err != nil || len(pids) == 0 {
		return index.Page{}, err
	}
	filter := index.Filter{Library: q.changed.Library, NotStates: []index.State{index.ParentClosed}, PIDs: pids}
	return f.Index.Search(ctx, index.Search{Filter: filter, View: index.Listing, After: q.after, Limit: q.rows})
}

// wholes are the models that are not parts. A monograph inside a set is listed among the simple ones.
func wholes() []string { return []string{index.Monograph, index.Periodical} }

// rootsAndPIDs returns the roots of the parts, and the parents themselves.
func (f Feed) rootsAndPIDs(ctx context.Context, parts, parents index.Filter) ([]string, error) {
	pids, err := f.Index.Count(ctx, parts, index.ByRoot)
	if err != nil {
		return nil, err
	}
	err = f.Index.EachTitle(ctx, parents, index.Listing, func(parent *index.Title) error {
		pids[parent.PID]++
		return nil
	})
	return slices.Collect(maps.Keys(pids)), err
}

func (f Feed) addChildren(ctx context.Context, library string, sets []document) error {
	if len(sets) == 0 {
		return nil
	}
	byPID := make(map[string]*document, len(sets))
	for i := range sets {
		sets[i].Children, byPID[sets[i].PID] = []document{}, &sets[i]
	}
	filter := index.Filter{Library: library, RootPIDs: slices.Collect(maps.Keys(byPID))}
	return f.Index.EachTitle(ctx, filter, index.Listing, func(child *index.Title) error {
		if set := byPID[child.RootPID]; set != nil && child.IsPart() && !awaitsCurator(child) {
			set.Children = append(set.Children, documentOf(child))
		}
		return nil
	})
}
