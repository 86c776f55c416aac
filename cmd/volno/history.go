package main

import (
	"context"
	"log/slog"
	"time"
)

// historyPatience is how long work waits for the history to open before it goes on without.
const historyPatience = 30 * time.Second

// recorded returns run, changed to leave an execution of the named built-in job in the history.
func (a *app) recorded(name string, run work) work {
	return func(ctx context.Context, log *slog.Logger) (any, error) {
		opening, cancel := context.WithTimeout(ctx, historyPatience)
		store, err := a.openJobs(opening)
		cancel()
		if err != nil {
			log.Warn("this run will be missing from the job history", "error", err)
			return run(ctx, log)
		}
		return store.service.Record(ctx, name, a.workerName(), log, run)
	}
}
