package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
)

const (
	pruneBatch = 500
	// An offline worker stays listed for workerRetention.
	workerRetention = 7 * 24 * time.Hour
)

// pruneArgs is the job that River's leader queues every hour, for one scheduler to run.
type pruneArgs struct{}

func (pruneArgs) Kind() string { return "prune" }

func hourlyPrune() *river.PeriodicJob {
	return river.NewPeriodicJob(river.PeriodicInterval(time.Hour), func() (river.JobArgs, *river.InsertOpts) {
		return pruneArgs{}, &river.InsertOpts{Queue: queueBuiltin, MaxAttempts: 1}
	}, &river.PeriodicJobOpts{RunOnStart: true})
}

// Prune deletes the executions, logs, notices and offline workers that are past their retention.
func (s *Service) Prune(ctx context.Context) error {
	now := time.Now()
	others := cutoff(now, s.options.Retention)
	failures := cutoff(now, s.options.FailureRetention)
	// Ids grow with time, so the walk can stop at the first young execution. Small
	// steps let other writes in between.
	var after int64
	for more := true; more; {
		var last, youngest sql.NullInt64
		err := s.db.Read.QueryRowContext(ctx, `SELECT max(id), max(created_at)
			FROM (SELECT id, created_at FROM executions WHERE id > $1 ORDER BY id LIMIT $2) AS step`,
			after, pruneBatch).Scan(&last, &youngest)
		if err != nil {
			return err
		}
		if !last.Valid {
			break
		}
		err = s.write(ctx, func(b *txBatch) error {
			_, err := b.exec(`DELETE FROM executions WHERE id > $1 AND id <= $2 AND phase IS NULL
				AND (status = 'FAILED' AND finished_at < $3 OR status <> 'FAILED' AND finished_at < $4)`,
				after, last.Int64, failures, others)
			return err
		})
		if err != nil {
			return err
		}
		after = last.Int64
		more = youngest.Int64 < max(others, failures)
	}
	_, err := s.db.Write.ExecContext(ctx, "DELETE FROM sessions WHERE heartbeat_at < $1", cutoff(now, workerRetention))
	return errors.Join(err, s.pruneNotices(ctx, now))
}

func cutoff(now time.Time, retention time.Duration) int64 {
	if retention <= 0 {
		return 0
	}
	return now.Add(-retention).UnixMilli()
}
