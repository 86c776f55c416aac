package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"

	"volno/index"
)

// searchIDs returns a page of ids, and the total as index.Page has it.
func searchIDs(tx *sql.Tx, search index.Search) (ids []int64, total int, err error) {
	direction := ``
	if search.Descending {
		direction = ` DESC`
	}
	key := `pid`
	after := clause{`pid > ?`, []any{search.After.PID}}
	switch search.Order {
	case index.ByIssue:
		key = `sort_year` + direction + `, pid`
		after = clause{`(sort_year, pid) > (?, ?)`, []any{search.After.Issued, search.After.PID}}
	case index.ByRelease:
		key = `release_year` + direction + ` NULLS LAST, pid`
	}
	if search.After == (index.Cursor{}) {
		after = clause{sql: `true`}
	}
	page := ` ORDER BY ` + key + ` LIMIT ? OFFSET ?`
	after.args = append(after.args, search.Limit, search.Skip)

	// A few matches are found fastest by the filter's indexes, and many by going through the titles in order.
	from := matching(search.Filter)
	few, err := selectIDs(tx, `SELECT t.id `+from.sql+` LIMIT ?`, append(from.args, index.MaxTotal+1)...)
	switch {
	case err != nil || len(few) == 0:
	case len(few) <= index.MaxTotal:
		ids, err = selectIDs(tx,
			`SELECT t.id FROM json_each(?) j CROSS JOIN titles t ON t.id = j.value WHERE `+after.sql+page,
			append([]any{jsonArray(few)}, after.args...)...)
	default:
		var from clause
		if from, err = inOrder(tx, search); err == nil {
			ids, err = selectIDs(tx, `SELECT t.id `+from.sql+` AND `+after.sql+page,
				append(from.args, after.args...)...)
		}
	}
	return ids, len(few), err
}

// inOrder is matching for a query that goes through the index of its order, and stops at the end of a page.
func inOrder(tx *sql.Tx, search index.Search) (clause, error) {
	f := search.Filter
	name := map[index.Order]string{
		index.ByPID: "titles_by_pid", index.ByIssue: "titles_by_issue", index.ByRelease: "titles_by_release_year",
	}[search.Order]
	if search.Order == index.ByIssue && len(index.StoredStates(f.States)) == 1 {
		name = "titles_by_state"
	}
	var c conditions
	if f.Label != "" && len(f.States) == 0 { // those with a label may all come late in the order
		c.add(hasLabel, f.Label)
		f.Label = ""
	}
	where := append(conditionsOf(f), c...).all()
	hint, err := indexedBy(tx, name)
	return clause{`FROM titles t` + hint + ` WHERE ` + where.sql, where.args}, err
}

// hasLabel reads all the label's titles once, which is quicker than to look up many.
const hasLabel = `+t.id IN (SELECT title_id FROM title_labels WHERE label = ?)`

// counting is matching for a count, which reads no more tables than it must.
func counting(f index.Filter) clause {
	// A link table answers alone if the filter asks for nothing else.
	asksOnly := func(part index.Filter) bool { return reflect.DeepEqual(f, part) }
	switch {
	case f.Library != "" && asksOnly(index.Filter{Library: f.Library, Gaps: f.Gaps}):
		return countingInLibrary(f)
	case f.Label != "" && asksOnly(index.Filter{Label: f.Label, States: f.States}):
		return countingWithLabel(f)
	default:
		return matching(f)
	}
}

func countingInLibrary(f index.Filter) clause {
	if len(f.Gaps) == 0 {
		return clause{`FROM title_libraries WHERE library = ?`, []any{f.Library}}
	}
	where := gapConditions(f)
	return clause{`FROM gaps WHERE ` + where.sql, where.args}
}

func countingWithLabel(f index.Filter) clause {
	if len(f.States) == 0 {
		return clause{`FROM title_labels WHERE label = ?`, []any{f.Label}}
	}
	where := append(conditionsOf(index.Filter{States: f.States}), clause{hasLabel, []any{f.Label}}).all()
	return clause{`FROM titles t WHERE ` + where.sql, where.args}
}

// Count implements index.Reader.
func (s *Store) Count(ctx context.Context, filter index.Filter) (count int, err error) {
	from := counting(filter)
	err = s.read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRow(`SELECT count(*) `+from.sql, from.args...).Scan(&count)
	})
	return count, err
}

// CountBy implements index.Reader.
func (s *Store) CountBy(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	from := matching(filter)
	byLink := func(table, column string) string {
		query := `SELECT ` + column + `, count(*) FROM ` + table
		if !filter.IsZero() {
			query += ` WHERE title_id IN (SELECT t.id ` + from.sql + `)`
		}
		return query + ` GROUP BY 1`
	}
	var query string
	switch facet {
	case index.ByState:
		query = `SELECT ` + stateOrImported + `, count(*) ` + from.sql + ` GROUP BY state`
	case index.ByReleaseYear:
		query = `SELECT release_year, count(*) ` + from.sql + ` AND release_year IS NOT NULL GROUP BY 1`
	case index.ByLibrary:
		query = byLink("title_libraries", "library")
	case index.ByLicense:
		query = byLink("title_licenses", "license")
	case index.ByLabel:
		query = byLink("title_labels", "label")
	default:
		return nil, fmt.Errorf("titles cannot be counted by facet %d", facet)
	}
	counts := map[string]int{}
	var value string
	var count int
	return counts, s.read(ctx, func(tx *sql.Tx) error {
		return eachRow(tx, query, from.args, []any{&value, &count}, func() { counts[value] += count })
	})
}
