package index_test

import (
	"testing"

	"volno/index"
)

func TestTheVerdictAfterAnOpeningInKAPP(t *testing.T) {
	const state = index.ControlledPublic
	opening := index.HistoryEntry{State: state, ChosenLicenses: []string{index.LicensePublic}}
	licenses := func(from, to []string) []index.Change {
		return []index.Change{{Field: index.FieldLicenses, From: from, To: to}}
	}
	onsite := []string{index.LicenseOnsite}
	for name, c := range map[string]struct {
		later index.HistoryEntry
		want  index.Verdict
	}{
		"an import takes public": {
			index.HistoryEntry{Source: index.SourceImport, Changes: licenses([]string{index.LicensePublic}, onsite)},
			index.VerdictClosed,
		},
		"a contract ends": {
			index.HistoryEntry{Source: index.SourceContract, Changes: licenses([]string{"mzk_x", "onsite"}, onsite)},
			index.NoVerdict,
		},
		"a block that it overrode is lifted": {
			index.HistoryEntry{Source: index.SourceBlock, Decision: &index.Decision{State: state}},
			index.NoVerdict,
		},
	} {
		c.later.State = state
		title := index.Title{State: state, AssignedLicenses: onsite, History: []index.HistoryEntry{opening, c.later}}
		if got := title.Verdict(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
