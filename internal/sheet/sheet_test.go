package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

func cellsOf(table *Table) [][]string {
	var cells [][]string
	for _, row := range table.Rows {
		cells = append(cells, row.Cells)
	}
	return cells
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := [][]string{{"uuid:1", "", "Čapek, K."}, {"uuid:2", "1956"}}
	for name, file := range map[string]struct{ text, encoding string }{
		"clean": {text: "pid,year,note\nuuid:1,,\"Čapek, K.\"\nuuid:2,1956,\n"},
		"Czech Excel": {text: "\uFEFFOpravy, leden;;\r\n;;\r\nPID;Year;Note\r\nuuid:1;;Čapek, K.\r\n" +
			";;\r\n uuid:2\u00a0;1956;\r\n"},
		"tabs":         {text: "pid\tyear\tnote\nuuid:1\t\tČapek, K.\nuuid:2\t1956"},
		"old Mac":      {text: "sep=;\rpid;year;note\ruuid:1;;Čapek, K.\ruuid:2;1956\r"},
		"spaced":       {text: "pid, year, note\nuuid:1, , \"Čapek, K.\"\nuuid:2, 1956\n"},
		"joined":       {text: "pid;year;note\nuuid:1;;Čapek, K.\n\uFEFFpid;year;note\nuuid:2;1956\n"},
		"windows-1250": {"pid;year;note\nuuid:1;;\xC8apek, K.\nuuid:2;1956\n", "cp1250"},
	} {
		table, err := Read(strings.NewReader(file.text), Options{Key: "pid", Encoding: file.encoding})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(want, cellsOf(table)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"pid;note\n1;\xC8apek\n": "line 2 is not UTF-8",
		"p\x00i\x00d\x00":        "line 1 is not UTF-8",
		"uuid;note\n1;a\n":       "no header",
		"":                       "the file is empty",
		"\n":                     "no header",
		"pid;note\n1;a\x00\n":    "line 2 has a zero byte",
		"PK\x03\x04 cut short":   "not a readable xlsx",
	} {
		if _, err := Read(strings.NewReader(text), Options{Key: "pid"}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestColumnName(t *testing.T) {
	for heading, want := range map[string]string{"Last year-death *": "last_year_death", "C\u030CNB": "čnb"} {
		if got := ColumnName(heading); got != want {
			t.Errorf("%q: got %q", heading, got)
		}
	}
}

func TestQuotes(t *testing.T) {
	table, err := Read(strings.NewReader("pid;note\n\n1;{\"name\":\"K\"}\n2;\"two\nlines\"\n3;\"open\n4;x\n"),
		Options{Key: "pid"})
	if err != nil {
		t.Fatal(err)
	}
	want := []Row{{3, []string{"1", `{"name":"K"}`}, nil}, {4, []string{"2", "two\nlines"}, nil}, {6, nil, errQuote}}
	if diff := cmp.Diff(want, table.Rows, cmp.Comparer(func(a, b error) bool {
		return (a == nil) == (b == nil)
	})); diff != "" {
		t.Error(diff)
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	read := func(sheet string) (*Table, error) {
		file, _ := book.WriteToBuffer()
		return Read(file, Options{Key: "pid", Sheet: sheet})
	}
	fill := func(sheet string) {
		_, _ = book.NewSheet(sheet)
		_ = book.SetSheetRow(sheet, "A1", &[]any{"Corrections"})
		_ = book.SetSheetRow(sheet, "B3", &[]any{"PID", "year", "flag"})
		_ = book.SetSheetRow(sheet, "B6", &[]any{sheet, 1956, true})
	}
	fill("January")
	table, err := read("")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Row{{Line: 6, Cells: []string{"", "January", "1956", "TRUE"}}}, table.Rows); diff != "" {
		t.Error(diff)
	}
	fill("February")
	if _, err := read(""); err == nil || !strings.Contains(err.Error(), "--sheet") {
		t.Errorf("two sheets: %v", err)
	}
	if table, err := read("february"); err != nil || table.Rows[0].Cell(1) != "February" {
		t.Errorf("chosen sheet: %v, %v", table, err)
	}
}

func TestTextSurvivesARoundTrip(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"=", "+", "-", "@", "'", `"`, ";", ",", "\n", "\r", "\t", " ", "\x1b", "a", "ž", "1", "_x0041_", "<", "\uFFFF",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "text"), "")
		format := rapid.SampledFrom([]Format{CSV, CSV, CSV, XLSX}).Draw(t, "format")
		var file bytes.Buffer
		err := Write(&file, format, func(w Writer) error {
			_ = w.Table("Titles", []Column{{Name: "pid"}, {Name: "note"}, {Name: "year"}})
			return w.Row("x", text, -604)
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, separator := range map[Format]string{CSV: ",;"}[format] {
			reader := csv.NewReader(bytes.NewReader(file.Bytes()))
			reader.Comma = separator
			reader.LazyQuotes = true
			reader.FieldsPerRecord = -1
			records, _ := reader.ReadAll()
			for _, record := range records {
				for _, cell := range record {
					if cell != "-604" && strings.IndexAny(cell, "=+-@") == 0 {
						t.Fatalf("%q is a formula in %q", cell, &file)
					}
				}
			}
		}
		table, err := Read(&file, Options{Key: "pid"})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([][]string{{"x", AsCell(text), "-604"}}, cellsOf(table)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPrint(t *testing.T) {
	var out strings.Builder
	err := Print(&out, func(w Writer) error {
		_ = w.Table("Titles", []Column{{"title", 6}, {"note", 0}})
		_ = w.Row("Žluťoučký", "a\x1b[2J\u009b\u202e\tb\n\xff")
		return w.Table("", []Column{{Name: "unnamed"}})
	})
	if want := "\nTitles\n  title   note\n  Žluťo…  a�[2J�� b �\nunnamed\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestLongTableIsPrintedBeforeItEnds(t *testing.T) {
	var out bytes.Buffer
	const rows = 2*alignedRows + 7
	err := Print(&out, func(w Writer) error {
		err := w.Table("", []Column{{Name: "number"}, {Name: "word"}})
		for i := 0; i < rows && err == nil; i++ {
			err = w.Row(i, "text")
		}
		if out.Len() == 0 {
			t.Error("the whole table is held in memory")
		}
		return err
	})
	if lines := strings.Count(out.String(), "text\n"); err != nil || lines != rows {
		t.Errorf("%d rows, error %v", lines, err)
	}
}
