package scheduler

import (
	"context"
	"time"
)

// Cancel ends an execution at once. Its command gets TERM, then KILL, and the
// next execution of the job waits until it is gone.
func (s *Service) Cancel(ctx context.Context, id int64) (*Execution, error) {
	var e *Execution
	err := s.write(ctx, func(c *change) (err error) {
		if e, err = readExecution(c.ctx, c.tx, id); err != nil {
			return err
		}
		if e.Status.Finished() {
			return conflict("execution %d has already finished: it is %s", id, e.Status)
		}
		if err := c.cancel(e, ""); err != nil {
			return err
		}
		return c.advance(e.JobID)
	})
	return e, err
}

func (c *change) cancelAll(executions []*Execution, reason string) error {
	for _, e := range executions {
		if err := c.cancel(e, reason); err != nil {
			return err
		}
	}
	return nil
}

// cancel leaves it to the caller to advance the job.
func (c *change) cancel(e *Execution, reason string) error {
	e.Status, e.ErrorMessage, e.FinishedAt = Cancelled, Optional(reason), notBefore(e.CreatedAt, c.now)
	if attempt := e.openAttempt(); attempt == nil {
		e.phase = phaseSettled
	} else {
		e.FinishedAt = notBefore(attempt.StartedAt, c.now)
		held := ticket{e.ID, e.turn}
		c.afterCommit = append(c.afterCommit, func() { c.interruptHere(held, ErrCancelled) })
	}
	c.count(e)
	_, err := c.exec("UPDATE executions SET status = 'CANCELLED', finished_at = $2, error_message = $3, phase = $4 WHERE id = $1",
		e.ID, e.FinishedAt.UnixMilli(), textOrNull(reason), textOrNull(e.phase))
	return err
}

// notBefore is at, unless another machine's clock was ahead of this one.
func notBefore(earlier, at time.Time) *time.Time {
	if at.Before(earlier) {
		return &earlier
	}
	return &at
}
