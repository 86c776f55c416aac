package backup

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"volno/config"
	"volno/index"
	"volno/index/indextest"
	"volno/index/solr/solrtest"
	"volno/updater"
	"volno/workflow"
)

// library is a site whose index a test works on between a backup and its restore.
type library struct {
	Site
	t    *testing.T
	solr index.Index
}

type unclosed struct{ index.Store }

func (unclosed) Close() error { return nil }

func onEachStore(t *testing.T, test func(*library)) {
	t.Run("sqlite", func(t *testing.T) { test(&library{Site: newSite(t), t: t}) })
	t.Run("solr", func(t *testing.T) {
		cores := solrtest.New(t)
		l := &library{newSite(t), t, cores.Index}
		l.Config.Solr.URL = cores.URL
		l.OpenSolr = func(config.Solr) (index.Store, error) { return unclosed{indextest.Store(cores.Index)}, nil }
		test(l)
	})
}

// work runs a full update after it.
func (l *library) work(do func(index.Index)) {
	l.t.Helper()
	run := func(ix index.Index) {
		do(ix)
		u := &updater.Updater{Index: ix, Rules: workflow.DefaultRules, Now: time.Now,
			Log: slog.New(slog.DiscardHandler)}
		_, err := u.FullUpdate(l.t.Context(), updater.FullOptions{ApproveOpenings: true})
		must(l.t, err)
	}
	if l.OpenSolr != nil {
		run(l.solr)
	} else {
		withIndex(l.t, l.Site, run)
	}
}

func (l *library) restore(archive []byte, approve bool) *Changes {
	l.t.Helper()
	options := RestoreOptions{Replace: true, ApproveOpenings: approve, User: "petr"}
	restored, err := l.Restore(l.t.Context(), bytes.NewReader(archive), options)
	must(l.t, err)
	return restored.Changes
}

