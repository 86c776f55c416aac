package updater_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"volno/index"
	"volno/index/indextest"
	"volno/updater"
	"volno/workflow"
)

var now = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)

func newUpdater(store index.Store) *updater.Updater {
	return &updater.Updater{
		Index: index.Index{Store: store}, Rules: workflow.DefaultRules,
		Now: func() time.Time { return now }, Log: slog.New(slog.DiscardHandler),
	}
}

func book(pid string, issued int) *index.Title {
	return &index.Title{PID: pid, RootPID: pid, RootTitle: pid, Model: index.Monograph, IssuedYear: issued, Libraries: []string{"mzk"}}
}

func set(pid string) *index.Title {
	title := book(pid, 1900)
	title.IsHierarchical = true
	return title
}

func unit(pid, root string, issued int) *index.Title {
	title := book(pid, issued)
	title.RootPID, title.Model = root, index.MonographUnit
	return title
}

func books(n, issued int) []*index.Title {
	titles := make([]*index.Title, n)
	for i := range titles {
		titles[i] = book(fmt.Sprintf("uuid:%04d", i), issued)
	}
	return titles
}

func fullUpdate(t *testing.T, store index.Store) updater.Summary {
	t.Helper()
	summary, err := newUpdater(store).FullUpdate(t.Context(), updater.FullOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// wantStates looks through a scan, so it also shows that the writes were committed.
func wantStates(t *testing.T, ix index.Index, want map[string]index.State) {
	t.Helper()
	got := map[string]index.State{}
	for _, title := range indextest.All(t, ix) {
		if _, wanted := want[title.PID]; wanted {
			got[title.PID] = title.State
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("states (-want +got):\n%s", diff)
	}
}

// spy counts a store's calls, and lets a test act just before a write.
type spy struct {
	index.Store
	beforeWrite    func(writes []index.Write)
	refuse         string
	scans, commits atomic.Int64
	readWhole      atomic.Bool
}

func (s *spy) Scan(ctx context.Context, scan index.Scan, visit func([]index.Document) error) error {
	s.scans.Add(1)
	s.readWhole.CompareAndSwap(false, scan.View == index.Whole)
	return s.Store.Scan(ctx, scan, visit)
}

func (s *spy) Commit(ctx context.Context, c index.Collection) error {
	s.commits.Add(1)
	return s.Store.Commit(ctx, c)
}

func (s *spy) Write(ctx context.Context, c index.Collection, writes []index.Write) ([]error, error) {
	if s.beforeWrite != nil {
		s.beforeWrite(writes)
	}
	refused := slices.IndexFunc(writes, func(w index.Write) bool { return w.Key == s.refuse })
	if refused < 0 {
		return s.Store.Write(ctx, c, writes)
	}
	results, err := s.Store.Write(ctx, c, slices.Delete(slices.Clone(writes), refused, refused+1))
	return slices.Insert(results, min(refused, len(results)), errors.New("refused")), err
}

// onFirstWriteOf acts once, just before pid is first written.
func onFirstWriteOf(pid string, act func()) func([]index.Write) {
	var once sync.Once
	return func(writes []index.Write) {
		if slices.ContainsFunc(writes, func(w index.Write) bool { return w.Key == pid }) {
			once.Do(act)
		}
	}
}

func edit(t *testing.T, store index.Store, edits ...updater.Edit) []updater.Result {
	t.Helper()
	results, err := newUpdater(store).Edit(t.Context(), "curator", edits)
	if err != nil {
		t.Error(err)
	}
	return results
}

func TestFullUpdateAndItsDryRun(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		licensed := book("licensed", 2000)
		licensed.Identifiers = map[string][]string{"issn": {"0000-0000", "1234-5678"}}
		waitedOnce := unit("b-unit", "b-set", 1900)
		waitedOnce.State = index.ToControl
		indextest.Put(t, ix, book("old", 1900), licensed, set("a-set"), unit("a-unit", "a-set", 1950), set("b-set"), waitedOnce)
		indextest.PutContracts(t, ix, index.Contract{Filename: "c.pdf", ISSN: []string{"12345678"}, Licenses: []string{"mzk_open", "open"}})
		want := updater.Summary{
			Year: 2027, Seen: 6, Written: 6, ReleaseYearsChanged: 6, LicensesAdded: 1,
			SkippedLicenses: []workflow.SkippedLicense{{Contract: "c.pdf", License: "open"}}, UnknownStates: map[index.State]int{},
			Transitions: []updater.Transition{
				{From: index.Imported, To: index.NoncontrolledPrivate, Count: 1},
				{From: index.Imported, To: index.NoncontrolledPublic, Count: 1},
				{From: index.Imported, To: index.ParentClosed, Count: 1},
				{From: index.Imported, To: index.ParentOpen, Count: 1},
				{From: index.Imported, To: index.ToControl, Count: 1},
				{From: index.ToControl, To: index.NoncontrolledPublic, Count: 1},
			},
		}

		before, changes := indextest.All(t, ix), 0
		dry, err := newUpdater(ix).DryRun().FullUpdate(t.Context(), updater.FullOptions{Changed: func(updater.Change) { changes++ }})
		if err != nil || changes != 6 || !cmp.Equal(before, indextest.All(t, ix)) {
			t.Errorf("the dry run listed %d changes or wrote some: %v", changes, err)
		}
		for _, got := range []updater.Summary{dry, fullUpdate(t, ix)} {
			got.Seconds, got.DryRun = 0, false
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("summary (-want +got):\n%s", diff)
			}
		}
		wantStates(t, ix, map[string]index.State{"old": index.NoncontrolledPublic, "a-set": index.ParentOpen, "b-set": index.ParentClosed})
		if again := fullUpdate(t, ix); again.Written != 0 {
			t.Errorf("the second run wrote %d titles", again.Written)
		}
	})
}

