package solr_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/index/solr/solrtest"
)

func TestScanOfLittleOverAPageFetchesNoTitleTwice(t *testing.T) {
	cores := solrtest.New(t)
	titles, _ := numbered(501)
	indextest.Put(t, cores.Index, titles...)
	var fetched, visited atomic.Int64
	ix := through(t, cores, func(w http.ResponseWriter, r *http.Request, solr http.Handler) {
		reply := httptest.NewRecorder()
		solr.ServeHTTP(reply, r)
		if r.URL.Path == "/"+cores.Prefix+"titles/select" {
			fetched.Add(int64(bytes.Count(reply.Body.Bytes(), []byte(`"pid":`))))
		}
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w) // the scan reports a broken reply
	})
	err := ix.Records().ScanParallel(t.Context(), index.Filter{}, func(page []*index.Record) error {
		visited.Add(int64(len(page)))
		return nil
	})
	if want := int64(len(titles)); err != nil || visited.Load() != want || fetched.Load() != want {
		t.Errorf("visited %d and fetched %d of %d: %v", visited.Load(), fetched.Load(), want, err)
	}
}

func TestReplyThatBreaksOffIsNotReadTwice(t *testing.T) {
	cores := solrtest.New(t)
	titles, _ := numbered(50)
	indextest.Put(t, cores.Index, titles...)
	var isBroken atomic.Bool
	ix := through(t, cores, func(w http.ResponseWriter, r *http.Request, solr http.Handler) {
		reply := httptest.NewRecorder()
		solr.ServeHTTP(reply, r)
		if bytes.Count(reply.Body.Bytes(), []byte(`"pid":`)) > 1 && !isBroken.Swap(true) {
			reply.Body.Truncate(reply.Body.Len() / 2)
		}
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w) // the scan reports a broken reply
	})
	visited := 0
	err := ix.Inputs().Scan(t.Context(), index.Filter{}, func(page []*index.Inputs) error {
		visited += len(page)
		return nil
	})
	if err != nil || visited != len(titles) || !isBroken.Load() {
		t.Errorf("visited %d of %d, after a break: %v; %v", visited, len(titles), isBroken.Load(), err)
	}
}
