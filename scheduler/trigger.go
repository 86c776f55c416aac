package scheduler

import (
	"context"

	"volno/database"
	"volno/i18n"
)

// Trigger makes an execution of a job, and returns once it is stored. It is
// QUEUED, unless the job's overlap rule is to skip it.
func (s *Service) Trigger(ctx context.Context, jobID int64) (*Execution, error) {
	var e *Execution
	err := s.write(ctx, func(b *txBatch) error {
		job, err := b.liveJob(jobID)
		if err != nil {
			return err
		}
		if !job.Enabled {
			return conflict(i18n.Text("job %d is disabled", job.ID))
		}
		e = b.newExecution(job, TriggerManual)
		return b.enqueue(e)
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// FireNow starts a job as its schedule would, so such runs do not pile up, and a disabled job does not start.
// If its schedule is due anyway, that run is enough.
func (s *Service) FireNow(ctx context.Context, jobID int64) error {
	return s.write(ctx, func(b *txBatch) error {
		job, err := b.job(jobID)
		if err != nil || !job.isActive() {
			return err
		}
		if job.NextRunAt != nil && !job.NextRunAt.After(b.now) && job.Misfire == MisfireOnce {
			return nil
		}
		e := b.newExecution(job, TriggerSchedule)
		e.ScheduledAt = new(b.now)
		return b.enqueue(e)
	})
}

func (b *txBatch) newExecution(job *Job, trigger Trigger) *Execution {
	return &Execution{
		JobID: job.ID, JobName: job.Name, Status: Queued, Trigger: trigger, CreatedAt: b.now, Attempts: []Attempt{},
		Command: job.Command, MaxRetries: job.MaxRetries, TimeoutSeconds: *job.TimeoutSeconds,
		Snapshot: Snapshot{job.Target, job.Overlap},
		phase:    phaseWaiting,
	}
}

// insertExecution reports false if the scheduled instant already has its execution.
func (b *txBatch) insertExecution(e *Execution) (bool, error) {
	ids, err := database.QueryAll(b.ctx, b.tx, database.ScanValue[int64], `
		INSERT INTO executions (job_id, job_name, triggered_by, scheduled_at, missed_runs, command, target,
			max_retries, timeout_seconds, phase, created_at, status)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'QUEUED') ON CONFLICT DO NOTHING RETURNING id`,
		e.JobID, e.JobName, string(e.Trigger), millisOrNull(e.ScheduledAt), e.MissedRuns, e.Command, encode(e.Snapshot),
		e.MaxRetries, e.TimeoutSeconds, string(e.phase), e.CreatedAt.UnixMilli())
	if len(ids) == 0 {
		return false, err
	}
	e.ID = ids[0]
	return true, nil
}
