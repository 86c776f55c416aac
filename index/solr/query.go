package solr

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"volno/index"
	"volno/index/document"
)

// query gathers the parameters of a search.
type query struct{ url.Values }

func newQuery() query { return query{url.Values{}} }

// search returns a request for all the matches, whatever the core's defaults say.
func (s *Store) search(c index.Collection, params url.Values) request {
	all := url.Values{
		"q": {"*:*"}, "defType": {"lucene"}, "q.op": {"OR"}, "shards.tolerant": {"false"}, "timeAllowed": {"-1"},
	}
	maps.Copy(all, params)
	return request{collection: c, path: s.Core(c) + "/select", params: all, wantsDocuments: true}
}

// queryOf turns a filter into filter queries. Those that recur are apart, so that Solr caches each.
func (s *Store) queryOf(ctx context.Context, f index.Filter) (query, error) {
	q := newQuery()
	if words := strings.TrimSpace(f.Words); words != "" {
		q.Add("fq", "{!lucene cache=false}"+wordsClause("pid", words))
	}
	if len(f.Gaps) > 0 {
		gaps, err := s.gapsClause(ctx, f)
		if err != nil {
			return q, err
		}
		q.Add("fq", gaps)
	}
	clauses, err := q.clauses(f, func(part string) (string, error) { return s.rootsClause(ctx, q, part) })
	q.Values["fq"] = append(q.Values["fq"], clauses...)
	return q, err
}

// with returns a copy of the query with more parameters, in pairs of a name and a value.
func (q query) with(pairs ...string) url.Values {
	params := maps.Clone(q.Values)
	for i := 0; i < len(pairs); i += 2 {
		params[pairs[i]] = append(slices.Clip(params[pairs[i]]), pairs[i+1])
	}
	return params
}

// rootsOf returns the clause for the roots of the parts that match another.
type rootsOf func(part string) (string, error)

func (q query) allOf(f index.Filter, roots rootsOf) (string, error) {
	clauses, err := q.clauses(f, roots)
	return "(+" + strings.Join(append(clauses, "*:*"), " +") + ")", err
}

func (q query) clauses(f index.Filter, roots rootsOf) ([]string, error) {
	clauses := q.plainClauses(f)
	var alternatives []string
	for _, one := range f.AnyOf {
		alternative, err := q.allOf(one, roots)
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, alternative)
	}
	if len(alternatives) > 0 {
		clauses = append(clauses, "("+strings.Join(alternatives, " ")+")")
	}
	if f.HasPart == nil {
		return clauses, nil
	}
	part, err := q.allOf(*f.HasPart, roots)
	if err == nil {
		part, err = roots(part)
	}
	return append(clauses, part), err
}

func (q query) plainClauses(f index.Filter) (clauses []string) {
	add := func(isSet bool, clause func() string) {
		if isSet {
			clauses = append(clauses, clause())
		}
	}
	add(len(f.RootPIDs) > 0, func() string { return q.anyOf("root_pid", f.RootPIDs) })
	add(f.NotPID != "", func() string { return not(q.anyOf("pid", []string{f.NotPID})) })
	add(len(f.PersonIDs) > 0, func() string {
		return "(" + q.anyOf("authors_ids", f.PersonIDs) + " " + q.anyOf("nameIdentifier", f.PersonIDs) + ")"
	})
	add(f.MayHidePeople, func() string { return hidingClause })
	add(len(f.Models) > 0, func() string { return q.anyOrNone("model", f.Models) })
	add(len(f.NotModels) > 0, func() string { return q.noneOf("model", f.NotModels) })
	add(len(f.States) > 0, func() string { return q.anyOrNone("state", index.StoredStates(f.States)) })
	add(len(f.NotStates) > 0, func() string { return q.noneOf("state", index.StoredStates(f.NotStates)) })
	add(f.Library != "", func() string { return q.anyOf("digital_library", []string{f.Library}) })
	add(f.Label != "", func() string { return q.anyOf("labels", []string{f.Label}) })
	add(f.NotLabel != "", func() string { return not(q.anyOf("labels", []string{f.NotLabel})) })
	add(len(f.Licenses) > 0, func() string { return q.anyOf("assigned_licenses", f.Licenses) })
	add(f.Issued != 0, func() string { return issuedBetween(f.Issued, f.Issued) })
	add(f.ReleaseFrom != 0, func() string { return releaseBetween(f.ReleaseFrom, math.MaxInt32) })
	add(f.ReleaseTo != 0, func() string { return releaseBetween(1, f.ReleaseTo) })
	add(!f.ChangedFrom.IsZero(), func() string {
		return "state_date:[" + instant(f.ChangedFrom.Add(time.Millisecond-1)) + " TO *]"
	})
	add(!f.ChangedTo.IsZero(), func() string { return "state_date:[* TO " + instant(f.ChangedTo) + "]" })
	add(f.NoParents, func() string { return not(parentClause) })
	add(f.OnlyParents, func() string { return parentClause })
	add(f.ToCloseIn != "", func() string { return gapsIn([]string{f.ToCloseIn}, index.ToClose, index.Disputed) })
	add(f.NotGoneFrom != "", func() string { return not(goneFrom(f.NotGoneFrom)) })
	add(f.Withdrawn, func() string { return startsWith("state_reason", document.WithdrawnMark) })
	return clauses
}

