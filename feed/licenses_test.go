package feed

import (
	"bytes"
	"fmt"
	"maps"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
)

const (
	books = "simple-monographs?library=mzk"
	sets  = "sets?library=mzk"
)

func book(pid string, state index.State, licenses ...string) *index.Title {
	return title(pid, pid, "monograph", state, 1, licenses...)
}

func set(pid string, state index.State, licenses ...string) *index.Title {
	return title(pid, pid, "periodical", state, 1, licenses...)
}

// part is of the set whose pid is the first letter of its own.
func part(pid string, state index.State, licenses ...string) *index.Title {
	return title(pid, pid[:1], "periodicalvolume", state, 2, licenses...)
}

// granted gives a title its own licences in mzk.
func granted(t *index.Title, licenses ...string) *index.Title {
	t.SetAccess("mzk", index.Access{Grant: index.Grant{Own: licenses}})
	return t
}

// closedInKAPP gives a title the history of one that was open.
func closedInKAPP(t *index.Title) *index.Title {
	t.History = []index.HistoryEntry{{State: index.NoncontrolledPublic}, {State: t.State, User: "curator"}}
	return t
}

func TestCuratorsClosingOfAPartIsListedWhileASiblingWaits(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		var want []string
		for i, state := range curatorsClosings {
			pid := fmt.Sprint(i)
			indextest.Put(t, ix, set(pid, index.ParentOpen), part(pid+"a", state, "onsite"),
				part(pid+"b", index.ToControl))
			want = append(want, fmt.Sprintf("%s=(%sa=onsite)", pid, pid))
		}
		indextest.Put(t, ix, granted(set("d", index.ParentOpen), "public"), part("db", index.ToControl),
			granted(part("da", index.NoncontrolledPrivate, "onsite"), "public")) // the library may have permission
		wantSent(t, ix, sets+"&from=2027-01-02", want...)
		wantSent(t, ix, sets+"&from=2027-01-03")
	})
}

func TestParentKeepsWhatItHasUnlessPublicWouldReachAClosedPart(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		flagged := set("e", index.ParentClosed)
		flagged.SetAccess("mzk", index.Access{Grant: index.Grant{Flag: true, Inherited: []string{"dnntt"}}})
		flagged.SetAccess("nkp", index.Access{Grant: index.Grant{Own: []string{"onsite"}}})
		onceABook := func(pid string, state index.State) *index.Title {
			parent := granted(set(pid, state), "public")
			parent.Withdrawn = true
			return parent
		}
		indextest.Put(t, ix,
			granted(set("a", index.ParentClosed), "public", "dnnto"), part("a1", index.NoncontrolledPublic, "public"),
			granted(set("b", index.ParentClosed), "public", "dnnto"), part("b1", index.NoncontrolledPublic, "public"),
			part("b2", index.ControlledBlocked, "onsite"),
			granted(set("c", index.ParentClosed, "mzk_x"), "onsite"), part("c1", index.NoncontrolledPrivate, "onsite"),
			set("d", index.ParentClosed, "public"), part("d1", index.NoncontrolledPublic, "public"),
			flagged, part("e1", index.NoncontrolledPublic, "public"),
			onceABook("f", index.ParentOpen), part("f1", index.ToControl),
			onceABook("g", index.ParentClosed), part("g1", index.NoncontrolledPublic, "public"),
			granted(set("h", index.ControlledBlocked, "onsite"), "public"),
		)
		wantSent(t, ix, sets, "a=dnnto,public(a1=public)", "b=dnnto(b1=public b2=onsite)", "c=mzk_x,onsite(c1=onsite)",
			"d=(d1=public)", "e=dnntt(e1=public)", "f=()", "g=public(g1=public)", "h=onsite()")
	})
}

