package update

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"volno/index"
	"volno/internal/bench"
)

// searches times the questions of the console's pages in the store itself. A
// write comes before each, so that no cache of Solr's has the answer.
func (m *measurement) searches(ctx context.Context) error {
	search := func(after string, filter index.Filter) func() (int, error) {
		return func() (int, error) {
			page, err := m.site.Index.Search(ctx, index.Search{Filter: filter, After: after, Limit: 50})
			return page.Total, err
		}
	}
	count := func(facet index.Facet) func() (int, error) {
		return func() (int, error) {
			counts, err := m.site.Index.Count(ctx, index.Filter{}, facet)
			return len(counts), err
		}
	}
	waiting, library := []index.State{index.ToControl}, bench.Libraries()[0]
	var slowest bench.Usage
	var which string
	for _, question := range []struct {
		name string
		ask  func() (int, error)
	}{
		{"all titles", search("", index.Filter{})},
		{"a later page of a state and a library", search("uuid:8", index.Filter{States: waiting, Library: library})},
		{"a release year", search("", index.Filter{ReleaseYear: m.catalogue.Year + 1})},
		{"the commonest word", search("", index.Filter{Words: bench.Word(0)})},
		{"two words without diacritics, and a library", search("", index.Filter{Words: bench.Word(0) + " " + strings.ReplaceAll(bench.Word(1), "ě", "e"), Library: library})},
		{"a pid", search("", index.Filter{Words: bench.PID(500)})},
		{"an identifier", search("", index.Filter{Words: bench.CCNB(500)})},
		{"the parts of a set", search("", index.Filter{RootPIDs: []string{bench.PID(500)}})},
		{"counts by state", count(index.ByState)},
		{"counts by library", count(index.ByLibrary)},
		{"counts by release year", count(index.ByReleaseYear)},
	} {
		usage, err := m.timeUncached(ctx, question.ask)
		if err != nil {
			return fmt.Errorf("%s: %w", question.name, err)
		}
		m.bench.Logf("%s: %s", question.name, bench.Duration(usage.Wall))
		if usage.Wall > slowest.Wall {
			slowest, which = usage, question.name
		}
	}
	m.bench.Add(m.row("200 ms", "The slowest of the console's searches: %s", which).Took(slowest))
	return nil
}

func (m *measurement) timeUncached(ctx context.Context, ask func() (found int, err error)) (bench.Usage, error) {
	return m.bench.Median(func() (bench.Usage, error) {
		if err := m.site.PutTitles(ctx, func(yield func(*index.Title) bool) { yield(m.catalogue.Title(groupLast)) }); err != nil {
			return bench.Usage{}, err
		}
		return bench.Time(func() error {
			found, err := ask()
			if err == nil && found == 0 {
				err = errors.New("nothing was found")
			}
			return err
		})
	})
}

// groupLast is a title that is neither a parent nor a part.
const groupLast = 99

// feed times two pages of each list, as Kramerius asks for it.
func (m *measurement) feed(ctx context.Context, process *bench.Process) error {
	base, err := process.URL("feed.listen")
	if err != nil {
		return err
	}
	for _, list := range []string{"simple-monographs", "sets"} {
		params := url.Values{"library": {bench.Libraries()[0]}, "rows": {"1000"}, "cursor": {"*"}, "from": {fmt.Sprint(m.catalogue.Year-3, "-07-01")}}
		var reply struct {
			NextCursor string
			Response   struct{ Docs []struct{} }
		}
		var text []byte
		ask := func() (int, error) {
			text, err = bench.Fetch(ctx, http.MethodGet, base+"/rest/v1/changes/"+list+"?"+params.Encode(), nil)
			return len(text), err
		}
		usage, err := m.timeUncached(ctx, ask)
		if err == nil {
			err = json.Unmarshal(text, &reply)
		}
		if err != nil {
			return err
		}
		m.bench.Add(m.row("100 ms", "Feed of %s: a first page of %s", list, bench.Number(len(reply.Response.Docs))).Took(usage))
		params.Set("cursor", reply.NextCursor)
		if usage, err = m.timeUncached(ctx, ask); err != nil {
			return err
		}
		m.bench.Add(m.row("100 ms", "The next page").Took(usage))
	}
	return nil
}
