package scheduler

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"volno/database"
)

const jobColumns = "id, definition, enabled, next_run_at, created_at, updated_at, deleted_at"

// readJobs returns those that meet an SQL condition, which may end in an order and a limit.
func readJobs(ctx context.Context, from database.Querier, condition string, args ...any) ([]*Job, error) {
	return database.QueryAll(ctx, from, scanJob, "SELECT "+jobColumns+" FROM jobs WHERE "+condition, args...)
}

func scanJob(rows *sql.Rows) (*Job, error) {
	var (
		job              Job
		definition       sql.RawBytes
		created, updated int64
		next, deleted    sql.NullInt64
	)
	if err := rows.Scan(&job.ID, &definition, &job.Enabled, &next, &created, &updated, &deleted); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(definition, &job.JobInput); err != nil {
		return nil, fmt.Errorf("read job %d: %w", job.ID, err)
	}
	job.NextRunAt = timeOrNil(next)
	job.CreatedAt = timeAt(created)
	job.UpdatedAt = timeAt(updated)
	job.deleted = deleted.Valid
	return &job, nil
}

const executionColumns = `id, job_id, job_name, status, triggered_by, scheduled_at, missed_runs, command, target,
	max_retries, timeout_seconds, created_at, started_at, finished_at, exit_code, error_message, error_text, summary,
	attempts, attempt_worker, attempt_at, log_size, phase, dispatch_id, session`

// readExecutions is as readJobs.
func readExecutions(ctx context.Context, from database.Querier, condition string, args ...any) ([]*Execution, error) {
	return database.QueryAll(ctx, from, scanExecution,
		"SELECT "+executionColumns+" FROM executions WHERE "+condition, args...)
}

func scanExecution(rows *sql.Rows) (*Execution, error) {
	var (
		e                                        Execution
		created                                  int64
		target, attempts, errorText              sql.RawBytes
		scheduled, started, finished, attemptAt  sql.NullInt64
		message, summary, worker, state, session sql.NullString
	)
	err := rows.Scan(&e.ID, &e.JobID, &e.JobName, &e.Status, &e.Trigger, &scheduled, &e.MissedRuns, &e.Command, &target,
		&e.MaxRetries, &e.TimeoutSeconds, &created, &started, &finished, &e.ExitCode, &message, &errorText, &summary,
		&attempts, &worker, &attemptAt, &e.LogBytes, &state, &e.dispatchID, &session)
	if err != nil {
		return nil, err
	}
	if err = json.Unmarshal(target, &e.Snapshot); err == nil {
		e.Attempts, err = decodeAttempts(attempts)
	}
	if err == nil && len(errorText) > 0 {
		err = json.Unmarshal(errorText, &e.text)
	}
	if err != nil {
		return nil, fmt.Errorf("read execution %d: %w", e.ID, err)
	}
	e.CreatedAt = timeAt(created)
	e.ScheduledAt = timeOrNil(scheduled)
	e.StartedAt = timeOrNil(started)
	e.FinishedAt = timeOrNil(finished)
	e.ErrorMessage = Optional(message.String)
	e.phase = phase(state.String)
	e.session = session.String
	if summary.Valid {
		e.Summary = []byte(summary.String)
	}
	if attemptAt.Valid {
		e.Attempts = append(e.Attempts, Attempt{
			Number: len(e.Attempts) + 1, Worker: worker.String, StartedAt: timeAt(attemptAt.Int64),
		})
	}
	if n := len(e.Attempts); n > 0 {
		e.Worker = Optional(e.Attempts[n-1].Worker)
	}
	return &e, nil
}

func timeAt(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

func timeOrNil(millis sql.NullInt64) *time.Time {
	if !millis.Valid {
		return nil
	}
	return new(timeAt(millis.Int64))
}

func millisOrNull(t *time.Time) any {
	if t == nil {
		return nil
	}
	return t.UnixMilli()
}

func textOrNull[T ~string](text T) any {
	if text == "" {
		return nil
	}
	return string(text)
}

// encode is for this package's own types, which cannot fail.
func encode(value any) string {
	text, err := json.Marshal(value, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}
