package sqlite

import (
	"context"
	"database/sql"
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

// test is what a filter asks of a title's traits.
type test struct {
	kinds       []bool // by id
	from, to    int64
	releaseYear int
}

func newTest(f index.Filter, kinds []kind) *test {
	t := &test{kinds: make([]bool, len(kinds)), releaseYear: f.ReleaseYear}
	for id := 1; id < len(kinds); id++ {
		t.kinds[id] = kinds[id].passes(f)
	}
	if t.from, t.to = f.ChangedMillis(); !f.ChangedTo.IsZero() {
		t.from = max(t.from, noDate+1)
	}
	return t
}

func (t *test) passes(title traits) bool {
	return t.kinds[title.kind] && t.from <= title.changed && title.changed <= t.to &&
		(t.releaseYear == 0 || t.releaseYear == title.releaseYear)
}

// eachMatch visits the titles that a filter selects.
func eachMatch(ctx context.Context, tx *sql.Tx, f index.Filter, kinds []kind, visit func(id int, t traits)) error {
	among, err := candidates(ctx, tx, f, kinds)
	if err != nil {
		return err
	}
	wanted := newTest(f, kinds)
	return eachBlock(ctx, tx, among, func(first int, packed []byte) {
		for slot := range blockTitles {
			if among != nil && !among.contains(first+slot) {
				continue
			}
			if t := traitsAt(packed, slot); wanted.passes(t) {
				visit(first+slot, t)
			}
		}
	})
}

// eachBlock visits the blocks of traits that hold some of the titles, or, with nil, all.
func eachBlock(ctx context.Context, tx *sql.Tx, titles *selection, visit func(firstID int, packed []byte)) error {
	query, args := `SELECT block, packed FROM traits`, []any(nil)
	if titles != nil {
		query, args = query+` WHERE block IN (SELECT value FROM json_each(?))`, []any{idList(titles.blocks())}
	}
	var block int64
	var packed sql.RawBytes
	return eachRow(ctx, tx, query, args, []any{&block, &packed}, func() { visit(int(block)*blockTitles, packed) })
}

func chooseFamily(ctx context.Context, tx *sql.Tx, family *index.Family, kinds []kind) (*selection, error) {
	chosen, err := newSelection(ctx, tx)
	if err != nil {
		return nil, err
	}
	self, part := newTest(family.Self, kinds), newTest(family.Part, kinds)
	return chosen, eachBlock(ctx, tx, nil, func(first int, packed []byte) {
		for slot := range blockTitles {
			t := traitsAt(packed, slot)
			if self.passes(t) {
				chosen.add(first + slot)
			}
			if t.root != 0 && part.passes(t) {
				chosen.add(t.root)
			}
		}
	})
}

// candidates returns the titles that have the filter's words, pids, roots and family,
// or nil if it asks for none.
func candidates(ctx context.Context, tx *sql.Tx, f index.Filter, kinds []kind) (among *selection, err error) {
	if f.Family != nil {
		if among, err = chooseFamily(ctx, tx, f.Family, kinds); err != nil {
			return nil, err
		}
	}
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
	if err == nil && len(f.RootPIDs) > 0 {
		err = narrow(`SELECT group_concat(t.id) FROM json_each(?1) j CROSS JOIN titles t ON t.root = j.value AND t.root <> t.pid
			UNION ALL SELECT group_concat(t.id) FROM json_each(?1) j CROSS JOIN titles t ON t.id = `+listedPID+` AND t.root = t.pid`, textList(f.RootPIDs))
	}
	return among, err
}
