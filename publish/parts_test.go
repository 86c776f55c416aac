package publish

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"volno/index"
	"volno/kramerius"
	"volno/kramerius/standin"
)

// inside returns an issue or a page of the periodical p.
func inside(parent, pid, model string, licenses ...string) standin.Item {
	return standin.Item{PID: pid, Model: model, RootPID: "p", ParentPID: parent, Licenses: licenses}
}

// newRigWithPublicPages has a volume v that is yet to be closed, with two pages that are public by themselves.
func newRigWithPublicPages(t *testing.T) *rig {
	r := newRig(t, standin.Version72, periodical("p"), volume("p", "v", protected, public),
		inside("v", "issue", "periodicalitem"),
		inside("issue", "page1", "page", public), inside("issue", "page2", "page", public))
	r.decide(index.ControlledBlocked, "v")
	return r
}

func TestClosingReachesWhatIsPublicByItself(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		r := newRig(t, version, periodical("p"),
			volume("p", "v", protected, public),
			inside("v", "i1", "periodicalitem", public), inside("i1", "page1", "page", public, "dnnto"),
			inside("v", "i2", "periodicalitem"), inside("i2", "page2", "page", public),
			volume("p", "never-open", protected, onsite), inside("never-open", "page3", "page", public),
			volume("p", "undecided", protected, onsite), inside("undecided", "permitted", "page", public))
		r.decide(index.ControlledBlocked, "v", "never-open")
		r.publish()
		r.want("processes", "+onsite v; -public v; -public page3,i1,page2; -public page1", r.sent())
		r.want("licences", "[dnnto onsite] [onsite] [onsite] [onsite public]",
			r.granted("page1"), r.granted("page2"), r.granted("page3"), r.granted("permitted"))
		r.want("plan", "", r.plan())
		r.wantQuiet()
	})
}

func TestFlagsInsideAClosedTitleTakeOneProcess(t *testing.T) {
	items := []standin.Item{periodical("p"), volume("p", "v", protected, onsite)}
	for _, pid := range []string{"page1", "page2"} {
		page := inside("v", pid, "page")
		page.Accessibility = "public"
		items = append(items, page)
	}
	r := newRig(t, standin.Version70, items...)
	r.decide(index.ControlledBlocked, "v")
	r.publish()
	r.want("processes", "-accessibility v", r.sent())
	r.want("licences", "[onsite] [onsite]", r.granted("page1"), r.granted("page2"))
	r.wantQuiet()
}

func TestFlagOfAPageIsFoundInAnIssueThatHasNone(t *testing.T) {
	page := inside("issue", "page", "page")
	page.Accessibility = "public"
	r := newRig(t, standin.Version70, periodical("p"), volume("p", "v", protected, onsite),
		inside("v", "issue", "periodicalitem"), page)
	r.decide(index.ControlledBlocked, "v")
	r.publish()
	r.want("processes, and licences", "-accessibility v [onsite]", r.sent(), r.granted("page"))
}

func TestPagesGoOneByOneWhereListsAreRefused(t *testing.T) {
	r := newRigWithPublicPages(t)
	r.library.SetAdminHooks(standin.AdminHooks{RefuseLists: true})
	r.publish()
	r.want("processes", "+onsite v; -public v; -public page1; -public page2", r.sent())
}

func TestPageThatStaysPublicIsReportedAndTriedAgain(t *testing.T) {
	for _, fate := range []standin.Fate{standin.Skipped, standin.SkippedHalfway, standin.Killed, standin.Ignored} {
		r := newRigWithPublicPages(t)
		r.library.SetAdminHooks(standin.AdminHooks{Fate: func(_ standin.Process, pid string) standin.Fate {
			return map[string]standin.Fate{"page2": fate}[pid]
		}})
		r.failToPublish("page2, which lies in it, is public by itself")
		r.want("attempts", "3", strings.Count(r.sent(), "page2"))
		r.want("the other page, and reported as open", "[onsite] true",
			r.granted("page1"), r.status().Failures[0].IsOpen)

		r.library.SetAdminHooks(standin.AdminHooks{})
		r.harvest()
		r.publish()
		r.want("licences, and failures", "[onsite] 0", r.granted("page2"), r.status().Failed)
		r.wantQuiet()
	}
}

