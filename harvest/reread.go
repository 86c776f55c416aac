package harvest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"volno/catalogue/mods"
	"volno/harvest/ledger"
	"volno/index"
	"volno/internal/grace"
	"volno/people"
)

const (
	// rereadSaveEvery is how many titles a kill can cost. Each save takes a commit of the index.
	rereadSaveEvery = 20_000
	// The workers share a page of the embedded index evenly.
	rereadWorkers = 4
	rereadBatch   = 250
)

// RereadSummary is the outcome of reading the stored MODS again. It is zero if that was not due.
type RereadSummary struct {
	// Action is what the entries in the history share.
	Action  string `json:"action"`
	Read    int    `json:"read"`
	Changed int    `json:"changed"`
	// Skipped counts the titles whose MODS cannot be read, or that cannot be written. The log names them.
	Skipped int `json:"skipped"`
}

// Reread reads every stored MODS again, unless this version of the reader has done so, and writes the
// titles that differ. It judges none of them. After a stop or a kill it goes on where it last saved.
//
// It needs no Instances and no Lock, and is safe beside a harvest or another Reread. On an index that
// is a dry run it only counts, and stays due.
func (h *Harvester) Reread(ctx context.Context) (RereadSummary, error) {
	book, err := ledger.Open(ctx, h.Home)
	if err != nil {
		return RereadSummary{}, err
	}
	defer book.Close()
	return h.reread(ctx, book, index.NewAction(index.SourceHarvest, index.ImporterUser, h.Now))
}

// RequestReread makes Reread due again in a home folder, for titles that came from elsewhere than a harvest.
func RequestReread(ctx context.Context, home string) error {
	if !HasHarvested(home) { // then it is due at the first harvest
		return nil
	}
	book, err := ledger.Open(ctx, home)
	if err != nil {
		return err
	}
	defer book.Close()
	return book.RequestRereading(ctx)
}

// HasHarvested reports whether a home folder has a harvest's bookkeeping.
func HasHarvested(home string) bool {
	_, err := os.Stat(filepath.Join(home, ledger.FileName))
	return err == nil
}

// rereading is one run of Reread.
type rereading struct {
	*Harvester
	action index.Action
	ledger *ledger.Ledger
	state  ledger.Rereading

	mu      sync.Mutex
	summary RereadSummary
}

func (h *Harvester) reread(ctx context.Context, book *ledger.Ledger, action index.Action) (RereadSummary, error) {
	state, err := book.Rereading(ctx)
	if err != nil || state.Reader == mods.ReaderVersion && state.Finished {
		return RereadSummary{}, err
	}
	if state.Reader != mods.ReaderVersion {
		state.Reader = mods.ReaderVersion
		state.LastPID = ""
	}
	r := &rereading{Harvester: h, action: action, ledger: book, state: state}
	writeCtx, release := grace.After(ctx, grace.Batch)
	defer release()

	err = r.readAll(ctx, writeCtx)
	r.state.Finished = err == nil
	if saveErr := r.save(writeCtx); err == nil {
		err = saveErr
	}
	if r.summary != (RereadSummary{}) {
		r.summary.Action = action.ID
		h.Log.Info("stored records read again", "action", action.ID, "finished", err == nil,
			"read", r.summary.Read, "changed", r.summary.Changed, "skipped", r.summary.Skipped)
	}
	if err != nil {
		return r.summary, fmt.Errorf("read the stored records again: %w", err)
	}
	return r.summary, nil
}

// readAll goes in order of pid, so that one pid says how far it has come.
func (r *rereading) readAll(ctx, writeCtx context.Context) error {
	if err := r.Index.Commit(ctx, index.Titles); err != nil { // a scan sees only what is committed
		return err
	}
	total, err := r.Index.Count(ctx, index.Filter{})
	if err != nil || total == 0 {
		return err
	}
	meter := r.Progress.Announce("reading the stored records again", total)
	defer meter.Finish()
	unsaved := 0
	return r.Index.Listings().Scan(ctx, index.Filter{}, func(page []*index.Listing) error {
		defer meter.Add(len(page))
		var pids []string
		for _, t := range page {
			if t.PID > r.state.LastPID {
				pids = append(pids, t.PID)
			}
		}
		if err := r.readPage(ctx, writeCtx, pids); err != nil || len(pids) == 0 {
			return err
		}
		r.state.LastPID = pids[len(pids)-1]
		if unsaved += len(pids); unsaved < rereadSaveEvery {
			return nil
		}
		unsaved = 0
		return r.save(writeCtx)
	})
}

// save commits first, so that the ledger is never ahead of the index.
func (r *rereading) save(ctx context.Context) error {
	if r.Index.IsDryRun() {
		return nil
	}
	if err := r.Index.Commit(ctx, index.People, index.Titles); err != nil {
		return err
	}
	return r.ledger.SaveRereading(ctx, r.state)
}

func (r *rereading) readPage(ctx, writeCtx context.Context, pids []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(rereadWorkers)
	for batch := range slices.Chunk(pids, rereadBatch) {
		group.Go(func() error {
			differing, err := r.readBatch(ctx, batch)
			if err != nil || len(differing) == 0 {
				return err
			}
			return r.write(writeCtx, differing)
		})
	}
	return group.Wait()
}

// readBatch returns, by pid, the records that would change their titles. It has nil for
// a title with no record to read, which lacks the ids by which a search finds its people.
func (r *rereading) readBatch(ctx context.Context, pids []string) (map[string]*mods.Record, error) {
	stored, err := r.Index.Records().Get(ctx, pids)
	if err != nil {
		return nil, err
	}
	differing := map[string]*mods.Record{}
	for pid, title := range stored {
		if len(title.AuthorIDs) == 0 && len(title.Inputs().Credits) > 0 && title.Damage == "" {
			differing[pid] = nil
		}
		if title.MODS == "" {
			continue
		}
		record, err := mods.ParseStored(title)
		if err != nil {
			r.skip(pid, err)
			continue
		}
		r.count(&r.summary.Read)
		draft := index.NewDraft(&title.Title, r.action)
		if record.Fill(draft); !draft.Equal(&title.Title) {
			differing[pid] = record
		}
	}
	return differing, nil
}

func (r *rereading) write(ctx context.Context, records map[string]*mods.Record) error {
	pids := slices.Sorted(maps.Keys(records))
	done, err := r.modify(ctx, r.Log, r.action, pids, records, func(t *index.Draft, persons *people.Batch) error {
		t.CompleteAuthorSearch()
		record := records[t.PID]
		if record == nil || !t.Exists() || t.MODSHash != record.Hash { // a harvest has stored a newer one meanwhile
			return nil
		}
		before := t.Clone()
		if record.Fill(t); !t.Equal(before) {
			persons.Relink(t, r.Rules)
			t.Reason = cmp.Or(t.Reason, index.ReasonReread.String())
			t.LastModified = r.Now()
		}
		return nil
	})
	for _, m := range done {
		switch {
		case m.Written:
			r.count(&r.summary.Changed)
		case errors.Is(m.Err, index.ErrConflict):
			err = fmt.Errorf("%q: %w", m.Key, m.Err)
		case m.Err != nil:
			r.skip(m.Key, m.Err)
		}
	}
	return err
}

func (r *rereading) skip(pid string, cause error) {
	r.Log.Warn("stored record not read again", "pid", pid, "cause", cause)
	r.count(&r.summary.Skipped)
}

func (r *rereading) count(counter *int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*counter++
}
