package scheduler

import (
	"context"
	"time"

	"github.com/go-co-op/gocron/v2"
)

// runDuties does a scheduler's timed work until ctx ends. Each duty reads from
// the store what is to be done, so all schedulers do all of them.
func (s *Service) runDuties(ctx context.Context, firing *firing) error {
	clock, err := gocron.NewScheduler(gocron.WithLocation(time.UTC), gocron.WithStopTimeout(2*batchTimeout))
	if err != nil {
		return err
	}
	defer clock.Shutdown() //nolint:errcheck // a duty that hangs has nothing left to store

	atOnce := gocron.WithStartAt(gocron.WithStartImmediately())
	for _, duty := range []struct {
		name string
		when gocron.JobDefinition
		do   func(context.Context) error
	}{
		{"fire schedules", gocron.CronJob("* * * * * *", true), firing.fireDue},
		{"look for lost workers", gocron.DurationJob(s.options.Timing.Heartbeat), s.afterAnOutageWait(s.recoverAttempts)},
		{"look for lost tickets", gocron.DurationJob(s.options.Timing.Lost / 4), s.recoverTickets},
		{"apply retention", gocron.DurationJob(time.Hour), s.Prune},
	} {
		task := gocron.NewTask(func() { _ = s.report(ctx, duty.name, duty.do(ctx)) })
		if _, err := clock.NewJob(duty.when, task, atOnce, gocron.WithSingletonMode(gocron.LimitModeReschedule)); err != nil {
			return err
		}
	}
	clock.Start()
	<-ctx.Done()
	return nil
}

// afterAnOutageWait leaves out the first round after a failed one. Workers were
// cut off too, and the results they kept should land before they are taken for lost.
func (s *Service) afterAnOutageWait(do func(context.Context) error) func(context.Context) error {
	var failure error
	return func(ctx context.Context) error {
		if failure != nil {
			failure = s.Ping(ctx)
		} else {
			failure = do(ctx)
		}
		return failure
	}
}
