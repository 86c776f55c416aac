package process

import (
	"context"
	"os"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"volno/internal/ctxtime"
)

const (
	// killWait bounds the wait after KILL, which a process stuck in the kernel, or another user's, does not obey.
	killWait = 2 * time.Second
	treePoll = 20 * time.Millisecond
)

// A tree is a command's processes: all the descendants of the supervisor, which runs nothing else.
type tree struct {
	shell int // also the id of its process group
	// exited is closed when the shell has ended and status is set.
	exited chan struct{}
	status syscall.WaitStatus
}

// watchTree collects the shell, and the orphans that end before it.
func watchTree(shell int) *tree {
	t := &tree{shell: shell, exited: make(chan struct{})}
	go func() {
		defer close(t.exited)
		for {
			if pid, err := syscall.Wait4(-1, &t.status, 0, nil); pid == shell || err == syscall.ECHILD {
				return
			}
		}
	}()
	return t
}

// end sends TERM, and KILL after the grace or as soon as killCtx ends. It reports whether nothing is left.
func (t *tree) end(killCtx context.Context, grace time.Duration) bool {
	if t.isGone() {
		return true
	}
	graceCtx, cancel := context.WithTimeout(killCtx, grace)
	defer cancel()
	if graceCtx.Err() == nil {
		t.signal(syscall.SIGTERM)
		t.signal(syscall.SIGCONT) // a stopped process cannot act on TERM
	}
	for ctxtime.Sleep(graceCtx, treePoll) {
		if t.isGone() {
			return true
		}
	}
	for deadline := time.Now().Add(killWait); !t.isGone(); time.Sleep(treePoll) {
		if time.Now().After(deadline) {
			return false
		}
		t.signal(syscall.SIGKILL) // in each round, because the last may have missed a fresh fork
	}
	return true
}

func (t *tree) isGone() bool {
	select {
	case <-t.exited:
	default:
		return false
	}
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if pid <= 0 {
			return err == syscall.ECHILD && syscall.Kill(-t.shell, 0) != nil
		}
	}
}

// signal reaches each process once: the group as a whole, and singly those that left it, as
// timeout, su and setsid do.
func (t *tree) signal(signal syscall.Signal) {
	children := map[int][]procfs.ProcStat{}
	all, _ := procfs.AllProcs() // none without /proc
	for _, process := range all {
		if stat, err := process.Stat(); err == nil {
			children[stat.PPID] = append(children[stat.PPID], stat)
		}
	}
	_ = syscall.Kill(-t.shell, signal)
	for below := children[os.Getpid()]; len(below) > 0; below = below[1:] {
		if below[0].PGRP != t.shell {
			_ = syscall.Kill(below[0].PID, signal)
		}
		below = append(below, children[below[0].PID]...)
	}
}
