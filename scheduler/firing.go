package scheduler

import (
	"context"
	"sync/atomic"
	"time"

	"volno/i18n"
	"volno/schedule"
)

const (
	fireBatchSize = 200
	maxParsed     = 1000
)

// scheduleFirer turns due times into executions. One goroutine at a time may call fireDue.
type scheduleFirer struct {
	*Service
	startedAt time.Time
	// since is when the last gap ended in which no scheduler ran, in Unix milliseconds.
	since  atomic.Int64
	parsed map[string]schedule.Schedule
}

func newScheduleFirer(s *Service, startedAt time.Time) *scheduleFirer {
	f := &scheduleFirer{Service: s, startedAt: startedAt, parsed: map[string]schedule.Schedule{}}
	f.since.Store(startedAt.UnixMilli())
	return f
}

// fireDue moves each due job's next time on in the transaction that makes its execution.
func (f *scheduleFirer) fireDue(ctx context.Context) error {
	oldest, err := f.oldestToFire(ctx)
	if err != nil {
		return err
	}
	const isDue = "next_run_at >= $1 AND next_run_at <= $2 ORDER BY next_run_at LIMIT $3"
	for {
		// Looking first keeps an idle scheduler away from the lock.
		due, err := readJobs(ctx, f.db.Read, isDue, oldest, time.Now().UnixMilli(), 1)
		if len(due) == 0 {
			return err
		}
		err = f.write(ctx, func(b *txBatch) error {
			jobs, err := readJobs(b.ctx, b.tx, isDue, oldest, b.now.UnixMilli(), fireBatchSize)
			for _, job := range jobs {
				if err := f.fire(b, job); err != nil {
					return err
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// oldestToFire keeps a new scheduler from taking times for missed that another,
// merely held up, was there for. It gives the others one heartbeat to show themselves.
func (f *scheduleFirer) oldestToFire(ctx context.Context) (millis int64, err error) {
	age := time.Since(f.startedAt)
	if age > stallTolerance {
		return 0, nil
	}
	var since, unconfirmed int64
	err = f.db.Read.QueryRowContext(ctx, `SELECT
		(SELECT coalesce(min(firing_since), $2) FROM sessions WHERE firing_since > 0 AND heartbeat_at > $2),
		(SELECT count(*) FROM sessions WHERE firing_since > 0 AND heartbeat_at <= $2 AND `+f.sessionIsAlive()+")",
		stallTolerance.Milliseconds(), f.startedAt.UnixMilli()).Scan(&since, &unconfirmed)
	if err != nil {
		return 0, err
	}
	f.since.Store(min(f.since.Load(), since))
	if unconfirmed > 0 && age < 3*f.options.Timing.Heartbeat/2 {
		return f.since.Load() - restartTolerance.Milliseconds(), nil
	}
	return 0, nil
}

// fire makes one execution of the job. If it is still due after that, it comes round again.
func (f *scheduleFirer) fire(b *txBatch, job *Job) error {
	parsed, err := f.cachedSchedule(job, b.now)
	if err != nil {
		f.log.Error("a stored schedule cannot be read, and stops after this run", "job", job.ID, "error", err)
	}
	due := planRun(parsed, *job.NextRunAt, timeAt(f.since.Load()), b.now)
	job.NextRunAt = due.next
	b.jobs[job.ID] = job
	if _, err := b.exec("UPDATE jobs SET next_run_at = $2 WHERE id = $1", job.ID, millisOrNull(due.next)); err != nil {
		return err
	}

	e := b.newExecution(job, TriggerSchedule)
	e.ScheduledAt = &due.instant
	if due.missed == 0 {
		return b.enqueue(e)
	}
	e.Trigger = TriggerMisfire
	e.MissedRuns = due.missed
	b.warnAfterCommit("scheduled runs were missed", "job", job.ID, "name", job.Name, "missed", due.missed,
		"misfire", job.Misfire)
	if job.Misfire == MisfireOnce {
		return b.enqueue(e)
	}
	if isNew, err := b.insertExecution(e); !isNew {
		return err
	}
	return b.cancel(e, i18n.Text("missed %d scheduled time(s) while no scheduler ran; misfire is skip", due.missed))
}

func (f *scheduleFirer) cachedSchedule(job *Job, now time.Time) (schedule.Schedule, error) {
	key := job.scheduleKey()
	if known, ok := f.parsed[key]; ok {
		return known, nil
	}
	if len(f.parsed) >= maxParsed {
		clear(f.parsed)
	}
	parsed, err := job.parseSchedule(now)
	if err == nil {
		f.parsed[key] = parsed
	}
	return parsed, err
}
