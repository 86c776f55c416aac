package updater_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
	"volno/people/peopletest"
	"volno/updater"
	"volno/workflow"
)

// night runs a full update, after a dry run that must foretell it, and checks how many titles it writes and holds.
func night(t *testing.T, u *updater.Updater, options updater.FullOptions, written, held int) {
	t.Helper()
	var changes [2][]string
	for i, u := range []*updater.Updater{u.DryRun(), u} {
		options.Changed = func(c updater.Change) { changes[i] = append(changes[i], fmt.Sprint(c)) }
		summary, err := u.FullUpdate(t.Context(), options)
		if fails := held > 0 && i == 1; errors.Is(err, updater.ErrOpeningsHeld) != fails || err != nil && !fails {
			t.Fatalf("run %d: %v", i, err)
		}
		if summary.Written != written || summary.Held != held {
			t.Fatalf("run %d wrote %d and held %d, want %d and %d", i, summary.Written, summary.Held, written, held)
		}
		slices.Sort(changes[i])
	}
	if !slices.Equal(changes[0], changes[1]) {
		t.Errorf("foretold %q\n but made %q", changes[0], changes[1])
	}
}

var nightly = updater.FullOptions{}

// wantTitles compares each title's state, release year, licences and labels, in order of pid.
func wantTitles(t *testing.T, ix index.Index, want ...string) {
	t.Helper()
	var got []string
	for _, title := range indextest.All(t, ix) {
		words := []string{strings.Replace(string(title.State), "NONCONTROLLED_", "", 1), fmt.Sprint(title.ReleaseYear)}
		got = append(got, strings.Join(slices.Concat(words, title.AssignedLicenses, title.Labels), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func editPerson(t *testing.T, u *updater.Updater, edit curate.PersonEdit) {
	t.Helper()
	outcome, err := curate.New(u).EditPeople(t.Context(), indextest.Action(), []curate.PersonEdit{edit})
	if err = errors.Join(err, outcome.Err()); err != nil {
		t.Fatal(err)
	}
}

func TestTheBrakeMakesAllEarlyOpeningsOrNone(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		decided := book("c", 1990)
		decided.State = index.ControlledPrivate
		decided.StateDate = now
		indextest.Put(t, ix, peopletest.Book("a", 1990), book("b", 1990), decided)
		u := newUpdater(ix)
		u.MaxEarlyOpenings = 2
		night(t, u, nightly, 3, 0)

		u.Rules.PublicYear = 11
		indextest.Put(t, ix, book("d", 2020))
		indextest.PutContracts(t, ix,
			&index.Contract{Filename: "f", CCNB: []string{"cnba"}, Licenses: []string{"mzk_x"}})
		night(t, u, nightly, 1, 3)
		night(t, u, nightly, 0, 3)
		const held = " " + workflow.HeldLabel
		wantTitles(t, ix, "PRIVATE 2100 onsite mzk_x"+held, "PRIVATE 2100 onsite"+held, "CONTROLLED_PRIVATE 2100"+held,
			"PRIVATE 2031 onsite")

		u.Rules = workflow.DefaultRules
		night(t, u, nightly, 4, 0)
		right := []string{
			"PRIVATE 2100 onsite mzk_x", "PRIVATE 2100 onsite", "CONTROLLED_PRIVATE 2100", "PRIVATE 2130 onsite",
		}
		wantTitles(t, ix, right...)

		u.Rules.PublicYear = 11
		night(t, u, updater.FullOptions{ApproveOpenings: true}, 4, 0)
		wantTitles(t, ix, "PUBLIC 2001 mzk_x public", "PUBLIC 2001 public", "FOR_REVIEW 2001", "PRIVATE 2031 onsite")
		u.Rules = workflow.DefaultRules
		night(t, u, nightly, 4, 0)
		wantStates(t, ix, map[string]index.State{"a": index.NoncontrolledPrivate, "c": index.ControlledPrivate})

		u.Now = func() time.Time { return now.AddDate(73, 0, 0) }
		night(t, u, nightly, 4, 0)
		wantStates(t, ix, map[string]index.State{"a": index.NoncontrolledPublic, "c": index.ForReview})
	})
}

func TestAFewEarlyOpeningsAndThoseAskedForAreMade(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.Put(t, ix, book("a", 1990), book("b", 1990))
	u := newUpdater(ix)
	u.MaxEarlyOpenings = 1
	night(t, u, nightly, 2, 0)
	u.Rules.PublicYear = 11
	night(t, u, nightly, 0, 2)
	if _, err := u.Recalculate(t.Context(), "jana", []string{"a"}); err != nil {
		t.Fatal(err)
	}
	night(t, u, nightly, 1, 0)
	wantTitles(t, ix, "PUBLIC 2001 public", "PUBLIC 2001 public")
}

func wirths() []*index.Title {
	return []*index.Title{
		peopletest.Book("1", 1900, "Wirth, Zdeněk||"+peopletest.Wirth.ID),
		peopletest.Book("2", 1900, "Wirth, Zdeněk|1878-"),
		peopletest.Book("3", 1900, "Wirth, Zdeněk"),
	}
}

func TestTitlesFollowTheAuthorityFile(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, wirths()...)
		home := t.TempDir()
		u := newUpdater(ix)
		night(t, u, nightly, 3, 0)
		wantTitles(t, ix, "PUBLIC 2025 public", "TO_CONTROL 2049", "PUBLIC 2025 public")

		indextest.Put(t, ix, book("4", 1900))
		u.Authority = authoritytest.Load(t, home, peopletest.Wirth)
		load := updater.FullOptions{OnlyRelinked: true}
		night(t, u, load, 3, 0)
		wantTitles(t, ix, "PRIVATE 2032 onsite", "PRIVATE 2032 onsite", "TO_CONTROL 2032 onsite", " 0")
		night(t, newUpdater(ix), nightly, 1, 0) // a process without the file

		authoritytest.Load(t, home,
			authoritytest.Person{ID: peopletest.Wirth.ID, Name: "Wirth, Zdeněk", Dates: "1878-1916"})
		night(t, u, load, 0, 3)
		night(t, u, nightly, 0, 3)
		load.ApproveOpenings = true
		night(t, u, load, 3, 0)
		wantTitles(t, ix, slices.Repeat([]string{"PUBLIC 2010 public"}, 4)...)

		authoritytest.Load(t, home, peopletest.Wirth) // as the weekly refresh does
		night(t, u, nightly, 3, 0)
		night(t, u, nightly, 0, 0)
	})
}

