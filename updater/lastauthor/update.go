package lastauthor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"volno/index"
	"volno/internal/grace"
	"volno/updater"
)

// planned is a title that will change, with the people it adds to the authors.
type planned struct {
	pid     string
	authors []index.Author
}

// updateAll tries each title on a copy first, since only those that change are to be recalculated.
func (r *run) updateAll(ctx context.Context, pids []string) (err error) {
	writing, release := grace.After(ctx, grace.Batch)
	defer release()
	meter := r.Progress.Start("updating titles", len(pids))
	defer meter.Finish()
	defer func() { err = errors.Join(err, r.Updater.Index.Commit(writing, index.Authors)) }()

	var batch []planned
	for page := range slices.Chunk(pids, r.Rows) {
		titles, err := r.Updater.Index.TitlesByPID(ctx, index.Record, page)
		if err != nil {
			return err
		}
		for _, pid := range page {
			if title := titles[pid]; title != nil {
				batch = r.plan(title, batch)
			}
			if len(batch) == r.BatchSize {
				if err := errors.Join(r.write(writing, batch), ctx.Err()); err != nil {
					return err
				}
				batch = batch[:0]
			}
		}
		meter.Add(len(page))
	}
	return r.write(writing, batch)
}

func (r *run) plan(title *index.Title, batch []planned) []planned {
	r.summary.Titles++
	switch f, err := r.apply(title); {
	case err != nil:
		r.fail(title.PID, err)
	case f.changed:
		return append(batch, planned{title.PID, f.newAuthors})
	default:
		r.count(title.PID, f)
	}
	return batch
}

// write stores the people first, so that no title names an author who is missing.
func (r *run) write(ctx context.Context, batch []planned) error {
	if len(batch) == 0 {
		return nil
	}
	var pids []string
	var authors []index.Author
	for _, title := range batch {
		pids = append(pids, title.pid)
		for _, author := range title.authors {
			if !r.added[author.ID] {
				r.added[author.ID], authors = true, append(authors, author)
			}
		}
	}
	added, err := r.Updater.Index.AddAuthors(ctx, authors)
	if r.summary.AuthorsAdded += added; err != nil {
		return err
	}
	findings := make(map[string]finding, len(batch))
	results, err := r.Updater.Revise(ctx, pids, func(t *index.Title) (err error) {
		findings[t.PID], err = r.apply(t)
		return err
	})
	for _, result := range results {
		switch {
		case result.Status == updater.Failed:
			r.fail(result.PID, result.Err)
		case result.PreviousState != result.NewState:
			r.summary.Transitions++
			fallthrough
		default:
			r.count(result.PID, findings[result.PID])
		}
	}
	return err
}

func (r *run) fail(pid string, cause error) {
	r.summary.Failures++
	r.Log.Error("title not updated", "pid", pid, "cause", cause)
}

func (r *run) count(pid string, f finding) {
	add := func(counter *int, happened bool) {
		if happened {
			*counter++
		}
	}
	add(&r.summary.Changed, f.changed)
	add(&r.summary.DeathYears, f.deathYear != 0)
	add(&r.summary.Unreadable, f.unreadable)
	add(&r.summary.Differing, f.differing)
	if r.Verbose && len(f.notes) > 0 {
		r.Log.Info("last author", "pid", pid, "changed", f.changed, "death_year_set", f.deathYear,
			"differs", f.differing, "names", strings.Join(f.notes, "; "))
	}
}
