package main

import (
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"volno/authority"
	"volno/config"
	"volno/internal/jsonio"
	"volno/internal/progress"
	"volno/publish"
	"volno/workflow"
)

// app holds what the commands of one process share.
type app struct {
	homeFlag, configFlag string

	stdout, stderr io.Writer
	log            *slog.Logger
	metrics        *prometheus.Registry
	// config is set by loadConfig.
	config *config.Config
	// makesIndex lets a command make the home folder and the index. doesWithoutIndex takes no index for an empty one.
	makesIndex, doesWithoutIndex bool
	// acceptsIndex is harvest.Harvester.AcceptIndex.
	acceptsIndex bool

	homeLock   lazy[io.Closer]
	core       lazy[core]
	authority  lazy[*authority.Files]
	harvesting lazy[harvestState]
	publisher  lazy[*publish.Publisher]
	jobs       lazy[jobStore]

	// daemon names the command, if it is a mode that keeps running.
	daemon string
	// schedulesDailyRun says that the scheduler starts the daily run, and no timer does.
	schedulesDailyRun bool

	// addresses holds the net.Addr that each setting came to listen on.
	addresses sync.Map

	mu      sync.Mutex
	closers []io.Closer
}

func newApp(stdout, stderr io.Writer) *app {
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &app{stdout: stdout, stderr: stderr, log: slog.New(slog.NewTextHandler(stderr, nil)), metrics: metrics}
}

// rules returns the rules under the configured terms.
func (a *app) rules() workflow.Rules {
	terms := a.config.Workflow
	return workflow.Rules{
		PublicYear: terms.PublicYear, OnsiteYear: terms.OnsiteYear, AuthorDeadEnoughYear: terms.AuthorDeadEnoughYear,
		UncheckedYear: terms.UncheckedYear, LifespanYears: terms.LifespanYears,
	}
}

func userAgent() string { return "Volno/" + version() }

// progress returns a reporter that draws on the terminal, or else writes to log.
func (a *app) progress(log *slog.Logger) progress.Reporter { return progress.New(a.stderr, log) }

func (a *app) printJSON(report any) error { return jsonio.Print(a.stdout, report) }

// closeAtExit keeps c open until the command has returned.
func (a *app) closeAtExit(c io.Closer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closers = append(a.closers, c)
}

func (a *app) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var err error
	for _, c := range slices.Backward(a.closers) {
		err = errors.Join(err, c.Close())
	}
	a.closers = nil
	return err
}

// lazy is a value made on first use. Unlike sync.OnceValues, it tries again after a failure.
type lazy[T any] struct {
	mu    sync.Mutex
	value *T
}

func (l *lazy[T]) get(open func() (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.value == nil {
		value, err := open()
		if err != nil {
			return value, err
		}
		l.value = &value
	}
	return *l.value, nil
}
