package console

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

// In a large index, listing the libraries and labels costs more than the search
// that they filter. They seldom change, so there they are kept for a while.
const (
	largeIndex = 50_000
	facetsLife = time.Minute
)

// facets are the values that the filters offer.
type facets struct {
	libraries, labels []string
	expires           time.Time
}

type facetCache struct{ kept atomic.Pointer[facets] }

func (c *facetCache) get(ctx context.Context, ix index.Index) (facets, error) {
	if kept := c.kept.Load(); kept != nil && time.Now().Before(kept.expires) {
		return *kept, nil
	}
	var libraries, labels map[string]int
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { libraries, err = ix.Count(ctx, index.Filter{}, index.ByLibrary); return err })
	group.Go(func() (err error) { labels, err = ix.Count(ctx, index.Filter{}, index.ByLabel); return err })
	if err := group.Wait(); err != nil {
		return facets{}, err
	}
	fresh := facets{slices.Sorted(maps.Keys(libraries)), slices.Sorted(maps.Keys(labels)), time.Now().Add(facetsLife)}
	if slices.ContainsFunc(fresh.libraries, func(library string) bool { return libraries[library] >= largeIndex }) {
		c.kept.Store(&fresh)
	}
	return fresh, nil
}
