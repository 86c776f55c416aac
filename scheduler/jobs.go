package scheduler

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"volno/i18n"
)

// CreateJob stores a new, enabled job.
func (s *Service) CreateJob(ctx context.Context, in JobInput) (*Job, error) {
	return s.createJob(ctx, in, true)
}

// CreateDisabledJob stores a new job that does not run until it is enabled.
func (s *Service) CreateDisabledJob(ctx context.Context, in JobInput) (*Job, error) {
	return s.createJob(ctx, in, false)
}

func (s *Service) createJob(ctx context.Context, in JobInput, enabled bool) (*Job, error) {
	in, err := s.normalize(in)
	if err != nil {
		return nil, err
	}
	var job *Job
	err = s.write(ctx, func(b *txBatch) error {
		job = &Job{Enabled: enabled}
		if err := b.setInput(job, in); err != nil {
			return err
		}
		return b.insertJob(job, "")
	})
	return job, err
}

// UpdateJob replaces a job's input. Executions already made keep their copy.
func (s *Service) UpdateJob(ctx context.Context, id int64, in JobInput) (*Job, error) {
	return s.UpdateJobIf(ctx, id, in, func(*Job) error { return nil })
}

// UpdateJobIf is UpdateJob, unless check, which sees the stored job within the same write, returns an error.
func (s *Service) UpdateJobIf(ctx context.Context, id int64, in JobInput, check func(*Job) error) (*Job, error) {
	in, invalid := s.normalize(in)
	return s.editJob(ctx, id, func(b *txBatch, job *Job) error {
		if err := cmp.Or(check(job), invalid); err != nil {
			return err
		}
		return b.setInput(job, in)
	})
}

// SetEnabled switches a job on or off. Times that pass while it is off are not made up for.
// Once it is off, only attempts that already run go on.
func (s *Service) SetEnabled(ctx context.Context, id int64, enabled bool) (*Job, error) {
	return s.editJob(ctx, id, func(b *txBatch, job *Job) error {
		if job.Enabled == enabled {
			return nil
		}
		job.Enabled = enabled
		job.NextRunAt = nil
		if !enabled {
			return nil
		}
		parsed, err := job.parseSchedule(b.now)
		job.NextRunAt = nextRun(parsed, b.now)
		return err
	})
}

// DeleteJob stops a job as disabling does. Its history stays readable.
func (s *Service) DeleteJob(ctx context.Context, id int64) error {
	_, err := s.editJob(ctx, id, func(_ *txBatch, job *Job) error {
		job.deleted = true
		job.NextRunAt = nil
		return nil
	})
	return err
}

// editJob stores what edit does to a copy of the job. If that cancels a long backlog, it goes in steps,
// which lets other writes in between, and the job is stored with the last.
func (s *Service) editJob(ctx context.Context, id int64, edit func(*txBatch, *Job) error) (*Job, error) {
	var job Job
	for more := true; more; {
		err := s.write(ctx, func(b *txBatch) error {
			stored, err := b.liveJob(id)
			if err != nil {
				return err
			}
			job = *stored
			if err := edit(b, &job); err != nil {
				return err
			}
			if more, err = b.cancelOutdated(stored, &job); more || err != nil {
				return err
			}
			job.UpdatedAt = b.now
			return b.saveEdit(job)
		})
		if err != nil {
			return nil, err
		}
	}
	_ = s.logFailure(ctx, "dispatch a backlog", s.dispatchMissing(ctx)) // the schedulers do it too
	return &job, nil
}

// cancelOutdated cancels some of the backlog of a job that an edit stops, or leads away from a label that no
// worker has. It reports whether more may remain.
func (b *txBatch) cancelOutdated(before, after *Job) (more bool, err error) {
	switch {
	case after.deleted:
		return b.cancelBacklog(after.ID, i18n.Text("its job was deleted"))
	case !after.Enabled:
		return b.cancelBacklog(after.ID, i18n.Text("its job was disabled"))
	case before.Label == "" || before.Label == after.Label:
		return false, nil
	}
	if served, err := b.isServed(b.ctx, b.tx, before.Target); served || err != nil {
		return false, err
	}
	return b.cancelBacklog(after.ID,
		i18n.Text("its job no longer asks for the label %s, which no online worker has", before.Label))
}

