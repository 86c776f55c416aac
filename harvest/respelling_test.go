package harvest

import (
	"strings"
	"testing"

	"volno/authority"
	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
	"volno/people/peopletest"
)

func TestARespeltNameKeepsWhatCuratorsFoundOut(t *testing.T) {
	cases := map[string]struct{ before, now, want string }{
		"blocked, and given a death": {"Hart, Jan|1840-", "Hart, Jan|1840-1920", "CONTROLLED_BLOCKED 2"},
		"blocked, and given an id":   {"Malý, Petr", "Malý, Petr|1840-1920|jk09999999", "CONTROLLED_BLOCKED 2"},
		"blocked, but no author":     {"Hart, Jan|1840-", "Velký, Josef|1840-1920", "NONCONTROLLED_PUBLIC 1"},
		"dead, and respelt":          {"Horák, Jan|1850-", "Horak, Jan Josef|1850-", "NONCONTROLLED_PRIVATE 2"},
		"dead, as the record says":   {"Horák, Jan|1850-", "Horák, Jan|1850-1961", "NONCONTROLLED_PRIVATE 2"},
		"only respelt":               {"Starý, Jan|1840-", "Starý, Jan|1840-1920", "NONCONTROLLED_PUBLIC 1"},
	}
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", largePages)
		for pid, c := range cases {
			library.Put(bookBy(pid, c.before))
		}
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: "hartjan1840", Blocked: new(true)},
			curate.PersonEdit{ID: "malypetr", Blocked: new(true)},
			curate.PersonEdit{ID: "horakjan1850", Death: new(1961)})
		for pid, c := range cases {
			library.Put(justEdited(bookBy(pid, c.now)))
		}
		r.harvest()
		r.update()
		for pid, c := range cases {
			r.want(pid, c.want, r.title(pid).State, len(r.title(pid).Inputs().Credits))
		}

		r.editPeople(curate.PersonEdit{ID: "hartjan1840", Blocked: new(false)})
		r.want("unblocked", string(index.NoncontrolledPublic), r.title("blocked, and given a death").State)
	})
}

// withNamePart adds to the name of a book's author something that KAPP leaves out of their id.
func withNamePart(item standin.Item, part string) standin.Item {
	item.MODS = strings.Replace(item.MODS, "</name>", part+"</name>", 1)
	return item
}

func TestARespeltNameKeepsWhatWasEnteredUnderKAPPsID(t *testing.T) {
	const junior = `<namePart type="termsOfAddress">ml.</namePart>`
	onEachStore(t, func(t *testing.T, r *rig) {
		indextest.PutPeople(t, r.Index,
			&index.Person{ID: "horakjan1850", Full: "Horák, Jan", DeathYear: 1961, ModifiedBy: []string{"petr"}})
		library := r.library("mzk", nil, withNamePart(bookBy("1", "Horák, Jan|1850-"), junior))
		r.harvest()
		r.want("at first", "2032", r.title("1").ReleaseYear)
		library.Put(justEdited(bookBy("1", "Horák, Jan Josef|1850-")))
		r.harvest()
		r.update()
		r.want("respelt", "2032 NONCONTROLLED_PRIVATE", r.title("1").ReleaseYear, r.title("1").State)
	})
}

func TestAnOldRecordDoesNotHideWhatTheCatalogueNowSays(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		indextest.PutPeople(t, r.Index,
			&index.Person{ID: "horakjan", Full: "Horák, Jan", DeathYear: 1930, ModifiedBy: []string{"petr"}})
		library := r.library("mzk", nil, bookBy("1", "Horák, Jan"))
		r.harvest()
		const dated = "<displayForm>Horák, Jan, 1880-</displayForm>"
		library.Put(justEdited(withNamePart(bookBy("1", "Horák, Jan"), dated)))
		r.harvest()
		r.update()
		title := r.title("1")
		r.want("born in 1880", "2051 false", title.ReleaseYear, title.IsPublic())
	})
}

func TestARespeltNameKeepsADeathThatALinkOrAMergeGaveIt(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
		library := r.library("mzk", largePages, bookBy("linked", "Virt, Zdenko|činný 1900"),
			bookBy("merged", "Horák, Jan|1850-"), bookBy("other", "Horák, Johann|1850-1961"))
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: "virtzdenkocinny1900", Link: peopletest.Wirth.ID},
			curate.PersonEdit{ID: "horakjan1850", MergeInto: "horakjohann18501961"})
		library.Put(justEdited(bookBy("linked", "Virt, Z.|činný 1900")))
		library.Put(justEdited(bookBy("merged", "Horák, Jan Josef|1850-")))
		r.harvest()
		r.update()
		for _, pid := range []string{"linked", "merged"} {
			r.want(pid, "2032 NONCONTROLLED_PRIVATE", r.title(pid).ReleaseYear, r.title(pid).State)
		}
	})
}