// rootsClause matches the roots of the titles that match a clause. Solr joins only within a
// shard, and only on a field that it can sort by; otherwise the roots are fetched and sent back.
func (s *Store) rootsClause(ctx context.Context, q query, parts string) (string, error) {
	probe := url.Values{"q": {"pid:probe"}, "rows": {"0"}, "sort": {"root_pid asc"}}
	reply, err := s.call(ctx, s.search(index.Titles, probe))
	if err == nil && reply.Header.ZKConnected == nil {
		return "({!join method=dvWithScore score=none from=root_pid to=pid v=$" + q.parameter(parts) + "})", nil
	}
	if err != nil && statusOf(err) != http.StatusBadRequest {
		return "", err
	}
	params := q.with("rows", "0",
		"facet", "true", "facet.field", "root_pid", "facet.limit", "-1", "facet.mincount", "1")
	params.Set("fq", parts)
	if reply, err = s.call(ctx, s.search(index.Titles, params)); err != nil {
		return "", err
	}
	var roots []string
	for _, root := range reply.Facets.Fields["root_pid"] {
		roots = append(roots, root.name)
	}
	return q.anyOf("pid", roots), nil
}

const parentClause = "(is_hierarchical:true model:" + index.Periodical + " state:PARENT_*)"

// hidingClause leaves out the many titles that name nobody, by whichever of the fields a schema can search.
const hidingClause = `(+(authors:* authors_kramerius:* authors_kapp:*) -authors_ids:{"" TO *])`

func startsWith(field, prefix string) string {
	return "({!prefix f=" + field + " v=" + quote(prefix) + "})"
}

func not(clause string) string { return "(*:* -" + clause + ")" }

// parameter stores a value as a parameter of its own, and returns its name.
func (q query) parameter(value string) string {
	name := fmt.Sprint("values", len(q.Values))
	q.Set(name, value)
	return name
}

// anyOf passes the values where nothing is syntax but a separator that
// none of them holds, and there is no limit of clauses.
func (q query) anyOf(field string, values []string) string {
	separator := '\ue000'
	for all := strings.Join(values, ""); strings.ContainsRune(all, separator); {
		separator++
	}
	name := q.parameter(strings.Join(values, string(separator)))
	return fmt.Sprintf("({!terms f=%s separator='%c' v=$%s})", field, separator, name)
}

// anyOrNone is anyOf in which "" also matches a title without the field.
func (q query) anyOrNone(field string, values []string) string {
	if slices.Contains(values, "") {
		return "(" + q.anyOf(field, values) + " " + not(hasText(field)) + ")"
	}
	return q.anyOf(field, values)
}

// noneOf is the opposite of anyOrNone, without the double negation that takes Solr three times as long.
func (q query) noneOf(field string, values []string) string {
	if slices.Contains(values, "") {
		return "(+" + hasText(field) + " -" + q.anyOf(field, values) + ")"
	}
	return not(q.anyOf(field, values))
}

func hasText(field string) string { return field + `:{"" TO *]` }

// issuedBetween bounds the year of index.Title.Cursor. The upper bound may be "*".
func issuedBetween(from int, to any) string {
	years := fmt.Sprintf(":[%d TO %v]", max(from, 1), to)
	const corrected, catalogued = "date_issued_year_kapp", "date_issued_year"
	clause := corrected + years + " (+" + catalogued + years + " -" + corrected + ":[1 TO *])"
	if last, bounded := to.(int); from <= index.UnknownIssue && (!bounded || last >= index.UnknownIssue) {
		clause += " " + not("("+corrected+":[1 TO *] "+catalogued+":[1 TO *])")
	}
	return "(" + clause + ")"
}

// releaseBetween bounds the release year. A stored zero is no year.
func releaseBetween(from, to int) string {
	stored := func(year int) int { return document.LastClosedYear(min(year, math.MaxInt32)) }
	return fmt.Sprintf("(release_year:[%d TO %d] -release_year:0)", stored(from), stored(to))
}

func instant(at time.Time) string {
	if at = at.UTC(); at.Year() > 9999 {
		return `"+` + at.Format(document.TimeLayout) + `"`
	}
	return quote(at.Format(document.TimeLayout))
}

// quote makes text one term or phrase of the standard query syntax.
func quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}
