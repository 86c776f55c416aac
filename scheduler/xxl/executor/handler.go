package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"volno/scheduler/process"
	"volno/scheduler/xxl"
)

// maxMessageBytes keeps a full batch of callbacks well under an admin's limit.
const maxMessageBytes = 2000

var errTimeout = errors.New("timed out")

// Handler does one run. It returns when ctx ends, and its error fails the run.
type Handler func(ctx context.Context, run xxl.Run, log io.Writer) error

func (e *executor) handlerFor(run xxl.Run) (Handler, error) {
	switch {
	case run.GlueType == "":
		return nil, errors.New("glueType is missing")
	case run.GlueType != xxl.GlueBean && !e.AllowScripts:
		return nil, fmt.Errorf("glueType %q is refused: this executor runs only its named handlers, "+
			"unless started with --allow-scripts", run.GlueType)
	case run.GlueType != xxl.GlueBean:
		return e.script(run.GlueType)
	}
	if command, ok := e.Commands[run.Handler]; ok {
		return func(ctx context.Context, run xxl.Run, log io.Writer) error {
			return e.shell(ctx, command, run, log)
		}, nil
	}
	if handler, ok := e.Handlers[run.Handler]; ok {
		return handler, nil
	}
	return nil, fmt.Errorf("job handler %q not found", run.Handler)
}

func (e *executor) script(glueType string) (Handler, error) {
	interpreter, ok := map[string]string{
		"GLUE_SHELL":   `"$(command -v bash || echo sh)"`,
		"GLUE_PYTHON":  "python3",
		"GLUE_PYTHON2": "python2",
		"GLUE_PHP":     "php",
		"GLUE_NODEJS":  "node",
	}[glueType]
	if !ok {
		return nil, fmt.Errorf("glueType %q is not supported", glueType)
	}
	return func(ctx context.Context, run xxl.Run, log io.Writer) error {
		file, err := os.CreateTemp("", "volno-script-*")
		if err != nil {
			return err
		}
		defer os.Remove(file.Name())
		// The admin's editor is a web form, which sends CRLF.
		_, err = file.WriteString(strings.ReplaceAll(run.GlueSource, "\r\n", "\n"))
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		return e.shell(ctx, "exec "+interpreter+` "$XXL_JOB_SCRIPT" "$@"`, run, log, "XXL_JOB_SCRIPT="+file.Name())
	}, nil
}

// shell passes the arguments that XXL-JOB gives its scripts, and the same as variables.
func (e *executor) shell(ctx context.Context, script string, run xxl.Run, log io.Writer, env ...string) error {
	index := strconv.Itoa(int(run.ShardIndex))
	total := strconv.Itoa(int(max(run.ShardTotal, 1)))
	result, err := e.runner.Run(ctx, process.Command{
		Script: script,
		Args:   []string{run.Params, index, total},
		Env: append(env,
			"XXL_JOB_PARAMS="+run.Params,
			"XXL_JOB_SHARD_INDEX="+index,
			"XXL_JOB_SHARD_TOTAL="+total,
			"XXL_JOB_ID="+strconv.Itoa(int(run.JobID)),
			"XXL_JOB_LOG_ID="+strconv.FormatInt(run.LogID, 10)),
		Output: log,
	})
	return cmp.Or(err, result.Err())
}

// execute runs a handler under its timeout, which does not count the wait in the queue.
func (e *executor) execute(ctx context.Context, run xxl.Run, handler Handler) xxl.Result {
	if run.TimeoutSeconds > 0 {
		var cancel context.CancelFunc
		cause := fmt.Errorf("%w after %d s", errTimeout, run.TimeoutSeconds)
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(run.TimeoutSeconds)*time.Second, cause)
		defer cancel()
	}
	log, closeLog := e.logs.create(run.LogID)
	err := runRecovering(ctx, handler, run, log)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err := closeLog(); err != nil {
		e.Log.Error("cannot write a run's log", "logId", run.LogID, "error", err)
	}
	if err != nil {
		e.Log.Warn("run failed", "jobId", run.JobID, "logId", run.LogID, "handler", run.Handler, "error", err)
	}
	return resultOf(err)
}

// runRecovering keeps one handler's panic from ending every other run.
func runRecovering(ctx context.Context, handler Handler, run xxl.Run, log io.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return handler(ctx, run, log)
}

func resultOf(err error) xxl.Result {
	if err == nil {
		return xxl.Result{Code: xxl.CodeSuccess}
	}
	result := xxl.Result{Code: xxl.CodeFailure, Message: xxl.Text(xxl.Shorten(err.Error(), maxMessageBytes))}
	if errors.Is(err, errTimeout) {
		result.Code = xxl.CodeTimeout
	}
	return result
}
