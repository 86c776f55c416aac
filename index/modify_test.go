package index_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"volno/index"
	"volno/index/indextest"
)

func addNote(text string) func(*index.Draft) error {
	return func(t *index.Draft) error {
		t.Notes = append(t.Notes, text)
		return nil
	}
}

func modifyOne(t *testing.T, ix index.Index, change func(*index.Draft) error) index.Modification[index.Title] {
	t.Helper()
	done, err := ix.ModifyTitles(t.Context(), indextest.Action(), []string{"p", "p"}, change)
	if err != nil || len(done) != 1 {
		t.Fatalf("got %v, %v", done, err)
	}
	return done[0]
}

func TestConflictMeansANewRead(t *testing.T) {
	for rivals, want := range map[int][]string{
		0: {"mine"},
		2: {"rival", "rival", "mine"},
		3: {"rival", "rival", "rival"},
	} {
		indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
			left := rivals
			m := modifyOne(t, ix, func(title *index.Draft) error {
				if left--; left >= 0 {
					modifyOne(t, ix, addNote("rival"))
				}
				return addNote("mine")(title)
			})
			gaveUp := rivals == 3
			if m.Conflicts != rivals || m.Written == gaveUp || errors.Is(m.Err, index.ErrConflict) != gaveUp {
				t.Errorf("after %d rivals: %+v", rivals, m)
			}
			if got := indextest.Get(t, ix, "p").Notes; !slices.Equal(got, want) {
				t.Errorf("after %d rivals the notes are %v", rivals, got)
			}
		})
	}
}

func TestDamagedTitleIsNeverWritten(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.PutJSON(t, ix, index.Titles, `{"pid":"p","last_year_death":"soon"}`)
	if m := modifyOne(t, ix, addNote("x")); m.Written || !errors.Is(m.Err, index.ErrDamaged) {
		t.Errorf("got %+v", m)
	}
}

func TestBadKeyIsRefused(t *testing.T) {
	pids := []string{strings.Repeat("x", index.MaxKeyBytes+1), "\xff", "good"}
	done, err := indextest.SQLite(t).ModifyTitles(t.Context(), indextest.Action(), pids, addNote("x"))
	if err != nil || done[0].Err == nil || done[1].Err == nil || !done[2].Written {
		t.Errorf("got %+v, %v", done, err)
	}
}

var (
	earlier = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	now     = time.Date(2027, 1, 4, 9, 12, 0, 0, time.UTC)
	action  = index.Action{ID: "id", User: "jana", Source: index.SourceConsole, Now: func() time.Time { return now }}
)

func TestDraftRecordsEveryChange(t *testing.T) {
	capek := index.Contributor{ID: "a", Full: "Čapek"}
	dated := index.Contributor{ID: "a", Full: "Čapek", DeathYear: 1938}
	stored := &index.Title{
		PID: "p", Version: 1, DeathYear: 1895, Notes: []string{"old"}, Catalogued: []index.Contributor{capek},
		State: index.NoncontrolledPublic, AssignedLicenses: []string{"public"},
		StateDate: earlier, StateUser: "Updater",
	}
	for name, test := range map[string]struct {
		change         func(*index.Draft)
		want           []index.Change
		movesStateDate bool
	}{
		"year": {
			change: func(d *index.Draft) { d.DeathYear = 1985 }, want: []index.Change{{"last_year_death", 1895, 1985}},
		},
		"cleared year": {
			change: func(d *index.Draft) { d.DeathYear = 0 }, want: []index.Change{{"last_year_death", 1895, nil}},
		},
		"flag": {
			change: func(d *index.Draft) { d.IsOfficial = true }, want: []index.Change{{"is_official", false, true}},
		},
		"note": {
			change: func(d *index.Draft) { d.Notes = append(d.Notes, "new") },
			want:   []index.Change{{"note", nil, "new"}},
		},
		"contributor": {
			change: func(d *index.Draft) { d.Catalogued[0].DeathYear = 1938 },
			want:   []index.Change{{"authors_kramerius", capek, dated}},
		},
		"licence": {
			change: func(d *index.Draft) { d.AssignedLicenses = nil }, movesStateDate: true,
			want: []index.Change{{"assigned_licenses", []string{"public"}, []string{}}},
		},
		"the same state again": {change: func(d *index.Draft) { d.SetState(d.State, "why") }, movesStateDate: true},
	} {
		draft := index.NewDraft(stored, action)
		draft.Reason = "why"
		test.change(draft)
		got := draft.Finish()
		want := []index.HistoryEntry{{
			Date: now, State: stored.State, User: "jana", Reason: "why", Source: "console", Action: "id",
			Changes: test.want,
		}}
		if diff := cmp.Diff(want, got.History); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if got.StateDate.Equal(now) != test.movesStateDate || !got.LastModified.Equal(now) ||
			got.Withdrawn != (name == "licence") {
			t.Errorf("%s: %+v", name, got)
		}
	}

	draft := index.NewDraft(stored, action)
	draft.ReleaseYear = 2056
	draft.Labels = []string{"label"}
	if got := draft.Finish(); len(got.History) > 0 || !got.LastModified.IsZero() {
		t.Errorf("what the rules derive made an entry: %+v", got)
	}
}

// A field that the rules read, and whose changes the history misses, fails here.
func TestEveryInputIsRecorded(t *testing.T) {
	derived := []string{"PID", "Damage", "RootTitle", "ReleaseYear", "StateDate", "Labels"}
	full := indextest.FullTitle()
	full.Version = 1
	for i := range reflect.TypeFor[index.Title]().NumField() {
		name := reflect.TypeFor[index.Title]().Field(i).Name
		draft := index.NewDraft(full, action)
		reflect.ValueOf(draft.Title).Elem().Field(i).SetZero()
		isInput := !reflect.DeepEqual(draft.ContractInputs(), full.ContractInputs()) && !slices.Contains(derived, name)
		if isInput && len(draft.Finish().History) != len(full.History)+1 {
			t.Errorf("a change of %s leaves no entry", name)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	original := indextest.FullTitle()
	clone := original.Clone()
	clone.Curated[0].Roles[0] = "x"
	clone.Identifiers["ccnb"][0] = "x"
	clear(clone.Links)
	clone.LibraryLicenses["mzk"][0] = "x"
	for _, field := range reflect.ValueOf(clone).Elem().Fields() {
		if field.Kind() == reflect.Slice {
			field.Index(0).SetZero()
		}
	}
	if !reflect.DeepEqual(original, indextest.FullTitle()) {
		t.Errorf("the original became %+v", original)
	}
}

func TestSearchFieldsFollowTheContributors(t *testing.T) {
	draft := index.NewDraft(&index.Title{}, action)
	draft.Catalogued = []index.Contributor{{ID: "a", Full: "A"}, {ID: "jk1", AuthorityID: "jk1", Full: "B"}}
	draft.Curated = []index.Contributor{{ID: "c", OldID: "a", Full: "C"}}
	title := draft.Finish()
	got := slices.Concat(title.AuthorNames, title.AuthorIDs, title.AuthorityIDs)
	if !slices.Equal(got, []string{"C", "B", "c", "jk1", "jk1"}) {
		t.Errorf("got %v", got)
	}
}
