package publish

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/kramerius"
	"volno/kramerius/standin"
)

func onEachVersion(t *testing.T, test func(t *testing.T, version string)) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { test(t, version) })
	}
}

func TestPlanIsAppliedInASafeOrder(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		r := newRig(t, version, book("free1", free, onsite), book("free2", free, onsite, "dnnto"),
			book("blocked", free, public), book("permitted", protected, public), book("waits", waiting, public),
			book("closed", protected, onsite))
		r.decide(index.ControlledBlocked, "blocked")
		r.library.TakeTraffic()
		r.want("plan", "close blocked; open free1; open free2; disagree permitted; disagree waits", r.plan())
		r.want("requests for the plan", "0", r.library.TakeTraffic().Requests)

		r.want("tally", "{2 1 0 0 4}", r.publish().Tally)
		r.want("processes", "+onsite blocked; -public blocked; +public free1,free2; -onsite free1,free2", r.sent())
		r.want("licences", "[onsite] [dnnto public] [public]",
			r.granted("blocked"), r.granted("free2"), r.granted("waits"))
		r.want("history", "[[onsite] [public] "+index.ReasonPublished.String()+"]", r.published("free1"))
		r.want("plan afterwards", "disagree permitted; disagree waits", r.plan())
		r.wantQuiet()
	})
}

func TestFlagOpensATitleOnlyBefore71(t *testing.T) {
	flagged := book("a", protected)
	flagged.Accessibility = "public"
	onEachVersion(t, func(t *testing.T, version string) {
		r := newRig(t, version, flagged)
		r.decide(index.ControlledBlocked, "a")
		r.publish()
		r.want("processes", map[string]string{standin.Version70: "+onsite a; -accessibility a"}[version], r.sent())
		r.want("public", "false", r.library.Grant("a").IsPublic())
		r.wantQuiet()
	})
}

func TestOneVolumeOfAPublicPeriodicalCloses(t *testing.T) {
	r := newRig(t, standin.Version72, periodical("p", public),
		volume("p", "v1", free), volume("p", "v2", free), volume("p", "v3", protected))
	r.decide(index.ControlledBlocked, "v2")
	r.publish()
	r.want("processes", "+onsite v2; +public v1,v3; -public p", r.sent())
	r.want("licences", "[] [public] [onsite] [public]",
		r.granted("p"), r.granted("v1"), r.granted("v2"), r.granted("v3"))
	r.want("plan", "disagree v3", r.plan())
	r.wantQuiet()
}

func TestTitleThatTheNextUpdateClosesIsHeld(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(2)...)
	r.change("b0000", func(t *index.Draft) { t.DeathYear = 2000 })
	r.want("plan", "open b0001; hold b0000", r.plan())
	r.publish()
	r.want("processes", "+public b0001; -onsite b0001", r.sent())
}

func TestBookThatGotUnitsSinceTheHarvestIsNotOpened(t *testing.T) {
	r := newRig(t, standin.Version72, book("set", free, onsite))
	r.library.Put(unit("set", "new", protected))
	r.failToPublish("the library lists parts in it")
	r.want("processes", "", r.sent())
}

func TestLicenseFromACollectionIsReported(t *testing.T) {
	member := book("a", protected)
	member.Collections = []string{"c"}
	r := newRig(t, standin.Version72, member, standin.Item{PID: "c", Model: "collection", Licenses: []string{public}})
	r.decide(index.ControlledBlocked, "a")
	r.failToPublish("inherits public from a collection")
	status := r.status()
	r.want("failures", "1 true", status.Failed, status.Failures[0].IsOpen)
	r.want("the collection's licences", "[public]", r.granted("c"))
}

func TestContractsLicenseComesAndGoes(t *testing.T) {
	r := newRig(t, standin.Version72, book("a", protected, onsite, "mzk_own"))
	r.setContract("a")
	r.publish()
	r.want("with the contract", "[mzk_contract mzk_own onsite]", r.granted("a"))
	r.wantQuiet()
	r.setContract()
	r.publish()
	r.want("without it", "[mzk_own onsite]", r.granted("a"))
	r.wantQuiet()
}

func TestUndefinedLicenseIsNotSent(t *testing.T) {
	r := newRig(t, standin.Version72, book("a", protected, onsite), book("b", free, onsite))
	r.library.Defined = nil
	r.setContract("a")
	r.failToPublish("has not defined the licence mzk_contract")
	r.want("processes", "+public b; -onsite b", r.sent())
}

