package curate_test

import (
	"testing"

	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/people/peopletest"
)

func TestAConfirmationGoesWithTheDeathThatItRestedOn(t *testing.T) {
	longDead := authoritytest.Person{ID: "jk01090009", Name: "Starý, Petr", Dates: "1850-1920"}
	files := authoritytest.Load(t, t.TempDir(), peopletest.Capek, peopletest.Nova, longDead)
	ofContributor := func(edit curate.ContributorEdit) change {
		return ofTitle(curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{edit}})
	}
	const id = "capekkarel1890"
	for name, c := range map[string]struct {
		correction change
		want       string
	}{
		"a split":             {ofPeople(personEdit{ID: id, Split: true, PIDs: []string{"1"}}), "waits 2040"},
		"a refusal":           {ofPeople(personEdit{ID: id, Refuse: capek}), "waits 2061"},
		"another link":        {ofPeople(personEdit{ID: id, Link: nova}), "waits 2061"},
		"a link on the title": {ofContributor(curate.ContributorEdit{Who: id, AuthorityID: nova}), "waits 2051"},
		"a translator":        {ofContributor(curate.ContributorEdit{Who: "Hart, Jan, 1900-"}), "waits 2071"},
		"a mere namesake":     {ofContributor(curate.ContributorEdit{Who: "Petr Starý"}), "waits 2040"},
		"a removal":           {ofContributor(curate.ContributorEdit{Who: id, Removed: yes}), "waits 2040"},
		"a dead translator":   {ofContributor(curate.ContributorEdit{Who: "Hart, Jan, 1900-1950"}), "open 2021"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, indextest.SQLite(t), files, book("1", 1930, "Čapek, Karel|1890-"))
			o.person(personEdit{ID: id, Confirm: true, Reason: "the encyclopedia"})
			o.want("open 2009")
			o.do(c.correction)
			o.want(c.want)
		})
	}
}

func TestADeathThatIsTakenBackEndsOnlyConfirmations(t *testing.T) {
	for _, byUndo := range []bool{false, true} {
		d := newDesk(t, indextest.SQLite(t))
		indextest.Put(t, d.ix, byWirth("confirmed", "wirth", 1930), byWirth("typed", "wirth", 1930))
		d.edit(t, "jana", curate.Edit{PID: "typed", DeathYear: new(1940)})
		died := d.editPerson(t, personEdit{ID: "wirth", Death: new(1940)})
		d.editPerson(t, personEdit{ID: "wirth", Confirm: true})
		if byUndo {
			d.undo(t, died)
		} else {
			d.editPerson(t, personEdit{ID: "wirth", Death: new(0)})
		}
		confirmed := indextest.Get(t, d.ix, "confirmed")
		if typed := indextest.Get(t, d.ix, "typed"); confirmed.IsPublic() || typed.DeathYear != 1940 {
			t.Errorf("by undo %t: the confirmed title is %s, and the typed year %d", byUndo, confirmed.State,
				typed.DeathYear)
		}
	}
}

// KAPP copies a person's record into all their titles, even one that lacks the years which a title gives.
func TestACopyFromKAPPHidesNoDeathOfTheCatalogue(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		copied := book("1", 1900, "Wirth, Zdeněk|1878-1961|"+wirth)
		copied.Curated = []index.Contributor{{ID: wirth, AuthorityID: wirth, Full: "Wirth, Zdeněk"}}
		indextest.Put(t, ix, copied)
		o := newOffice(t, ix, nil)
		o.want("closed 2049")
		o.person(personEdit{ID: wirth, Death: new(1916)})
		o.want("open 2010")
	})
}

func TestABlockThatKAPPDroppedIsLiftedOnlyForItsPerson(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	indextest.Put(t, d.ix, book("1", 1900, "Hart, Jan|1850-1920", "Malý, Petr|1850-1920"))
	want := func(when string, state index.State) {
		t.Helper()
		if got := indextest.Get(t, d.ix, "1").State; got != state {
			t.Fatalf("%s: got %s", when, got)
		}
	}
	blocked := d.editPerson(t, personEdit{ID: hart, Blocked: yes})
	indextest.PutJSON(t, d.ix, index.People, `{"id":"`+hart+`","full":"Hart, Jan","modified_by_user":["petr"]}`)

	d.undo(t, d.edit(t, "jana", curate.Edit{PID: "1", Note: "a slip"}))
	want("a note is undone", index.ControlledBlocked)
	d.undo(t, d.editPerson(t, personEdit{ID: hart, Death: new(1921)}))
	want("a death is undone", index.ControlledBlocked)
	d.editPerson(t, personEdit{ID: maly, Blocked: no})
	want("someone else is unblocked", index.ControlledBlocked)
	d.undo(t, blocked)
	want("the block is undone", index.NoncontrolledPublic)
}

