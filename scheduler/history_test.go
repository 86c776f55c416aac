package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/riverqueue/river"

	"volno/database"
	"volno/internal/webhook"
)

func TestHistoryIsFilteredAndPaged(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		jobs := []*Job{
			n.add(JobInput{Command: "true", Overlap: OverlapAllow}),
			n.add(JobInput{Command: "true", Overlap: OverlapAllow}),
		}
		var all []*Execution
		for i := range 18 {
			id := n.trigger(jobs[i%2])
			if i%3 > 0 {
				n.moveOn(n.claimAndFreeze(id), i%3 == 1)
			}
			all = append([]*Execution{n.get(id)}, all...)
		}
		for _, jobID := range []int64{0, jobs[0].ID, jobs[1].ID} {
			for _, status := range append(Statuses(), "") {
				var want, got []int64
				for _, e := range all {
					if (jobID == 0 || e.JobID == jobID) && (status == "" || e.Status == status) {
						want = append(want, e.ID)
					}
				}
				query := ExecutionQuery{JobID: jobID, Status: status, Limit: 2}
				for more := true; more; {
					page, next, err := n.Executions(n.ctx, query)
					must0(err)
					for _, e := range page {
						got = append(got, e.ID)
						query.Before = e.ID
					}
					more = next
				}
				if !slices.Equal(got, want) {
					t.Errorf("job %d, status %q: got %v, want %v", jobID, status, got, want)
				}
			}
		}
	})
}

func TestRetentionKeepsFailuresLongerAndUnfinishedWork(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		const day = 24 * time.Hour
		n.options.Retention = 30 * day
		n.options.FailureRetention = 200 * day
		job := n.add(JobInput{Command: "true"})
		unfinished := n.trigger(job)
		n.sql("UPDATE executions SET created_at = 1")
		// A year of a success, a failure and a cancel a day, which is more than one step of the walk.
		n.sql(`WITH RECURSIVE days (age) AS (SELECT 364 UNION ALL SELECT age - 1 FROM days WHERE age > 0),
				ends (status) AS (VALUES ('SUCCEEDED'), ('FAILED'), ('CANCELLED'))
			INSERT INTO executions (job_id, job_name, status, triggered_by, command, target, max_retries,
				timeout_seconds, created_at, finished_at, exit_code, error_message)
			SELECT $1, 'test', status, 'manual', 'true', '{}', 0, 1,
				$2 - age * CAST($3 AS BIGINT), $2 - age * CAST($3 AS BIGINT), 1, 'x'
			FROM days, ends ORDER BY age DESC`, job.ID, time.Now().Add(-time.Hour).UnixMilli(), day.Milliseconds())
		n.sql("INSERT INTO logs SELECT id, 0, 'x' FROM executions")
		must0(n.Prune(n.ctx))
		kept := map[Status]int{}
		for _, e := range n.history(job) {
			kept[e.Status]++
		}
		logs := must(database.QueryAll(n.ctx, n.db.Read, database.ScanValue[int], "SELECT count(*) FROM logs"))[0]
		if kept[Succeeded] != 30 || kept[Cancelled] != 30 || kept[Failed] != 200 ||
			n.get(unfinished).Status != Queued || logs != 261 {
			t.Errorf("kept %v and %d logs", kept, logs)
		}
	})
}

// listenOnWebhook gives the node a webhook that refuses its first call.
func (n *node) listenOnWebhook() <-chan FailureEvent {
	var calls atomic.Int32
	events := make(chan FailureEvent, 9)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event FailureEvent
		if json.UnmarshalRead(r.Body, &event) != nil || calls.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		events <- event
	}))
	n.t.Cleanup(hook.Close)
	n.hook = webhook.New(hook.URL)
	return events
}

func TestAFailureIsCountedAndReachesTheWebhookDespiteAnOutage(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		events := n.listenOnWebhook()
		n.start(Role{Name: "scheduler", Scheduler: true})
		n.another().start(Role{Name: "worker", Slots: 1})
		n.await(n.trigger(n.add(JobInput{Command: "true"})), Succeeded, "")
		id := n.trigger(n.add(JobInput{Command: "exit 4", MaxRetries: 1}))
		if event := <-events; event.Execution.ID != id || len(event.Execution.Attempts) != 2 ||
			!strings.Contains(event.Text, "exit code 4") || event.Execution.Command != Hidden {
			t.Errorf("got %+v", event)
		}
		must0(testutil.CollectAndCompare(n.Collector(), strings.NewReader(`
			# HELP volno_executions_finished_total Executions that have finished.
			# TYPE volno_executions_finished_total counter
			volno_executions_finished_total{status="CANCELLED"} 0
			volno_executions_finished_total{status="FAILED"} 1
			volno_executions_finished_total{status="SUCCEEDED"} 1
		`), "volno_executions_finished_total"))
	})
}

