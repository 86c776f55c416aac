package document_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
)

func encode(record *index.Record) string { return string(document.Titles.Encode(record).Append(nil)) }

func TestTitleIsReadInEitherShape(t *testing.T) {
	want := &index.Title{
		PID: "p", DeathYear: 1938, IsOfficial: true, Identifiers: map[string][]string{"ccnb": {"c"}},
		Curated: []index.Contributor{{ID: "a", BirthYear: 1890}}, Withdrawn: true, StateReason: "why",
	}
	for _, doc := range []string{
		`{"pid":"p","biblio_mods":"<m/>","authors_kapp":"{\"id\":\"a\",\"year_birth\":1890,\"role\":null}",
		  "last_year_death":1938,"is_official":true,"id_ccnb":"c","strange":{"a":[1]},
		  "state_reason":"public withdrawn: why"}`,
		`{"pid":"p","biblio_mods":["<m/>"],
		  "authors_kapp":["[{\"id\":\"a\",\"year_birth\":\"1890\",\"year_death\":\"\"}]"],
		  "last_year_death":["1938"],"is_official":"true","id_ccnb":["c"],"note":null,
		  "state_reason":["public withdrawn: why"]}`,
	} {
		got := document.Titles.Decode([]byte(doc))
		if !got.Equal(want) || got.MODS != "<m/>" || strings.Contains(got.Extra, "<m/>") {
			t.Errorf("%s: %+v", doc, got)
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
		if title := document.Titles.Decode([]byte(doc)); title.PID != "p" || !strings.Contains(title.Damage, cause) {
			t.Errorf("%s: pid %q, damage %q", doc, title.PID, title.Damage)
		}
	}
}

func TestWhatVolnoWritesNeedsNoExtra(t *testing.T) {
	want := &index.Record{Title: *indextest.FullTitle(), MODS: "<mods>\n</mods>"}
	if got := document.Titles.Decode([]byte(encode(want))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnyDocumentComesBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := indextest.AnyDocument("p").Draw(t, "document")
		indextest.SameJSON(t, encode(document.Titles.Decode([]byte(doc))), doc)
	})
}

func TestAChangedFieldLosesItsOldSpelling(t *testing.T) {
	record := document.Titles.Decode([]byte(
		`{"pid":"p","last_year_death":"1900","date_issued_year":"1890","note":[],"biblio_mods":["<a/>"],"batch":7}`))
	record.DeathYear = 1985
	record.Notes = []string{"n"}
	record.MODS = "<b/>"
	record.IsHierarchical = true
	indextest.SameJSON(t, encode(record), `{"pid":"p","last_year_death":1985,"date_issued_year":"1890","note":["n"],
		"biblio_mods":["<b/>"],"batch":7,"is_hierarchical":true}`)
}

func TestDiffSetsAndRemoves(t *testing.T) {
	before := &index.Record{Title: index.Title{PID: "p", DeathYear: 1900, IsOfficial: true, Title: "same"}}
	after := &index.Record{Title: index.Title{PID: "p", Notes: []string{"n"}, Title: "same"}}
	indextest.SameJSON(t, string(document.Titles.Diff(before, after).Append(nil)),
		`{"note":["n"],"last_year_death":null,"is_official":false}`)
}

func TestContributorKeepsKeysThatVolnoDoesNotKnow(t *testing.T) {
	record := &index.Record{}
	record.Curated = indextest.Contributors(`[{"id":"a","note":"ask the heirs","year_birth":1890,"labels":["x"]}]`)
	record.Curated[0].DeathYear = 1938
	indextest.SameJSON(t, document.Titles.Encode(record).Texts("authors_kapp")[0], `[{"id":"a","note":"ask the heirs",
		"labels":["x"],"year_birth":"1890","year_death":"1938",
		"role":[],"isLast":false,"confirmed_start_year":false,"confirmed_end_year":false}]`)
}

func TestOthersEntriesAreReadAndKeptAsTheyAre(t *testing.T) {
	texts := []string{
		`{"state":"TO_CONTROL","date":"2020-05-06T07:08:09+02:00","user":"jana","ip":"x"}`,
		`{"date":"6. 5. 2020","state":"TO_CONTROL","reason":"public withdrawn: why"}`,
		`checked by hand`,
	}
	doc, _ := json.Marshal(map[string][]string{"state_history": texts})
	record := document.Titles.Decode(doc)
	h := record.History
	if h[0].User != "jana" || h[0].Date.Hour() != 5 || h[1].Reason != "why" || h[2].Reason != texts[2] {
		t.Errorf("got %+v", h)
	}
	if diff := cmp.Diff(texts, document.Titles.Encode(record).Texts("state_history")); diff != "" {
		t.Error(diff)
	}
}

func FuzzReadingNeverPanics(f *testing.F) {
	for _, seed := range []string{
		`{"pid":"p","labels":["\ud800"]}`, `[{"id":1},null,""]`, `{`, `[`, `"`, ``, `{"a":}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		record := document.Titles.Decode([]byte(text))
		if again := document.Titles.Decode([]byte(encode(record))); record.Damage == "" && again.Damage != "" {
			t.Errorf("%q was read, but cannot be written back", text)
		}
		nested := document.Members{
			document.Text("authors_kapp", text), document.Text("state_history", text),
		}.Append(nil)
		indextest.SameJSON(t, encode(document.Titles.Decode(nested)), string(nested))
	})
}
