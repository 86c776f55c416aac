package harvest

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
)

// Lock lets one harvest run on a home folder at a time. Within a process harvests wait
// for each other; another process's makes them fail.
type Lock struct {
	home    string
	running *semaphore.Weighted
	held    atomic.Bool
}

// NewLock returns a process's lock on a home folder.
func NewLock(home string) *Lock { return &Lock{home: home, running: semaphore.NewWeighted(1)} }

// Hold makes this process the only harvester also between its harvests, until it closes the result or ends.
func (l *Lock) Hold() (io.Closer, error) {
	file, err := l.lockFile()
	if err != nil {
		return nil, err
	}
	l.held.Store(true)
	return hold{l, file}, nil
}

type hold struct {
	lock *Lock
	file io.Closer
}

func (h hold) Close() error {
	h.lock.held.Store(false)
	return h.file.Close()
}

func (l *Lock) acquire(ctx context.Context) (release func(), err error) {
	if err := l.running.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if l.held.Load() {
		return func() { l.running.Release(1) }, nil
	}
	file, err := l.lockFile()
	if err != nil {
		l.running.Release(1)
		return nil, err
	}
	return func() {
		_ = file.Close() // at worst, the lock lasts until the process ends
		l.running.Release(1)
	}, nil
}

func (l *Lock) lockFile() (io.Closer, error) {
	file := flock.New(filepath.Join(l.home, "harvester.lock"))
	locked, err := file.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the home folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("another harvester is already running on %s: stop it, or use another --home; "+
			"under `volno all`, `volno jobs run harvest` harvests now", l.home)
	}
	return file, nil
}