func TestKAPPFault4UpdateNeverOverwritesADecision(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, book("blocked", 1900), book("researched", 1900), book("other", 1900))
		summary := fullUpdate(t, &spy{Store: ix, beforeWrite: onFirstWriteOf("blocked", func() {
			edit(t, ix, updater.Edit{PID: "blocked", State: index.ControlledBlocked}, updater.Edit{PID: "researched", DeathYear: new(1990)})
		})})
		wantStates(t, ix, map[string]index.State{"blocked": index.ControlledBlocked, "researched": index.ToControl, "other": index.NoncontrolledPublic})
		if summary.Conflicts != 2 || summary.Written != 1 {
			t.Errorf("got %+v", summary)
		}
	})
}

func TestKAPPFault9OddTitlesDoNotStopTheUpdate(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		unknown, undated, unreadable := book("a", 1900), book("b", 0), book("c", 1800)
		unknown.State, undated.Model, unreadable.AuthorsKramerius = "LOST", index.PeriodicalVolume, []string{"{"}
		indextest.Put(t, ix, unknown, undated, unreadable, book(`d" OR *:* \ {!x}`, 1900))
		summary := fullUpdate(t, ix)
		wantStates(t, ix, map[string]index.State{"a": "LOST", "b": index.ToControl, "c": index.ToControl, `d" OR *:* \ {!x}`: index.NoncontrolledPublic})
		if summary.UnknownStates["LOST"] != 1 || summary.UnreadableContributors != 1 {
			t.Errorf("got %+v", summary)
		}
	})
}

func TestKAPPFault10RequestsDoNotGrowWithTitlesOrParents(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		titles := books(450, 1900)
		for i := range 50 {
			titles = append(titles, set(fmt.Sprint("set", i)))
		}
		indextest.Put(t, ix, titles...)
		var largest atomic.Int64
		store := &spy{Store: ix, beforeWrite: func(writes []index.Write) { largest.Store(max(largest.Load(), int64(len(writes)))) }}
		if summary := fullUpdate(t, store); summary.Written != 500 {
			t.Errorf("got %+v", summary)
		}
		if store.commits.Load() > 4 || store.scans.Load() > 4 || store.readWhole.Load() || largest.Load() > 200 {
			t.Errorf("%d commits, %d scans, MODS read: %v, largest batch %d", store.commits.Load(), store.scans.Load(), store.readWhole.Load(), largest.Load())
		}
	})
}

func TestParentSeesItsLastOfManyParts(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		titles := []*index.Title{set("set"), unit("zzz", "set", 1950)}
		for i := range 350 {
			titles = append(titles, unit(fmt.Sprint("unit", i), "set", 1900))
		}
		indextest.Put(t, ix, titles...)
		fullUpdate(t, ix)
		wantStates(t, ix, map[string]index.State{"set": index.ParentOpen})
	})
}

func TestParentFollowsAPartDecidedJustBeforeItsWrite(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		closed := set("set")
		closed.State, closed.ReleaseYear = index.ParentClosed, 2010
		indextest.Put(t, ix, closed, unit("unit", "set", 1950))
		fullUpdate(t, &spy{Store: ix, beforeWrite: onFirstWriteOf("set", func() {
			edit(t, ix, updater.Edit{PID: "unit", State: index.ControlledPrivate})
		})})
		wantStates(t, ix, map[string]index.State{"set": index.ParentClosed})
	})
}

func TestFailedWriteCostsOneTitleAndFailsTheRun(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.Put(t, ix, book("a", 1900), book("b", 1900))
	summary, err := newUpdater(&spy{Store: ix, refuse: "a"}).FullUpdate(t.Context(), updater.FullOptions{})
	if err == nil || summary.Failures != 1 {
		t.Errorf("got %+v, %v", summary, err)
	}
	wantStates(t, ix, map[string]index.State{"a": "", "b": index.NoncontrolledPublic})
}

func TestStopFinishesTheBatchInHand(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, books(1000, 1900)...)
		ctx, stop := context.WithCancel(t.Context())
		summary, err := newUpdater(&spy{Store: ix, beforeWrite: func([]index.Write) { stop() }}).FullUpdate(ctx, updater.FullOptions{})
		open, countErr := ix.Count(t.Context(), index.Filter{}, index.ByState)
		if !errors.Is(err, context.Canceled) || countErr != nil || summary.Written%200 != 0 || summary.Written == 0 || open["NONCONTROLLED_PUBLIC"] != summary.Written {
			t.Errorf("wrote %d, the index has %v: %v", summary.Written, open, errors.Join(err, countErr))
		}
	})
}
