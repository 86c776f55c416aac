// Package sheet reads tables as people save them, and writes tables in which
// text stays text: in CSV, in xlsx and on a terminal.
package sheet

import (
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"volno/i18n"
)

// Options say how to read a file.
type Options struct {
	// Key is the column that the header is known by.
	Key string
	// IsInput reports whether the caller acts on what people put under a heading. In a workbook, only those
	// columns and the key's get faults for doubtful cells; the others are read as stored. Nil means every column.
	IsInput func(heading string) bool
	// Encoding is that of a text file. Empty means UTF-8.
	Encoding string
	// Sheet picks one sheet of a workbook. Empty means the visible one that has the header.
	Sheet string
}

// Table is the header of a file and the rows with text that follow it.
type Table struct {
	Header Row
	Rows   []Row
}

// Row holds trimmed cells, up to the last that is not empty.
type Row struct {
	// Line counts from 1, as an editor or a spreadsheet shows it.
	Line  int
	Cells []string
	// Err is why the line cannot be read with certainty. Such a row has no cells. It may
	// stand for a run of hidden rows or, on the header's line, for hidden columns.
	Err error
}

// Cell returns the text in a column, which a short row need not reach.
func (r Row) Cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Read reads a CSV, TSV or xlsx file, known by its content.
func Read(r io.Reader, options Options) (*Table, error) {
	content, err := readAll(r)
	if err != nil {
		return nil, err
	}
	if len(content) == 0 {
		return nil, i18n.Errorf("the file is empty")
	}
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		return readWorkbook(content, options)
	}
	if err := otherBinaryFormat(content); err != nil {
		return nil, err
	}
	return readText(content, options)
}

// readAll uses a file's size to refuse it unread, and to take no more memory than that.
func readAll(r io.Reader) ([]byte, error) {
	var size int64
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
	}
	if size > MaxFileBytes {
		return nil, errFileSize
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(r, MaxFileBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > MaxFileBytes {
		return nil, errFileSize
	}
	return content.Bytes(), nil
}

// ColumnName spells a heading as a field: "Last year death" is last_year_death.
func ColumnName(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(heading)), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_' || r == '-'
	})
	return strings.Trim(strings.Join(words, "_"), "_:*#")
}

// isKey passes over long texts, which ColumnName would have to copy.
func (o Options) isKey(cell string) bool { return len(cell) < 200 && ColumnName(cell) == o.Key }

// ErrNoHeader means that no row has the key's column.
var ErrNoHeader = i18n.Errorf("no header")

func noHeader(key string) error {
	return i18n.Errorf("%w: one of the first %d rows must name the column %s and at least one other",
		ErrNoHeader, maxHeaderRow, key)
}

// newRow copies cells, so that the caller can use them again.
func newRow(line int, cells []string) Row {
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > maxColumns {
		return Row{Line: line, Err: errColumns}
	}
	return Row{Line: line, Cells: slices.Clone(cells)}
}

func (r Row) isEmpty() bool { return len(r.Cells) == 0 && r.Err == nil }

// add takes a row that follows the header. Files that were joined together repeat the header.
func (t *Table) add(row Row) {
	if !row.isEmpty() && !slices.Equal(row.Cells, t.Header.Cells) {
		t.Rows = append(t.Rows, row)
	}
}

// trim also drops the invisible characters that come along with pasted text.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
	})
}
