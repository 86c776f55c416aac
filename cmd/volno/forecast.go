package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"volno/internal/sheet"
	"volno/report"
)

type forecastOptions struct {
	year   int
	totals bool
	output output
}

func newForecastCommand(a *app) *cobra.Command {
	options := forecastOptions{output: tableOutput()}
	cmd := &cobra.Command{
		Use:   "forecast",
		Short: "List the titles that open, or come up for review, on next 1 January",
		Long: "List the titles that open, or come up for review, on next 1 January. It writes nothing.\n\n" +
			"A title that two libraries hold counts under both. Titles that are due already are only counted;\n" +
			"--year with this year lists them. A CSV file holds one table: the titles, or with --totals the totals.",
		Example: "  volno forecast --totals\n  volno forecast --year 2040 --output 2040.xlsx",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("year") {
				options.year = a.config.Now().Year() + 1
			}
			return a.writeOutput(options.output, func(out io.Writer, format string) error {
				return a.runForecast(cmd.Context(), out, format, options)
			})
		},
	}
	cmd.Flags().IntVar(&options.year, "year", 0, "the `year` whose 1 January to forecast (default next year)")
	cmd.Flags().BoolVar(&options.totals, "totals", false, "give only the totals, without the titles")
	options.output.addFlags(cmd)
	return cmd
}

func (a *app) runForecast(ctx context.Context, out io.Writer, format string, options forecastOptions) error {
	parts, err := a.openCore(ctx)
	if err != nil {
		return err
	}
	forecast, err := parts.reports.Forecast(ctx, options.year)
	if err != nil {
		return err
	}
	if options.totals {
		forecast.Items = nil
	}
	switch {
	case format == "json":
		return parts.reports.WriteForecastJSON(ctx, out, forecast)
	case format == "table":
		return printForecast(ctx, out, parts.reports, forecast)
	case options.totals:
		return writeTable(out, format, forecast.WriteTotals)
	default:
		return writeTable(out, format, func(w sheet.Writer) error {
			return parts.reports.WriteForecast(ctx, w, sheet.Format(format), forecast)
		})
	}
}

// printForecast ends with the answer, which a long list would scroll out of sight.
func printForecast(ctx context.Context, out io.Writer, reports *report.Reports, f report.Forecast) error {
	err := sheet.Print(out, func(w sheet.Writer) error {
		if len(f.Items) > 0 {
			if err := reports.WriteEntries(ctx, w, f.Items); err != nil {
				return err
			}
		}
		return f.PrintTotals(w)
	})
	if err != nil {
		return err
	}
	text := fmt.Sprintf("\nOn 1 January %d, of %d titles: %d to open, %d to come up for review.\n", f.Year, f.Judged,
		f.Total.Open, f.Total.Review)
	if f.IfConfirmed > 0 {
		text += fmt.Sprintf("Opening on that day if a curator confirms the last death: %d.\n", f.IfConfirmed)
	}
	if f.JoinQueue > 0 {
		text += fmt.Sprintf("Joining the curators' queue on that day: %d.\n", f.JoinQueue)
	}
	if f.Overdue > 0 {
		text += fmt.Sprintf("Due already, and waiting for the next update: %d. See `volno updater-once --dry-run`.\n",
			f.Overdue)
	}
	_, err = io.WriteString(out, text)
	return err
}
