package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"volno/index"
	"volno/internal/sheet"
	"volno/transfer"
)

type exportOptions struct {
	states, libraries []string
	output            output
}

func newExportCommand(a *app) *cobra.Command {
	cmd := newParentCommand("export", "Write titles, authors or contracts as JSON Lines, CSV or xlsx")
	cmd.Example = "  volno export titles > titles.jsonl\n" +
		"  volno export titles --state TO_CONTROL --library mzk --output queue.xlsx"
	for _, c := range index.Collections {
		options := exportOptions{output: output{formats: []string{"jsonl", "csv", "xlsx"}}}
		export := &cobra.Command{
			Use:     string(c),
			Short:   fmt.Sprintf("Write the %s: every field as JSON Lines, or a table for people", c),
			Args:    cobra.NoArgs,
			PreRunE: a.loadConfig,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return a.writeOutput(options.output, func(out io.Writer, format string) error {
					return a.runExport(cmd.Context(), c, out, format, options)
				})
			},
		}
		if c == index.People {
			export.Aliases = []string{"people"} // as `volno import people` takes the table back
		}
		if c == index.Titles {
			export.Flags().StringSliceVar(&options.states, "state", nil, "only titles in this `state`; may be repeated")
			export.Flags().StringSliceVar(&options.libraries, "library", nil,
				"only titles of the library with this `acronym`")
		}
		options.output.addFlags(export)
		cmd.AddCommand(export)
	}
	return cmd
}

func (a *app) runExport(
	ctx context.Context, c index.Collection, out io.Writer, format string, options exportOptions,
) error {
	parts, err := a.openCore(ctx)
	if err != nil {
		return err
	}
	ix := parts.index
	filter, err := a.exportFilter(ctx, ix, options)
	if err != nil {
		return err
	}
	if format == "jsonl" {
		count, err := transfer.Export(ctx, ix, c, filter, out, a.progress(a.log))
		if err != nil {
			return err
		}
		if a.log.Info("exported", string(c), count); count == 0 {
			return errEmpty
		}
		return nil
	}
	var table countedTable
	err = writeTable(out, format, func(w sheet.Writer) error {
		table.Writer = w
		return transfer.ExportTable(ctx, ix, c, filter, &table)
	})
	if err != nil || table.rows > 0 {
		return err
	}
	if len(filter.States) > 0 { // a queue that has been worked off must replace yesterday's
		if others, err := ix.Count(ctx, index.Filter{Library: filter.Library}); err != nil || others > 0 {
			return err
		}
	}
	return errEmpty
}

type countedTable struct {
	sheet.Writer
	rows int
}

func (t *countedTable) Row(cells ...any) error {
	t.rows++
	return t.Writer.Row(cells...)
}

// exportFilter spells the options as the index does, so that a typo does not pass for an empty result.
func (a *app) exportFilter(
	ctx context.Context, ix index.Index, options exportOptions,
) (filter index.Filter, err error) {
	if len(options.states) > 0 {
		states, err := ix.CountBy(ctx, index.Filter{}, index.ByState)
		if err != nil {
			return filter, err
		}
		for _, state := range index.States {
			states[string(state)] += 0
		}
		for _, typed := range options.states {
			state, known := spelledAs(typed, states)
			if !known {
				return filter, fmt.Errorf("unknown state %q: use one of %v", typed, index.States)
			}
			filter.States = append(filter.States, index.State(state))
		}
	}
	if len(options.libraries) > 1 {
		return filter, fmt.Errorf("--library takes one library, not %q: export each on its own", options.libraries)
	}
	for _, typed := range options.libraries {
		libraries, err := ix.CountBy(ctx, index.Filter{}, index.ByLibrary)
		if err != nil {
			return filter, err
		}
		var known bool
		if filter.Library, known = spelledAs(typed, libraries); !known {
			a.log.Warn("no title belongs to this library",
				"library", typed, "libraries", slices.Sorted(maps.Keys(libraries)))
		}
	}
	return filter, nil
}

func spelledAs(typed string, values map[string]int) (spelled string, known bool) {
	if _, known := values[typed]; known {
		return typed, true
	}
	for _, value := range slices.Sorted(maps.Keys(values)) {
		if strings.EqualFold(value, strings.TrimSpace(typed)) {
			return value, true
		}
	}
	return typed, false
}
