package indextest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"volno/index"
)

func testEmpty(t *testing.T, ix index.Index) {
	must(t, ix.Ping(t.Context()))
	for _, c := range index.Collections {
		for _, keys := range [][]string{nil, {"missing"}, {""}} {
			docs, err := ix.Get(t.Context(), c, index.Record, keys)
			must(t, err)
			same(t, "documents", docs, nil)
		}
		results, err := ix.Write(t.Context(), c, nil)
		must(t, errors.Join(append(results, err, ix.Commit(t.Context(), c))...))
		for _, parallel := range []bool{false, true} {
			must(t, ix.Scan(t.Context(), index.Scan{Collection: c, Parallel: parallel}, func([]index.Document) error {
				return errors.New("an empty collection has a page")
			}))
		}
	}
	page, err := ix.Search(t.Context(), index.Search{Limit: 10, Filter: index.Filter{Words: "x", Library: "mzk"}})
	must(t, err)
	same(t, "search", page, index.Page{})
	counts, err := ix.Count(t.Context(), index.Filter{}, index.ByState)
	must(t, err)
	same(t, "counts", counts, nil)
}

func testAwkwardKeys(t *testing.T, ix index.Index) {
	keys := []string{
		"a", "b", "a,b", `a\`, `a\,b`, `a\u0041`, "*", "*:*", `"a" OR "b"`, "{!lucene}a", "${rows}", "${a", "$a", "a!b", "a!b!c!d", "!", "a/3!b", "a/x!b",
		" a ", "a b", "a\nb", "a\tb", "a+b&c=d%20#", "[a TO b]", "a'b", "-a", "/*a*/", "č😀", "\uff5e", "123", "null",
	}
	var titles []*index.Title
	for _, key := range keys {
		titles = append(titles, &index.Title{PID: key, RootPID: key, Labels: []string{key}, Libraries: []string{key}, State: index.State(key)})
	}
	Put(t, ix, titles...)
	docs, err := ix.Get(t.Context(), index.Titles, index.Record, slices.Concat(keys, keys[:2]))
	must(t, err)
	same(t, "all keys at once", sorted(pidsOf(docs)), sorted(keys))

	slices.Sort(keys)
	for i, key := range keys {
		done, err := ix.ModifyTitles(t.Context(), []string{key}, func(title *index.Title) error {
			title.Title = key
			return nil
		})
		must(t, errors.Join(err, done[0].Err))
		same(t, "title of "+key, Get(t, ix, key).Title, key)
		for _, filter := range []index.Filter{{RootPIDs: []string{key, "x,y"}}, {Label: key, Library: key}, {States: []index.State{index.State(key)}}} {
			same(t, fmt.Sprintf("%+v", filter), find(t, ix, filter), []string{key})
		}
		find(t, ix, index.Filter{Words: key})
		page, err := ix.Search(t.Context(), index.Search{After: key, Limit: 100})
		must(t, err)
		same(t, "after "+key, pidsOf(page.Documents), keys[i+1:])
	}
}

func testOtherCollections(t *testing.T, ix index.Index) {
	PutJSON(t, ix, index.Authors, `{"id":"jk01","full":"As the curator wrote it"}`)
	added, err := ix.AddAuthors(t.Context(), []index.Author{{ID: "jk01", Full: "From MODS"}, {ID: "jk00", Full: "New", DeathYear: 1938}})
	must(t, errors.Join(err, ix.Commit(t.Context(), index.Authors)))
	same(t, "added", added, 1)
	var names []string
	must(t, ix.Scan(t.Context(), index.Scan{Collection: index.Authors}, func(page []index.Document) error {
		for _, doc := range page {
			author, err := doc.Author()
			must(t, err)
			names = append(names, author.Full)
		}
		return nil
	}))
	same(t, "authors", names, []string{"New", "As the curator wrote it"})

	want := index.Contract{Filename: "jk01", CCNB: []string{"cnb1"}, Licenses: []string{"mzk_a"}}
	PutContracts(t, ix, want)
	contracts, err := ix.AllContracts(t.Context())
	must(t, err)
	want.Version = contracts[0].Version
	same(t, "contracts", contracts, []index.Contract{want})
}

// testScan has several pages of whole titles in any store.
func testScan(t *testing.T, ix index.Index) {
	var titles []*index.Title
	var pids []string
	for i := range 2300 {
		pid := fmt.Sprintf("uuid:%08x", uint32(i)*2654435761)
		if i%100 == 0 {
			pid = fmt.Sprint([]string{"a", "vc:"}[i/100%2], i)
		}
		titles, pids = append(titles, &index.Title{PID: pid, RootPID: pid}), append(pids, pid)
	}
	Put(t, ix, titles...)
	slices.Sort(pids)

	for _, scan := range []index.Scan{
		{View: index.Whole}, {Parallel: true, View: index.Whole}, {Parallel: true, View: index.RuleInputs},
		{Filter: index.Filter{RootPIDs: pids}}, {Parallel: true, Filter: index.Filter{RootPIDs: pids}},
	} {
		scan.Collection = index.Titles
		var lock sync.Mutex
		var seen []string
		must(t, ix.Scan(t.Context(), scan, func(page []index.Document) error {
			lock.Lock()
			defer lock.Unlock()
			seen = append(seen, pidsOf(page)...)
			_, err := ix.ModifyTitles(t.Context(), seen[len(seen)-1:], func(title *index.Title) error {
				title.Notes = append(title.Notes, "written during a scan")
				return nil
			})
			return errors.Join(err, ix.Commit(t.Context(), index.Titles))
		}))
		if scan.Parallel {
			slices.Sort(seen)
		}
		same(t, "pids", seen, pids)

		stop := errors.New("stop")
		same(t, "an error from visit", ix.Scan(t.Context(), scan, func([]index.Document) error { return stop }), stop)
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		same(t, "a cancelled scan", ix.Scan(cancelled, scan, func([]index.Document) error { return nil }), context.Canceled)
	}

	docs, err := ix.Get(t.Context(), index.Titles, index.RuleInputs, pids)
	must(t, err)
	same(t, "many keys at once", sorted(pidsOf(docs)), pids)
}

func testWords(t *testing.T, ix index.Index) {
	const newts, granny, sea = "uuid:0eaa6730-9068-11dd-97de-000d606f5dc6", "uuid:1f1b2a40-9068-11dd-97de-000d606f5dc6", "uuid:2c"
	Put(t, ix,
		&index.Title{PID: newts, Title: "Válka s Mloky", AuthorNames: []string{"Čapek, Karel"},
			Identifiers: map[string][]string{"ccnb": {"cnb000123456"}, "isbn": {"80-7203-123-X"}}},
		&index.Title{PID: granny, Title: "Babička", RootTitle: "Sebrané spisy", AuthorNames: []string{"Němcová, Božena"}, Notes: []string{"ověřil Karel"}},
		&index.Title{PID: sea, Title: "Łódź a Война českých měst", AuthorNames: []string{"Mařák, Tomáš", "Kovač, Zdeněk"}},
	)
	for words, want := range map[string][]string{
		"válka": {newts}, "VALKA mloky": {newts}, "mloky čapek": {newts}, "Capek, Karel": {newts}, "karel": {newts, granny},
		"babicka": {granny}, "sebrane spisy": {granny}, "němcová božena": {granny}, "nemcova bozena": {granny}, "overil": {granny},
		"lodz": {sea}, "ceskych mest": {sea}, "zdenek kovac": {sea}, "война": {sea}, "marak tomas": {sea}, "Babic\u030cka": {granny},
		newts: {newts}, " " + granny + " ": {granny}, newts[len("uuid:"):]: {newts}, "cnb000123456": {newts}, "80-7203-123-X": {newts},
		"válka babička": nil, "válka OR babička": nil, "*": nil, "title:válka": nil, "  ": {newts, granny, sea},
	} {
		same(t, words, find(t, ix, index.Filter{Words: words}), want)
	}

	_, err := ix.ModifyTitles(t.Context(), []string{newts}, func(title *index.Title) error {
		title.Title = "Krakatit"
		return nil
	})
	must(t, errors.Join(err, ix.Commit(t.Context(), index.Titles)))
	same(t, "a word that went", find(t, ix, index.Filter{Words: "mloky"}), nil)
	same(t, "a word that came", find(t, ix, index.Filter{Words: "krakatit čapek"}), []string{newts})
}

func find(t *testing.T, ix index.Index, filter index.Filter) []string {
	t.Helper()
	page, err := ix.Search(t.Context(), index.Search{Filter: filter, Limit: 100})
	must(t, err)
	same(t, "total", page.Total, len(page.Documents))
	return pidsOf(page.Documents)
}
