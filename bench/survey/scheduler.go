package survey

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"volno/bench"
	"volno/bench/jobs"
)

// For each title, the scheduler's store gets this much.
const (
	executionsPerTitle = 10
	titlesPerTask      = 20
)

// scheduler times the routes, pages and commands of jobs, tasks and accounts.
func (s *survey) scheduler() {
	b := s.open()
	if b == nil {
		return
	}
	job, err := b.server.FillHistory(s.ctx, executionsPerTitle*s.catalogue.Size)
	for i := 0; err == nil && i < s.catalogue.Size/titlesPerTask; i++ {
		body := fmt.Sprintf(`{"title":%q,"repeat":"d 7"}`, s.books[i%len(s.books)].title)
		_, err = b.send(http.MethodPost, "/api/task", "application/json", strings.NewReader(body))
	}
	if !s.ok(err) {
		return
	}
	b.jobRoutes(job.ID)
	b.jobPages(job.ID)
	b.jobCommands()
	b.tasks()
	b.accounts()
	if s.bench.Postgres != "" {
		_, stopErr := b.server.Process.Stop()
		database, err := jobs.Store{Postgres: s.bench.Postgres}.NewDatabase(s.ctx, s.bench)
		if s.ok(errors.Join(stopErr, err)) {
			s.volnoIn(s.site.With("VOLNO_SCHEDULER_DATABASE="+database), "jobs move")
		}
	}
}

var firstID = regexp.MustCompile(`"id": ?"?(\w+)`)

// call times a route such as "PUT /jobs/%v", and returns the first id in the reply.
func (b *browser) call(route, body string, values ...any) string {
	method, path, _ := strings.Cut(fmt.Sprintf(route, values...), " ")
	var reply []byte
	usage, err := bench.Time(func() (err error) {
		reply, err = b.send(method, path, "application/json", strings.NewReader(body))
		return err
	})
	b.record("`"+strings.ReplaceAll(route, "%v", "ID")+"`", usage, err)
	if match := firstID.FindSubmatch(reply); match != nil {
		return string(match[1])
	}
	return ""
}

func (b *browser) jobRoutes(oldJob int64) {
	for _, path := range []string{
		"/healthz", "/readyz", "/metrics", "/openapi.yaml", "/openapi.json", "/jobs", "/executions",
		"/executions?status=CANCELLED", "/workers", "/executors", "/schedules/preview?cronExpression=0+3+*+*+*",
	} {
		b.call("GET "+path, "")
	}
	const job = `{"name":"slow","command":"sleep 60","cronExpression":"0 3 1 1 *"}`
	id := b.call("POST /jobs", job)
	b.call("PUT /jobs/%v", job, id)
	for _, route := range []string{
		"GET /jobs/%v", "GET /jobs/%v/preview", "POST /jobs/%v/disable", "POST /jobs/%v/enable",
	} {
		b.call(route, "", id)
	}
	b.call("GET /jobs/%v/executions", "", oldJob)
	execution := b.call("POST /jobs/%v/executions", "", id)
	for _, route := range []string{"GET /executions/%v", "GET /executions/%v/log", "POST /executions/%v/cancel"} {
		b.call(route, "", execution)
	}
	b.call("DELETE /jobs/%v", "", oldJob-1)
}

func (b *browser) jobPages(oldJob int64) {
	for _, path := range []string{"/", "/console/jobs", "/console/jobs/new", "/console/executions",
		"/console/executions?status=FAILED", "/console/executions/1", "/console/workers"} {
		b.call("GET "+path, "")
	}
	b.call("GET /console/jobs/%v", "", oldJob)
	b.call("GET /console/jobs/%v/edit", "", oldJob)
	b.submit("A new job", "/console/jobs/new", "job_form", "name", "typed", "kind", "command", "command", "sleep 60")
	job := b.at.Path
	b.submit("Its next runs", job+"/edit", "job_form", "preview", "1", "when", "cron", "cronExpression", "0 3 * * *")
	b.submit("Changing it", job+"/edit", "job_form", "maxRetries", "1")
	b.submit("Running it", job, "job2")
	b.submit("Cancelling that", b.at.Path, "execution")
	b.submit("Disabling a job", job, "job")
	b.submit("Enabling it", job, "job3")
	b.submit("Deleting it", job, "job4")
}

func (b *browser) jobCommands() {
	client := b.server.Home.With("VOLNO_CLIENT_URL="+b.server.URL, "VOLNO_CLIENT_PASSWORD="+b.server.Password)
	for _, line := range []string{
		"add quick true", "edit quick --retries 1", "list", "disable quick", "enable quick", "run quick", "history",
		"log 1", "workers", "remove quick",
	} {
		b.volnoIn(client, "jobs "+line)
	}
	if match := firstID.FindStringSubmatch(b.volnoIn(client, "jobs run slow --detach --json")); match != nil {
		b.volnoIn(client, "jobs cancel ID", match[1])
	}
}

func (b *browser) tasks() {
	id := b.call("POST /api/task", `{"title":"a task","repeat":"y"}`)
	b.call("PUT /api/task", fmt.Sprintf(`{"id":%q,"title":"the task","repeat":"y"}`, id))
	for _, path := range []string{
		"/api/tasks", "/api/tasks?search=nowhere", "/api/nextdate?date=20200229&repeat=y", "/console/tasks",
	} {
		b.call("GET "+path, "")
	}
	b.call("GET /api/task?id=%v", "", id)
	b.call("POST /api/task/done?id=%v", "", id)
	b.call("DELETE /api/task?id=%v", "", id)
	b.submit("A new task", "/console/tasks", "tasks", "title", "typed")
	b.submit("Finishing one", "/console/tasks", "done")
	b.submit("Changing one", "/console/tasks/1", "task", "comment", "typed")
	b.submit("Deleting one", "/console/tasks/1", "task2")
}

func (b *browser) accounts() {
	const password = "long enough to be one"
	b.call("POST /api/signin", fmt.Sprintf(`{"password":%q}`, b.server.Password))
	id := b.call("POST /tokens", `{"name":"program","role":"viewer"}`)
	for _, path := range []string{"/tokens", "/console/tokens", "/console/accounts", "/console/password"} {
		b.call("GET "+path, "")
	}
	b.call("DELETE /tokens/%v", "", id)
	b.submit("A new token", "/console/tokens", "tokens2", "name", "typed")
	b.submit("Revoking it", "/console/tokens", "tokens")
	b.submit("A new account", "/console/accounts", "accounts", "name", "eva", "password", password)
	const eva = "/console/account?name=eva"
	b.submit("Its role", eva, "account", "action", "role", "role", "curator")
	b.submit("Its password", eva, "account2", "action", "password", "password", password+"2")
	b.submit("Removing it", eva, "account3", "action", "remove")

	home := b.server.Home.With()
	home.Stdin = password
	for _, line := range []string{
		"user add jana", "user list", "user role jana curator", "user passwd jana", "token add script",
	} {
		b.volnoIn(home, line)
	}
	if match := firstID.FindStringSubmatch(b.volnoIn(home, "token list --json")); match != nil {
		b.volnoIn(home, "token revoke ID", match[1])
	}
	b.submit("The language", "/console/password", "", "language", "cs")
	b.submit("Signing out", "/console/password", "layout")
	b.submit("Signing in as a curator", "/console/signin", "", "username", "jana", "password", password)
	b.submit("One's own password", "/console/password", "password",
		"current", password, "password", password+"2", "again", password+"2")
	b.volnoIn(home, "user remove jana")
}
