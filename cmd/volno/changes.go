package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"volno/index"
	"volno/internal/sheet"
	"volno/report"
)

type changesOptions struct {
	since, until   string
	user, action   string
	opened, closed bool
	output         output
}

func newChangesCommand(a *app) *cobra.Command {
	options := changesOptions{output: tableOutput()}
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List what changed in the titles: who did it, when and why",
		Example: "  volno changes --since 12h --opened\n" +
			"  volno changes --user jana --since 2027-01-01 --until 2027-01-31 --output january.xlsx",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runChanges(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.since, "since", "",
		"from this `time`: a day, a day and an hour, yesterday, or 12h or 7d ago")
	flags.StringVar(&options.until, "until", "", "up to this `time`, or to the end of this day")
	flags.StringVar(&options.user, "user", "", "only the changes of the user with this `name`")
	flags.StringVar(&options.action, "action", "", "only those of the import, edit or run with this `id`")
	flags.BoolVar(&options.opened, "opened", false, "only those that gave a title the licence public")
	flags.BoolVar(&options.closed, "closed", false, "only those that took it away")
	options.output.addFlags(cmd)
	return cmd
}

func (a *app) runChanges(ctx context.Context, options changesOptions) (err error) {
	filter := index.EventFilter{User: options.user, Action: options.action}
	if options.opened {
		filter.Effects = append(filter.Effects, index.Opened)
	}
	if options.closed {
		filter.Effects = append(filter.Effects, index.Closed)
	}
	if options.since != "" {
		if filter.Since, _, err = report.ParsePeriod(options.since, a.config.Now()); err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if options.until != "" {
		var start time.Time
		if start, filter.Until, err = report.ParsePeriod(options.until, a.config.Now()); err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		if filter.Since.After(start) && !filter.Since.Before(filter.Until) {
			return fmt.Errorf("--since %s is later than --until %s", options.since, options.until)
		}
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return err
	}
	return a.writeOutput(options.output, func(out io.Writer, format string) error {
		if format == "json" {
			return parts.reports.WriteChangesJSON(ctx, out, filter)
		}
		var table countedTable
		err := writeTable(out, format, func(w sheet.Writer) error {
			table.Writer = w
			return parts.reports.WriteChanges(ctx, &table, filter)
		})
		if err == nil && table.rows == 0 && format == "table" {
			_, err = fmt.Fprintln(out, "\nNo title has such a change. `volno people show ID` lists those to a person.")
		}
		return err
	})
}
