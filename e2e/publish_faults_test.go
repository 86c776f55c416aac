package e2e

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"volno/e2e/volnotest"
	"volno/index"
	"volno/index/sqlite"
	"volno/kramerius/standin"
)

func TestPublishWithTokensThatExpire(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.setHooks(standin.AdminHooks{Queued: func(standin.Process) { p.library.ExpireTokens() }})
	p.approve()
	p.wantPublished(closing, opening)
}

func TestPublishWithAProcessThatFailsForOnePID(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.setHooks(standin.AdminHooks{Fate: func(_ standin.Process, pid string) standin.Fate {
		return map[string]standin.Fate{"free1": standin.Skipped}[pid]
	}})
	result := p.wantFailure(p.Home, "failed for 1 titles, the first being free1",
		"publish", "--approve", "--user", "jana")
	p.wantIn(result.Stdout, "closed 1, opened 1, changed 0, failed 1", "ended as FAILED")
	p.wantIn(p.granted(), "free1[onsite] free2[public]")

	p.setHooks(standin.AdminHooks{})
	p.MustRun("publish")
	p.wantPublished(closing, "+public free1,free2; -onsite free2", "+public free1; +public free1",
		"+public free1; -onsite free1")
}

func TestPublishWithAProcessThatHangs(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.setHooks(standin.AdminHooks{Hold: func(process standin.Process) bool { return process.ID == 2 }})
	p.Home = p.With("VOLNO_INSTANCES_0_ADMIN_PROCESSTIMEOUT=1s")
	p.approve()
	p.want("the process that hung", p.library.Processes()[1].State, "KILLED")
	p.wantPublished(closing, "-public blocked", opening)
}

func TestPublishWithAProcessThatIsKilledBeforeItIndexes(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.setHooks(standin.AdminHooks{Fate: func(process standin.Process, _ string) standin.Fate {
		return map[int]standin.Fate{2: standin.KilledHalfway}[process.ID]
	}})
	p.approve()
	p.wantPublished(closing, "-public blocked", opening)
}

func TestPublishWithALostReply(t *testing.T) {
	p := newEmbeddedPublishing(t)
	var queued atomic.Int32
	p.setHooks(standin.AdminHooks{Intercept: func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		reply := httptest.NewRecorder()
		serve(reply, r)
		if strings.HasSuffix(r.URL.Path, "/processes") && reply.Code == http.StatusOK && queued.Add(1) == 3 {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w) // the publisher reports a broken reply
	}})
	p.approve()
	p.wantPublished(closing, "+public free1,free2", opening)
}

// No state depends on how long the library is down: a night's run fails, and a daemon outlasts it.
func TestPublishWhileTheLibraryIsDown(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.isDown.Store(true)
	p.wantFailure(p.Home, "publishing to mzk is incomplete",
		"publish", "--approve", "--user", "jana")
	daemon := p.Start("updater")
	daemon.AwaitLog("closings cannot be sent")
	wantText(t, daemon.URL("workflowUpdate.port")+"/metrics", `volno_publish_interrupted{library="mzk"} 1`,
		`volno_publish_pending_changes{change="close",library="mzk"} 1`)

	p.isDown.Store(false)
	daemon.AwaitLog("publishing ended.* closed=1")
	daemon.Stop()
	p.MustRun("harvester", "--once")
	p.wantPublished(closing, opening)
}

func TestPublishKilledBetweenTwoLicenses(t *testing.T) {
	t.Parallel()
	for step, both := range map[string]string{"+onsite": "blocked[onsite public]", "+public": "free1[onsite public]"} {
		t.Run(step, func(t *testing.T) {
			p := newEmbeddedPublishing(t)
			held, release := p.hold(step)
			run := p.Start("publish", "--approve", "--user", "jana")
			p.await(held, run)
			run.AwaitLog(`process queued.* step=\` + step)
			run.Kill()
			release()
			p.wantIn(p.granted(), both)

			p.MustRun("publish")
			p.wantSettled(published)
			// The kill may have come before the process was noted, and then it is sent again.
			p.want("processes", strings.Join(index.Distinct(strings.Split(p.sent(), "; ")), "; "), closing+"; "+opening)
		})
	}
}

func TestPublishAfterTheIndexIsRestored(t *testing.T) {
	t.Parallel()
	p := newPublishing(t, volnotest.Site{Home: volnotest.NewHome(t)})
	backUp := func() (restore func()) {
		file, err := os.ReadFile(p.Path(sqlite.FileName))
		if err != nil {
			t.Fatal(err)
		}
		return func() { p.WriteFile(sqlite.FileName, string(file)) }
	}
	restore := backUp()
	p.approve()
	restore()
	p.wantIn(p.MustRun("publish", "--dry-run").Stdout, "1 to close, 2 to open")
	p.MustRun("publish")
	p.wantSettled(published)
	p.want("processes", p.sent(), closing+"; "+opening)

	restore = backUp()
	p.decide("free1", index.ControlledBlocked)
	p.MustRun("publish")
	restore()
	p.MustRun("harvester", "--once")
	p.wantSettled(strings.Replace(published, "free1[public]", "free1[onsite]", 1))
	p.wantIn(p.MustRun("publish", "--dry-run").Stdout, "disagree free1")
}

func TestPublishWhileSomeoneChangesLicensesByHand(t *testing.T) {
	p := newEmbeddedPublishing(t)
	p.library.SetLicenses("free2", "public")
	p.setHooks(standin.AdminHooks{Queued: func(process standin.Process) {
		if process.Step == "+public" {
			p.library.SetLicenses("free1", "onsite", "dnnto")
		}
	}})
	p.approve()
	p.want("processes", p.sent(), closing+"; +public free1; -onsite free1")
	p.wantSettled(strings.Replace(published, "free1[public]", "free1[dnnto public]", 1))

	p.setHooks(standin.AdminHooks{})
	p.library.SetLicenses("free1", "onsite")
	p.library.SetLicenses("blocked", "public")
	p.MustRun("harvester", "--once")
	p.wantSettled(strings.Replace(published, "free1[public]", "free1[onsite]", 1))
	p.wantIn(p.MustRun("queue", "--group", "disagree").Stdout, "free1 disagrees")

	p.decide("free1", index.ControlledPublic)
	p.MustRun("publish")
	p.wantSettled(published)
}

func TestSecondPublisherWaitsForTheFirst(t *testing.T) {
	p := newEmbeddedPublishing(t)
	held, release := p.hold("+public")
	first := p.Start("publish", "--approve", "--user", "jana")
	p.await(held, first)
	second := p.Start("harvester", "--once")
	second.AwaitLog("waiting for another publisher")
	release()
	if a, b := first.Wait(), second.Wait(); a.ExitCode != 0 || b.ExitCode != 0 {
		t.Errorf("got %+v and %+v", a, b)
	}
	p.wantPublished(closing, opening)
}
