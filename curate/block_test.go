package curate_test

import (
	"fmt"
	"strings"
	"testing"

	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
	"volno/people/peopletest"
)

const (
	hartName, hart = "Hart, Jan|1850-1920", "hartjan18501920"
	malyName, maly = "Malý, Petr|1850-1920", "malypetr18501920"
)

func (o office) block(id string, blocked bool) {
	o.Helper()
	o.person(personEdit{ID: id, Blocked: &blocked})
}

func (o office) open(pid string) {
	o.Helper()
	o.do(ofTitle(curate.Edit{PID: pid, State: index.ControlledPublic, Reason: "the heirs agree"}))
}

// decideInKAPP leaves an entry that says nothing of blocks.
func (o office) decideInKAPP(pid string, state index.State) {
	t := indextest.Get(o.T, o.Index, pid)
	t.State = state
	t.AssignedLicenses = []string{state.License()}
	t.History = append(t.History, index.HistoryEntry{Date: action.Now(), State: t.State, User: "petr"})
	indextest.Put(o.T, o.Index, t)
}

func (o office) openInKAPP(pid string) {
	o.decideInKAPP(pid, index.ControlledPublic)
	o.update()
}

// recatalogue gives a title other contributors, as a harvest does, and judges all.
func (o office) recatalogue(pid string, names ...string) {
	_, err := o.Index.ModifyTitles(o.Context(), action, []string{pid}, func(t *index.Draft) error {
		t.SetCatalogued(peopletest.Contributors(names...))
		return nil
	})
	o.must(err)
	o.update()
}

func TestADecisionOverridesNoBlockThatArrivesLater(t *testing.T) {
	const virtName, virt = "Virt, Z.|1850-1920", "virtz18501920"
	const withCapek = "Čapek, Karel||jk01021023"
	for name, arrive := range map[string]func(office){
		"by a merge":          func(o office) { o.person(personEdit{ID: virt, MergeInto: capek}) },
		"by a link":           func(o office) { o.person(personEdit{ID: virt, Link: capek}) },
		"by a harvest":        func(o office) { o.recatalogue("1", hartName, virtName, withCapek) },
		"in the first's name": func(o office) { o.person(personEdit{ID: hart, MergeInto: capek}) },
	} {
		for where, open := range map[string]func(office, string){"Volno": office.open, "KAPP": office.openInKAPP} {
			t.Run(name+" after "+where, func(t *testing.T) {
				all := func() titles { return titles{book("1", 1900, hartName, virtName), book("2", 1900, withCapek)} }
				onEachOffice(t, all, func(o office) {
					o.block(hart, true)
					o.block(capek, true)
					open(o, "1")
					o.want("opened 2010, blocked")
					arrive(o)
					o.want("blocked, blocked")
					open(o, "1")
					o.want("opened 2010, blocked")
				})
			})
		}
	}
}

func TestADecisionOverridesTheBlocksThatItsCuratorSaw(t *testing.T) {
	all := func() titles {
		return titles{book("1", 1900, hartName, malyName), book("2", 1900, "Hart, J.|1850-1920")}
	}
	onEachOffice(t, all, func(o office) {
		o.block(hart, true)
		o.open("1")
		o.block(maly, true)
		o.want("blocked, open 2010")
		o.block(maly, false)
		o.want("opened 2010, open 2010")

		o.block(maly, true)
		o.block(hart, true) // anew, while the title is closed for the other
		o.block(maly, false)
		o.want("blocked, open 2010")

		o.block(maly, true)
		o.open("1")
		o.want("opened 2010, open 2010")
		o.person(personEdit{ID: hart, MergeInto: "hartj18501920"})
		o.want("opened 2010, blocked")

		o.block(maly, false)
		o.person(personEdit{ID: maly, MergeInto: hart})
		o.want("opened 2010, blocked") // they are one person, whose block the curator saw
	})
}

