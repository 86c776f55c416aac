// Package ordered runs tasks side by side that must hand over their results one after another.
package ordered

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup.Group whose tasks take turns in the order in which they were started.
type Group struct {
	group *errgroup.Group
	ctx   context.Context
	// last is closed when all tasks so far have succeeded.
	last chan struct{}
}

// WithContext returns a group of at most limit tasks at a time, and a context that ends when one fails.
func WithContext(ctx context.Context, limit int) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	g := &Group{group, ctx, make(chan struct{})}
	close(g.last)
	return g, ctx
}

// Go starts a task once there is room. Its awaitTurn returns nil when all earlier tasks have succeeded.
// Its error waits for that too, so that what came before a failure is not lost.
func (g *Group) Go(task func(awaitTurn func() error) error) {
	earlier := g.last
	done := make(chan struct{})
	g.last = done
	awaitTurn := func() error {
		select {
		case <-earlier:
		case <-g.ctx.Done():
		}
		return g.ctx.Err()
	}
	g.group.Go(func() error {
		err := task(awaitTurn)
		if ended := awaitTurn(); err == nil && ended == nil {
			close(done)
		}
		return err
	})
}

// Wait returns the first error.
func (g *Group) Wait() error { return g.group.Wait() }
