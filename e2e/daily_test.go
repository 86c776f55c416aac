package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"volno/database/databasetest"
	"volno/e2e/volnotest"
	"volno/internal/jsonio"
	"volno/kramerius/standin"
	"volno/scheduler"
)

// startAll returns `volno all` with its scheduler, and a home whose `volno jobs` finds it.
func startAll(home *volnotest.Home) (*volnotest.Process, *volnotest.Home) {
	process := home.With("VOLNO_SCHEDULER_LISTEN=127.0.0.1:0").Start("all")
	process.AwaitLog("worker ready")
	address := strings.TrimPrefix(process.URL("scheduler.listen"), "http://")
	return process, home.With("VOLNO_SCHEDULER_LISTEN=" + address)
}

func jobNamed(t *testing.T, home *volnotest.Home, name string) scheduler.Job {
	t.Helper()
	var jobs []scheduler.Job
	if err := jsonio.Unmarshal([]byte(home.MustRun("jobs", "list", "--json").Stdout), &jobs); err != nil {
		t.Fatal(err)
	}
	return jobs[slices.IndexFunc(jobs, func(job scheduler.Job) bool { return job.Name == name })]
}

// awaitIdle returns a job's history once it has at least n executions, all finished.
func awaitIdle(t *testing.T, home *volnotest.Home, job string, n int) (history []scheduler.Execution) {
	t.Helper()
	volnotest.Eventually(t, job+" has run", func() bool {
		history = jobsHistory(t, home, job, "--limit", "0")
		return len(history) >= n &&
			!slices.ContainsFunc(history, func(e scheduler.Execution) bool { return !e.Status.Finished() })
	})
	return history
}

func TestUnderAllTheHarvestJobHasItsScheduleAndStopsWhenDisabled(t *testing.T) {
	t.Parallel()
	library, instances := serveLibrary(t, libraryItems(3)...)
	home := volnotest.NewHome(t, instances, "VOLNO_HARVEST_INTERVAL=1s")
	process, own := startAll(home)
	if job := jobNamed(t, own, "harvest"); job.CronExpression == nil || *job.CronExpression != "@every 1s" ||
		job.NextRunAt == nil {
		t.Errorf("got %+v", job)
	}
	process.AwaitLog(`(?s)full update ended.*full update ended`)

	own.MustRun("jobs", "disable", "harvest")
	harvests := len(awaitIdle(t, own, "harvest", 2))
	updates := len(awaitIdle(t, own, "update", 2))
	library.TakeTraffic()
	// Another job's runs show that several of its times have passed.
	wantStill := func(clock string) {
		t.Helper()
		own.MustRun("jobs", "add", clock, "true", "--cron", "@every 1s")
		volnotest.Eventually(t, "three seconds pass", func() bool { return len(jobsHistory(t, own, clock)) > 3 })
		if len(awaitIdle(t, own, "harvest", 0)) != harvests || len(awaitIdle(t, own, "update", 0)) != updates ||
			library.TakeTraffic().Pages > 0 {
			t.Errorf("it went on:\n%s", process.Log())
		}
	}
	wantStill("before a restart")
	if result := process.Stop(); result.ExitCode != 0 {
		t.Errorf("got %+v", result)
	}
	process, own = startAll(home)
	process.AwaitLog("no daily run until this job is enabled")
	wantStill("after it")

	own.MustRun("jobs", "enable", "harvest")
	process.AwaitLog("full update ended")
}

func TestAllHarvestsAtItsStartAndGoesOnAfterAFailure(t *testing.T) {
	t.Parallel()
	library, instances := serveLibrary(t)
	library.SetFault(standin.When(func(standin.Request) bool { return true }, standin.Status(403)))
	home := volnotest.NewHome(t, instances, "VOLNO_HARVEST_INTERVAL=3650d", "VOLNO_SCHEDULER_PASSWORD=a long one")
	process, own := startAll(home)
	harvest := awaitIdle(t, own, "harvest", 1)[0]
	if harvest.Status != scheduler.Failed || harvest.Trigger != scheduler.TriggerSchedule ||
		!strings.Contains(string(harvest.Summary), `"fault": "forbidden"`) {
		t.Errorf("got %+v with %s", harvest, harvest.Summary)
	}
	for _, job := range []string{"update", "backup"} {
		if history := jobsHistory(t, own, job); len(history) != 1 || history[0].Status != scheduler.Succeeded {
			t.Errorf("%s: got %+v", job, history)
		}
	}
	if next := jobNamed(t, own, "harvest").NextRunAt; next == nil || !next.After(time.Now()) {
		t.Errorf("the next run is at %v", next)
	}
	url := process.URL("scheduler.listen")
	var session struct{ Token string }
	_, text := fetchText(t, "POST", url+"/api/signin", "", `{"password":"a long one"}`)
	if err := jsonio.Unmarshal([]byte(text), &session); err != nil {
		t.Fatal(err)
	}
	for path, wants := range map[string][]string{
		"/": {"The job “harvest” failed", "mzk did not let Volno in", fmt.Sprint("volno jobs run ", harvest.JobID)},
		fmt.Sprint("/console/jobs/", harvest.JobID):                             {"@every 87600h"},
		fmt.Sprint("/console/executions/", jobsHistory(t, own, "backup")[0].ID): {"Size in kB"},
	} {
		_, page := fetchText(t, "GET", url+path, session.Token, "")
		for _, want := range wants {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q:\n%s", path, want, page)
			}
		}
	}

	own.MustRun("jobs", "disable", "update")
	if run := own.Run("jobs", "run", "harvest"); !strings.Contains(run.Stdout, "step=update job=update") ||
		!strings.Contains(run.Stderr, "FAILED mzk did not let Volno in\n  list page 1: 403") ||
		len(jobsHistory(t, own, "update")) != 1 {
		t.Errorf("with the update disabled: %+v", run)
	}

	process.Stop()
	_, own = startJobsScheduler(home)
	if job := jobNamed(t, own, "harvest"); job.CronExpression != nil {
		t.Errorf("a scheduler alone inherited %s", *job.CronExpression)
	}
}