// wantStates looks after a full update, which is what would open a book.
func (l *library) wantStates(want string) {
	l.t.Helper()
	l.work(func(index.Index) {})
	l.work(func(ix index.Index) {
		var states []string
		for _, title := range indextest.All(l.t, ix) {
			states = append(states, title.PID+":"+string(title.State))
		}
		if got := strings.Join(states, " "); got != want {
			l.t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func book(pid, person string, death int) *index.Title {
	return &index.Title{
		PID: pid, RootTitle: "Book", Model: index.Monograph, IssuedYear: 1900, Libraries: []string{"mzk"},
		Catalogued: []index.Contributor{{ID: person, Full: person, Dates: "1860-", BirthYear: 1860, DeathYear: death}},
	}
}

func (l *library) editPerson(ix index.Index, id string, change func(*index.PersonDraft)) {
	_, err := ix.ModifyPeople(l.t.Context(), indextest.Action(), []string{id}, func(p *index.PersonDraft) error {
		change(p)
		return nil
	})
	must(l.t, err)
}

func (l *library) editTitle(ix index.Index, pid string, change func(*index.Draft) error) {
	done, err := ix.ModifyTitles(l.t.Context(), indextest.Action(), []string{pid}, change)
	must(l.t, err)
	must(l.t, done[0].Err)
}

func decide(state index.State) func(*index.Draft) error {
	return func(t *index.Draft) error { return workflow.DefaultRules.Decide(t, state, "research", nil) }
}

func died(year int) func(*index.PersonDraft) {
	return func(p *index.PersonDraft) {
		p.DeathYear = year
		p.DeathByCurator = true
	}
}

func TestRestoreOpensNothingThatWasClosedThroughAPerson(t *testing.T) {
	onEachStore(t, func(l *library) {
		l.work(func(ix index.Index) {
			indextest.Put(l.t, ix, book("blocked", "p1", 1920), book("later death", "p2", 1920),
				book("wrong", "p3", 1990))
			indextest.PutPeople(l.t, ix, &index.Person{ID: "p1"}, &index.Person{ID: "p2"})
		})
		archive := archiveOf(l.t, l.Site)
		l.work(func(ix index.Index) {
			indextest.Put(l.t, ix, book("new", "p2", 1920))
			l.editPerson(ix, "p1", func(p *index.PersonDraft) { p.BlockedBy = "jana" })
			l.editPerson(ix, "p2", died(1990))
			l.editPerson(ix, "p3", died(1920)) // a record that the archive lacks
		})
		l.wantStates("blocked:CONTROLLED_BLOCKED later death:NONCONTROLLED_PRIVATE new:NONCONTROLLED_PRIVATE " +
			"wrong:NONCONTROLLED_PUBLIC")

		changes := l.restore(archive, false)
		const safe = "blocked:CONTROLLED_BLOCKED later death:FOR_REVIEW new:FOR_REVIEW wrong:NONCONTROLLED_PRIVATE"
		l.wantStates(safe)
		if got := fmt.Sprint(changes.LeftClosed.First, changes.LeftBlocked.First); got != "[blocked later death] [p1]" {
			l.t.Errorf("left closed: %s", got)
		}
		if again := l.restore(archive, false); again.Changed+again.People != 0 {
			l.t.Errorf("a second restore: %+v", again)
		}
		l.wantStates(safe)

		l.restore(archive, true)
		l.wantStates("blocked:NONCONTROLLED_PUBLIC later death:NONCONTROLLED_PUBLIC " +
			"new:FOR_REVIEW wrong:NONCONTROLLED_PRIVATE")
	})
}

func TestRestoreKeepsALaterDecisionThatTheRulesWouldUndo(t *testing.T) {
	onEachStore(t, func(l *library) {
		l.work(func(ix index.Index) {
			indextest.Put(l.t, ix, book("a", "p1", 1990), book("b", "p1", 1990), book("set", "p2", 1920))
			l.editTitle(ix, "b", decide(index.ControlledBlocked))
		})
		archive := archiveOf(l.t, l.Site)
		l.work(func(ix index.Index) {
			l.editTitle(ix, "a", decide(index.ControlledBlocked))
			l.editTitle(ix, "b", decide(index.ControlledUnknown))
			l.editTitle(ix, "set", func(t *index.Draft) error {
				t.IsHierarchical = true
				return nil
			})
		})
		l.restore(archive, false)
		l.wantStates("a:CONTROLLED_BLOCKED b:CONTROLLED_BLOCKED set:PARENT_CLOSED")
		l.restore(archive, true)
		l.wantStates("a:NONCONTROLLED_PRIVATE b:CONTROLLED_BLOCKED set:PARENT_CLOSED")
	})
}

// Of all the closed states, only this one keeps a contract's licence off a title.
func TestRestoreKeepsALaterBlock(t *testing.T) {
	l := &library{Site: newSite(t), t: t}
	l.work(func(ix index.Index) {
		indextest.Put(t, ix, book("a", "p1", 1990))
		l.editTitle(ix, "a", decide(index.ControlledPrivate))
	})
	archive := archiveOf(t, l.Site)
	l.work(func(ix index.Index) { l.editTitle(ix, "a", decide(index.ControlledBlocked)) })
	l.restore(archive, false)
	l.wantStates("a:CONTROLLED_BLOCKED")
	l.restore(archive, true)
	l.wantStates("a:CONTROLLED_PRIVATE")
}

func TestRestoreOverARebuiltIndexBringsTheDecisionsBack(t *testing.T) {
	good := &library{Site: newSite(t), t: t}
	good.work(func(ix index.Index) {
		indextest.Put(t, ix, book("blocked", "p1", 1920), book("opened", "p2", 1990))
		good.editTitle(ix, "blocked", decide(index.ControlledBlocked))
		good.editTitle(ix, "opened", decide(index.ControlledPublic))
	})
	archive := archiveOf(t, good.Site)
	onEachStore(t, func(l *library) {
		l.work(func(ix index.Index) { indextest.Put(l.t, ix, book("blocked", "p1", 1920), book("opened", "p2", 1990)) })
		if changes := l.restore(archive, false); changes.Opened != 1 || changes.Closed != 1 {
			l.t.Errorf("got %+v", changes)
		}
		l.wantStates("blocked:CONTROLLED_BLOCKED opened:CONTROLLED_PUBLIC")
	})
}

func TestRestoreRemembersThatTheLibraryHasOpenedATitle(t *testing.T) {
	onEachStore(t, func(l *library) {
		grant := func(license string) func(*index.Draft) error {
			return func(t *index.Draft) error {
				t.SetAccess("mzk", index.Access{Grant: index.Grant{Own: []string{license}}})
				return nil
			}
		}
		l.work(func(ix index.Index) {
			indextest.Put(l.t, ix, book("a", "p1", 1990))
			l.editTitle(ix, "a", grant(index.LicenseOnsite))
		})
		archive := archiveOf(l.t, l.Site)
		l.work(func(ix index.Index) {
			l.editTitle(ix, "a", decide(index.ControlledPublic))
			l.editTitle(ix, "a", grant(index.LicensePublic))
		})
		l.restore(archive, false)
		l.work(func(ix index.Index) {
			if title := indextest.Get(l.t, ix, "a"); title.IsPublic() || !title.Withdrawn ||
				!title.Access("mzk").IsPublic() {
				l.t.Errorf("got %+v", title)
			}
		})
	})
}
