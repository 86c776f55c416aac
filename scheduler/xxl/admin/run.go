package admin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"volno/internal/grace"
	"volno/scheduler"
	"volno/scheduler/xxl"
)

const (
	// A killed run's callback is awaited for killMinWait in any case, and then for
	// as long as the executor says that the job is busy, up to killTimeout.
	killMinWait = 2 * time.Second
	killTimeout = 10 * time.Second
)

// A run is the part of an attempt that one executor does.
type run struct {
	*Admin
	app     *app
	attempt *scheduler.Run
	peer
	serial        bool
	shard, shards int

	logID               int64         // 0 until it is stored
	handlerLock         chan struct{} // while it holds one
	arrival             <-chan xxl.Result
	nextLine, savedLine int         // of its log
	copied              int         // bytes of log
	result              *xxl.Result // only for one that was loaded with its result
}

func (r run) to(executor Executor, shard, shards int) *run {
	r.peer = executor.peer()
	r.serial = executor.serial
	r.shard = shard
	r.shards = shards
	return &r
}

func (r *run) jobID() int32        { return int32(r.attempt.JobID) }
func (r *run) logTime() int64      { return r.logID / 1000 }
func (r *run) deadline() time.Time { return r.attempt.StartedAt.Add(r.attempt.Timeout) }

// do sends the run, unless an earlier scheduler did, and sees it to its end.
func (r *run) do(ctx context.Context) error {
	ctx = r.markContext(ctx)
	if r.result != nil {
		return r.finish(ctx, *r.result)
	}
	resumed := r.logID != 0
	if !resumed {
		defer r.unlockHandler()
		if err := r.store(ctx); err != nil {
			return err
		}
	}
	var removeWaiter func()
	r.arrival, removeWaiter = r.waiters.add(r.logID)
	defer removeWaiter()

	if !resumed {
		if err := r.send(ctx); err != nil {
			return r.abandon(ctx, err)
		}
	} else if errors.Is(context.Cause(ctx), scheduler.ErrTimedOut) && !r.serial {
		// It may have ended in time, with no scheduler there to be told.
		select {
		case result := <-r.arrival:
			return r.finish(ctx, result)
		case <-time.After(r.timing.late):
		}
	}
	return r.await(ctx)
}

// send fails only when the run surely has not started. It is never repeated.
func (r *run) send(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != nil && !scheduler.Detached(cause) {
		return cause
	}
	if time.Now().After(r.deadline()) { // this process was paused
		return scheduler.ErrTimedOut
	}
	// The call gets a moment more than ctx, since an interrupted one leaves the run in doubt.
	call, release := grace.After(ctx, time.Second)
	defer release()
	err := r.app.clientFor(r.peer).Run(call, r.address, xxl.Run{
		JobID: r.jobID(), Handler: string(r.attempt.Handler), Params: string(r.attempt.Params),
		BlockStrategy: blockStrategy(r.attempt.Overlap), TimeoutSeconds: int32(r.attempt.Timeout / time.Second),
		LogID: r.logID, LogTime: r.logTime(), GlueType: xxl.GlueBean, ShardIndex: int32(r.shard),
		ShardTotal: int32(r.shards),
	})
	if xxl.NotDone(err) {
		return fmt.Errorf("executor %s did not take the run: %w", r.address, err)
	}
	if err != nil {
		r.note("no clear answer to the run (%v); it may have started, so it is not sent again", err)
	}
	return nil
}

func (r *run) await(ctx context.Context) error {
	logs := time.NewTimer(r.logPollInterval() / 2)
	probes := time.NewTimer(r.timing.probe)
	defer logs.Stop()
	defer probes.Stop()
	var state probeState
	for {
		select {
		case result := <-r.arrival:
			return r.finish(ctx, result)
		case <-logs.C:
			r.copyNewLog(ctx)
			logs.Reset(r.logPollInterval())
		case <-probes.C:
			if err := r.probe(ctx, &state); err != nil && len(r.arrival) == 0 {
				return r.abandon(ctx, err)
			}
			probes.Reset(r.timing.probe)
		case <-ctx.Done():
			cause := context.Cause(ctx)
			switch {
			case len(r.arrival) > 0:
				return r.finish(ctx, <-r.arrival)
			case scheduler.Detached(cause):
				return cause
			}
			r.kill(context.WithoutCancel(ctx))
			return r.abandon(ctx, cause)
		}
	}
}

func (r *run) finish(ctx context.Context, result xxl.Result) error {
	r.unlockHandler()
	if result.Code == codeAbandoned {
		return errors.New(string(result.Message))
	}
	r.copyLastLog(ctx)
	if result.Code != xxl.CodeSuccess {
		return reportedFailure(result)
	}
	if result.Message != "" {
		r.note("result: %s", result.Message)
	}
	return nil
}

// kill waits for the run to stop, so that the job's next one does not overlap it.
// Its result is not believed: some executors report a killed handler as a success.
func (r *run) kill(ctx context.Context) {
	if r.hasResult(ctx) {
		return // a scheduler that wakes from a pause would kill the job's next run
	}
	job := xxl.JobRef{JobID: r.jobID()}
	if r.attempt.Overlap == scheduler.OverlapAllow {
		job.LogID = r.logID
	}
	call, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := r.app.clientFor(r.peer).Kill(call, r.address, job); err != nil {
		r.note("could not kill the run: %v", err)
		if !isRefusal(err) {
			return
		}
	}
	defer r.copyLastLog(ctx)
	waitCtx, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	for pause := killMinWait; ; pause = killMinWait / 4 {
		select {
		case <-r.arrival:
			return
		case <-time.After(pause):
		}
		if !isRefusal(r.app.clientFor(r.peer).IdleBeat(waitCtx, r.address, r.jobID())) {
			return
		}
	}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*xxl.Refusal](err)
	return refused
}
