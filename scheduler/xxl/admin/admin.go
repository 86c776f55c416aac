// Package admin makes the scheduler an XXL-JOB admin: executors register with
// it, and it runs attempts on them.
//
// Executors, runs and results are all in the store. So a callback may reach any
// scheduler, and any scheduler can take over a run whose sender is gone.
package admin

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"volno/database"
	"volno/i18n"
	"volno/internal/ctxtime"
	"volno/scheduler"
	"volno/scheduler/xxl"
)

// App is a group of executors that share a token.
type App struct {
	Token string
	// Allow is in the form that xxl.ParseAllowList reads.
	Allow []string
}

// timing is a field only so that tests can shorten it.
type timing struct {
	deadAfter time.Duration // after which an executor is dead
	reconnect time.Duration // within which executors that were cut off are heard again
	probe     time.Duration // between looks at the executor of an open run
	idle      time.Duration // for which a run's job may be idle before its result counts as lost
	late      time.Duration // for a result that fell due while no scheduler ran
	outage    time.Duration // for which a callback waits for the store
}

// pollInterval is how soon a change made by another scheduler is seen.
const pollInterval = 100 * time.Millisecond

// Admin is the scheduler's runner for jobs on executors.
type Admin struct {
	service *scheduler.Service
	db      *database.DB
	log     *slog.Logger
	apps    []*app // by name
	timing  timing
	started time.Time

	waiters      waiters
	handlerLocks sync.Map // a chan struct{} of size one for each handler of a serial executor
	lastLogID    atomic.Int64
}

// New makes service run its remote jobs through the returned Admin. The caller
// serves its Routes, and keeps Maintain running beside the service.
func New(service *scheduler.Service, db *database.DB, apps map[string]App, log *slog.Logger) (*Admin, error) {
	a := &Admin{
		service: service, db: db, log: log, started: time.Now(),
		timing: timing{
			deadAfter: 90 * time.Second, reconnect: 35 * time.Second, probe: 5 * time.Second,
			idle: time.Minute, late: 10 * time.Second, outage: 5 * time.Second,
		},
		waiters: waiters{byRun: map[int64]chan xxl.Result{}},
	}
	for _, name := range slices.Sorted(maps.Keys(apps)) {
		allow, err := xxl.ParseAllowList(apps[name].Allow)
		if err != nil {
			return nil, fmt.Errorf("app %s: %w", name, err)
		}
		a.apps = append(a.apps, newApp(strings.ToLower(name), apps[name].Token, allow))
	}
	service.SetRemote(a)
	return a, nil
}

// app ignores letter case, as the settings do.
func (a *Admin) app(name string) (*app, error) {
	for _, app := range a.apps {
		if strings.EqualFold(app.name, name) {
			return app, nil
		}
	}
	return nil, scheduler.Invalid("app", i18n.Text("%q is not configured: set scheduler.apps.%s.token", name, name))
}

// Validate refuses a job for an app that is not configured.
func (a *Admin) Validate(target scheduler.Target) error {
	_, err := a.app(string(target.App))
	return err
}

// Maintain does the background work until ctx ends.
func (a *Admin) Maintain(ctx context.Context) error {
	if len(a.apps) == 0 {
		return nil
	}
	polls := time.Tick(pollInterval)
	sweeps := time.Tick(time.Minute)
	for {
		select {
		case <-polls:
			poll, cancel := context.WithTimeout(ctx, xxl.CallTimeout)
			_ = a.collectResults(poll) // the next round tries again, and the scheduler reports an outage
			cancel()
		case <-sweeps:
			if err := a.sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
				a.log.Warn("could not clean up the executors' records", "error", err)
			}
		case <-ctx.Done():
			for _, app := range a.apps {
				app.client.Close()
			}
			return nil
		}
	}
}

// sweep forgets what is long unused, and closes the runs that an outage of the
// store left open, which would keep their handlers locked. Other runs go with their execution.
func (a *Admin) sweep(ctx context.Context, now time.Time) error {
	return a.service.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, executors := tx.ExecContext(ctx, "DELETE FROM xxl_executors WHERE seen_at < $1",
			now.AddDate(0, 0, -7).UnixMilli())
		_, uses := tx.ExecContext(ctx, "DELETE FROM xxl_uses WHERE day < $1", dayOf(now.AddDate(0, 0, -400)))
		_, runs := tx.ExecContext(ctx, `
			UPDATE xxl_runs SET code = 500, message = 'abandoned' WHERE code IS NULL
			AND (SELECT finished_at FROM executions WHERE id = execution_id) < $1`, now.Add(-2*time.Minute).UnixMilli())
		return errors.Join(executors, uses, runs)
	})
}

// writeSingle runs statements that need no transaction. Sharing the scheduler's
// commit is cheapest, but a write that the next run waits for goes alone.
func (a *Admin) writeSingle(
	ctx context.Context, urgent bool, do func(context.Context, database.Querier) error,
) error {
	if urgent && a.db.Dialect == database.Postgres && ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), xxl.CallTimeout)
		defer cancel()
		return do(ctx, a.db.Write)
	}
	return a.service.Write(ctx, func(ctx context.Context, tx *sql.Tx) error { return do(ctx, tx) })
}

// write outlasts an outage of the store, which is no reason to fail a run.
func (a *Admin) write(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	return a.retryStore(ctx, func() error { return a.service.Write(ctx, do) })
}

// retryStore repeats do until it succeeds, or returns the cause for which ctx ended.
func (a *Admin) retryStore(ctx context.Context, do func() error) error {
	for tries := 0; ; tries++ {
		err := do()
		if err == nil {
			return nil
		}
		if tries == 0 && ctx.Err() == nil {
			a.log.Warn("a remote run waits for the store", "error", err)
		}
		if !ctxtime.Sleep(ctx, 250*time.Millisecond) {
			return context.Cause(ctx)
		}
	}
}
