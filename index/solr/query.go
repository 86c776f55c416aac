package solr

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"volno/index"
)

// query gathers the parameters of a search.
type query struct{ url.Values }

// search returns a request for all the matches, whatever the core's defaults say.
func (s *Store) search(c index.Collection, params url.Values) request {
	all := url.Values{"q": {"*:*"}, "defType": {"lucene"}, "q.op": {"OR"}, "shards.tolerant": {"false"}, "timeAllowed": {"-1"}}
	for name, values := range params {
		all[name] = values
	}
	return request{collection: c, path: s.Core(c) + "/select", params: all, wantsDocuments: true}
}

// newQuery turns a filter into filter queries. Those that recur are apart, so that Solr caches each.
func (s *Store) newQuery(ctx context.Context, f index.Filter) (query, error) {
	q := query{url.Values{}}
	if words := strings.TrimSpace(f.Words); words != "" {
		q.Add("fq", "{!lucene cache=false}"+wordsClause(words))
	}
	if len(f.RootPIDs) > 0 {
		q.Add("fq", "{!lucene cache=false}"+q.anyOf("root_pid", f.RootPIDs))
	}
	for _, clause := range q.clauses(f) {
		q.Add("fq", clause)
	}
	if f.Family != nil {
		roots, err := s.rootsClause(ctx, q, f.Family.Part)
		if err != nil {
			return query{}, err
		}
		q.Add("fq", "("+q.allOf(f.Family.Self)+" "+roots+")")
	}
	return q, nil
}

// with returns a copy of the query with more parameters, in pairs of a name and a value.
func (q query) with(pairs ...string) url.Values {
	params := maps.Clone(q.Values)
	for i := 0; i < len(pairs); i += 2 {
		params[pairs[i]] = append(slices.Clip(params[pairs[i]]), pairs[i+1])
	}
	return params
}

func (q query) allOf(f index.Filter) string {
	return "(+" + strings.Join(append(q.clauses(f), "*:*"), " +") + ")"
}

func (q query) clauses(f index.Filter) (clauses []string) {
	add := func(set bool, clause func() string) {
		if set {
			clauses = append(clauses, clause())
		}
	}
	add(len(f.Models) > 0, func() string { return q.anyOf("model", f.Models) })
	add(len(f.NotModels) > 0, func() string { return not(q.anyOf("model", f.NotModels)) })
	add(f.Withdrawn, func() string { return "({!prefix f=state_reason v=" + quote(index.WithdrawnMark) + "})" })
	add(len(f.States) > 0, func() string { return q.inStates(f.States) })
	add(len(f.NotStates) > 0, func() string { return not(q.inStates(f.NotStates)) })
	add(f.Library != "", func() string { return q.anyOf("digital_library", []string{f.Library}) })
	add(f.Label != "", func() string { return q.anyOf("labels", []string{f.Label}) })
	add(len(f.Licenses) > 0, func() string { return q.anyOf("assigned_licenses", f.Licenses) })
	add(f.ReleaseYear != 0, func() string { return yearClause(f.ReleaseYear) })
	add(!f.ChangedFrom.IsZero() || !f.ChangedTo.IsZero(), func() string {
		from, to := f.ChangedMillis()
		return "state_date:[" + instant(from) + " TO " + instant(to) + "]"
	})
	add(f.NoParents, func() string { return not("(is_hierarchical:true model:" + index.Periodical + " state:PARENT_*)") })
	add(len(f.AnyOf) > 0, func() string {
		alternatives := make([]string, len(f.AnyOf))
		for i, one := range f.AnyOf {
			alternatives[i] = q.allOf(one)
		}
		return "(" + strings.Join(alternatives, " ") + ")"
	})
	return clauses
}

func not(clause string) string { return "(*:* -" + clause + ")" }

func (q query) inStates(states []index.State) string {
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = string(state)
	}
	if slices.Contains(states, index.Imported) {
		// A blank state is none, and a range that leaves it out is every other.
		return "(" + q.anyOf("state", names) + " " + not(`state:{"" TO *]`) + ")"
	}
	return q.anyOf("state", names)
}

// anyOf passes the values as a parameter of their own, where nothing is syntax
// but a separator that none of them holds, and there is no limit of clauses.
func (q query) anyOf(field string, values []string) string {
	separator := '\ue000'
	for all := strings.Join(values, ""); strings.ContainsRune(all, separator); {
		separator++
	}
	name := fmt.Sprint("values", len(q.Values))
	q.Set(name, strings.Join(values, string(separator)))
	return fmt.Sprintf("({!terms f=%s separator='%c' v=$%s})", field, separator, name)
}

func yearClause(year int) string {
	if year != int(int32(year)) {
		return not("*:*")
	}
	return fmt.Sprintf(`release_year:"%d"`, year)
}

func instant(millis int64) string {
	if millis == math.MinInt64 || millis == math.MaxInt64 {
		return "*"
	}
	at := time.UnixMilli(millis).UTC()
	if at.Year() > 9999 {
		return `"+` + at.Format(index.TimeLayout) + `"`
	}
	return quote(at.Format(index.TimeLayout))
}

// quote makes text one term or phrase of the standard query syntax.
func quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}
