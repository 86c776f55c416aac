package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"volno/index"
	"volno/internal/ordered"
)

const (
	scanPage       = 1000
	maxScanWorkers = 4
)

func scanWorkers() int { return min(runtime.GOMAXPROCS(0), maxScanWorkers) }

// view implements index.View. A scan holds no transaction between its pages, so
// that a long one does not make the write-ahead log grow.
type view[T any] struct {
	*Store
	load func(*sql.Tx, idSet) (map[int64]*T, error)
}

// The views of index.Reader.

func (s *Store) Titles() index.View[index.Title]     { return view[index.Title]{s, loadTitles} }
func (s *Store) Records() index.View[index.Record]   { return view[index.Record]{s, loadRecords} }
func (s *Store) Inputs() index.View[index.Inputs]    { return view[index.Inputs]{s, loadInputs} }
func (s *Store) Listings() index.View[index.Listing] { return view[index.Listing]{s, loadListings} }
func (s *Store) Cells() index.View[index.Cells]      { return view[index.Cells]{s, loadCells} }
func (s *Store) ContractInputs() index.View[index.ContractInputs] {
	return view[index.ContractInputs]{s, loadContractInputs}
}

func (v view[T]) Get(ctx context.Context, pids []string) (map[string]*T, error) {
	byPID := make(map[string]*T, len(pids))
	err := v.read(ctx, func(tx *sql.Tx) error {
		stored, err := findTitles(tx, pids)
		if err != nil || len(stored) == 0 {
			return err
		}
		var ids []int64
		for _, title := range stored {
			ids = append(ids, title.id)
		}
		byID, err := v.load(tx, idsIn(ids))
		for pid, title := range stored {
			if byPID[pid] = byID[title.id]; err == nil && byPID[pid] == nil {
				return errIncomplete(title.id)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return byPID, nil
}

func (v view[T]) loadInOrder(tx *sql.Tx, ids []int64) ([]*T, error) {
	byID, err := v.load(tx, idsIn(ids))
	page := make([]*T, len(ids))
	for i, id := range ids {
		if page[i] = byID[id]; err == nil && page[i] == nil {
			return nil, errIncomplete(id)
		}
	}
	return page, err
}

func (v view[T]) Search(ctx context.Context, search index.Search) (page index.Page[T], err error) {
	err = v.read(ctx, func(tx *sql.Tx) error {
		find := searchIDs
		if search.CountIfQuick {
			find = quickIDs
		}
		var ids []int64
		if ids, page.Total, err = find(tx, search); err != nil || len(ids) == 0 {
			return err
		}
		page.Items, err = v.loadInOrder(tx, ids)
		return err
	})
	return page, err
}

func (v view[T]) Scan(ctx context.Context, filter index.Filter, visit func([]*T) error) error {
	ids, err := v.matchingIDs(ctx, filter, ` ORDER BY t.pid`)
	if err != nil {
		return err
	}
	group, ctx := ordered.WithContext(ctx, scanWorkers()+1) // one may be visiting, or waiting to
	for batch := range slices.Chunk(ids, scanPage) {
		group.Go(func(awaitTurn func() error) error {
			var page []*T
			err := v.read(ctx, func(tx *sql.Tx) (err error) {
				page, err = v.loadInOrder(tx, batch)
				return err
			})
			if err := cmp.Or(err, awaitTurn()); err != nil {
				return err
			}
			return visit(page)
		})
	}
	return group.Wait()
}

func (v view[T]) ScanParallel(ctx context.Context, filter index.Filter, visit func([]*T) error) error {
	pages, err := v.pagesOf(ctx, filter)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(scanWorkers())
	for ids, expected := range pages {
		group.Go(func() error {
			var page map[int64]*T
			err := v.read(ctx, func(tx *sql.Tx) (err error) {
				if page, err = v.load(tx, ids); err != nil || len(page) >= expected {
					return err
				}
				return checkGaps(tx, ids, func(id int64) bool { return page[id] != nil })
			})
			if err != nil {
				return err
			}
			return visit(slices.AppendSeq(make([]*T, 0, len(page)), maps.Values(page)))
		})
	}
	return group.Wait()
}

// pagesOf cuts the matching titles into pages, in the order in which they lie in the file.
// Each comes with its number of ids.
func (s *Store) pagesOf(ctx context.Context, filter index.Filter) (iter.Seq2[idSet, int], error) {
	if filter.IsZero() {
		var last int64
		err := s.read(ctx, func(tx *sql.Tx) (err error) {
			last, err = lastSoundTitleID(tx)
			return err
		})
		return func(yield func(idSet, int) bool) {
			for first := int64(1); first <= last; first += scanPage {
				end := min(first+scanPage-1, last)
				if !yield(idsBetween(first, end), int(end-first+1)) {
					return
				}
			}
		}, err
	}
	ids, err := s.matchingIDs(ctx, filter, ``)
	slices.Sort(ids)
	return func(yield func(idSet, int) bool) {
		for batch := range slices.Chunk(ids, scanPage) {
			if !yield(idsIn(batch), len(batch)) {
				return
			}
		}
	}, err
}

func (s *Store) matchingIDs(ctx context.Context, filter index.Filter, orderBy string) (ids []int64, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		from := matching(filter)
		ids, err = selectIDs(tx, `SELECT t.id `+from.sql+orderBy, from.args...)
		if err == nil && filter.IsZero() {
			err = checkAllListed(tx, ids)
		}
		return err
	})
	return ids, err
}
