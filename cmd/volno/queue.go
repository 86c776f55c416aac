package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"volno/internal/jsonio"
	"volno/internal/sheet"
	"volno/report"
	"volno/transfer"
)

type queueOptions struct {
	group    string
	byPerson bool
	output   output
}

func newQueueCommand(a *app) *cobra.Command {
	options := queueOptions{output: tableOutput()}
	cmd := &cobra.Command{
		Use:   "queue",
		Short: "List what waits for a curator",
		Long: "List what waits for a curator. The groups are:\n\n" +
			"  confirm   the deaths seem known: `volno people confirm ID` settles them\n" +
			"  review    a decision needs a second look\n" +
			"  research  someone's death is unknown: find it, and enter it with `volno people set`\n" +
			"  disagree  the library shows the title otherwise\n\n" +
			"As CSV or xlsx, the list can be filled in and given to `volno import edits`, or by person to\n" +
			"`volno import people`.",
		Example: "  volno queue --group confirm --by-person\n  volno queue --output queue.xlsx",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.writeOutput(options.output, func(out io.Writer, format string) error {
				return a.runQueue(cmd.Context(), out, format, options)
			})
		},
	}
	cmd.Flags().StringVar(&options.group, "group", "", "only this `group`: confirm, review, research or disagree")
	cmd.Flags().BoolVar(&options.byPerson, "by-person", false,
		"list people, first those whose answer settles most titles")
	options.output.addFlags(cmd)
	return cmd
}

func (a *app) runQueue(ctx context.Context, out io.Writer, format string, options queueOptions) error {
	groups := report.QueueGroups
	if options.group != "" {
		group, err := report.ParseQueueGroup(options.group)
		if err != nil {
			return fmt.Errorf("--group: %w", err)
		}
		groups = []report.Group{group}
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return err
	}
	counts, err := parts.reports.QueueCounts(ctx)
	if err != nil {
		return err
	}
	switch {
	case options.byPerson:
		err = printQueueByPerson(ctx, out, format, parts, counts, groups)
	case format == "json":
		err = parts.reports.WriteQueueJSON(ctx, out, counts, groups)
	case format == "table":
		err = sheet.Print(out, func(w sheet.Writer) error { return parts.reports.WriteQueue(ctx, w, groups) })
	default:
		err = writeTable(out, format, func(w sheet.Writer) error {
			return transfer.ExportQueue(ctx, parts.reports, groups, w)
		})
	}
	if err == nil && format == "table" {
		_, err = fmt.Fprintf(out,
			"\nTitles that wait: %d to confirm, %d to review, %d to research, %d disagreements.\n",
			counts.Confirm, counts.Review, counts.Research, counts.Disagree)
	}
	if err == nil && format == "table" && counts.Confirm > 0 {
		_, err = fmt.Fprintln(out,
			"`volno people confirm ID` settles a person's titles; `--group confirm --by-person` lists the ids.")
	}
	return err
}

func printQueueByPerson(
	ctx context.Context, out io.Writer, format string, parts core, counts report.QueueCounts, groups []report.Group,
) error {
	waiting, err := parts.reports.QueueByPerson(ctx, groups)
	if err == nil {
		err = parts.reports.Name(ctx, waiting)
	}
	switch {
	case err != nil:
		return err
	case format == "json":
		return jsonio.Print(out, struct {
			Counts report.QueueCounts     `json:"counts"`
			People []report.WaitingPerson `json:"people"`
		}{counts, waiting})
	case format == "table":
		return sheet.Print(out, func(w sheet.Writer) error { return report.WriteWaitingPeople(w, waiting) })
	default:
		return writeTable(out, format, func(w sheet.Writer) error {
			return transfer.ExportWaitingPeople(ctx, parts.index, waiting, w)
		})
	}
}