func TestApprovalHoldsForOneAddress(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(1)...)
	r.want("approved by", "jana", r.status().Approval.User)
	r.Instances[0].Admin.URL = r.Instances[0].AdminURL() + "/other"
	r.library.TakeTraffic()
	summary := r.failToPublish("approved for another address") // or nobody would know that closings have stopped
	r.want("approved, openings, requests", "false 1 0",
		summary.Approved, summary.Plan.Open, r.library.TakeTraffic().Requests)
	r.want("the status has an approval", "false", r.status().Approval != nil)
	if err := r.Approve("nkp", "jana"); !errors.Is(err, ErrNoLibrary) {
		t.Errorf("approving an unknown library: %v", err)
	}
}

func TestProcessTakesAThousandTitles(t *testing.T) {
	r := newRig(t, standin.Version71, freeBooks(kramerius.MaxPIDs+2)...)
	r.publish()
	var sizes []string
	for _, p := range r.library.Processes() {
		sizes = append(sizes, fmt.Sprint(p.Step, " ", len(p.PIDs)))
	}
	r.want("processes", "[+public 1000 -onsite 1000 +public 2 -onsite 2]", sizes)
}

func TestRefusedListIsSentAsSinglePIDs(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(2)...)
	r.library.SetAdminHooks(standin.AdminHooks{RefuseLists: true})
	r.publish()
	r.want("processes", "+public b0000; +public b0001; -onsite b0000; -onsite b0001", r.sent())
}

func TestListThatIsTakenForOnePIDIsSentAsSinglePIDs(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(2)...)
	r.library.SetAdminHooks(standin.AdminHooks{
		Intercept: func(w http.ResponseWriter, request *http.Request, serve http.HandlerFunc) {
			if strings.HasSuffix(request.URL.Path, "/processes") {
				body, _ := io.ReadAll(request.Body) // a short one fails the test
				request.Body = io.NopCloser(strings.NewReader(strings.ReplaceAll(string(body), ";", "~")))
			}
			serve(w, request)
		},
	})
	r.publish()
	r.want("licences", "[public] [public]", r.granted("b0000"), r.granted("b0001"))
}

func TestProcessThatFinishesWithoutAChangeIsAFailure(t *testing.T) {
	onEachVersion(t, func(t *testing.T, version string) {
		r := newRig(t, version, book("blocked", free, public), book("free", free, onsite))
		r.decide(index.ControlledBlocked, "blocked")
		r.library.SetAdminHooks(standin.AdminHooks{
			Fate: func(standin.Process, string) standin.Fate { return standin.Ignored },
		})
		summary := r.failToPublish("ended as FINISHED, and did not make the change")
		r.want("opened, closed, failed", "0 0 2", summary.Opened, summary.Closed, summary.Failed)
		r.want("plan, and reported as open", "close blocked; open free true", r.plan(), r.status().Failures[0].IsOpen)
	})
}

func TestMissingRightIsNamed(t *testing.T) {
	r := newRig(t, standin.Version72, freeBooks(2)...)
	r.library.SetAdminHooks(standin.AdminHooks{
		Intercept: func(w http.ResponseWriter, request *http.Request, serve http.HandlerFunc) {
			if strings.HasSuffix(request.URL.Path, "/processes") {
				serve = standin.Status(http.StatusForbidden)
			}
			serve(w, request)
		},
	})
	r.failToPublish("lacks the right a_set_accessibility")
	r.want("the status has a problem", "true", r.status().Problem() != nil)
}

func TestTitleThatIsGoneIsLeftOut(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		r := newRigOn(t, t.TempDir(), ix, standin.Version72, freeBooks(2)...)
		r.library.Remove("b0000")
		r.publish()
		r.want("processes", "+public b0001; -onsite b0001", r.sent())
		r.want("plan", "", r.plan())
	})
}

func TestPIDIsNeverTakenForSyntax(t *testing.T) {
	items := freeBooks(1)
	for _, pid := range []string{"x;closed", "x,closed", "pidlist:closed", "uuid:*", `x" OR "closed`, "x/../closed"} {
		items = append(items, book(pid, free, onsite))
	}
	r := newRig(t, standin.Version72, append(items, book("closed", protected, onsite))...)
	plan, err := r.Plan(t.Context(), mzk)
	r.must(err)
	var list strings.Builder
	err = WritePIDs(&list, plan)
	r.want("list, and refusal", "[b0000] true", strings.Fields(list.String()), errors.Is(err, kramerius.ErrBadPID))
	r.want("failures", "6", r.failToPublish(kramerius.ErrBadPID.Error()).Failed)
	r.want("processes", "+public b0000; -onsite b0000", r.sent())
}
