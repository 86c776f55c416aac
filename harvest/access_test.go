package harvest

import (
	"net/http"
	"testing"
	"time"

	"volno/config"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
)

func (r *rig) change(source index.Source, pid string, change func(*index.Draft) error) {
	r.t.Helper()
	done, err := r.Index.ModifyTitles(r.t.Context(), index.NewAction(source, "jana", time.Now), []string{pid}, change)
	if err != nil || done[0].Err != nil || r.Index.Commit(r.t.Context(), index.Titles) != nil {
		r.t.Fatal(err, done)
	}
}

func (r *rig) disputed() []string { return r.pids(index.Filter{Gaps: []index.Gap{index.Disputed}}) }

func licensed(item standin.Item, licenses ...string) standin.Item {
	item.Licenses = licenses
	return item
}

func setLicenses(library *standin.Library, pid string, licenses ...string) {
	library.Edit(pid, func(item *standin.Item) {
		item.Licenses = licenses
		item.Indexed = time.Now()
	})
}

func TestInheritedLicensesAreToldFromOwn(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.library("mzk", nil, licensed(book("set", "1990"), "public"), unit("a", "set", "1990"),
			licensed(unit("b", "set", "1990"), "public"))
		r.harvest()
		r.want("a", "[onsite public] {[onsite] [public] false}",
			r.title("a").LibraryLicenses["mzk"], r.title("a").Access("mzk").Grant)
		r.want("b", "{[public] [public] false}", r.title("b").Access("mzk").Grant)
		r.want("disputed", "[a b]", r.disputed())
	})
}

func TestFlagCountsOnlyBefore71(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	free, protected := licensed(book("free", "1850")), book("protected", "1990")
	free.Accessibility = "public"
	protected.Accessibility = "public"
	library := r.library("mzk", nil, free, protected)
	library.SetVersion(standin.Version70)
	r.harvest()
	r.want("on 7.0", "[public] [onsite public] [protected]", r.title("free").Licenses, r.title("protected").Licenses,
		r.disputed())

	library.SetVersion(standin.Version71)
	r.harvest()
	r.want("on 7.1", "open [onsite] []", r.title("free").Gap("mzk"), r.title("protected").Licenses, r.disputed())
}

func TestGoneFromOneLibraryOfTwo(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		items := append(books(6), book("free", "1850"))
		library := r.library("mzk", largePages, items...)
		r.library("nkp", largePages, items[6])
		r.harvest()
		library.Remove("free")
		r.skipped = week
		r.harvest()
		listings, err := r.Index.Listings().Get(t.Context(), []string{"free"})
		r.want("gone", "[mzk] <nil> [] [free]", listings["free"].GoneFrom, err,
			r.pids(index.Filter{Library: "mzk", Gaps: index.Gaps}),
			r.pids(index.Filter{Library: "nkp", Gaps: index.Gaps}))

		library.Put(justEdited(items[6]))
		r.harvest()
		r.want("back", "[]", r.title("free").GoneFrom())
	})
}

func TestTakedownIsDisputedUntilACuratorDecides(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		pids := []string{"decided", "kapp", "reopened", "stays"}
		library := r.library("mzk", nil, book("never open", "1850"), licensed(book("protected", "1990"), "public"))
		for _, pid := range pids {
			library.Put(licensed(book(pid, "1850"), "public"))
		}
		r.harvest()
		open := func(t *index.Draft) error { return r.Rules.Decide(t, index.ControlledPublic, "free", nil) }
		r.change(index.SourceConsole, "kapp", open)
		for _, pid := range append(pids, "protected") {
			setLicenses(library, pid, "onsite")
		}
		r.harvest()
		r.want("closed by hand", "[decided kapp reopened stays]", r.disputed())

		r.change(index.SourceConsole, "decided", open)
		r.want("at once", "[kapp reopened stays] open", r.disputed(), r.title("decided").Gap("mzk"))
		r.change(index.SourceImport, "kapp", func(t *index.Draft) error {
			t.History = append(t.History, index.HistoryEntry{Date: time.Now(), State: t.State, User: "jana"})
			return nil
		})
		setLicenses(library, "reopened", "public")
		r.harvest()
		r.want("later", "[stays] open", r.disputed(), r.title("kapp").Gap("mzk"))
	})
}

func TestWhatKAPPOnceOpenedIsNotDisputed(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.library("mzk", nil, licensed(book("p", "1990"), "public"))
		indextest.Put(t, r.Index, &index.Title{
			PID: "p", State: index.ToControl,
			History: []index.HistoryEntry{{State: index.NoncontrolledPublic}, {State: index.ToControl}},
		})
		r.harvest()
		r.want("gaps", "[] [p]", r.disputed(), r.pids(index.Filter{Gaps: []index.Gap{index.ToClose}}))
	})
}

func TestListingDoesNotReplaceALaterReadBack(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	library := r.library("mzk", nil, book("free", "1850"))
	r.harvest()
	library.Put(justEdited(book("free", "1851")))
	library.SetFault(func(_ http.ResponseWriter, _ *http.Request, request standin.Request) bool {
		if request.PID == "free" { // between the listing and the write
			time.Sleep(2 * time.Millisecond) // a history's times are in milliseconds
			r.change(index.SourcePublish, "free", func(t *index.Draft) error {
				t.SetAccess("mzk", index.Access{Grant: index.Grant{Own: []string{"public"}}})
				t.RecordGrant("mzk", []string{"onsite"}, []string{"public"}, "")
				return nil
			})
		}
		return false
	})
	r.harvest()
	r.want("an older listing", "1851 [public]", r.title("free").IssuedYear, r.title("free").Licenses)
	r.harvest()
	r.want("a library that is late to show it", "[public]", r.title("free").Licenses)

	setLicenses(library, "free", "onsite")
	r.harvest()
	r.want("a newer change", "[onsite] [free]", r.title("free").Licenses, r.disputed())
}

func TestReaderURLs(t *testing.T) {
	r := newRig(t, indextest.SQLite(t))
	r.library("said", nil).ClientURL = "https://reader.example/said/"
	r.library("set", func(i *config.Instance) { i.ClientURL = "https://set.example" }).ClientURL = "https://old.example"
	r.library("script", nil).ClientURL = "javascript://reader.example/%0Aalert(1)"
	r.harvest()
	address, err := ReadReaderURLs(t.Context(), r.Home, r.Instances)
	r.want("addresses", "https://reader.example/said/uuid/uuid:a%3Fb https://set.example/uuid/uuid:a true true <nil>",
		address("said", "uuid:a?b"), address("set", "uuid:a"),
		address("script", "p") == "", address("x", "p") == "", err)
}
