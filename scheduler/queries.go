package scheduler

import (
	"cmp"
	"context"
	"math"
	"slices"

	"volno/database"
	"volno/i18n"
)

// Sizes of a page.
const (
	MaxPage              = 1000
	DefaultExecutionPage = 100
)

// Job returns a job that has not been deleted.
func (s *Service) Job(ctx context.Context, id int64) (*Job, error) {
	job, err := readJob(ctx, s.db.Read, id)
	if err == nil && job.deleted {
		return nil, jobNotFound(id)
	}
	return job, err
}

func readJob(ctx context.Context, from database.Querier, id int64) (*Job, error) {
	jobs, err := readJobs(ctx, from, "id = $1", id)
	if len(jobs) == 0 {
		return nil, cmp.Or(err, jobNotFound(id))
	}
	return jobs[0], nil
}

// JobQuery selects a page of jobs, oldest first.
type JobQuery struct {
	Name  string // only those with exactly this name
	After int64  // the last id of the page before
	Limit int    // MaxPage when 0
}

// Jobs returns a page, and whether another follows.
func (s *Service) Jobs(ctx context.Context, q JobQuery) (jobs []*Job, more bool, err error) {
	if err := checkText("name", q.Name); err != nil {
		return nil, false, err
	}
	return page(cmp.Or(q.Limit, MaxPage), func(limit int) ([]*Job, error) {
		return readJobs(ctx, s.db.Read,
			"id > $1 AND deleted_at IS NULL AND ($2 = '' OR name = $2) ORDER BY id LIMIT $3", q.After, q.Name, limit)
	})
}

// Upcoming returns the jobs that are due next, the soonest first.
func (s *Service) Upcoming(ctx context.Context, limit int) ([]*Job, error) {
	return readJobs(ctx, s.db.Read, "next_run_at IS NOT NULL ORDER BY next_run_at LIMIT $1", limit)
}

// Execution returns one execution, also of a deleted job.
func (s *Service) Execution(ctx context.Context, id int64) (*Execution, error) {
	e, err := readExecution(ctx, s.db.Read, id)
	if err != nil {
		return nil, err
	}
	return e, s.explainWait(ctx, e)
}

func readExecution(ctx context.Context, from database.Querier, id int64) (*Execution, error) {
	found, err := readExecutions(ctx, from, "id = $1", id)
	if len(found) == 0 {
		return nil, cmp.Or(err, executionNotFound(id))
	}
	return found[0], nil
}

// ExecutionQuery selects a page of history, newest first.
type ExecutionQuery struct {
	JobID  int64  // 0 for all jobs
	Status Status // empty for all
	Before int64  // the last id of the page before
	Limit  int    // DefaultExecutionPage when 0
}

// Executions returns a page, and whether another follows.
func (s *Service) Executions(ctx context.Context, q ExecutionQuery) (executions []*Execution, more bool, err error) {
	if q.Status != "" && !slices.Contains(Statuses(), q.Status) {
		return nil, false, Invalid("status", i18n.Text("must be one of %v", Statuses()))
	}
	if q.JobID != 0 {
		if _, err := readJob(ctx, s.db.Read, q.JobID); err != nil {
			return nil, false, err
		}
	}
	return page(cmp.Or(q.Limit, DefaultExecutionPage), func(limit int) ([]*Execution, error) {
		return s.history(ctx, q, limit)
	})
}

// history needs a checked status.
func (s *Service) history(ctx context.Context, q ExecutionQuery, limit int) ([]*Execution, error) {
	condition := "id < $2"
	order := "id DESC"
	args := []any{limit, cmp.Or(q.Before, math.MaxInt64)}
	if q.JobID != 0 {
		args = append(args, q.JobID)
	}
	if q.Status != "" && q.Status != Succeeded {
		// A partial index is used only when its condition stands in the query's text.
		condition += " AND status <> 'SUCCEEDED' AND " + s.db.IndexedEquals("status", "'"+string(q.Status)+"'")
		order = "status DESC, id DESC"
		if q.JobID != 0 && s.db.Dialect == database.SQLite {
			condition += " AND +job_id = $3" // keeps it off the job's own, larger index
		} else if q.JobID != 0 {
			condition += " AND job_id = $3"
		}
	} else {
		if q.Status != "" {
			condition += " AND status = 'SUCCEEDED'"
		}
		if q.JobID != 0 {
			condition += " AND " + s.db.IndexedEquals("job_id", "CAST($3 AS BIGINT)")
			order = "job_id DESC, id DESC"
		}
	}
	return readExecutions(ctx, s.db.Read, condition+" ORDER BY "+order+" LIMIT $1", args...)
}

// LastResults returns, by job id, the newest execution of each job that ran and has finished.
// One that was skipped, or is still under way, does not hide a failure before it.
func (s *Service) LastResults(ctx context.Context, jobs []*Job) (map[int64]*Execution, error) {
	return s.executionOfEach(ctx, jobs, s.db.IndexedEquals("job_id", "CAST($1 AS BIGINT)")+
		" AND started_at IS NOT NULL AND finished_at IS NOT NULL ORDER BY job_id DESC, id DESC LIMIT 1")
}

// CurrentExecutions returns, by job id, the execution of each job that is under way or next in line.
func (s *Service) CurrentExecutions(ctx context.Context, jobs []*Job) (map[int64]*Execution, error) {
	return s.executionOfEach(ctx, jobs, "id = "+firstInLine+" AND finished_at IS NULL")
}

func (s *Service) executionOfEach(ctx context.Context, jobs []*Job, condition string) (map[int64]*Execution, error) {
	byJob := make(map[int64]*Execution, len(jobs))
	for _, job := range jobs {
		found, err := readExecutions(ctx, s.db.Read, condition, job.ID)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			byJob[job.ID] = found[0]
		}
	}
	return byJob, nil
}

func page[T any](limit int, read func(limit int) ([]T, error)) (items []T, more bool, err error) {
	if limit < 1 || limit > MaxPage {
		return nil, false, Invalid("limit", i18n.Text("must be from %d to %d", 1, MaxPage))
	}
	items, err = read(limit + 1)
	return items[:min(limit, len(items))], len(items) > limit, err
}
