package scheduler

import (
	"context"
	"database/sql"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"volno/database"
)

// total is a row of the totals table, or what one batch adds to it.
type total struct {
	status             Status
	executions, millis int64
}

// countFinished notes an execution that has just finished.
func (b *txBatch) countFinished(e *Execution) {
	sum := b.totals[e.Status]
	b.totals[e.Status] = total{e.Status, sum.executions + 1, sum.millis + e.Duration(b.now).Milliseconds()}
}

func (b *txBatch) storeTotals() error {
	for _, sum := range b.totals {
		_, err := b.exec("UPDATE totals SET executions = executions + $2, millis = millis + $3 WHERE status = $1",
			string(sum.status), sum.executions, sum.millis)
		if err != nil {
			return err
		}
	}
	return nil
}

// Collector reads the metrics from the store at each scrape, so every scheduler
// reports the work of all workers.
func (s *Service) Collector() prometheus.Collector {
	return prometheus.CollectorFunc(func(metrics chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		emit := func(kind prometheus.ValueType, name, help string, value float64, status ...string) {
			description := prometheus.NewDesc("volno_"+name, help, []string{"status"}[:len(status)], nil)
			metrics <- prometheus.MustNewConstMetric(description, kind, value, status...)
		}
		up := 1.0
		if s.logFailure(context.Background(), "read the metrics", s.collect(ctx, emit)) != nil {
			up = 0
		}
		emit(prometheus.GaugeValue, "scheduler_store_up", "Whether the store answered this scrape.", up)
	})
}

type emitFunc func(kind prometheus.ValueType, name, help string, value float64, status ...string)

func (s *Service) collect(ctx context.Context, emit emitFunc) error {
	totals, err := database.QueryAll(ctx, s.db.Read, func(rows *sql.Rows) (t total, err error) {
		err = rows.Scan(&t.status, &t.executions, &t.millis)
		return t, err
	}, "SELECT status, executions, millis FROM totals")
	if err != nil {
		return err
	}
	for _, t := range totals {
		emit(prometheus.CounterValue, "executions_finished_total", "Executions that have finished.",
			float64(t.executions), string(t.status))
		emit(prometheus.CounterValue, "execution_seconds_total", "Time that finished executions ran.",
			float64(t.millis)/1000, string(t.status))
	}

	var queued, running, jobs float64
	var oldestDue sql.NullInt64
	err = s.db.Read.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM executions WHERE status = 'QUEUED' AND status <> 'SUCCEEDED'),
		(SELECT count(*) FROM executions WHERE status = 'RUNNING' AND status <> 'SUCCEEDED'),
		(SELECT count(*) FROM jobs WHERE deleted_at IS NULL),
		(SELECT min(next_run_at) FROM jobs WHERE next_run_at IS NOT NULL)`).Scan(&queued, &running, &jobs, &oldestDue)
	if err != nil {
		return err
	}
	lag := 0.0
	if oldestDue.Valid {
		lag = max(0, time.Since(timeAt(oldestDue.Int64)).Seconds())
	}
	emit(prometheus.GaugeValue, "executions", "Executions that have not finished.", queued, string(Queued))
	emit(prometheus.GaugeValue, "executions", "Executions that have not finished.", running, string(Running))
	emit(prometheus.GaugeValue, "jobs", "Jobs, enabled or not.", jobs)
	emit(prometheus.GaugeValue, "schedule_lag_seconds", "How long the oldest due time has waited to be fired.", lag)

	workers, err := s.Workers(ctx)
	if err != nil {
		return err
	}
	count := map[WorkerStatus]float64{Online: 0, Offline: 0}
	for _, w := range workers {
		count[w.Status]++
	}
	for status, n := range count {
		emit(prometheus.GaugeValue, "workers", "Workers, schedulers included.", n, string(status))
	}
	return nil
}
