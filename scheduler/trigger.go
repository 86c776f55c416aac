package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Trigger makes an execution of a job, and returns once it is stored. It is
// QUEUED, unless the job's overlap rule is to skip it.
func (s *Service) Trigger(ctx context.Context, jobID int64) (*Execution, error) {
	var e *Execution
	err := s.write(ctx, func(c *change) error {
		job, err := c.liveJob(jobID)
		if err != nil {
			return err
		}
		if !job.Enabled {
			return conflict("job %d is disabled", jobID)
		}
		e = c.newExecution(job, TriggerManual)
		return c.enqueue(job, e)
	})
	return e, err
}

func (c *change) newExecution(job *Job, trigger Trigger) *Execution {
	return &Execution{
		JobID: job.ID, JobName: job.Name, Status: Queued, Trigger: trigger, CreatedAt: c.now, Attempts: []Attempt{},
		Command: job.Command, MaxRetries: job.MaxRetries, TimeoutSeconds: *job.TimeoutSeconds,
		Snapshot: Snapshot{job.Target, job.Overlap},
		phase:    phaseWaiting,
	}
}

// enqueue stores e, and applies the overlap rule from what the store holds.
func (c *change) enqueue(job *Job, e *Execution) error {
	var others []int64
	if job.Overlap != OverlapAllow {
		var err error
		others, err = queryAll(c.ctx, c.tx, scanValue[int64],
			"SELECT id FROM executions WHERE job_id = $1 AND phase IS NOT NULL ORDER BY phase LIMIT 1", job.ID)
		if err != nil {
			return err
		}
	}
	if len(others) == 0 {
		e.phase = phaseReady
	}
	if inserted, err := c.insertExecution(e); !inserted {
		return err
	}
	switch {
	case len(others) == 0:
		c.issueTicket(e, 0)
	case job.Overlap == OverlapSkip:
		return c.cancel(e, fmt.Sprintf("skipped, because execution %d had not finished", others[0]))
	case job.Overlap == OverlapReplace:
		earlier, err := c.executions("job_id = $1 AND phase IS NOT NULL AND id <> $2 AND finished_at IS NULL", job.ID, e.ID)
		if err != nil {
			return err
		}
		if err := c.cancelAll(earlier, fmt.Sprintf("replaced by execution %d", e.ID)); err != nil {
			return err
		}
		return c.advance(job)
	}
	return nil
}

// insertExecution reports false if the scheduled instant already has its execution.
func (c *change) insertExecution(e *Execution) (bool, error) {
	err := c.tx.QueryRowContext(c.ctx, `
		INSERT INTO executions (job_id, job_name, status, triggered_by, scheduled_at, missed_runs,
			command, target, max_retries, timeout_seconds, created_at, phase)
		VALUES ($1, $2, 'QUEUED', $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING RETURNING id`,
		e.JobID, e.JobName, string(e.Trigger), millisOrNull(e.ScheduledAt), e.MissedRuns,
		e.Command, encode(e.Snapshot), e.MaxRetries, e.TimeoutSeconds, e.CreatedAt.UnixMilli(), string(e.phase)).Scan(&e.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// advance lets the job's waiting executions go as far as its overlap rule allows.
func (c *change) advance(job *Job) error {
	condition := `id = (SELECT id FROM executions WHERE job_id = $1 AND phase = 'waiting' ORDER BY id LIMIT 1)
		AND NOT EXISTS (SELECT 1 FROM executions WHERE job_id = $1 AND phase IN ('ready', 'held'))`
	if job.Overlap == OverlapAllow {
		condition = "job_id = $1 AND phase = 'waiting'"
	}
	return c.offer(condition, job.ID)
}

// offer issues a new ticket for each matching execution, which voids any earlier one.
func (c *change) offer(condition string, args ...any) error {
	offered, err := queryAll(c.ctx, c.tx, scanExecution,
		"UPDATE executions SET phase = 'ready', turn = turn + 1 WHERE "+condition+" RETURNING "+executionColumns, args...)
	for _, e := range offered {
		c.issueTicket(e, 0)
	}
	return err
}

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
		job, err := c.job(e.JobID)
		if err != nil {
			return err
		}
		if err := c.cancel(e, ""); err != nil {
			return err
		}
		return c.advance(job)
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
	e.Status, e.ErrorMessage, e.FinishedAt = Cancelled, Optional(reason), c.notBefore(e.CreatedAt)
	if attempt := e.openAttempt(); attempt == nil {
		e.phase = phaseSettled
	} else {
		e.FinishedAt = c.notBefore(attempt.StartedAt)
		held := ticket{e.ID, e.turn}
		c.afterCommit = append(c.afterCommit, func() { c.interruptHere(held, ErrCancelled) })
	}
	c.count(e)
	_, err := c.exec("UPDATE executions SET status = 'CANCELLED', finished_at = $2, error_message = $3, phase = $4 WHERE id = $1",
		e.ID, e.FinishedAt.UnixMilli(), textOrNull(reason), textOrNull(e.phase))
	return err
}

// notBefore is now, unless another machine's clock is ahead of this one.
func (c *change) notBefore(earlier time.Time) *time.Time {
	if c.now.Before(earlier) {
		return &earlier
	}
	return new(c.now)
}
