package testenv

import (
	"os"
	"strings"
	"testing"
)

// CaseTable returns the rows of a tab-separated table of cases, without its header.
func CaseTable(t testing.TB, elem ...string) [][]string {
	t.Helper()
	text, err := os.ReadFile(Case(t, elem...))
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%v has no rows", elem)
	}
	return rows[1:]
}
