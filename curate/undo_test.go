package curate_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/index/journal"
	"volno/updater"
	"volno/workflow"
)

// desk is a service whose actions can be undone, with a clock that moves.
type desk struct {
	*curate.Service
	ix      index.Index
	updater *updater.Updater
}

func newDesk(t *testing.T, ix index.Index) desk {
	clock := now
	u := &updater.Updater{
		Index: ix.WithJournal(journal.Folder(t.TempDir())), Rules: workflow.DefaultRules, MaxEarlyOpenings: 50,
		Log: slog.New(slog.DiscardHandler),
		Now: func() time.Time {
			clock = clock.Add(time.Millisecond)
			return clock
		},
	}
	return desk{curate.New(u), u.Index, u}
}

type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

func (d desk) edit(t tester, user string, edits ...curate.Edit) string {
	t.Helper()
	action := d.Begin(index.SourceSpreadsheet, user)
	results, err := d.Edit(t.Context(), action, edits)
	if err = errors.Join(err, d.OutcomeOf(action, results).Err()); err != nil {
		t.Fatalf("%v", err)
	}
	return d.OutcomeOf(action, results).Action
}

func (d desk) editPerson(t tester, edit curate.PersonEdit) string {
	t.Helper()
	outcome, err := d.EditPeople(t.Context(), d.Begin(index.SourceCommand, "jana"), []curate.PersonEdit{edit})
	if err = errors.Join(err, outcome.Err()); err != nil {
		t.Fatalf("%v", err)
	}
	return outcome.Action
}

func (d desk) undo(t tester, action string) curate.Outcome {
	t.Helper()
	outcome, err := d.Undo(t.Context(), d.Begin(index.SourceUndo, "eva"), action, "")
	if err = errors.Join(err, outcome.Err()); err != nil {
		t.Fatalf("%v", err)
	}
	return outcome
}

// standing is all of a title that an undo gives back.
func (d desk) standing(t tester, pid string) string {
	t.Helper()
	b, err := d.ix.Title(t.Context(), pid)
	if err != nil {
		t.Fatalf("%v", err)
	}
	text := fmt.Sprintln(b.State, b.IsPublic(), b.ReleaseYear, b.DeathYear, b.CorrectedYear, b.IsOfficial, b.Notes,
		b.Curated, slices.Sorted(slices.Values(b.Labels)))
	if slices.Contains(workflow.CuratorStates, b.State) && !slices.Contains(b.Labels, workflow.BlockLabel) {
		text += b.StateUser + ": " + b.StateReason
	}
	return text
}

func byWirth(pid, id string, issued int) *index.Title {
	t := title(pid, pid, issued, "")
	t.Catalogued = []index.Contributor{{ID: id, Full: "Wirth, Zdeněk", BirthYear: 1878}}
	t.RefreshAuthorSearch()
	return t
}

