package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-co-op/gocron/v2"
	"github.com/spf13/cobra"

	"volno/internal/grace"
)

type harvesterOptions struct {
	once, full bool
}

func newHarvesterCommand(a *app) *cobra.Command {
	var options harvesterOptions
	cmd := &cobra.Command{
		Use:     "harvester",
		Short:   "Harvest the libraries and judge every title, now and every 24 hours",
		GroupID: modesGroup,
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runHarvester(cmd.Context(), options) },
	}
	cmd.Flags().BoolVar(&options.once, "once", false, "harvest and update once, then exit; fails if a library was left incomplete")
	cmd.Flags().BoolVar(&options.full, "full", false, "ignore the checkpoints in the first harvest")
	return cmd
}

func (a *app) runHarvester(ctx context.Context, options harvesterOptions) error {
	if len(a.config.Instances) == 0 {
		return fmt.Errorf("instances: no library to harvest; list one, with its acronym and url, in %s", a.config.FileToEdit())
	}
	if options.once {
		if err := a.becomeHarvester(); err != nil {
			return err
		}
		return a.harvestThenUpdate(ctx, options.full)
	}
	services, err := a.harvesterServices(ctx, options.full)
	if err != nil {
		return err
	}
	return runServices(ctx, services...)
}

func (a *app) harvesterServices(ctx context.Context, full bool) ([]service, error) {
	if err := a.becomeHarvester(); err != nil {
		return nil, err
	}
	u, err := a.openUpdater(ctx)
	if err != nil {
		return nil, err
	}
	services := []service{func(ctx context.Context) error { return a.harvestRegularly(ctx, full) }}
	if address := a.config.Harvest.Listen; address != "" {
		monitoring, err := a.serve("harvest.listen", address, a.monitoring(u.Index.Ping))
		if err != nil {
			return nil, err
		}
		services = append(services, monitoring)
	}
	return services, nil
}

// harvestRegularly skips a turn that comes while the last one is still running.
func (a *app) harvestRegularly(ctx context.Context, full bool) error {
	timer, err := gocron.NewScheduler(gocron.WithStopTimeout(grace.Batch + 5*time.Second))
	if err != nil {
		return err
	}
	_, err = timer.NewJob(
		gocron.DurationJob(a.config.Harvest.Interval),
		gocron.NewTask(func() {
			if err := a.harvestThenUpdate(ctx, full); err != nil && ctx.Err() == nil {
				a.log.Error("the run was not complete; the next one goes on from here", "error", err)
			}
			full = false
		}),
		gocron.WithStartAt(gocron.WithStartImmediately()),
		gocron.WithSingletonMode(gocron.LimitModeReschedule),
	)
	if err == nil {
		timer.Start()
		<-ctx.Done()
	}
	return errors.Join(err, timer.Shutdown())
}

// harvestThenUpdate updates even after a failed harvest, so that one dead
// server does not hold back every release.
func (a *app) harvestThenUpdate(ctx context.Context, full bool) error {
	var harvestErr error
	if len(a.config.Instances) > 0 {
		_, harvestErr = a.recorded(harvestJob, a.harvestWork(full))(ctx, a.log)
	}
	if ctx.Err() != nil {
		return errors.Join(harvestErr, errors.New("stopped before the update"))
	}
	_, updateErr := a.recorded(updateJob, a.updateWork)(ctx, a.log)
	return errors.Join(harvestErr, updateErr)
}
