package scheduler

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"
)

// Work runs the attempt that a ticket offers. The ticket is used up whatever the outcome.
func (w *worker) Work(_ context.Context, job *river.Job[ticket]) error {
	if job.Queue != queueBuiltin && job.Queue != queueRemote {
		// River counts slots for each queue, and a worker with labels has several.
		select {
		case w.slots <- struct{}{}:
			defer func() { <-w.slots }()
		case <-time.After(time.Second):
			return river.JobSnooze(0)
		}
	}
	lease := w.session.Load()
	if lease.ctx.Err() != nil || w.stopping.Err() != nil {
		return river.JobSnooze(w.options.Timing.Heartbeat / 2)
	}
	a := w.begin(lease.ctx, job.Args)
	defer w.forget(a)
	defer context.AfterFunc(w.stopping, func() { a.stop(ErrShutdown) })()

	claim := &claimRequest{ticket: a.ticket, session: lease.id, worker: w.role.Name}
	var claimedAt time.Time
	err := persist(w.leaving, func() error {
		return w.write(context.Background(), func(c *change) error {
			if lease.ctx.Err() != nil {
				return conflict("%v", ErrLost) // a claim that did go through is found lost
			}
			c.claims, claimedAt = append(c.claims, claim), c.now
			return nil
		})
	})
	if err != nil {
		return river.JobSnooze(0)
	}
	e := claim.claimed
	if e == nil {
		return nil
	}
	resumed := e.App != "" && e.openAttempt().StartedAt.Before(claimedAt)
	outcome := w.run(a, e, w.runner(e, lease), resumed)
	_ = w.report(context.Background(), fmt.Sprintf("store the result of execution %d", e.ID), w.finish(w.leaving, a, e, outcome))
	return nil
}

func (w *worker) runner(e *Execution, lease *session) Runner {
	switch {
	case e.Builtin != "":
		return builtinRunner{w.options.Builtins[string(e.Builtin)], w.log.With("execution", e.ID)}
	case e.App != "":
		return w.remote
	}
	return shellRunner{lease.commands}
}
