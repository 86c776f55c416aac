package scheduler

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	maxRetryDelay   = time.Hour
	maxMessageBytes = 2000
)

// claim gives the ticket's execution to a session and opens an attempt, unless
// one is open to be resumed. It returns nil for a stale ticket. A session may
// repeat its claim, since it cannot always know that a commit went through.
func (c *change) claim(t ticket, session, worker string) (*Execution, error) {
	const now = "CASE WHEN created_at > $5 THEN created_at ELSE $5 END"
	claimed, err := queryAll(c.ctx, c.tx, scanExecution, `
		UPDATE executions SET phase = 'held', session = $3,
			status = CASE status WHEN 'QUEUED' THEN 'RUNNING' ELSE status END,
			started_at = coalesce(started_at, `+now+`),
			attempt_at = coalesce(attempt_at, `+now+`),
			attempt_worker = $4
		WHERE id = $1 AND turn = $2 AND coalesce(session, phase) IN ('ready', $3)
		RETURNING `+executionColumns, t.Execution, t.Turn, session, worker, c.now.UnixMilli())
	if len(claimed) == 0 {
		return nil, err
	}
	return claimed[0], nil
}

// endAttempt closes the open attempt of a held execution, and then retries or
// finishes it. It does nothing if the execution has been taken from its session.
func (c *change) endAttempt(held Execution, outcome Outcome, log logChunk) error {
	e := held
	e.Attempts = slices.Clone(held.Attempts)
	e.LogBytes = max(e.LogBytes, log.end())
	delay := c.decide(&e, outcome)

	saved, err := c.saveEnd(&held, &e)
	if err != nil {
		return err
	}
	if !saved {
		// Cancelling is the only change that others make to a held execution.
		current, err := c.executions("id = $1 AND turn = $2 AND session = $3", held.ID, held.turn, held.session)
		if len(current) == 0 {
			return err
		}
		return c.endAttempt(*current[0], outcome, log)
	}
	if err := c.insertLog(e.ID, log); err != nil {
		return err
	}
	if e.phase == phaseReady {
		c.issueTicket(&e, delay)
		return nil
	}
	return c.settled(&e)
}

// decide puts into e what follows from the outcome, and returns the delay of its next turn.
func (c *change) decide(e *Execution, outcome Outcome) time.Duration {
	e.phase, e.turn = phaseReady, e.turn+1
	if e.App != "" && Detached(outcome.Err) {
		return 0 // the executor is still at work, and another scheduler will watch it
	}
	attempt := e.openAttempt()
	attempt.FinishedAt, attempt.ExitCode = c.notBefore(attempt.StartedAt), &outcome.ExitCode
	attempt.Worker = cmp.Or(storable(outcome.Where), attempt.Worker)
	if outcome.Err != nil {
		attempt.ErrorMessage = Optional(cmp.Or(storable(outcome.Err.Error()), "failed"))
		outcome.ExitCode = cmp.Or(outcome.ExitCode, NoExitCode)
	}
	if summary, err := json.Marshal(outcome.Summary); err == nil && string(summary) != "null" {
		e.Summary = summary
	}
	switch {
	case e.Status == Cancelled:
	case outcome.Err != nil && attempt.Number <= e.MaxRetries:
		return min(c.options.Timing.FirstRetry<<min(attempt.Number-1, 20), maxRetryDelay)
	default:
		e.Status, e.FinishedAt, e.ExitCode, e.ErrorMessage = Succeeded, attempt.FinishedAt, attempt.ExitCode, attempt.ErrorMessage
		if outcome.Err != nil {
			e.Status = Failed
		}
	}
	e.phase = phaseSettled
	return 0
}

func (c *change) saveEnd(was, e *Execution) (bool, error) {
	ended, openSince := e.Attempts, (*time.Time)(nil)
	if open := e.openAttempt(); open != nil {
		ended, openSince = ended[:len(ended)-1], &open.StartedAt
	}
	return c.exec(`
		UPDATE executions SET status = $5, finished_at = $6, exit_code = $7, error_message = $8, summary = $9,
			attempts = $10, attempt_at = $11, log_size = $12, phase = $13, turn = $14, session = NULL
		WHERE id = $1 AND turn = $2 AND coalesce(session, '') = $3 AND status = $4`,
		was.ID, was.turn, was.session, string(was.Status),
		string(e.Status), millisOrNull(e.FinishedAt), e.ExitCode, textOrNull(e.ErrorMessage), textOrNull(string(e.Summary)),
		encode(ended), millisOrNull(openSince), e.LogBytes, textOrNull(e.phase), e.turn)
}

// settled does what waits for the end of an execution's last attempt.
func (c *change) settled(e *Execution) error {
	job, err := c.job(e.JobID)
	if err != nil {
		return err
	}
	switch e.Status {
	case Succeeded:
		c.count(e)
		if err := c.startFollowers(job); err != nil {
			return err
		}
	case Failed:
		c.count(e)
		c.announceFailure(e)
	}
	if job.Overlap == OverlapAllow {
		return nil // nothing waits
	}
	return c.advance(job)
}

func (c *change) startFollowers(job *Job) error {
	for _, id := range job.OnSuccess {
		follower, err := c.job(id)
		if err != nil {
			return fmt.Errorf("start job %d after job %d: %s", id, job.ID, err.Error())
		}
		if job.deleted || follower.deleted || !follower.Enabled {
			continue
		}
		if err := c.enqueue(follower, c.newExecution(follower, TriggerSuccess)); err != nil {
			return err
		}
	}
	return nil
}

// lostError is the outcome of an attempt whose worker fell silent.
type lostError struct {
	worker  Optional
	silence time.Duration
}

func (l lostError) Error() string {
	return fmt.Sprintf("worker lost: %s sent no heartbeat for %s", l.worker, l.silence)
}

func (lostError) Is(target error) bool { return errors.Is(target, ErrLost) }

// storable makes a message from outside short, and acceptable to both stores.
func storable(text string) string {
	if len(text) > maxMessageBytes {
		text = text[:maxMessageBytes] + "…"
	}
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
}