// recatalogue has a library give a book of 1900 each of some names in turn.
func (r *rig) recatalogue(library *standin.Library, names ...string) {
	r.t.Helper()
	for _, name := range names {
		library.Put(justEdited(bookBy("1", name)))
		r.harvest()
	}
}

func TestAFindingOutlastsSeveralCorrections(t *testing.T) {
	const hart, id = "Hart, Jan|1850-", "hartjan1850"
	const printer, other = "Hart, Jan||jk09999998|prt", "jk09999999"
	dead := func(id string) curate.PersonEdit { return curate.PersonEdit{ID: id, Death: new(1961)} }
	relinked := []curate.PersonEdit{{ID: "jk09999998", Link: other}, dead(other)}
	for name, c := range map[string]struct {
		before string
		edits  []curate.PersonEdit
		later  []string
	}{
		"the death comes and goes": {hart, []curate.PersonEdit{dead(id)}, []string{hart + "1961", "Hart, Jan"}},
		"and so for a bare name": {
			"Hart, Jan", []curate.PersonEdit{dead("hartjan")}, []string{hart + "1961", "Hart, J."},
		},
		"a printer is the author":    {hart + "||prt", []curate.PersonEdit{dead(id)}, []string{"Hart, J.|1850-"}},
		"a linked printer is":        {printer, relinked, []string{"Hart, J.|1850-"}},
		"and gets the old name back": {printer, relinked, []string{"Hart, J.|||prt", "Hart, Jan||jk09999998|aut"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, indextest.SQLite(t))
			library := r.library("mzk", nil)
			r.recatalogue(library, c.before)
			for _, edit := range c.edits {
				r.editPeople(edit)
			}
			r.recatalogue(library, c.later...)
			r.update()
			r.want("in the end", "2032 false", r.title("1").ReleaseYear, r.title("1").IsPublic())
		})
	}
}

func TestAnOldRecordKeepsItsBlockBesideOneThatIsLifted(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	library := r.library("mzk", nil, bookBy("2", "Hart, J.|1850-"))
	r.recatalogue(library, "Hart, Jan|1850-")
	r.editPeople(curate.PersonEdit{ID: "hartjan1850", Blocked: new(true)},
		curate.PersonEdit{ID: "hartj1850", Blocked: new(true)})
	r.recatalogue(library, "Hart, J.|1850-")
	r.editPeople(curate.PersonEdit{ID: "hartj1850", Blocked: new(false)})
	r.want("the states", "CONTROLLED_BLOCKED NONCONTROLLED_PUBLIC", r.title("1").State, r.title("2").State)
}

func TestALinkLeavesAnOldRecordItsBlock(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	library := r.library("mzk", nil)
	r.recatalogue(library, "Hart, Jan|1850-")
	r.editPeople(curate.PersonEdit{ID: "hartjan1850", Link: "jk09999998"})
	r.editPeople(curate.PersonEdit{ID: "hartjan1850", Blocked: new(true)})
	r.recatalogue(library, "Hart, J.")
	r.editPeople(curate.PersonEdit{ID: "hartjan1850", Link: "jk09999999"})
	r.want("linked anew", string(index.ControlledBlocked), r.title("1").State)
}

func TestAHarvestLinksAMergedRecordAsTheOneThatStandsForIt(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
	library := r.library("mzk", nil, bookBy("2", "Virt, Zdenko|činný 1900"))
	r.harvest()
	r.editPeople(curate.PersonEdit{ID: "virtzdenkocinny1900", MergeInto: peopletest.Wirth.ID})
	r.recatalogue(library, "Virt, Zdenko|činný 1900")
	r.want("a new title", "2032 false", r.title("1").ReleaseYear, r.title("1").IsPublic())
}

