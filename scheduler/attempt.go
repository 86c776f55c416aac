package scheduler

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"volno/i18n"
	"volno/internal/ctxtime"
	"volno/scheduler/process"
)

// logFlushInterval is how often a running attempt's output is stored.
const logFlushInterval = 200 * time.Millisecond

// An attempt is the open attempt of an execution that this process has claimed.
type attempt struct {
	*Service
	execution *Execution
	lease     *session // nil for a recorded run
	stop      context.CancelCauseFunc
	output    logBuffer
	outcome   Outcome
}

// run leaves the outcome and the rest of the output for finish.
func (a *attempt) run(ctx context.Context, runner Runner, resumed bool) {
	e := a.execution
	a.output.pending.first = e.LogBytes
	defer repeat(logFlushInterval, a.flushLog)()
	log := process.NewCappedWriter(&a.output, a.options.MaxLogBytes)
	defer log.Close()

	open := e.openAttempt()
	if open.Number > 1 && !resumed {
		fmt.Fprintf(log, "[attempt %d of %d; the last one failed: %s]\n", open.Number, e.MaxRetries+1,
			e.Attempts[open.Number-2].ErrorMessage)
	}
	outcome := runner.Run(ctx, &Run{
		JobID: e.JobID, ExecutionID: e.ID, Attempt: open.Number, Command: e.Command, Snapshot: e.Snapshot,
		StartedAt: open.StartedAt, Timeout: time.Duration(e.TimeoutSeconds) * time.Second, Resumed: resumed, Log: log,
	})
	outcome.at = timeAt(time.Now().UnixMilli())
	// A remote result that arrived as the scheduler was stopping still counts.
	if cause := context.Cause(ctx); outcome.Err != nil && cause != nil && (e.App == "" || !Detached(cause)) {
		outcome.Err = cause
	}
	if errors.Is(outcome.Err, ErrTimedOut) {
		outcome.Err = i18n.Errorf("%w: the timeout is %d s", ErrTimedOut, e.TimeoutSeconds)
	}
	a.outcome = outcome
}

// flushLog ignores errors: the next round tries again, and the heartbeat reports an outage.
func (a *attempt) flushLog(ctx context.Context) {
	chunk := a.output.peek()
	if len(chunk.data) > 0 && a.write(ctx, func(b *txBatch) error { return b.appendLog(a.execution, chunk) }) == nil {
		a.output.discard(chunk)
	}
}

// finish stores the outcome with the rest of the log, trying until ctx ends.
func (a *attempt) finish(ctx context.Context) error {
	return retryWrite(ctx, func() error {
		return a.write(context.Background(), func(b *txBatch) error {
			if err := b.appendLog(a.execution, a.output.peek()); err != nil {
				return err
			}
			return b.closeAttempt(a.execution, a.outcome)
		})
	})
}

// repeat calls do after each interval, until stop is called. stop waits for a call that is under way.
func repeat(interval time.Duration, do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var repeating sync.WaitGroup
	repeating.Go(func() {
		for ctxtime.Sleep(ctx, interval) {
			do(ctx)
		}
	})
	return func() {
		cancel()
		repeating.Wait()
	}
}
