package solr

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync"

	"volno/index"
	"volno/index/document"
)

// issuedFunction is the year of index.Title.Cursor.
var issuedFunction = fmt.Sprintf(
	"if(gt(def(date_issued_year_kapp,0),0),date_issued_year_kapp,"+
		"if(gt(def(date_issued_year,0),0),date_issued_year,%d))",
	index.UnknownIssue)

func (v view[T]) Search(ctx context.Context, search index.Search) (result index.Page[T], err error) {
	q, err := v.queryOf(ctx, search.Filter)
	if err != nil {
		return result, err
	}
	// This compares each match's place in the sort order. A range query would read every later pid.
	order, after := "pid asc", "{!frange cache=false l=$after incl=false}pid"
	direction, noRelease := " asc,", math.MaxInt32
	if search.Descending {
		direction, noRelease = " desc,", 0
	}
	switch search.Order {
	case index.ByRelease:
		order = fmt.Sprintf("if(gt(def(release_year,0),0),release_year,%d)", noRelease) + direction + order
	case index.ByIssue:
		year := search.After.Issued
		order = issuedFunction + direction + order
		after = "{!lucene cache=false}" + issuedBetween(year+1, "*") +
			" (+" + issuedBetween(year, year) + " +({!frange l=$after incl=false v=pid}))"
	}
	params := []string{"sort", order, "rows", strconv.Itoa(max(search.Limit, 0)), "start", strconv.Itoa(search.Skip)}
	if search.After != (index.Cursor{}) {
		if result.Total, err = v.count(ctx, index.Titles, q); err != nil {
			return result, err
		}
		params = append(params, "fq", after, "after", search.After.PID)
	}
	matches, err := v.fetch(ctx, v.search(index.Titles, q.with(params...)))
	if err != nil {
		return result, err
	}
	result.Items = matches.records
	result.Total = max(result.Total, matches.found)
	if !search.CountIfQuick {
		result.Total = min(result.Total, index.MaxTotal+1)
	}
	return result, nil
}

// Count implements index.Reader.
func (s *Store) Count(ctx context.Context, filter index.Filter) (int, error) {
	q, err := s.queryOf(ctx, filter)
	if err != nil {
		return 0, err
	}
	return s.count(ctx, index.Titles, q)
}

func (s *Store) count(ctx context.Context, c index.Collection, q query) (int, error) {
	reply, err := s.call(ctx, s.search(c, q.with("rows", "0")))
	if err != nil {
		return 0, err
	}
	return reply.Response.Found, nil
}

var facetFields = map[index.Facet]string{
	index.ByState: "state", index.ByLibrary: "digital_library", index.ByLabel: "labels",
	index.ByLicense: "assigned_licenses", index.ByReleaseYear: "release_year",
}

// CountBy implements index.Reader.
func (s *Store) CountBy(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	q, err := s.queryOf(ctx, filter)
	if err != nil {
		return nil, err
	}
	field := facetFields[facet]
	reply, err := s.call(ctx, s.search(index.Titles, q.with("rows", "0", "facet", "true", "facet.field", field,
		"facet.limit", "-1", "facet.mincount", "1", "facet.missing", strconv.FormatBool(facet == index.ByState))))
	if statusOf(err) == http.StatusBadRequest && facet == index.ByReleaseYear {
		return s.countReleaseYears(ctx, q)
	}
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, entry := range reply.Facets.Fields[field] {
		if value := facetValue(facet, entry.name); value != "" && entry.number > 0 {
			counts[value] += int(entry.number)
		}
	}
	return counts, nil
}

// facetValue returns what a stored value counts as, which is empty for nothing.
func facetValue(facet index.Facet, stored string) string {
	switch facet {
	case index.ByState:
		return cmp.Or(stored, string(index.Imported))
	case index.ByReleaseYear:
		if year, _ := strconv.Atoi(stored); year != 0 {
			return strconv.Itoa(document.FirstOpenYear(year))
		}
		return ""
	default:
		return stored
	}
}

// countReleaseYears reads the titles, since Solr refuses to facet a number that has no docValues.
func (s *Store) countReleaseYears(ctx context.Context, q query) (map[string]int, error) {
	var mu sync.Mutex
	counts := map[string]int{}
	years := titleView(s, "pid,release_year", 5000, copyTitle)
	return counts, years.scan(ctx, q, true, index.Each(func(t *index.Title) error {
		mu.Lock()
		defer mu.Unlock()
		if t.ReleaseYear != 0 {
			counts[strconv.Itoa(t.ReleaseYear)]++
		}
		return nil
	}))
}
