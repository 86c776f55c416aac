package harvest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"volno/index"
	"volno/index/indextest"
	"volno/index/solr/solrtest"
	"volno/kramerius/standin"
)

// misread returns a title whose stored year is 1900, though its MODS says 2000.
func misread(pid string, libraries ...string) *index.Record {
	item := book(pid, "1999/00", standin.Person{Name: "Nová, Eva", Dates: "činná 1990-2005"})
	return &index.Record{MODS: item.MODS, Title: index.Title{
		PID: pid, Model: index.Monograph, MODSHash: "as it came", IssuedYear: 1900, Libraries: libraries,
	}}
}

func (r *rig) mustReread() string {
	r.t.Helper()
	summary, err := r.Reread(r.t.Context())
	if err != nil {
		r.t.Fatalf("%v\n%s", err, &r.log)
	}
	return fmt.Sprint(summary.Read, summary.Changed, summary.Skipped)
}

func TestKAPPsEarlyYearIsCorrectedWithoutADownload(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		indextest.PutRecords(t, r.Index, misread("a", "mzk"))
		library := r.library("mzk", nil, book("a", "1999/00"))
		if err := writeCheckpoint(r.Home, "mzk", time.Now()); err != nil {
			t.Fatal(err)
		}
		r.harvest()
		title := r.title("a")
		r.want("at once", "2000 [Nová, Eva] as it came", title.IssuedYear, title.AuthorNames, title.MODSHash)
		r.skipped = week
		r.want("a week later", "true 0", r.harvest()[0].WholeListing, library.TakeTraffic().Downloads)
	})
}

func TestHarvestRereadsOnceThoughItsLibraryIsDown(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil, book("right", "1990", capek))
		r.harvest()
		broken := misread("broken")
		broken.MODS = "<mods><cut"
		curated := misread("curated", "left the config")
		curated.DeathYear = 1950
		indextest.PutRecords(t, r.Index, misread("own", "mzk"), curated, broken)
		indextest.Put(t, r.Index, &index.Title{PID: "without MODS", IssuedYear: 1900})
		r.downgradeLedger()
		version := r.title("right").Version

		library.SetFault(standin.When(func(standin.Request) bool { return true }, standin.Status(404)))
		summary, err := r.Run(t.Context(), false)
		r.want("summary", "true true 3 2 1", err != nil, summary.Reread.Action == summary.Action, summary.Reread.Read,
			summary.Reread.Changed, summary.Reread.Skipped)
		r.want("years", "2000 2000 1900 1900", r.title("own").IssuedYear, r.title("curated").IssuedYear,
			r.title("broken").IssuedYear, r.title("without MODS").IssuedYear)
		r.want("left alone", "true 1950", r.title("right").Version == version, r.title("curated").DeathYear)

		entry := r.title("own").History[0]
		change, _ := entry.Change(index.FieldIssuedYear)
		r.want("entry", "importer harvest the stored record was read again true 1900 2000", entry.User, entry.Source,
			entry.Reason, entry.Action == summary.Action, change.From, change.To)
		people, err := r.Index.People().Get(t.Context(), r.title("own").AuthorIDs)
		r.want("people", "1 <nil>", len(people), err)

		summary, _ = r.Run(t.Context(), false)
		r.want("the next harvest", "{ 0 0 0}", summary.Reread)
	})
}

func TestRereadNeedsNoLibraryAndNoLock(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	held, err := NewLock(r.Home).Hold()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	indextest.PutRecords(t, r.Index, misread("a"))

	stored := r.Index
	r.Index = stored.DryRun()
	r.want("dry run", "1 1 0 1900", r.mustReread(), r.title("a").IssuedYear)
	r.Index = stored
	r.want("first", "1 1 0 2000", r.mustReread(), r.title("a").IssuedYear)

	indextest.PutRecords(t, r.Index, misread("imported"))
	r.want("second", "0 0 0", r.mustReread())
	r.want("on request", "<nil> 2 1 0", RequestReread(t.Context(), r.Home), r.mustReread())
}

// hookedStore calls beforeWrite with the pids of each write of titles.
type hookedStore struct {
	index.Store
	beforeWrite func(pids []string) error
}

func (s hookedStore) WriteTitles(ctx context.Context, writes []index.Write[index.Title]) ([]error, error) {
	var pids []string
	for _, w := range writes {
		pids = append(pids, w.After.PID)
	}
	if err := s.beforeWrite(pids); err != nil {
		return nil, err
	}
	return s.Store.WriteTitles(ctx, writes)
}

func TestRereadGoesOnWhereItStopped(t *testing.T) {
	const titles = 1200 // two pages of a scan
	stored := indextest.SQLite(t)
	var records []*index.Record
	for i := range titles {
		records = append(records, misread(fmt.Sprintf("%04d", i)))
	}
	indextest.PutRecords(t, stored, records...)
	diskFull := errors.New("disk full")
	r := newRig(t, index.New(hookedStore{indextest.Store(stored), func(pids []string) error {
		if slices.Contains(pids, "1100") {
			return diskFull
		}
		return nil
	}}))
	if _, err := r.Reread(t.Context()); !errors.Is(err, diskFull) {
		t.Fatalf("got %v", err)
	}
	r.Index = stored
	r.want("the rest", "200 200 0", r.mustReread())
	r.want("corrected", "1200", len(r.pids(index.Filter{Issued: 2000})))
}

func TestRereadYieldsToWhatIsStoredMeanwhile(t *testing.T) {
	stored := indextest.SQLite(t)
	indextest.PutRecords(t, stored, misread("a"))
	r := newRig(t, stored)
	newer := &index.Record{MODS: book("a", "2010").MODS, Title: index.Title{
		PID: "a", MODSHash: "new", IssuedYear: 2010,
	}}
	r.Index = index.New(hookedStore{indextest.Store(stored), func([]string) error {
		indextest.PutRecords(t, stored, newer)
		return RequestReread(t.Context(), r.Home)
	}})
	r.want("first", "1 0 0 2010", r.mustReread(), r.title("a").IssuedYear)
	r.Index = stored
	r.want("the request stands", "1 1 0", r.mustReread())
}

func TestRereadLetsSolrFindThePeopleOfATitleWithoutMODS(t *testing.T) {
	cores := solrtest.New(t)
	r := newRig(t, cores.Index)
	cores.Post(t, index.Titles, `[{"pid":"a","authors_kramerius":["{\"id\":\"hartjan\"}"]},{"pid":"b"}]`)
	r.mustReread()
	r.want("their titles", "[a]", r.pids(index.Filter{PersonIDs: []string{"hartjan"}}))
}
