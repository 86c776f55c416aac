package updater

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"volno/index"
	"volno/people"
	"volno/workflow"
)

// Recalculate judges titles afresh, and then the roots of those whose state
// changed. It returns a result for each distinct pid in order, then one for each
// such root. Searches see the changes when it returns. They are in the name of
// requestedBy, if that is not empty, since an edit of theirs is the cause.
func (u *Updater) Recalculate(ctx context.Context, requestedBy string, pids []string) ([]Result, error) {
	defer u.Metrics.timeRun("recalculation", time.Now())
	action := index.NewAction(index.SourceEndpoint, cmp.Or(requestedBy, index.UpdaterUser), u.Now)
	return u.Revise(ctx, Revision{Action: action, PIDs: pids})
}

// Revision is a change to some titles, each of which is judged in the same write. No opening of theirs is early.
type Revision struct {
	Action index.Action
	PIDs   []string
	// Change may be nil. After a conflict it sees the title again, so it must be safe to repeat.
	Change func(*index.Draft, *people.Batch) error
	// These are as in workflow.Situation.
	Blocking   []string
	Unblocking []string
	// People may be nil. It returns the ids of those whom Change will ask for, so that they are read at once.
	People func(*index.Title) []string
}

// ErrUnchanged, from a Change, leaves a title as it is stored. A parent is judged all the same.
var ErrUnchanged = errors.New("nothing to change")

// errPartsFirst puts a parent off until its parts are written.
var errPartsFirst = errors.New("not judged: its parts could not be written first")

// Revise is Recalculate with a change. It judges the root of every part that it is given a Change for, so
// that repeating a revision that was cut short completes it; such a root has a result if it is written.
func (u *Updater) Revise(ctx context.Context, revision Revision) ([]Result, error) {
	r := &revisionRun{Updater: u, Revision: revision, asked: map[string]bool{}, position: map[string]int{}}
	r.contracts = sync.OnceValues(func() (*workflow.Contracts, error) { return u.LoadContracts(ctx) })
	for _, pid := range r.PIDs {
		r.asked[pid] = true
	}
	parts, err := u.modify(ctx, r.Action, r.PIDs, false, func(t *index.Draft, b *batch) error {
		if t.IsParent() {
			return errPartsFirst
		}
		return r.decide(t, b)
	})
	for _, m := range parts {
		r.record(m)
	}
	// Even with nothing written: the caller's own edit may not be visible yet.
	if err := errors.Join(err, u.Index.Commit(ctx, index.Titles)); err != nil {
		return r.results, err
	}

	r.wrote = false
	for judged := map[string]bool{}; len(r.next) > 0 && err == nil; {
		var parents []string
		for _, pid := range r.next {
			if !judged[pid] {
				judged[pid] = true
				parents = append(parents, pid)
			}
		}
		r.next = nil
		err = u.modifyParents(ctx, r.Action, parents, r.decide, r.record)
	}
	if r.wrote {
		err = errors.Join(err, u.Index.Commit(ctx, index.Titles))
	}
	return r.results, err
}

// revisionRun gathers one result for each title, and the parents still to judge.
type revisionRun struct {
	*Updater
	Revision
	contracts func() (*workflow.Contracts, error)
	// asked holds the PIDs as true, and the roots whose parts changed state as false.
	asked map[string]bool

	results  []Result
	position map[string]int
	next     []string
	wrote    bool
}

func (r *revisionRun) decide(t *index.Draft, b *batch) error {
	wasBlocked := t.State == index.ControlledBlocked
	if r.Change != nil && r.asked[t.PID] && !r.updated(t.PID) { // a parent is judged more than once, but changed once
		r.readPeople(b)
		if err := r.Change(t, b.people); errors.Is(err, ErrUnchanged) {
			if *t = *index.NewDraft(t.Recorded(), t.Action()); !t.IsParent() {
				return nil
			}
		} else if err != nil {
			return err
		}
	}
	b.blocking = r.Blocking
	b.unblocking = r.Unblocking
	b.judge(t).Apply(t)
	if wasBlocked == (t.State == index.ControlledBlocked) {
		return nil
	}
	contracts, err := r.contracts() // other changes to these licences can wait for the full update
	if err == nil {
		contracts.Apply(t)
	}
	return err
}

// readPeople asks Revision.People about all the titles of a batch, the first time that it is called.
func (r *revisionRun) readPeople(b *batch) {
	var ids []string
	for _, t := range b.titles {
		if r.Revision.People != nil && r.asked[t.PID] {
			ids = append(ids, r.Revision.People(t)...)
		}
	}
	b.titles = nil
	b.people.ReadRecords(ids)
}

func (r *revisionRun) updated(pid string) bool {
	i, seen := r.position[pid]
	return seen && r.results[i].Status == Updated
}

func (r *revisionRun) record(m modification) {
	m = r.pendingStates.note(m)
	result := resultOf(m)
	if errors.Is(m.Err, errPartsFirst) {
		r.next = append(r.next, result.PID)
	} else {
		r.Metrics.count(m)
	}
	moved := result.PreviousState != result.NewState
	if m.Err == nil && m.After.IsPart() && (moved || r.Change != nil) {
		root := m.After.RootPID
		r.next = append(r.next, root)
		if _, listed := r.asked[root]; moved && !listed {
			r.asked[root] = false
		}
	}
	r.wrote = r.wrote || m.Written

	_, isWanted := r.asked[result.PID]
	i, seen := r.position[result.PID]
	switch {
	case !seen && (isWanted || m.Written):
		r.position[result.PID] = len(r.results)
		r.results = append(r.results, result)
	case !seen:
	case r.updated(result.PID) && m.Err == nil:
		r.results[i].NewState = result.NewState
	default:
		r.results[i] = result
	}
}
