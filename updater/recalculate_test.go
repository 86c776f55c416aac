package updater_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/updater"
	"volno/workflow"
)

func wantResults(t *testing.T, results []updater.Result, want ...string) {
	t.Helper()
	var got []string
	for _, r := range results {
		got = append(got, strings.TrimSpace(fmt.Sprintln(r.PID, r.Status, r.PreviousState, r.NewState)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func recalculate(t *testing.T, store index.Store, pids ...string) []updater.Result {
	t.Helper()
	results, err := newUpdater(store).Recalculate(t.Context(), pids)
	if err != nil {
		t.Error(err)
	}
	return results
}

func TestRecalculateAppendsTheRootsOfChangedTitles(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, set("set"), unit("a", "set", 1950), unit("b", "set", 1900), unit("orphan", "gone", 1900))
		wantResults(t, recalculate(t, ix, "a", "missing", "b", "orphan"),
			"a updated IMPORTED TO_CONTROL", "missing not_found", "b updated IMPORTED NONCONTROLLED_PUBLIC",
			"orphan updated IMPORTED NONCONTROLLED_PUBLIC", "set updated IMPORTED PARENT_OPEN", "gone not_found")
		wantStates(t, ix, map[string]index.State{"a": index.ToControl, "set": index.ParentOpen})
		wantResults(t, recalculate(t, ix, "a"), "a unchanged TO_CONTROL TO_CONTROL")
	})
}

func TestParentAskedForWithItsPartIsWrittenOnce(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, set("set"), unit("a", "set", 1950))
		wantResults(t, recalculate(t, ix, "set", "a"), "set updated IMPORTED PARENT_OPEN", "a updated IMPORTED TO_CONTROL")
		if history := indextest.Get(t, ix, "set").StateHistory; len(history) != 1 {
			t.Errorf("history: %v", history)
		}
	})
}

func TestRecalculationDoesNotWaitForAFullUpdate(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, book("a", 1900), book("b", 1900))
		store := &spy{Store: ix}
		shared, started := newUpdater(store), false
		store.beforeWrite = func([]index.Write) {
			if !started {
				started = true
				results, _ := shared.Recalculate(t.Context(), []string{"b"})
				wantResults(t, results, "b updated IMPORTED NONCONTROLLED_PUBLIC")
			}
		}
		_, err := shared.FullUpdate(t.Context(), updater.FullOptions{})
		if history := indextest.Get(t, ix, "b").StateHistory; err != nil || len(history) != 1 {
			t.Errorf("history %v, error %v", history, err)
		}
	})
}

func TestEditWritesInputsDecisionAndRoot(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, set("set"), unit("a", "set", 1950), book("b", 1930))
		fullUpdate(t, ix)
		edits := []updater.Edit{
			{PID: "a", DeathYear: new(1990), Note: "heirs found", State: index.ControlledPrivate, Reason: "register"},
			{PID: "b", DeathYear: new(1938)},
		}
		wantResults(t, edit(t, ix, edits...),
			"a updated TO_CONTROL CONTROLLED_PRIVATE", "b updated TO_CONTROL NONCONTROLLED_PUBLIC", "set updated PARENT_OPEN PARENT_CLOSED")
		a := indextest.Get(t, ix, "a")
		if a.ReleaseYear != 2061 || a.StateUser != "curator" || a.History()[1].Reason != "register" ||
			!slices.Equal(slices.Concat(a.Notes, a.ModifiedBy, a.AssignedLicenses), []string{"heirs found", "curator", "onsite"}) {
			t.Errorf("got %+v", a)
		}
		wantResults(t, edit(t, ix, edits...),
			"a unchanged CONTROLLED_PRIVATE CONTROLLED_PRIVATE", "b unchanged NONCONTROLLED_PUBLIC NONCONTROLLED_PUBLIC")
	})
}

func TestEditOfAParentChecksItsVersionOnce(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.Put(t, ix, set("set"))
	seen := indextest.Get(t, ix, "set").Version
	wantResults(t, edit(t, ix, updater.Edit{PID: "set", Version: seen, Note: "n"}), "set updated IMPORTED PARENT_CLOSED")
}

func TestRefusedEditWritesNothing(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.Put(t, ix, set("set"), book("a", 1950))
	for _, c := range []struct {
		edit updater.Edit
		want error
		text string
	}{
		{updater.Edit{PID: "set", Note: "n", State: index.ControlledPublic}, workflow.ErrParent, ""},
		{updater.Edit{PID: "a", State: index.NoncontrolledPublic}, workflow.ErrNotCuratorState, ""},
		{updater.Edit{PID: "a", Version: indextest.Get(t, ix, "a").Version + 1, Note: "n"}, index.ErrConflict, ""},
		{updater.Edit{PID: "nobody", Note: "n"}, index.ErrNotFound, ""},
		{updater.Edit{PID: "a", DeathYear: new(938)}, nil, "last_year_death"},
		{updater.Edit{PID: "a", CorrectedYear: new(19500)}, nil, "date_issued_year_kapp"},
		{updater.Edit{PID: "a", Note: strings.Repeat("x", updater.MaxText+1)}, nil, "note"},
	} {
		result := edit(t, ix, c.edit)[0]
		if result.Err == nil || c.want != nil && !errors.Is(result.Err, c.want) || !strings.Contains(result.Message, c.text) {
			t.Errorf("%.200v: got %+v", c.edit.PID, result)
		}
	}
	wantStates(t, ix, map[string]index.State{"set": "", "a": ""})
}