func TestTitlesFollowTheAuthorityFileBackToAnEarlierOne(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.Put(t, ix, wirths()[0])
	home := t.TempDir()
	u := newUpdater(ix)
	u.Authority = authoritytest.Load(t, home, peopletest.Wirth)
	night(t, u, nightly, 1, 0)
	authoritytest.Load(t, home, authoritytest.Person{ID: peopletest.Wirth.ID, Name: "Wirth, Z.", Dates: "1878-1916"})
	if _, err := u.Recalculate(t.Context(), "jana", []string{"1"}); err != nil {
		t.Fatal(err)
	}
	authoritytest.Load(t, home, peopletest.Wirth)
	night(t, u, nightly, 1, 0)
	wantTitles(t, ix, "PRIVATE 2032 onsite")
}

func TestFindingsOutlastAMergeInTheAuthorityFile(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, wirths()[:2]...)
		home := t.TempDir()
		former := authoritytest.Person{ID: peopletest.Wirth.ID, Name: "Wirth, Zdeněk", Dates: "1878-1916"}
		u := newUpdater(ix)
		u.Authority = authoritytest.Load(t, home, former)
		night(t, u, nightly, 2, 0)
		editPerson(t, u, curate.PersonEdit{ID: former.ID, Death: new(1961), Blocked: new(true)})

		inUse := former
		inUse.ID = "jk01000001"
		former.MergedInto = inUse.ID
		authoritytest.Load(t, home, former, inUse)
		indextest.Put(t, ix, peopletest.Book("3", 1900, "Wirth, Z.||"+inUse.ID))
		night(t, u, nightly, 3, 0)
		wantTitles(t, ix, slices.Repeat([]string{"CONTROLLED_BLOCKED 2032 onsite " + workflow.BlockLabel}, 3)...)
		night(t, newUpdater(ix), nightly, 0, 0)
		editPerson(t, u, curate.PersonEdit{ID: former.ID, Blocked: new(false)})
		wantTitles(t, ix, slices.Repeat([]string{"PRIVATE 2032 onsite"}, 3)...)
	})
}

