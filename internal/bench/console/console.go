// Package console measures how quickly the console's pages answer on a large index.
package console

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"volno/index"
	"volno/internal/bench"
)

const (
	password = "benchmark"
	target   = "200 ms"
	// single is a title that is neither a parent nor a part.
	single = 99
)

// Topic returns the benchmark of the pages.
func Topic() bench.Topic {
	return bench.Topic{Name: "console", Short: "the console's pages, on each store", Run: func(ctx context.Context, b *bench.Bench) error {
		return b.OnEachStore(ctx, func(site *bench.Site) error { return measure(ctx, b, site) })
	}}
}

type page struct {
	name, path string
	// shows is text that proves the page to be more than an empty list or an apology.
	shows string
}

func pages(catalogue bench.Catalogue) []page {
	const rows = `class="list"`
	titles := func(query url.Values) string { return "/console/titles?" + query.Encode() }
	return []page{
		{"Overview", "/", `class="bars"`},
		{"All titles", titles(nil), rows},
		{"A later page of a state and a library", titles(url.Values{"state": {"waiting"}, "library": {bench.Libraries()[0]}, "after": {"uuid:8"}}), rows},
		{"Titles of a release year", titles(url.Values{"year": {fmt.Sprint(catalogue.Year + 1)}}), rows},
		{"Search for the commonest word", titles(url.Values{"q": {bench.Word(0)}}), rows},
		{"Search for an identifier", titles(url.Values{"q": {bench.CCNB(single)}}), rows},
		{"A title", "/console/title?pid=" + bench.PID(single), `id="inputs"`},
		{"A set with its parts", "/console/title?pid=" + bench.PID(0), rows},
		{"The middle of the queue", fmt.Sprint("/console/queue?skip=", catalogue.Size/50), rows},
		{"Next 1 January", "/console/forecast", rows},
	}
}

func measure(ctx context.Context, b *bench.Bench, site *bench.Site) error {
	catalogue := b.Catalogue()
	b.Logf("storing %s titles and judging them", bench.Number(catalogue.Size))
	if err := site.PutTitles(ctx, catalogue.All()); err != nil {
		return err
	}
	if _, err := site.Run(ctx, "updater-once"); err != nil {
		return err
	}
	base, token, err := signIn(ctx, site)
	if err != nil {
		return err
	}
	var slowest bench.Usage
	var which string
	for _, p := range pages(catalogue) {
		visit := func() (bench.Usage, error) {
			// A write before each visit, so that no cache of Solr's has the answer.
			if err := site.PutTitles(ctx, func(yield func(*index.Title) bool) { yield(catalogue.Title(single)) }); err != nil {
				return bench.Usage{}, err
			}
			return bench.Time(func() error {
				html, err := bench.Fetch(ctx, http.MethodGet, base+p.path, nil, "Cookie", "token="+token)
				if err == nil && !bytes.Contains(html, []byte(p.shows)) {
					err = fmt.Errorf("the page lacks %s", p.shows)
				}
				return err
			})
		}
		first, firstErr := visit()
		usage, err := b.Median(visit)
		if err := errors.Join(firstErr, err); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		if first.Wall > slowest.Wall {
			slowest, which = first, p.name
		}
		b.Add(bench.Row{Work: fmt.Sprintf("%s, among %s titles", p.name, bench.Number(catalogue.Size)), On: site.Store, Target: target}.Took(usage))
	}
	b.Add(bench.Row{Work: "The slowest first visit after a start: " + which, On: site.Store, Target: target}.Took(slowest))
	return nil
}

// signIn starts a scheduler on the site, and returns its address and a token.
func signIn(ctx context.Context, site *bench.Site) (base, token string, err error) {
	process, err := site.With("VOLNO_SCHEDULER_LISTEN=127.0.0.1:0", "VOLNO_SCHEDULER_PASSWORD="+password).Start(ctx, "scheduler")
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
	err = json.Unmarshal(text, &reply)
	return base, reply.Token, err
}