func TestUndecidedTitleIsNeverSentAsRemoveBoth(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, granted(set("s", index.ParentClosed), "public"))
		for i, state := range []index.State{"", index.Imported, index.ToControl, index.ForReview, "ODD"} {
			indextest.Put(t, ix, granted(book(fmt.Sprint("b", i), state, "mzk_x"), "public"),
				granted(part(fmt.Sprint("s", i), state), "public"))
		}
		indextest.Put(t, ix, book("new", "", "public"), book("bare", index.NoncontrolledPublic),
			part("s-reviewed", index.ForReview, "public"), book("contract", index.ControlledByContract, "mzk_x"))
		wantSent(t, ix, books, "contract=mzk_x")
		wantSent(t, ix, sets, "s=public()")
	})
}

func TestTitleClosedWithoutTheMarkIsListed(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix,
			closedInKAPP(book("a", index.ControlledPrivate, "onsite")),
			closedInKAPP(book("b", index.ForReview, "onsite")),
			granted(book("c", index.ForReview, "onsite"), "public"),
			granted(closedInKAPP(book("d", index.ToControl)), "public"),
			book("never-open", index.ForReview, "onsite"),

			set("p", index.ParentOpen), closedInKAPP(part("p1", index.ForReview, "onsite")),
			set("q", index.ParentOpen), granted(closedInKAPP(part("q1", index.ToControl)), "public"),
			set("r", index.ParentOpen),
			granted(closedInKAPP(part("r1", index.NoncontrolledPrivate, "onsite")), "public"),
			set("s", index.ParentOpen), part("s1", index.ForReview, "onsite"),
		)
		wantSent(t, ix, books, "a=onsite", "b=onsite", "c=onsite", "d=onsite")
		wantSent(t, ix, sets, "p=(p1=onsite)", "q=(q1=onsite)", "r=(r1=onsite)")
	})
}

func TestOpenOnlyIfBothStateAndLicenceSaySo(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, book("blocked", index.ControlledBlocked, "public"), book("odd", "ODD", "public"),
			book("private", index.NoncontrolledPrivate, "public"),
			granted(set("s", index.ParentOpen), "public"), part("s1", index.ControlledPrivate, "public", "mzk_x"))
		wantSent(t, ix, books, "blocked=onsite")
		wantSent(t, ix, sets, "s=(s1=mzk_x,onsite)")
	})
}

func TestTitleWithBothLicencesIsClosedByTakingBoth(t *testing.T) {
	ix := indextest.SQLite(t)
	both := func(t *index.Title) *index.Title { return granted(t, "public", "onsite") }
	indextest.Put(t, ix, both(book("blocked", index.ControlledBlocked, "onsite")),
		both(book("free", index.NoncontrolledPublic, "public")),
		both(book("permitted", index.NoncontrolledPrivate, "onsite")),
		both(set("s", index.ParentClosed)), part("s1", index.ControlledBlocked, "onsite"),
		both(set("t", index.ParentClosed)), part("t1", index.NoncontrolledPrivate, "onsite"))
	wantSent(t, ix, books, "blocked=", "free=public", "permitted=onsite")
	wantSent(t, ix, sets, "s=(s1=onsite)", "t=onsite(t1=onsite)")
}

func TestOpeningInKAPPIsNotSentAsAClosing(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		decided := func(t *index.Title, license string) *index.Title {
			text := fmt.Sprintf(`{"state":%q,"licenses":[%q]}`, t.State, license)
			t.History = []index.HistoryEntry{{State: t.State, Verbatim: text, ChosenLicenses: []string{license}}}
			return granted(t, "public")
		}
		indextest.Put(t, ix, decided(book("opened", index.ControlledPublic, "onsite"), "public"),
			decided(book("kept", index.ControlledPublic, "onsite"), "onsite"),
			granted(set("s", index.ParentClosed), "public"),
			decided(part("s1", index.ControlledPublic, "onsite"), "public"),
			granted(set("t", index.ParentClosed), "public", "onsite"),
			decided(part("t1", index.ControlledPublic, "onsite"), "public"),
			part("t2", index.NoncontrolledPrivate, "onsite"))
		wantSent(t, ix, books, "kept=onsite")
		wantSent(t, ix, sets, "s=public()", "t=onsite(t2=onsite)")
	})
}

