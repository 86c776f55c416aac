package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"volno/index"
)

// choose returns the titles that a filter selects.
func choose(ctx context.Context, tx *sql.Tx, f index.Filter) (*selection, error) {
	chosen, err := newSelection(ctx, tx)
	if err != nil {
		return nil, err
	}
	if f.IsZero() {
		for id := 1; id < len(chosen.has); id++ {
			chosen.add(id)
		}
		return chosen, nil
	}
	kinds, err := readKinds(ctx, tx)
	if err != nil {
		return nil, err
	}
	return chosen, eachMatch(ctx, tx, f, kinds, func(id int, _ traits) { chosen.add(id) })
}

// eachMatch visits the titles that a filter selects.
func eachMatch(ctx context.Context, tx *sql.Tx, f index.Filter, kinds []kind, visit func(id int, t traits)) error {
	passes := make([]bool, len(kinds))
	for id := 1; id < len(kinds); id++ {
		passes[id] = kinds[id].passes(f)
	}
	from, to := f.ChangedMillis()
	if !f.ChangedTo.IsZero() {
		from = max(from, noDate+1)
	}
	among, err := candidates(ctx, tx, f)
	if err != nil {
		return err
	}
	query, args := `SELECT block, packed FROM traits`, []any(nil)
	if among != nil {
		query, args = query+` WHERE block IN (SELECT value FROM json_each(?))`, []any{idList(among.blocks())}
	}
	var block int64
	var packed sql.RawBytes
	return eachRow(ctx, tx, query, args, []any{&block, &packed}, func() {
		for slot := range blockTitles {
			id, t := int(block)*blockTitles+slot, traitsAt(packed, slot)
			if passes[t.kind] && from <= t.changed && t.changed <= to &&
				(f.ReleaseYear == 0 || f.ReleaseYear == t.releaseYear) && (among == nil || among.has[id]) {
				visit(id, t)
			}
		}
	})
}

// candidates returns the titles that have the filter's words, pids and roots,
// or nil if it asks for none.
func candidates(ctx context.Context, tx *sql.Tx, f index.Filter) (among *selection, err error) {
	narrow := func(query string, args ...any) error {
		found, err := newSelection(ctx, tx)
		if err != nil {
			return err
		}
		err = eachID(ctx, tx, query, args, func(id int) {
			if among == nil || among.has[id] {
				found.add(id)
			}
		})
		among = found
		return err
	}
	if words := strings.TrimSpace(f.Words); words != "" {
		err = narrow(`SELECT group_concat(rowid) FROM words WHERE words MATCH ?1
			UNION ALL SELECT group_concat(`+listedPID+`) FROM json_each(?2) j`, wordQuery(words), textList([]string{words, "uuid:" + words}))
	}
	if err == nil && len(f.PIDs) > 0 {
		// In order, each page of the index is read once.
		err = narrow(`SELECT group_concat(`+listedPID+`) FROM json_each(?) j`, textList(slices.Sorted(slices.Values(f.PIDs))))
	}
	if err == nil && len(f.RootPIDs) > 0 {
		err = narrow(`SELECT group_concat(t.id) FROM json_each(?1) j CROSS JOIN titles t ON t.root = j.value AND t.root <> t.pid
			UNION ALL SELECT group_concat(t.id) FROM json_each(?1) j CROSS JOIN titles t ON t.id = `+listedPID+` AND t.root = t.pid`, textList(f.RootPIDs))
	}
	return among, err
}
