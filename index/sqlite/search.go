package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"

	"volno/index"
)

// Search implements index.Store.
func (s *Store) Search(ctx context.Context, search index.Search) (found index.Page, err error) {
	err = s.snapshot(ctx, func(tx *sql.Tx) error {
		chosen, err := choose(ctx, tx, search.Filter)
		if err != nil {
			return err
		}
		ids, err := chosen.following(ctx, tx, search.After, search.Limit)
		if err != nil {
			return err
		}
		var pg page
		if err := pg.readTitles(ctx, tx, search.View, ids); err != nil {
			return err
		}
		found = index.Page{Documents: pg.documents, Total: chosen.count}
		return nil
	})
	return found, err
}

// Count implements index.Store.
func (s *Store) Count(ctx context.Context, filter index.Filter, facet index.Facet) (map[string]int, error) {
	counts := map[string]int{}
	err := s.snapshot(ctx, func(tx *sql.Tx) error {
		if facet == index.ByRoot {
			return countRoots(ctx, tx, filter, counts)
		}
		kinds, err := readKinds(ctx, tx)
		if err != nil {
			return err
		}
		if facet == index.ByReleaseYear {
			return countYears(ctx, tx, filter, kinds, counts)
		}
		return countKinds(ctx, tx, filter, kinds, facet, counts)
	})
	if err != nil {
		return nil, err
	}
	return counts, nil
}

func countKinds(ctx context.Context, tx *sql.Tx, filter index.Filter, kinds []kind, facet index.Facet, counts map[string]int) error {
	titles := make([]int, len(kinds))
	if err := eachMatch(ctx, tx, filter, kinds, func(_ int, t traits) { titles[t.kind]++ }); err != nil {
		return err
	}
	for id, k := range kinds {
		var values []string
		switch facet {
		case index.ByState:
			values = []string{string(k.State)}
		case index.ByLibrary:
			values = k.Libraries
		case index.ByLabel:
			values = k.Labels
		default:
			return fmt.Errorf("titles cannot be counted by %q", facet)
		}
		for _, value := range values {
			if titles[id] > 0 {
				counts[value] += titles[id]
			}
		}
	}
	return nil
}

func countYears(ctx context.Context, tx *sql.Tx, filter index.Filter, kinds []kind, counts map[string]int) error {
	years := map[int]int{}
	err := eachMatch(ctx, tx, filter, kinds, func(_ int, t traits) { years[t.releaseYear]++ })
	delete(years, 0)
	for year, titles := range years {
		counts[strconv.Itoa(year)] = titles
	}
	return err
}

func countRoots(ctx context.Context, tx *sql.Tx, filter index.Filter, counts map[string]int) error {
	chosen, err := choose(ctx, tx, filter)
	if err != nil {
		return err
	}
	const query = `SELECT t.root FROM json_each(?) j CROSS JOIN titles t ON t.id = j.value WHERE t.root <> ''`
	var root string
	for ids := range chosen.chunks(10_000) {
		if err := eachRow(ctx, tx, query, []any{idList(ids)}, []any{&root}, func() { counts[root]++ }); err != nil {
			return err
		}
	}
	return nil
}
