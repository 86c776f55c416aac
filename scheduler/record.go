package scheduler

import (
	"context"
	"crypto/rand"
	"log/slog"

	"volno/i18n"
)

// Record runs work here and now, and keeps it in the history as an execution of
// the named built-in, with its log and summary. It needs no running scheduler.
// The execution can be cancelled like any other, but a failing store never stops the work.
func (s *Service) Record(
	ctx context.Context, builtin, worker string, log *slog.Logger, work Builtin,
) (summary any, err error) {
	session := rand.Text()
	role := Role{Name: worker}
	e, err := s.beginRecord(ctx, builtin, session, role)
	if err != nil {
		log.Warn("this run will be missing from the job history", "error", err)
		return work(ctx, log)
	}
	workCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer repeat(s.options.Timing.Heartbeat, func(ctx context.Context) {
		_ = s.storeHeartbeat(ctx, session, role, false, false)
		// River cannot deliver a cancel to a run that it did not start.
		if now, err := readExecution(ctx, s.db.Read, e.ID); err == nil && now.Status == Cancelled {
			stop(ErrCancelled)
		}
	})()

	a := &attempt{Service: s, execution: e}
	a.run(workCtx, builtinRunner{func(ctx context.Context, log *slog.Logger) (any, error) {
		summary, err = work(ctx, log)
		return summary, err
	}, log}, false)
	if a.outcome.Err != nil && ctx.Err() != nil {
		a.outcome.Err = i18n.Errorf("interrupted: %w", a.outcome.Err)
	} else {
		err = a.outcome.Err
	}

	flushCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if failure := a.finish(flushCtx); failure != nil {
		log.Warn("the end of this run is missing from the job history", "error", failure)
	}
	return summary, err
}

func (s *Service) beginRecord(ctx context.Context, builtin, session string, role Role) (e *Execution, err error) {
	if err := s.maintainWithoutScheduler(ctx); err != nil {
		return nil, err
	}
	if err := s.storeHeartbeat(ctx, session, role, false, false); err != nil {
		return nil, err
	}
	err = s.write(ctx, func(b *txBatch) error {
		// Under a deleted job, no list would show the run, and no alert its failure.
		job, err := b.liveBuiltinJob(builtin)
		if err != nil {
			return err
		}
		e = b.newExecution(job, TriggerExternal)
		// The job's settings are for the runs that the scheduler starts.
		e.Command = builtinPrefix + builtin
		e.Target = Target{Builtin: Optional(builtin)}
		e.MaxRetries = 0
		e.TimeoutSeconds = maxTimeoutSeconds
		e.phase = phaseReady
		if _, err := b.insertExecution(e); err != nil {
			return err
		}
		e, err = b.claim(e.ID, 0, session, role.Name)
		return err
	})
	return e, err
}

// maintainWithoutScheduler leaves recovery and retention to a scheduler if there is one,
// since this process may lack its settings.
func (s *Service) maintainWithoutScheduler(ctx context.Context) error {
	if online, err := s.isSchedulerOnline(ctx); online || err != nil {
		return err
	}
	if err := s.recoverAttempts(ctx); err != nil {
		return err
	}
	return s.Prune(ctx)
}
