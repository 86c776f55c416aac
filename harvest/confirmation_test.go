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
	"volno/updater"
)

func (r *rig) updater() *updater.Updater {
	return &updater.Updater{
		Index: r.Index, Rules: r.Rules, MaxEarlyOpenings: 50, Authority: r.Authority, Now: r.Now, Log: r.Log,
	}
}

func (r *rig) update() {
	r.t.Helper()
	if _, err := r.updater().FullUpdate(r.t.Context(), updater.FullOptions{}); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) editPeople(edits ...curate.PersonEdit) curate.Outcome {
	r.t.Helper()
	service := curate.New(r.updater())
	outcome, err := service.EditPeople(r.t.Context(), service.Begin(index.SourceCommand, "jana"), edits)
	if err != nil {
		r.t.Fatal(err, outcome.Err())
	}
	return outcome
}

func (r *rig) edit(edits ...curate.Edit) {
	r.t.Helper()
	service := curate.New(r.updater())
	results, err := service.Edit(r.t.Context(), service.Begin(index.SourceConsole, "jana"), edits)
	if err != nil || results[0].Status != updater.Updated {
		r.t.Fatal(err, results)
	}
}

// confirm opens the titles of someone who died in 1940.
func (r *rig) confirm(id string) {
	r.t.Helper()
	if outcome := r.editPeople(curate.PersonEdit{ID: id, Death: new(1940), Confirm: true}); outcome.Opened == 0 {
		r.t.Fatalf("got %+v", outcome)
	}
}

// wantWithdrawnFor takes no name for a confirmation that stands.
func (r *rig) wantWithdrawnFor(pid, name string) {
	r.t.Helper()
	title := r.title(pid)
	if name == "" {
		r.want(pid, "1940 NONCONTROLLED_PUBLIC", title.DeathYear, title.State)
		return
	}
	var reasons []string
	for _, entry := range title.History {
		if change, found := entry.Change(index.FieldDeathYear); found && change.To == nil {
			reasons = append(reasons, strings.TrimPrefix(entry.Reason, index.ReasonRespelt.String()+"; "))
		}
	}
	r.want(pid, "0 TO_CONTROL false [the confirmed death no longer covers everyone who counts: "+name+"]",
		title.DeathYear, title.State, title.IsPublic(), reasons)
}

// bookOf1930 takes names that are joined by semicolons.
func bookOf1930(pid, names string) standin.Item {
	item := book(pid, "")
	item.MODS = peopletest.MODS("1930", strings.Split(names, ";")...)
	return item
}

// recataloguing is the names that a confirmed book now has, and the one that its confirmation does not cover.
type recataloguing struct{ now, withdrawnFor string }

func (r *rig) wantAfterRecataloguing(library *standin.Library, cases map[string]recataloguing) {
	r.t.Helper()
	for pid, c := range cases {
		library.Put(justEdited(bookOf1930(pid, c.now)))
	}
	r.harvest()
	r.update()
	for pid, c := range cases {
		r.wantWithdrawnFor(pid, c.withdrawnFor)
	}
}

func TestAConfirmationCoversNobodyWhomAHarvestAdds(t *testing.T) {
	const hart, printer = "Hartman, Jan|1870-", "Malý, Petr|||prt"
	cases := map[string]recataloguing{
		"added":           {hart + ";" + printer + ";Nová, Lada|||trl", "Nová, Lada"},
		"a guessed death": {hart + ";Čapek, Karel", "Čapek, Karel"},
		"a namesake":      {hart + ";Hartman, Jan", "Hartman, Jan"},
		"another role":    {hart + ";Malý, Petr|||ill", "Malý, Petr"},
		"replaced":        {"Horák, Jan|1870-", "Horák, Jan"},
		"a son":           {"Hartman, Jan|1900-", "Hartman, Jan"},
		"dead":            {hart + ";Čapek, Karel|1890-", ""},
		"another printer": {hart + ";Velký, Petr|||prt", ""},
		"a typo":          {"Hartmann, Jan|1870-", ""},
		"an initial":      {"Hartman, J.", ""},
		"given an id":     {hart + "|jk09999999", ""},
		"a second name":   {"Hartman, Jan Josef|1870-", ""},
	}
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
		library := r.library("mzk", largePages)
		for pid := range cases {
			library.Put(bookOf1930(pid, hart+";"+printer))
		}
		r.harvest()
		r.confirm("hartmanjan1870")
		r.wantAfterRecataloguing(library, cases)
	})
}

