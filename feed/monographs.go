package feed

import (
	"context"

	"volno/index"
)

// monographs lists the books that are no set and wait for no curator, and those that must be closed.
func (s *server) monographs(ctx context.Context, q query) (page, error) {
	filter := q.changed
	filter.Models = []string{index.Monograph}
	filter.NoParents = true
	filter.NotStates = []index.State{index.Imported}
	filter.AnyOf = append([]index.Filter{{NotStates: waitingStates}}, mayBeClosing(filter.Library)...)
	return s.page(ctx, q, filter, func(titles []*index.Listing) ([]document, error) {
		closing, err := s.findClosings(ctx, filter.Library, titles, func(t *index.Listing) bool { return !waits(t) })
		docs := make([]document, 0, len(titles))
		for _, t := range titles {
			if doc, isSent := closing.document(t); isSent && (!waits(t) || closing.has(t)) {
				if closing.has(t) {
					doc.Licenses = closing.withoutOnsiteIfBoth(t, doc.Licenses)
				}
				docs = append(docs, doc)
			}
		}
		return docs, err
	})
}
