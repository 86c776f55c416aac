package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"volno/authority"
	"volno/pipeline"
	"volno/schedule"
	"volno/scheduler"
)

// jobStoreTimeout bounds the questions to the job store that nothing should wait long for.
const jobStoreTimeout = 5 * time.Second

// recorder returns work, changed to leave an execution of a built-in job in the history.
type recorder func(job string, run work) work

// dailySteps ignores the checkpoints in the first harvest if full is set. Each step is named after its job.
func (a *app) dailySteps(full bool, record recorder) (steps []pipeline.Step) {
	add := func(job string, run work) {
		steps = append(steps, pipeline.Step{Name: job, Run: func(ctx context.Context) error {
			_, err := record(job, run)(ctx, a.log)
			return err
		}})
	}
	if sources := a.config.Authority.Sources; len(sources) > 0 {
		steps = append(steps, pipeline.Step{Name: authorityJob, Run: func(ctx context.Context) (err error) {
			if authority.RefreshDue(a.config.Home, sources, a.config.Now()) {
				_, err = record(authorityJob, a.authorityWork)(ctx, a.log)
			}
			return err
		}})
	}
	if len(a.config.Instances) > 0 {
		add(harvestJob, func(ctx context.Context, log *slog.Logger) (any, error) {
			defer func() { full = false }()
			return a.harvestWork(full)(ctx, log)
		})
	}
	add(updateJob, a.updateWork)
	if a.publishes() {
		add(publishJob, a.publishWork)
	}
	return steps
}

// dailyJob names the job that stands for the whole daily run.
func (a *app) dailyJob() string {
	if len(a.config.Instances) == 0 {
		return updateJob
	}
	return harvestJob
}

// repeatedSteps are those of a mode that keeps running. Nobody asks for each run, so disabling a job stops it.
func (a *app) repeatedSteps(full bool, record recorder, log *slog.Logger) []pipeline.Step {
	steps := append(a.dailySteps(full, record), a.backupStep())
	for i, step := range steps {
		steps[i].Run = func(ctx context.Context) error {
			if job := a.firstDisabled(ctx, a.dailyJob(), step.Name); job != "" {
				log.Warn("skipped, because a job is disabled", "step", step.Name, "job", job)
				return nil
			}
			return step.Run(ctx)
		}
	}
	return steps
}

// firstDisabled finds none while the store is down, since that must not stop the work.
func (a *app) firstDisabled(ctx context.Context, jobs ...string) string {
	ctx, cancel := context.WithTimeout(ctx, jobStoreTimeout)
	defer cancel()
	store, err := a.openJobs(ctx)
	if err != nil {
		return ""
	}
	for _, job := range jobs {
		if disabled, _ := store.service.IsDisabled(ctx, job); disabled {
			return job
		}
	}
	return ""
}

// dailyWork is the daily run as the built-in of dailyJob, whose outcome it returns unless it is cut short. The other
// steps get executions of their own. They are no onSuccess jobs, since a dead library must not hold them back.
func (a *app) dailyWork(ctx context.Context, log *slog.Logger) (summary any, err error) {
	hasRun := false
	record := func(job string, run work) work {
		if job != a.dailyJob() {
			log.Info("going on with another job, which has its own execution", "job", job)
			return a.recorded(job, run)
		}
		return func(ctx context.Context, _ *slog.Logger) (any, error) {
			hasRun = true
			summary, err = run(ctx, log)
			return summary, err
		}
	}
	failures := pipeline.Run(ctx, a.repeatedSteps(false, record, log)...)
	if !hasRun || ctx.Err() != nil {
		return summary, failures
	}
	return summary, err
}

// runDailyScheduler is the scheduler of `all`. Only it has the whole daily run, and the home folder that goes with
// it, so it keeps the built-in jobs from any other scheduler of its store.
func (a *app) runDailyScheduler(ctx context.Context, jobs *scheduler.Service, role scheduler.Role) error {
	role.ReservesBuiltins = true
	role.OnOnline = func(ctx context.Context) error { return a.scheduleDailyRun(ctx, jobs) }
	failure := unlessStopped(ctx, jobs.Run(ctx, role))

	// A `volno scheduler` on this store must not go on harvesting, but another `all` must.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), jobStoreTimeout)
	defer cancel()
	isNeeded, err := jobs.AreBuiltinsReserved(ctx)
	if err == nil && !isNeeded {
		err = unscheduleDailyRun(ctx, jobs)
	}
	if err != nil {
		a.log.Warn("the daily run's schedule stays on its job", "error", err)
	}
	return failure
}

// scheduleDailyRun gives dailyJob the schedule of harvest.interval, and starts it now.
func (a *app) scheduleDailyRun(ctx context.Context, jobs *scheduler.Service) error {
	if err := unscheduleDailyRun(ctx, jobs); err != nil { // what a killed process left, perhaps on the other job
		return err
	}
	job, err := jobs.SetDefaultSchedule(ctx, a.dailyJob(), schedule.Every(a.config.Harvest.Interval))
	if err != nil {
		return err
	}
	if !job.Enabled {
		a.log.Warn("there is no daily run until this job is enabled", "job", job.Name)
	}
	return jobs.FireNow(ctx, job.ID)
}

func unscheduleDailyRun(ctx context.Context, jobs *scheduler.Service) error {
	_, harvestErr := jobs.SetDefaultSchedule(ctx, harvestJob, "")
	_, updateErr := jobs.SetDefaultSchedule(ctx, updateJob, "")
	return errors.Join(harvestErr, updateErr)
}