func TestAFindingFollowsSomeoneWhoHoldsNoRightsUntilTheyDo(t *testing.T) {
	const printer, respelt, author = "Hart, Jan|1850-||prt", "Hart, J.|1850-||prt", "Hart, J.|1850-||aut"
	correct := func(r *rig, edit curate.ContributorEdit) {
		r.edit(curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{edit}})
	}
	for name, story := range map[string]func(r *rig, recatalogue func(...string)){
		"by the library": func(_ *rig, recatalogue func(...string)) { recatalogue(respelt, author) },
		"an author again": func(_ *rig, recatalogue func(...string)) {
			recatalogue("Hart, Jan|1850-", respelt, "Hart, Jan Josef|1850-||own", author)
		},
		"under the old name": func(_ *rig, recatalogue func(...string)) {
			recatalogue(respelt, "Hart, Jan|1850-||own", "Hart, Jan|1850-||aut")
		},
		"by a curator": func(r *rig, recatalogue func(...string)) {
			recatalogue(respelt)
			correct(r, curate.ContributorEdit{Who: "hartj1850", Roles: &[]string{"ill"}})
		},
		"after a curator gave another role": func(r *rig, recatalogue func(...string)) {
			correct(r, curate.ContributorEdit{Who: "hartjan1850", Roles: &[]string{"own"}})
			recatalogue("Hart, Jan|1850-||aut")
		},
		"after a removal": func(r *rig, recatalogue func(...string)) {
			correct(r, curate.ContributorEdit{Who: "hartjan1850", Removed: new(true)})
			recatalogue("Hart, Jan")
			correct(r, curate.ContributorEdit{Who: "hartjan", Removed: new(false)})
		},
	} {
		for want, finding := range map[index.State]curate.PersonEdit{
			index.ControlledBlocked:    {ID: "hartjan1850", Blocked: new(true)},
			index.NoncontrolledPrivate: {ID: "hartjan1850", Death: new(1961)},
		} {
			t.Run(name+" "+string(want), func(t *testing.T) {
				r := newRig(t, indextest.SQLite(t))
				library := r.library("mzk", nil)
				r.recatalogue(library, printer)
				r.editPeople(finding)
				story(r, func(names ...string) { r.recatalogue(library, names...) })
				r.update()
				r.want("in the end", string(want), r.title("1").State)
			})
		}
	}
}

func TestAPrinterWhoIsRespeltKeepsTheBlockOfTheirAuthorityRecord(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
	library := r.library("mzk", nil)
	r.recatalogue(library, "Čapek, Karel|1890-||prt")
	r.editPeople(curate.PersonEdit{ID: peopletest.Capek.ID, Blocked: new(true)})
	r.recatalogue(library, "Čapek, K.|||prt")
	r.update()
	r.want("as a printer", string(index.NoncontrolledPublic), r.title("1").State)
	r.recatalogue(library, "Čapek, K.")
	r.update()
	r.want("as the author", string(index.ControlledBlocked), r.title("1").State)
}

func TestAFindingOutlastsTheLinkThatLedToIt(t *testing.T) {
	const id = "jk09999999"
	hart := authority.Credit{Name: "Hart, Jan", ID: id}
	for want, finding := range map[index.State]curate.PersonEdit{
		index.ControlledBlocked: {ID: id, Blocked: new(true)}, index.NoncontrolledPrivate: {ID: id, Death: new(1961)},
	} {
		r := newRig(t, indextest.SQLite(t))
		library := r.library("mzk", largePages)
		catalogue := func(pid, ccnb string) {
			item := book(pid, "")
			item.MODS = standin.Record{Issued: "1900", CCNB: ccnb, People: []standin.Person{{Name: hart.Name}}}.MODS()
			library.Put(justEdited(item))
		}
		r.Authority = authoritytest.Load(t, r.Home, authoritytest.Book{CCNB: "cnb1", Credits: []authority.Credit{hart}},
			authoritytest.Book{CCNB: "cnb2", Credits: []authority.Credit{hart}})
		catalogue("by the bibliography", "cnb1")
		catalogue("by the library", "cnb2")
		r.harvest()
		r.editPeople(finding)
		authoritytest.Load(t, r.Home, authoritytest.Book{CCNB: "cnb2", Credits: []authority.Credit{hart}})
		catalogue("by the library", "")
		r.harvest()
		r.update()
		for _, title := range indextest.All(t, r.Index) {
			r.want("dropped "+title.PID, string(want), title.State)
		}
	}
}

func TestTheBibliographyGivesRightsToAPrinterOfTheRecord(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	translator := authority.Credit{Name: "Wirth, Zdeněk", Dates: "1878-1961", ID: "jk09999999", Roles: []string{"trl"}}
	r.Authority = authoritytest.Load(t, r.Home,
		authoritytest.Book{CCNB: "cnb1", Credits: []authority.Credit{translator}})
	library := r.library("mzk", nil)
	for _, id := range []string{"", translator.ID} {
		item := book("as:"+id, "")
		printer := standin.Person{Name: translator.Name, ID: id, Role: "prt"}
		item.MODS = standin.Record{Issued: "1900", CCNB: "cnb1", People: []standin.Person{printer}}.MODS()
		library.Put(item)
	}
	r.harvest()
	r.want("closed", "[as: as:jk09999999]", r.pids(index.Filter{ReleaseFrom: 2032}))
	r.Authority = nil
	if err := RequestReread(t.Context(), r.Home); err != nil {
		t.Fatal(err)
	}
	r.want("read again without the file", "2 0 0", r.mustReread())
}
