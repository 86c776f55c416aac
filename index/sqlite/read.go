package sqlite

import (
	"context"
	"database/sql"

	"volno/index"
)

// titleSource returns the columns of a row for a view, and the join that they need.
func titleSource(view index.View) (columns, join string) {
	const details = ` CROSS JOIN details d ON d.id = t.id`
	switch view {
	case index.RuleInputs, index.ContractInputs:
		return `t.id, t.version, t.common, t.inputs, NULL, NULL, NULL`, ``
	case index.Listing:
		return `t.id, t.version, t.common, NULL, t.listed, NULL, NULL`, ``
	case index.Whole:
		return `t.id, t.version, t.common, t.inputs, t.listed, d.rest, d.mods`, details
	default:
		return `t.id, t.version, t.common, t.inputs, t.listed, d.rest, NULL`, details
	}
}

// readRows runs a query for a place in a list and a row. The row's parts are
// valid only until visit returns.
func readRows(ctx context.Context, q querier, query string, args []any, visit func(place int, r row)) error {
	var place, id, version int64
	var p [partCount]sql.RawBytes
	return eachRow(ctx, q, query, args, []any{&place, &id, &version, &p[common], &p[inputs], &p[listed], &p[rest], &p[mods]}, func() {
		visit(int(place), row{parts{p[common], p[inputs], p[listed], p[rest], p[mods]}, int(id), version})
	})
}

// listedID and listedPID give a title's id from an element j of a list.
const (
	listedID  = `j.value`
	listedPID = `coalesce((SELECT id FROM recent_pids WHERE pid = j.value), (SELECT id FROM pids WHERE pid = j.value))`
)

// readListed reads the titles in a JSON list. CROSS JOIN fixes the order of
// SQLite's loops, so they come in the order of the list.
func readListed(ctx context.Context, q querier, view index.View, id, list string, visit func(place int, r row)) error {
	columns, join := titleSource(view)
	query := `SELECT j.key, ` + columns + ` FROM json_each(?) j CROSS JOIN titles t ON t.id = ` + id + join
	return readRows(ctx, q, query, []any{list}, visit)
}

func readByKey(ctx context.Context, q querier, c index.Collection, view index.View, keys []string, visit func(place int, r row)) error {
	if c == index.Titles {
		return readListed(ctx, q, view, listedPID, textList(keys), visit)
	}
	const query = `SELECT j.key, 0, d.version, NULL, NULL, NULL, d.members, NULL
		FROM json_each(?) j CROSS JOIN documents d ON d.collection = ? AND d.key = j.value`
	return readRows(ctx, q, query, []any{textList(keys), string(c)}, visit)
}

// readTitles adds the titles with these ids, in that order.
func (pg *page) readTitles(ctx context.Context, q querier, view index.View, ids []int) error {
	add := func(_ int, r row) { pg.add(r.parts, r.version) }
	if !consecutive(ids) {
		return readListed(ctx, q, view, listedID, idList(ids), add)
	}
	columns, join := titleSource(view)
	query := `SELECT 0, ` + columns + ` FROM titles t` + join + ` WHERE t.id BETWEEN ? AND ? ORDER BY t.id`
	return readRows(ctx, q, query, []any{ids[0], ids[len(ids)-1]}, add)
}

func consecutive(ids []int) bool {
	for i, id := range ids {
		if id != ids[0]+i {
			return false
		}
	}
	return len(ids) > 0
}

// Get implements index.Store.
func (s *Store) Get(ctx context.Context, c index.Collection, view index.View, keys []string) ([]index.Document, error) {
	var found page
	seen := make(map[string]bool, len(keys))
	err := readByKey(ctx, s.readers, c, view, keys, func(place int, r row) {
		if !seen[keys[place]] {
			seen[keys[place]] = true
			found.add(r.parts, r.version)
		}
	})
	if err != nil {
		return nil, s.explain(err)
	}
	return found.documents, nil
}
