package indextest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"volno/index"
)

func fullTitle() *index.Title {
	at := time.Date(2024, 5, 6, 7, 8, 9, 123e6, time.UTC)
	title := &index.Title{
		PID: "uuid:full", RootPID: "uuid:root", RootTitle: "Spisy", Title: "Válka s \"Mloky\" \\ <1>", Model: index.MonographUnit,
		Libraries: []string{"nkp", "mzk"}, LibraryLicenses: map[string][]string{"mzk": {"onsite", "dnnto"}},
		Licenses: []string{"onsite", "dnnto"}, PhysicalLocations: []string{"BOA001"},
		Identifiers: map[string][]string{"ccnb": {"cnb000000002", "cnb000000001"}, "issn": {"1234-5678"}},
		IssuedText:  "[1936]", IssuedYear: 1936, MODS: "<mods>\n\tžluťoučký 😀</mods>", MODSHash: "00ff",
		AuthorsKramerius: []string{`{"id":"z"}`, `{"id":"a"}`}, AuthorsKAPP: []string{`[{"id":"a","isLast":true}]`},
		CorrectedYear: 1937, DeathYear: 1938, IsPseudonymous: true, Notes: []string{"b", "a", "b"},
		ReleaseYear: 2009, AssignedLicenses: []string{"public", "mzk_contract"}, Labels: []string{"y", "x"},
		AuthorNames: []string{"Čapek, Karel"}, AuthorIDs: []string{"z", "a"}, Contracts: []string{"b.pdf", "a.pdf"}, ModifiedBy: []string{"curator"},
	}
	title.SetState(index.ToControl, "importer", "first", at.Add(-time.Hour))
	title.SetState(index.ControlledPublic, "curator", "second", at)
	return title
}

func testRoundTrip(t *testing.T, ix index.Index) {
	want := fullTitle()
	Put(t, ix, want)
	same(t, "read by key", Get(t, ix, want.PID), want)
	same(t, "scanned", All(t, ix), []*index.Title{want})

	record, err := ix.Title(t.Context(), want.PID)
	must(t, err)
	want.MODS = ""
	same(t, "the Record view", record, want)
	same(t, "scanned version", All(t, ix)[0].Version, record.Version)

	for view, fields := range map[index.View][]string{
		index.Listing:        index.ListingFields,
		index.RuleInputs:     index.RuleFields,
		index.ContractInputs: slices.Concat(index.RuleFields, index.ContractFields),
	} {
		page, err := ix.Search(t.Context(), index.Search{View: view, Limit: 1})
		must(t, err)
		same(t, "inputs", valuesOf(page.Titles()[0], fields), valuesOf(want, fields))
		must(t, ix.EachTitle(t.Context(), index.Filter{}, view, func(got *index.Title) error {
			same(t, "scanned inputs", valuesOf(got, fields), valuesOf(want, fields))
			return nil
		}))
	}
}

// valuesOf returns some fields of a title, with the lists sorted.
func valuesOf(title *index.Title, fields []string) index.Patch {
	var values index.Patch
	for _, assignment := range index.Diff(&index.Title{}, title) {
		if list, ok := assignment.Value.([]string); ok {
			assignment.Value = sorted(list)
		}
		if slices.Contains(fields, assignment.Field) {
			values = append(values, assignment)
		}
	}
	return values
}

func testPatch(t *testing.T, ix index.Index) {
	want := fullTitle()
	doc, err := index.Patch{{Field: "batch", Value: "unknown to Volno"}}.ApplyTo(want.Document())
	must(t, err)
	PutJSON(t, ix, index.Titles, string(doc))
	before := Get(t, ix, want.PID)

	want.ReleaseYear, want.Labels, want.IsPseudonymous = 0, nil, false
	want.Identifiers["isbn"] = []string{"80-1"}
	want.SetState(index.ForReview, "Updater", "third", want.StateDate.Add(time.Hour))
	results, err := ix.Write(t.Context(), index.Titles, []index.Write{{Key: want.PID, Version: before.Version, Patch: index.Diff(before, want)}})
	must(t, errors.Join(append(results, err)...))

	after := Get(t, ix, want.PID)
	same(t, "before a commit", after, want)
	if after.Version == before.Version {
		t.Error("the version did not change")
	}
	docs, err := ix.Get(t.Context(), index.Titles, index.Whole, []string{want.PID})
	must(t, err)
	if !bytes.Contains(docs[0], []byte("unknown to Volno")) {
		t.Errorf("a patch lost a field: %s", docs[0])
	}

	Put(t, ix, &index.Title{PID: want.PID, Title: "replaced"})
	same(t, "after a whole write", Get(t, ix, want.PID), &index.Title{PID: want.PID, Title: "replaced"})
}

