package update

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"golang.org/x/sync/errgroup"

	"volno/bench"
	"volno/index/solr"
)

// bareRead asks a core for what the rules read of every title, in ranges of pids as Volno does, and parses
// nothing. It reads no people. So it shows how fast a full update could be if Volno itself took no time.
func bareRead(ctx context.Context, core string, size int) (bench.Usage, error) {
	const (
		pageSize = 5000
		inFlight = 3
		// The first four digits of the generated pids are spread evenly.
		prefixes = 1 << 16
	)
	pages := (size + pageSize - 1) / pageSize
	return bench.Time(func() error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(inFlight)
		for page := range pages {
			keys := fmt.Sprintf(`pid:["uuid:%04x" TO "uuid:%04x~"]`, page*prefixes/pages, (page+1)*prefixes/pages-1)
			params := url.Values{
				"q": {"{!lucene cache=false}" + keys}, "fl": {solr.InputFields}, "rows": {strconv.Itoa(2 * pageSize)},
				"indent": {"false"},
			}
			group.Go(func() error {
				_, err := bench.Fetch(ctx, http.MethodGet, core+"/select?"+params.Encode(), nil)
				return err
			})
		}
		return group.Wait()
	})
}