func TestAConfirmationCoversNobodyWhomTheBibliographyAdds(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil)
		for _, pid := range []string{"1", "2"} {
			item := book(pid, "")
			item.MODS = standin.Record{
				Issued: "1930", CCNB: "cnb" + pid, People: []standin.Person{{Name: "Hart, Jan"}},
			}.MODS()
			library.Put(item)
		}
		r.harvest()
		r.confirm("hartjan")
		hart := authority.Credit{Name: "Hart, Jan", ID: "jk09999999"}
		translator := authority.Credit{Name: "Nová, Lada", ID: peopletest.Nova.ID, Roles: []string{"trl"}}
		r.Authority = authoritytest.Load(t, r.Home,
			authoritytest.Book{CCNB: "cnb1", Credits: []authority.Credit{hart, translator}},
			authoritytest.Book{CCNB: "cnb2", Credits: []authority.Credit{hart}})
		r.update()
		r.wantWithdrawnFor("1", "Nová, Lada")
		r.wantWithdrawnFor("2", "")
	})
}

func TestAYearThatIsTypedAfterAWithdrawalStays(t *testing.T) {
	const hart, withTranslator = "Hartman, Jan|1870-", "Hartman, Jan|1870-;Nová, Lada|||trl"
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil, bookOf1930("in Volno", hart), bookOf1930("in KAPP", hart))
		r.harvest()
		r.confirm("hartmanjan1870")
		library.Put(justEdited(bookOf1930("in Volno", withTranslator)))
		library.Put(justEdited(bookOf1930("in KAPP", withTranslator)))
		r.harvest()
		r.update()
		r.wantWithdrawnFor("in Volno", "Nová, Lada")

		r.edit(curate.Edit{PID: "in Volno", DeathYear: new(1940)})
		typed := r.title("in KAPP")
		typed.DeathYear = 1940
		indextest.Put(t, r.Index, typed)
		r.update()
		r.wantWithdrawnFor("in Volno", "")
		r.wantWithdrawnFor("in KAPP", "")
	})
}

func TestAConfirmationCoversNobodyWhomACorrectedEntryComesToStandFor(t *testing.T) {
	const hart, printer = "Hartman, Jan|1870-", "Malý, Petr|||prt"
	cases := map[string]recataloguing{
		"another role": {hart + ";Malý, Petr|||ill", "Malý, Petr"},
		"a son":        {"Hartman, Jan|1900-;" + printer, "Hartman, Jan"},
		"given an id":  {hart + "|jk09999999;" + printer, ""},
	}
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", largePages)
		for pid := range cases {
			library.Put(bookOf1930(pid, hart+";"+printer))
		}
		r.harvest()
		for pid := range cases {
			r.edit(curate.Edit{PID: pid, Contributors: []curate.ContributorEdit{
				{Who: "malypetr", Birth: new(1880)}, {Who: "hartmanjan1870", Roles: &[]string{"aut"}},
			}})
		}
		r.confirm("hartmanjan1870")
		r.wantAfterRecataloguing(library, cases)
	})
}

// KAPP's harvester and its pages leave no entry in the history.
func TestAConfirmationCoversNobodyWhomAnotherProgramAdds(t *testing.T) {
	const hart = "Hartman, Jan|1870-"
	translator := peopletest.Contributors("Nová, Lada|||trl")
	onEachStore(t, func(t *testing.T, r *rig) {
		r.library("mzk", nil, bookOf1930("harvester", hart), bookOf1930("pages", hart), bookOf1930("same", hart))
		r.harvest()
		r.confirm("hartmanjan1870")
		harvested, edited := r.title("harvester"), r.title("pages")
		harvested.Catalogued = append(harvested.Catalogued, translator...)
		edited.Curated = translator
		indextest.Put(t, r.Index, harvested, edited)
		r.update()
		r.wantWithdrawnFor("harvester", "Nová, Lada")
		r.wantWithdrawnFor("pages", "Nová, Lada")
		r.wantWithdrawnFor("same", "")
	})
}

