package move_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"volno/account"
	"volno/database/databasetest"
	"volno/database/move"
	"volno/scheduler"
	"volno/task"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEverythingMovesAndWorkGoesOn(t *testing.T) {
	ctx := t.Context()
	home := t.TempDir()
	url := databasetest.PostgresURL(t)
	if _, err := move.ToPostgres(ctx, home, url); err == nil {
		t.Fatal("moved a store that does not exist")
	}
	embedded := databasetest.Place{Home: home}.Open(t)
	source := must(scheduler.New(embedded, scheduler.Options{}))
	job := must(source.CreateJob(ctx, scheduler.JobInput{
		Name: "žluťoučký", Command: `printf 'a\000\377'`, CronExpression: new("0 0 0 1 1 * 2099"),
	}))
	done := must(source.Trigger(ctx, job.ID))
	stop := run(ctx, source)
	logOf(t, source, done.ID)
	if _, err := move.ToPostgres(ctx, home, url); err == nil || !strings.Contains(err.Error(), "stop it first") {
		t.Fatalf("while in use: %v", err)
	}
	stop()
	must(source.Trigger(ctx, job.ID))
	waiting := must(source.Trigger(ctx, job.ID))
	if err := account.NewStore(embedded, account.AdminPassword{}).Add(ctx, "eva", account.Curator,
		"correct horse"); err != nil {
		t.Fatal(err)
	}
	must(account.NewStore(embedded, account.AdminPassword{}).AddToken(ctx, "eva", "a script", account.Viewer))
	tasks := must(task.Open(ctx, embedded, home, time.Now))
	defer tasks.Close()
	taskID := must(tasks.Add(ctx, task.Task{Title: "renew"}))

	// A scheduler that was merely started on the database is no obstacle.
	server := databasetest.Place{URL: url}.Open(t)
	target := must(scheduler.New(server, scheduler.Options{Builtins: map[string]scheduler.Builtin{
		"harvest": func(context.Context, *slog.Logger) (any, error) { return nil, nil },
	}}))
	if err := target.AddBuiltinJobs(ctx); err != nil {
		t.Fatal(err)
	}
	must(move.ToPostgres(ctx, home, url))

	exported := cmpopts.IgnoreUnexported(scheduler.Job{}, scheduler.Execution{}, scheduler.Failure{})
	if diff := cmp.Diff(must(source.Job(ctx, job.ID)), must(target.Job(ctx, job.ID)), exported) +
		cmp.Diff(must(source.Execution(ctx, done.ID)), must(target.Execution(ctx, done.ID)), exported); diff != "" {
		t.Error(diff)
	}
	if must(account.NewStore(server, account.AdminPassword{}).Get(ctx, "eva")).Role != account.Curator ||
		must(must(task.Open(ctx, server, home, time.Now)).Get(ctx, taskID)).Title != "renew" {
		t.Error("the account or the task changed")
	}
	if next := must(account.NewStore(server, account.AdminPassword{}).AddToken(ctx, "eva", "b",
		account.Viewer)); next.ID != 2 {
		t.Errorf("the next token is %+v", next)
	}
	if _, err := move.ToPostgres(ctx, home, url); err == nil || !strings.Contains(err.Error(), "already holds") {
		t.Errorf("a second move: %v", err)
	}
	defer run(ctx, target)()
	for _, id := range []int64{done.ID, waiting.ID, must(target.Trigger(ctx, job.ID)).ID} {
		if log := logOf(t, target, id); log != "a\x00\xff" {
			t.Errorf("execution %d logged %q", id, log)
		}
	}
}

func TestAMoveDeletesNoToken(t *testing.T) {
	ctx := t.Context()
	home := t.TempDir()
	url := databasetest.PostgresURL(t)
	databasetest.Place{Home: home}.Open(t)
	accounts := account.NewStore(databasetest.Place{URL: url}.Open(t), account.AdminPassword{Setting: "a long one"})
	if err := accounts.AddAdmin(ctx); err != nil {
		t.Fatal(err)
	}
	must(accounts.AddToken(ctx, account.AdminName, "prometheus", account.Viewer))
	if _, err := move.ToPostgres(ctx, home, url); err == nil || !strings.Contains(err.Error(), "already holds") {
		t.Errorf("got %v", err)
	}
}

func run(ctx context.Context, service *scheduler.Service) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { _ = service.Run(ctx, scheduler.Role{Name: "test", Slots: 1, Scheduler: true}) })
	return func() { cancel(); running.Wait() }
}

// logOf waits for the execution's end.
func logOf(t *testing.T, service *scheduler.Service, id int64) string {
	var log strings.Builder
	if err := service.CopyLog(t.Context(), &log, id, 0, true); err != nil {
		t.Fatal(err)
	}
	return log.String()
}
