package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"volno/api/client"
	"volno/database/databasetest"
	"volno/e2e/volnotest"
	"volno/scheduler"
)

// startJobsScheduler returns the process, and a home whose `volno jobs` finds it as its own.
func startJobsScheduler(home *volnotest.Home) (*volnotest.Process, *volnotest.Home) {
	process := home.With("VOLNO_SCHEDULER_LISTEN=127.0.0.1:0").Start("scheduler")
	address := strings.TrimPrefix(process.URL("scheduler.listen"), "http://")
	return process, home.With("VOLNO_SCHEDULER_LISTEN=" + address)
}

func jobsHistory(t *testing.T, home *volnotest.Home, args ...string) (history []scheduler.Execution) {
	t.Helper()
	if err := json.Unmarshal([]byte(home.MustRun(append([]string{"jobs", "history", "--json"}, args...)...).Stdout),
		&history); err != nil {
		t.Fatal(err)
	}
	return history
}

func TestJobsFromTheCommandLine(t *testing.T) {
	t.Parallel()
	home := volnotest.NewHome(t, "VOLNO_WORKFLOWUPDATE_TOKEN=the-endpoints-secret")
	home.MustRun("updater-once")
	process, home := startJobsScheduler(home)
	expect := func(exitCode int, want string, args ...string) string {
		t.Helper()
		result := home.Run(append([]string{"jobs"}, args...)...)
		if result.ExitCode != exitCode || !strings.Contains(result.Stdout+result.Stderr, want) {
			t.Fatalf("jobs %v: got %+v, want exit code %d and %q", args, result, exitCode, want)
		}
		return result.Stdout
	}

	if past := jobsHistory(t, home, "update"); len(past) != 1 || past[0].Trigger != scheduler.TriggerExternal ||
		!strings.Contains(string(past[0].Summary), `"seen"`) {
		t.Errorf("updater-once left %+v", past)
	}
	expect(0, "full update ended", "log", "1")
	expect(0, "full update ended", "run", "update")

	expect(0, "30 2 * * *", "add", "environment", "env", "--cron", "30 2 * * *")
	if environment := expect(0, "JOB_ATTEMPT=1", "run", "environment"); strings.Contains(environment, "secret") ||
		strings.Contains("\n"+environment, "\nVOLNO_") {
		t.Errorf("a command saw %s", environment)
	}
	expect(0, `"cronExpression": null`, "edit", "environment", "--cron", "", "--command", "echo \x1b[2J; exit 5",
		"--json")
	expect(1, "exit code 5", "run", "environment")
	expect(0, "exit code 5", "history", "--status", "failed")
	if list := expect(0, "builtin:harvest", "list"); strings.Contains(list, "\x1b") {
		t.Errorf("the list can steer a terminal: %q", list)
	}
	expect(0, "disabled", "disable", "environment")
	expect(1, "is disabled", "run", "environment")
	expect(0, "", "remove", "environment")
	expect(1, "no job is named", "run", "environment")
	expect(1, "cronExpression: ", "add", "bad", "true", "--cron", "soon")

	expect(0, "disabled", "add", "later", "true", "--label", "nobody", "--disabled")
	expect(0, "later", "enable", "later")
	expect(0, "no online worker has the label nobody", "run", "later", "--detach")
	expect(0, `"timeoutSeconds": 604800`, "edit", "later", "--command=", "--label=", "--builtin=update", "--json")

	expect(0, "slow", "add", "slow", "sleep 600", "--on-success", "update")
	expect(0, "QUEUED", "run", "slow", "--detach")
	expect(0, "CANCELLED", "cancel", fmt.Sprint(jobsHistory(t, home, "slow")[0].ID))
	expect(0, "ONLINE", "workers")
	expect(1, "VOLNO_CLIENT_PASSWORD", "list", "--url", process.URL("scheduler.listen")+"/another")
	if result := process.Stop(); result.ExitCode != 0 {
		t.Errorf("got %+v", result)
	}
}

