package feed

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

// setsAtOnce is how many parents' parts one query reads. Those of a page run side by side.
const setsAtOnce = maxRows / 4

// sets lists the closed parents that changed or whose parts did, and any parent that must be closed or has such a part.
func (s *server) sets(ctx context.Context, q query) (page, error) {
	return s.page(ctx, q, setsFilter(q), func(parents []*index.Listing) ([]document, error) {
		docs := make([][]document, (len(parents)+setsAtOnce-1)/setsAtOnce)
		group, ctx := errgroup.WithContext(ctx)
		for i, some := range slices.Collect(slices.Chunk(parents, setsAtOnce)) {
			group.Go(func() (err error) {
				docs[i], err = s.setDocuments(ctx, q, some)
				return err
			})
		}
		err := group.Wait()
		return slices.Concat(docs...), err
	})
}

func (s *server) setDocuments(ctx context.Context, q query, parents []*index.Listing) ([]document, error) {
	parts, err := s.partsOf(ctx, q, parents)
	if err != nil {
		return nil, err
	}
	var all []*index.Listing
	isFinished := make(map[string]bool, len(parents))
	for _, parent := range parents {
		all = append(all, parts[parent.PID]...)
		isFinished[parent.PID] = parent.State == index.ParentClosed
	}
	closing, err := s.findClosings(ctx, q.changed.Library, all, func(part *index.Listing) bool {
		return isFinished[part.RootPID] && !waits(part)
	})
	docs := make([]document, 0, len(parents))
	for _, parent := range parents {
		if doc, isSent := closing.set(parent, parts[parent.PID]); isSent {
			docs = append(docs, doc)
		}
	}
	return docs, err
}

func setsFilter(q query) index.Filter {
	changed := q.changed
	changed.Library = ""
	changed.NotGoneFrom = ""
	// A monograph inside a set is listed among the simple ones.
	changedPart := q.changed
	changedPart.NotModels = []string{index.Monograph, index.Periodical}

	finished := index.Filter{States: []index.State{index.ParentClosed}}
	if q.narrowed() {
		finished.AnyOf = []index.Filter{changed, {HasPart: &changedPart}}
	}
	closing := changed
	closing.AnyOf = []index.Filter{{Withdrawn: true}, {States: curatorsClosings}}
	closingPart := changed // in any library, which is quicker to ask
	closingPart.NotModels = changedPart.NotModels
	closingPart.AnyOf = mayBeClosing(q.changed.Library)

	filter := q.held()
	filter.OnlyParents = true
	filter.AnyOf = []index.Filter{finished, closing, {HasPart: &closingPart}}
	return filter
}

// partsOf returns the parts that the library has, by the pid of their parent and in order of their own.
func (s *server) partsOf(ctx context.Context, q query, parents []*index.Listing) (map[string][]*index.Listing, error) {
	filter := q.held()
	filter.NoParents = true
	for _, parent := range parents {
		filter.RootPIDs = append(filter.RootPIDs, parent.PID)
	}
	var mu sync.Mutex
	parts := make(map[string][]*index.Listing, len(parents))
	err := s.Index.Listings().ScanParallel(ctx, filter, index.Each(func(part *index.Listing) error {
		mu.Lock()
		defer mu.Unlock()
		parts[part.RootPID] = append(parts[part.RootPID], part)
		return nil
	}))
	for _, siblings := range parts {
		slices.SortFunc(siblings, func(a, b *index.Listing) int { return strings.Compare(a.PID, b.PID) })
	}
	return parts, err
}

// set returns a parent as it is sent. Kramerius gives it exactly these licences, and its parts
// inherit them. So it keeps those that it has there, and loses public if that must not pass to a part.
func (c closings) set(parent *index.Listing, parts []*index.Listing) (document, bool) {
	hasClosing := c.has(parent) || slices.ContainsFunc(parts, c.has)
	if parent.State != index.ParentClosed && !hasClosing {
		return document{}, false
	}
	children := make([]document, 0, len(parts))
	open := 0
	for _, part := range parts {
		if child, isSent := c.document(part); isSent {
			children = append(children, child)
			if child.isOpen() {
				open++
			}
		}
	}
	isWhollyOpen := open > 0 && open == len(parts)
	isBlocked := slices.Contains(curatorsClosings, parent.State)
	closes := open < len(children) || isBlocked || parent.Withdrawn && !isWhollyOpen

	grant := parent.Grant(c.library) // not its flag, for which Kramerius would add the licence
	licenses := slices.Concat(grant.Own, grant.Inherited, index.Without(parent.AssignedLicenses, index.LicensePublic))
	if closes {
		licenses = index.Without(licenses, index.LicensePublic)
	}
	if closes && hasClosing {
		licenses = c.withoutOnsiteIfBoth(parent, licenses)
	}
	doc, isSent := documentOf(parent, index.Distinct(licenses))
	doc.Children = children
	return doc, isSent
}
