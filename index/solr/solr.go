// Package solr keeps the index in Apache Solr 9 or 10, standalone or SolrCloud,
// where other programs may read and write it at the same time.
package solr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-resty/resty/v2"

	"volno/index"
)

// Options are optional; each zero value means the default.
type Options struct {
	// CorePrefix goes before the names titles, authors and contracts.
	CorePrefix string
	// Log is told when a request is tried again.
	Log *slog.Logger
	// RetryTimeout is how long a request is tried again while Solr is down.
	RetryTimeout time.Duration
	// Timeout bounds one try of a request.
	Timeout time.Duration
	// MaxReplyBytes bounds one reply.
	MaxReplyBytes int64
	// MaxHeldEvents is how many entries of histories, at about 2 kB each, are held while they are sorted.
	MaxHeldEvents int
}

// Store is the index on a Solr server.
type Store struct {
	Options
	client *resty.Client
	// base has no credentials, so it may be shown.
	base string
	// reached is set once Solr has answered a request properly.
	reached atomic.Bool
	// personHistory is set by keepsPersonHistory.
	personHistory atomic.Pointer[bool]
	cores         map[index.Collection]*coreState
}

var _ index.Store = (*Store)(nil)

// New returns the store at a base URL such as http://user:password@host:8983/solr.
// It does not connect.
func New(baseURL string, options Options) (*Store, error) {
	base, err := url.Parse(baseURL)
	// A password with a bare / ? or # is taken for part of the path, query or fragment.
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" ||
		strings.Contains(base.Path, "@") || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("solr.url must look like http://localhost:8983/solr; " +
			"in a password, write / ? # and % as %2F %3F %23 and %25")
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.RetryTimeout = cmp.Or(options.RetryTimeout, 2*time.Minute)
	options.Timeout = cmp.Or(options.Timeout, 2*time.Minute)
	options.MaxReplyBytes = cmp.Or(options.MaxReplyBytes, 256<<20)
	options.MaxHeldEvents = cmp.Or(options.MaxHeldEvents, 30_000)

	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 16
	transport.DisableCompression = true // it costs Solr more time than it saves
	client := resty.NewWithClient(&http.Client{
		Transport: transport,
		// Following one would turn a write into a GET, which Solr answers with success.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	client.SetDisableWarn(true).SetDoNotParseResponse(true).SetHeader("User-Agent", "volno")
	if user := base.User; user != nil {
		password, _ := user.Password()
		client.SetBasicAuth(user.Username(), password)
		base.User = nil
	}
	cores := map[index.Collection]*coreState{}
	for _, c := range index.Collections {
		cores[c] = new(coreState)
	}
	return &Store{Options: options, client: client, cores: cores, base: strings.TrimRight(base.String(), "/")}, nil
}

// Core returns the name of the core or SolrCloud collection that holds c.
func (s *Store) Core(c index.Collection) string { return s.CorePrefix + string(c) }

// Commit implements index.Store.
func (s *Store) Commit(ctx context.Context, c index.Collection) error {
	_, err := s.call(ctx, s.commit(c))
	return err
}

func (s *Store) commit(c index.Collection) request {
	params := url.Values{"commit": {"true"}, "openSearcher": {"true"}, "waitSearcher": {"true"}}
	return request{collection: c, path: s.Core(c) + "/update", params: params, body: []byte("[]")}
}

// Ping implements index.Store.
func (s *Store) Ping(ctx context.Context) error {
	for _, c := range index.Collections {
		if _, err := s.try(ctx, s.probe(c)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) probe(c index.Collection) request {
	return s.search(c, url.Values{"q": {keyField(c) + ":probe"}, "rows": {"0"}})
}

var errNoUpdateLog = errors.New("solrconfig.xml has no <updateLog/>, " +
	"without which Solr ignores the condition of a write and could overwrite a curator's work")

// prepareWrites finds out, once, whether a collection is fit to write to and is
// on SolrCloud. It asks the collection, since the account may have no right to
// Solr's admin pages.
func (s *Store) prepareWrites(ctx context.Context, c index.Collection) (cloud bool, err error) {
	if known := s.cores[c].cloud.Load(); known != nil {
		return *known, nil
	}
	reply, err := s.call(ctx, s.probe(c))
	if err != nil {
		return false, err
	}
	if cloud = reply.Header.ZKConnected != nil; !cloud {
		probe := request{path: s.Core(c) + "/get", params: url.Values{"getVersions": {"1"}}}
		if reply, err = s.call(ctx, probe); err != nil {
			return false, err
		}
		if reply.Versions == nil {
			return false, fmt.Errorf("solr core %s: %w", s.Core(c), errNoUpdateLog)
		}
	}
	s.cores[c].cloud.Store(&cloud)
	return cloud, nil
}

// Close implements index.Store.
func (s *Store) Close() error {
	s.client.GetClient().CloseIdleConnections()
	return nil
}
