package indextest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"volno/index"
)

func testRoundTrip(t *testing.T, ix index.Index) {
	want := FullTitle()
	same(t, "unset in the title", UnsetFields(want),
		[]string{"Version", "Damage", "Curated.Damage", "History.Verbatim", "History.ChosenLicenses"})
	same(t, "unset in its inputs", UnsetFields(want.Inputs()), []string{
		"Damage", "Credits.FormerID", "Credits.IsBare", "CreditsDamage",
	})
	same(t, "unset in its listing", UnsetFields(want.Listing()), []string{"Damage"})
	const mods = "<mods>\n\tžluťoučký 😀</mods>"
	damaged := &index.Title{PID: "uuid:other", Curated: Contributors(`{"id":"a"}`), Catalogued: Contributors(`{`)}
	PutRecords(t, ix,
		&index.Record{Title: *want, MODS: strings.Repeat(mods, 20)}, &index.Record{Title: *damaged, MODS: mods})

	same(t, "a long MODS", GetRecord(t, ix, want.PID).MODS, strings.Repeat(mods, 20))
	same(t, "a short MODS", GetRecord(t, ix, damaged.PID).MODS, mods)
	same(t, "the record's title", &GetRecord(t, ix, want.PID).Title, want)
	for _, title := range []*index.Title{want, damaged} {
		testView(t, ix.Titles(), title.PID, title)
		testView(t, ix.Inputs(), title.PID, title.Inputs())
		testView(t, ix.ContractInputs(), title.PID, title.ContractInputs())
		testView(t, ix.Listings(), title.PID, title.Listing())
		testView(t, ix.Cells(), title.PID, title.Cells())
	}
	for id, want := range map[string][]string{"z": {want.PID}, "jk02": {want.PID}, "jk03": nil} {
		same(t, "the titles of "+id, find(t, ix, index.Filter{PersonIDs: []string{id, "nobody"}}), want)
	}
	if scanned := All(t, ix)[0]; scanned.Version == 0 || scanned.Version != Get(t, ix, want.PID).Version {
		t.Errorf("a scan gives the version %d", scanned.Version)
	}
}

// testView reads one title in each way that a view offers.
func testView[T any](t *testing.T, view index.View[T], pid string, want *T) {
	t.Helper()
	byPID, err := view.Get(t.Context(), []string{pid, "missing"})
	must(t, err)
	same(t, "read by pid", byPID, map[string]*T{pid: want})

	filter := index.Filter{Words: pid}
	page, err := view.Search(t.Context(), index.Search{Filter: filter, Limit: 1})
	must(t, err)
	same(t, "found", page.Items, []*T{want})
	for _, scan := range []func(context.Context, index.Filter, func([]*T) error) error{view.Scan, view.ScanParallel} {
		var scanned []*T
		must(t, scan(t.Context(), filter, func(page []*T) error {
			scanned = page
			return nil
		}))
		same(t, "scanned", scanned, []*T{want})
	}
}

func testUnknownFields(t *testing.T, ix index.Index) {
	want := FullTitle()
	PutRecords(t, ix, &index.Record{Title: *want, MODS: "<old/>", Extra: `{"batch":"unknown to Volno"}`})
	before := Get(t, ix, want.PID)

	want.ReleaseYear = 0
	want.Labels = nil
	want.IsPseudonymous = false
	want.Libraries = []string{"mzk", "nkp"}
	want.Catalogued = want.Catalogued[1:]
	delete(want.Links, "z")
	want.Identifiers["isbn"] = []string{"80-1"}
	want.History = append(want.History, index.HistoryEntry{State: index.ForReview})
	results, err := Store(ix).WriteTitles(t.Context(),
		[]index.Write[index.Title]{{Before: before, After: want, MODS: "<new/>"}})
	must(t, errors.Join(append(results, err)...))

	after := GetRecord(t, ix, want.PID)
	same(t, "before a commit", &after.Title, want)
	if after.Version == before.Version || after.MODS != "<new/>" || !strings.Contains(after.Extra, "unknown to Volno") {
		t.Errorf("version %d, MODS %s, extra %s", after.Version, after.MODS, after.Extra)
	}

	Put(t, ix, &index.Title{PID: want.PID, Title: "replaced"})
	after = GetRecord(t, ix, want.PID)
	same(t, "after a whole write", &after.Title, &index.Title{PID: want.PID, Title: "replaced"})
	if after.MODS != "" || strings.Contains(after.Extra, "unknown to Volno") {
		t.Errorf("a whole write left the MODS %s and %s", after.MODS, after.Extra)
	}
}

// testConditions uses enough documents to put every case on every shard.
func testConditions(t *testing.T, ix index.Index) {
	const count, cases = 50, 5
	var pids []string
	var titles []*index.Title
	for i := range count {
		if pids = append(pids, fmt.Sprint("uuid:", i)); i%cases < 3 {
			titles = append(titles, &index.Title{PID: pids[i], Title: "zeroth"})
		}
	}
	Put(t, ix, titles...)
	stale, err := ix.Titles().Get(t.Context(), pids)
	must(t, err)
	for _, title := range titles {
		title.Title = "first"
	}
	Put(t, ix, titles...)
	fresh, err := ix.Titles().Get(t.Context(), pids)
	must(t, err)

	var writes []index.Write[index.Title]
	var wantResults []error
	var want []*index.Title
	for i, pid := range pids {
		c := []struct {
			before *index.Title
			result error
			title  string
		}{
			{fresh[pid], nil, "second"},
			{stale[pid], index.ErrConflict, "first"},
			{nil, index.ErrConflict, "first"},
			{nil, nil, "second"},
			{&index.Title{PID: pid, Version: fresh[pids[0]].Version}, index.ErrConflict, ""},
		}[i%cases]
		writes = append(writes, index.Write[index.Title]{
			Before: c.before, After: &index.Title{PID: pid, Title: "second"},
		})
		wantResults = append(wantResults, c.result)
		if c.title != "" {
			want = append(want, &index.Title{PID: pid, Title: c.title})
		}
	}
	results, err := Store(ix).WriteTitles(t.Context(), writes)
	must(t, errors.Join(err, ix.Commit(t.Context(), index.Titles)))
	same(t, "results", results, wantResults)
	slices.SortFunc(want, func(a, b *index.Title) int { return strings.Compare(a.PID, b.PID) })
	same(t, "titles", All(t, ix), want)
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
				done, err := ix.ModifyTitles(t.Context(), Action(), []string{"uuid:1"}, func(title *index.Draft) error {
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
	same(t, "entries", len(Get(t, ix, "uuid:1").History), len(want))
}
