package solr_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
)

// through returns the cores as seen through a proxy that may meddle with each request.
func through(t *testing.T, cores *solrtest.Cores,
	meddle func(w http.ResponseWriter, r *http.Request, solr http.Handler)) index.Index {
	target, _ := url.Parse(cores.URL)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { meddle(w, r, proxy) }))
	t.Cleanup(server.Close)
	return open(t, server.URL, solr.Options{CorePrefix: cores.Prefix})
}

func open(t *testing.T, base string, options solr.Options) index.Index {
	store, err := solr.New(base, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return index.New(store)
}

func isUpdate(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/update") }

func numbered(count int) (titles []*index.Title, pids []string) {
	for i := range count {
		pid := fmt.Sprintf("uuid:%03d", i)
		titles, pids = append(titles, &index.Title{PID: pid}), append(pids, pid)
	}
	return titles, pids
}

// decideAll adds a history entry to each title, so a write that is applied twice shows.
func decideAll(t *testing.T, ix index.Index, pids []string) []index.Modification[index.Title] {
	t.Helper()
	done, err := ix.ModifyTitles(t.Context(), indextest.Action(), pids, func(title *index.Draft) error {
		title.SetState(index.ToControl, "test")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range done {
		if history := indextest.Get(t, ix, m.Before.PID).History; m.Err != nil || !m.Written || len(history) != 1 {
			t.Errorf("%s: written %v, %v, history %v", m.Before.PID, m.Written, m.Err, history)
		}
	}
	return done
}

func TestLostReply(t *testing.T) {
	cores := solrtest.New(t)
	titles, pids := numbered(20)
	indextest.Put(t, cores.Index, titles[:10]...)
	var lost atomic.Bool
	ix := through(t, cores, func(w http.ResponseWriter, r *http.Request, solr http.Handler) {
		if isUpdate(r) && !lost.Swap(true) {
			solr.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		solr.ServeHTTP(w, r)
	})
	for _, m := range decideAll(t, ix, pids) {
		if m.Conflicts > 0 {
			t.Errorf("%s: its own write counted as a conflict", m.Before.PID)
		}
	}
}

// On SolrCloud this is the conflict that looking first cannot see.
func TestCuratorWritesJustBefore(t *testing.T) {
	cores := solrtest.New(t)
	titles, pids := numbered(30)
	indextest.Put(t, cores.Index, titles...)
	var edited atomic.Bool
	ix := through(t, cores, func(w http.ResponseWriter, r *http.Request, solr http.Handler) {
		if isUpdate(r) && !edited.Swap(true) {
			for i := 1; i < len(pids); i += 3 {
				indextest.Put(t, cores.Index, &index.Title{PID: pids[i], DeathYear: 1990})
			}
		}
		solr.ServeHTTP(w, r)
	})
	for i, m := range decideAll(t, ix, pids) {
		if want := i%3 == 1; (m.Conflicts == 1) != want || (indextest.Get(t, ix, pids[i]).DeathYear == 1990) != want {
			t.Errorf("%s: %d conflicts, death %d", pids[i], m.Conflicts, m.After.DeathYear)
		}
	}
}

func TestRefusedDocumentCostsOnlyItself(t *testing.T) {
	ix := solrtest.NewWith(t, solrtest.KAPP(t)).Index
	bad := map[int]string{
		0: `"no_such_field":1`, 7: `"release_year":"soon"`, 8: `"title":{"set":"x"}`, 20: `"title":["a","b"]`,
		21: `"_childDocuments_":[{"pid":"child"}]`, 39: `"title":"` + strings.Repeat("x", 40_000) + `"`,
	}
	_, pids := numbered(40)
	indextest.Put(t, ix, &index.Title{PID: pids[3], Title: "was there"})
	var writes []index.Write[index.Record]
	for i, pid := range pids {
		members := `"title":"good","state_date":"2020-01-01T00:00:00.000Z","biblio_mods":"<a>{}</a>"`
		if bad[i] != "" {
			members = bad[i]
		}
		record := document.Titles.Decode(fmt.Appendf(nil, `{"pid":%q,%s}`, pid, members))
		writes = append(writes, index.Write[index.Record]{After: record})
	}
	results, err := indextest.Store(ix).WriteRecords(t.Context(), writes)
	if err := errors.Join(err, ix.Commit(t.Context(), index.Titles)); err != nil {
		t.Fatal(err)
	}
	for i, result := range results {
		if conflict := errors.Is(result, index.ErrConflict); conflict != (i == 3) ||
			(result != nil && !conflict) != (bad[i] != "") {
			t.Errorf("document %d: %.200v", i, result)
		}
	}
	if !strings.Contains(fmt.Sprint(results[0]), "no_such_field") {
		t.Errorf("the cause is not named: %v", results[0])
	}
	if got := len(indextest.All(t, ix)); got != len(pids)-len(bad) {
		t.Errorf("%d titles are stored", got)
	}
}
