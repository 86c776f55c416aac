package bench

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// Home is a home folder with the settings that its processes get.
type Home struct {
	Dir string
	// Env holds NAME=value pairs.
	Env []string
	// Stdout gets the output of its processes. Nil discards it.
	Stdout io.Writer
	// Stdin is the input of each of them.
	Stdin string

	bench *Bench
}

// NewHome returns an empty home folder whose endpoint takes a free port on loopback.
func (b *Bench) NewHome(env ...string) (*Home, error) {
	dir, err := os.MkdirTemp(b.Dir, "home-")
	if err != nil {
		return nil, err
	}
	b.Cleanup(func() error { return os.RemoveAll(dir) })
	own := []string{"VOLNO_HOME=" + dir, "VOLNO_WORKFLOWUPDATE_HOST=127.0.0.1", "VOLNO_WORKFLOWUPDATE_PORT=0"}
	own = append(own, "VOLNO_BACKUP_DAILY=false") // it is timed by itself
	return &Home{Dir: dir, Env: append(own, env...), bench: b}, nil
}

// With returns the same folder with more settings.
func (h *Home) With(env ...string) *Home {
	return &Home{h.Dir, slices.Concat(h.Env, env), h.Stdout, h.Stdin, h.bench}
}

// Path returns a path inside the folder.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Run runs volno to its end, which must be a success.
func (h *Home) Run(ctx context.Context, args ...string) (Usage, error) {
	process, err := h.Start(ctx, args...)
	if err != nil {
		return Usage{}, err
	}
	return process.Wait()
}

// Process is a running volno.
type Process struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
	peak    atomic.Int64
	usage   Usage
	err     error
}

// Start starts volno. It is killed at the latest when the Scope or the run ends.
func (h *Home) Start(ctx context.Context, args ...string) (*Process, error) {
	log, err := os.CreateTemp(h.Dir, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &Process{
		cmd: exec.CommandContext(ctx, h.bench.Binary, args...), logPath: log.Name(), exited: make(chan struct{}),
	}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "VOLNO_")
	})
	p.cmd.Env = append(inherited, h.Env...)
	p.cmd.Stdin = strings.NewReader(h.Stdin)
	p.cmd.Stdout = h.Stdout
	p.cmd.Stderr = log
	started := time.Now()
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.cmd.Wait()
		p.usage = Usage{Wall: time.Since(started), CPU: p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()}
		close(p.exited)
	}()
	go p.watchMemory()
	h.bench.Cleanup(func() error {
		_ = p.cmd.Process.Kill() // it may have ended
		<-p.exited
		return nil
	})
	return p, nil
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// watchMemory is for Linux, where the peak in a child's resource usage is at
// least that of the process that started it.
func (p *Process) watchMemory() {
	for runtime.GOOS == "linux" {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)) // gone with the process
		if match := peakLine.FindSubmatch(status); match != nil {
			kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
			p.peak.Store(kilobytes << 10)
		}
		select {
		case <-p.exited:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Wait waits for the process to end, which must be a success.
func (p *Process) Wait() (Usage, error) {
	<-p.exited
	if p.err != nil {
		log := p.Log()
		return Usage{}, fmt.Errorf("volno %v: %w\n%s", p.cmd.Args[1:], p.err, log[max(0, len(log)-2000):])
	}
	usage := p.usage
	usage.PeakBytes = p.peak.Load()
	if resources, ok := p.cmd.ProcessState.SysUsage().(*syscall.Rusage); ok && runtime.GOOS == "darwin" {
		usage.PeakBytes = resources.Maxrss
	}
	return usage, nil
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Stop sends SIGTERM and waits.
func (p *Process) Stop() (Usage, error) {
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Log returns the standard error so far.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.logPath) // at worst it is empty
	return string(log)
}

// AwaitLog waits until the log matches pattern, and returns the submatches.
func (p *Process) AwaitLog(pattern string) ([]string, error) {
	wanted, timeout := regexp.MustCompile(pattern), time.After(time.Minute)
	for waiting := true; ; {
		log := p.Log()
		if match := wanted.FindStringSubmatch(log); match != nil {
			return match, nil
		} else if !waiting {
			return nil, fmt.Errorf("volno %v never logged %s:\n%s", p.cmd.Args[1:], pattern, log)
		}
		select {
		case <-time.After(time.Millisecond):
		case <-p.exited:
			waiting = false
		case <-timeout:
			waiting = false
		}
	}
}

// URL waits until the process listens for a setting, such as feed.listen, and returns its base URL.
func (p *Process) URL(setting string) (string, error) {
	match, err := p.AwaitLog(`msg=listening for=` + regexp.QuoteMeta(setting) + ` address=(\S+)\n`)
	if err != nil {
		return "", err
	}
	return "http://" + match[1], nil
}
