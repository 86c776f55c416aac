package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"volno/database"
	"volno/i18n"
	"volno/internal/grace"
)

// attemptKey hands the claimed attempt from the middleware to Work.
type attemptKey struct{}

// Middleware keeps the waits for a slot and for the store out of the attempt's timeout.
func (w *worker) Middleware(*rivertype.JobRow) []rivertype.WorkerMiddleware {
	return []rivertype.WorkerMiddleware{river.WorkerMiddlewareFunc(w.aroundWork)}
}

// aroundWork claims the dispatched execution, and stores the result of its attempt.
func (w *worker) aroundWork(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	args, err := argsOf(job)
	if err != nil {
		return err
	}
	// A job inserted with ScheduledAt would wait up to five seconds for the leader; a short snooze does not.
	if early := time.Until(args.NotBefore); early > 0 {
		return river.JobSnooze(early)
	}
	// The rescuer delivers a dispatch again if its attempt is slow to stop after the timeout.
	if _, running := w.dispatches.LoadOrStore(job.ID, nil); running {
		return nil
	}
	defer w.dispatches.Delete(job.ID)
	if job.Queue == queueBuiltin && !w.role.ReservesBuiltins {
		if reserved, err := w.AreBuiltinsReserved(ctx); reserved || err != nil {
			return river.JobSnooze(0)
		}
	}
	if job.Queue != queueBuiltin && job.Queue != queueRemote {
		// River counts slots for each queue, and a worker with labels has several.
		select {
		case w.slots <- struct{}{}:
			defer func() { <-w.slots }()
		case <-time.After(time.Second):
			return river.JobSnooze(0)
		}
	}
	a, err := w.claim(args.Execution, job.ID)
	if err != nil {
		return river.JobSnooze(w.options.Timing.Heartbeat / 2)
	}
	if a == nil {
		return nil
	}
	_ = work(context.WithValue(ctx, attemptKey{}, a)) // the outcome is in a
	flushCtx, release := grace.After(w.runCtx, w.role.Drain+flushTimeout)
	defer release()
	if err := a.finish(flushCtx); err != nil {
		w.log.Warn("could not store a result", "execution", args.Execution, "error", err)
	}
	if job.Queue == queueBuiltin && errors.Is(a.outcome.Err, ErrLost) {
		_ = retryWrite(w.runCtx, func() error { return w.runAgain(w.runCtx, args.Execution) }) // fails only on a stop
	}
	return nil
}

// runAgain is for a built-in that an outage of the store has stopped. Unlike a command, each is known to be safe
// to repeat, and its next time may be a day away. One that was cancelled, or has retries left, has not failed.
func (w *worker) runAgain(ctx context.Context, executionID int64) error {
	e, err := readExecution(ctx, w.db.Read, executionID)
	if err != nil || e.Status != Failed {
		return err
	}
	return w.FireNow(ctx, e.JobID)
}

// claim returns nil for a stale dispatch. It insists on an answer, since a claim that went through unnoticed
// would be held until the session ends.
func (w *worker) claim(executionID, dispatchID int64) (*attempt, error) {
	if err := w.runCtx.Err(); err != nil {
		return nil, err
	}
	lease := w.session.Load()
	var e *Execution
	err := retryWrite(w.runCtx, func() error {
		return w.write(context.Background(), func(b *txBatch) (err error) {
			if lease.ctx.Err() != nil {
				return conflict(i18n.MessageOf(ErrLost))
			}
			e, err = b.claim(executionID, dispatchID, lease.id, w.role.Name)
			return err
		})
	})
	if err != nil || e == nil {
		return nil, err
	}
	return &attempt{Service: w.Service, execution: e, lease: lease}, nil
}

// claim gives a dispatched execution to a session and opens an attempt, unless one is open to be resumed.
// It returns nil for a stale dispatch. A session may repeat its claim.
func (b *txBatch) claim(executionID, dispatchID int64, session, worker string) (*Execution, error) {
	const now = "CASE WHEN created_at > $5 THEN created_at ELSE $5 END"
	claimed, err := database.QueryAll(b.ctx, b.tx, scanExecution, `
		UPDATE executions SET phase = 'held', session = $3, attempt_worker = $4,
			status = CASE status WHEN 'QUEUED' THEN 'RUNNING' ELSE status END,
			started_at = coalesce(started_at, `+now+`), attempt_at = coalesce(attempt_at, `+now+`)
		WHERE id = $1 AND dispatch_id = $2 AND coalesce(session, phase) IN ('ready', $3)
		RETURNING `+executionColumns, executionID, dispatchID, session, worker, b.now.UnixMilli())
	if len(claimed) == 0 {
		return nil, err
	}
	return claimed[0], nil
}

