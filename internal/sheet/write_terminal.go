package sheet

import (
	"bufio"
	"io"
	"strings"
	"text/tabwriter"
)

// alignedRows is how many rows are held back to align their columns. A longer table is aligned piece by piece.
const alignedRows = 5000

// Print lets fill write tables for a terminal, each indented under its name if it has one.
// A column's Width, if set, is where its text is cut short.
func Print(out io.Writer, fill func(Writer) error) error {
	buffered := bufio.NewWriter(out)
	w := &terminalWriter{out: tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)}
	if err := fill(w); err != nil {
		return err
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	return buffered.Flush()
}

type terminalWriter struct {
	out     *tabwriter.Writer
	columns []Column
	indent  string
	rows    int
}

func (w *terminalWriter) Table(name string, columns []Column) error {
	w.columns = columns
	w.indent = ""
	w.rows = 0
	if name != "" {
		w.indent = "  "
		if _, err := io.WriteString(w.out, "\n"+Printable(name)+"\n"); err != nil {
			return err
		}
	}
	if len(columns) == 0 {
		return nil
	}
	return w.Row(headings(columns)...)
}

func (w *terminalWriter) Row(cells ...any) error {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if cell == nil {
			continue
		}
		texts[i] = Printable(asText(cell))
		if i >= len(w.columns) {
			continue
		}
		if width := w.columns[i].Width; width > 0 && len(texts[i]) > width {
			if runes := []rune(texts[i]); len(runes) > width {
				texts[i] = string(runes[:width-1]) + "…"
			}
		}
	}
	_, err := io.WriteString(w.out, w.indent+strings.Join(texts, "\t")+"\n")
	if w.rows++; err == nil && w.rows%alignedRows == 0 {
		err = w.out.Flush()
	}
	return err
}