func TestWithNoSchedulerAFailureIsAnnouncedOnceByWhoeverAsks(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		events := n.listenOnWebhook()
		fail := func(context.Context, *slog.Logger) (any, error) { return nil, errors.New("<no> answer\n  EOF") }
		if _, err := n.Record(n.ctx, "count", "cron", n.log, fail); err == nil {
			t.Fatal("it did not fail")
		}
		if err := n.AnnounceFailures(n.ctx); err == nil || err.Error() != "it answered 502 Bad Gateway" {
			t.Errorf("while the webhook is down: %v", err)
		}
		must0(n.AnnounceFailures(n.ctx))
		must0(n.AnnounceFailures(n.ctx))
		if len(events) != 1 {
			t.Fatalf("%d events", len(events))
		}
		if event := <-events; event.Text != `Job "count" failed (execution 1): &lt;no&gt; answer: EOF` {
			t.Errorf("got %+v", event)
		}
	})
}

func TestASchedulerWithNoWebhookLeavesFailuresToAProcessWithOne(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.startScheduler()
		job := n.add(JobInput{Command: "false"})
		n.await(n.trigger(job), Failed, "")
		n.sql("UPDATE river_job SET created_at = '2020-01-01 00:00:00.000' WHERE kind = 'failure'")
		id := n.await(n.trigger(job), Failed, "").ID
		must0(n.Prune(n.ctx))
		if left := must(n.queue.JobList(n.ctx, river.NewJobListParams().Queues(queueWebhook))).Jobs; len(left) != 1 {
			t.Errorf("%d notices are kept, want only the new one", len(left))
		}

		other := n.another()
		events := other.listenOnWebhook()
		if other.AnnounceFailures(n.ctx) == nil {
			t.Fatal("the webhook was not called")
		}
		must0(other.AnnounceFailures(n.ctx))
		if event := <-events; event.Execution.ID != id {
			t.Errorf("got %+v", event)
		}
	})
}

func countBooks(_ context.Context, log *slog.Logger) (any, error) {
	log.Info("counting")
	return map[string]int{"books": 3}, nil
}

func untilStopped(ctx context.Context, log *slog.Logger) (any, error) {
	log.Info("waiting")
	<-ctx.Done()
	return "half", ctx.Err()
}

func TestBuiltinsRunLikeAnyJob(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.options.Builtins = map[string]Builtin{"count": countBooks, "wait": untilStopped,
			"panic": func(context.Context, *slog.Logger) (any, error) { panic("oops") }}
		must0(n.AddBuiltinJobs(n.ctx))
		must0(n.AddBuiltinJobs(n.ctx))
		jobs, _, _ := n.Jobs(n.ctx, JobQuery{})
		if len(jobs) != 3 {
			t.Fatalf("%d jobs", len(jobs))
		}
		// A client that knows only commands can schedule one.
		if job := must(n.UpdateJob(n.ctx, jobs[0].ID,
			JobInput{Name: "count", Command: jobs[0].Command})); job.Builtin != "count" {
			t.Fatalf("got %+v", job)
		}
		n.startScheduler()
		if e := n.await(n.trigger(jobs[0]), Succeeded, ""); string(e.Summary) != `{"books":3}` ||
			!strings.Contains(n.logOf(e.ID), "counting") {
			t.Errorf("got %+v", e)
		}
		n.await(n.trigger(jobs[1]), Failed, "oops")
		id := n.trigger(jobs[2])
		n.awaitLog(id, "waiting")
		must(n.Cancel(n.ctx, id))
		if e := n.await(id, Cancelled, ""); string(e.Summary) != `"half"` {
			t.Errorf("got %+v", e)
		}
	})
}

