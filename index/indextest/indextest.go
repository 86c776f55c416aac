// Package indextest gives tests an index to work on, and holds the suite that
// every store must pass.
package indextest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"volno/index"
	"volno/index/document"
	"volno/index/solr/solrtest"
	"volno/index/sqlite"
	"volno/internal/progress"
)

// SQLite returns an empty embedded index that lasts as long as the test.
func SQLite(t testing.TB) index.Index {
	t.Helper()
	return SQLiteAt(t, filepath.Join(t.TempDir(), sqlite.FileName))
}

// SQLiteAt opens the embedded index at path until the test ends.
func SQLiteAt(t testing.TB, path string) index.Index {
	t.Helper()
	store, err := sqlite.Open(context.Background(), path, progress.Reporter{})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return index.New(store)
}

// OnEachStore runs test on an empty index of each kind, as subtests.
func OnEachStore(t *testing.T, test func(t *testing.T, ix index.Index)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("solr", func(t *testing.T) { test(t, solrtest.New(t).Index) })
}

// Store returns an index's store, to write to it as another program would.
func Store(ix index.Index) index.Store { return ix.Reader.(index.Store) }

// Action returns an action of the user "test", at the present time.
func Action() index.Action { return index.NewAction(index.SourceConsole, "test", time.Now) }

// Overwrite stores records as they are, in the place of any with the same keys. It does not commit.
func Overwrite[T any](ctx context.Context, ix index.Index, format document.Format[T], records []*T) error {
	var getter, writer any = ix.Records(), Store(ix).WriteRecords
	switch format.Collection {
	case index.People:
		getter, writer = ix.People(), Store(ix).WritePeople
	case index.Contracts:
		getter, writer = ix.Contracts(), Store(ix).WriteContracts
	}
	for batch := range slices.Chunk(records, 2000) {
		keys := make([]string, len(batch))
		for i, record := range batch {
			keys[i] = format.Key(record)
		}
		stored, err := getter.(index.Getter[T]).Get(ctx, keys)
		if err != nil {
			return err
		}
		writes := make([]index.Write[T], len(batch))
		for i, record := range batch {
			writes[i] = index.Write[T]{Before: stored[keys[i]], After: record}
		}
		results, err := writer.(func(context.Context, []index.Write[T]) ([]error, error))(ctx, writes)
		if err := errors.Join(append(results, err)...); err != nil {
			return err
		}
	}
	return nil
}

func put[T any](t testing.TB, ix index.Index, format document.Format[T], records []*T) {
	t.Helper()
	must(t, Overwrite(context.Background(), ix, format, records))
	must(t, ix.Commit(context.Background(), format.Collection))
}

// Put is Overwrite for titles, and commits.
func Put(t testing.TB, ix index.Index, titles ...*index.Title) {
	t.Helper()
	records := make([]*index.Record, len(titles))
	for i, title := range titles {
		records[i] = &index.Record{Title: *title}
	}
	PutRecords(t, ix, records...)
}

// PutRecords is Put for titles with their MODS.
func PutRecords(t testing.TB, ix index.Index, records ...*index.Record) {
	t.Helper()
	put(t, ix, document.Titles, records)
}

// PutPeople is Put for people.
func PutPeople(t testing.TB, ix index.Index, people ...*index.Person) {
	t.Helper()
	put(t, ix, document.People, people)
}

// PutContracts is Put for contracts.
func PutContracts(t testing.TB, ix index.Index, contracts ...*index.Contract) {
	t.Helper()
	put(t, ix, document.Contracts, contracts)
}

// PutJSON is Put for documents.
func PutJSON(t testing.TB, ix index.Index, c index.Collection, documents ...string) {
	t.Helper()
	switch c {
	case index.People:
		PutPeople(t, ix, decodeAll(document.People, documents)...)
	case index.Contracts:
		PutContracts(t, ix, decodeAll(document.Contracts, documents)...)
	default:
		PutRecords(t, ix, decodeAll(document.Titles, documents)...)
	}
}

func decodeAll[T any](format document.Format[T], documents []string) (records []*T) {
	for _, text := range documents {
		records = append(records, format.Decode([]byte(text)))
	}
	return records
}

// Contributors reads JSON texts as authors_kramerius holds them.
func Contributors(texts ...string) []index.Contributor {
	var doc document.Members
	var all []index.Contributor
	for _, text := range texts {
		doc = append(doc[:0], document.Text("authors_kramerius", text))
		all = append(all, document.Titles.Decode(doc.Append(nil)).Catalogued...)
	}
	return all
}

// Get returns the latest state of a title that must exist.
func Get(t testing.TB, ix index.Index, pid string) *index.Title {
	t.Helper()
	title, err := ix.Title(context.Background(), pid)
	must(t, err)
	return title
}

// GetRecord is Get with the MODS.
func GetRecord(t testing.TB, ix index.Index, pid string) *index.Record {
	t.Helper()
	records, err := ix.Records().Get(context.Background(), []string{pid})
	must(t, err)
	if records[pid] == nil {
		t.Fatalf("the index has no title %q", pid)
	}
	return records[pid]
}

// All returns every committed title, in pid order.
func All(t testing.TB, ix index.Index) (titles []*index.Title) {
	t.Helper()
	must(t, ix.Titles().Scan(context.Background(), index.Filter{}, func(page []*index.Title) error {
		titles = append(titles, page...)
		return nil
	}))
	return titles
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
