package solr

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"volno/index"
)

// Search implements index.Store.
func (s *Store) Search(ctx context.Context, search index.Search) (index.Page, error) {
	q, err := s.newQuery(ctx, search.Filter)
	if err != nil {
		return index.Page{}, err
	}
	var page index.Page
	params := []string{"fl", fieldList(index.Titles, search.View), "sort", "pid asc", "rows", strconv.Itoa(max(search.Limit, 0))}
	if search.After != "" {
		if page.Total, err = s.total(ctx, index.Titles, q); err != nil {
			return index.Page{}, err
		}
		// This compares each match's place in the sort order. A range query would read every later pid.
		params = append(params, "fq", "{!frange cache=false l=$after incl=false}pid", "after", search.After)
	}
	reply, err := s.call(ctx, s.search(index.Titles, q.with(params...)))
	if err != nil {
		return index.Page{}, err
	}
	if page.Documents = reply.documents(); search.After == "" {
		page.Total = reply.Response.Found
	}
	return page, nil
}

func (s *Store) total(ctx context.Context, c index.Collection, q query) (int, error) {
	reply, err := s.call(ctx, s.search(c, q.with("rows", "0")))
	if err != nil {
		return 0, err
	}
	return reply.Response.Found, nil
}

// rootsClause matches the roots of the titles that pass a filter. Solr joins
// only within a shard, and only on a field that it can sort by; otherwise the
// roots are fetched and sent back.
func (s *Store) rootsClause(ctx context.Context, q query, parts index.Filter) (string, error) {
	reply, err := s.call(ctx, s.search(index.Titles, url.Values{"q": {"pid:probe"}, "rows": {"0"}, "sort": {"root_pid asc"}}))
	if err == nil && reply.Header.ZKConnected == nil {
		q.Set("parts", q.allOf(parts))
		return "({!join method=dvWithScore score=none from=root_pid to=pid v=$parts})", nil
	}
	if err != nil && statusOf(err) != http.StatusBadRequest {
		return "", err
	}
	roots, err := s.Count(ctx, parts, index.ByRoot)
	if err != nil || len(roots) == 0 {
		return not("*:*"), err
	}
	return q.anyOf("pid", slices.Sorted(maps.Keys(roots))), nil
}

// Count implements index.Store.
func (s *Store) Count(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	q, err := s.newQuery(ctx, filter)
	if err != nil {
		return nil, err
	}
	reply, err := s.call(ctx, s.search(index.Titles, q.with("rows", "0", "facet", "true", "facet.field", string(facet),
		"facet.limit", "-1", "facet.mincount", "1", "facet.missing", strconv.FormatBool(facet == index.ByState))))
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
