package solr_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"volno/index"
	"volno/index/solr"
)

func TestBadAnswersAreErrors(t *testing.T) {
	const empty = `"response":{"numFound":0,"docs":[]}`
	text := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, strings.ReplaceAll(body, "PASSWORD", password))
		}
	}
	for name, test := range map[string]struct {
		answer http.HandlerFunc
		want   string
	}{
		"partial":         {text(200, `{"responseHeader":{"partialResults":true},`+empty+`}`), "partial"},
		"partial omitted": {text(200, `{"responseHeader":{"partialResults":"omitted"},`+empty+`}`), "partial"},
		"no documents":    {text(200, `{"responseHeader":{}}`), "not what Solr sends"},
		"half a body": {text(200, `{"responseHeader":{},"response":{"numFound":2,"docs":[{"pid":"a"}`),
			"not what Solr sends"},
		"a login page":   {text(200, `<html>PASSWORD</html>`), "not what Solr sends"},
		"a redirect":     {text(302, ``), "302"},
		"wrong password": {text(401, `<html>PASSWORD</html>`), "check the user and password"},
		"no core":        {text(404, ``), "volno solr install"},
		"full disk":      {text(500, `{"error":{"msg":"No space left\non device"}}`), "No space left on device"},
		"unavailable":    {text(503, ``), "503"},
		"endless": {func(w http.ResponseWriter, _ *http.Request) {
			for _, err := w.Write(nil); err == nil; {
				_, err = w.Write(bytes.Repeat([]byte(" "), 4096))
			}
		}, "too large"},
		"silent": {func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}, "no whole reply"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(test.answer)
			defer server.Close()
			var log bytes.Buffer
			options := solr.Options{
				RetryTimeout: time.Millisecond, MaxReplyBytes: 1 << 20, Log: slog.New(slog.NewTextHandler(&log, nil)),
			}
			if name == "silent" {
				options.Timeout = 20 * time.Millisecond
			}
			ix := open(t, strings.Replace(server.URL, "//", "//reader:hunter2@", 1), options)
			_, getErr := ix.Titles().Get(t.Context(), []string{"a"})
			scanErr := ix.Titles().Scan(t.Context(), index.Filter{}, func([]*index.Title) error { return nil })
			for _, err := range []error{getErr, scanErr} {
				if said := fmt.Sprint(err, &log); err == nil || !strings.Contains(err.Error(), test.want) ||
					strings.Contains(said, "hunter2") {
					t.Errorf("got %s", said)
				}
			}
		})
	}
}

func TestCancellingEndsTheRetries(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer server.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// The warning comes just before the first wait.
	log := slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			cancel()
			return attr
		},
	}))
	err := open(t, server.URL, solr.Options{Log: log}).Commit(ctx, index.Titles)
	if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "503") {
		t.Errorf("got %v", err)
	}
}

func TestCredentials(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "k@pp" || password != "p/ss:w?rd" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"responseHeader":{},"response":{"numFound":0,"docs":[]}}`)
	}))
	defer server.Close()
	if err := open(t, strings.Replace(server.URL, "//", "//k%40pp:p%2Fss:w%3Frd@", 1)+"/solr/", solr.Options{}).
		Ping(t.Context()); err != nil {
		t.Error(err)
	}
	for _, password := range []string{"hunter2%zz", "12/hunter2", "12#hunter2", "12?hunter2", "hunter2/x"} {
		if _, err := solr.New("http://user:"+password+"@127.0.0.1/solr", solr.Options{}); err == nil ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", password, err)
		}
	}
}
