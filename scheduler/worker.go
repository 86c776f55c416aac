package scheduler

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"volno/i18n"
	"volno/internal/grace"
)

// Slots for the attempts that only schedulers run. Remote ones merely wait.
const (
	builtinSlots = 8
	remoteSlots  = 512
	webhookSlots = 4
)

const (
	// stopTimeout is how long stopped attempts may take to end. A built-in finishes its batch first.
	stopTimeout = grace.Batch + 2*time.Second
	// flushTimeout is how long a process that is stopping waits for the store to take its results.
	flushTimeout = 5 * time.Second
)

// Role says what a process does in Run.
type Role struct {
	// Name is how the process appears among the workers.
	Name   string
	Labels []string
	// Slots is how many shell commands run at a time; with 0, none does.
	Slots int
	// Scheduler also fires schedules, runs built-in and remote jobs, looks for
	// lost workers, calls the webhook and applies retention.
	Scheduler bool
	// ReservesBuiltins keeps the schedulers that lack it from running built-in jobs while this one is online.
	ReservesBuiltins bool
	// OnOnline, if set, is called once other processes can see this one, before it fires or runs anything.
	OnOnline func(context.Context) error
	// Drain is how long running attempts get to finish when the process stops.
	Drain time.Duration

	firingSince int64
}

// worker turns River's jobs into attempts.
type worker struct {
	river.WorkerDefaults[dispatchArgs]
	*Service
	role       Role
	runCtx     context.Context // ends when the process begins to stop
	firer      *scheduleFirer  // nil unless it is a scheduler
	session    atomic.Pointer[session]
	slots      chan struct{}
	dispatches sync.Map // those being worked, by id, each with its *attempt once that runs
}

// Run works in the role until ctx ends, and then stops its attempts. It outlasts
// outages of the store. Any number of processes may run on one store.
func (s *Service) Run(ctx context.Context, role Role) error {
	role, err := role.validated()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w := &worker{Service: s, role: role, runCtx: ctx, slots: make(chan struct{}, role.Slots)}
	if role.Scheduler {
		w.firer = newScheduleFirer(s, time.Now())
	}
	client, err := s.db.NewRiverClient(w.queueConfig())
	if err != nil {
		return err
	}

	if retryWrite(ctx, func() error { return w.heartbeat(ctx) }) != nil {
		return nil // stopped before the store answered
	}
	idle := true
	defer func() { w.endSession(idle) }()
	defer repeat(s.options.Timing.Heartbeat, func(ctx context.Context) { _ = w.heartbeat(ctx) })()
	defer repeat(s.options.Timing.Heartbeat, w.stopAsStored)()
	if role.OnOnline != nil {
		if err := role.OnOnline(ctx); err != nil {
			return err
		}
	}
	if retryWrite(ctx, func() error { return s.logFailure(ctx, "start the queue", client.Start(ctx)) }) != nil {
		return nil
	}
	s.log.Info("worker ready", "name", role.Name, "labels", role.Labels, "slots", role.Slots, "store", s.db.String())
	stopCtx, release := grace.After(ctx, role.Drain+stopTimeout)
	defer release()
	if role.Scheduler {
		err = s.runPeriodicTasks(ctx, w.firer)
		stop()
	}
	select {
	case <-client.Stopped():
	case <-stopCtx.Done():
		idle = false
	}
	return err
}

func (r Role) validated() (Role, error) {
	labels := make([]string, len(r.Labels))
	for i, label := range r.Labels {
		var err error
		if labels[i], err = NormalLabel(label); err != nil {
			return r, err
		}
	}
	r.Labels = labels
	if r.Slots < 0 || r.Slots > river.QueueNumWorkersMax || r.Slots == 0 && !r.Scheduler {
		return r, Invalid("concurrency", i18n.Text("must be from %d to %d", 1, river.QueueNumWorkersMax))
	}
	return r, checkName("worker name", r.Name)
}

func (w *worker) queueConfig() *river.Config {
	config := w.Service.queueConfig()
	config.Workers = river.NewWorkers()
	river.AddWorker(config.Workers, w)
	river.AddWorker(config.Workers, &noticeWorker{Service: w.Service})
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[pruneArgs]) error {
		return w.logFailure(ctx, "apply retention", w.Prune(ctx))
	}))
	// Any worker may become River's leader, so that long retries fall due while no scheduler runs.
	config.PeriodicJobs = []*river.PeriodicJob{hourlyPrune()}
	config.SoftStopTimeout = w.role.Drain // with 0, attempts end with Run's context
	config.Queues = map[string]river.QueueConfig{}
	if w.role.Slots > 0 {
		for _, label := range append([]string{""}, w.role.Labels...) {
			config.Queues[Target{Label: Optional(label)}.queue()] = river.QueueConfig{MaxWorkers: w.role.Slots}
		}
	}
	if w.role.Scheduler {
		builtins := river.QueueConfig{MaxWorkers: builtinSlots}
		if !w.role.ReservesBuiltins { // one that does looks more often, and so finds what the others put back
			builtins.FetchPollInterval = time.Second
		}
		config.Queues[queueBuiltin] = builtins
		if w.remote != nil {
			config.Queues[queueRemote] = river.QueueConfig{MaxWorkers: remoteSlots}
		}
	}
	if w.callsWebhook() {
		config.Queues[queueWebhook] = river.QueueConfig{MaxWorkers: webhookSlots, FetchPollInterval: time.Second}
	}
	return config
}
