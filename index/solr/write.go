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
)

// maxUpdateBytes is where a request takes no further document.
const maxUpdateBytes = 4 << 20

// update is a write on its way.
type update struct {
	index.Write
	json   []byte
	result *error
}

// Write implements index.Store.
//
// Standalone Solr skips the documents whose condition fails, and lists the
// others. SolrCloud lists a document that it forwarded whether or not the other
// shard took it, so there a conflict must fail the request, and what became of
// each document is then read back.
func (s *Store) Write(ctx context.Context, c index.Collection, writes []index.Write) ([]error, error) {
	results := make([]error, len(writes))
	var batch []update
	size := 0
	for i, write := range writes {
		var text []byte
		if text, results[i] = encode(c, write); results[i] == nil {
			batch, size = append(batch, update{write, text, &results[i]}), size+len(text)
		}
		if len(batch) > 0 && (size >= maxUpdateBytes || i == len(writes)-1) {
			if err := s.writeBatch(ctx, c, batch); err != nil {
				return nil, err
			}
			batch, size = nil, 0
		}
	}
	return results, nil
}

func (s *Store) writeBatch(ctx context.Context, c index.Collection, batch []update) error {
	cloud, err := s.prepareWrites(ctx, c)
	if err == nil && cloud && len(batch) > 1 {
		// Looking first leaves only the rare conflict that arises meanwhile.
		batch, err = s.settle(ctx, c, batch, false)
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
	reply, failure := s.call(ctx, request{collection: c, path: s.Core(c) + "/update", params: params, body: updateBody(batch)})
	status := statusOf(failure)
	switch {
	case failure == nil && cloud:
		return nil
	case failure != nil && status != http.StatusBadRequest && status != http.StatusConflict && status != http.StatusRequestEntityTooLarge:
		return failure
	}
	applied := make(map[string]bool, len(reply.Adds))
	for _, add := range reply.Adds {
		applied[add.name] = add.number > 0
	}
	left := slices.DeleteFunc(slices.Clone(batch), func(u update) bool { return applied[u.Key] })

	alone := len(batch) == 1
	if doubt := reply.repeated || cloud && !alone; doubt {
		var err error
		if left, err = s.settle(ctx, c, left, true); err != nil {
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

// settle gives a result to the updates whose condition no longer holds, and
// returns the others. One that was sent may be the very cause, which shows in
// the document holding what it wrote.
func (s *Store) settle(ctx context.Context, c index.Collection, batch []update, sent bool) (left []update, err error) {
	var keys []string
	for _, u := range batch {
		if u.Version != index.Unconditional {
			keys = append(keys, u.Key)
		}
	}
	fields := c.Key() + ",_version_"
	if sent {
		fields = fieldList(c, index.Whole)
	}
	documents, err := s.get(ctx, c, fields, keys, pageSize(c, index.Whole))
	if err != nil {
		return nil, err
	}
	stored := map[string]values{}
	for _, doc := range documents {
		fields := fieldValues(doc)
		stored[fields.first(c.Key())] = fields
	}
	for _, u := range batch {
		now, exists := stored[u.Key]
		switch {
		case u.Version == index.Unconditional, u.Version == index.Absent && !exists, now.first("_version_") == strconv.FormatInt(u.Version, 10):
			left = append(left, u)
		case !sent || !exists || !now.showWrite(u.Write):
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
