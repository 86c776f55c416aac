package feed

import (
	"context"

	"volno/index"
)

// monographs lists the books that are no set and wait for no curator, and those that lost public.
func (f Feed) monographs(ctx context.Context, q query) (listing, error) {
	filter := q.changed
	filter.Models, filter.NoParents = []string{index.Monograph}, true
	filter.AnyOf = append(lostPublic(), index.Filter{NotStates: []index.State{index.ToControl, index.ForReview}})

	page, err := f.Index.Search(ctx, index.Search{Filter: filter, View: index.Listing, After: q.after, Limit: q.rows})
	if err != nil {
		return listing{}, err
	}
	found := listing{NumFound: page.Total, Docs: make([]document, 0, len(page.Documents))}
	for _, t := range page.Titles() {
		if found.last = t.PID; !t.IsParent() { // not every Solr can leave parents out
			found.Docs = append(found.Docs, documentOf(t))
		}
	}
	return found, nil
}
