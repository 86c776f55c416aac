package scheduler

import (
	"context"
	"database/sql"
)

// AddBuiltinJobs gives each built-in a job without a schedule, once in the life of the store.
func (s *Service) AddBuiltinJobs(ctx context.Context) error {
	return s.write(ctx, func(b *txBatch) error {
		for _, name := range s.Builtins() {
			if _, err := b.builtinJob(name); err != nil {
				return err
			}
		}
		return nil
	})
}

// SetDefaultSchedule gives a built-in's job a cron expression from the settings, or with an empty one takes it
// away. What an admin did wins: a schedule that was edited or removed stays so, and a disabled job stays off.
// A deleted one is replaced by a new job, since nothing else could show or stop what the settings ask for.
func (s *Service) SetDefaultSchedule(ctx context.Context, builtin, expression string) (*Job, error) {
	var job Job
	err := s.write(ctx, func(b *txBatch) error {
		find := b.builtinJob
		if expression != "" {
			find = b.liveBuiltinJob
		}
		stored, err := find(builtin)
		if err != nil {
			return err
		}
		job = *stored
		var previous sql.NullString
		err = b.tx.QueryRowContext(b.ctx, "SELECT default_schedule FROM jobs WHERE id = $1", job.ID).Scan(&previous)
		if err != nil || job.deleted || job.Repeat != "" || job.cron() != previous.String {
			return err
		}
		in := job.JobInput
		in.CronExpression = nil
		if expression != "" {
			in.CronExpression = &expression
		}
		if err := b.setInput(&job, in); err != nil {
			return err
		}
		if _, err := b.exec("UPDATE jobs SET default_schedule = $2 WHERE id = $1", job.ID, expression); err != nil {
			return err
		}
		return b.saveJob(job)
	})
	if err != nil {
		return nil, err
	}
	return &job, nil
}

// TriggerBuiltin is Trigger for a built-in's own job, which it adds again if that was deleted.
func (s *Service) TriggerBuiltin(ctx context.Context, builtin string) (*Execution, error) {
	var id int64
	err := s.write(ctx, func(b *txBatch) error {
		job, err := b.liveBuiltinJob(builtin)
		if err == nil {
			id = job.ID
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Trigger(ctx, id)
}

// IsDisabled reports whether an admin has switched a built-in's job off.
func (s *Service) IsDisabled(ctx context.Context, builtin string) (bool, error) {
	found, err := readJobs(ctx, s.db.Read, "home_of = $1 AND NOT enabled AND deleted_at IS NULL", builtin)
	return len(found) > 0, err
}

// builtinsLabel marks the sessions of a Role with ReservesBuiltins. No user's label can look like it.
const builtinsLabel = builtinPrefix + "*"

// AreBuiltinsReserved reports whether a scheduler with Role.ReservesBuiltins is online.
func (s *Service) AreBuiltinsReserved(ctx context.Context) (bool, error) {
	return s.isLabelOnline(ctx, builtinsLabel)
}

// liveBuiltinJob is builtinJob, with a new job in place of a deleted one.
func (b *txBatch) liveBuiltinJob(builtin string) (*Job, error) {
	_, err := b.exec("UPDATE jobs SET home_of = NULL WHERE home_of = $1 AND deleted_at IS NOT NULL", builtin)
	if err != nil {
		return nil, err
	}
	return b.builtinJob(builtin)
}

// builtinJob returns the job, possibly deleted, under which a built-in's outside runs are listed.
func (b *txBatch) builtinJob(builtin string) (*Job, error) {
	found, err := readJobs(b.ctx, b.tx, "home_of = $1", builtin)
	if err != nil {
		return nil, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	job := &Job{Enabled: true, JobInput: JobInput{
		Name: builtin, Command: builtinPrefix + builtin, Target: Target{Builtin: Optional(builtin)},
		TimeoutSeconds: new(builtinTimeoutSeconds), Timezone: b.options.Timezone,
		Overlap: OverlapQueue, Misfire: MisfireOnce, OnSuccess: []int64{},
	}}
	return job, b.insertJob(job, builtin)
}
