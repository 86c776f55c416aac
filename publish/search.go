package publish

import (
	"context"
	"errors"
	"slices"

	"volno/index"
	"volno/internal/ctxtime"
	"volno/kramerius"
)

// maxSearchAttempts are made in quick succession, since a closing must not wait for the search.
const maxSearchAttempts = 3

// search asks the library's search, unless that has failed for the titles at hand.
func (s *session) search(ctx context.Context, ask func() error) {
	for attempt := 1; s.searchErr == nil; attempt++ {
		err := ask()
		if err == nil {
			return
		}
		mayRetry := attempt < maxSearchAttempts && !errors.Is(err, kramerius.ErrTimeout)
		if mayRetry && ctxtime.Sleep(ctx, s.pollInterval()/8) {
			continue
		}
		s.searchErr = err
		if ctx.Err() == nil {
			s.log.Warn("the library's search failed, so no book is opened, and closings go by the last harvest",
				"cause", err)
		}
	}
}

func (s *session) listed(ctx context.Context, pids []string) (listed map[string]kramerius.Entry) {
	s.search(ctx, func() (err error) {
		listed, err = s.admin.Listed(ctx, pids)
		return err
	})
	return listed
}

func (s *session) childrenOf(ctx context.Context, parents []string) (children []kramerius.Entry) {
	s.search(ctx, func() (err error) {
		children, err = s.admin.Children(ctx, parents)
		return err
	})
	return children
}

// findNewParts looks whether books have got volumes since the harvest, which their licence would open.
func (s *session) findNewParts(ctx context.Context, nodes []*node) {
	for _, n := range nodes {
		n.partsErr = nil
	}
	books := nodesWhere(nodes, func(n *node) bool {
		return (n.model == index.Monograph || n.model == index.MonographUnit) && !n.hasParts && !n.ownsPublic()
	})
	for _, child := range s.childrenOf(ctx, pidsOf(books)) {
		if slices.Contains(kramerius.Models, child.Model) {
			s.nodes[child.Parent()].hasParts = true
		}
	}
	for _, n := range books {
		if !n.isUnsureOf(index.LicensePublic) { // or the opening has begun, and must be seen to its end
			n.partsErr = s.searchErr
		}
	}
}
