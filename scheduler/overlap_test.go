package scheduler

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestQueuedExecutionsRunAloneAndInOrderOnAnyWorker(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.startScheduler()
		n.another().start(Role{Name: "second", Slots: 4})
		job := n.add(JobInput{Command: alone(n.place.Home)})
		var ids []int64
		for range 8 {
			ids = append(ids, n.trigger(job))
		}
		for i, id := range ids {
			if e := n.await(id, Succeeded, ""); i > 0 && e.StartedAt.Before(*n.get(ids[i-1]).FinishedAt) {
				t.Errorf("execution %d jumped the queue", id)
			}
		}
	})
}

func TestSkipReplaceAndAllow(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		n.startScheduler()
		wait, open := n.gate()
		first := map[Overlap]int64{}
		second := map[Overlap]int64{}
		for _, rule := range []Overlap{OverlapSkip, OverlapReplace, OverlapAllow} {
			job := n.add(JobInput{Command: "trap '' TERM; echo started; " + wait, Overlap: rule})
			first[rule] = n.trigger(job)
			n.awaitLog(first[rule], "started")
			second[rule] = n.trigger(job)
		}
		n.await(second[OverlapSkip], Cancelled, "skipped")
		n.awaitLog(second[OverlapAllow], "started")
		replaced := n.await(first[OverlapReplace], Cancelled, "replaced")
		open()
		if e := n.await(second[OverlapReplace], Succeeded, ""); e.StartedAt.Before(*replaced.Attempts[0].FinishedAt) {
			t.Error("the replacement started while the old command was still dying")
		}
		n.await(first[OverlapSkip], Succeeded, "")
		n.await(first[OverlapAllow], Succeeded, "")
	})
}

func TestNothingMoreStartsOnceAJobIsDisabledOrDeleted(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		successor := n.add(JobInput{Command: "true"})
		for reason, stop := range map[string]func(id int64){
			"disabled": func(id int64) { must(n.SetEnabled(n.ctx, id, false)) },
			"deleted":  func(id int64) { must0(n.DeleteJob(n.ctx, id)) },
		} {
			in := JobInput{Command: "true", MaxRetries: 5, Overlap: OverlapAllow, OnSuccess: []int64{successor.ID}}
			job := n.add(in)
			failing := n.claimAndFreeze(n.trigger(job))
			succeeding := n.claimAndFreeze(n.trigger(job))
			retrying := n.claimAndFreeze(n.trigger(job))
			n.moveOn(retrying, true)
			ready := n.trigger(job)
			job.Overlap = OverlapQueue
			must(n.UpdateJob(n.ctx, job.ID, job.JobInput))
			must0(n.write(n.ctx, func(b *txBatch) error {
				for range backlogBatchSize + 1 {
					must0(b.enqueue(b.newExecution(job, TriggerManual)))
				}
				return nil
			}))

			stop(job.ID)
			for _, id := range []int64{retrying.ID, ready, ready + 1} {
				n.await(id, Cancelled, reason)
			}
			n.moveOn(failing, true)
			n.moveOn(succeeding, false)
			n.await(failing.ID, Failed, "failed")
			n.await(succeeding.ID, Succeeded, "")
			if len(n.inPhases(job))+len(n.history(successor)) != 0 {
				t.Errorf("%s: left %v and %v", reason, n.inPhases(job), n.history(successor))
			}
		}
	})
}

