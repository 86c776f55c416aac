package process

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// idleTimeout is how long a supervisor waits for another command.
const idleTimeout = 10 * time.Second

// A supervisor is this process's end of a supervisor process. Orders are sent under the Runner's lock.
type supervisor struct {
	cmd     *exec.Cmd
	input   io.Closer
	orders  *gob.Encoder
	reports *gob.Decoder
	expiry  *time.Timer // while it is idle
}

func startSupervisor(env []string) (*supervisor, error) {
	program, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: []string{supervisorName}, Env: env, Stderr: os.Stderr}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of signals to Volno's group
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		return nil, err
	}
	return &supervisor{cmd: cmd, input: input, orders: gob.NewEncoder(input), reports: gob.NewDecoder(output)}, nil
}

// assign gives the command to an idle supervisor, or else to a new one.
func (r *Runner) assign(command Command) (*supervisor, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkLease(); err != nil {
		return nil, err
	}
	command.Output = nil
	start := order{Start: &command, Grace: r.grace, Until: r.wallClockUntil()}
	for len(r.idle) > 0 {
		s := r.idle[len(r.idle)-1]
		r.idle = r.idle[:len(r.idle)-1]
		s.expiry.Stop()
		if s.orders.Encode(start) == nil {
			r.busy[s] = true
			return s, nil
		}
		r.stopSupervisor(s) // someone killed it
	}
	s, err := startSupervisor(r.env)
	if err != nil {
		return nil, fmt.Errorf("start a supervisor: %w", err)
	}
	r.alive.Add(1)
	r.busy[s] = true
	_ = s.orders.Encode(start) // a failure shows in its reports
	return s, nil
}

// release keeps a supervisor for a while if it can run another command.
func (r *Runner) release(s *supervisor, reusable bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.busy, s)
	if !reusable || r.stopped != nil {
		r.stopSupervisor(s)
		return
	}
	r.idle = append(r.idle, s)
	s.expiry = time.AfterFunc(idleTimeout, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if i := slices.Index(r.idle, s); i >= 0 {
			r.idle = slices.Delete(r.idle, i, i+1)
			r.stopSupervisor(s)
		}
	})
}

func (r *Runner) stopSupervisor(s *supervisor) {
	s.input.Close()
	go func() {
		defer r.alive.Done()
		_ = s.cmd.Wait()
	}()
}
