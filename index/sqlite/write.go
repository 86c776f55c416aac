package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"slices"

	"volno/index"
)

// Write applies the writes in one transaction.
func (s *Store) Write(ctx context.Context, c index.Collection, writes []index.Write) ([]error, error) {
	// What needs no stored document is done first, while another batch holds the lock.
	changes := make([]change, len(writes))
	keys := make([]string, len(writes))
	size := 0
	for i, write := range writes {
		size += len(write.Document)
		keys[i], changes[i] = write.Key, change{Write: write, refusal: write.Check(c)}
		if changes[i].refusal == nil && !changes[i].needsStored() {
			changes[i].resolve(c, parts{})
		}
	}
	results := make([]error, len(writes))
	err := s.transact(ctx, func(tx *sql.Tx) error {
		b, err := beginBatch(ctx, tx, c, keys)
		if err != nil {
			return err
		}
		before := b.lastID
		for i := range changes {
			if results[i], err = b.apply(ctx, changes[i]); err != nil {
				return err
			}
		}
		if before/s.recentPIDs != b.lastID/s.recentPIDs {
			if _, err := tx.Exec(`INSERT INTO pids SELECT * FROM recent_pids; DELETE FROM recent_pids`); err != nil {
				return err
			}
		}
		if err := b.traits.linkRoots(ctx, before); err != nil {
			return err
		}
		return b.finish()
	})
	if err != nil {
		return nil, err
	}
	s.log.wrote(size)
	return results, nil
}

// batch is one transaction of writes to a collection.
type batch struct {
	statements
	collection index.Collection
	stored     map[string]row
	lastID     int
	traits     traitsWriter
	words      []wordChange
}

type wordChange struct {
	id            int
	before, after string
}

func beginBatch(ctx context.Context, tx *sql.Tx, c index.Collection, keys []string) (b *batch, err error) {
	b = &batch{
		statements: newStatements(tx), collection: c, stored: map[string]row{},
		traits: traitsWriter{tx: tx, kinds: map[string]int{}, blocks: map[int][]byte{}},
	}
	if b.lastID, err = lastID(ctx, tx); err != nil {
		return nil, err
	}
	return b, readByKey(ctx, tx, c, index.Whole, keys, func(place int, r row) {
		for i, part := range r.parts {
			r.parts[i] = bytes.Clone(part)
		}
		b.stored[keys[place]] = r
	})
}

func (b *batch) apply(ctx context.Context, ch change) (result, err error) {
	before := b.stored[ch.Key]
	if ch.refusal == nil && !ch.allowedOn(before) {
		return index.ErrConflict, nil
	}
	if ch.refusal == nil && ch.needsStored() {
		ch.resolve(b.collection, before.parts)
	}
	if ch.refusal != nil {
		return ch.refusal, nil
	}
	after := row{ch.after, before.id, before.version + 1}
	switch {
	case b.collection != index.Titles:
		err = b.exec(`REPLACE INTO documents VALUES (?, ?, ?, ?)`, string(b.collection), ch.Key, after.version, after.parts[rest])
	case before.version == 0:
		b.lastID++
		after.id = b.lastID
		err = b.insertTitle(ctx, ch, after)
	default:
		err = b.updateTitle(ctx, ch, before, after)
	}
	b.stored[ch.Key] = after
	return nil, err
}

func (b *batch) insertTitle(ctx context.Context, ch change, r row) error {
	if err := b.exec(`INSERT INTO titles VALUES (?, ?, ?, ?, ?, ?, ?)`,
		r.id, ch.Key, ch.title.root, r.version, r.parts[common], r.parts[inputs], r.parts[listed]); err != nil {
		return err
	}
	if err := b.exec(`INSERT INTO recent_pids VALUES (?, ?)`, ch.Key, r.id); err != nil {
		return err
	}
	if err := b.exec(`INSERT INTO details VALUES (?, ?, ?)`, r.id, r.parts[rest], r.parts[mods]); err != nil {
		return err
	}
	b.words = append(b.words, wordChange{id: r.id, after: ch.title.words})
	return b.traits.set(ctx, r.id, ch.Key, ch.title)
}

func (b *batch) updateTitle(ctx context.Context, ch change, before, r row) error {
	if err := b.exec(`UPDATE titles SET root = ?, version = ?, common = ?, inputs = ?, listed = ? WHERE id = ?`,
		ch.title.root, r.version, r.parts[common], r.parts[inputs], r.parts[listed], r.id); err != nil {
		return err
	}
	if !bytes.Equal(before.parts[rest], r.parts[rest]) || !bytes.Equal(before.parts[mods], r.parts[mods]) {
		if err := b.exec(`UPDATE details SET rest = ?, mods = ? WHERE id = ?`, r.parts[rest], r.parts[mods], r.id); err != nil {
			return err
		}
	}
	if ch.mayChangeWords() {
		if was := wordsOf(before.title()); was != ch.title.words {
			b.words = append(b.words, wordChange{r.id, was, ch.title.words})
		}
	}
	return b.traits.set(ctx, r.id, ch.Key, ch.title)
}

// finish writes the words last and in order of id: the word index starts a new
// segment whenever an id goes down or another statement comes between.
func (b *batch) finish() error {
	if err := b.traits.flush(b.statements); err != nil {
		return err
	}
	slices.SortStableFunc(b.words, func(x, y wordChange) int { return x.id - y.id })
	for _, w := range b.words {
		if w.before != "" {
			if err := b.exec(`INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)`, w.id, w.before); err != nil {
				return err
			}
		}
		if err := b.exec(`INSERT INTO words (rowid, text) VALUES (?, ?)`, w.id, w.after); err != nil {
			return err
		}
	}
	return nil
}
