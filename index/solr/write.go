package solr

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"volno/index"
	"volno/index/document"
)

// maxUpdateBytes is where a request takes no further document.
const maxUpdateBytes = 4 << 20

// WriteTitles implements index.Store.
func (s *Store) WriteTitles(ctx context.Context, writes []index.Write[index.Title]) ([]error, error) {
	records := make([]index.Write[index.Record], len(writes))
	for i, w := range writes {
		records[i].After = &index.Record{Title: *w.After, MODS: w.MODS}
		if w.Before != nil {
			records[i].Before = &index.Record{Title: *w.Before}
		}
	}
	return s.WriteRecords(ctx, records)
}

// WriteRecords implements index.Store. It adds the ids that a title lacks, since Solr cannot search its contributors.
func (s *Store) WriteRecords(ctx context.Context, writes []index.Write[index.Record]) ([]error, error) {
	writes = slices.Clone(writes)
	for i := range writes {
		writes[i].After = new(*writes[i].After)
		writes[i].After.CompleteAuthorSearch()
	}
	return write(ctx, s, document.SolrTitles, writes)
}

// WriteContracts implements index.Store.
func (s *Store) WriteContracts(ctx context.Context, writes []index.Write[index.Contract]) ([]error, error) {
	return write(ctx, s, document.Contracts, writes)
}

// Standalone Solr skips the documents whose condition fails, and lists the
// others. SolrCloud lists a document that it forwarded whether or not the other
// shard took it, so there a conflict must fail the request, and what became of
// each document is then read back.
func write[T any](ctx context.Context, s *Store, format document.Format[T], writes []index.Write[T]) ([]error, error) {
	results := make([]error, len(writes))
	var batch []update
	size := 0
	for i, w := range writes {
		u, refusal := newUpdate(format, w)
		results[i] = refusal
		if refusal == nil && len(u.fields) > 0 { // Solr would take a bare key for the whole document
			u.result = &results[i]
			batch = append(batch, u)
			size += len(u.json)
		}
		if len(batch) > 0 && (size >= maxUpdateBytes || i == len(writes)-1) {
			if err := s.writeBatch(ctx, format.Collection, batch); err != nil {
				return nil, err
			}
			batch = nil
			size = 0
		}
	}
	return results, nil
}

func (s *Store) writeBatch(ctx context.Context, c index.Collection, batch []update) error {
	cloud, err := s.prepareWrites(ctx, c)
	if err == nil && cloud && len(batch) > 1 {
		// Looking first leaves only the rare conflict that arises meanwhile.
		batch, err = s.resolveConflicts(ctx, c, batch, false)
	}
	if err != nil {
		return err
	}
	return s.send(ctx, c, batch, cloud)
}

func (s *Store) send(ctx context.Context, c index.Collection, batch []update, cloud bool) error {
	if len(batch) == 0 {
		return nil
	}
	params := url.Values{"versions": {"true"}, "failOnVersionConflicts": {strconv.FormatBool(cloud)}}
	post := request{collection: c, path: s.Core(c) + "/update", params: params, body: updateBody(batch)}
	reply, failure := s.call(ctx, post)
	status := statusOf(failure)
	switch {
	case failure == nil && cloud:
		return nil
	case failure != nil && status != http.StatusBadRequest && status != http.StatusConflict &&
		status != http.StatusRequestEntityTooLarge:
		return failure
	}
	applied := make(map[string]bool, len(reply.Adds))
	for _, add := range reply.Adds {
		applied[add.name] = add.number > 0
	}
	left := slices.DeleteFunc(slices.Clone(batch), func(u update) bool { return applied[u.key] })

	alone := len(batch) == 1
	if doubt := reply.repeated || cloud && !alone; doubt {
		var err error
		if left, err = s.resolveConflicts(ctx, c, left, true); err != nil {
			return err
		}
	}
	if failure == nil || alone {
		for _, u := range left {
			*u.result = index.ErrConflict
			if failure != nil && status != http.StatusConflict {
				*u.result = fmt.Errorf("refused by Solr: %w", errors.Unwrap(failure))
			}
		}
		return nil
	}
	// Solr stops at a bad document, and only a message says which. Halving finds it.
	if err := s.send(ctx, c, left[:len(left)/2], cloud); err != nil {
		return err
	}
	return s.send(ctx, c, left[len(left)/2:], cloud)
}

// resolveConflicts gives a result to the updates whose condition no longer holds, and returns
// the others. One that was sent may be the very cause, with its reply lost: that shows in
// the document holding what it wrote.
func (s *Store) resolveConflicts(
	ctx context.Context, c index.Collection, batch []update, sent bool,
) (left []update, err error) {
	keys := make([]string, len(batch))
	for i, u := range batch {
		keys[i] = u.key
	}
	fields := keyField(c) + "," + document.VersionField
	if sent {
		fields = allFields
	}
	stored, err := membersView(s, c, fields).Get(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, u := range batch {
		doc, exists := stored[u.key]
		switch {
		case u.version == absent && !exists, exists && versionOf(*doc) == u.version:
			left = append(left, u)
		case !sent || !exists || !u.isAppliedIn(*doc):
			*u.result = index.ErrConflict
		}
	}
	return left, nil
}

func updateBody(batch []update) []byte {
	size := 1
	for _, u := range batch {
		size += len(u.json) + 1
	}
	body := append(make([]byte, 0, size), '[')
	for _, u := range batch {
		body = append(append(body, u.json...), ',')
	}
	body[size-1] = ']'
	return body
}
