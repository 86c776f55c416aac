package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
)

// lockHarvester makes this process the home folder's only harvester, for as long as it runs.
func (a *app) lockHarvester() (io.Closer, error) { return nil, errors.ErrUnsupported }

// harvestWork harvests every library once. It fails if one was left incomplete.
func (a *app) harvestWork(bool) work {
	return func(context.Context, *slog.Logger) (any, error) { return nil, errors.ErrUnsupported }
}
