package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

func TestALostWorkersAttemptIsRetriedAndHoldsItsPlaceUntilThen(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		job := n.add(JobInput{Command: "echo again", MaxRetries: 1})
		retried := n.trigger(job)
		next := n.trigger(job)
		last := n.trigger(n.add(JobInput{Command: "true"}))
		held := n.claimAndFreeze(retried)
		n.claimAndFreeze(last)

		n.another().startScheduler()
		n.await(n.trigger(n.add(JobInput{Command: "true"})), Succeeded, "")
		if n.get(next).Status != Queued || len(n.get(retried).Attempts) != 1 {
			t.Fatal("a restart let the job overlap")
		}
		n.loseFrozen()
		if e := n.await(last, Failed, "worker lost"); *e.ExitCode != NoExitCode {
			t.Errorf("exit code %d", *e.ExitCode)
		}
		n.await(next, Succeeded, "")
		if w := must(n.Workers(n.ctx))[0]; w.Name != "frozen" || w.Status != Offline {
			t.Errorf("got %+v", w)
		}

		// The worker wakes up, and what it has to say no longer counts.
		log := n.logOf(retried)
		n.end(held, Outcome{Err: errors.New("late")}, "stale")
		if e := n.await(retried, Succeeded, ""); len(e.Attempts) != 2 || n.logOf(retried) != log {
			t.Errorf("got %+v with the log %q", e, n.logOf(retried))
		}
	})
}

func TestOfTwoResultsTheFirstCounts(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		held := n.claimAndFreeze(n.trigger(n.add(JobInput{Command: "true", MaxRetries: 1})))
		n.end(held, Outcome{}, "done")
		n.end(held, Outcome{Err: ErrLost}, "lost")
		if e := n.await(held.ID, Succeeded, ""); len(e.Attempts) != 1 || n.logOf(e.ID) != "done" {
			t.Errorf("got %+v", e)
		}
	})
}

func TestALostDispatchIsRepeated(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		id := n.trigger(n.add(JobInput{Command: "true"}))
		n.sql("UPDATE river_job SET state = 'running', attempt = 1, attempted_at = '2020-01-01 00:00:00.000'")
		n.startScheduler()
		if e := n.await(id, Succeeded, ""); len(e.Attempts) != 1 {
			t.Errorf("got %+v", e)
		}
	})
}

func TestADispatchDeliveredTwiceRunsOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.startScheduler()
		wait, open := n.gate()
		runs := filepath.Join(t.TempDir(), "runs")
		id := n.trigger(n.add(JobInput{Command: "echo run | tee -a '" + runs + "'; " + wait}))
		n.awaitLog(id, "run")
		n.sql("UPDATE river_job SET state = 'available' WHERE kind = 'ticket'") // as the rescuer would
		n.eventually("the second delivery is over", func() bool {
			job, err := n.queue.JobGet(n.ctx, n.get(id).dispatchID)
			return errors.Is(err, river.ErrNotFound) || must(job, err).State == rivertype.JobStateCompleted
		})
		open()
		if n.await(id, Succeeded, ""); string(must(os.ReadFile(runs))) != "run\n" {
			t.Error("it ran twice")
		}
	})
}

func TestAWorkerCutOffFromTheStoreStopsItsCommandAndComesBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		worker := n.another()
		worker.options.Timing.Lease = 4 * time.Second
		worker.start(Role{Name: "worker", Slots: 1})
		wait, open := n.gate()
		id := n.trigger(n.add(JobInput{Command: "echo $$ .; " + wait, MaxRetries: 5}))
		log := n.awaitLog(id, ".")
		n.sql("ALTER TABLE sessions RENAME TO out_of_reach")
		n.eventually("the command is gone", func() bool { return !alive(log[:len(log)-3]) })
		n.sql("ALTER TABLE out_of_reach RENAME TO sessions")
		open()
		if e := n.await(id, Succeeded, ""); e.Attempts[0].ErrorMessage != Optional(ErrLost.Error()) {
			t.Errorf("got %+v", e.Attempts)
		}
	})
}

func TestABuiltinThatAnOutageCutShortRunsAgain(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		started := make(chan struct{})
		var runs atomic.Int32
		n.options.Timing.Lease = 4 * time.Second
		n.options.Builtins = map[string]Builtin{"daily": func(ctx context.Context, _ *slog.Logger) (any, error) {
			if runs.Add(1) == 1 {
				close(started)
				<-ctx.Done()
				n.sql("ALTER TABLE out_of_reach RENAME TO sessions")
			}
			return nil, ctx.Err()
		}}
		n.startScheduler()
		first := must(n.TriggerBuiltin(n.ctx, "daily"))
		<-started
		n.sql("ALTER TABLE sessions RENAME TO out_of_reach")
		n.await(first.ID, Failed, "worker lost")
		n.eventually("it has run again", func() bool { return n.history(&Job{ID: first.JobID})[0].Status == Succeeded })
	})
}

func TestRunningAttemptsShareOneLookAtTheStore(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		const attempts, heartbeats = 60, 5
		remote := watcher{make(chan *Run, attempts)}
		n.SetRemote(remote)
		n.startScheduler()
		job := n.add(JobInput{Target: Target{App: "scans", Handler: "ocr"}, Overlap: OverlapAllow})
		for range attempts {
			n.trigger(job)
			<-remote.started
		}
		n.db.Read.SetMaxIdleConns(0) // so each query closes a connection
		before := n.db.Read.Stats().MaxIdleClosed
		time.Sleep(heartbeats * n.options.Timing.Heartbeat)
		if queries := n.db.Read.Stats().MaxIdleClosed - before; queries > attempts*heartbeats/2 {
			t.Errorf("%d queries in %d heartbeats", queries, heartbeats)
		}
	})
}

