package solr

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"volno/index"
	"volno/index/document"
	"volno/internal/ctxtime"
)

const (
	// restartTime is less than any restart of Solr takes.
	restartTime = time.Second
	// replayTimeout is bounded, since a log that cannot be replayed would look the same for ever.
	replayTimeout = time.Minute
)

// coreState is what the store remembers of a collection.
type coreState struct {
	answered atomic.Pointer[time.Time]
	// cloud is set by prepareWrites.
	cloud atomic.Pointer[bool]
	// wasDown is set from a failed request until the replay is known to be over.
	wasDown atomic.Bool
	// givenUp is the version whose replay never came.
	givenUp atomic.Int64
}

// awaitReplay waits while a standalone Solr replays its update log after a
// crash. It serves requests meanwhile, from the state of its last commit: a
// title would look absent or old, a write based on that would be accepted, and
// the newer write in the log would be dropped. Nothing but the log itself tells
// of this on both Solr 9 and 10. SolrCloud holds requests back by itself.
func (s *Store) awaitReplay(ctx context.Context, c index.Collection) error {
	core := s.cores[c]
	wasDown := core.wasDown.Load()
	if answered := core.answered.Load(); answered != nil && time.Since(*answered) < restartTime && !wasDown {
		return nil
	}
	if cloud := core.cloud.Load(); cloud != nil && *cloud {
		return nil
	}
	version, err := s.versionInDoubt(ctx, c, wasDown)
	if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusForbidden {
		err = nil
	}
	if err == nil && version != 0 && version != core.givenUp.Load() {
		err = s.awaitCommitOf(ctx, c, version)
	}
	if err == nil {
		core.wasDown.Store(false)
	}
	return err
}

// awaitCommitOf waits until searches see a write. A replay ends with a commit, and until then Solr ignores any other.
func (s *Store) awaitCommitOf(ctx context.Context, c index.Collection, version int64) error {
	query := fmt.Sprintf("{!lucene cache=false}_version_:[%d TO *]", version)
	committed := s.search(c, url.Values{"q": {query}, "rows": {"0"}})
	warn := sync.OnceFunc(func() { s.Log.Warn("waiting for Solr to replay its update log", "core", s.Core(c)) })
	for start := time.Now(); time.Since(start) < replayTimeout; {
		// This one is for a Solr that was only out of reach. An account that only reads may not commit.
		if _, err := s.try(ctx, s.commit(c)); err != nil && statusOf(err) != http.StatusForbidden {
			return err
		}
		if reply, err := s.try(ctx, committed); err != nil || reply.Response.Found > 0 {
			return err
		}
		warn()
		if !ctxtime.Sleep(ctx, 200*time.Millisecond) {
			return ctx.Err()
		}
	}
	s.cores[c].givenUp.Store(version)
	return nil
}

// versionInDoubt returns the version of the last write in the update log if a replay may be under way, and
// else zero. Real-time get does not show that write during most of a replay. It can towards the end, since
// several threads replay, so after an outage that is no proof.
func (s *Store) versionInDoubt(ctx context.Context, c index.Collection, wasDown bool) (int64, error) {
	ask := func(params url.Values, documents documentReader) (*reply, error) {
		params.Set("distrib", "false")
		return s.try(ctx, request{path: s.Core(c) + "/get", params: params, documentReader: documents})
	}
	log, err := ask(url.Values{"getVersions": {"1"}}, nil)
	if err != nil || len(log.Versions) == 0 || log.Versions[0] <= 0 { // a deletion's is negative
		return 0, err
	}
	version := log.Versions[0]
	// An update is a list: its kind, its version and the document.
	log, err = ask(url.Values{"getUpdates": {strconv.FormatInt(version, 10)}}, nil)
	if err != nil || len(log.Updates) == 0 || len(log.Updates[0]) < 3 {
		return 0, err
	}
	written, _ := document.Split(log.Updates[0][len(log.Updates[0])-1]) // without a key, nothing is in doubt
	key := firstText(written, keyField(c))
	shown := page[document.Members]{decode: membersView(s, c, document.VersionField).decode}
	now, err := ask(url.Values{"id": {key}, "ids": {""}, "fl": {document.VersionField}}, &shown)
	if err != nil || key == "" || !now.Response.Documents.isPresent {
		return 0, err
	}
	if len(shown.records) > 0 && versionOf(*shown.records[0]) >= version && !wasDown {
		return 0, nil
	}
	// Each request to SolrCloud may reach another shard.
	probe, err := s.try(ctx, s.probe(c))
	if err != nil || probe.Header.ZKConnected != nil {
		return 0, err
	}
	return version, nil
}
