package sqlite

import (
	"strings"
	"time"

	"volno/index"
)

// clause is a piece of SQL with its arguments.
type clause struct {
	sql  string
	args []any
}

// conditions are those on the table titles, under the name t.
type conditions []clause

func (c *conditions) add(sql string, args ...any) { *c = append(*c, clause{sql, args}) }

func (c conditions) joined(operator, ifNone string) clause {
	if len(c) == 0 {
		return clause{sql: ifNone}
	}
	var all clause
	parts := make([]string, len(c))
	for i, condition := range c {
		parts[i] = condition.sql
		all.args = append(all.args, condition.args...)
	}
	all.sql = "(" + strings.Join(parts, operator) + ")"
	return all
}

func (c conditions) all() clause { return c.joined(" AND ", "true") }

// matching returns the FROM and WHERE of the titles that pass a filter. A library and a
// label are joined, which lets SQLite start from whichever table has the fewest matches.
func matching(f index.Filter) clause {
	from := `FROM titles t`
	var where conditions
	if words := strings.TrimSpace(f.Words); words != "" {
		from = `FROM words CROSS JOIN titles t ON t.id = words.rowid` // looking up one title's words is slow
		where.add(`words MATCH ?`, wordQuery(words))
		f.Words = ""
	}
	if len(f.Gaps) > 0 { // few titles have one, so the search starts from those
		gap := gapConditions(f)
		if f.Library == "" {
			where.add(`t.id IN (SELECT title_id FROM gaps WHERE `+gap.sql+`)`, gap.args...)
		} else { // a title has one gap in a library
			from += ` JOIN gaps ON gaps.title_id = t.id`
			where = append(where, gap)
		}
		f.Gaps = nil
		f.Library = ""
	}
	if f.Library != "" {
		from += ` JOIN title_libraries library ON library.title_id = t.id`
		where.add(`library.library = ?`, f.Library)
		f.Library = ""
	}
	if f.Label != "" {
		from += ` JOIN title_labels label ON label.title_id = t.id`
		where.add(`label.label = ?`, f.Label)
		f.Label = ""
	}
	all := append(where, conditionsOf(f)...).all()
	return clause{from + ` WHERE ` + all.sql, all.args}
}

func conditionsOf(f index.Filter) (c conditions) {
	if words := strings.TrimSpace(f.Words); words != "" {
		c.add(`t.id IN (SELECT rowid FROM words WHERE words MATCH ?)`, wordQuery(words))
	}
	if len(f.RootPIDs) > 0 {
		roots := jsonArray(f.RootPIDs)
		c.add(`t.id IN (SELECT id FROM titles WHERE is_part AND root_pid IN (SELECT value FROM json_each(?))
			UNION ALL SELECT id FROM titles WHERE root_pid = pid AND pid IN (SELECT value FROM json_each(?)))`,
			roots, roots)
	}
	if len(f.PersonIDs) > 0 {
		ids := jsonArray(f.PersonIDs)
		c.add(`t.id IN (SELECT title_id FROM contributors
			WHERE NOT replaced AND person_id IN (SELECT value FROM json_each(?))
			UNION ALL SELECT title_id FROM contributors WHERE known_as IN (SELECT value FROM json_each(?)))`, ids, ids)
	}
	if f.MayHidePeople {
		c.add(`0`)
	}
	addIn(&c, `t.model IN %s`, f.Models)
	addIn(&c, `t.model NOT IN %s`, f.NotModels)
	addIn(&c, `t.state IN %s`, index.StoredStates(f.States))
	addIn(&c, `t.state NOT IN %s`, index.StoredStates(f.NotStates))
	addIn(&c, `EXISTS (SELECT 1 FROM title_licenses WHERE title_id = t.id AND license IN %s)`, f.Licenses)
	addIfSet(&c, `EXISTS (SELECT 1 FROM title_libraries WHERE title_id = t.id AND library = ?)`, f.Library)
	addIfSet(&c, `EXISTS (SELECT 1 FROM title_labels WHERE title_id = t.id AND label = ?)`, f.Label)
	addIfSet(&c, `NOT EXISTS (SELECT 1 FROM title_labels WHERE title_id = t.id AND label = ?)`, f.NotLabel)
	addIfSet(&c, `t.pid <> ?`, f.NotPID)
	addIfSet(&c, `t.sort_year = ?`, f.Issued)
	addIfSet(&c, `t.release_year >= ?`, f.ReleaseFrom)
	addIfSet(&c, `t.release_year <= ?`, f.ReleaseTo)
	c = append(c, dateConditions(f, `t`)...)
	if f.NoParents {
		c.add(`NOT t.is_parent`)
	}
	if f.OnlyParents {
		c.add(`t.is_parent`)
	}
	if f.ToCloseIn != "" {
		c.add(`+t.id IN (SELECT title_id FROM gaps WHERE gap = ? AND library = ?)`, string(index.ToClose), f.ToCloseIn)
	}
	if f.NotGoneFrom != "" {
		c.add(`(t.library_notes IS NULL OR ? NOT IN (SELECT value FROM json_each(t.library_notes)))
			AND t.id NOT IN (SELECT title_id FROM title_labels WHERE label = ?)`,
			index.Note(f.NotGoneFrom, index.NoteGone), index.GoneLabel)
	}
	if f.Withdrawn {
		c.add(`t.withdrawn`)
	}
	if len(f.Gaps) > 0 {
		gap := gapConditions(f)
		c.add(`EXISTS (SELECT 1 FROM gaps WHERE title_id = t.id AND `+gap.sql+`)`, gap.args...)
	}
	if len(f.AnyOf) > 0 {
		var alternatives conditions
		for _, one := range f.AnyOf {
			alternatives = append(alternatives, conditionsOf(one).all())
		}
		c = append(c, alternatives.joined(" OR ", "false"))
	}
	if f.HasPart != nil {
		c = append(c, hasPart(*f.HasPart))
	}
	return c
}

// dateConditions are those on state_date, in the table of a name.
func dateConditions(f index.Filter, table string) (c conditions) {
	if !f.ChangedFrom.IsZero() {
		c.add(table+`.state_date >= ?`, ceilMillis(f.ChangedFrom))
	}
	if !f.ChangedTo.IsZero() {
		c.add(table+`.state_date <= ?`, f.ChangedTo.UnixMilli())
	}
	return c
}

// gapConditions are on the table gaps.
func gapConditions(f index.Filter) clause {
	var c conditions
	addIn(&c, `gaps.gap IN %s`, f.Gaps)
	addIfSet(&c, `gaps.library = ?`, f.Library)
	return c.all()
}

func addIfSet[T comparable](c *conditions, sql string, value T) {
	var unset T
	if value != unset {
		c.add(sql, value)
	}
}

// addIn puts a list of values in the place of %s, unless it is empty.
func addIn[T ~string](c *conditions, sql string, values []T) {
	if len(values) == 0 {
		return
	}
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = string(value)
	}
	c.add(strings.Replace(sql, "%s", placeholders(len(values)), 1), args...)
}

func ceilMillis(t time.Time) int64 { return t.Add(time.Millisecond - 1).UnixMilli() }
