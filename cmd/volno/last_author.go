package main

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"

	"github.com/spf13/cobra"

	"volno/curate/lastauthor"
)

// lastAuthorGCPercent keeps the heap near the size of the names in the cells, which are held for the whole run.
const lastAuthorGCPercent = 35

func newLastAuthorCommand(a *app) *cobra.Command {
	var options lastauthor.Options
	var rows int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "last-author",
		Short: "Turn the names in last_author_excel into contributors and death years",
		Long: "Turn the names in last_author_excel into contributors and death years.\n\n" +
			"A title's last_year_death is left unset when:\n" +
			"  - someone has no firm death, or is known only by a name that another person may share;\n" +
			"  - a cell's year contradicts a curator's, or a later one of the catalogue or the authority file;\n" +
			"  - a curator removed that person, linked them to another id, or cleared the year;\n" +
			"  - a cell cannot be read, or says that there is more to know (\"a další\", \"ověřit\");\n" +
			"  - a name marked as the younger of two (\"ml.\", \"Jr.\") has no years.\n\n" +
			"If both --rows and --batch-size are given, the smaller counts.",
		Example: "  volno last-author --dry-run --verbose --limit 100",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A batch is read and written in one step, so either flag sets its size.
			if cmd.Flags().Changed("rows") && (rows < options.BatchSize || !cmd.Flags().Changed("batch-size")) {
				options.BatchSize = rows
			}
			debug.SetGCPercent(lastAuthorGCPercent)
			var summary lastauthor.Summary
			run := func(ctx context.Context, log *slog.Logger) (_ any, err error) {
				summary, err = a.lastAuthor(ctx, log, options)
				return summary, err
			}
			if !options.DryRun {
				defer a.notify(cmd.Context())
				run = a.recorded(lastAuthorJob, run)
			}
			switch _, err := run(cmd.Context(), a.log); {
			case err != nil && summary.Titles == 0:
				return err
			case asJSON:
				return errors.Join(err, a.printJSON(summary))
			default:
				return errors.Join(err, summary.Print(a.stdout))
			}
		},
	}
	cmd.Flags().IntVar(&rows, "rows", lastauthor.DefaultBatchSize, "`number` of titles to read at a time")
	cmd.Flags().IntVar(&options.BatchSize, "batch-size", lastauthor.DefaultBatchSize,
		"`number` of titles to write and commit at a time")
	cmd.Flags().IntVar(&options.Limit, "limit", 0, "stop after this `number` of titles that have a cell; 0 is no limit")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVar(&options.Verbose, "verbose", false, "log what becomes of each name")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) lastAuthorWork(ctx context.Context, log *slog.Logger) (any, error) {
	return a.lastAuthor(ctx, log, lastauthor.Options{BatchSize: lastauthor.DefaultBatchSize})
}

func (a *app) lastAuthor(
	ctx context.Context, log *slog.Logger, options lastauthor.Options,
) (lastauthor.Summary, error) {
	parts, err := a.openCore(ctx)
	if err != nil {
		return lastauthor.Summary{}, err
	}
	return lastauthor.Tool{Updater: parts.updater, Options: options, Log: log, Progress: a.progress(log)}.Run(ctx)
}
