package jobs

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"volno/api/client"
	"volno/bench"
	"volno/scheduler"
)

// callers is how many requests are in flight at once.
const callers = 32

// Store is the embedded store, or a PostgreSQL server.
type Store struct{ Postgres string }

// Stores returns those that the run can measure.
func Stores(b *bench.Bench) []Store {
	if b.Postgres == "" {
		return []Store{{}}
	}
	return []Store{{}, {b.Postgres}}
}

func (s Store) String() string {
	if s.Postgres == "" {
		return "sqlite"
	}
	return "postgres"
}

// NewDatabase returns the value of scheduler.database for an empty store.
func (s Store) NewDatabase(ctx context.Context, b *bench.Bench) (string, error) {
	if s.Postgres == "" {
		return "", nil
	}
	address, err := url.Parse(s.Postgres)
	if err != nil {
		return "", err
	}
	administer := func(statement string) error {
		ctx := context.WithoutCancel(ctx)
		conn, err := pgx.Connect(ctx, s.Postgres)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statement)
		return err
	}
	name := "volno_bench_" + strings.ToLower(rand.Text())
	if err := administer("CREATE DATABASE " + name); err != nil {
		return "", err
	}
	b.Cleanup(func() error { return administer("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	return address.String(), nil
}

// Site is a running scheduler with a client signed in as admin.
type Site struct {
	*client.Client
	Home    *bench.Home
	Process *bench.Process
	URL     string
	// Password is admin's.
	Password string

	database string
}

// Start runs a scheduler on a new store, with default settings but for env and the rate limit.
func Start(ctx context.Context, b *bench.Bench, store Store, env ...string) (*Site, error) {
	home, err := b.NewHome(env...)
	if err != nil {
		return nil, err
	}
	return StartIn(ctx, b, store, home)
}

// StartIn is Start in a home folder that exists.
func StartIn(ctx context.Context, b *bench.Bench, store Store, home *bench.Home) (site *Site, err error) {
	site = &Site{Password: rand.Text()}
	if site.database, err = store.NewDatabase(ctx, b); err != nil {
		return nil, err
	}
	site.Home = home.With("VOLNO_SCHEDULER_LISTEN=127.0.0.1:0", "VOLNO_SCHEDULER_RATELIMIT=1000000",
		"VOLNO_SCHEDULER_PASSWORD="+site.Password, "VOLNO_SCHEDULER_DATABASE="+site.database)
	if site.Process, err = site.Home.Start(ctx, "scheduler"); err != nil {
		return nil, err
	}
	if site.URL, err = site.Process.URL("scheduler.listen"); err != nil {
		return nil, err
	}
	if _, err := site.Process.AwaitLog("worker ready"); err != nil {
		return nil, err
	}
	site.Client = client.New(site.URL, "", site.Password)
	b.Cleanup(site.Close)
	_, err = site.Workers(ctx)
	return site, err
}

// RunMany triggers a job n times, and times that up to the last stored result. All must succeed.
func (s *Site) RunMany(ctx context.Context, jobID int64, n int) (time.Duration, error) {
	started := time.Now()
	err := inParallel(n, func(int) error {
		_, err := s.Trigger(ctx, jobID)
		return err
	})
	if err == nil {
		err = s.awaitAll(ctx)
	}
	took := time.Since(started)
	if err != nil {
		return 0, err
	}
	done, err := s.Executions(ctx, scheduler.ExecutionQuery{JobID: jobID, Status: scheduler.Succeeded})
	if err == nil && len(done) != n {
		err = fmt.Errorf("%d of %d executions succeeded", len(done), n)
	}
	return took, err
}

func (s *Site) awaitAll(ctx context.Context) error {
	for _, status := range []scheduler.Status{scheduler.Queued, scheduler.Running} {
		for {
			open, err := s.Executions(ctx, scheduler.ExecutionQuery{Status: status, Limit: 1})
			if err != nil {
				return err
			}
			if len(open) == 0 {
				break
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	return nil
}

func inParallel(n int, do func(i int) error) error {
	var group errgroup.Group
	for caller := range callers {
		group.Go(func() error {
			for i := caller; i < n; i += callers {
				if err := do(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