func TestABlockThatWasLiftedIsOverriddenNoLonger(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName), book("2", 1900, malyName))
	o.block(hart, true)
	o.open("1")
	o.block(hart, false)
	o.block(maly, true)
	o.want("opened 2010, blocked")
	o.person(personEdit{ID: maly, MergeInto: hart})
	o.want("blocked, blocked")
}

func TestBlocksAreLiftedInEitherOrder(t *testing.T) {
	for _, order := range [][]string{{hart, maly}, {maly, hart}} {
		o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName, malyName))
		o.person(personEdit{ID: hart, Death: new(1921), Blocked: yes})
		o.block(maly, true)
		o.block(order[0], false)
		o.want("blocked")
		o.block(order[1], false)
		o.want("open 2010")
	}
}

const withoutIDs = `{"pid":"1","root_title":"Book","date_issued_year":1900,"release_year":2009,` +
	`"state":"NONCONTROLLED_PUBLIC","assigned_licenses":["public"],` +
	`"authors_kramerius":["{\"id\":\"w\",\"nameIdentifier\":\"jk01150163\",\"full\":\"Wirth, Zdeněk\"}"]}`

func TestAPersonIsFoundInImportedTitlesThatLackTheirID(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		o := newOffice(t, ix, nil)
		indextest.PutJSON(t, ix, index.Titles, withoutIDs)
		for _, id := range []string{"w", wirth} {
			if count, err := ix.Count(t.Context(), index.Filter{PersonIDs: []string{id}}); count != 1 {
				t.Errorf("%s has %d titles: %v", id, count, err)
			}
		}
		o.block(wirth, true)
		o.want("blocked")
	})
}

func TestAPersonIsFoundInTitlesThatOthersPutIntoSolrWithoutIDs(t *testing.T) {
	// Volno's own schema can search only the names.
	named := strings.Replace(withoutIDs, "{", `{"authors":["Wirth, Zdeněk"],`, 1)
	for document, cores := range map[string]*solrtest.Cores{
		withoutIDs: solrtest.NewWith(t, solrtest.KAPP(t)), named: solrtest.NewWith(t, solr.OwnConfigset),
	} {
		o := newOffice(t, cores.Index, nil)
		cores.Post(t, index.Titles, "["+document+`,{"pid":"by nobody"}]`)
		o.must(o.Index.Commit(t.Context(), index.Titles))
		o.same(fmt.Sprint(o.Index.Count(t.Context(), index.Filter{MayHidePeople: true})), "1 <nil>")
		groups, err := o.People().Groups(t.Context(), []string{"w"})
		if err != nil || groups["w"] == nil || len(groups["w"].Titles) != 1 {
			t.Fatalf("got %v, %v", groups, err)
		}
		_, err = ofPeople(personEdit{ID: wirth, Death: new(1961)})(t.Context(), curate.New(o.Updater))
		o.must(err)
		o.want("closed 2032,  0")
	}
}

func TestADecisionComesBackWhenAHarvestDropsTheOtherBlockedPerson(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName, malyName))
	o.block(hart, true)
	o.open("1")
	o.block(maly, true)
	o.want("blocked")
	o.recatalogue("1", hartName)
	o.want("opened 2010")
}

func TestABlockThatIsMergedIntoAnOverriddenOneCloses(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName), book("2", 1900, malyName))
	o.block(hart, true)
	o.block(maly, true)
	o.open("1")
	o.person(personEdit{ID: maly, MergeInto: hart})
	o.want("blocked, blocked")
}

func TestAClosingOverridesNoBlock(t *testing.T) {
	closing := ofTitle(curate.Edit{PID: "1", State: index.ControlledPrivate})
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName))
	o.block(hart, true)
	o.do(closing)
	o.want("blocked")
	o.open("1")
	o.want("opened 2010")
	o.do(closing)
	o.want("blocked")
	o.block(hart, false)
	o.same(string(indextest.Get(t, o.Index, "1").State), string(index.ControlledPrivate))
}

