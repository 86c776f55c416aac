package scheduler

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
)

// Slots for the attempts that only schedulers run. Remote ones merely wait.
const (
	builtinSlots = 8
	remoteSlots  = 1024
	webhookSlots = 4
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
	// Drain is how long running attempts get to finish when the process stops.
	Drain time.Duration
}

// worker turns River's tickets into attempts.
type worker struct {
	river.WorkerDefaults[ticket]
	*holder
	role    Role
	session atomic.Pointer[session]
	slots   chan struct{}
	// stopping ends when attempts must stop, and leaving when their results no longer wait for the store.
	stopping, leaving context.Context
}

// Run works in the role until ctx ends, and then stops its attempts. It outlasts
// outages of the store. Any number of processes may run on one store.
func (s *Service) Run(ctx context.Context, role Role) error {
	role, err := role.checked()
	if err != nil {
		return err
	}
	holder, release := s.newHolder()
	defer release()
	stopping, stop := context.WithCancel(context.Background())
	defer stop()
	leaving, leave := context.WithCancel(context.Background())
	defer leave()
	w := &worker{holder: holder, role: role, slots: make(chan struct{}, role.Slots), stopping: stopping, leaving: leaving}
	client, err := river.NewClient(s.driver, w.queueConfig())
	if err != nil {
		return err
	}

	var background sync.WaitGroup
	defer w.signOff()
	defer background.Wait()
	defer leave()
	if err := persist(ctx, func() error { return w.beat(ctx) }); err != nil {
		return nil //nolint:nilerr // stopped before the store answered
	}
	background.Go(func() {
		for sleep(leaving, s.options.Timing.Heartbeat) {
			_ = w.beat(leaving)
		}
	})
	// River's own context outlives ctx, so that attempts stop with a cause.
	if persist(ctx, func() error { return s.report(ctx, "start the queue", client.Start(leaving)) }) != nil {
		return nil //nolint:nilerr // as above
	}
	s.log.Info("worker ready", "name", role.Name, "labels", role.Labels, "slots", role.Slots, "store", s.db.String())
	if role.Scheduler {
		err = s.runDuties(ctx)
	} else {
		<-ctx.Done()
	}

	defer time.AfterFunc(role.Drain, stop).Stop()
	defer time.AfterFunc(role.Drain+s.options.Timing.Grace+5*time.Second, leave).Stop()
	_ = client.Stop(leaving) // what is still running then is left to be found lost
	return err
}

func (r Role) checked() (Role, error) {
	labels := make([]string, len(r.Labels))
	for i, label := range r.Labels {
		var err error
		if labels[i], err = NormalLabel(label); err != nil {
			return r, err
		}
	}
	r.Labels = labels
	if r.Slots < 0 || r.Slots > river.QueueNumWorkersMax || r.Slots == 0 && !r.Scheduler {
		return r, Invalid("concurrency", "must be from 1 to %d", river.QueueNumWorkersMax)
	}
	return r, checkName("worker name", r.Name)
}

func (w *worker) queueConfig() *river.Config {
	config := w.Service.queueConfig()
	config.Workers = river.NewWorkers()
	river.AddWorker(config.Workers, w)
	river.AddWorker(config.Workers, newWebhook(w.Service))
	config.LeaderElectionDisabled = !w.role.Scheduler
	config.Queues = map[string]river.QueueConfig{}
	if w.role.Slots > 0 {
		for _, label := range append([]string{""}, w.role.Labels...) {
			config.Queues[Target{Label: Optional(label)}.queue()] = river.QueueConfig{MaxWorkers: w.role.Slots}
		}
	}
	if w.role.Scheduler {
		config.Queues[queueBuiltin] = river.QueueConfig{MaxWorkers: builtinSlots, FetchPollInterval: time.Second}
		config.Queues[queueWebhook] = river.QueueConfig{MaxWorkers: webhookSlots, FetchPollInterval: time.Second}
		if w.remote != nil {
			config.Queues[queueRemote] = river.QueueConfig{MaxWorkers: remoteSlots}
		}
	}
	return config
}

// beat renews the session, or begins a new one after a lapse.
func (w *worker) beat(ctx context.Context) error {
	current := w.session.Load()
	if current == nil || current.ctx.Err() != nil {
		if current != nil {
			w.log.Warn("no heartbeat could be stored in time, so the running attempts were stopped")
		}
		current = w.newSession()
	}
	sent := time.Now()
	if err := w.storeHeartbeat(ctx, current.id, w.role, true, false); err != nil {
		return w.report(ctx, "store the heartbeat", err)
	}
	alive := current.extend(sent.Add(w.options.Timing.Lease))
	w.session.Store(current)
	if !alive {
		return ErrLost
	}
	return nil
}

// signOff shows the worker as offline at once. One that still holds an attempt
// must be found lost instead, which gives the attempt time to die with the process.
func (w *worker) signOff() {
	if current := w.session.Load(); current != nil {
		current.close()
		if len(w.current()) == 0 {
			_ = w.storeHeartbeat(context.Background(), current.id, w.role, true, true)
		}
	}
}

// Work runs the attempt that a ticket offers. The ticket is used up whatever the outcome.
func (w *worker) Work(_ context.Context, job *river.Job[ticket]) error {
	if job.Queue != queueBuiltin && job.Queue != queueRemote {
		// River counts slots for each queue, and a worker with labels has several.
		select {
		case w.slots <- struct{}{}:
			defer func() { <-w.slots }()
		case <-time.After(time.Second):
			return river.JobSnooze(0)
		}
	}
	lease := w.session.Load()
	if lease.ctx.Err() != nil || w.stopping.Err() != nil {
		return river.JobSnooze(w.options.Timing.Heartbeat / 2)
	}
	a := w.begin(lease.ctx, job.Args)
	defer w.forget(a)
	defer context.AfterFunc(w.stopping, func() { a.stop(ErrShutdown) })()

	claim := &claimRequest{ticket: a.ticket, session: lease.id, worker: w.role.Name}
	var claimedAt time.Time
	err := persist(w.leaving, func() error {
		return w.write(context.Background(), func(c *change) error {
			if lease.ctx.Err() != nil {
				return conflict("%v", ErrLost) // a claim that did go through is found lost
			}
			c.claims, claimedAt = append(c.claims, claim), c.now
			return nil
		})
	})
	if err != nil {
		return river.JobSnooze(0)
	}
	e := claim.claimed
	if e == nil {
		return nil
	}
	resumed := e.App != "" && e.openAttempt().StartedAt.Before(claimedAt)
	outcome := w.run(a, e, w.runner(e, lease), resumed)
	_ = w.report(context.Background(), fmt.Sprintf("store the result of execution %d", e.ID), w.finish(w.leaving, a, e, outcome))
	return nil
}

func (w *worker) runner(e *Execution, lease *session) Runner {
	switch {
	case e.Builtin != "":
		return builtinRunner{w.options.Builtins[string(e.Builtin)], w.log.With("execution", e.ID)}
	case e.App != "":
		return w.remote
	}
	return shellRunner{lease.commands}
}

// report logs a failure of background work, unless it is due to stopping, and returns it.
func (s *Service) report(ctx context.Context, doing string, err error) error {
	if err != nil && ctx.Err() == nil {
		s.log.Warn("could not "+doing, "error", err)
	}
	return err
}
