package updater

import (
	"context"
	"errors"
	"maps"
	"slices"

	"volno/index"
	"volno/people"
	"volno/workflow"
)

// batch is what some titles that were just read are judged with.
type batch struct {
	*Updater
	titles []*index.Title
	people *people.Batch
	// waiting holds those of the titles that have a part in TO_CONTROL.
	waiting map[string]bool
	// These are as in workflow.Situation.
	blocking   []string
	unblocking []string
}

// judge links a title and judges it. It reads the clock, so that a run
// that crosses midnight never writes by last year's rules.
func (b *batch) judge(t *index.Draft) workflow.Decision {
	b.people.Relink(t, b.Rules)
	situation := workflow.At(b.Now(), b.people.Facts)
	situation.PartWaiting = b.waiting[t.PID]
	situation.Blocking = b.blocking
	situation.Unblocking = b.unblocking
	return b.Rules.JudgeDraft(t, situation)
}

// modify is index.ModifyTitles for stored titles that change judges. With
// askParts it also finds out which of them have a waiting part.
func (u *Updater) modify(
	ctx context.Context, action index.Action, pids []string, askParts bool, change func(*index.Draft, *batch) error,
) ([]modification, error) {
	var batches []*people.Batch
	prepare := func(stored map[string]*index.Title) (_ func(*index.Draft) error, err error) {
		titles := slices.Collect(maps.Values(stored))
		b := &batch{Updater: u, titles: titles, people: u.People().Batch(ctx, titles...)}
		batches = append(batches, b.people)
		if askParts {
			b.waiting, err = u.waitingRoots(ctx, titles)
		}
		return func(t *index.Draft) error {
			if !t.Exists() {
				return index.ErrNotFound
			}
			if err := change(t, b); err != nil {
				return err
			}
			return b.people.Err()
		}, errors.Join(err, b.people.Err())
	}
	done, err := u.Index.ModifyBatches(ctx, action, pids, prepare)
	for _, b := range batches {
		saved, saveErr := b.Save()
		if saved && saveErr == nil && action.Source != index.SourceUpdate && action.Source != index.SourceAuthority {
			saveErr = u.Index.Commit(ctx, index.People) // a full update commits them once
		}
		err = errors.Join(err, saveErr)
	}
	return done, err
}
