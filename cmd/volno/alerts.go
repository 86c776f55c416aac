package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"volno/alert"
	"volno/backup"
	"volno/config"
	"volno/harvest"
	"volno/index"
	"volno/index/sqlite"
	"volno/internal/sqlitefile"
	"volno/scheduler"
	"volno/workflow"
)

const (
	alertInterval = time.Minute
	// notifyTimeout bounds how long telling the operator delays the end of a command.
	notifyTimeout = time.Minute
)

func newAlertsCommand(a *app) *cobra.Command {
	var test, asJSON bool
	cmd := &cobra.Command{
		Use:     "alerts",
		Short:   "List what needs someone, and fail if anything does",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if test {
				return a.testAlerts(cmd.Context())
			}
			return a.listAlerts(cmd.Context(), asJSON)
		},
	}
	cmd.Flags().BoolVar(&test, "test", false, "send a test message to the webhook and by e-mail")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("test", "json")
	return cmd
}

func (a *app) listAlerts(ctx context.Context, asJSON bool) (err error) {
	if err := a.requireHome(); err != nil {
		return err
	}
	notifier := a.notifier()
	alerts := notifier.Word(notifier.Standing(ctx))
	if len(alerts) > 0 {
		err = fmt.Errorf("things that need someone: %d", len(alerts))
	}
	if asJSON {
		return errors.Join(err, a.printJSON(alerts))
	}
	for _, one := range alerts {
		fmt.Fprintln(a.stdout, one)
	}
	return err
}

func (a *app) testAlerts(ctx context.Context) error {
	err := a.notifier().Test(ctx)
	if err == nil {
		fmt.Fprintln(a.stdout, "The test message was sent.")
	}
	return err
}

func (a *app) notifier() alert.Notifier {
	jobs := func(ctx context.Context) (*scheduler.Service, error) {
		store, err := a.openJobs(ctx)
		return store.service, err
	}
	return alert.Notifier{Log: a.log, Finder: alert.Finder{
		Config: a.config, Now: a.config.Now, Jobs: jobs, CountHeld: a.countHeld, Authority: a.authorityFiles(),
	}}
}

// countHeld makes no index where there is none, as in a worker's home folder.
func (a *app) countHeld(ctx context.Context) (int, error) {
	if path := a.config.Path(sqlite.FileName); a.config.Solr.URL == "" && !sqlitefile.Exists(path) {
		if harvest.IsIndexExpected(a.config.Home) {
			return 0, backup.NoIndex(path)
		}
		return 0, nil
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return 0, err
	}
	return parts.index.Count(ctx, index.Filter{Label: workflow.HeldLabel})
}

// watchAlerts is a service of every mode that keeps running.
func (a *app) watchAlerts(ctx context.Context) error {
	a.notifier().Watch(ctx, alertInterval)
	return nil
}

// notify ends each command that cron may run, also one that was stopped. It leaves the exit code to the work.
func (a *app) notify(ctx context.Context) { a.tellOperator(ctx, a.notifier().Notify) }

// notifyOfExit is for the error that ends the process. Nobody reads the output of a mode that should keep running.
func (a *app) notifyOfExit(ctx context.Context, cause error) {
	if invalid, ok := errors.AsType[*config.InvalidError](cause); ok {
		a.config = invalid.ForAlerts
	}
	if a.daemon == "" || a.config == nil || ctx.Err() != nil {
		return
	}
	a.tellOperator(ctx, func(ctx context.Context) error { return a.notifier().NotifyOfExit(ctx, a.daemon, cause) })
}

func (a *app) tellOperator(ctx context.Context, send func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), notifyTimeout)
	defer cancel()
	if err := send(ctx); err != nil {
		a.log.Error("the operator could not be told", "error", err)
	}
}
