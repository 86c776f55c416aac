package process

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// supervisorName is the name under which this program is a supervisor. It does not say Volno, so
// that a kill by name leaves the supervisors to end the commands.
const supervisorName = "job-supervisor"

const shell = "/bin/sh"

// The switch is made here and not in main, so that it holds for every program that runs commands, tests included.
func init() {
	if os.Args[0] == supervisorName {
		supervise()
		syscall.Exit(0)
	}
}

// An order goes to a supervisor's standard input.
type order struct {
	// Start is sent only after the end of the last command has been reported.
	Start *Command
	Grace time.Duration
	// Until is the end of the running command's lease, if it has one.
	Until time.Time
	Stop  bool
}

// A report comes from a supervisor's standard output. Each has one field set.
type report struct {
	Group  int
	Output []byte
	End    *ending
}

type ending struct {
	Result
	StartError string
	// Killed says that the lease ran out, or that the orders ended.
	Killed bool
	// Leftovers are processes that outlived KILL. Their supervisor takes no further command.
	Leftovers bool
}

// supervise runs commands, one at a time, until its input ends, as it does when Volno dies. Being a process
// of its own, it knows a command's descendants from all others, and keeps the lease while Volno is frozen.
func supervise() {
	setNotDumpable()
	becomeSubreaper()
	// Caught and not ignored, since commands would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
	orders := gob.NewDecoder(os.Stdin)
	reports := reporter{gob.NewEncoder(os.Stdout)}
	var current *supervision
	var running sync.WaitGroup
	for {
		var next order
		if orders.Decode(&next) != nil {
			break
		}
		if next.Start != nil {
			started := newSupervision(next.Until)
			running.Go(func() { reports.send(report{End: started.run(*next.Start, next.Grace, reports)}) })
			current = started
		} else if next.Stop {
			current.stop()
		} else {
			current.lease.Reset(time.Until(next.Until))
		}
	}
	if current != nil {
		current.kill()
	}
	running.Wait()
}

// A supervision is the run of one command.
type supervision struct {
	killCtx, stopCtx context.Context
	kill, stop       context.CancelFunc
	lease            *time.Timer
}

func newSupervision(until time.Time) *supervision {
	s := &supervision{}
	s.killCtx, s.kill = context.WithCancel(context.Background())
	s.stopCtx, s.stop = context.WithCancel(s.killCtx)
	left := time.Until(until)
	if until.IsZero() {
		left = math.MaxInt64
	}
	s.lease = time.AfterFunc(left, s.kill)
	if left <= 0 { // Volno was frozen while it sent the order
		s.kill()
	}
	return s
}

func (s *supervision) run(command Command, grace time.Duration, reports reporter) *ending {
	defer s.lease.Stop()
	if s.killCtx.Err() != nil {
		return &ending{Killed: true}
	}
	pid, output, err := startShell(command)
	if err != nil {
		return &ending{StartError: explainStartError(err).Error()}
	}
	processes := watchTree(pid)
	reports.send(report{Group: pid})
	defer copyOutput(reports, output)()

	select {
	case <-processes.exited:
	case <-s.stopCtx.Done():
	}
	end := &ending{Leftovers: !processes.end(s.killCtx, grace)}
	select {
	case <-processes.exited:
		end.Result = resultOf(processes.status)
	default:
		end.Result = Result{ExitCode: 128 + int(syscall.SIGKILL), Signal: syscall.SIGKILL}
	}
	end.Killed = s.killCtx.Err() != nil && end.Signal == syscall.SIGKILL
	return end
}

func startShell(command Command) (pid int, output *os.File, err error) {
	output, childOutput, err := os.Pipe()
	if err != nil {
		return 0, nil, err
	}
	defer childOutput.Close()
	cmd := exec.Command(shell, append([]string{"-c", command.Script, "sh"}, command.Args...)...)
	cmd.Env = append(os.Environ(), command.Env...)
	cmd.Stdout = childOutput
	cmd.Stderr = childOutput
	// A session is a process group with no terminal, so a command that asks
	// for a password fails instead of stopping.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		output.Close()
		return 0, nil, err
	}
	defer cmd.Process.Release() //nolint:errcheck // the tree waits for it
	return cmd.Process.Pid, output, nil
}

func explainStartError(err error) error {
	switch {
	case errors.Is(err, syscall.E2BIG):
		return fmt.Errorf("the command or its parameters are too long: %w", err)
	case errors.Is(err, syscall.EINVAL):
		return fmt.Errorf("the command or its parameters hold a NUL character: %w", err)
	}
	return err
}

func resultOf(status syscall.WaitStatus) Result {
	if status.Signaled() {
		return Result{ExitCode: 128 + int(status.Signal()), Signal: status.Signal()}
	}
	return Result{ExitCode: status.ExitStatus()}
}

// reporter ignores errors: they mean that Volno is gone, and then the orders end too.
type reporter struct{ to *gob.Encoder }

func (r reporter) send(message report) { _ = r.to.Encode(message) }

func (r reporter) Write(p []byte) (int, error) {
	r.send(report{Output: p})
	return len(p), nil
}