// The kill comes in the middle of a stream of requests, while a command with children runs.
func TestAcknowledgedExecutionsSurviveAKillAndNoProcessDoes(t *testing.T) {
	t.Parallel()
	const password = "correct horse"
	ctx := t.Context()
	home := volnotest.NewHome(t, "VOLNO_SCHEDULER_PASSWORD="+password, "VOLNO_SCHEDULER_RATELIMIT=100000")
	process, own := startJobsScheduler(home)
	own.MustRun("jobs", "add", "long", "--retries", "1",
		"[ $JOB_ATTEMPT = 2 ] && exit; sleep 600 & echo $$ $! >"+home.Path("pids")+"; sleep 600")
	own.MustRun("jobs", "run", "long", "--detach")
	own.MustRun("jobs", "run", "long", "--detach")
	var pids []string
	volnotest.Eventually(t, "the command runs", func() bool {
		text, _ := os.ReadFile(home.Path("pids"))
		pids = strings.Fields(string(text))
		return len(pids) == 2
	})

	api := client.New(process.URL("scheduler.listen"), "", password)
	job, err := api.CreateJob(ctx,
		scheduler.JobInput{Name: "quick", Command: "true", MaxRetries: 1, Overlap: scheduler.OverlapAllow})
	if err != nil {
		t.Fatal(err)
	}
	acknowledged := make(chan int64, 10_000)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 2000 {
				e, err := api.Trigger(ctx, job.ID)
				if err != nil {
					return
				}
				acknowledged <- e.ID
			}
		})
	}
	volnotest.Eventually(t, "requests flow", func() bool { return len(acknowledged) >= 100 })
	process.Kill()
	callers.Wait()
	close(acknowledged)
	volnotest.Eventually(t, "the command's processes are gone", func() bool {
		states, _ := exec.Command("ps", "-o", "stat=", "-p", strings.Join(pids, ",")).Output()
		return len(strings.Fields(string(states))) == strings.Count(string(states), "Z")
	})

	process, own = startJobsScheduler(home)
	api = client.New(process.URL("scheduler.listen"), "", password)
	for id := range acknowledged {
		volnotest.Eventually(t, fmt.Sprint("execution ", id, " succeeds"), func() bool {
			e, err := api.Execution(ctx, id)
			if err != nil {
				t.Fatal(err)
			}
			return e.Status == scheduler.Succeeded
		})
	}
	own.MustRun("jobs", "log", "--follow", "1")
	long := jobsHistory(t, own, "long")
	if second, first := long[0], long[1]; first.Status != scheduler.Succeeded ||
		!strings.Contains(string(first.Attempts[0].ErrorMessage), "worker lost") ||
		second.StartedAt != nil && second.StartedAt.Before(*first.FinishedAt) {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestJobsMoveToPostgresAndRunOnAWorker(t *testing.T) {
	t.Parallel()
	database := "VOLNO_SCHEDULER_DATABASE=" + databasetest.PostgresURL(t)
	home := volnotest.NewHome(t)
	process, own := startJobsScheduler(home)
	own.MustRun("jobs", "add", "ocr", "echo recognised", "--label", "gpu")
	own.MustRun("jobs", "run", "ocr", "--detach")
	process.Stop()

	home = home.With(database)
	home.MustRun("jobs", "move")
	_, own = startJobsScheduler(home)
	volnotest.NewHome(t, database).Start("worker", "--name", "scanner", "--label", "gpu")
	if log := own.MustRun("jobs", "log", "-f", "1").Stdout; log != "recognised\n" ||
		jobsHistory(t, own)[0].Worker != "scanner" {
		t.Errorf("the log is %q", log)
	}
}

func TestASchedulerAndAWorkerWaitForPostgres(t *testing.T) {
	t.Parallel()
	postgres := newChaosPostgres(t)
	postgres.crash()
	home := volnotest.NewHome(t, "VOLNO_SCHEDULER_LISTEN=127.0.0.1:0", "VOLNO_SCHEDULER_DATABASE="+postgres.url())
	processes := []*volnotest.Process{home.Start("scheduler"), home.Start("worker")}
	for _, process := range processes {
		process.AwaitLog("waiting for the job store")
	}
	postgres.start()
	for _, process := range processes {
		process.AwaitLog("worker ready")
	}
	mistyped := home.With("VOLNO_SCHEDULER_DATABASE=" + strings.Replace(postgres.url(), "/postgres?", "/missing?", 1))
	if result := mistyped.Run("scheduler"); result.ExitCode != 1 || !strings.Contains(result.Stderr, "does not exist") {
		t.Errorf("got %+v", result)
	}
}

func TestJobsSaysWhatToDoAboutThePassword(t *testing.T) {
	t.Parallel()
	process, home := startJobsScheduler(volnotest.NewHome(t))
	expect := func(home *volnotest.Home, want, unwanted string) {
		t.Helper()
		if said := home.Run("jobs", "list").Stderr; !strings.Contains(said, want) || strings.Contains(said, unwanted) {
			t.Errorf("got %q, want %q and not %q", said, want, unwanted)
		}
	}
	change := home.Command("user", "passwd", "admin")
	change.Stdin = strings.NewReader("another password\n")
	if output, err := change.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	expect(home, "present password in VOLNO_CLIENT_PASSWORD", "start `volno scheduler`")
	expect(home.With("VOLNO_SCHEDULER_PASSWORD=the old one"), "it came from scheduler.password", "the old one")
	home.With("VOLNO_CLIENT_PASSWORD=another password").MustRun("jobs", "list")
	process.Stop()
	expect(home, "start `volno scheduler`", "VOLNO_CLIENT_PASSWORD")
}

func TestAWrongAccountNameIsRefusedBeforeThePasswordIsAskedFor(t *testing.T) {
	t.Parallel()
	home := volnotest.NewHome(t)
	add := home.Command("user", "add", "jana")
	add.Stdin = strings.NewReader("a long password\n")
	if output, err := add.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for command, want := range map[string]string{
		"add Jana": "exists already", "passwd jan": "no account with this name",
		"add jan": "give the password", "passwd jana": "give the password", "passwd admin": "give the password",
	} {
		if said := home.Run(strings.Fields("user " + command)...).Stderr; !strings.Contains(said, want) {
			t.Errorf("%s: got %q, want %q", command, said, want)
		}
	}
}