func TestARunIsRecordedWithNoScheduler(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		must(n.Record(n.ctx, "count", "host", n.log, countBooks))
		if e := n.await(1, Succeeded, ""); e.Trigger != TriggerExternal || string(e.Summary) != `{"books":3}` ||
			!strings.Contains(n.logOf(1), "counting") {
			t.Errorf("got %+v", e)
		}
		broken := errors.New("broken")
		if _, err := n.Record(n.ctx, "count", "host", n.log, func(context.Context, *slog.Logger) (any, error) {
			return nil, broken
		}); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
		n.await(2, Failed, "broken")

		other := n.another()
		_, err := n.Record(n.ctx, "count", "host", n.log, func(ctx context.Context, log *slog.Logger) (any, error) {
			must(other.Cancel(ctx, 3))
			return untilStopped(ctx, log)
		})
		if n.await(3, Cancelled, ""); !errors.Is(err, ErrCancelled) || len(must(n.Workers(n.ctx))) != 0 {
			t.Errorf("got %v", err)
		}

		must0(n.db.Close())
		if summary, err := n.Record(n.ctx, "count", "host", n.log, countBooks); summary == nil || err != nil {
			t.Errorf("with no store: %v, %v", summary, err)
		}
	})
}

func TestARunningSchedulerAppliesRetention(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.options.Retention = time.Millisecond
		job := n.add(JobInput{Command: "true"})
		must(n.Cancel(n.ctx, n.trigger(job)))
		n.startScheduler()
		n.eventually("the history is empty", func() bool { return len(n.history(job)) == 0 })
	})
}

// A command under cron may lack the settings that the scheduler was started with.
func TestARecordedRunAppliesRetentionOnlyWhileNoSchedulerRuns(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		job := n.add(JobInput{Command: "true"})
		must(n.Cancel(n.ctx, n.trigger(job)))
		stop := n.startScheduler()
		n.await(n.trigger(n.add(JobInput{Command: "true"})), Succeeded, "")
		cron := n.another()
		cron.options.Retention = time.Nanosecond
		must(cron.Record(n.ctx, "count", "cron", n.log, countBooks))
		if len(n.history(job)) != 1 {
			t.Fatal("it deleted what the scheduler keeps for ever")
		}
		stop()
		must(cron.Record(n.ctx, "count", "cron", n.log, countBooks))
		if len(n.history(job)) != 0 {
			t.Error("with no scheduler, nothing was deleted")
		}
	})
}

func TestReservedBuiltinsWaitForTheirSchedulerWhileItIsOnline(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.options.Builtins = map[string]Builtin{"count": countBooks}
		job := n.add(JobInput{Target: Target{Builtin: "count"}})
		n.startScheduler()
		stop := n.start(Role{Name: "all", Scheduler: true, ReservesBuiltins: true,
			OnOnline: func(context.Context) error {
				first := n.trigger(job)
				n.eventually("the other scheduler has had it", func() bool {
					e := n.get(first)
					return e.Status != Queued ||
						strings.Contains(string(must(n.queue.JobGet(n.ctx, e.dispatchID)).Metadata), "snoozes")
				})
				return nil
			}})
		n.eventually("it is triggered", func() bool { return len(n.history(job)) > 0 })
		if e := n.await(n.history(job)[0].ID, Succeeded, ""); e.Worker != "all" || len(e.Attempts) != 1 {
			t.Errorf("got %+v", e)
		}
		stop()
		if e := n.await(n.trigger(job), Succeeded, ""); e.Worker != "scheduler" {
			t.Errorf("with nobody to reserve it: got %+v", e)
		}
	})
}

// The lists and the alerts know only the jobs that exist.
func TestARecordedRunOfADeletedJobIsNotHidden(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		must(n.Record(n.ctx, "count", "cron", n.log, countBooks))
		must0(n.DeleteJob(n.ctx, n.get(1).JobID))
		_, _ = n.Record(n.ctx, "count", "cron", n.log, func(context.Context, *slog.Logger) (any, error) {
			return nil, errors.New("broken")
		})
		jobs, _, err := n.Jobs(n.ctx, JobQuery{})
		if len(jobs) != 1 || must(n.LastResults(n.ctx, jobs))[jobs[0].ID].Status != Failed {
			t.Errorf("no job shows the failure: %v, %v", jobs, err)
		}
	})
}

func TestABuiltinCanBeTriggeredAfterItsJobWasDeleted(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		first := must(n.TriggerBuiltin(n.ctx, "count"))
		must0(n.DeleteJob(n.ctx, first.JobID))
		if again, err := n.TriggerBuiltin(n.ctx, "count"); err != nil || again.Status != Queued {
			t.Errorf("got %+v, %v", again, err)
		}
	})
}
