package main

import (
	"cmp"
	"context"

	"github.com/go-chi/chi/v5"
	"github.com/spf13/cobra"

	"volno/account"
	"volno/api"
	"volno/config"
	"volno/database"
	"volno/scheduler"
	"volno/scheduler/xxl/admin"
	"volno/task"
)

func newSchedulerCommand(a *app) *cobra.Command {
	return withWorkerFlags(a, a.runScheduler, &cobra.Command{
		Use:   "scheduler",
		Short: "Run jobs on their schedules, and serve their API and the console",
	})
}

// runScheduler serves at scheduler.listen until ctx ends.
func (a *app) runScheduler(ctx context.Context) error { return a.runDaemon(ctx, a.serveScheduler) }

// serveScheduler is a service, so that the others work, and tell the operator, while it waits for PostgreSQL.
func (a *app) serveScheduler(ctx context.Context) error {
	services, err := a.schedulerServices(ctx)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	return runServices(ctx, services...)
}

// schedulerParts are what the console and the XXL-JOB admin are built on.
type schedulerParts struct {
	db        *database.DB
	jobs      *scheduler.Service
	accounts  *account.Service
	tasks     *task.Store
	executors *admin.Admin
	// router has no guard of its own.
	router chi.Router
	// background holds what runs beside the listener.
	background []service
}

// schedulerServices listens at scheduler.listen, and returns all that makes up a scheduler.
func (a *app) schedulerServices(ctx context.Context) ([]service, error) {
	parts, err := awaitStore(ctx, a.log, a.openScheduler)
	if err != nil {
		return nil, err
	}
	if err := a.mountXXL(parts); err != nil {
		return nil, err
	}
	if err := a.mountConsole(parts); err != nil {
		return nil, err
	}
	server, err := a.serve("scheduler.listen", cmp.Or(a.config.Scheduler.Listen, config.DefaultSchedulerAddress),
		parts.router)
	if err != nil {
		return nil, err
	}
	role := a.workerRole()
	role.Scheduler = true
	worker := func(ctx context.Context) error { return parts.jobs.Run(ctx, role) }
	if a.schedulesDailyRun {
		worker = func(ctx context.Context) error { return a.runDailyScheduler(ctx, parts.jobs, role) }
	}
	return append(parts.background, server, worker, releaseMemoryWhenIdle), nil
}

func (a *app) openScheduler(ctx context.Context) (*schedulerParts, error) {
	store, err := a.openJobs(ctx)
	if err != nil {
		return nil, err
	}
	parts := &schedulerParts{db: store.db, jobs: store.service}
	if err := parts.jobs.AddBuiltinJobs(ctx); err != nil {
		return nil, err
	}
	parts.accounts, err = account.Open(ctx, store.db, account.Options{
		Password:     a.config.Scheduler.Password,
		PasswordFile: a.config.Path(account.PasswordFileName),
		RateLimit:    a.config.Scheduler.RateLimit,
		Log:          a.log,
	})
	if err != nil {
		return nil, err
	}
	if parts.tasks, err = task.Open(ctx, store.db, a.config.Home, a.config.Now); err != nil {
		return nil, err
	}
	a.closeAtExit(parts.tasks)
	metrics := a.metricsHandler(parts.jobs.Collector())
	parts.router = api.NewRouter(ctx, api.Parts{
		Jobs: parts.jobs, Accounts: parts.accounts, Tasks: parts.tasks, Metrics: metrics, Log: a.log,
		Executors: func(ctx context.Context) ([]admin.Executor, error) { return parts.executors.Executors(ctx) },
	})
	return parts, nil
}