func (b *txBatch) saveEdit(job Job) error {
	if err := b.saveJob(job); err != nil {
		return err
	}
	switch {
	case job.deleted:
		return b.removeSuccessor(job.ID)
	case job.Overlap == OverlapAllow:
		return b.releaseWaiting(job.ID)
	}
	return b.dispatchWaiting(job.ID)
}

// setInput gives job the input. An unchanged schedule keeps its next time.
func (b *txBatch) setInput(job *Job, in JobInput) error {
	if in.Repeat == job.Repeat {
		in.StartDate = cmp.Or(in.StartDate, job.StartDate)
	}
	parsed, err := in.parseSchedule(b.now)
	if err != nil {
		return err
	}
	if err := b.checkSuccessors(job.ID, in.OnSuccess); err != nil {
		return err
	}
	if in.scheduleKey() != job.scheduleKey() {
		next := nextRun(parsed, b.now)
		if parsed != nil && next == nil {
			field := "cronExpression"
			if in.Repeat != "" {
				field = "repeat"
			}
			return Invalid(field, i18n.Text("will never fire again"))
		}
		if job.Enabled {
			job.NextRunAt = next
		}
	}
	job.JobInput = in
	return nil
}

func (b *txBatch) insertJob(job *Job, builtin string) error {
	job.CreatedAt = b.now
	job.UpdatedAt = b.now
	return b.tx.QueryRowContext(b.ctx, `
		INSERT INTO jobs (name, definition, enabled, home_of, next_run_at, created_at, updated_at)
		VALUES ($1, $2, $3, $4, $5, $6, $6) RETURNING id`,
		job.Name, encode(job.JobInput), job.Enabled, textOrNull(builtin), millisOrNull(job.NextRunAt),
		b.now.UnixMilli()).Scan(&job.ID)
}

func (b *txBatch) saveJob(job Job) error {
	b.jobs[job.ID] = &job
	var deletedAt any
	if job.deleted {
		deletedAt = b.now.UnixMilli()
	}
	_, err := b.exec(`UPDATE jobs SET name = $2, definition = $3, enabled = $4, next_run_at = $5,
		updated_at = $6, deleted_at = $7 WHERE id = $1`,
		job.ID, job.Name, encode(job.JobInput), job.Enabled, millisOrNull(job.NextRunAt),
		job.UpdatedAt.UnixMilli(), deletedAt)
	return err
}

// checkSuccessors refuses unknown jobs, and a chain that would run for ever.
func (b *txBatch) checkSuccessors(id int64, successors []int64) error {
	seen := map[int64]bool{}
	for pending := slices.Clone(successors); len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if next == id && id != 0 {
			return Invalid("onSuccess", i18n.Text("leads back to this job"))
		}
		if seen[next] {
			continue
		}
		seen[next] = true
		job, err := b.liveJob(next)
		if errors.Is(err, ErrNotFound) {
			return Invalid("onSuccess", i18n.Text("job %d does not exist", next))
		} else if err != nil {
			return err
		}
		pending = append(pending, job.OnSuccess...)
	}
	return nil
}

// removeSuccessor takes a deleted job out of the jobs that would start it.
func (b *txBatch) removeSuccessor(id int64) error {
	predecessors, err := readJobs(b.ctx, b.tx, `definition NOT LIKE '%"onSuccess":[]%'`)
	if err != nil {
		return err
	}
	for _, predecessor := range predecessors {
		if i := slices.Index(predecessor.OnSuccess, id); i >= 0 {
			predecessor.OnSuccess = slices.Delete(predecessor.OnSuccess, i, i+1)
			if err := b.saveJob(*predecessor); err != nil {
				return err
			}
		}
	}
	return nil
}
