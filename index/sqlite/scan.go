package sqlite

import (
	"context"
	"database/sql"
	"runtime"

	"golang.org/x/sync/errgroup"

	"volno/index"
)

const (
	scanPage    = 1000
	scanWorkers = 4
)

// Scan implements index.Store. It holds no transaction between pages, so that a
// long scan does not make the write-ahead log grow.
func (s *Store) Scan(ctx context.Context, scan index.Scan, visit func([]index.Document) error) error {
	if scan.Collection != index.Titles {
		return s.scanDocuments(ctx, scan.Collection, visit)
	}
	var chosen *selection
	err := s.snapshot(ctx, func(tx *sql.Tx) (err error) {
		chosen, err = choose(ctx, tx, scan.Filter)
		return err
	})
	if err != nil {
		return err
	}
	if scan.Parallel {
		return s.scanByID(ctx, chosen, scan.View, visit)
	}
	var pg page
	for after, left := "", chosen.count; left > 0; left -= scanPage {
		ids, err := chosen.following(ctx, s.readers, after, min(left, scanPage))
		if err != nil || len(ids) == 0 {
			return s.explain(err)
		}
		if err := s.visitTitles(ctx, &pg, scan.View, ids, visit); err != nil {
			return err
		}
		if after, err = pidOf(ctx, s.readers, ids[len(ids)-1]); err != nil {
			return s.explain(err)
		}
	}
	return nil
}

// scanByID reads the titles in the order in which they lie in the file.
func (s *Store) scanByID(ctx context.Context, chosen *selection, view index.View, visit func([]index.Document) error) error {
	group, ctx := errgroup.WithContext(ctx)
	pages := make(chan []int)
	group.Go(func() error {
		defer close(pages)
		for ids := range chosen.chunks(scanPage) {
			select {
			case pages <- ids:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	for range min(runtime.GOMAXPROCS(0), scanWorkers) {
		group.Go(func() error {
			var pg page
			for ids := range pages {
				if err := s.visitTitles(ctx, &pg, view, ids, visit); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (s *Store) visitTitles(ctx context.Context, pg *page, view index.View, ids []int, visit func([]index.Document) error) error {
	pg.reset()
	if err := pg.readTitles(ctx, s.readers, view, ids); err != nil {
		return s.explain(err)
	}
	return visit(pg.documents)
}

func (s *Store) scanDocuments(ctx context.Context, c index.Collection, visit func([]index.Document) error) error {
	const query = `SELECT key, version, members FROM documents WHERE collection = ? AND key > ? ORDER BY key LIMIT ?`
	var (
		pg      page
		after   string
		version int64
		members sql.RawBytes
	)
	for {
		pg.reset()
		err := eachRow(ctx, s.readers, query, []any{string(c), after, scanPage}, []any{&after, &version, &members}, func() {
			pg.add(parts{rest: members}, version)
		})
		if err != nil || len(pg.documents) == 0 {
			return s.explain(err)
		}
		if err := visit(pg.documents); err != nil {
			return err
		}
	}
}
