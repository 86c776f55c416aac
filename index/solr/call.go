package solr

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/go-resty/resty/v2"

	"volno/index"
)

const (
	// initialRetryTimeout applies until Solr has answered once, as the URL may be wrong.
	initialRetryTimeout = 20 * time.Second
	// maxServerErrors bounds the attempts while Solr is up and fails, as with a full disk.
	// With these waits, they take about five seconds.
	maxServerErrors            = 7
	minRetryWait, maxRetryWait = 125 * time.Millisecond, 2500 * time.Millisecond
)

// request is a call below the base URL. Without a body, params are posted as a
// form, which has no limit of length.
type request struct {
	// collection is set where the answer depends on its documents.
	collection  index.Collection
	path        string
	params      url.Values
	body        []byte
	contentType string // of body; JSON by default
	get         bool
	// wantsDocuments makes a reply without a list of documents an error.
	wantsDocuments bool
	documentReader documentReader
}

// statusError is an answer other than 200.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string {
	hint := map[int]string{
		http.StatusUnauthorized: "; check the user and password in solr.url",
		http.StatusForbidden:    "; check the rights of the user in solr.url",
		http.StatusNotFound:     "; check solr.url, or make the cores with `volno solr install`",
	}[e.status]
	return fmt.Sprintf("%d %.600s%s", e.status, cmp.Or(e.message, http.StatusText(e.status)), hint)
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*statusError](err); ok {
		return failure.status
	}
	return 0
}

var (
	errTooLarge = errors.New("the reply is too large")
	errNotSolr  = errors.New("the reply is not what Solr sends")
)

// call tries a request until it succeeds, fails for good, or RetryTimeout has passed.
// The reply is never nil, since a refused write still says what was applied.
func (s *Store) call(ctx context.Context, r request) (answer *reply, err error) {
	retry := retryState{store: s}
	// SetRetryCount would repeat the request alone, without the wait for a replay that
	// must precede it. Backoff needs nothing from a response but the context.
	withContext := &resty.Response{Request: s.client.R().SetContext(ctx)}
	operation := func() (*resty.Response, error) {
		answer, err = s.tryCurrent(ctx, r)
		answer.repeated = !retry.firstFailure.IsZero()
		return withContext, err
	}
	outcome := resty.Backoff(operation,
		resty.Retries(math.MaxInt), resty.RetryConditions([]resty.RetryConditionFunc{retry.shouldRetry}),
		resty.WaitTime(minRetryWait), resty.MaxWaitTime(maxRetryWait))
	if !errors.Is(outcome, err) {
		return answer, fmt.Errorf("%w while waiting for %w", outcome, err)
	}
	return answer, err
}

// retryState is what the earlier attempts of one call have shown.
type retryState struct {
	store        *Store
	firstFailure time.Time
	serverErrors int
	wasDown      bool
}

func (r *retryState) shouldRetry(_ *resty.Response, err error) bool {
	reached := r.store.reached.Load()
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch status := statusOf(err); {
	case err == nil, badCertificate, errors.Is(err, errTooLarge):
		return false
	case status == 0 && !errors.Is(err, errNotSolr),
		status > 500, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		r.serverErrors = 0
		r.wasDown = true
		for _, core := range r.store.cores {
			core.wasDown.Store(true)
		}
	case status == http.StatusNotFound && r.wasDown: // Solr listens before it has its cores
	case status == 0, status == 500, status == http.StatusNotFound && reached:
		r.serverErrors++
	default:
		return false
	}
	timeout := r.store.RetryTimeout
	if !reached {
		timeout = min(timeout, initialRetryTimeout)
	}
	if r.firstFailure.IsZero() {
		r.firstFailure = time.Now()
		r.store.Log.Warn("Solr failed; trying again", "for", timeout, "cause", err)
	}
	return r.serverErrors < maxServerErrors && time.Since(r.firstFailure) < timeout
}

// tryCurrent is try on a core that has all the writes that it has acknowledged.
func (s *Store) tryCurrent(ctx context.Context, r request) (*reply, error) {
	if r.collection == "" {
		return s.try(ctx, r)
	}
	if err := s.awaitReplay(ctx, r.collection); err != nil {
		return new(reply), err
	}
	answer, err := s.try(ctx, r)
	if err == nil {
		s.cores[r.collection].answered.Store(new(time.Now()))
	}
	return answer, err
}

func (s *Store) try(ctx context.Context, r request) (*reply, error) {
	answer := new(reply)
	if err := s.exchange(ctx, r, answer); err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return answer, fmt.Errorf("solr %s/%s: %w", s.base, r.path, err)
	}
	s.reached.Store(true)
	return answer, nil
}

func (s *Store) exchange(ctx context.Context, r request, answer *reply) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("no whole reply within %v", s.Timeout))
	defer cancel()
	// These override what a core's own defaults may say. Solr would expand ${…} in any value.
	params := url.Values{
		"wt": {"json"}, "json.nl": {"flat"}, "indent": {"false"},
		"omitHeader": {"false"}, "echoParams": {"none"}, "expandMacros": {"false"},
	}
	maps.Copy(params, r.params)
	call := s.client.R().SetContext(ctx)
	method := http.MethodPost
	switch {
	case r.get:
		method = http.MethodGet
		call.SetQueryParamsFromValues(params)
	case r.body != nil:
		call.SetQueryParamsFromValues(params).SetBody(r.body)
		call.SetHeader("Content-Type", cmp.Or(r.contentType, "application/json"))
	default:
		call.SetFormDataFromValues(params)
	}
	response, err := call.Execute(method, s.base+"/"+r.path)
	if err != nil {
		return err
	}
	defer response.RawBody().Close()

	body := &boundedReader{from: response.RawBody(), limit: s.MaxReplyBytes}
	err = answer.read(response.StatusCode(), body, r)
	return cmp.Or(body.failure, err)
}

// boundedReader keeps why a reply could not be received, which is another
// matter than what is wrong with it.
type boundedReader struct {
	from        io.Reader
	read, limit int64
	failure     error
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.from.Read(p)
	b.read += int64(n)
	if b.read > b.limit {
		n = 0
		err = fmt.Errorf("%w: over %d MiB", errTooLarge, b.limit>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure = err
	}
	return n, err
}
