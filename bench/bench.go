// Package bench holds what the benchmarks share: running the real binary,
// generating an index, and the table of results.
package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Topic is one subcommand of volno-bench.
type Topic struct {
	Name, Short string
	// Flags declares the topic's own flags. It may be nil.
	Flags func(*flag.FlagSet)
	Run   func(context.Context, *Bench) error
}

// Options are the flags of every topic.
type Options struct {
	// Binary is built from the source if it is empty.
	Binary string
	Titles int
	// Runs is how often Median measures.
	Runs int
	// Stores names those to measure, of SQLite, KAPPSolr and OwnSolr.
	Stores []string
	// SolrURL is a Solr on this machine, on which the benchmark makes and drops its own cores.
	SolrURL string
	// KAPPHome is a Solr home folder with KAPP's three cores.
	KAPPHome string
	// Postgres is the URL of a server on this machine, on which it makes and drops its own databases.
	Postgres string
}

// Bench is one run of the benchmark.
type Bench struct {
	Options
	// Dir is a folder that is deleted afterwards.
	Dir  string
	Rows []Row

	log      io.Writer
	cleanups []func() error
}

// New builds the binary if need be. Close the result.
func New(ctx context.Context, options Options, log io.Writer) (*Bench, error) {
	dir, err := os.MkdirTemp("", "volno-bench-")
	if err != nil {
		return nil, err
	}
	b := &Bench{Options: options, Dir: dir, log: log}
	b.Cleanup(func() error { return os.RemoveAll(dir) })
	if b.Binary == "" {
		b.Logf("building volno")
		b.Binary = filepath.Join(dir, "volno")
		build := exec.CommandContext(ctx, "go", "build", "-o", b.Binary, "volno/cmd/volno")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return nil, errors.Join(fmt.Errorf("build volno: %w\n%s", err, output), b.Close())
		}
	}
	return b, nil
}

// Logf tells the person waiting what is going on.
func (b *Bench) Logf(format string, args ...any) {
	fmt.Fprintln(b.log, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}

// Cleanup has cleanup called when the Scope in progress, or else the run, ends.
func (b *Bench) Cleanup(cleanup func() error) { b.cleanups = append(b.cleanups, cleanup) }

// Scope runs work, and then removes the processes, folders and cores that it made.
func (b *Bench) Scope(work func() error) error {
	outer := b.cleanups
	b.cleanups = nil
	err := errors.Join(work(), b.Close())
	b.cleanups = outer
	return err
}

// Close runs the cleanups, the last first.
func (b *Bench) Close() (err error) {
	for _, cleanup := range slices.Backward(b.cleanups) {
		err = errors.Join(err, cleanup())
	}
	b.cleanups = nil
	return err
}

// Usage is what a piece of work took.
type Usage struct {
	Wall time.Duration
	// CPU and PeakBytes, the most that was resident, are known for a process of the binary.
	CPU       time.Duration
	PeakBytes int64
}

// Time measures work that is done in this process, such as a request.
func Time(work func() error) (Usage, error) {
	started := time.Now()
	err := work()
	return Usage{Wall: time.Since(started)}, err
}

// Median measures Runs times, and returns the middle run with the highest peak of any.
func (b *Bench) Median(measure func() (Usage, error)) (Usage, error) {
	runs := make([]Usage, max(b.Runs, 1))
	var peak int64
	for i := range runs {
		var err error
		if runs[i], err = measure(); err != nil {
			return Usage{}, err
		}
		peak = max(peak, runs[i].PeakBytes)
	}
	slices.SortFunc(runs, func(x, y Usage) int { return int(x.Wall - y.Wall) })
	middle := runs[len(runs)/2]
	middle.PeakBytes = peak
	return middle, nil
}
