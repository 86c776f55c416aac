// Package indextest gives tests an index to work on, and holds the suite that
// every store must pass.
package indextest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"volno/index"
	"volno/index/solr/solrtest"
	"volno/index/sqlite"
)

// SQLite returns an empty embedded index that lasts as long as the test.
func SQLite(t testing.TB) index.Index {
	t.Helper()
	return SQLiteAt(t, filepath.Join(t.TempDir(), sqlite.FileName))
}

// SQLiteAt opens the embedded index at path until the test ends.
func SQLiteAt(t testing.TB, path string) index.Index {
	t.Helper()
	store, err := sqlite.Open(context.Background(), path)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return index.Index{Store: store}
}

// OnEachStore runs test on an empty index of each kind, as subtests.
func OnEachStore(t *testing.T, test func(t *testing.T, ix index.Index)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("solr", func(t *testing.T) { test(t, solrtest.New(t).Index) })
}

// Put stores the titles as they are, in the place of any with the same pids, and commits.
func Put(t testing.TB, ix index.Index, titles ...*index.Title) {
	t.Helper()
	writes := make([]index.Write, len(titles))
	for i, title := range titles {
		writes[i] = index.Write{Key: title.PID, Document: title.Document()}
	}
	write(t, ix, index.Titles, writes...)
}

// PutJSON stores documents given as JSON objects, like Put.
func PutJSON(t testing.TB, ix index.Index, c index.Collection, documents ...string) {
	t.Helper()
	writes := make([]index.Write, len(documents))
	for i, text := range documents {
		writes[i] = index.Write{Key: keyOf(c, index.Document(text)), Document: index.Document(text)}
	}
	write(t, ix, c, writes...)
}

// PutContracts stores contracts, like Put.
func PutContracts(t testing.TB, ix index.Index, contracts ...index.Contract) {
	t.Helper()
	writes := make([]index.Write, len(contracts))
	for i, contract := range contracts {
		writes[i] = index.Write{Key: contract.Filename, Document: contract.Document()}
	}
	write(t, ix, index.Contracts, writes...)
}

// Get returns the latest state of a title that must exist, with its MODS.
func Get(t testing.TB, ix index.Index, pid string) *index.Title {
	t.Helper()
	titles, err := ix.TitlesByPID(context.Background(), index.Whole, []string{pid})
	must(t, err)
	if titles[pid] == nil {
		t.Fatalf("the index has no title %q", pid)
	}
	return titles[pid]
}

// All returns every committed title with its MODS, in pid order.
func All(t testing.TB, ix index.Index) []*index.Title {
	t.Helper()
	var titles []*index.Title
	must(t, ix.EachTitle(context.Background(), index.Filter{}, index.Whole, func(title *index.Title) error {
		titles = append(titles, title)
		return nil
	}))
	return titles
}

func write(t testing.TB, ix index.Index, c index.Collection, writes ...index.Write) {
	t.Helper()
	for batch := range slices.Chunk(writes, 1000) {
		results, err := ix.Write(context.Background(), c, batch)
		must(t, errors.Join(append(results, err)...))
	}
	must(t, ix.Commit(context.Background(), c))
}

func keyOf(c index.Collection, doc index.Document) string {
	switch c {
	case index.Authors:
		author, _ := doc.Author() // a damaged one still has its id
		return author.ID
	case index.Contracts:
		return doc.Contract().Filename
	default:
		return doc.Title().PID
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
