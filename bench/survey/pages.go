package update

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"volno/bench"
	"volno/index"
	"volno/internal/jsonio"
	"volno/report"
	"volno/workflow"
)

const (
	password = "benchmark"
	// single is a title that is neither a parent nor a part.
	single = 99
)

type page struct {
	name, path string
	// shows is text that proves the page to be more than an empty list or an apology.
	shows string
}

func pages(catalogue bench.Catalogue) []page {
	const rows = `class="list"`
	titles := func(query url.Values) string { return "/console/titles?" + query.Encode() }
	library := bench.Libraries()[0]
	middle := report.Place{Group: report.NeedsResearch, Cursor: index.Cursor{Issued: catalogue.Year - 70}}
	author := firstAuthor(catalogue)
	return []page{
		{"Overview", "/", `class="bars"`},
		{"All titles", titles(nil), rows},
		{"All titles, by release year", titles(url.Values{"sort": {"release"}, "reverse": {"1"}}), rows},
		{"A later page of a state and a library",
			titles(url.Values{"state": {"waiting"}, "library": {library}, "skip": {"100"}}), rows},
		{"Titles of a release year", titles(url.Values{"year": {fmt.Sprint(catalogue.Year + 1)}}), rows},
		{"Titles with a label", titles(url.Values{"label": {workflow.ConfirmLabel}}), rows},
		{"Search for the commonest word", titles(url.Values{"q": {bench.Word(0)}}), rows},
		{"Search for an identifier", titles(url.Values{"q": {bench.CCNB(single)}}), rows},
		{"A title", "/console/title?pid=" + bench.PID(single), `id="inputs"`},
		{"A set with its parts", "/console/title?pid=" + bench.PID(0), rows},
		{"Search for a person", "/console/people?q=" + url.QueryEscape(author.Family), rows},
		{"A person", "/console/person?id=" + author.ID, rows},
		{"A person's statement", "/console/reports/statement?person=" + author.ID, `statement"`},
		{"The queue", "/console/queue", rows},
		{"The middle of the queue", "/console/queue?after=" + middle.String(), rows},
		{"The queue by person", "/console/queue?by=person", rows},
		{"Next 1 January", "/console/forecast", rows},
		{"Public Domain Day by author", "/console/reports/public-domain", `class="card rows"`},
		{"Changes", "/console/changes", `class="card rows changes"`},
		{"The week's closings", "/console/changes?kind=closed", `name="kind"`},
		{"Curators' work", "/console/reports/work", `name="from"`},
		{"Publishing", "/console/publishing", `class="figures"`},
		{"A library's plan", "/console/publishing/plan?gap=open&library=" + library, rows},
	}
}

func firstAuthor(catalogue bench.Catalogue) index.Contributor {
	for i := single; ; i++ {
		if named := catalogue.Title(i).Catalogued; len(named) > 0 {
			return named[0]
		}
	}
}

// console times the pages. The slowest first visit shows what a cold start adds.
// It comes last: the pages make the harvest's ledger, after which an update reads the stored MODS again.
func (m *measurement) console(ctx context.Context) error {
	author := firstAuthor(m.catalogue)
	if _, err := m.site.Index.AddPeople(ctx, []*index.Person{author.Person()}); err != nil {
		return err
	}
	if err := m.site.Index.Commit(ctx, index.People); err != nil {
		return err
	}
	base, token, err := signIn(ctx, m.site)
	if err != nil {
		return err
	}
	all := pages(m.catalogue)
	visit := func(p page) func() error {
		return func() error {
			html, err := bench.Fetch(ctx, http.MethodGet, base+p.path, nil, "Cookie", "token="+token)
			if err == nil && !bytes.Contains(html, []byte(p.shows)) {
				err = fmt.Errorf("%s lacks %s", p.path, p.shows)
			}
			return err
		}
	}
	// The first visits also wait for what the console prepares in the background.
	firstVisit := func(p page) (bench.Usage, error) { return bench.Time(visit(p)) }
	which, usage, err := m.slowest(all, "at first", firstVisit)
	if err != nil {
		return err
	}
	first := m.row("", "The slowest first visit after a start: %s", which).Took(usage)
	which, usage, err = m.slowest(all, "later", func(p page) (bench.Usage, error) {
		return m.timeUncached(ctx, visit(p))
	})
	m.bench.Add(m.row("250 ms", "The slowest of the console's pages: %s", which).Took(usage))
	m.bench.Add(first)
	return err
}

func (m *measurement) slowest(
	all []page, when string, measure func(page) (bench.Usage, error),
) (which string, slowest bench.Usage, err error) {
	for _, p := range all {
		usage, err := measure(p)
		if err != nil {
			return which, slowest, fmt.Errorf("%s: %w", p.name, err)
		}
		m.bench.Logf("%s, %s: %s", p.name, when, bench.Duration(usage.Wall))
		if usage.Wall > slowest.Wall {
			slowest, which = usage, p.name
		}
	}
	return which, slowest, nil
}

// signIn starts a scheduler on the site, and returns its address and a token.
func signIn(ctx context.Context, site *bench.Site) (base, token string, err error) {
	var instances []string
	for _, library := range bench.Libraries() { // the pages ask no library
		instances = append(instances, fmt.Sprintf(`{"acronym":%q,"url":"http://library.invalid/"}`, library))
	}
	process, err := site.With("VOLNO_SCHEDULER_LISTEN=127.0.0.1:0", "VOLNO_SCHEDULER_PASSWORD="+password,
		"VOLNO_INSTANCES=["+strings.Join(instances, ",")+"]").Start(ctx, "scheduler")
	if err != nil {
		return "", "", err
	}
	if base, err = process.URL("scheduler.listen"); err != nil {
		return "", "", err
	}
	text, err := bench.Fetch(ctx, http.MethodPost, base+"/api/signin", []byte(`{"password":"`+password+`"}`))
	if err != nil {
		return "", "", err
	}
	var reply struct{ Token string }
	err = jsonio.Unmarshal(text, &reply)
	return base, reply.Token, err
}
