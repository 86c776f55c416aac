package indextest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"volno/index"
)

// Conformance tests what index.Store promises. Open returns an empty index.
func Conformance(t *testing.T, open func(testing.TB) index.Index) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, index.Index)
	}{
		{"empty", testEmpty},
		{"round trip", testRoundTrip},
		{"patch", testPatch},
		{"conditions", testConditions},
		{"refusals", testRefusals},
		{"awkward keys", testAwkwardKeys},
		{"racing writers", testRacingWriters},
		{"authors and contracts", testOtherCollections},
		{"scan", testScan},
		{"words", testWords},
		{"filters", testFilters},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, open(t)) })
	}
}

// failer is a test or a run of a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func same[T any](t failer, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateErrors(), cmpopts.IgnoreFields(index.Title{}, "Version")); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func pidsOf(documents []index.Document) []string {
	var pids []string
	for _, doc := range documents {
		pids = append(pids, doc.Title().PID)
	}
	return pids
}

func sorted(values []string) []string { return slices.Sorted(slices.Values(values)) }