// Timeout is the execution's, or what was left of it when a remote attempt was taken over.
func (w *worker) Timeout(job *river.Job[dispatchArgs]) time.Duration {
	timeout := time.Duration(job.Args.TimeoutSeconds) * time.Second
	if job.Args.ResumedFrom.IsZero() {
		return timeout
	}
	return max(time.Nanosecond, timeout-job.AttemptedAt.Sub(job.Args.ResumedFrom))
}

// Work runs the claimed attempt until River or the store says to stop it, or the lease runs out.
func (w *worker) Work(riverCtx context.Context, job *river.Job[dispatchArgs]) error {
	a := riverCtx.Value(attemptKey{}).(*attempt)
	ctx, stop := context.WithCancelCause(a.lease.ctx)
	defer stop(nil)
	stopForRiver := func() { stop(a.riverStopCause(ctx, riverCtx)) }
	if a.execution.Status == Cancelled { // while no scheduler watched its remote run
		stop(ErrCancelled)
	} else if riverCtx.Err() != nil {
		stopForRiver()
	}
	defer context.AfterFunc(riverCtx, stopForRiver)()
	a.stop = stop
	w.dispatches.Store(job.ID, a)
	a.run(ctx, w.runner(a), !job.Args.ResumedFrom.IsZero())
	return nil
}

// riverStopCause says why River ended a job's context.
func (a *attempt) riverStopCause(ctx, riverCtx context.Context) error {
	switch cause := context.Cause(riverCtx); {
	case errors.Is(cause, river.ErrJobCancelledRemotely):
		// The dispatch of an attempt that was taken over is cancelled too, and its remote run must go on.
		// In doubt it is handed on, and whoever resumes a cancelled one kills it.
		ctx, cancel := context.WithTimeout(ctx, a.options.Timing.Lease/3)
		defer cancel()
		if held, _ := a.heldBy(ctx, a.lease.id); held[a.execution.dispatchID] == Cancelled {
			return ErrCancelled
		}
		return ErrLost
	case errors.Is(cause, context.DeadlineExceeded):
		return ErrTimedOut
	}
	return ErrShutdown
}

// stopAsStored stops the attempts that the store has as cancelled, or as taken from this worker.
// River misses a cancel while it reconnects or drains, and looks for those only once a minute.
func (w *worker) stopAsStored(ctx context.Context) {
	lease := w.session.Load()
	var running []*attempt // listed first, since the query may not show a later claim
	for _, value := range w.dispatches.Range {
		if a, ok := value.(*attempt); ok && a.lease == lease {
			running = append(running, a)
		}
	}
	if len(running) == 0 {
		return
	}
	held, err := w.heldBy(ctx, lease.id)
	if err != nil { // the heartbeat reports an outage
		return
	}
	for _, a := range running {
		if status, isHeld := held[a.execution.dispatchID]; !isHeld {
			a.stop(ErrLost)
		} else if status == Cancelled {
			a.stop(ErrCancelled)
		}
	}
}

// heldBy returns the statuses of a session's executions, by their dispatches.
func (s *Service) heldBy(ctx context.Context, session string) (map[int64]Status, error) {
	held := map[int64]Status{}
	_, err := database.QueryAll(ctx, s.db.Read, func(rows *sql.Rows) (status Status, err error) {
		var dispatch int64
		err = rows.Scan(&dispatch, &status)
		held[dispatch] = status
		return status, err
	}, "SELECT dispatch_id, status FROM executions WHERE session = $1", session)
	return held, err
}

func (w *worker) runner(a *attempt) Runner {
	switch e := a.execution; {
	case e.Builtin != "":
		return builtinRunner{w.options.Builtins[string(e.Builtin)], w.log.With("execution", e.ID)}
	case e.App != "":
		return w.remote
	}
	return shellRunner{a.lease.commands}
}
