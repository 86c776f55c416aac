package scheduler

import (
	"context"
	"fmt"
	"time"

	"volno/scheduler/schedule"
)

const (
	// After a stop no longer than restartAllowance, or a delay within a running
	// scheduler no longer than stallAllowance, every instant still gets its own run.
	restartAllowance = 5 * time.Second
	stallAllowance   = time.Minute
	// maxMissedCounted bounds the work of counting; beyond it the count is a minimum.
	maxMissedCounted = 1000
	firingBatch      = 200
	maxParsed        = 1000
)

// firing turns due times into executions. It is used by one goroutine at a time.
type firing struct {
	*Service
	startedAt time.Time
	parsed    map[string]schedule.Schedule
}

func newFiring(s *Service, startedAt time.Time) *firing {
	return &firing{Service: s, startedAt: startedAt, parsed: map[string]schedule.Schedule{}}
}

// fireDue moves each due job's next time on in the transaction that makes its execution.
func (f *firing) fireDue(ctx context.Context) error {
	since, err := f.oldestToFire(ctx)
	if err != nil {
		return err
	}
	const isDue = " FROM jobs WHERE next_run_at >= $1 AND next_run_at <= $2 ORDER BY next_run_at LIMIT $3"
	for {
		// Looking first keeps an idle scheduler away from the lock.
		due, err := queryAll(ctx, f.db.Read, scanValue[int64], "SELECT id"+isDue, since, time.Now().UnixMilli(), 1)
		if len(due) == 0 {
			return err
		}
		err = f.write(ctx, func(c *change) error {
			jobs, err := queryAll(c.ctx, c.tx, scanJob, "SELECT "+jobColumns+isDue, since, c.now.UnixMilli(), firingBatch)
			for i := 0; i < len(jobs) && err == nil; i++ {
				err = f.fire(c, jobs[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// oldestToFire lets another scheduler, which may only have been held up, fire the
// times from before this one's start, before this one takes them for missed.
func (f *firing) oldestToFire(ctx context.Context) (millis int64, err error) {
	if time.Since(f.startedAt) > 3*f.options.Timing.Heartbeat/2 {
		return 0, nil
	}
	schedulers, err := queryAll(ctx, f.db.Read, scanValue[string], "SELECT id FROM sessions WHERE scheduler AND "+f.sessionIsAlive(), stallAllowance.Milliseconds())
	if len(schedulers) > 1 {
		millis = f.startedAt.Add(-restartAllowance).UnixMilli() + 1
	}
	return millis, err
}

// fire makes one execution. A job that is still due after it comes round again.
func (f *firing) fire(c *change, job *Job) error {
	timetable, err := f.timetable(job, c.now)
	if err != nil {
		f.log.Error("a stored schedule cannot be read, and stops after this run", "job", job.ID, "error", err)
	}
	due := planRun(timetable, *job.NextRunAt, f.startedAt, c.now)
	job.NextRunAt = due.next
	c.jobs[job.ID] = job
	if _, err := c.exec("UPDATE jobs SET next_run_at = $2 WHERE id = $1", job.ID, millisOrNull(due.next)); err != nil {
		return err
	}
	e := c.newExecution(job, TriggerSchedule)
	e.ScheduledAt, e.MissedRuns = &due.instant, due.missed
	if due.missed == 0 {
		return c.enqueue(job, e)
	}
	e.Trigger = TriggerMisfire
	c.afterCommit = append(c.afterCommit, func() {
		f.log.Warn("scheduled runs were missed", "job", job.ID, "name", job.Name, "missed", due.missed, "misfire", job.Misfire)
	})
	if job.Misfire == MisfireOnce {
		return c.enqueue(job, e)
	}
	if inserted, err := c.insertExecution(e); !inserted {
		return err
	}
	return c.cancel(e, fmt.Sprintf("missed %d scheduled time(s) while no scheduler ran; misfire is skip", due.missed))
}

func (f *firing) timetable(job *Job, now time.Time) (schedule.Schedule, error) {
	key := job.scheduleKey()
	if known, ok := f.parsed[key]; ok {
		return known, nil
	}
	if len(f.parsed) >= maxParsed {
		clear(f.parsed)
	}
	timetable, err := job.timetable(now)
	if err == nil {
		f.parsed[key] = timetable
	}
	return timetable, err
}

// dueRun is what becomes of a time that has come.
type dueRun struct {
	instant time.Time // with misses, the first of them
	missed  int
	next    *time.Time
}

// planRun decides whether the time due is merely late, or the first of the
// times that passed while no scheduler could fire them.
func planRun(timetable schedule.Schedule, due, startedAt, now time.Time) dueRun {
	run := dueRun{instant: due, next: nextRun(timetable, due)}
	var missedUntil time.Time
	switch {
	case now.Sub(due) > stallAllowance:
		missedUntil = now
	case startedAt.Sub(due) > restartAllowance:
		missedUntil = startedAt
	default:
		return run
	}
	for run.missed = 1; run.next != nil && !run.next.After(missedUntil); run.missed++ {
		if run.missed == maxMissedCounted {
			run.next = nextRun(timetable, missedUntil)
			break
		}
		run.next = nextRun(timetable, *run.next)
	}
	return run
}
