package jobs

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"volno/bench"
	"volno/database"
	"volno/internal/jsonio"
	"volno/scheduler"
)

// historyJobs share the generated history. Their ids follow the three built-in jobs.
const historyJobs = 20

func (m *benchmark) paging(ctx context.Context, store Store) error {
	m.Logf("a history of %d executions on %s", m.history, store)
	site, err := Start(ctx, m.Bench, store)
	if err != nil {
		return err
	}
	job, err := site.FillHistory(ctx, m.history)
	if err != nil {
		return err
	}
	var slowest time.Duration
	middle := int64(m.history / 2)
	for _, query := range []scheduler.ExecutionQuery{
		{}, {Before: middle}, {JobID: job.ID}, {JobID: job.ID, Before: middle}, {JobID: 1},
		{Status: scheduler.Failed}, {Status: scheduler.Cancelled}, {JobID: job.ID, Status: scheduler.Failed},
		{JobID: 1, Status: scheduler.Failed},
	} {
		query.Limit = scheduler.DefaultExecutionPage
		var times []time.Duration
		for range 21 {
			usage, err := bench.Time(func() error { _, err := site.Executions(ctx, query); return err })
			if err != nil {
				return err
			}
			times = append(times, usage.Wall)
		}
		slowest = max(slowest, percentile(times, 50))
	}
	m.Add(bench.Row{
		Work:  "A page of 100 among " + bench.Number(m.history) + " executions (the slowest of nine filters)",
		On:    store.String(),
		Volno: bench.Duration(slowest), Target: "under 20 ms",
	})
	return nil
}

// FillHistory makes some jobs with n finished executions between them, and returns the last job.
func (s *Site) FillHistory(ctx context.Context, n int) (job *scheduler.Job, err error) {
	for range historyJobs {
		if job, err = s.CreateJob(ctx, scheduler.JobInput{Name: "nightly", Command: "true"}); err != nil {
			return nil, err
		}
	}
	return job, s.insertExecutions(ctx, job.ID, n)
}

// insertExecutions writes straight into the store; one in 53 has failed.
func (s *Site) insertExecutions(ctx context.Context, lastJob int64, n int) error {
	db, err := database.Open(ctx, s.Home.Dir, s.database)
	if err != nil {
		return err
	}
	defer db.Close()
	const attempts = `[{"number":1,"worker":"bench","startedAt":"2030-01-01T00:00:00Z",` +
		`"finishedAt":"2030-01-01T00:00:01Z","exitCode":0}]`
	// In steps, so that the scheduler's heartbeat gets in between.
	for done := 0; done < n; done += 50_000 {
		_, err := db.Write.ExecContext(ctx, `
			WITH RECURSIVE series (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < $1)
			INSERT INTO executions (job_id, job_name, status, triggered_by, command, target, max_retries,
				timeout_seconds, created_at, started_at, finished_at, exit_code, error_message, attempts)
			SELECT $2 - i % $3, 'nightly', CASE WHEN i % 53 = 0 THEN 'FAILED' ELSE 'SUCCEEDED' END, 'manual', 'true',
				'{"overlap":"queue"}', 0, 300, $4, $4, $4, 0, CASE WHEN i % 53 = 0 THEN 'exit code 1' END, $5
			FROM series`,
			min(50_000, n-done), lastJob, historyJobs, time.Now().UnixMilli(), attempts)
		if err != nil {
			return err
		}
		time.Sleep(150 * time.Millisecond)
	}
	if db.Dialect == database.Postgres {
		_, err = db.Write.ExecContext(ctx, "ANALYZE executions") // as the server soon would
	}
	return err
}

func (m *benchmark) idle(ctx context.Context, store Store) error {
	m.Logf("an idle scheduler on %s", store)
	site, err := Start(ctx, m.Bench, store)
	if err != nil {
		return err
	}
	reply, err := bench.Fetch(ctx, http.MethodPost, site.URL+"/api/signin",
		fmt.Appendf(nil, `{"password":%q}`, site.Password))
	var signed struct{ Token string }
	if err == nil {
		err = jsonio.Unmarshal(reply, &signed)
	}
	if err != nil {
		return err
	}
	var cpu, resident [2]float64
	for i := range cpu {
		time.Sleep(time.Duration(i*m.seconds) * time.Second)
		metrics, err := bench.Fetch(ctx, http.MethodGet, site.URL+"/metrics", nil, "Authorization",
			"Bearer "+signed.Token)
		if err != nil {
			return err
		}
		cpu[i] = metric(metrics, "process_cpu_seconds_total")
		resident[i] = metric(metrics, "process_resident_memory_bytes")
	}
	m.Add(bench.Row{Work: "Idle", On: store.String(), Target: "under 60 MB and 3%",
		Volno: fmt.Sprintf("%.0f MB resident, %.1f%% of a core", resident[1]/1e6,
			100*(cpu[1]-cpu[0])/float64(m.seconds))})
	return nil
}

// metric returns 0 where the system does not report it.
func metric(metrics []byte, name string) (value float64) {
	if match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindSubmatch(metrics); match != nil {
		value, _ = strconv.ParseFloat(string(match[1]), 64)
	}
	return value
}
