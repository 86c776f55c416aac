package updater

import (
	"context"
	"slices"

	"volno/index"
	"volno/workflow"
)

// followMerges merges the records of those whom the authority file has merged.
func (r *fullRun) followMerges(ctx context.Context) error {
	merges, err := r.People().PendingMerges(ctx)
	if err != nil {
		return err
	}
	if err := r.renewBlocks(ctx, merges.BlockedApart()); err != nil {
		return err
	}
	merged, err := merges.Follow(ctx, r.action)
	if r.Index.IsDryRun() {
		r.Updater = r.DryRun(merged...)
	}
	return err
}

// renewBlocks ends the decisions that were made despite one of two blocks that are about to become one.
// It comes before the merge, after which nothing shows that there were two.
func (r *fullRun) renewBlocks(ctx context.Context, blocked []string) error {
	groups, err := r.People().Groups(ctx, blocked)
	if err != nil {
		return err
	}
	var ids, pids []string
	for _, g := range groups {
		ids = append(ids, g.AllIDs()...)
		for _, t := range g.Titles {
			counts := slices.ContainsFunc(g.CreditsIn(t), func(c index.Credit) bool { return workflow.MayHoldRights(&c) })
			if counts && !t.IsParent() {
				pids = append(pids, t.PID)
			}
		}
	}
	slices.Sort(pids)
	verdicts := map[string]verdict{}
	done, err := r.modify(ctx, r.action, slices.Compact(pids), false, func(t *index.Draft, b *batch) error {
		b.blocking = ids
		verdicts[t.PID] = verdict{Decision: b.judge(t)}
		verdicts[t.PID].Apply(t)
		return nil
	})
	for _, m := range done {
		r.record(m, verdicts[m.Key])
	}
	return err
}
