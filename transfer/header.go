package transfer

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"volno/i18n"
	"volno/internal/sheet"
	"volno/report"
)

// layout is the columns of one kind of spreadsheet.
type layout struct {
	key     string
	values  []string
	aliases map[string]string
	// extra are columns that need no warning, and do not make a file worth importing.
	extra []string
}

// record is a row whose cells are found by column name.
type record struct {
	sheet.Row
	columns map[string]int
}

func (r record) get(name string) string {
	if column, ok := r.columns[name]; ok {
		return r.Cell(column)
	}
	return ""
}

// read returns the rows that have a key. What is wrong with the others, or with the header, goes to s.
func (l layout) read(file io.Reader, options sheet.Options, s *Summary) ([]record, error) {
	options.Key = l.key
	options.IsInput = func(heading string) bool {
		name := l.name(heading)
		return slices.Contains(l.values, name) || name == "reason"
	}
	table, err := sheet.Read(file, options)
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, i18n.Errorf(
			"%w; a table of edits is known by pid, one of people by id, and one of contracts by filename", err)
	}
	if err != nil {
		return nil, err
	}
	columns := l.columns(table.Header, s)
	if err := s.refusal(); err != nil {
		return nil, err
	}
	records := make([]record, 0, len(table.Rows))
	for _, row := range table.Rows {
		r := record{row, columns}
		switch width := len(table.Header.Cells); {
		case row.Err != nil:
			s.fault(row.Line, i18n.MessageOf(row.Err))
		case len(row.Cells) > width:
			s.fault(row.Line, i18n.Text(
				"%.40q stands beyond the header's last column; text with a separator in it needs quotes",
				row.Cells[len(row.Cells)-1]))
		case r.get(l.key) != "":
			records = append(records, r)
		case slices.ContainsFunc(l.values, func(name string) bool { return r.get(name) != "" }):
			s.fault(row.Line, i18n.Text("%s is empty", l.key))
		default:
			continue
		}
		s.Read++
	}
	return records, nil
}

func (l layout) columns(header sheet.Row, s *Summary) map[string]int {
	columns := map[string]int{}
	for i, heading := range header.Cells {
		name := l.name(heading)
		_, twice := columns[name]
		switch meant := l.nearest(name); {
		case twice:
			s.fault(header.Line, i18n.Text("the column %s is there twice", name))
		case name == l.key || name == meant && name != "" || slices.Contains(l.extra, name):
			columns[name] = i
		case meant != "":
			s.fault(header.Line, i18n.Text(
				"unknown column %q: if it is %s, correct it, and if not, name it less alike", heading, meant))
		default:
			s.warn(i18n.Text("column %d (%.40q) is not one that is imported", i+1, heading))
		}
	}
	isThere := func(name string) bool {
		_, found := columns[name]
		return found
	}
	if len(s.Faults) == 0 && !slices.ContainsFunc(l.values, isThere) {
		s.fault(header.Line, i18n.Text("the header needs one of the columns %s", strings.Join(l.values, ", ")))
	}
	return columns
}

// name returns the column that a heading stands for.
func (l layout) name(heading string) string {
	name := sheet.ColumnName(heading)
	column, found := report.ColumnOf(heading)
	if found && (slices.Contains(l.values, column) || slices.Contains(l.extra, column)) {
		return column
	}
	for _, known := range l.values {
		if l.aliases[name] == known || name == strings.ReplaceAll(known, "_", "") {
			return known
		}
	}
	return name
}

// nearest returns the column that name is, or is a typo of. To ignore a typo would lose a curator's work.
func (l layout) nearest(name string) (nearest string) {
	best := len(name)
	for _, known := range l.values {
		if distance := levenshtein.ComputeDistance(name, known); distance <= min(len(known)/4, 2) && distance < best {
			nearest, best = known, distance
		}
	}
	return nearest
}
