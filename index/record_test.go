package index_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"volno/index"
)

func TestTitleIsReadInEitherShape(t *testing.T) {
	for _, doc := range []string{
		`{"pid":"p","biblio_mods":"<m/>","authors_kapp":"[]","last_year_death":1938,"is_official":true,"id_ccnb":"c","strange":{"a":[1]}}`,
		`{"pid":"p","biblio_mods":["<m/>"],"authors_kapp":["[]"],"last_year_death":["1938"],"is_official":"true","id_ccnb":["c"],"note":null}`,
	} {
		got := index.Document(doc).Title()
		want := &index.Title{PID: "p", MODS: "<m/>", AuthorsKAPP: []string{"[]"}, DeathYear: 1938, IsOfficial: true, Identifiers: map[string][]string{"ccnb": {"c"}}}
		if diff := index.Diff(got, want); got.Damage != nil || len(diff) > 0 {
			t.Errorf("%s: %v, %v", doc, got.Damage, diff)
		}
	}
}

func TestDamageNamesTheFieldAndKeepsThePID(t *testing.T) {
	for doc, cause := range map[string]string{
		`{"last_year_death":"soon","pid":"p"}`:       "last_year_death",
		`{"last_year_death":[1900,1990],"pid":"p"}`:  "second value",
		`{"date_issued_year":99999999999,"pid":"p"}`: "whole number",
		`{"state_date":"yesterday","pid":"p"}`:       "RFC 3339",
		`{"labels":[{}],"pid":"p"}`:                  "labels",
		`{"pid":"p"} {}`:                             "follows",
	} {
		title := index.Document(doc).Title()
		if title.PID != "p" || title.Damage == nil || !strings.Contains(title.Damage.Error(), cause) {
			t.Errorf("%s: pid %q, damage %v", doc, title.PID, title.Damage)
		}
	}
}

func drawTitle(t *rapid.T) *index.Title {
	list := rapid.SliceOfN(rapid.String(), 0, 3)
	return &index.Title{
		PID: "p", Title: rapid.String().Draw(t, "title"), DeathYear: rapid.IntRange(-3, 3).Draw(t, "death"),
		IsOfficial: rapid.Bool().Draw(t, "official"), Notes: list.Draw(t, "notes"),
		StateDate:   time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "date")),
		Identifiers: rapid.MapOfN(rapid.StringMatching(`[a-c]`), list, 0, 3).Draw(t, "identifiers"),
	}
}

func TestPatchTurnsOneTitleIntoAnotherAndKeepsUnknownFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := drawTitle(t), drawTitle(t)
		stored, err := index.Patch{{Field: "batch", Value: "b1"}}.ApplyTo(before.Document())
		if err != nil {
			t.Fatal(err)
		}
		patched, err := index.Diff(before, after).ApplyTo(stored)
		if err != nil {
			t.Fatal(err)
		}
		if left := index.Diff(patched.Title(), after); len(left) > 0 || !strings.Contains(string(patched), `"batch":"b1"`) {
			t.Fatalf("%s still needs %v", patched, left)
		}
	})
}

func TestCloneSharesNothing(t *testing.T) {
	original := &index.Title{Labels: []string{"a"}, Identifiers: map[string][]string{"ccnb": {"c"}}}
	clone := original.Clone()
	clone.Labels[0], clone.Identifiers["ccnb"][0] = "x", "x"
	if original.Labels[0] != "a" || original.Identifiers["ccnb"][0] != "c" {
		t.Errorf("the original became %+v", original)
	}
}

func TestContributorKeepsKeysItDoesNotKnow(t *testing.T) {
	people, err := index.ParseContributors([]string{`[{"id":"a","note":"ask the heirs","year_birth":1890,"labels":["x"]}]`})
	if err != nil {
		t.Fatal(err)
	}
	people[0].DeathYear, people[0].IsLast = 1938, true
	const want = `{"id":"a","note":"ask the heirs","year_birth":1890,"labels":["x"],"year_death":"1938","isLast":true}`
	if got := people[0].JSON(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSearchFieldsPutCuratorsEntriesFirst(t *testing.T) {
	title := &index.Title{
		AuthorsKramerius: []string{`{"id":"a","full":"A"}`, `{"id":"jk1","nameIdentifier":"jk1","full":"B"}`},
		AuthorsKAPP:      []string{`[{"id":"c","old_id":"a","full":"C"}]`},
	}
	if err := title.RefreshAuthorSearch(); err != nil {
		t.Fatal(err)
	}
	if got := slices.Concat(title.AuthorNames, title.AuthorIDs, title.AuthorityIDs); !slices.Equal(got, []string{"C", "B", "c", "jk1", "jk1"}) {
		t.Errorf("got %v", got)
	}
}

func FuzzReadingNeverPanics(f *testing.F) {
	for _, seed := range []string{`{"pid":"p","labels":["\ud800"]}`, `[{"id":1},null,""]`, `{`, `[`, `"`, ``, `{"a":}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		title := index.Document(text).Title()
		if title.Damage == nil && title.Document().Title().Damage != nil {
			t.Errorf("%q was read, but cannot be written back", text)
		}
		if people, err := index.ParseContributors([]string{text}); err != nil && people != nil {
			t.Errorf("%q gave both people and %v", text, err)
		}
	})
}
