package scheduler

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"volno/database"
	"volno/i18n"
)

// recoverAttempts ends, or for remote ones hands on, the attempts of sessions that fell silent.
// River has no heartbeats, and would rescue them only after their timeout.
func (s *Service) recoverAttempts(ctx context.Context) error {
	silence := s.options.Timing.Lost
	orphaned := "session IS NOT NULL AND session NOT IN (SELECT id FROM sessions WHERE " + s.sessionIsAlive() + ")"
	// Looking first keeps an idle scheduler away from the lock.
	found, err := readExecutions(ctx, s.db.Read, orphaned+" LIMIT 1", silence.Milliseconds())
	if len(found) == 0 {
		return err
	}
	return s.write(ctx, func(b *txBatch) error {
		orphans, err := b.executions(orphaned, silence.Milliseconds())
		for _, e := range orphans {
			b.warnAfterCommit("worker lost", "worker", e.Worker, "execution", e.ID)
			lost := lostError{i18n.Errorf("worker lost: %s sent no heartbeat for %s", e.Worker, silence)}
			if err := b.closeAttempt(e, Outcome{Err: lost}); err != nil {
				return err
			}
		}
		return err
	})
}

// lostError is the outcome of an attempt whose worker fell silent.
type lostError struct{ error }

func (l lostError) Unwrap() []error { return []error{l.error, ErrLost} }

// recoverDispatches looks for dispatches that have long been running in River with no attempt behind them.
// It cancels them, which lets the rescuer clear them away, and replaces those that were never claimed.
func (s *Service) recoverDispatches(ctx context.Context) error {
	running, err := s.queue.JobList(ctx,
		river.NewJobListParams().Kinds(dispatchArgs{}.Kind()).States(rivertype.JobStateRunning).First(10_000))
	if err != nil {
		return err
	}
	held, err := database.QueryAll(ctx, s.db.Read, database.ScanValue[int64],
		"SELECT dispatch_id FROM executions WHERE session IS NOT NULL")
	if err != nil {
		return err
	}
	for _, job := range running.Jobs {
		if time.Since(*job.AttemptedAt) < s.options.Timing.Lost/2 || slices.Contains(held, job.ID) {
			continue
		}
		if err := s.write(ctx, func(b *txBatch) error { return b.replaceDispatch(job) }); err != nil {
			return err
		}
	}
	return s.dispatchMissing(ctx)
}

func (b *txBatch) replaceDispatch(job *rivertype.JobRow) error {
	args, err := argsOf(job)
	if err != nil {
		return err
	}
	const current = "id = $1 AND dispatch_id = $2 AND phase = $3"
	claimed, err := b.executions(current, args.Execution, job.ID, string(phaseHeld))
	if len(claimed) > 0 || err != nil {
		return err
	}
	if err := b.cancelDispatch(job.ID); err != nil {
		return err
	}
	return b.dispatchMatching(current, args.Execution, job.ID, string(phaseReady))
}

// dispatchMissing serves, in steps, the executions that became ready without a dispatch: by a migration, in a move
// from another store, or as a backlog that is let go at once.
func (s *Service) dispatchMissing(ctx context.Context) error {
	for {
		ids, err := database.QueryAll(ctx, s.db.Read, database.ScanValue[int64],
			"SELECT id FROM executions WHERE phase = 'ready' AND dispatch_id = 0 ORDER BY id LIMIT $1",
			backlogBatchSize)
		if len(ids) == 0 {
			return err
		}
		err = s.write(ctx, func(b *txBatch) error {
			return b.dispatchMatching(s.db.InList("id", "$1")+" AND phase = 'ready' AND dispatch_id = 0", encode(ids))
		})
		if err != nil {
			return err
		}
	}
}