func TestOneAutomaticRunWaitsBehindASlowJob(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		job := n.add(JobInput{Command: "true", CronExpression: new("* * * * * *")})
		slow := n.claimAndFreeze(n.trigger(job))
		n.sql("UPDATE jobs SET next_run_at = next_run_at - 5000")
		must0(newScheduleFirer(n.Service, time.Now().Add(-time.Hour)).fireDue(n.ctx))
		n.moveOn(n.claimAndFreeze(n.trigger(n.add(JobInput{Command: "true", OnSuccess: []int64{job.ID}}))), false)
		manual := n.trigger(job)

		history := n.history(job)
		if waiting := n.inPhases(job)[phaseWaiting]; len(history) < 8 || len(waiting) != 2 {
			t.Fatalf("%d of %d wait", len(waiting), len(history))
		}
		for _, e := range history {
			if e.ID > slow.ID+1 && e.ID != manual {
				n.await(e.ID, Cancelled, fmt.Sprintf("execution %d was already waiting", slow.ID+1))
			}
		}

		// Neither those that were skipped nor those that wait hide how the job last ended.
		n.moveOn(slow, true)
		last := must(n.LastResults(n.ctx, []*Job{job}))[job.ID]
		if current := must(n.CurrentExecutions(n.ctx, []*Job{job}))[job.ID]; last.ID != slow.ID ||
			last.Status != Failed || current.ID != slow.ID+1 {
			t.Errorf("the last is %+v, and the current one %+v", last, current)
		}
	})
}

// Whatever users and workers do, no job is left stuck and none that must not overlap does.
func TestAnyOrderOfEventsKeepsTheOverlapRules(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		rules := rapid.SampledFrom([]Overlap{OverlapQueue, OverlapSkip, OverlapReplace, OverlapAllow})
		type event struct {
			kind, pick int
			rule       Overlap
		}
		events := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) event {
			return event{
				rapid.IntRange(0, 9).Draw(r, "kind"), rapid.IntRange(0, 99).Draw(r, "pick"), rules.Draw(r, "rule"),
			}
		}), 25, 25)
		for seed := range 8 {
			input := JobInput{Name: "test", Command: "true", MaxRetries: 1, Overlap: rules.Example(seed)}
			job := n.add(input)
			for step, event := range events.Example(seed) {
				before := n.inPhases(job)
				switch open := append(before[phaseReady], before[phaseHeld]...); {
				case event.kind < 3 || len(open) == 0:
					n.trigger(job)
				case event.kind == 3:
					input.Overlap = event.rule
					must(n.UpdateJob(n.ctx, job.ID, input))
				case event.kind == 4:
					open = append(open, before[phaseWaiting]...)
					if _, err := n.Cancel(n.ctx, open[event.pick%len(open)].ID); !errors.Is(err, ErrConflict) {
						must0(err)
					}
				default:
					n.moveOn(open[event.pick%len(open)], event.pick%3 == 0)
				}
				after := n.inPhases(job)
				was := len(before[phaseReady]) + len(before[phaseHeld])
				is := len(after[phaseReady]) + len(after[phaseHeld])
				if waiting := len(after[phaseWaiting]); waiting > 0 && (is == 0 || input.Overlap == OverlapAllow) ||
					input.Overlap != OverlapAllow && is > max(1, was) {
					t.Fatalf("seed %d, step %d, %s: %d under way after %d, and %d waiting", seed, step, input.Overlap,
						is, was, waiting)
				}
			}
		}
	})
}

func (n *node) inPhases(job *Job) map[phase][]*Execution {
	phases := map[phase][]*Execution{}
	for _, e := range must(readExecutions(n.ctx, n.db.Read, "job_id = $1 AND phase IS NOT NULL", job.ID)) {
		phases[e.phase] = append(phases[e.phase], e)
	}
	return phases
}

func (n *node) moveOn(e *Execution, fail bool) {
	if e.phase == phaseReady {
		n.claimAndFreeze(e.ID)
		return
	}
	var outcome Outcome
	if fail {
		outcome.Err = errors.New("failed")
	}
	n.end(e, outcome, "")
}

func TestAllowingOverlapsLetsABacklogGo(t *testing.T) {
	onEachStore(t, func(t *testing.T, n *node) {
		job := n.add(JobInput{Command: "true"})
		n.claimAndFreeze(n.trigger(job))
		backlog := []int64{n.trigger(job), n.trigger(job)}
		n.start(Role{Name: "worker", Slots: 1})
		must(n.UpdateJob(n.ctx, job.ID, JobInput{Name: "test", Command: "true", Overlap: OverlapAllow}))
		for _, id := range backlog {
			n.await(id, Succeeded, "")
		}
	})
}
