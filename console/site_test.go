package console_test

import (
	"context"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"volno/account"
	"volno/alert"
	"volno/console"
	"volno/curate"
	"volno/database/databasetest"
	"volno/index"
	"volno/index/indextest"
	"volno/index/journal"
	"volno/publish"
	"volno/report"
	"volno/scheduler"
	"volno/scheduler/xxl/admin"
	"volno/task"
	"volno/transfer"
	"volno/updater"
	"volno/workflow"
)

const (
	password = "correct horse"
	// markup must come out of every page as text.
	markup = `<img src=x id=markup>`
)

// site is a console on real stores, with a running scheduler.
type site struct {
	t *testing.T
	console.Options
	updater  *updater.Updater
	services console.Services
	url      string
	// down makes the server drop every connection.
	down atomic.Bool
	// latency delays every request, in nanoseconds.
	latency atomic.Int64
	// daysAhead moves the clock of the pages and the tasks.
	daysAhead atomic.Int32
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSite(t *testing.T, ix index.Index, change ...func(*console.Options)) *site {
	place := databasetest.Place{Home: t.TempDir()}
	db := place.Open(t)
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	ix = ix.WithJournal(journal.Folder(t.TempDir()))
	s := &site{t: t, updater: &updater.Updater{Index: ix, Rules: workflow.DefaultRules, Now: time.Now, Log: log}}
	s.services.Publisher = &publish.Publisher{
		Home: place.Home, Index: ix, Rules: workflow.DefaultRules, Now: time.Now, Log: log,
	}
	s.connect()
	s.Options = console.Options{
		Log: log, Apps: []string{"billing"},
		Now:      func() time.Time { return time.Now().UTC().AddDate(0, 0, int(s.daysAhead.Load())) },
		Services: func(context.Context) (console.Services, error) { return s.services, nil },
		ReaderLinks: func(context.Context) (func(library, pid string) string, error) {
			return func(library, pid string) string { return "http://reader.test/" + library + "/" + pid }, nil
		},
		Executors: func(context.Context) ([]admin.Executor, error) {
			return []admin.Executor{
				{App: "billing", Address: "http://127.0.0.1:9999/", Online: true, LastHeartbeat: time.Now()},
			}, nil
		},
		Alerts: func(context.Context) []alert.Alert { return nil },
		Harvests: func() ([]console.Harvest, error) {
			return []console.Harvest{{
				Library: "mzk", Ended: time.Now(), Failed: 1,
				Failures: []console.FailedRecord{{PID: "uuid:broken", Cause: markup}},
			}}, nil
		},
	}
	var err error
	s.Accounts, err = account.Open(t.Context(), db, account.Options{Password: password, RateLimit: 10_000, Log: log})
	must(t, err)
	s.Tasks, err = task.Open(t.Context(), db, place.Home, s.Now)
	must(t, err)
	t.Cleanup(func() { s.Tasks.Close() })
	s.Jobs, err = scheduler.New(db, scheduler.Options{Builtins: map[string]scheduler.Builtin{
		"update": func(context.Context, *slog.Logger) (any, error) { return "all judged", nil },
		"publish": func(ctx context.Context, _ *slog.Logger) (any, error) {
			return s.services.Publisher.Run(ctx, publish.RunOptions{})
		},
	}})
	must(t, err)
	var running sync.WaitGroup
	running.Go(func() { _ = s.Jobs.Run(t.Context(), scheduler.Role{Name: "here", Slots: 2, Scheduler: true}) })
	t.Cleanup(running.Wait)

	for _, apply := range change {
		apply(&s.Options)
	}
	pages, err := console.New(s.Options)
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			panic(http.ErrAbortHandler)
		}
		time.Sleep(time.Duration(s.latency.Load()))
		pages.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// connect makes the services anew, after a change to the updater.
func (s *site) connect() {
	curator := curate.New(s.updater)
	s.services = console.Services{
		Reports: report.New(s.updater), Curate: curator,
		Transfer:  transfer.Service{Index: s.updater.Index, Curate: curator},
		Publisher: s.services.Publisher,
	}
}

func (s *site) update() {
	_, err := s.updater.FullUpdate(s.t.Context(), updater.FullOptions{})
	must(s.t, err)
}

// stock fills the index and runs a full update. Years count back from now, so each title keeps its fate.
func (s *site) stock() {
	year := time.Now().Year()
	book := func(name, title string, age int) *index.Title {
		pid := "uuid:" + name
		return &index.Title{
			PID: pid, RootPID: pid, Title: title, RootTitle: title, Model: index.Monograph, IssuedYear: year - age,
			Libraries: []string{"mzk"},
		}
	}
	confirm := book("confirm", "Válka s mloky", 91)
	set := book("set", "Sebrané spisy", 60)
	part := book("part", "Díl první", 60)
	confirm.Catalogued = []index.Contributor{
		{ID: "1", Full: "Čapek, Karel", Roles: []string{"aut"}, DeathYear: year - 89},
	}
	confirm.Identifiers = map[string][]string{"ccnb": {"cnb000000001"}}
	set.IsHierarchical = true
	part.RootPID = set.PID
	part.RootTitle = set.Title
	part.Model = index.MonographUnit
	odd := book("odd/?&#", markup, 10)
	odd.Notes = []string{markup}
	odd.Labels = []string{markup}
	odd.Libraries = []string{"nkp"}
	indextest.Put(s.t, s.updater.Index, confirm, set, part, odd, book("old", "Babička", 170),
		book("next", "Příští rok", 109))
	indextest.PutContracts(s.t, s.updater.Index,
		&index.Contract{Filename: "heirs.pdf", CCNB: []string{"cnb000000001"}, Licenses: []string{"mzk_dnnto"}})
	s.update()
}

// visitor is a browser without script.
type visitor struct {
	*site
	client   *http.Client
	language string
}

type reply struct {
	*visitor
	status int
	// path is where the redirects ended.
	path, html string
	header     http.Header
}

func (s *site) stranger() *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{site: s, client: &http.Client{Jar: jar}}
}

