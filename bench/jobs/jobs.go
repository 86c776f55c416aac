// Package jobs measures the scheduler through its API, beside bare River and xargs.
package jobs

import (
	"context"
	"flag"

	"volno/bench"
)

type benchmark struct {
	*bench.Bench
	executions, scheduled, history, seconds int
}

// Topic returns the scheduler's benchmark.
func Topic() bench.Topic {
	m := &benchmark{executions: 10_000, scheduled: 10_000, history: 1_000_000, seconds: 20}
	return bench.Topic{
		Name:  "jobs",
		Short: "The job scheduler",
		Flags: func(flags *flag.FlagSet) {
			flags.IntVar(&m.executions, "executions", m.executions,
				"executions of true in one run; 0 leaves the row out, as with the other sizes")
			flags.IntVar(&m.scheduled, "scheduled", m.scheduled, "scheduled jobs, of which 100 are due each second")
			flags.IntVar(&m.history, "history", m.history, "executions in the history that is paged")
			flags.IntVar(&m.seconds, "seconds", m.seconds, "how long schedules and an idle scheduler are watched")
		},
		Run: func(ctx context.Context, b *bench.Bench) error {
			m.Bench = b
			return m.run(ctx)
		},
	}
}

func (m *benchmark) run(ctx context.Context) error {
	for _, store := range Stores(m.Bench) {
		for _, row := range []struct {
			size    int
			measure func(context.Context, Store) error
		}{
			{m.executions, m.throughput},
			{m.executions, m.latency},
			{min(m.scheduled, m.seconds), m.punctuality},
			{m.history, m.paging},
			{m.seconds, m.idle},
		} {
			if row.size <= 0 {
				continue
			}
			if err := m.Scope(func() error { return row.measure(ctx, store) }); err != nil {
				return err
			}
		}
	}
	return nil
}
