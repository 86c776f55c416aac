// Package harvest brings the titles of Kramerius libraries into the index.
//
// A harvest first lists every library into the ledger, and then syncs each
// listed pid once, from all the libraries that hold it. So a set is known as one
// before it is stored, and the order in which libraries answer changes nothing.
package harvest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"volno/authority"
	"volno/config"
	"volno/harvest/ledger"
	"volno/index"
	"volno/internal/grace"
	"volno/internal/progress"
	"volno/kramerius"
	"volno/workflow"
)

// Harvester harvests the libraries of one home folder.
type Harvester struct {
	Home      string
	Lock      *Lock
	Instances []config.Instance
	Index     index.Index
	Rules     workflow.Rules
	// Authority may be nil.
	Authority *authority.Files
	Now       func() time.Time
	Client    kramerius.Options
	// RelistEvery is how often a library is listed wholly, to find what moved no timestamp.
	RelistEvery time.Duration
	// AcceptIndex lets a harvest go on after ErrOtherIndex.
	AcceptIndex bool
	Log         *slog.Logger
	Progress    progress.Reporter
	// Metrics may be nil.
	Metrics *Metrics
}

// Summary is the outcome of a harvest.
type Summary struct {
	// Action is what the harvest's entries in the history share.
	Action    string           `json:"action"`
	Libraries []LibrarySummary `json:"libraries"`
	Reread    RereadSummary    `json:"reread,omitzero"`
	Seconds   float64          `json:"seconds"`
}

// LibrarySummary is the outcome for one library.
type LibrarySummary struct {
	Library  string `json:"library"`
	Complete bool   `json:"complete"`
	Problem  string `json:"problem,omitempty"`
	// Fault is the kind of Problem, if that is the library's.
	Fault kramerius.Fault `json:"fault,omitempty"`
	// WholeListing is false when only the changes since the checkpoint were listed.
	WholeListing bool `json:"wholeListing"`
	Listed       int  `json:"listed"`
	Downloaded   int  `json:"downloaded"`
	Added        int  `json:"added"`
	// Opened counts the added titles that were opened at once.
	Opened  int `json:"opened"`
	Changed int `json:"changed"`
	Gone    int `json:"gone"`
	// Failed counts all the records that wait for another attempt.
	Failed int `json:"failed"`
}

// run is one harvest of all libraries.
type run struct {
	*Harvester
	action index.Action
	full   bool
	ledger *ledger.Ledger
	// libraries are in the order of the config.
	libraries []*library
	meter     *progress.Meter
}

// Run does what Reread does, and harvests every library, from its checkpoint unless full is set. When ctx ends it
// stores the current batch. It returns an error if a library was left incomplete; a record
// that failed, and is remembered for the next harvest, does not make it so.
func (h *Harvester) Run(ctx context.Context, full bool) (Summary, error) {
	unlock, err := h.Lock.acquire(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer unlock()
	started := time.Now()
	book, err := ledger.Open(ctx, h.Home)
	if err != nil {
		return Summary{}, fmt.Errorf("harvest: %w", err)
	}
	defer book.Close()
	writeCtx, release := grace.After(ctx, grace.Batch)
	defer release()

	r := &run{Harvester: h, full: full, ledger: book}
	r.action = index.NewAction(index.SourceHarvest, index.ImporterUser, h.Now)
	for _, instance := range h.Instances {
		l := &library{Instance: instance, client: kramerius.New(instance, h.Client)}
		l.log = h.Log.With("library", instance.Acronym)
		defer l.client.Close()
		if l.state, err = book.Library(ctx, instance.Acronym); err != nil {
			return Summary{}, fmt.Errorf("harvest: %w", err)
		}
		r.libraries = append(r.libraries, l)
	}

	// An error here is the index's or the ledger's, and leaves every library incomplete.
	summary := Summary{Action: r.action.ID}
	if err = r.recogniseIndex(ctx); err == nil {
		summary.Reread, err = h.reread(ctx, book, r.action)
	}
	if err == nil {
		err = r.harvest(ctx, writeCtx)
	}
	var problems []error
	for _, l := range r.libraries {
		outcome, problem := r.finish(writeCtx, l, err)
		summary.Libraries = append(summary.Libraries, outcome)
		problems = append(problems, problem)
	}
	summary.Seconds = float64(time.Since(started).Milliseconds()) / 1000
	if h.Metrics != nil {
		h.Metrics.duration.Observe(summary.Seconds)
	}
	if errors.Is(err, ErrOtherIndex) { // once is enough
		return summary, err
	}
	return summary, errors.Join(problems...)
}

func (r *run) harvest(ctx, writeCtx context.Context) error {
	held, err := countHeld(ctx, r.Index)
	if err != nil {
		return err
	}
	err = r.inParallel("listing titles", func(l *library) error { return r.list(ctx, l, held[l.Acronym]) })
	if err != nil {
		return err
	}
	if err = r.markSets(ctx); err == nil {
		err = r.inParallel("harvesting titles", func(l *library) error { return r.syncPending(ctx, writeCtx, l) })
	}
	if committed := r.commit(writeCtx); err == nil {
		err = committed
	}
	if err == nil {
		err = r.saveSamples(writeCtx)
	}
	if err != nil {
		return err
	}
	return r.noteSettled(ctx)
}

// inParallel works on all libraries at once, and returns the first error.
func (r *run) inParallel(what string, work func(*library) error) error {
	r.meter = r.Progress.Start(what, 0)
	defer r.meter.Finish()
	errs := make(chan error, len(r.libraries))
	var running sync.WaitGroup
	for _, l := range r.libraries {
		running.Go(func() {
			if err := work(l); err != nil {
				errs <- err
			}
		})
	}
	running.Wait()
	close(errs)
	return <-errs
}

func (r *run) commit(ctx context.Context) error {
	if err := r.Index.Commit(ctx, index.People, index.Titles); err != nil {
		return err
	}
	return r.ledger.Flush(ctx)
}

// countHeld returns how many titles the index has of each library.
func countHeld(ctx context.Context, ix index.Index) (map[string]int, error) {
	if err := ix.Commit(ctx, index.Titles); err != nil { // a killed harvest may have left writes unseen
		return nil, err
	}
	return ix.CountBy(ctx, index.Filter{}, index.ByLibrary)
}
