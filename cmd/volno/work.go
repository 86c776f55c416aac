package main

import (
	"context"
	"errors"
	"log/slog"
)

// work is a piece of Volno's own work. It stops when ctx ends, and its summary,
// which may come with an error too, encodes as JSON.
type work = func(ctx context.Context, log *slog.Logger) (summary any, err error)

// The names of the built-in jobs.
const (
	harvestJob    = "harvest"
	updateJob     = "update"
	lastAuthorJob = "last-author"
)

// builtins returns the work that the scheduler and the executor can be asked for.
func (a *app) builtins() map[string]work {
	return map[string]work{
		harvestJob:    a.harvestWork(false),
		updateJob:     a.updateWork,
		lastAuthorJob: a.lastAuthorWork,
	}
}

func (a *app) updateWork(context.Context, *slog.Logger) (any, error) {
	return nil, errors.ErrUnsupported
}
