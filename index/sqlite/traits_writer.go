package sqlite

import (
	"context"
	"database/sql"
)

// traitsWriter changes traits within one transaction, and writes each block once.
type traitsWriter struct {
	tx     *sql.Tx
	kinds  map[string]int
	blocks map[int][]byte
	// parts are the ids of the written titles that belong to another, and roots the pids of those.
	parts []int
	roots []string
}

func (w *traitsWriter) set(ctx context.Context, id int, pid string, title *titleRow) error {
	kindID, err := w.kindID(ctx, title.kind)
	if err != nil {
		return err
	}
	t := traits{kind: kindID, releaseYear: title.releaseYear, changed: title.changed}
	if title.root == pid {
		t.root = id
	} else if title.root != "" {
		w.parts, w.roots = append(w.parts, id), append(w.roots, title.root)
	}
	return w.change(ctx, id, func(stored *traits) { *stored = t })
}

func (w *traitsWriter) change(ctx context.Context, id int, change func(*traits)) error {
	block := w.blocks[id/blockTitles]
	if block == nil {
		block = make([]byte, blockTitles*traitsSize)
		var stored sql.RawBytes
		err := eachRow(ctx, w.tx, `SELECT packed FROM traits WHERE block = ?`, []any{id / blockTitles}, []any{&stored}, func() { copy(block, stored) })
		if err != nil {
			return err
		}
		w.blocks[id/blockTitles] = block
	}
	t := traitsAt(block, id%blockTitles)
	change(&t)
	t.putAt(block, id%blockTitles)
	return nil
}

// linkRoots finds the roots of the parts that were written, and the parts, which
// may have come first, of the titles added after the id lastOld.
func (w *traitsWriter) linkRoots(ctx context.Context, lastOld int) error {
	rootOf := map[int]int{}
	var place, part, root int
	err := eachRow(ctx, w.tx, `SELECT j.key, coalesce(`+listedPID+`, 0) FROM json_each(?) j`,
		[]any{textList(w.roots)}, []any{&place, &root}, func() { rootOf[w.parts[place]] = root })
	if err != nil {
		return err
	}
	err = eachRow(ctx, w.tx, `SELECT p.id, r.id FROM titles r CROSS JOIN titles p ON p.root = r.pid AND p.root <> p.pid WHERE r.id > ?`,
		[]any{lastOld}, []any{&part, &root}, func() { rootOf[part] = root })
	if err != nil {
		return err
	}
	for part, root := range rootOf {
		if err := w.change(ctx, part, func(t *traits) { t.root = root }); err != nil {
			return err
		}
	}
	return nil
}

func (w *traitsWriter) kindID(ctx context.Context, kind string) (id int, err error) {
	id = w.kinds[kind]
	for _, query := range []string{`SELECT id FROM kinds WHERE kind = ?`, `INSERT INTO kinds (kind) VALUES (?) RETURNING id`} {
		if id == 0 && err == nil {
			err = eachRow(ctx, w.tx, query, []any{kind}, []any{&id}, func() { w.kinds[kind] = id })
		}
	}
	return id, err
}

func (w *traitsWriter) flush(run statements) error {
	for number, block := range w.blocks {
		if err := run.exec(`REPLACE INTO traits VALUES (?, ?)`, number, block); err != nil {
			return err
		}
	}
	return nil
}
