package jobs

import (
	"context"
	"log/slog"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"volno/bench"
	"volno/internal/sqlitefile"
)

// xargs runs true n times, as many at once as a scheduler does by default.
func xargs(ctx context.Context, n int) (bench.Usage, error) {
	cmd := exec.CommandContext(ctx, "xargs", "-P", "16", "-n", "1", "true")
	cmd.Stdin = strings.NewReader(strings.Repeat("x\n", n))
	return bench.Time(cmd.Run)
}

// bareRiver inserts n empty jobs in batches and works them, with no history and no API.
func (m *benchmark) bareRiver(ctx context.Context, store Store, n int) (bench.Usage, error) {
	url, err := store.NewDatabase(ctx, m.Bench)
	if err != nil {
		return bench.Usage{}, err
	}
	if url != "" {
		pool, err := pgxpool.New(ctx, url)
		if err != nil {
			return bench.Usage{}, err
		}
		defer pool.Close()
		return workEmptyJobs(ctx, riverpgxv5.New(pool), n)
	}
	home, err := m.NewHome()
	if err != nil {
		return bench.Usage{}, err
	}
	pool := sqlitefile.Connect(home.Path("river.db"), 1, "immediate", "journal_mode(WAL)", "synchronous(FULL)")
	defer pool.Close()
	return workEmptyJobs(ctx, riversqlite.New(pool), n)
}

type emptyJob struct{}

func (emptyJob) Kind() string { return "empty" }

func workEmptyJobs[Tx any](ctx context.Context, driver riverdriver.Driver[Tx], n int) (bench.Usage, error) {
	silent := slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: silent})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return bench.Usage{}, err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[emptyJob]) error { return nil }))
	queue, err := river.NewClient(driver, &river.Config{
		Logger: silent, Workers: workers, FetchCooldown: 5 * time.Millisecond,
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 100}},
	})
	if err != nil {
		return bench.Usage{}, err
	}
	completed, unsubscribe := queue.SubscribeConfig(&river.SubscribeConfig{ChanSize: n,
		Kinds: []river.EventKind{river.EventKindJobCompleted}})
	defer unsubscribe()
	if err := queue.Start(ctx); err != nil {
		return bench.Usage{}, err
	}
	defer queue.Stop(context.WithoutCancel(ctx)) //nolint:errcheck // the measuring is over
	return bench.Time(func() error {
		for batch := range slices.Chunk(slices.Repeat([]river.InsertManyParams{{Args: emptyJob{}}}, n), 1000) {
			if _, err := queue.InsertMany(ctx, batch); err != nil {
				return err
			}
		}
		for range n {
			<-completed // closed when ctx ends
		}
		return ctx.Err()
	})
}
