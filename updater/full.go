package updater

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"volno/index"
	"volno/internal/grace"
	"volno/internal/progress"
	"volno/workflow"
)

// FullOptions steer a full update, and let a caller watch it.
type FullOptions struct {
	// ApproveOpenings makes the early openings, however many they are.
	ApproveOpenings bool
	// OnlyRelinked leaves alone the titles whose links to the authority file stay as they are, unless they are held.
	OnlyRelinked bool

	Progress progress.Reporter
	// Changed sees each change that was written or held or, in a dry run, would be. Calls never overlap.
	Changed func(Change)
}

// ErrTitlesFailed ends a full update that saw every title, but could not write some.
var ErrTitlesFailed = errors.New("titles could not be updated; the log names them")

// FullUpdate judges every title, parents after their parts, and commits. When
// ctx ends it finishes the current batch. A title that cannot be written does not
// stop the run, but makes it return an error beside the summary, and so do held openings.
func (u *Updater) FullUpdate(ctx context.Context, options FullOptions) (Summary, error) {
	started := time.Now()
	defer u.Metrics.timeRun("full", started)
	writeCtx, release := grace.After(ctx, grace.Batch)
	defer release()

	run := &fullRun{Updater: u, FullOptions: options, waiting: map[string]bool{}}
	source := index.SourceUpdate
	if options.OnlyRelinked {
		source = index.SourceAuthority
	}
	run.action = index.NewAction(source, index.UpdaterUser, u.Now)
	run.summary = newSummary(run.action, u.Index.IsDryRun())
	err := run.judgeAll(ctx, writeCtx)
	if run.wrote || err != nil {
		err = errors.Join(err, u.Index.Commit(writeCtx, index.Titles))
	}
	if run.summary.Linked > 0 {
		err = errors.Join(err, u.Index.Commit(writeCtx, index.People))
	}
	if err == nil && run.relinkTo != "" && !run.missedLinks && !u.Index.IsDryRun() {
		err = u.Authority.MarkLinked(run.relinkTo)
	}
	run.summary.finish(time.Since(started))
	if err == nil {
		u.Metrics.held(run.summary.Held)
		err = run.summary.err(u.MaxEarlyOpenings)
	}
	if err != nil {
		return run.summary, fmt.Errorf("full update: %w", err)
	}
	u.Metrics.succeeded()
	return run.summary, nil
}

// fullRun reads a narrow view of every title only to find those that may
// change. Those are read again and judged again for the write.
type fullRun struct {
	*Updater
	FullOptions
	action    index.Action
	contracts *workflow.Contracts
	// relinkTo is the version of the authority files, if not every title has been linked to it.
	relinkTo string

	mu      sync.Mutex
	summary Summary
	wrote   bool
	// missedLinks says that a title could not be written, so the next run must link again.
	missedLinks bool
	// changing are the titles that wait for a batch to fill.
	changing []string
	// early are those whose opening waits until all such are counted.
	early   []string
	parents []parent
	// waiting holds the roots that have a part in TO_CONTROL.
	waiting map[string]bool
}

// parent is all that is kept of one until its parts have been seen.
type parent struct {
	pid                            string
	changesIfWaiting, changesIfNot bool
}

// judgeAll stops between batches when ctx ends; writeCtx outlasts it.
func (r *fullRun) judgeAll(ctx, writeCtx context.Context) error {
	if err := r.screenAll(ctx, writeCtx); err != nil {
		return err
	}
	if err := r.writeParts(writeCtx, r.changing, countEarly); err != nil {
		return err
	}
	if err := r.writeEarly(ctx, writeCtx); err != nil {
		return err
	}
	return r.writeParents(ctx, writeCtx)
}

// errParent stops the write of a title that has become a parent since the scan.
var errParent = errors.New("is a parent")

func (r *fullRun) writeParts(ctx context.Context, pids []string, ifEarly brake) error {
	if len(pids) == 0 {
		return nil
	}
	verdicts := map[string]verdict{}
	done, err := r.modify(ctx, r.action, pids, false, func(t *index.Draft, b *batch) (err error) {
		if t.IsParent() {
			return errParent
		}
		verdicts[t.PID], err = r.decide(t, b, ifEarly)
		return err
	})

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range done {
		switch {
		case errors.Is(m.Err, errParent):
			r.parents = append(r.parents, parent{m.Key, true, true})
		case errors.Is(m.Err, errEarly):
			r.early = append(r.early, m.Key)
		case m.Err != nil:
			r.record(m, verdict{})
			r.observeFinal(m.Before.Inputs())
		default:
			r.record(m, verdicts[m.Key])
			r.observeFinal(m.After.Inputs())
		}
	}
	return err
}

func (r *fullRun) writeParents(ctx, writeCtx context.Context) error {
	var pids []string
	for _, p := range r.parents {
		if waiting := r.waiting[p.pid]; waiting && p.changesIfWaiting || !waiting && p.changesIfNot {
			pids = append(pids, p.pid)
		}
	}
	if len(pids) == 0 {
		return nil
	}
	if err := r.Index.Commit(ctx, index.Titles); err != nil { // parents are judged by their committed parts
		return err
	}
	for some := range slices.Chunk(pids, index.BatchSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		verdicts := map[string]verdict{}
		err := r.modifyParents(writeCtx, r.action, some, func(t *index.Draft, b *batch) (err error) {
			if r.Index.IsDryRun() {
				b.waiting = r.waiting // the index does not show what the parts would be
			}
			verdicts[t.PID], err = r.decide(t, b, holdEarly)
			return err
		}, func(m modification) { r.record(m, verdicts[m.Key]) })
		if err != nil {
			return err
		}
	}
	return nil
}

// verdict is what the rules and the contracts did to a title.
type verdict struct {
	workflow.Decision
	grants           []workflow.Grant
	isLinked, isHeld bool
}

func (r *fullRun) decide(t *index.Draft, b *batch, ifEarly brake) (verdict, error) {
	stored := t.Recorded()
	v := verdict{Decision: b.judge(t)}
	v.isLinked = t.LinksDiffer(stored)
	switch {
	case r.OnlyRelinked && !v.isLinked && t.DeathYear == stored.DeathYear && !t.IsParent() &&
		!slices.Contains(t.Labels, workflow.HeldLabel):
		return verdict{}, nil
	case ifEarly == makeEarly || !v.IsEarly(stored, r.Now().Year()):
		v.Apply(t)
	case ifEarly == countEarly:
		return v, errEarly
	default:
		v.isHeld = true
		workflow.Hold(t)
	}
	v.grants = r.contracts.Apply(t)
	return v, nil
}
