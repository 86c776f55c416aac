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

// FullOptions let a caller watch a full update. Calls never overlap.
type FullOptions struct {
	Progress progress.Reporter
	// Observe sees each title that is not a parent, as the run leaves it, with at
	// least index.RuleFields. It must not keep the title.
	Observe func(*index.Title, workflow.Decision)
	// Changed sees each change that was written or, in a dry run, would be.
	Changed func(Change)
}

// ErrTitlesFailed ends a full update that saw every title, but could not write some.
var ErrTitlesFailed = errors.New("titles could not be updated; the log names them")

// FullUpdate judges every title, parents after their parts, and commits. When
// ctx ends it finishes the batch in hand. A title that cannot be written does not
// stop the run, but makes it return an error beside the summary.
func (u *Updater) FullUpdate(ctx context.Context, options FullOptions) (Summary, error) {
	started := time.Now()
	defer u.Metrics.timeRun("full", started)
	writing, release := grace.After(ctx, grace.Batch)
	defer release()

	run := &fullRun{Updater: u, FullOptions: options, waiting: map[string]bool{}}
	run.summary = newSummary(u.Now().Year(), u.dryRun)
	err := run.judgeAll(ctx, writing)
	if run.summary.Written > 0 || err != nil {
		err = errors.Join(err, u.commit(writing))
	}
	run.summary.finish(time.Since(started))
	if err == nil && run.summary.Failures > 0 {
		err = fmt.Errorf("%d %w", run.summary.Failures, ErrTitlesFailed)
	}
	if err != nil {
		return run.summary, fmt.Errorf("full update: %w", err)
	}
	u.Metrics.succeeded()
	return run.summary, nil
}

// fullRun reads a narrow view of every title only to find those that must
// change. Those are read again and judged again for the write.
type fullRun struct {
	*Updater
	FullOptions
	contracts *workflow.Contracts

	mu      sync.Mutex
	summary Summary
	// changing are the titles that wait for a batch to fill.
	changing []string
	parents  []parent
	// waiting holds the roots that have a part in TO_CONTROL.
	waiting map[string]bool
}

// parent is all that is kept of one until its parts have been seen.
type parent struct {
	pid                            string
	changesIfWaiting, changesIfNot bool
}

// judgeAll stops between batches when ctx ends; writing outlasts it.
func (r *fullRun) judgeAll(ctx, writing context.Context) error {
	view, total, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	meter := r.Progress.Start("judging titles", total)
	defer meter.Finish()

	// A dry run lists its changes, so it keeps to the order of pids.
	scan := index.Scan{Collection: index.Titles, View: view, Parallel: !r.dryRun}
	err = r.Index.Scan(ctx, scan, func(page []index.Document) error {
		for docs := range slices.Chunk(page, index.BatchSize) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.writeParts(writing, r.sift(docs)); err != nil {
				return err
			}
			meter.Add(len(docs))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.writeParts(writing, r.changing); err != nil {
		return err
	}
	return r.writeParents(ctx, writing)
}

func (r *fullRun) prepare(ctx context.Context) (view index.View, total int, err error) {
	// Others' latest writes may not be visible to a scan yet.
	for _, collection := range []index.Collection{index.Contracts, index.Titles} {
		if err := r.Index.Commit(ctx, collection); err != nil {
			return 0, 0, err
		}
	}
	if r.contracts, err = r.Contracts(ctx); err != nil {
		return 0, 0, err
	}
	for _, skipped := range r.contracts.Skipped {
		r.Log.Warn("licence skipped: its name must start with a library's acronym and _", "contract", skipped.Contract, "licence", skipped.License)
		r.summary.SkippedLicenses = append(r.summary.SkippedLicenses, skipped)
	}
	view = index.ContractInputs
	if r.contracts.Empty() {
		view = index.RuleInputs
	}
	all, err := r.Index.Search(ctx, index.Search{})
	return view, all.Total, err
}

// sift judges scanned titles, and returns a batch to write once one is full.
func (r *fullRun) sift(docs []index.Document) (batch []string) {
	situation := workflow.At(r.Now())
	situation.Contracts = r.contracts
	titles, decisions := make([]*index.Title, len(docs)), make([]workflow.Decision, len(docs))
	for i, doc := range docs {
		titles[i] = doc.Title()
		decisions[i] = r.Rules.Judge(titles[i], situation)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	situation.PartWaiting = true
	for i, t := range titles {
		r.note(t, decisions[i])
		switch {
		case t.Damage != nil:
			r.fail(t.PID, t.Damage)
		case t.IsParent():
			r.parents = append(r.parents, parent{t.PID, r.Rules.Judge(t, situation).Changes(), decisions[i].Changes()})
		case decisions[i].Changes():
			r.changing = append(r.changing, t.PID)
		default:
			r.leave(t, decisions[i])
		}
	}
	if len(r.changing) >= index.BatchSize {
		batch, r.changing = r.changing[:index.BatchSize], slices.Clone(r.changing[index.BatchSize:])
	}
	return batch
}

// errParent stops the write of a title that has become a parent since the scan.
var errParent = errors.New("is a parent")

func (r *fullRun) writeParts(ctx context.Context, pids []string) error {
	if len(pids) == 0 {
		return nil
	}
	decisions := map[string]workflow.Decision{}
	done, err := r.Index.ModifyTitles(ctx, pids, func(t *index.Title) error {
		if t.IsParent() {
			return errParent
		}
		return r.decide(t, false, decisions)
	})

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range done {
		if errors.Is(m.Err, errParent) {
			r.parents = append(r.parents, parent{m.Before.PID, true, true})
			continue
		}
		r.record(m, decisions[m.Before.PID])
		if m.Err == nil {
			r.leave(m.After, decisions[m.Before.PID])
		} else if isWaitingPart(m.Before) {
			r.waiting[m.Before.RootPID] = true
		}
	}
	return err
}

func (r *fullRun) writeParents(ctx, writing context.Context) error {
	var pids []string
	for _, p := range r.parents {
		if waiting := r.waiting[p.pid]; waiting && p.changesIfWaiting || !waiting && p.changesIfNot {
			pids = append(pids, p.pid)
		}
	}
	if len(pids) == 0 {
		return nil
	}
	if err := r.commit(ctx); err != nil { // parents are judged by their committed parts
		return err
	}
	for batch := range slices.Chunk(pids, index.BatchSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		decisions := map[string]workflow.Decision{}
		err := r.modifyParents(writing, batch, func(t *index.Title, partWaiting bool) error {
			if r.dryRun {
				partWaiting = r.waiting[t.PID] // the index does not show what the parts would be
			}
			return r.decide(t, partWaiting, decisions)
		}, func(m index.Modification) { r.record(m, decisions[m.Before.PID]) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *fullRun) decide(t *index.Title, partWaiting bool, decisions map[string]workflow.Decision) error {
	if !t.Exists() {
		return index.ErrNotFound
	}
	decisions[t.PID] = r.judge(t, r.contracts, partWaiting)
	return nil
}
