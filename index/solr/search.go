package solr

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

// Search implements index.Store.
func (s *Store) Search(ctx context.Context, search index.Search) (index.Page, error) {
	var page index.Page
	group, ctx := errgroup.WithContext(ctx)
	q := newQuery(search.Filter)
	q.Set("fl", fieldList(index.Titles, search.View))
	q.Set("sort", "pid asc")
	q.Set("rows", strconv.Itoa(max(search.Limit, 0)))
	if search.After != "" {
		// This compares each match's place in the sort order. A range query would read every later pid.
		q.Add("fq", "{!frange cache=false l=$after incl=false}pid")
		q.Set("after", search.After)
		group.Go(func() (err error) {
			page.Total, err = s.total(ctx, index.Titles, search.Filter)
			return err
		})
	}
	group.Go(func() error {
		reply, err := s.call(ctx, s.search(index.Titles, q.Values))
		if err != nil {
			return err
		}
		if page.Documents = reply.documents(); search.After == "" {
			page.Total = reply.Response.Found
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return index.Page{}, err
	}
	return page, nil
}

func (s *Store) total(ctx context.Context, c index.Collection, filter index.Filter) (int, error) {
	q := newQuery(filter)
	q.Set("rows", "0")
	reply, err := s.call(ctx, s.search(c, q.Values))
	if err != nil {
		return 0, err
	}
	return reply.Response.Found, nil
}

// Count implements index.Store.
func (s *Store) Count(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	q := newQuery(filter)
	q.Set("rows", "0")
	q.Set("facet", "true")
	q.Set("facet.field", string(facet))
	q.Set("facet.limit", "-1")
	q.Set("facet.mincount", "1")
	q.Set("facet.missing", strconv.FormatBool(facet == index.ByState))
	reply, err := s.call(ctx, s.search(index.Titles, q.Values))
	if statusOf(err) == http.StatusBadRequest {
		return s.countByReading(ctx, filter, facet)
	}
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, entry := range reply.Facets.Fields[string(facet)] {
		tally(counts, facet, entry.name, int(entry.number))
	}
	return counts, nil
}

func tally(counts map[string]int, facet index.Facet, value string, titles int) {
	switch facet {
	case index.ByState:
		value = cmp.Or(value, string(index.Imported))
	case index.ByReleaseYear:
		value = strings.TrimLeft(value, "0")
	}
	if value != "" && titles > 0 {
		counts[value] += titles
	}
}

// countByReading serves a field that Solr refuses to facet, for want of docValues.
func (s *Store) countByReading(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	counts := map[string]int{}
	err := s.Scan(ctx, index.Scan{Collection: index.Titles, View: index.RuleInputs, Filter: filter},
		func(page []index.Document) error {
			for _, doc := range page {
				values := fieldValues(doc)[string(facet)]
				if len(values) == 0 {
					tally(counts, facet, "", 1)
				}
				for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
					tally(counts, facet, value, 1)
				}
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	return counts, nil
}
