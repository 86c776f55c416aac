package volnotest

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"
)

// waitTimeout is how long a test waits for anything, generous for a loaded machine.
const waitTimeout = 3 * time.Minute

// Result is how a process ended. ExitCode is -1 after a signal.
type Result struct {
	ExitCode       int
	Stdout, Stderr string
}

// Process is a running volno.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// Start starts cmd, and kills it when the test ends.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.WaitDelay = 5 * time.Second // a child may keep the pipes open
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // Result has the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		log := p.Kill().Stderr
		if t.Failed() {
			t.Logf("%v ended its log with:\n%s", cmd.Args[1:], log[max(0, len(log)-3000):])
		}
	})
	return p
}

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stdout returns the standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Log returns the standard error so far.
func (p *Process) Log() string { return p.stderr.String() }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Stop sends SIGTERM and waits.
func (p *Process) Stop() Result { p.t.Helper(); p.Signal(syscall.SIGTERM); return p.Wait() }

// Kill sends SIGKILL and waits.
func (p *Process) Kill() Result { p.t.Helper(); p.Signal(syscall.SIGKILL); return p.Wait() }

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(waitTimeout):
		p.t.Fatalf("%v did not end", p.cmd.Args[1:])
	}
	return Result{p.cmd.ProcessState.ExitCode(), p.Stdout(), p.Log()}
}

// AwaitLog waits until the log matches pattern, and returns the submatches.
func (p *Process) AwaitLog(pattern string) []string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	var match []string
	Eventually(p.t, "the log matches "+pattern, func() bool {
		select {
		case <-p.exited:
			if !wanted.MatchString(p.Log()) {
				p.t.Fatalf("%v ended before its log matched %s", p.cmd.Args[1:], pattern)
			}
		default:
		}
		match = wanted.FindStringSubmatch(p.Log())
		return match != nil
	})
	return match
}

// URL waits until the process listens for a setting, such as feed.listen, and returns its base URL.
func (p *Process) URL(setting string) string {
	p.t.Helper()
	return "http://" + p.AwaitLog(`msg=listening for=` + regexp.QuoteMeta(setting) + ` address=(\S+)\n`)[1]
}

// Eventually polls for what another process brings about, and fails the test if it never happens.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitTimeout); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