func TestStoppingLetsShortAttemptsFinishAndRetriesTheRest(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		wait, open := n.gate()
		short := n.trigger(n.add(JobInput{Command: "echo on; " + wait}))
		stop := n.another().start(Role{Name: "patient", Slots: 1, Drain: time.Hour})
		n.awaitLog(short, "on")
		time.AfterFunc(100*time.Millisecond, open)
		stop()
		n.await(short, Succeeded, "")

		long := n.trigger(n.add(JobInput{Command: "echo on; [ $JOB_ATTEMPT = 2 ] || sleep 600", MaxRetries: 1}))
		stop = n.another().startScheduler()
		n.awaitLog(long, "on")
		stop()
		n.startScheduler()
		if e := n.await(long, Succeeded, ""); e.Attempts[0].ErrorMessage != Optional(ErrShutdown.Error()) {
			t.Errorf("got %+v", e.Attempts)
		}
	})
}

// watcher is a remote runner whose work never ends by itself.
type watcher struct{ started chan *Run }

func (watcher) Validate(Target) error { return nil }

func (w watcher) Run(ctx context.Context, run *Run) Outcome {
	w.started <- run
	<-ctx.Done()
	return Outcome{Err: context.Cause(ctx), Where: "executor"}
}

func TestARemoteAttemptOutlivesItsSchedulers(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		remote := watcher{make(chan *Run, 9)}
		n.SetRemote(remote)
		id := n.trigger(n.add(JobInput{Target: Target{App: "scans", Handler: "ocr"}}))
		began := n.claimAndFreeze(id).StartedAt
		n.loseFrozen()
		for round := range 2 { // after a crash, and after a clean stop
			stop := n.startScheduler()
			if run := <-remote.started; run.Attempt != 1 || !run.StartedAt.Equal(*began) || round > 0 && !run.Resumed {
				t.Fatalf("got %+v", run)
			}
			stop()
		}
		// With nobody watching, the cancel must still reach the executor.
		must(n.Cancel(n.ctx, id))
		n.startScheduler()
		<-remote.started
		if e := n.await(id, Cancelled, ""); len(e.Attempts) != 1 || e.Worker != "executor" {
			t.Errorf("got %+v", e)
		}
	})
}

func TestAFailingWriteSparesThoseThatShareItsCommit(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		job := n.add(JobInput{Command: "true"})
		var writers sync.WaitGroup
		for range 20 {
			writers.Go(func() { n.trigger(job) })
			writers.Go(func() {
				err := n.Write(n.ctx, func(ctx context.Context, tx *sql.Tx) error {
					must(tx.ExecContext(ctx, "UPDATE jobs SET enabled = FALSE"))
					_, err := tx.ExecContext(ctx, "SELECT * FROM nowhere")
					return err
				})
				if err == nil {
					t.Error("the failure was not reported")
				}
			})
		}
		writers.Wait()
		if phases := n.inPhases(job); len(phases[phaseReady]) != 1 || len(phases[phaseWaiting]) != 19 {
			t.Errorf("got %v", phases)
		}
	})
}

func TestAResumedRemoteAttemptKeepsItsDeadline(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.SetRemote(watcher{make(chan *Run, 1)})
		id := n.trigger(n.add(JobInput{Target: Target{App: "scans", Handler: "ocr"}, TimeoutSeconds: new(3600)}))
		n.claimAndFreeze(id)
		n.sql("UPDATE executions SET attempt_at = attempt_at - 3599000")
		n.loseFrozen()
		n.startScheduler()
		n.await(id, Failed, "timed out")
	})
}

// River leaves a wait of over five seconds to its leader.
func TestALongRetryFallsDueWithNoScheduler(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.options.Timing.FirstRetry = 5500 * time.Millisecond
		n.start(Role{Name: "worker", Slots: 1})
		n.await(n.trigger(n.add(JobInput{Command: "[ $JOB_ATTEMPT = 2 ]", MaxRetries: 1})), Succeeded, "")
	})
}

// River's notice of a cancel is lost while its listener reconnects, and once it takes the dispatch for finished.
func TestACancelThatRiverDoesNotDeliverStopsTheCommand(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.startScheduler()
		id := n.trigger(n.add(JobInput{Command: "echo on; sleep 600"}))
		n.awaitLog(id, "on")
		n.sql("DELETE FROM river_job WHERE kind = 'ticket'")
		must(n.Cancel(n.ctx, id))
		if e := n.await(id, Cancelled, ""); e.Attempts[0].ErrorMessage != "cancelled" {
			t.Errorf("got %+v", e.Attempts)
		}
	})
}

// causeReporter is a remote runner that says why its first run was stopped.
type causeReporter struct {
	watcher
	cause chan error
}

func (r causeReporter) Run(ctx context.Context, run *Run) Outcome {
	outcome := r.watcher.Run(ctx, run)
	if !run.Resumed {
		r.cause <- outcome.Err
	}
	return outcome
}

// A machine that was suspended still believes in its lease. If it took River's word, it would kill the remote run.
func TestARemoteAttemptThatWasTakenOverIsNotCancelledByItsFirstScheduler(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		remote := causeReporter{watcher{make(chan *Run, 9)}, make(chan error, 1)}
		n.SetRemote(remote)
		n.startScheduler()
		id := n.trigger(n.add(JobInput{Target: Target{App: "scans", Handler: "ocr"}}))
		<-remote.started
		held := n.get(id)
		must0(n.write(n.ctx, func(b *txBatch) error { // as another scheduler's recovery does
			return errors.Join(b.closeAttempt(held, Outcome{Err: ErrLost}), b.cancelDispatch(held.dispatchID))
		}))
		if cause := <-remote.cause; !Detached(cause) {
			t.Errorf("it was stopped as %q", cause)
		}
	})
}