func TestTitleThatWasTakenDownIsNotOpenedAgain(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		takenDown := func(t *index.Title, in index.State) *index.Title {
			t.Libraries = []string{"mzk", "nkp"}
			t.SetAccess("mzk", index.Access{Grant: index.Grant{Own: []string{"onsite"}}, ClosedIn: in})
			return t
		}
		indextest.Put(t, ix, takenDown(book("a", index.NoncontrolledPublic, "public"), index.NoncontrolledPublic),
			takenDown(book("decided", index.ControlledPublic, "public"), index.NoncontrolledPublic),
			set("s", index.ParentClosed),
			takenDown(part("s1", index.NoncontrolledPublic, "public"), index.NoncontrolledPublic))
		wantSent(t, ix, books, "decided=public")
		wantSent(t, ix, sets, "s=()")
		wantSent(t, ix, "simple-monographs?library=nkp", "a=public", "decided=public")
	})
}

func TestTitleThatIsGoneFromTheLibraryIsLeftOut(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		shared := func(t *index.Title) *index.Title {
			t.Libraries = []string{"mzk", "nkp"}
			return t
		}
		gone := func(t *index.Title) *index.Title {
			shared(t).SetAccess("mzk", index.Access{Gone: true})
			return t
		}
		goneFromAll := shared(book("all", index.ControlledBlocked, "onsite"))
		goneFromAll.Labels = []string{index.GoneLabel}
		indextest.Put(t, ix, goneFromAll, gone(book("one", index.ControlledBlocked, "onsite")),
			gone(set("g", index.ParentClosed)),
			shared(granted(set("s", index.ParentClosed), "public")),
			gone(part("s1", index.ControlledBlocked, "onsite")),
			shared(set("w", index.ParentOpen)), gone(part("w1", index.ControlledBlocked, "onsite")),
		)
		wantSent(t, ix, books)
		wantSent(t, ix, sets, "s=public()")
		wantSent(t, ix, "simple-monographs?library=nkp", "one=onsite")
		wantSent(t, ix, "sets?library=nkp", "g=()", "s=(s1=onsite)", "w=(w1=onsite)")
	})
}

func TestTitleThatCannotBeReadIsNeverSentAsOpen(t *testing.T) {
	const damaged = `{"pid":%q,"root_pid":%q,"model":%q,"state":%q,"assigned_licenses":[%q],` +
		`"digital_library":["mzk"],` +
		`"licenses_mzk":["public"],"last_year_death":[1900,1990]}`
	test := func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, set("s", index.ParentClosed), part("p1", index.NoncontrolledPublic, "public"))
		indextest.PutJSON(t, ix, index.Titles,
			fmt.Sprintf(damaged, "a", "a", index.Monograph, index.NoncontrolledPublic, "public"),
			fmt.Sprintf(damaged, "b", "b", index.Monograph, index.ControlledBlocked, "onsite"),
			fmt.Sprintf(damaged, "p", "p", index.Periodical, index.ParentClosed, ""),
			fmt.Sprintf(damaged, "s1", "s", index.PeriodicalVolume, index.NoncontrolledPublic, "public"),
		)
		wantSent(t, ix, books, "b=onsite")
		wantSent(t, ix, sets, "s=()")
	}
	t.Run("sqlite", func(t *testing.T) { test(t, indextest.SQLite(t)) })
	t.Run("solr", func(t *testing.T) {
		test(t, solrtest.NewWith(t, func(c index.Collection) solr.Configset {
			files := maps.Clone(solr.OwnConfigset(c))
			const field = `name="last_year_death"`
			several := []byte(field + ` multiValued="true"`)
			files["schema.xml"] = bytes.Replace(files["schema.xml"], []byte(field), several, 1)
			return files
		}).Index)
	})
}