func TestAnOpeningOverridesNoBlockThatTheTitleDidNotShow(t *testing.T) {
	for name, hide := range map[string]func(office){
		"blocked by hand": func(o office) { o.do(ofTitle(curate.Edit{PID: "1", State: index.ControlledBlocked})) },
		"closed in KAPP":  func(o office) { o.decideInKAPP("1", index.ControlledPrivate) },
		"in review": func(o office) {
			o.open("1")
			o.person(personEdit{ID: hart, Death: new(1960)})
			o.want("review 2031")
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, hartName))
			o.block(hart, true)
			hide(o)
			o.openInKAPP("1")
			o.want("blocked")
		})
	}
}

func TestADecisionDespiteOneOfTwoBlocksEndsWhenTheAuthorityFileMergesThem(t *testing.T) {
	old := authoritytest.Person{ID: "jk01000001", Name: "Hart, Jan", MergedInto: "jk01000002"}
	inUse := authoritytest.Person{ID: "jk01000002", Name: "Hart, Johann"}
	for blocked, want := range map[int]string{1: "opened 2010, blocked", 2: "blocked, blocked"} {
		indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
			o := newOffice(t, ix, nil,
				book("1", 1900, hartName+"|"+old.ID), book("2", 1900, "Hart, Johann|1850-1920|"+inUse.ID))
			for i, id := range []string{old.ID, inUse.ID}[:blocked] {
				o.block(id, true)
				o.open(fmt.Sprint(i + 1))
			}
			o.Authority = authoritytest.Load(t, t.TempDir(), old, inUse)
			o.update()
			o.want(want)
			o.open("1")
			o.want("opened 2010, blocked")
		})
	}
}

func TestALinkHidesNoBlockBehindOneThatIsOverridden(t *testing.T) {
	cause := "hartj is blocked, and the link would lift that: the title was opened despite the block of " + capek
	o := newOffice(t, indextest.SQLite(t), nil, book("1", 1900, "Čapek, Karel|1890-1938|"+capek, "Hart, J."))
	o.block(capek, true)
	o.open("1")
	o.block("hartj", true)
	ofPerson := personEdit{ID: "hartj", Link: capek}
	o.same(o.person(ofPerson), "1: "+cause)
	o.wantRefused(ofTitle(curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{
		{Who: "hartj", AuthorityID: capek},
	}}), cause)
	o.same(o.person(personEdit{ID: "hartj", Link: capek, PIDs: []string{"1"}}), "1: "+cause)
	o.want("blocked")

	o.open("1")
	o.same(o.person(ofPerson), "")
	o.want("opened 2010")
}

func TestABlockThatComesWithALinkIsNewToTheLinkedPersonsTitles(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), nil,
		book("1", 1900, "Čapek, Karel|1890-1938|"+capek), book("2", 1900, "Hart, J."))
	o.block(capek, true)
	o.open("1")
	o.person(personEdit{ID: "hartj", Link: capek, Blocked: yes})
	o.want("blocked, blocked")
}

func TestALinkLiftsNoBlockThatAnotherLinkLedTo(t *testing.T) {
	const id = "capekkarel1890"
	o := newOffice(t, indextest.SQLite(t), authoritytest.Load(t, t.TempDir(), peopletest.Persons...))
	o.block(capek, true)
	o.receive(book("1", 1900, "Čapek, Karel|1890-"))
	o.want("blocked")
	o.wantRefused(ofPeople(personEdit{ID: id, Link: wirth}), "the link would lift that")
	o.wantRefused(ofTitle(curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{{Who: id, AuthorityID: wirth}}}),
		"the link would lift that")
	o.person(personEdit{ID: id, Refuse: capek})
	o.want("waits 2061")
}

func TestAConfirmationOfANameWhoseNamesakeIsBlockedOpensNothing(t *testing.T) {
	o := newOffice(t, indextest.SQLite(t), authoritytest.Load(t, t.TempDir(), peopletest.Persons...),
		book("1", 1930, "Čapek, Karel"))
	o.block(capek, true)
	o.person(personEdit{ID: "capekkarel", Confirm: true})
	o.want("blocked")
}
