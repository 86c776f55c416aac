package admin

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"volno/database"
	"volno/internal/ctxtime"
	"volno/scheduler"
	"volno/scheduler/xxl"
)

// codeAbandoned marks a result that the admin wrote itself. No executor uses it.
const codeAbandoned = -1

// newLogID is the time in microseconds. Unlike a counter it does not start again
// with a new store, and it fits the 53 bits that JavaScript executors can hold.
func (a *Admin) newLogID() int64 {
	for {
		last := a.lastLogID.Load()
		if id := max(last+1, time.Now().UnixMicro()); a.lastLogID.CompareAndSwap(last, id) {
			return id
		}
	}
}

// store records the run before it is sent. On a serial executor it first waits
// for the handler's lock: a channel within this process, and the store's unique
// index on the column lane among processes.
func (r *run) store(ctx context.Context) (err error) {
	if r.address == "" {
		return errors.New("no executor is left for it")
	}
	var lockKey sql.NullString
	if r.serial {
		lockKey = sql.NullString{String: r.address + " " + string(r.attempt.Handler), Valid: true}
		entry, _ := r.handlerLocks.LoadOrStore(lockKey.String, make(chan struct{}, 1))
		lock := entry.(chan struct{})
		select {
		case lock <- struct{}{}:
			r.handlerLock = lock
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	for err == nil {
		id := r.newLogID()
		var stored int64
		stored, err = r.insert(ctx, id, lockKey)
		switch {
		case err != nil:
		case stored == id:
			r.logID = id
			return nil
		case stored != 0:
			err = scheduler.ErrLost // another scheduler sent it; this makes the attempt resume
		default:
			if !ctxtime.Sleep(ctx, pollInterval) {
				err = context.Cause(ctx)
			}
		}
	}
	return err
}

func (r *run) unlockHandler() {
	if r.handlerLock != nil {
		<-r.handlerLock
		r.handlerLock = nil
	}
}

// insert returns the log id that the store has for this shard: id, another, or 0 for none.
func (r *run) insert(ctx context.Context, id int64, lockKey sql.NullString) (stored int64, err error) {
	insert := func(ctx context.Context, tx database.Querier) error {
		stored = id
		inserted, err := database.Exec(ctx, tx, `
			INSERT INTO xxl_runs (log_id, execution_id, attempt, shard, shards, app, address, caller, app_name, lane,
				deadline)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING`,
			id, r.attempt.ExecutionID, r.attempt.Attempt, r.shard, r.shards, r.app.name, r.address, r.caller,
			r.appName, lockKey, r.deadline().UnixMilli())
		if inserted || err != nil {
			return err
		}
		return tx.QueryRowContext(ctx,
			"SELECT coalesce(max(log_id), 0) FROM xxl_runs WHERE execution_id = $1 AND attempt = $2 AND shard = $3",
			r.attempt.ExecutionID, r.attempt.Attempt, r.shard).Scan(&stored)
	}
	err = r.retryStore(ctx, func() error { return r.writeSingle(ctx, lockKey.Valid, insert) })
	return stored, err
}

// load returns the stored runs of the attempt, as copies of r, even if ctx has ended.
func (r run) load(ctx context.Context) ([]*run, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), xxl.CallTimeout)
	defer cancel()
	scan := func(rows *sql.Rows) (*run, error) {
		r := r
		var code sql.Null[int]
		var message xxl.Text
		err := rows.Scan(&r.logID, &r.shard, &r.shards, &r.address, &r.caller, &r.appName, &r.serial, &r.nextLine,
			&code, &message)
		if code.Valid {
			r.result = &xxl.Result{Code: code.V, Message: message}
		}
		return &r, err
	}
	return database.QueryAll(ctx, r.db.Read, scan, `
		SELECT log_id, shard, shards, address, caller, app_name, lane IS NOT NULL, next_line,
			code, coalesce(message, '')
		FROM xxl_runs WHERE execution_id = $1 AND attempt = $2 ORDER BY shard`,
		r.attempt.ExecutionID, r.attempt.Attempt)
}

// hasResult is false when the store cannot say.
func (r *run) hasResult(ctx context.Context) (closed bool) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_ = r.db.Read.QueryRowContext(ctx, "SELECT code IS NOT NULL FROM xxl_runs WHERE log_id = $1", r.logID).Scan(&closed)
	return closed
}

// abandon stores cause as the run's result, so that a late callback changes nothing, and returns it.
func (r *run) abandon(ctx context.Context, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), xxl.CallTimeout)
	defer cancel()
	_ = r.write(ctx, func(ctx context.Context, tx *sql.Tx) error { // or else sweep closes it
		_, err := tx.ExecContext(ctx, "UPDATE xxl_runs SET code = $2, message = $3 WHERE log_id = $1",
			r.logID, codeAbandoned, xxl.Shorten(cause.Error(), maxMessageBytes))
		return err
	})
	return cause
}

// saveLogPosition lets a scheduler that takes over go on from the same line. If it fails, some lines appear twice.
func (r *run) saveLogPosition(ctx context.Context) {
	if r.nextLine == r.savedLine {
		return
	}
	r.savedLine = r.nextLine
	_ = r.service.Write(context.WithoutCancel(ctx), func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE xxl_runs SET next_line = $2 WHERE log_id = $1", r.logID, r.nextLine)
		return err
	})
}
