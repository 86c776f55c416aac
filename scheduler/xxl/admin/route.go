package admin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"volno/database"
)

const broadcast = "SHARDING_BROADCAST"

// probeTimeout keeps one executor that hangs from using up a run's time.
const probeTimeout = 3 * time.Second

// route picks from the executors that are online, which are sorted and at least one.
func (a *Admin) route(ctx context.Context, app *app, route string, jobID int32, online []Executor) ([]Executor, error) {
	var choice int
	var err error
	switch route {
	case broadcast:
		return online, nil
	case "FIRST":
	case "LAST":
		choice = len(online) - 1
	case "RANDOM":
		choice = rand.IntN(len(online))
	case "CONSISTENT_HASH":
		choice = byHash(jobID, online)
	case "ROUND", "LEAST_FREQUENTLY_USED", "LEAST_RECENTLY_USED":
		choice, err = a.routeByUsage(ctx, route, jobID, online)
	case "FAILOVER":
		choice, err = firstPassing(ctx, "answers", online, func(ctx context.Context, p peer) error {
			return app.clientFor(p).Beat(ctx, p.address)
		})
	case "BUSYOVER":
		choice, err = firstPassing(ctx, "is idle", online, func(ctx context.Context, p peer) error {
			return app.clientFor(p).IdleBeat(ctx, p.address, jobID)
		})
	default:
		err = fmt.Errorf("there is no route %q", route)
	}
	if err != nil {
		return nil, err
	}
	return online[choice : choice+1], nil
}

// byHash is rendezvous hashing: a job moves only when its executor leaves, or to one that joins.
func byHash(jobID int32, executors []Executor) int {
	weights := make([]string, len(executors))
	for i, executor := range executors {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", jobID, executor.Address))
		weights[i] = string(sum[:])
	}
	return slices.Index(weights, slices.Max(weights))
}

func firstPassing(
	ctx context.Context, what string, executors []Executor, probe func(context.Context, peer) error,
) (int, error) {
	var failures []string
	for i, executor := range executors {
		ctx, cancel := context.WithTimeout(executor.peer().markContext(ctx), probeTimeout)
		err := probe(ctx, executor.peer())
		cancel()
		if err == nil {
			return i, nil
		}
		failures = append(failures, fmt.Sprintf("%s: %v", executor.Address, err))
	}
	return 0, fmt.Errorf("no executor %s (%s)", what, strings.Join(failures, "; "))
}

// usage is what a job has had from an executor; the zero value is nothing yet.
type usage struct {
	address         string
	sequence, today int64
}

func scanUsage(rows *sql.Rows) (u usage, err error) {
	err = rows.Scan(&u.address, &u.sequence, &u.today)
	return u, err
}

// routeByUsage decides from the store, so the order holds across schedulers and restarts.
func (a *Admin) routeByUsage(
	ctx context.Context, route string, jobID int32, executors []Executor,
) (choice int, err error) {
	day := dayOf(time.Now())
	err = a.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		stored, err := database.QueryAll(ctx, tx, scanUsage,
			"SELECT address, turn, CASE WHEN day = $2 THEN uses ELSE 0 END FROM xxl_uses WHERE job_id = $1", jobID, day)
		if err != nil {
			return err
		}
		uses := map[string]usage{}
		var last string
		for _, u := range stored {
			uses[u.address] = u
			if u.sequence > uses[last].sequence {
				last = u.address
			}
		}
		choice = chooseByUsage(route, executors, uses, last)
		address := executors[choice].Address
		_, err = tx.ExecContext(ctx, `
			INSERT INTO xxl_uses (job_id, address, turn, day, uses) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (job_id, address) DO UPDATE SET turn = excluded.turn, day = excluded.day, uses = excluded.uses`,
			jobID, address, uses[last].sequence+1, day, uses[address].today+1)
		return err
	})
	return choice, err
}

func chooseByUsage(route string, executors []Executor, uses map[string]usage, last string) int {
	if route == "ROUND" {
		return max(0, slices.IndexFunc(executors, func(e Executor) bool { return e.Address > last }))
	}
	return slices.Index(executors, slices.MinFunc(executors, func(a, b Executor) int {
		x := uses[a.Address]
		y := uses[b.Address]
		if route == "LEAST_FREQUENTLY_USED" && x.today != y.today {
			return cmp.Compare(x.today, y.today)
		}
		return cmp.Compare(x.sequence, y.sequence)
	}))
}

// dayOf numbers days. Uses are counted afresh on each, or an executor that joins late would get every run.
func dayOf(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }
