// Package process runs shell commands so that none of their processes outlives its run, its
// lease or Volno. Workers and executors both use it. It is for Unix only.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"volno/i18n"
)

// DefaultGrace is the usual time between TERM and KILL.
const DefaultGrace = 5 * time.Second

var (
	// ErrLeaseLapsed reports that the time given to Extend passed.
	ErrLeaseLapsed = errors.New("the worker's lease ran out")
	// ErrClosed reports that the Runner was closed.
	ErrClosed = errors.New("the command runner has stopped")
)

// Command is a shell script and the data it is given.
type Command struct {
	Script string
	// Args become "$1", "$2" and so on. The shell never reads them as code.
	Args []string
	// Env holds NAME=value pairs, added to Volno's environment less its secrets.
	Env []string
	// Output gets standard output and standard error in the order written, from
	// one goroutine and never after Run returns. Its errors do not stop the command.
	Output io.Writer
}

// Result is how a command's shell ended.
type Result struct {
	// ExitCode is 128 plus the signal's number when a signal ended the shell.
	ExitCode int
	Signal   syscall.Signal // 0 when it exited by itself
}

// Err words a failure for a person: "exit code 3", "ended by SIGKILL". It is nil for a success.
func (r Result) Err() error {
	if name := unix.SignalName(r.Signal); name != "" {
		return i18n.Errorf("ended by %s", name)
	}
	if r.ExitCode != 0 {
		return i18n.Errorf("exit code %d", r.ExitCode)
	}
	return nil
}

// Runner runs commands, any number at a time, each under a supervisor process.
// Keep one for the life of the process or of a lease, since it uses its supervisors again.
type Runner struct {
	grace time.Duration
	env   []string
	alive sync.WaitGroup // the supervisors

	mu      sync.Mutex
	busy    map[*supervisor]bool
	idle    []*supervisor
	until   time.Time // zero without a lease
	stopped error     // once set, no command runs again
}

// NewRunner returns a Runner whose commands get grace between TERM and KILL,
// and Volno's home folder in HomeVariable.
func NewRunner(grace time.Duration, home string) *Runner {
	setNotDumpable()
	env := append(withoutSecrets(os.Environ()), HomeVariable+"="+home)
	return &Runner{grace: grace, env: env, busy: map[*supervisor]bool{}}
}

// Run returns once none of the command's processes is left: whatever
// the shell leaves in the background is ended too.
//
// A non-zero exit is no error. The error is context.Cause(ctx) when ctx ended
// the command, ErrLeaseLapsed or ErrClosed when the Runner did, and otherwise
// says why the command could not be run.
func (r *Runner) Run(ctx context.Context, command Command) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	s, err := r.assign(command)
	if err != nil {
		return Result{}, err
	}
	stopSent := make(chan struct{})
	unregister := context.AfterFunc(ctx, func() {
		defer close(stopSent)
		r.mu.Lock()
		defer r.mu.Unlock()
		_ = s.orders.Encode(order{Stop: true}) // a failure shows in its reports
	})
	end, err := s.await(cmp.Or(command.Output, io.Discard))
	interrupted := !unregister()
	if interrupted {
		<-stopSent // or it could hit the next command
	}
	r.release(s, err == nil && !end.Leftovers)

	switch {
	case err != nil:
		return Result{}, err
	case end.StartError != "":
		return Result{}, errors.New("start command: " + end.StartError)
	case end.Killed:
		r.mu.Lock()
		defer r.mu.Unlock()
		return end.Result, cmp.Or(r.stopped, ErrLeaseLapsed)
	case interrupted:
		return end.Result, context.Cause(ctx)
	}
	return end.Result, nil
}

// await passes on the output of the supervisor's command until it has ended.
func (s *supervisor) await(output io.Writer) (*ending, error) {
	group := 0
	for {
		var next report
		if err := s.reports.Decode(&next); err != nil {
			if group != 0 {
				_ = syscall.Kill(-group, syscall.SIGKILL)
			}
			return nil, fmt.Errorf("the command's supervisor process died: %w", err)
		}
		switch {
		case next.Group != 0:
			group = next.Group
		case next.End == nil:
			_, _ = output.Write(next.Output)
		case next.End.Leftovers:
			fmt.Fprintln(output, "[some of its processes could not be killed; they may belong to another user]")
			fallthrough
		default:
			return next.End, nil
		}
	}
}

// Extend lets commands run until the given time and no longer. Then they are
// killed, with no grace and even if this process is paused, because their work
// may be given to another worker. Without a call to Extend there is no limit.
//
// A lease that has lapsed stays so: Extend and Run return ErrLeaseLapsed from
// then on, and work claimed under a new lease needs a new Runner.
func (r *Runner) Extend(until time.Time) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkLease(); err != nil {
		return err
	}
	r.until = until
	for s := range r.busy {
		_ = s.orders.Encode(order{Until: r.wallClockUntil()}) // a failure shows in its reports
	}
	return nil
}

// checkLease needs r.mu.
func (r *Runner) checkLease() error {
	if r.stopped == nil && !r.until.IsZero() && !time.Now().Before(r.until) {
		r.stopped = ErrLeaseLapsed
	}
	return r.stopped
}

// wallClockUntil is the lease's end as the wall clock now has it, which is the clock that a supervisor shares.
func (r *Runner) wallClockUntil() time.Time {
	if r.until.IsZero() {
		return r.until
	}
	now := time.Now()
	return now.Add(r.until.Sub(now))
}

// Close kills the commands that still run, and waits for the supervisors to end.
func (r *Runner) Close() {
	r.mu.Lock()
	r.stopped = cmp.Or(r.checkLease(), ErrClosed)
	for s := range r.busy {
		s.input.Close()
	}
	for _, s := range r.idle {
		r.stopSupervisor(s)
	}
	r.idle = nil
	r.mu.Unlock()
	r.alive.Wait()
}