func TestAConfirmationWaitsForThePeopleOfAnIndexThatIsBeingImported(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	r.library("mzk", nil, bookOf1930("1", "Hartman, Jan|1870-"))
	r.harvest()
	r.confirm("hartmanjan1870")
	confirmed := r.title("1")
	r.Index = indextest.SQLite(t)
	indextest.Put(t, r.Index, confirmed)
	r.update()
	r.wantWithdrawnFor("1", "")
}

func TestAnAcceptedNamesakeHidesNobodyWhomTheLibraryIdentifies(t *testing.T) {
	const capek = "Čapek, Karel"
	cases := map[string]recataloguing{
		"another birth": {capek + "|1905-", capek},
		"another id":    {capek + "||jk09999999", capek},
		"his years":     {capek + "|1890-1938", ""},
		"his id":        {capek + "||" + peopletest.Capek.ID, ""},
	}
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
		library := r.library("mzk", largePages)
		for pid := range cases {
			library.Put(bookOf1930(pid, capek))
		}
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: peopletest.Capek.ID, Death: new(1940)})
		r.editPeople(curate.PersonEdit{ID: "capekkarel", Confirm: true})
		r.wantAfterRecataloguing(library, cases)
		for _, pid := range []string{"his years", "his id"} {
			contributors, _ := r.title(pid).Contributors()
			r.want(pid, "1", len(contributors))
		}
	})
}

func TestAConfirmationEndsWhenNobodyCounts(t *testing.T) {
	const hart = "Hartman, Jan|1870-"
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil, bookOf1930("library", hart), bookOf1930("KAPP", hart))
		r.harvest()
		r.confirm("hartmanjan1870")
		library.Put(justEdited(bookOf1930("library", hart+"||dte")))
		r.harvest()
		edited := r.title("KAPP")
		edited.Curate("hartmanjan1870").Removed = true
		indextest.Put(t, r.Index, edited)
		r.update()
		for _, pid := range []string{"library", "KAPP"} {
			r.want(pid, "0 TO_CONTROL", r.title(pid).DeathYear, r.title(pid).State)
		}
	})
}

func TestAConfirmationOutlastsItsLabel(t *testing.T) {
	const hart, withTranslator = "Hartman, Jan|1870-", "Hartman, Jan|1870-;Nová, Lada|||trl"
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil, bookOf1930("in KAPP", hart), bookOf1930("typed", hart))
		r.harvest()
		r.confirm("hartmanjan1870")
		r.edit(curate.Edit{PID: "typed", DeathYear: new(1940)})
		tidied := r.title("in KAPP")
		tidied.Labels = nil
		indextest.Put(t, r.Index, tidied)
		r.wantAfterRecataloguing(library, map[string]recataloguing{
			"in KAPP": {withTranslator, "Nová, Lada"}, "typed": {withTranslator, ""},
		})
	})
}

func TestAnAcceptedNamesakeHidesNobodyWhomTheBibliographyIdentifies(t *testing.T) {
	const capek = "Čapek, Karel"
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
		library := r.library("mzk", nil)
		for _, pid := range []string{"1", "2"} {
			item := book(pid, "")
			item.MODS = standin.Record{
				Issued: "1930", CCNB: "cnb" + pid, People: []standin.Person{{Name: capek}},
			}.MODS()
			library.Put(item)
		}
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: peopletest.Capek.ID, Death: new(1940)})
		r.editPeople(curate.PersonEdit{ID: "capekkarel", Confirm: true})
		another := authority.Credit{Name: capek, Dates: "1905-", ID: "jk09999999"}
		r.Authority = authoritytest.Load(t, r.Home,
			authoritytest.Book{CCNB: "cnb1", Credits: []authority.Credit{another}},
			authoritytest.Book{CCNB: "cnb2", Credits: []authority.Credit{{Name: capek, ID: peopletest.Capek.ID}}})
		r.update()
		r.wantWithdrawnFor("1", capek)
		r.wantWithdrawnFor("2", "")

		r.edit(curate.Edit{PID: "1", Contributors: []curate.ContributorEdit{{Who: "jk09999999", Removed: new(true)}}})
		r.editPeople(curate.PersonEdit{ID: peopletest.Capek.ID, Confirm: true})
		r.update()
		r.wantWithdrawnFor("1", "")
	})
}
