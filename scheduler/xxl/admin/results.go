package admin

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"volno/database"
	"volno/scheduler/xxl"
)

const (
	maxMessageBytes = 15_000 // as in XXL-JOB's own admin
	// resultsPerCommit keeps a long list of callbacks from holding up other writers.
	resultsPerCommit = 500
)

// callback succeeds for a repeated or unknown run too, or the executor would
// resend it for ever. Another app's run counts as unknown.
func (a *Admin) callback(app *app, r *http.Request) error {
	callbacks, err := xxl.ReadBody[xxl.Callbacks](r)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(callbacks, resultsPerCommit) {
		// Some executors never resend, so neither their hanging up nor a short outage may lose a result.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), a.timing.outage)
		err := a.retryStore(ctx, func() error { return a.storeResults(ctx, app, batch...) })
		cancel()
		if err != nil {
			return a.hideStoreError(err)
		}
	}
	return nil
}

// storeResults keeps the first result of each run, and hands it to whoever waits here.
// A serial executor reports success for a handler that it timed out, so its word counts only in time.
func (a *Admin) storeResults(ctx context.Context, app *app, callbacks ...xxl.Callback) error {
	now := time.Now().UnixMilli()
	first := map[int64]xxl.Result{}
	err := a.writeSingle(ctx, len(callbacks) == 1, func(ctx context.Context, tx database.Querier) error {
		clear(first)
		for _, callback := range callbacks {
			result := callback.Result()
			result.Message = xxl.Text(xxl.Shorten(string(result.Message), maxMessageBytes))
			err := tx.QueryRowContext(ctx, `
				UPDATE xxl_runs SET message = $4,
					code = CASE WHEN lane IS NOT NULL AND deadline <= $5 THEN 502 ELSE CAST($3 AS BIGINT) END
				WHERE log_id = $1 AND app = $2 AND code IS NULL RETURNING code`,
				callback.LogID, app.name, result.Code, string(result.Message), now).Scan(&result.Code)
			if err == nil {
				first[callback.LogID] = result
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
	if err == nil {
		for id, result := range first {
			a.waiters.deliver(id, result)
		}
	}
	return err
}

// collectResults finds the results that reached another scheduler, in one query for all who wait.
func (a *Admin) collectResults(ctx context.Context) error {
	ids := a.waiters.ids()
	if len(ids) == 0 {
		return nil
	}
	list, _ := json.Marshal(ids) // numbers always encode
	type storedResult struct {
		logID int64
		xxl.Result
	}
	scan := func(rows *sql.Rows) (r storedResult, err error) {
		err = rows.Scan(&r.logID, &r.Code, &r.Message)
		return r, err
	}
	results, err := database.QueryAll(ctx, a.db.Read, scan,
		"SELECT log_id, code, message FROM xxl_runs WHERE code IS NOT NULL AND "+a.db.InList("log_id", "$1"),
		string(list))
	for _, stored := range results {
		a.waiters.deliver(stored.logID, stored.Result)
	}
	return err
}

// waiters are the runs whose results this process waits for.
type waiters struct {
	mu    sync.Mutex
	byRun map[int64]chan xxl.Result
}

// add is called before the run is sent, since its callback can overtake the reply.
func (w *waiters) add(id int64) (result <-chan xxl.Result, remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	arrival := make(chan xxl.Result, 1)
	w.byRun[id] = arrival
	return arrival, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.byRun[id] == arrival {
			delete(w.byRun, id)
		}
	}
}

func (w *waiters) deliver(id int64, result xxl.Result) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if arrival, ok := w.byRun[id]; ok {
		arrival <- result
		delete(w.byRun, id)
	}
}

func (w *waiters) count() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.byRun)
}

func (w *waiters) ids() []int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.byRun))
}