// KAPP saves a whole new record, with zero for an unknown year, and with the labels only if its page had them.
func TestEditsOfAuthorsInKAPP(t *testing.T) {
	files := authoritytest.Load(t, t.TempDir(), peopletest.Capek)
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		titles := wirths()
		titles[0].Curate(peopletest.Wirth.ID).DeathYear = 1916
		indextest.Put(t, ix, titles...)
		u := newUpdater(ix)
		u.MaxEarlyOpenings = 50
		u.Authority = files
		save := func(id, fields string) {
			indextest.PutJSON(t, ix, index.People, fmt.Sprintf(
				`{"id":%q,"old_id":"","full":"Wirth, Zdeněk","year_birth":0,"modified_by_user":["petr"],%s}`,
				id, fields))
		}
		night(t, u, nightly, 3, 0)
		wantTitles(t, ix, "PUBLIC 2010 public", "TO_CONTROL 2049", "PUBLIC 2010 public")
		save(peopletest.Wirth.ID, `"year_death":1961`)
		save("wirthzdenek1878", `"year_death":0,"nameIdentifier":"`+peopletest.Capek.ID+`"`)
		save("wirthzdenek", `"year_death":1961,"nameIdentifier":""`)
		night(t, u, nightly, 3, 0)
		wantTitles(t, ix, "PRIVATE 2032 onsite", "PUBLIC 2010 public", "TO_CONTROL 2032 onsite")

		editPerson(t, u, curate.PersonEdit{ID: "wirthzdenek", Blocked: new(true)})
		save("wirthzdenek", `"year_death":1961`)
		night(t, u, nightly, 0, 0)
		editPerson(t, u, curate.PersonEdit{ID: "wirthzdenek", Blocked: new(false)})
		wantStates(t, ix, map[string]index.State{"3": index.ToControl})
	})
}

func TestAContractEnds(t *testing.T) {
	test := func(t *testing.T, ix index.Index) {
		title := peopletest.Book("1", 1990, "Wirth, Zdeněk")
		title.Identifiers["isbn"] = []string{"80-204-0105-9 (váz.)"}
		title.AssignedLicenses = []string{"mzk_own"}
		indextest.Put(t, ix, title)
		indextest.PutContracts(t, ix, &index.Contract{
			Filename: "f", ISBN: []string{"978-80-204-0105-2"}, Licenses: []string{"mzk_x"},
			ValidTo: now.Truncate(24 * time.Hour),
		})
		u := newUpdater(ix)
		night(t, u, nightly, 1, 0)
		wantTitles(t, ix, "PRIVATE 2115 mzk_own onsite mzk_x")
		editPerson(t, u, curate.PersonEdit{ID: "wirthzdenek", Blocked: new(true)})
		wantTitles(t, ix, "CONTROLLED_BLOCKED 2115 mzk_own onsite "+workflow.BlockLabel)
		editPerson(t, u, curate.PersonEdit{ID: "wirthzdenek", Blocked: new(false)})
		night(t, u, nightly, 0, 0)
		u.Now = func() time.Time { return now.AddDate(0, 0, 1) }
		night(t, u, nightly, 1, 0)
		wantTitles(t, ix, "PRIVATE 2115 mzk_own onsite")
	}
	t.Run("sqlite", func(t *testing.T) { test(t, indextest.SQLite(t)) })
	t.Run("solr", func(t *testing.T) { test(t, solrtest.NewWith(t, solr.OwnConfigset).Index) })
}
