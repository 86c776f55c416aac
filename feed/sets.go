package feed

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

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
	filter := index.Filter{Library: q.changed.Library, States: []index.State{index.ParentClosed}}
	if q.narrowed() {
		filter.Family = &index.Family{Self: q.changed, Part: q.changed}
		filter.Family.Part.NotModels = wholes()
	}
	return f.Index.Search(ctx, index.Search{Filter: filter, View: index.Listing, After: q.after, Limit: q.rows})
}

func (f Feed) otherSetsThatLostPublic(ctx context.Context, q query) (index.Page, error) {
	family := index.Family{Self: q.changed, Part: q.changed}
	family.Part.NotModels, family.Part.AnyOf = wholes(), lostPublic()
	family.Self.States, family.Self.Withdrawn = []index.State{index.ParentOpen}, true
	filter := index.Filter{Library: q.changed.Library, NotStates: []index.State{index.ParentClosed}, Family: &family}
	return f.Index.Search(ctx, index.Search{Filter: filter, View: index.Listing, After: q.after, Limit: q.rows})
}

// wholes are the models that are not parts. A monograph inside a set is listed among the simple ones.
func wholes() []string { return []string{index.Monograph, index.Periodical} }

func (f Feed) addChildren(ctx context.Context, library string, sets []document) error {
	if len(sets) == 0 {
		return nil
	}
	byPID := make(map[string]*document, len(sets))
	for i := range sets {
		sets[i].Children, byPID[sets[i].PID] = []document{}, &sets[i]
	}
	filter := index.Filter{Library: library, RootPIDs: slices.Collect(maps.Keys(byPID))}
	var mu sync.Mutex
	err := f.Index.Scan(ctx, index.Scan{Collection: index.Titles, View: index.Listing, Filter: filter, Parallel: true}, func(page []index.Document) error {
		children := index.Page{Documents: page}.Titles()
		mu.Lock()
		defer mu.Unlock()
		for _, child := range children {
			if set := byPID[child.RootPID]; set != nil && child.IsPart() && !awaitsCurator(child) {
				set.Children = append(set.Children, documentOf(child))
			}
		}
		return nil
	})
	for _, set := range sets {
		slices.SortFunc(set.Children, func(a, b document) int { return strings.Compare(a.PID, b.PID) })
	}
	return err
}
