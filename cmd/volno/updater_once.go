package main

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"runtime/debug"

	"github.com/spf13/cobra"

	"volno/updater"
)

// updateGCPercent keeps the heap near the size of people's years, which are held for the whole run.
// They have no pointers, so collecting more often costs little.
const updateGCPercent = 50

type updaterOnceOptions struct {
	dryRun, approveOpenings, json bool
}

const approveUsage = "make the early openings, even if they are more than workflow.maxEarlyOpenings"

func newUpdaterOnceCommand(a *app) *cobra.Command {
	var options updaterOnceOptions
	cmd := &cobra.Command{
		Use:     "updater-once",
		Short:   "Judge every title once, print a summary and exit",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, _ []string) error {
			debug.SetGCPercent(updateGCPercent)
			return a.runUpdaterOnce(cmd.Context(), options)
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "list the changes, and write nothing")
	cmd.Flags().BoolVar(&options.approveOpenings, "approve-openings", false, approveUsage)
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *app) runUpdaterOnce(ctx context.Context, options updaterOnceOptions) error {
	a.doesWithoutIndex = true
	if !options.dryRun {
		defer a.notify(ctx)
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(a.stdout)
	printer := updatePrinter{out: out, json: options.json}

	var summary updater.Summary
	full := updater.FullOptions{ApproveOpenings: options.approveOpenings}
	if options.dryRun {
		a.warnWithoutAuthority(a.log)
		full.Progress = a.progress(a.log)
		full.Changed = printer.change
		summary, err = parts.updater.DryRun().FullUpdate(ctx, full)
		if err == nil {
			err = a.warnOfRereading(ctx)
		}
	} else {
		_, err = a.recorded(updateJob, func(ctx context.Context, log *slog.Logger) (_ any, err error) {
			summary, err = a.fullUpdate(ctx, log, full)
			return summary, err
		})(ctx, a.log)
	}
	if err == nil || summary.Seen > 0 {
		printer.summary(summary)
	}
	return errors.Join(err, out.Flush())
}