func TestAllWithNoLibraryRepeatsTheUpdateAndSaysHowToAddOne(t *testing.T) {
	t.Parallel()
	home := volnotest.NewHome(t)
	_, own := startAll(home)
	awaitIdle(t, own, "update", 1)
	if cron := jobNamed(t, own, "update").CronExpression; cron == nil || *cron != "@every 24h" ||
		jobNamed(t, own, "harvest").CronExpression != nil {
		t.Errorf("the update's schedule is %v", cron)
	}
	const example = "instances:\n  - acronym: mylib\n    url: https://kramerius.example.org/search/api/client/v7.0\n"
	for _, got := range []volnotest.Result{own.Run("jobs", "run", "harvest"), home.Run("harvester", "--once")} {
		for _, want := range []string{"no library to harvest", home.Path("config.yaml"), "restart Volno", example} {
			if got.ExitCode != 1 || !strings.Contains(got.Stderr, want) {
				t.Errorf("no %q in %+v", want, got)
			}
		}
	}
}

func TestADisabledHarvestStopsTheHarvesterButNotARunOnRequest(t *testing.T) {
	t.Parallel()
	library, instances := serveLibrary(t, libraryItems(3)...)
	_, home := startJobsScheduler(volnotest.NewHome(t, instances))
	home.MustRun("jobs", "disable", "harvest")
	harvester := home.Start("harvester")
	harvester.AwaitLog(`step=backup job=harvest`)
	if harvester.Stop(); library.TakeTraffic().Pages > 0 {
		t.Errorf("it harvested:\n%s", harvester.Log())
	}
	if home.MustRun("harvester", "--once"); library.TakeTraffic().Pages == 0 {
		t.Error("--once did not harvest")
	}
}

func TestAllServesItsEndpointWhileItWaitsForPostgreSQL(t *testing.T) {
	t.Parallel()
	process := volnotest.NewHome(t, "VOLNO_SCHEDULER_LISTEN=127.0.0.1:0",
		"VOLNO_SCHEDULER_DATABASE=postgres://volno@"+freedAddress(t)+"/volno").Start("all")
	process.AwaitLog("waiting for the job store")
	wantText(t, process.URL("workflowUpdate.port")+"/readyz", "ok")
}

func TestBesideAnotherSchedulerAllRunsItsOwnDailyRun(t *testing.T) {
	t.Parallel()
	_, instances := serveLibrary(t, libraryItems(3)...)
	store := "VOLNO_SCHEDULER_DATABASE=" + databasetest.PostgresURL(t)
	newHome := func(name string) *volnotest.Home {
		return volnotest.NewHome(t, instances, store, "VOLNO_WORKER_NAME="+name, "VOLNO_SCHEDULER_PASSWORD=a long one")
	}
	other, viewer := startJobsScheduler(newHome("other"))
	other.AwaitLog("worker ready")
	first, _ := startAll(newHome("all"))
	awaitIdle(t, viewer, "harvest", 1)
	viewer.MustRun("jobs", "run", "harvest")
	viewer.MustRun("jobs", "run", "backup")
	for job, runs := range map[string]int{"harvest": 2, "update": 2, "backup": 2} {
		history := jobsHistory(t, viewer, job)
		isWrong := func(e scheduler.Execution) bool { return e.Worker != "all" || e.Status != scheduler.Succeeded }
		if len(history) != runs || slices.ContainsFunc(history, isWrong) {
			t.Fatalf("%s: got %+v", job, history)
		}
	}

	second, _ := startAll(newHome("second"))
	if first.Stop(); jobNamed(t, viewer, "harvest").NextRunAt == nil {
		t.Error("one `all` took the schedule away from the other")
	}
	if second.Stop(); jobNamed(t, viewer, "harvest").NextRunAt != nil {
		t.Error("the last `all` left its schedule behind")
	}
	viewer.MustRun("jobs", "run", "update")
}

// The scheduler repeats a run that an outage cut short only if that run has failed.
func TestADailyRunThatIsCutShortAfterItsHarvestHasFailed(t *testing.T) {
	t.Parallel()
	_, instances := serveLibrary(t, libraryItems(3)...)
	home := volnotest.NewHome(t, instances)
	backingUp := flock.New(home.Path("backup.lock"))
	if err := backingUp.Lock(); err != nil {
		t.Fatal(err)
	}
	defer backingUp.Close()
	process, _ := startAll(home)
	process.AwaitLog("full update ended")
	process.Stop()
	_, own := startJobsScheduler(home)
	if harvest := awaitIdle(t, own, "harvest", 1)[0]; harvest.Status != scheduler.Failed {
		t.Errorf("got %+v", harvest)
	}
}
