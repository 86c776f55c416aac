package admin

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"volno/internal/ctxtime"
	"volno/scheduler"
	"volno/scheduler/xxl"
)

// Run runs one attempt: on one executor, or as a shard on each of them.
func (a *Admin) Run(ctx context.Context, attempt *scheduler.Run) scheduler.Outcome {
	runs, err := a.plan(ctx, attempt)
	if err != nil {
		return scheduler.Outcome{Err: err}
	}
	failures := make([]error, len(runs))
	var shards sync.WaitGroup
	for i, run := range runs[1:] {
		shards.Go(func() { failures[i+1] = run.do(ctx) })
	}
	failures[0] = runs[0].do(ctx)
	shards.Wait()
	outcome := outcomeOf(runs, failures)
	if errors.Is(outcome.Err, scheduler.ErrShutdown) { // what was copied is stored with the outcome
		for _, run := range runs {
			run.saveLogPosition(ctx)
		}
	}
	return outcome
}

// plan returns at least one run. For a resumed attempt these are the ones already sent, if any.
func (a *Admin) plan(ctx context.Context, attempt *scheduler.Run) ([]*run, error) {
	app, err := a.app(string(attempt.App))
	if err != nil {
		return nil, err
	}
	if attempt.JobID > math.MaxInt32 {
		return nil, errors.New("the job's id does not fit the protocol's 32 bits")
	}
	template := run{Admin: a, app: app, attempt: attempt, nextLine: 1, savedLine: 1}
	var sent []*run
	// ctx has ended if the attempt was cancelled meanwhile, and then its runs must be killed.
	if err := a.retryStore(ctx, func() (err error) { sent, err = template.load(ctx); return err }); err != nil {
		return nil, err
	}
	if len(sent) > 0 && len(sent) == sent[0].shards {
		return sent, nil
	}

	chosen, err := a.online(ctx, app)
	if err == nil {
		chosen, err = a.route(ctx, app, string(attempt.Route), int32(attempt.JobID), chosen)
	}
	if len(sent) > 0 {
		return completeBroadcast(template, sent, chosen), nil
	}
	if err != nil {
		return nil, err
	}
	runs := make([]*run, len(chosen))
	for i, executor := range chosen {
		runs[i] = template.to(executor, i, len(chosen))
	}
	return runs, nil
}

// completeBroadcast adds the shards that the last scheduler did not get to send.
// One for which no executor is left has no address, and fails.
func completeBroadcast(template run, sent []*run, online []Executor) []*run {
	runs := make([]*run, sent[0].shards)
	for _, run := range sent {
		runs[run.shard] = run
		online = slices.DeleteFunc(online, func(e Executor) bool { return e.Address == run.address })
	}
	for i := range runs {
		if runs[i] == nil {
			var executor Executor
			if len(online) > 0 {
				executor = online[0]
				online = online[1:]
			}
			runs[i] = template.to(executor, i, len(runs))
		}
	}
	return runs
}

// online returns at least one executor. Just after a start, executors look dead
// only because nobody heard them, so their next heartbeat is waited for.
func (a *Admin) online(ctx context.Context, app *app) ([]Executor, error) {
	for {
		var known []Executor
		err := a.retryStore(ctx, func() (err error) {
			known, err = a.executorsOf(ctx, app)
			return err
		})
		if err != nil {
			return nil, err
		}
		mayReturn := len(known) > 0 && time.Since(a.started) < a.timing.reconnect
		if online := slices.DeleteFunc(known, func(e Executor) bool { return !e.Online }); len(online) > 0 {
			return online, nil
		}
		if !mayReturn {
			return nil, fmt.Errorf("no executor of app %s is online", app.name)
		}
		if !ctxtime.Sleep(ctx, 5*pollInterval) {
			return nil, context.Cause(ctx)
		}
	}
}

func outcomeOf(runs []*run, failures []error) scheduler.Outcome {
	outcome := scheduler.Outcome{Where: runs[0].address, Err: failures[0]}
	if len(runs) > 1 {
		outcome = scheduler.Outcome{Where: fmt.Sprintf("%d executors of %s", len(runs), runs[0].app.name)}
		var messages []string
		for i, err := range failures {
			if scheduler.Detached(err) {
				return scheduler.Outcome{Err: err}
			}
			if err != nil {
				messages = append(messages, fmt.Sprintf("shard %d on %s: %v", i, runs[i].address, err))
			}
		}
		if messages != nil {
			outcome.Err = fmt.Errorf("%d of %d shards failed: %s",
				len(messages), len(runs), strings.Join(messages, "; "))
		}
	}
	if failure, ok := errors.AsType[reportedFailure](errors.Join(failures...)); ok {
		outcome.ExitCode = failure.exitCode()
	}
	return outcome
}

// reportedFailure is a result that an executor sent.
type reportedFailure xxl.Result

func (f reportedFailure) Error() string {
	message := strings.TrimSpace(string(f.Message))
	switch {
	case f.Code == xxl.CodeTimeout:
		return strings.TrimSuffix("timeout on the executor: "+message, ": ")
	case message == "":
		return fmt.Sprintf("the executor reported code %d with no message", f.Code)
	}
	return message
}

// exitCode reads the one that `volno executor` puts in its message. The protocol has no field for it.
func (f reportedFailure) exitCode() int {
	var code uint8
	if _, err := fmt.Sscanf(string(f.Message), "exit code %d", &code); err != nil || code == 0 {
		return 1
	}
	return int(code)
}

func blockStrategy(overlap scheduler.Overlap) xxl.BlockStrategy {
	switch overlap {
	case scheduler.OverlapSkip:
		return xxl.DiscardLater
	case scheduler.OverlapReplace:
		return xxl.CoverEarly
	}
	return xxl.SerialExecution
}
