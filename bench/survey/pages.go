package survey

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"volno/bench"
	"volno/index"
	"volno/report"
	"volno/workflow"
)

type page struct {
	name, path string
	// shows is text that proves the page to be more than an empty list or an apology.
	shows string
}

func titlePath(pid string) string { return "/console/title?pid=" + pid }
func personPath(id string) string { return "/console/person?id=" + url.QueryEscape(id) }

func (s *survey) titlePages() []page {
	const rows = `class="list"`
	titles := func(query url.Values) string { return "/console/titles?" + query.Encode() }
	library := bench.Libraries()[0]
	middle := report.Place{Group: report.NeedsResearch, Cursor: index.Cursor{Issued: s.catalogue.Year - 120}}
	author := s.authors[0]
	family, _, _ := strings.Cut(author.author, ",")
	return []page{
		{"Overview", "/", `class="bars"`},
		{"All titles", titles(nil), rows},
		{"All titles, by release year", titles(url.Values{"sort": {"release"}, "reverse": {"1"}}), rows},
		{"A later page of a state and a library",
			titles(url.Values{"state": {"waiting"}, "library": {library}, "skip": {"50"}}), rows},
		{"Titles of a release year", titles(url.Values{"year": {fmt.Sprint(s.catalogue.Year + 1)}}), rows},
		{"Titles with a label", titles(url.Values{"label": {workflow.ConfirmLabel}}), rows},
		{"Search for a common word", titles(url.Values{"q": {"a"}}), rows},
		{"Search for an identifier", titles(url.Values{"q": {bench.CCNB(99)}}), rows},
		{"A title", titlePath(single(0)), `id="inputs"`},
		{"A set with its parts", titlePath(bench.PID(0)), rows},
		{"A title's statement", "/console/reports/statement?pid=" + single(0), `statement"`},
		{"Search for a person", "/console/people?q=" + url.QueryEscape(family), rows},
		{"A person", personPath(author.authorityID), rows},
		{"A bare name", personPath(bareID(author)), rows},
		{"Blocking a person", "/console/person/block?id=" + author.authorityID, `name="record"`},
		{"A person's statement", "/console/reports/statement?person=" + author.authorityID, `statement"`},
		{"The queue", "/console/queue", rows},
		{"The middle of the queue", "/console/queue?after=" + middle.String(), rows},
		{"The queue by person", "/console/queue?by=person", rows},
		{"The next title of the queue", "/console/queue/next?walk=a&pid=" + single(0), `id="inputs"`},
		{"The next person of the queue", "/console/queue/next?walk=b&person=" + author.authorityID, `id="years"`},
		{"Next 1 January", "/console/forecast", rows},
		{"Reports", "/console/reports", `name="from"`},
		{"Public Domain Day by author", "/console/reports/public-domain", `class="card`},
		{"Changes", "/console/changes", `class="card rows changes"`},
		{"The week's closings", "/console/changes?kind=closed", `name="kind"`},
		{"The week's changes by curators", "/console/changes?kind=curators", `name="kind"`},
		{"Curators' work", "/console/reports/work", `name="from"`},
		{"Held openings", "/console/held", "<h1>"},
		{"Publishing", "/console/publishing", `class="figures"`},
		{"A library's plan", "/console/publishing/plan?gap=open&library=" + library, rows},
		{"Uploading", "/console/upload", `name="file"`},
	}
}

func (b *browser) visit(p page) (bench.Usage, error) {
	return bench.Time(func() error {
		reply, err := b.get(p.path)
		if err == nil && !bytes.Contains(reply, []byte(p.shows)) {
			err = fmt.Errorf("%s lacks %s", p.path, p.shows)
		}
		return err
	})
}

// pages times the pages about titles. The first visits also wait for what the console prepares in the background.
func (s *survey) pages() {
	b := s.open()
	if b == nil {
		return
	}
	var slowest page
	var longest bench.Usage
	for _, p := range s.titlePages() {
		if usage, _ := b.visit(p); usage.Wall > longest.Wall { // a failure shows again below
			slowest = p
			longest = usage
		}
	}
	s.record("The slowest first visit after a start: "+slowest.name, longest, nil)
	for _, p := range s.titlePages() {
		usage, err := s.bench.Median(func() (bench.Usage, error) {
			// After a write, no cache of the store's has the answer.
			last := s.catalogue.Record(s.catalogue.Size - 1)
			if err := s.site.PutTitles(s.ctx, slices.Values([]*index.Record{last})); err != nil {
				return bench.Usage{}, err
			}
			return b.visit(p)
		})
		s.record("Page: "+p.name, usage, err)
	}
	for _, list := range []string{
		"titles.%s", "queue.%s", "queue.%s?by=person", "changes.%s", "forecast.%s", "reports/public-domain.%s",
		"reports/work.%s", "publishing/plan.%s?gap=open&library=" + bench.Libraries()[0],
	} {
		for _, format := range []string{"csv", "xlsx"} {
			name := fmt.Sprintf(list, format)
			usage, err := b.visit(page{path: "/console/" + name})
			s.record("Download: `"+name+"`", usage, err)
		}
	}
}