func TestPagesAreClosedAfterTheRunWasStopped(t *testing.T) {
	r := newRigWithPublicPages(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r.library.SetAdminHooks(standin.AdminHooks{
		Fate: func(_ standin.Process, pid string) standin.Fate {
			return map[string]standin.Fate{"page2": standin.Killed}[pid]
		},
		Intercept: func(w http.ResponseWriter, request *http.Request, serve http.HandlerFunc) {
			if len(r.library.Processes()) == 3 {
				stop()
			}
			serve(w, request)
		},
	})
	_, err := r.Run(ctx, RunOptions{})
	r.want("stopped, and licences", "true [onsite public]", err != nil, r.granted("page2"))

	r.library.SetAdminHooks(standin.AdminHooks{})
	r.publish()
	r.want("licences", "[onsite] [onsite]", r.granted("v"), r.granted("page2"))
	r.wantQuiet()
}

func TestPagesAreLeftOnceTheTitleIsOpenedAgain(t *testing.T) {
	r := newRigWithPublicPages(t)
	r.library.SetAdminHooks(standin.AdminHooks{RefuseLists: true, Ended: func(p standin.Process) {
		if p.PIDs[0] == "page1" {
			r.decide(index.ControlledPublic, "v")
		}
	}})
	r.publish()
	r.want("processes", "+onsite v; -public v; -public page1; +public v; -onsite v", r.sent())
}

func TestPublicUnitOfAClosedBookIsOnlyReported(t *testing.T) {
	r := newRig(t, standin.Version72, book("set", protected, public))
	r.decide(index.ControlledBlocked, "set")
	r.library.Put(unit("set", "new", free, public))
	r.failToPublish("new, which lies in it, is public by itself")
	r.want("processes", "+onsite set; -public set", r.sent())
}

func TestPartInAPublicCollectionIsReportedUntilItIsTakenOut(t *testing.T) {
	for _, member := range []string{"issue", "page"} {
		r := newRig(t, standin.Version72, periodical("p"),
			volume("p", "v", protected, public), volume("p", "other", protected, public),
			inside("v", "issue", "periodicalitem"), inside("issue", "page", "page"), inside("other", "page2", "page"),
			standin.Item{PID: "open", Model: "collection", Licenses: []string{public}},
			standin.Item{PID: "plain", Model: "collection"})
		r.library.Edit(member, func(item *standin.Item) { item.Collections = []string{"open"} })
		r.library.Edit("page2", func(item *standin.Item) { item.Collections = []string{"plain"} })
		r.decide(index.ControlledBlocked, "v", "other")
		for range 2 {
			r.failToPublish(member + ", which lies in it, is still open: it inherits public from a collection")
			failure := r.status().Failures[0]
			r.want("failures", "1 v true", r.status().Failed, failure.PID, failure.IsOpen)
			r.harvest()
		}

		r.library.Edit(member, func(item *standin.Item) { item.Collections = nil })
		r.publish()
		r.want("licences, and failures", "[onsite] 0", r.granted("page"), r.status().Failed)
		r.wantQuiet()
	}
}

func TestPagesAreClosedOnceTheSearchIsBack(t *testing.T) {
	for name, again := range map[string]func(r *rig){
		"by the next run": func(r *rig) {
			r.must(os.Remove(r.path(mzk, closingsFile))) // as for a closing by the rules, which no daemon follows
			r.harvest()
			r.publish()
		},
		"by a daemon": func(r *rig) {
			r.Now = func() time.Time { return now().Add(time.Second) }
			r.must(r.sendClosings(t.Context(), r.Instances[0], map[string]time.Time{}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRigWithPublicPages(t)
			r.failSearch(always, http.StatusBadGateway)
			r.failToPublish("did not tell whether any of its pages is public")
			r.want("the title's licences, and the plan", "[onsite] licenses v", r.granted("v"), r.plan())

			r.library.SetFault(nil)
			again(r)
			r.want("licences, and failures", "[onsite] 0", r.granted("page2"), r.status().Failed)
			r.wantQuiet()
		})
	}
}

func TestTitleStaysInThePlanIfTheRunEndsBeforeItsPagesAreLookedFor(t *testing.T) {
	r := newRigWithPublicPages(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r.library.SetFault(func(_ http.ResponseWriter, request *http.Request, _ standin.Request) bool {
		if strings.Contains(request.URL.Query().Get("fq"), "licenses:public") {
			stop()
		}
		return false
	})
	_, err := r.Run(ctx, RunOptions{})
	r.want("stopped, and the plan", "true licenses v", err != nil, r.plan())
}

func TestLongRunAsksTheSearchAgain(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(kramerius.MaxPIDs+1)...)
	r.failSearch(maxSearchAttempts, http.StatusBadGateway)
	r.want("opened", "1", r.failToPublish("the library's search did not tell").Opened)
}
