package harvest

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"volno/harvest/ledger"
	"volno/index"
)

const (
	// A batch is written when it is full, heavy with MODS, or has waited long.
	batchBytes = 8 << 20
	batchWait  = 2 * time.Second
	// commitEvery lets curators see a long harvest's titles before it ends.
	commitEvery = 5 * time.Minute
)

// settleAll brings the index in line with the library's pending titles. Reading the
// ledger, downloading and writing all go on at once.
func (r *run) settleAll(ctx, writing context.Context, l *library) error {
	pending, err := r.ledger.CountPending(ctx, l.Acronym)
	if err != nil || pending == 0 {
		return err
	}
	r.meter.Expect(pending)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	planned, resolved := make(chan *title, index.BatchSize), make(chan *title, index.BatchSize/2)
	var reading errgroup.Group
	reading.Go(func() error {
		defer close(planned)
		return r.plan(ctx, l, planned)
	})
	// More than the library allows in flight, since some wait between attempts.
	for range 4 * l.Concurrency {
		reading.Go(func() error {
			for t := range planned {
				if r.resolve(ctx, t); ctx.Err() == nil {
					resolved <- t
				}
			}
			return ctx.Err()
		})
	}
	var readErr error
	go func() {
		readErr = reading.Wait()
		close(resolved)
	}()

	if err := r.storeAll(writing, l, resolved); err != nil {
		stop()
		for range resolved { // lets the readers end
		}
		return err
	}
	return readErr
}

// plan sends the titles that this library settles: those for which it is the first that has them pending.
func (r *run) plan(ctx context.Context, l *library, planned chan<- *title) error {
	for after := ""; ctx.Err() == nil; {
		holdings, err := r.ledger.Pending(ctx, l.Acronym, after, index.BatchSize)
		if err != nil || len(holdings) == 0 {
			return err
		}
		after = holdings[len(holdings)-1].PID

		titles := r.titlesOf(holdings)
		count := len(titles)
		titles = slices.DeleteFunc(titles, func(t *title) bool {
			return t.firstPending() != l || len(t.copies) == 1 && l.health.down() != nil
		})
		r.meter.Add(count - len(titles))
		if err := r.lookUp(ctx, titles); err != nil {
			return err
		}
		for _, t := range titles {
			planned <- t
		}
	}
	return ctx.Err()
}

// lookUp tells titles what the index has of them, and whether they have parts.
func (r *run) lookUp(ctx context.Context, titles []*title) error {
	if len(titles) == 0 {
		return nil
	}
	stored, err := r.Index.TitlesByPID(ctx, index.Record, pidsOf(titles))
	if err != nil {
		return err
	}
	sets, err := r.ledger.WithParts(ctx, pidsOf(titles))
	for _, t := range titles {
		t.hasParts = slices.Contains(sets, t.pid)
		if known := stored[t.pid]; known != nil {
			t.noteStored(known, r.libraries)
		}
	}
	if err != nil {
		return err
	}
	if err := r.findStoredParts(ctx, titles); err != nil {
		return err
	}
	return r.readInherited(ctx, titles)
}

func (r *run) storeAll(ctx context.Context, l *library, resolved <-chan *title) error {
	var batch []*title
	size, waited, committed := 0, time.Tick(batchWait), time.Now()
	for open := true; open; {
		var t *title
		select {
		case t, open = <-resolved:
		case <-waited:
		}
		if t != nil {
			if batch, size = append(batch, t), size+t.size(); len(batch) < index.BatchSize && size < batchBytes {
				continue
			}
		}
		if err := r.store(ctx, l, batch); err != nil {
			return err
		}
		if batch, size = nil, 0; time.Since(committed) > commitEvery {
			if err := r.commit(ctx); err != nil {
				return err
			}
			committed = time.Now()
		}
	}
	return nil
}

// store writes authors, then titles, then the ledger: whatever a crash cuts off is still pending.
func (r *run) store(ctx context.Context, l *library, batch []*title) error {
	if len(batch) == 0 {
		return nil
	}
	byPID := make(map[string]*title, len(batch))
	var authors []index.Author
	for _, t := range batch {
		byPID[t.pid], authors = t, append(authors, t.authors()...)
	}
	if _, err := r.Index.AddAuthors(ctx, authors); errors.Is(err, index.ErrAuthorRefused) {
		l.log.Warn("authors left out", "cause", err)
	} else if err != nil {
		return err
	}
	done, err := r.Index.ModifyTitles(ctx, pidsOf(batch), func(stored *index.Title) error { return r.merge(byPID[stored.PID], stored) })
	if err != nil {
		return err
	}
	var settled []*ledger.Holding
	for i, m := range done {
		switch {
		case m.Written && m.Before.Exists():
			l.changed.Add(1)
		case m.Written:
			l.added.Add(1)
		}
		settled = append(settled, r.outcome(batch[i], m.Err)...)
	}
	r.meter.Add(len(batch))
	return r.ledger.Settle(ctx, settled)
}

func pidsOf(titles []*title) []string {
	pids := make([]string, len(titles))
	for i, t := range titles {
		pids[i] = t.pid
	}
	return pids
}