func TestABlockOutlastsAnIDThatKAPPGivesThePerson(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, "Čapek, Karel"))
	o.person(personEdit{ID: "capekkarel", Blocked: yes})
	linked := indextest.Get(t, o.Index, "1")
	linked.Curated = []index.Contributor{{ID: capek, OldID: "capekkarel", AuthorityID: capek, Full: "Čapek, Karel"}}
	linked.RefreshAuthorSearch()
	indextest.Put(t, o.Index, linked)
	o.update()
	o.want("blocked")
	o.person(personEdit{ID: capek, Blocked: no})
	o.want("open 2025")
}

func TestTheConfirmationOfOneTitleIsHeldToTheSameRule(t *testing.T) {
	files := authoritytest.Load(t, t.TempDir(), peopletest.Persons...)
	o := newOffice(t, indextest.SQLite(t), files,
		book("1", 1930, "Čapek, Karel"), book("2", 1930, "Čapek, Karel"), book("3", 1930, "Čapek, Karel", "Hart, Jan"))
	confirm := func(pid string) change {
		return ofTitle(curate.Edit{PID: pid, DeathYear: new(1938), Confirms: true})
	}
	o.do(confirm("1"))
	o.wantRefused(confirm("3"), "the death of Hart, Jan is not known")
	o.want("open 2009, waits 2040, waits 2040")
	o.contributor("1", curate.ContributorEdit{Who: "Hart, Jan"})
	o.want("waits 2040, waits 2040, waits 2040")

	o.block(capek, true)
	o.do(confirm("2"))
	o.want("blocked, blocked, waits 2040")
}

func TestAConfirmationThatAnUndoBringsBackIsStillOne(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	indextest.Put(t, d.ix, byWirth("1", "wirth", 1930))
	d.editPerson(t, personEdit{ID: "wirth", Death: new(1940)})
	exported := &index.Record{Title: *indextest.Get(t, d.ix, "1")}
	d.editPerson(t, personEdit{ID: "wirth", Confirm: true})
	importing := index.NewAction(index.SourceImport, "jana", action.Now)
	_, err := d.ix.ImportRecords(t.Context(), importing, []string{"1"},
		func(string, *index.Record) (*index.Record, error) { return exported, nil })
	if err != nil {
		t.Fatal(err)
	}
	d.undo(t, importing.ID)
	wasOpen := indextest.Get(t, d.ix, "1").IsPublic()
	d.edit(t, "jana", curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{{Who: "Hart, Jan"}}})
	if isOpen := indextest.Get(t, d.ix, "1").IsPublic(); !wasOpen || isOpen {
		t.Errorf("open after the undo: %t, and with a translator: %t", wasOpen, isOpen)
	}
}

func TestACuratorWhoEndsALinkIsRidOfItsFindings(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	d.updater.Authority = authoritytest.Load(t, t.TempDir(), peopletest.Persons...)
	indextest.Put(t, d.ix, book("1", 1900, "Čapek, Karel"))
	d.editPerson(t, personEdit{ID: capek, Death: new(1961)})
	linking := d.edit(t, "jana",
		curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{{Who: "capekkarel", Birth: new(1890)}}})
	linked := indextest.Get(t, d.ix, "1").ReleaseYear
	d.undo(t, linking)
	if title := indextest.Get(t, d.ix, "1"); linked != 2032 || len(title.Curated) > 0 {
		t.Errorf("linked, it opens in %d; undone, it has %v", linked, title.Curated)
	}
}

func TestAYearThatIsTypedIntoAnExportStays(t *testing.T) {
	d := newDesk(t, indextest.SQLite(t))
	indextest.Put(t, d.ix, byWirth("1", "wirth", 1930))
	d.editPerson(t, personEdit{ID: "wirth", Death: new(1940)})
	d.editPerson(t, personEdit{ID: "wirth", Confirm: true})
	exported := &index.Record{Title: *indextest.Get(t, d.ix, "1")}
	exported.DeathYear = 1950
	_, err := d.ix.ImportRecords(t.Context(), d.Begin(index.SourceImport, "jana"), []string{"1"},
		func(string, *index.Record) (*index.Record, error) { return exported, nil })
	if err != nil {
		t.Fatal(err)
	}
	d.edit(t, "jana", curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{{Who: "Hart, Jan"}}})
	if got := indextest.Get(t, d.ix, "1").DeathYear; got != 1950 {
		t.Errorf("got %d", got)
	}
}

func TestAConfirmationReplacesAnImpossibleYear(t *testing.T) {
	slipped := book("1", 1930, "Čapek, Karel")
	slipped.DeathYear = 193
	o := newOffice(t, indextest.SQLite(t), authoritytest.Load(t, t.TempDir(), peopletest.Persons...), slipped)
	o.do(ofTitle(curate.Edit{PID: "1", DeathYear: new(1938), Confirms: true}))
	o.want("open 2009")
}