func TestUndoOfASecondBlockRestoresTheDecisionMadeAfterTheFirst(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	indextest.Put(t, d.ix, byWirth("uuid:a", "wirth", 1930))
	block := curate.PersonEdit{ID: "wirth", Blocked: new(true)}
	d.editPerson(t, block)
	d.edit(t, "jana", curate.Edit{PID: "uuid:a", State: index.ControlledPublic})
	want := d.standing(t, "uuid:a")
	d.undo(t, d.editPerson(t, block))
	if got := d.standing(t, "uuid:a"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUndoGivesBackWhatATitleHad(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	serial := 0
	rapid.Check(t, func(rt *rapid.T) {
		serial++
		pid := fmt.Sprint("uuid:", serial)
		person := fmt.Sprint("wirth", serial)
		indextest.Put(t, d.ix, byWirth(pid, person, rapid.SampledFrom([]int{1900, 1930, 1990}).Draw(rt, "issued")))
		d.edit(rt, "jana", curate.Edit{PID: pid})
		year := rapid.Map(rapid.SampledFrom([]int{0, 1920, 1961, 1975}), func(year int) *int { return &year })
		act := func(user string) string {
			edit := curate.Edit{PID: pid, Reason: "by " + user}
			switch rapid.IntRange(0, 7).Draw(rt, "kind") {
			case 0:
				return d.editPerson(rt, curate.PersonEdit{ID: person, Death: year.Draw(rt, "person's death")})
			case 1:
				return d.editPerson(rt, curate.PersonEdit{ID: person, Blocked: new(rapid.Bool().Draw(rt, "blocked"))})
			case 2:
				edit.DeathYear = year.Draw(rt, "death")
				edit.Note = user
			case 3:
				edit.IsOfficial = new(rapid.Bool().Draw(rt, "official"))
				edit.AddLabel = user
			case 4:
				removed := rapid.Bool().Draw(rt, "removed")
				edit.Contributors = []curate.ContributorEdit{{Who: person, Removed: &removed}}
			case 5:
				edit.State = curate.Automatic
			default:
				edit.State = rapid.SampledFrom(workflow.CuratorStates).Draw(rt, "state")
			}
			return d.edit(rt, user, edit)
		}
		for i := range rapid.IntRange(0, 3).Draw(rt, "earlier actions") {
			act(fmt.Sprint("curator", i))
		}
		want := d.standing(rt, pid)
		action := act("petr")
		if action == "" {
			return
		}
		if outcome := d.undo(rt, action); len(outcome.LeftOut) > 0 {
			rt.Fatalf("left out: %v", outcome.LeftOut)
		}
		if diff := cmp.Diff(want, d.standing(rt, pid)); diff != "" {
			rt.Fatalf("-before +undone:\n%s", diff)
		}
		if again := d.undo(rt, action); again.Action != "" || len(again.LeftOut) > 0 {
			rt.Fatalf("a second undo gave %+v", again)
		}
	})
}

func TestUndoLeavesWhatSomeoneChangedSince(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		d := newDesk(t, ix)
		indextest.Put(t, ix, title("set", "set", 1930, index.ParentOpen), title("part", "set", 1930, index.ToControl),
			title("noted", "noted", 1930, index.ToControl), title("kapp", "kapp", 1930, index.ToControl))
		var edits []curate.Edit
		for _, pid := range []string{"part", "noted", "kapp"} {
			edits = append(edits, curate.Edit{PID: pid, DeathYear: new(1914)})
		}
		action := d.edit(t, "jana", edits...)
		d.edit(t, "petr", curate.Edit{PID: "noted", Note: "checked"})
		inKAPP := indextest.Get(t, ix, "kapp")
		inKAPP.DeathYear = 1941
		indextest.Put(t, ix, inKAPP)

		foretold, err := d.DryRun().Undo(t.Context(), d.Begin(index.SourceUndo, "eva"), action, "")
		if err != nil || foretold.Closed != 1 || !indextest.Get(t, ix, "part").IsPublic() {
			t.Fatalf("the dry run gave %+v, %v", foretold, err)
		}
		outcome := d.undo(t, action)
		want := "[{kapp kapp its last_year_death has changed since} {noted noted petr changed it on 2027-03-01}]"
		if got := fmt.Sprint(outcome.LeftOut); got != want || outcome.Closed != 1 {
			t.Errorf("closed %d, and left out %s", outcome.Closed, got)
		}
		part := indextest.Get(t, ix, "part")
		last := part.History[len(part.History)-1]
		if part.State != index.ToControl || !part.Withdrawn || last.User != "eva" || last.Reason != "undo "+action {
			t.Errorf("got %s, with the entry %+v", part.State, last)
		}
		if state := indextest.Get(t, ix, "set").State; state != index.ParentOpen {
			t.Errorf("the set is %s", state)
		}
	})
}

func TestUndoOfAPersonReachesTitlesThatCameLater(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		d := newDesk(t, ix)
		indextest.Put(t, ix, byWirth("a", "wirth1878", 1900))
		died := d.editPerson(t, curate.PersonEdit{ID: "wirth1878", Death: new(1916)})
		blocked := d.editPerson(t, curate.PersonEdit{ID: "wirth1878", Blocked: new(true)})
		indextest.Put(t, ix, byWirth("later", "wirth1878", 1900))
		d.edit(t, "jana", curate.Edit{PID: "later"})

		if outcome := d.undo(t, died); len(outcome.LeftOut) != 2 {
			t.Errorf("the person and a title were changed since, but it left out %v", outcome.LeftOut)
		}
		if outcome := d.undo(t, blocked); outcome.Opened != 2 {
			t.Errorf("lifting the block gave %+v", outcome)
		}
	})
}

func TestUndoOfContracts(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		d := newDesk(t, ix)
		put := func(license string, filenames ...string) string {
			action := d.Begin(index.SourceImport, "jana")
			_, err := d.ix.During(action).ModifyContracts(t.Context(), filenames,
				func(filename string, _ *index.Contract) (*index.Contract, error) {
					return &index.Contract{Filename: filename, CCNB: []string{"cnb1"}, Licenses: []string{license}}, nil
				})
			if err != nil {
				t.Fatal(err)
			}
			return action.ID
		}
		put("mzk_first", "changed")
		action := put("mzk_second", "changed", "added", "changed since")
		put("mzk_third", "changed since")

		outcome := d.undo(t, action)
		contracts, err := ix.AllContracts(t.Context())
		var got []string
		for _, c := range contracts {
			got = append(got, fmt.Sprint(c.Filename, c.Licenses))
		}
		want := []string{"added[]", "changed[mzk_first]", "changed since[mzk_third]"}
		diff := cmp.Diff(want, got)
		if err != nil || diff != "" || outcome.Contracts != 2 || len(outcome.LeftOut) != 1 {
			t.Errorf("%v, %+v\n%s", err, outcome, diff)
		}
	})
}

func TestUndoRefusesARunAndAnUnknownID(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	indextest.Put(t, d.ix, title("a", "a", 1800, ""))
	run, err := d.updater.FullUpdate(t.Context(), updater.FullOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{
		run.Action: "correct its cause", "../x": "no such action", "": "no such action",
	} {
		_, err := d.Undo(t.Context(), d.Begin(index.SourceUndo, "eva"), id, "")
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", id, err)
		}
	}
}
