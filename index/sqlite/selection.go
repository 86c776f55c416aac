package sqlite

import (
	"context"
	"iter"
	"slices"
)

// selection is a set of titles.
type selection struct {
	has   []bool // by id
	count int
}

func newSelection(ctx context.Context, q querier) (*selection, error) {
	last, err := lastID(ctx, q)
	return &selection{has: make([]bool, last+1)}, err
}

func (s *selection) add(id int) {
	if !s.has[id] {
		s.has[id] = true
		s.count++
	}
}

// contains is false for a title that is newer than the selection.
func (s *selection) contains(id int) bool { return id < len(s.has) && s.has[id] }

// chunks yields the ids in ascending order, in new slices of at most size.
func (s *selection) chunks(size int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var ids []int
		for id, has := range s.has {
			if has {
				ids = append(ids, id)
			}
			if len(ids) == size || len(ids) > 0 && id == len(s.has)-1 {
				if !yield(ids) {
					return
				}
				ids = make([]int, 0, size)
			}
		}
	}
}

// blocks lists the blocks of traits that hold a selected title.
func (s *selection) blocks() []int {
	var blocks []int
	for start := 0; start < len(s.has); start += blockTitles {
		if slices.Contains(s.has[start:min(start+blockTitles, len(s.has))], true) {
			blocks = append(blocks, start/blockTitles)
		}
	}
	return blocks
}

// lookupCost is how many entries of the pid index can be stepped over in the
// time that it takes to look up and sort one title.
const lookupCost = 25

// following returns the ids of the first titles after a pid, in pid order. It
// sorts a small selection, and picks a large one out of the pid index.
func (s *selection) following(ctx context.Context, q querier, after string, limit int) (ids []int, err error) {
	if limit = min(limit, s.count); limit <= 0 {
		return nil, nil
	}
	sortCost, steps := s.count*lookupCost, limit*(len(s.has)-1)/s.count
	// Selected pids may lie close together, far along the index, so the walk gives up in time.
	for walked, from := 0, after; walked+steps <= sortCost; walked += steps {
		seen := 0
		const walk = `SELECT group_concat(id) FROM (
			SELECT pid, id FROM pids WHERE pid > ?1 UNION ALL SELECT pid, id FROM recent_pids WHERE pid > ?1 ORDER BY pid LIMIT ?2)`
		last := 0
		err := eachID(ctx, q, walk, []any{from, steps}, func(id int) {
			if seen, last = seen+1, id; len(ids) < limit && s.contains(id) {
				ids = append(ids, id)
			}
		})
		if err != nil || len(ids) == limit || seen < steps {
			return ids, err
		}
		if from, err = pidOf(ctx, q, last); err != nil {
			return nil, err
		}
		steps = max(steps/2, 2000)
	}
	ids = nil
	for all := range s.chunks(s.count) {
		const sorted = `SELECT t.id FROM json_each(?) j CROSS JOIN titles t ON t.id = j.value WHERE t.pid > ? ORDER BY t.pid LIMIT ?`
		var id int
		err = eachRow(ctx, q, sorted, []any{idList(all), after, limit}, []any{&id}, func() { ids = append(ids, id) })
	}
	return ids, err
}

func pidOf(ctx context.Context, q querier, id int) (pid string, err error) {
	err = eachRow(ctx, q, `SELECT pid FROM titles WHERE id = ?`, []any{id}, []any{&pid}, func() {})
	return pid, err
}