// testConditions uses enough documents to put every case on every shard.
func testConditions(t *testing.T, ix index.Index) {
	const count = 48
	pid := func(i int) string { return fmt.Sprint("uuid:", i) }
	var pids []string
	var titles []*index.Title
	for i := range count {
		if pids = append(pids, pid(i)); i%6 < 4 {
			titles = append(titles, &index.Title{PID: pid(i), Title: "first"})
		}
	}
	Put(t, ix, titles...)
	stale, err := ix.TitlesByPID(t.Context(), index.Record, pids)
	must(t, err)
	Put(t, ix, titles...)
	fresh, err := ix.TitlesByPID(t.Context(), index.Record, pids)
	must(t, err)

	var writes []index.Write
	var wantResults []error
	wantTitles := map[string]string{}
	for i := range count {
		w := index.Write{Key: pid(i), Patch: index.Patch{{Field: "title", Value: "second"}}}
		result, title := index.ErrConflict, "first"
		switch i % 6 {
		case 0:
			w.Version, result, title = fresh[pid(i)].Version, nil, "second"
		case 1:
			w.Version = stale[pid(i)].Version
		case 2:
			w.Version = index.Absent
		case 3:
			w.Version, result, title = index.Unconditional, nil, "second"
		case 4:
			w.Version, result, title = index.Absent, nil, "second"
		case 5:
			w.Version, title = fresh[pid(0)].Version, ""
		}
		if i/6%2 == 0 {
			w.Patch, w.Document = nil, (&index.Title{PID: pid(i), Title: "second"}).Document()
		}
		writes, wantResults = append(writes, w), append(wantResults, result)
		if title != "" {
			wantTitles[pid(i)] = title
		}
	}
	results, err := ix.Write(t.Context(), index.Titles, writes)
	must(t, err)
	same(t, "results", results, wantResults)
	must(t, ix.Commit(t.Context(), index.Titles))
	gotTitles := map[string]string{}
	for _, title := range All(t, ix) {
		gotTitles[title.PID] = title.Title
	}
	same(t, "titles", gotTitles, wantTitles)
}

func testRefusals(t *testing.T, ix index.Index) {
	long := strings.Repeat("x", index.MaxKeyBytes+1)
	results, err := ix.Write(t.Context(), index.Titles, []index.Write{
		{Key: "a", Document: index.Document(`{"pid":"a","_version_":12345}`)},
		{Key: "b", Document: index.Document(`{"pid":"b"`)},
		{Key: "c", Document: index.Document(`{"pid":"other"}`)},
		{Key: "d", Document: index.Document(`{"title":"no pid"}`)},
		{Key: "e", Patch: index.Patch{{Field: "pid", Value: "other"}}},
		{Key: "", Document: index.Document(`{"pid":""}`)},
		{Key: long, Patch: index.Patch{{Field: "title", Value: "long"}}},
		{Key: "f"},
		{Key: "z", Document: index.Document(`{"pid":"z"}`)},
	})
	must(t, err)
	for i, result := range results {
		if good := i == 0 || i == len(results)-1; good != (result == nil) || errors.Is(result, index.ErrConflict) {
			t.Errorf("write %d: %v", i, result)
		}
	}
	must(t, ix.Commit(t.Context(), index.Titles))
	same(t, "stored", All(t, ix), []*index.Title{{PID: "a"}, {PID: "z"}})
}

func testRacingWriters(t *testing.T, ix index.Index) {
	Put(t, ix, &index.Title{PID: "uuid:1"})
	var writers sync.WaitGroup
	var want []string
	for i := range 24 {
		note := fmt.Sprint("note ", i)
		want = append(want, note)
		if i%4 == 0 {
			writers.Wait()
		}
		writers.Go(func() {
			for written := false; !written; {
				done, err := ix.ModifyTitles(t.Context(), []string{"uuid:1"}, func(title *index.Title) error {
					title.Notes = append(title.Notes, note)
					return nil
				})
				if err != nil || done[0].Err != nil && !errors.Is(done[0].Err, index.ErrConflict) {
					t.Error(err, done)
					return
				}
				written = done[0].Written
			}
		})
	}
	writers.Wait()
	same(t, "notes", sorted(Get(t, ix, "uuid:1").Notes), sorted(want))
}
