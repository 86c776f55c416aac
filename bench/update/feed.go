package update

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"volno/bench"
	"volno/index"
	"volno/internal/jsonio"
)

// timeUncached writes before each measurement, so that no cache of Solr's has the answer.
func (m *measurement) timeUncached(ctx context.Context, ask func() error) (bench.Usage, error) {
	return m.bench.Median(func() (bench.Usage, error) {
		if err := m.site.PutTitles(ctx, slices.Values([]*index.Record{m.catalogue.Record(0)})); err != nil {
			return bench.Usage{}, err
		}
		return bench.Time(ask)
	})
}

// feed times two pages of each list, as Kramerius asks for it.
func (m *measurement) feed(ctx context.Context, process *bench.Process) error {
	base, err := process.URL("feed.listen")
	if err != nil {
		return err
	}
	for _, list := range []string{"simple-monographs", "sets"} {
		params := url.Values{
			"library": {bench.Libraries()[0]}, "rows": {"1000"}, "cursor": {"*"},
			"from": {fmt.Sprint(m.catalogue.Year-3, "-07-01")},
		}
		var reply struct {
			NextCursor string
			Response   struct{ Docs []struct{} }
		}
		var text []byte
		ask := func() error {
			text, err = bench.Fetch(ctx, http.MethodGet, base+"/rest/v1/changes/"+list+"?"+params.Encode(), nil)
			return err
		}
		usage, err := m.timeUncached(ctx, ask)
		if err == nil {
			err = jsonio.Unmarshal(text, &reply)
		}
		if err != nil {
			return err
		}
		row := m.row("100 ms", "Feed of %s: a first page of %s", list, bench.Number(len(reply.Response.Docs)))
		m.bench.Add(row.Took(usage))
		params.Set("cursor", reply.NextCursor)
		if usage, err = m.timeUncached(ctx, ask); err != nil {
			return err
		}
		m.bench.Add(m.row("100 ms", "The next page").Took(usage))
	}
	return nil
}
