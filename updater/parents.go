package updater

import (
	"context"
	"fmt"

	"volno/index"
)

// settleRounds bounds how often a parent is written while its parts keep changing.
const settleRounds = 3

// waitingRoots returns those of the roots that have a part in TO_CONTROL, as last committed.
func waitingRoots(ctx context.Context, ix index.Index, roots []string) (map[string]bool, error) {
	waiting := map[string]bool{}
	if len(roots) == 0 {
		return waiting, nil
	}
	filter := index.Filter{RootPIDs: roots, States: []index.State{index.ToControl}}
	err := ix.EachTitle(ctx, filter, index.RuleInputs, func(part *index.Title) error {
		if isWaitingPart(part) {
			waiting[part.RootPID] = true
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the parts of %d parents: %w", len(roots), err)
	}
	return waiting, nil
}

// isWaitingPart leaves out a part that is itself a parent: the rules move it out of TO_CONTROL.
func isWaitingPart(t *index.Title) bool {
	return t.State == index.ToControl && t.IsPart() && !t.IsParent()
}

// modifyParents modifies titles whose decision depends on their parts.
//
// A parent's version does not cover its parts, so one may change between the
// question and the write. Whoever changes a part looks at the parent afterwards;
// asking again after each write closes the other half of that race.
func (u *Updater) modifyParents(ctx context.Context, pids []string, decide func(t *index.Title, partWaiting bool) error, report func(index.Modification)) error {
	for round := 0; round < settleRounds && len(pids) > 0; round++ {
		done, err := u.Index.ModifyBatches(ctx, pids, func(read []*index.Title) (func(*index.Title) error, error) {
			var parents []string
			for _, t := range read {
				if t.IsParent() {
					parents = append(parents, t.PID)
				}
			}
			waiting, err := waitingRoots(ctx, u.Index, parents)
			return func(t *index.Title) error { return decide(t, waiting[t.PID]) }, err
		})
		pids = nil
		for _, m := range done {
			if round == 0 || m.Written || m.Err != nil {
				report(m)
			}
			if m.Written && m.After.IsParent() && !u.dryRun {
				pids = append(pids, m.Before.PID)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