func (s *site) visitAs(role account.Role) *visitor {
	if role != account.Admin {
		must(s.t, s.Accounts.Add(s.t.Context(), string(role), role, password))
	}
	v := s.stranger()
	v.post("/console/signin", url.Values{"username": {string(role)}, "password": {password}}).
		shows(http.StatusOK, "Sign out")
	return v
}

func (v *visitor) get(path string) reply { return v.send(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values) reply {
	return v.send(http.MethodPost, path, form)
}

func (v *visitor) send(method, path string, form url.Values) reply {
	return v.sendBody(method, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (v *visitor) sendBody(method, path, contentType string, content io.Reader) reply {
	request, err := http.NewRequest(method, v.url+path, content)
	must(v.t, err)
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Accept-Language", v.language)
	response, err := v.client.Do(request)
	must(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(v.t, err)
	return reply{v, response.StatusCode, response.Request.URL.RequestURI(), string(body), response.Header}
}

// shows checks the status, and that the texts occur in this order.
func (r reply) shows(status int, texts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("%s: status %d, want %d", r.path, r.status, status)
	}
	rest := r.html
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			_, content, _ := strings.Cut(r.html, "<main")
			r.t.Errorf("%s does not show %q in its place:\n%s", r.path, text, content)
			break
		}
	}
	return r.lacks(markup, "%!")
}

// link returns the address of the first link whose tag matches a pattern, in which HREF stands for that attribute.
func (r reply) link(pattern string) string {
	r.t.Helper()
	found := regexp.MustCompile(strings.Replace(pattern, "HREF", `href="([^"]+)"`, 1)).FindStringSubmatch(r.html)
	if found == nil {
		r.t.Fatalf("%s has no link like %s", r.path, pattern)
	}
	return html.UnescapeString(found[1])
}

func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.html, text) {
			r.t.Errorf("%s shows %q", r.path, text)
		}
	}
	return r
}
