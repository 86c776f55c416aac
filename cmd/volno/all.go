package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"volno/config"
)

func newAllCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "all",
		Short: "Harvest, judge, publish and back up every day, and serve the console",
		Long: "Harvest, judge, publish and back up, now and every day.\n\n" +
			"It is `harvester` and `updater` in one process. If scheduler.listen is set, as by `volno init`,\n" +
			"it is also `scheduler`, and serves the console there.",
		Args:    cobra.NoArgs,
		PreRunE: a.startMode,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runAll(cmd.Context()) },
	}
}

func (a *app) runAll(ctx context.Context) error {
	if err := a.requireLibrary(); err != nil {
		a.log.Warn("only the stored titles are judged", "cause", err)
	}
	a.schedulesDailyRun = a.config.Scheduler.Listen != ""
	harvesting, err := a.harvesterServices(ctx, false)
	if err != nil {
		return err
	}
	updating, err := a.updaterServices(ctx)
	if err != nil {
		return err
	}
	services := slices.Concat(harvesting, updating)
	if a.schedulesDailyRun {
		services = append(services, a.serveScheduler)
	} else {
		a.log.Info("the console is off; to turn it on, set scheduler.listen to " + config.DefaultSchedulerAddress)
	}
	return a.runDaemon(ctx, services...)
}
