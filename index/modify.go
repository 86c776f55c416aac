package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	// BatchSize is how many documents one write carries.
	BatchSize = 200
	// attempts is how often a title is read and written before a conflict counts as a failure.
	attempts = 3
)

// ErrNotFound means that the index holds no title with a pid.
var ErrNotFound = errors.New("no such title")

// Modification is what ModifyTitles did with one pid.
type Modification struct {
	// Before is the title as last read, and After as last decided. Both carry the version read.
	Before, After *Title
	Written       bool
	// Conflicts counts the writes that someone else got ahead of.
	Conflicts int
	// Err is why the title was left as it is: the error from decide, the
	// title's damage, the store's refusal or, after the last attempt, ErrConflict.
	Err error
}

// ModifyTitles is the only way a title changes: read it afresh, let decide
// change the copy, and write the difference unless someone else wrote first.
// After a conflict decide gets the new state, so it must be safe to call again.
// A pid that is not stored gets a title that does not Exist, and filling that
// in creates it. Titles are read without their MODS.
//
// It returns one result for each distinct pid, in order, and does not commit.
// With an error, the results so far are returned too.
func (ix Index) ModifyTitles(ctx context.Context, pids []string, decide func(*Title) error) ([]Modification, error) {
	return ix.ModifyBatches(ctx, pids, func([]*Title) (func(*Title) error, error) { return decide, nil })
}

// ModifyBatches is ModifyTitles for decisions that depend on other documents.
// It calls prepare after each read, so that those are no older than the titles.
func (ix Index) ModifyBatches(ctx context.Context, pids []string, prepare func(read []*Title) (decide func(*Title) error, err error)) ([]Modification, error) {
	var done []Modification
	for batch := range slices.Chunk(distinct(pids), BatchSize) {
		results := make([]Modification, len(batch))
		pending := make([]*Modification, len(batch))
		for i, pid := range batch {
			results[i].Before = &Title{PID: pid}
			pending[i] = &results[i]
		}
		for attempt := 0; attempt < attempts && len(pending) > 0; attempt++ {
			var err error
			if pending, err = ix.attempt(ctx, pending, prepare); err != nil {
				return done, err
			}
		}
		done = append(done, results...)
	}
	return done, nil
}

// attempt reads, decides and writes once, and returns the titles that met a conflict.
func (ix Index) attempt(ctx context.Context, pending []*Modification, prepare func([]*Title) (func(*Title) error, error)) ([]*Modification, error) {
	pending, read, err := ix.reread(ctx, pending)
	if err != nil {
		return nil, err
	}
	decide, err := prepare(read)
	if err != nil {
		return nil, err
	}
	var writes []Write
	var writing []*Modification
	for _, m := range pending {
		if write, ok := m.decide(decide); ok {
			writes, writing = append(writes, write), append(writing, m)
		}
	}
	if len(writes) == 0 {
		return nil, nil
	}
	results, err := ix.Write(ctx, Titles, writes)
	if err != nil {
		return nil, fmt.Errorf("write titles: %w", err)
	}
	var conflicted []*Modification
	for i, m := range writing {
		m.Written, m.Err = results[i] == nil, results[i]
		if errors.Is(m.Err, ErrConflict) {
			m.Conflicts++
			conflicted = append(conflicted, m)
		}
	}
	return conflicted, nil
}

// reread gives each pending title its stored state, and drops those whose
// conflict turns out to be their own write with its reply lost.
func (ix Index) reread(ctx context.Context, pending []*Modification) (left []*Modification, read []*Title, err error) {
	pids := make([]string, len(pending))
	for i, m := range pending {
		pids[i] = m.Before.PID
	}
	stored, err := ix.TitlesByPID(ctx, Record, pids)
	if err != nil {
		return nil, nil, err
	}
	for i, m := range pending {
		title := stored[pids[i]]
		if title == nil {
			title = &Title{PID: pids[i]}
		}
		if m.Conflicts > 0 && m.appliedIn(title) {
			m.Written, m.Err = true, nil
			m.Conflicts--
			continue
		}
		m.Before = title
		left, read = append(left, m), append(read, title)
	}
	return left, read, nil
}

// appliedIn reports whether stored is exactly what the last write would have left.
func (m *Modification) appliedIn(stored *Title) bool {
	intended := *m.After
	intended.MODS = stored.MODS // not read back; its hash stands for it
	return stored.Exists() && len(Diff(stored, &intended)) == 0
}

func (m *Modification) decide(decide func(*Title) error) (write Write, changed bool) {
	m.After, m.Err = m.Before.Clone(), m.Before.Damage
	if m.Err == nil {
		m.Err = decide(m.After)
	}
	if m.Err != nil {
		return Write{}, false
	}
	patch := Diff(m.Before, m.After)
	switch {
	case len(patch) == 0:
		return Write{}, false
	case m.Before.Exists():
		return Write{Key: m.Before.PID, Version: m.Before.Version, Patch: patch}, true
	default:
		return Write{Key: m.Before.PID, Version: Absent, Document: m.After.Document()}, true
	}
}

// distinct returns the values that are not empty, each once, in order.
func distinct(values []string) []string {
	seen := make(map[string]bool, len(values))
	var kept []string
	for _, value := range values {
		if value != "" && !seen[value] {
			seen[value] = true
			kept = append(kept, value)
		}
	}
	return kept
}
