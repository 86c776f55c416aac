package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"volno/config"
	"volno/i18n"
	"volno/index"
	"volno/internal/grace"
	"volno/internal/progress"
)

// RunOptions steer a Run.
type RunOptions struct {
	// Library is empty for all that have credentials.
	Library string
	// LockTimeout is how long to wait for another publisher of the same library. Zero waits until it is done.
	LockTimeout time.Duration
	// Log is the Publisher's if nil.
	Log      *slog.Logger
	Progress progress.Reporter
}

// Summary is the outcome of a Run.
type Summary struct {
	// Action is what its entries in the histories share.
	Action    string           `json:"action"`
	Libraries []LibrarySummary `json:"libraries"`
	Seconds   float64          `json:"seconds"`
}

// LibrarySummary is the outcome for one library. One that is not approved has only a Plan.
type LibrarySummary struct {
	Library  string `json:"library"`
	Approved bool   `json:"approved"`
	Plan     Counts `json:"plan"`
	Tally
	Problem string `json:"problem,omitempty"`
	// Failures names the first few.
	Failures []FailureSummary `json:"failures,omitempty"`
}

// FailureSummary is a Failure in English.
type FailureSummary struct {
	PID   string `json:"pid"`
	Cause string `json:"cause"`
}

const failuresInSummary = 20

// ErrBusy means that another publisher has the library's lock.
var ErrBusy = errors.New("another publisher is working on it")

// Run plans for the libraries that have credentials, and publishes to those that are approved, all at once.
// It sends no request to one that has nothing to do. It returns an error if a library or a title has failed.
func (p *Publisher) Run(ctx context.Context, options RunOptions) (Summary, error) {
	instances := slices.DeleteFunc(slices.Clone(p.Instances), func(i config.Instance) bool { return !i.Admin.IsSet() })
	if options.Library != "" {
		instance, err := p.instance(options.Library)
		if err != nil {
			return Summary{}, err
		}
		if !instance.Admin.IsSet() {
			return Summary{}, i18n.Errorf("%s: %w", instance.Acronym, ErrNotConfigured)
		}
		instances = []config.Instance{instance}
	}
	started := time.Now()
	action := index.NewAction(index.SourcePublish, index.PublisherUser, p.Now)
	summary := Summary{Action: action.ID, Libraries: make([]LibrarySummary, len(instances))}
	meter := options.Progress.Start("publishing titles", 0)
	defer meter.Finish()

	errs := make([]error, len(instances))
	var running sync.WaitGroup
	for i, instance := range instances {
		running.Go(func() {
			s := p.newSession(instance, action, cmp.Or(options.Log, p.Log))
			s.meter = meter
			outcome := &summary.Libraries[i]
			outcome.Library = instance.Acronym
			if err := s.publishAll(ctx, options.LockTimeout, outcome); err != nil {
				outcome.Problem = err.Error()
				errs[i] = fmt.Errorf("publishing to %s is incomplete: %w", instance.Acronym, err)
			} else if outcome.Failed > 0 {
				errs[i] = fmt.Errorf("publishing to %s failed for %d titles, the first being %s: %s",
					instance.Acronym, outcome.Failed, outcome.Failures[0].PID, outcome.Failures[0].Cause)
			}
		})
	}
	running.Wait()
	summary.Seconds = float64(time.Since(started).Milliseconds()) / 1000
	return summary, errors.Join(errs...)
}

func (p *Publisher) newSession(instance config.Instance, action index.Action, log *slog.Logger) *session {
	return &session{
		Publisher: p, instance: instance, library: instance.Acronym, action: action,
		log: log.With("library", instance.Acronym), nodes: map[string]*node{}, outcomes: map[string]*Failure{},
	}
}

// publishAll plans before it takes the lock, so that closings do not wait for that.
func (s *session) publishAll(ctx context.Context, lockTimeout time.Duration, summary *LibrarySummary) error {
	run := Run{Action: s.action.ID, Started: s.Now()}
	plan, err := s.Plan(ctx, s.library)
	if err != nil {
		return err
	}
	run.Plan = plan.Counts
	summary.Plan = plan.Counts
	approval, err := s.approval(s.instance)
	if err != nil {
		return err
	}
	if summary.Approved = approval != nil; !summary.Approved {
		s.log.Warn("nothing is published until the plan is approved, in the console or with `volno publish --approve`",
			"open", plan.Counts.Open, "close", plan.Counts.Close)
		return nil
	}
	for _, change := range plan.Changes {
		if change.isWork() {
			s.queues[backlogLane] = append(s.queues[backlogLane], change.PID)
		}
	}
	s.meter.Expect(len(s.queues[backlogLane]))

	lock, err := s.awaitLock(ctx, lockTimeout)
	if err != nil {
		return err
	}
	defer lock.Close()
	s.closings = s.loadClosings(s.library, approval.Date, map[string]time.Time{})
	failures, err := s.saveRun(ctx, run, true, s.work(ctx))
	summary.Tally = s.tally
	for _, failure := range failures[:min(len(failures), failuresInSummary)] {
		summary.Failures = append(summary.Failures, FailureSummary{failure.PID, failure.Cause.String()})
	}
	return err
}

func (s *session) newLock() (*flock.Flock, error) {
	path := s.path(s.library, lockFile)
	return flock.New(path), os.MkdirAll(filepath.Dir(path), 0o750)
}

func (s *session) awaitLock(ctx context.Context, timeout time.Duration) (*flock.Flock, error) {
	lock, err := s.newLock()
	if err != nil {
		return nil, err
	}
	if isLocked, err := lock.TryLock(); isLocked || err != nil {
		return lock, err
	}
	s.log.Info("waiting for another publisher")
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, ErrBusy)
		defer cancel()
	}
	if _, err := lock.TryLockContext(ctx, s.pollInterval()/20); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return lock, nil
}

// saveRun stores how the work ended, which was with problem unless that is nil.
func (s *session) saveRun(ctx context.Context, run Run, isWhole bool, problem error) ([]Failure, error) {
	if s.admin != nil {
		s.admin.Close()
	}
	var recordErr error
	if problem != nil {
		if ctx.Err() != nil {
			problem = i18n.Errorf("stopped: %w", ctx.Err())
		}
		run.Problem = new(i18n.MessageOf(problem))
		writeCtx, release := grace.After(ctx, grace.Batch)
		defer release()
		recordErr = s.recordUnfinished(writeCtx)
	}
	var failures []Failure
	for _, pid := range slices.Sorted(maps.Keys(s.outcomes)) {
		if failure := s.outcomes[pid]; failure != nil {
			failures = append(failures, *failure)
		}
	}
	s.tally.Failed = len(failures)
	run.Tally = s.tally
	run.Ended = s.Now()
	if problem == nil {
		s.log.Info("publishing ended", "action", run.Action, "opened", run.Opened, "closed", run.Closed,
			"changed", run.Changed, "failed", run.Failed, "processes", run.Processes)
	}

	path := s.path(s.library, statusFile)
	status := loadOrForget[Status](s.Publisher, path)
	status.note(run, isWhole, s.outcomes, failures)
	return failures, errors.Join(problem, recordErr, save(path, status), s.closings.save())
}

func (p *Publisher) pollInterval() time.Duration { return cmp.Or(p.PollInterval, DefaultPollInterval) }
