// Package xxl measures executions through the XXL-JOB protocol.
package xxl

import (
	"context"
	"crypto/rand"
	"flag"
	"time"

	"volno/bench"
	"volno/bench/jobs"
	"volno/scheduler"
)

const appName, handlerName = "bench", "empty"

type benchmark struct {
	*bench.Bench
	executions int
	token      string
}

// Topic returns the benchmark of remote executions.
func Topic() bench.Topic {
	m := &benchmark{executions: 5000, token: rand.Text()}
	return bench.Topic{
		Name:  "xxl",
		Short: "Executions through the XXL-JOB protocol, from trigger to stored result",
		Flags: func(flags *flag.FlagSet) {
			flags.IntVar(&m.executions, "executions", m.executions, "executions in one run")
		},
		Run: func(ctx context.Context, b *bench.Bench) error {
			m.Bench = b
			return m.run(ctx)
		},
	}
}

// starter returns once an executor has registered with the site. It ends with the Scope.
type starter func(context.Context, *jobs.Site) error

func (m *benchmark) run(ctx context.Context) error {
	for _, store := range jobs.Stores(m.Bench) {
		for _, c := range []struct {
			row   bench.Row
			start starter
		}{
			{bench.Row{Work: "An empty handler in Volno's executor", Target: "500/s, under 100 MB"}, m.startEmpty},
			{bench.Row{Work: "An empty handler in xxl-job-executor-go, one run at a time"}, m.startGoExecutor},
			{bench.Row{Work: "`true` in `volno executor`, one run at a time"}, m.startCommand},
		} {
			usage, err := m.Median(func() (bench.Usage, error) { return m.measure(ctx, store, c.start) })
			if err != nil {
				return err
			}
			c.row.On = store.String()
			m.Add(c.row.TookFor(usage, m.executions, "executions"))
		}
	}
	return nil
}

// measure reports the scheduler's CPU time and memory.
func (m *benchmark) measure(ctx context.Context, store jobs.Store, start starter) (usage bench.Usage, err error) {
	var site *jobs.Site
	var took time.Duration
	err = m.Scope(func() error {
		if site, err = jobs.Start(ctx, m.Bench, store, "VOLNO_SCHEDULER_APPS_"+appName+"_TOKEN="+m.token); err != nil {
			return err
		}
		err := m.Scope(func() error {
			if err := start(ctx, site); err != nil {
				return err
			}
			job, err := site.CreateJob(ctx, scheduler.JobInput{
				Name: "remote", Overlap: scheduler.OverlapAllow,
				Target: scheduler.Target{App: appName, Handler: handlerName},
			})
			if err == nil {
				took, err = site.RunMany(ctx, job.ID, m.executions)
			}
			return err
		})
		if err == nil {
			usage, err = site.Process.Stop()
			usage.Wall = took
		}
		return err
	})
	return usage, err
}
