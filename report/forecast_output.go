package report

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"volno/index"
	"volno/internal/sheet"
	"volno/workflow"
)

// WriteFile writes the listed titles as a spreadsheet. A workbook gets the totals as a second sheet.
func (f Forecast) WriteFile(ctx context.Context, out io.Writer, format sheet.Format, ix index.Index, rules workflow.Rules, items []Item) error {
	return sheet.Write(out, format, func(w sheet.Writer) error {
		if err := WriteEntries(ctx, w, ix, rules, items); err != nil || format == sheet.CSV {
			return err
		}
		return f.WriteTotals(w)
	})
}

// WriteJSON writes the forecast with the listed titles as one JSON object.
func (f Forecast) WriteJSON(ctx context.Context, out io.Writer, ix index.Index, rules workflow.Rules, items []Item) error {
	entries := make([]Entry, 0, len(items))
	err := EachEntry(ctx, ix, rules, items, func(e Entry) error {
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Forecast
		Titles []Entry `json:"titles"`
	}{f, entries})
}

// WriteEntries writes the listed titles as one table.
func WriteEntries(ctx context.Context, w sheet.Writer, ix index.Index, rules workflow.Rules, items []Item) error {
	err := w.Table("Titles", []sheet.Column{
		{Name: "pid", Width: 44}, {Name: "change"}, {Name: "rule", Width: 10}, {Name: "issued"}, {Name: "release_year"},
		{Name: "current_state", Width: 26}, {Name: "digital_library"}, {Name: "title", Width: 50}, {Name: "authors", Width: 40},
	})
	if err != nil {
		return err
	}
	return EachEntry(ctx, ix, rules, items, func(e Entry) error {
		return w.Row(e.PID, e.Group, e.Rule, sheet.Year(e.IssuedYear), sheet.Year(e.ReleaseYear),
			e.State, strings.Join(e.Libraries, "; "), e.Title, strings.Join(e.Authors, "; "))
	})
}

// WriteTotals writes one table with the totals by library, by rule and by coming year.
func (f Forecast) WriteTotals(w sheet.Writer) error {
	err := w.Table("Totals", []sheet.Column{{Name: "by", Width: 10}, {Name: "name", Width: 24}, {Name: "year"}, {Name: "open"}, {Name: "review"}})
	row := func(by, name string, year int, counts Counts) {
		if err == nil {
			err = w.Row(by, name, year, counts.Open, counts.Review)
		}
	}
	row("all", "", f.Year, f.Total)
	for _, total := range f.ByLibrary {
		row("library", cmp.Or(total.Name, "(none)"), f.Year, total.Counts)
	}
	for _, total := range f.ByRule {
		row("rule", total.Name, f.Year, total.Counts)
	}
	for _, total := range f.Coming {
		row("year", "", total.Year, total.Counts)
	}
	return err
}

// PrintTotals writes the totals for a terminal, as a table for each kind.
func (f Forecast) PrintTotals(w sheet.Writer) error {
	var years []Subtotal
	for _, total := range f.Coming {
		years = append(years, Subtotal{strconv.Itoa(total.Year), total.Counts})
	}
	var err error
	table := func(name, by string, totals []Subtotal) {
		if len(totals) > 0 && err == nil {
			err = w.Table(name, []sheet.Column{{Name: by}, {Name: "open"}, {Name: "review"}})
		}
		for _, total := range totals {
			if err == nil {
				err = w.Row(cmp.Or(total.Name, "(none)"), total.Open, total.Review)
			}
		}
	}
	table("Each coming year", "year", years)
	table("By library, in "+strconv.Itoa(f.Year), "library", f.ByLibrary)
	table("By rule, in "+strconv.Itoa(f.Year), "rule", f.ByRule)
	return err
}
