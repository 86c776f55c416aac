package scheduler

import (
	"context"
	"database/sql"
	"time"

	"github.com/riverqueue/river"

	"volno/database"
)

// A txBatch is one exclusive transaction, shared by the writes that were waiting when it began.
type txBatch struct {
	*Service
	ctx context.Context
	tx  *sql.Tx
	now time.Time

	jobs        map[int64]*Job
	dispatches  []river.InsertManyParams
	totals      map[Status]total
	afterCommit []func()
}

func (b *txBatch) warnAfterCommit(message string, args ...any) {
	b.afterCommit = append(b.afterCommit, func() { b.log.Warn(message, args...) })
}

// exec reports whether the statement changed a row.
func (b *txBatch) exec(query string, args ...any) (bool, error) {
	return database.Exec(b.ctx, b.tx, query, args...)
}

// job finds deleted jobs too. Its result is shared within the batch.
func (b *txBatch) job(id int64) (*Job, error) {
	if job, ok := b.jobs[id]; ok {
		return job, nil
	}
	job, err := readJob(b.ctx, b.tx, id)
	if err == nil {
		b.jobs[id] = job
	}
	return job, err
}

func (b *txBatch) liveJob(id int64) (*Job, error) {
	job, err := b.job(id)
	if err == nil && job.deleted {
		return nil, jobNotFound(id)
	}
	return job, err
}

func (b *txBatch) executions(condition string, args ...any) ([]*Execution, error) {
	return readExecutions(b.ctx, b.tx, condition, args...)
}
