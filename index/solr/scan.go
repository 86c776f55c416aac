package solr

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"

	"golang.org/x/sync/errgroup"

	"volno/index"
	"volno/internal/ordered"
)

const (
	// scanWorkers keeps Solr busy while a page is being judged, and leaves room for curators.
	scanWorkers = 3
	// fewPages is how long a scan may be without being cut into ranges.
	fewPages = 2
)

// keyRange is the keys after one and up to another. An empty end is open.
type keyRange struct{ after, upTo string }

func (r keyRange) clause(field string) string {
	if r == (keyRange{}) {
		return "*:*"
	}
	end := func(key string) string {
		if key == "" {
			return "*"
		}
		return quote(key)
	}
	return field + ":{" + end(r.after) + " TO " + end(r.upTo) + "]"
}

func (v view[T]) All(ctx context.Context, visit func([]*T) error) error {
	return v.scan(ctx, newQuery(), false, visit)
}

func (v view[T]) Scan(ctx context.Context, filter index.Filter, visit func([]*T) error) error {
	q, err := v.queryOf(ctx, filter)
	if err != nil {
		return err
	}
	return v.scan(ctx, q, false, visit)
}

func (v view[T]) ScanParallel(ctx context.Context, filter index.Filter, visit func([]*T) error) error {
	q, err := v.queryOf(ctx, filter)
	if err != nil {
		return err
	}
	return v.scan(ctx, q, true, visit)
}

type scanner[T any] struct {
	view[T]
	query query
}

// scan has a range of keys for its cursor. With cursorMark, Solr would go over the whole collection for every page.
func (v view[T]) scan(ctx context.Context, q query, parallel bool, visit func([]*T) error) error {
	total, err := v.count(ctx, v.collection, q)
	if err != nil || total == 0 {
		return err
	}
	sc := scanner[T]{v, q}
	switch {
	case total <= fewPages*sc.pageSize:
		return sc.read(ctx, keyRange{}, !parallel || total > sc.pageSize, visit)
	case parallel:
		return sc.readParallel(ctx, visit)
	default:
		return sc.readInOrder(ctx, visit)
	}
}

func (sc scanner[T]) readParallel(ctx context.Context, visit func([]*T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(scanWorkers)
	err := sc.eachRange(groupCtx, func(keys keyRange) {
		group.Go(func() error { return sc.read(groupCtx, keys, false, visit) })
	})
	return cmp.Or(group.Wait(), err)
}

func (sc scanner[T]) readInOrder(ctx context.Context, visit func([]*T) error) error {
	group, groupCtx := ordered.WithContext(ctx, scanWorkers)
	err := sc.eachRange(groupCtx, func(keys keyRange) {
		group.Go(func(awaitTurn func() error) error {
			return sc.read(groupCtx, keys, true, func(records []*T) error {
				if err := awaitTurn(); err != nil {
					return err
				}
				return visit(records)
			})
		})
	})
	return cmp.Or(group.Wait(), err)
}

// eachRange finds the next range while those that were started are being read.
func (sc scanner[T]) eachRange(ctx context.Context, start func(keyRange)) (err error) {
	for keys := (keyRange{}); ; {
		if keys, err = sc.next(ctx, keys.upTo); err != nil {
			return err
		}
		if start(keys); keys.upTo == "" {
			return nil
		}
	}
}

// next returns the range of about a page that follows a key, from Solr's list
// of terms. A core that lists none gets one open range.
func (sc scanner[T]) next(ctx context.Context, after string) (keyRange, error) {
	key := keyField(sc.collection)
	params := url.Values{
		"q": {key + ":probe"}, "rows": {"0"},
		"terms": {"true"}, "terms.fl": {key}, "terms.sort": {"index"}, "terms.limit": {strconv.Itoa(sc.pageSize)},
	}
	if after != "" {
		params.Set("terms.lower", after)
		params.Set("terms.lower.incl", "false")
	}
	reply, err := sc.call(ctx, sc.search(sc.collection, params))
	if err != nil {
		return keyRange{}, err
	}
	if terms := reply.Terms[key]; len(terms) == sc.pageSize && terms[len(terms)-1].name > after {
		return keyRange{after, terms[len(terms)-1].name}, nil
	}
	return keyRange{after: after}, nil
}

// read visits the documents of a range. One that fits a page needs no sorting
// in a parallel scan, and sorting makes Solr load every key that has no docValues.
func (sc scanner[T]) read(ctx context.Context, keys keyRange, sorted bool, visit func([]*T) error) error {
	key := keyField(sc.collection)
	for ; ; sorted = true {
		params := sc.query.with("q", "{!lucene cache=false}"+keys.clause(key),
			"rows", strconv.Itoa(sc.pageSize), "distrib.singlePass", "true")
		if sorted {
			params.Set("sort", key+" asc")
		}
		page, err := sc.fetch(ctx, sc.search(sc.collection, params))
		if err != nil {
			return err
		}
		count := len(page.records)
		whole := count >= page.found
		if !whole && !sorted {
			continue
		}
		if !whole {
			if count == 0 || page.keys[count-1] <= keys.after {
				return fmt.Errorf("solr: the scan makes no progress after %s %q", key, keys.after)
			}
			keys.after = page.keys[count-1]
		}
		if count > 0 {
			err = visit(page.records)
		}
		if err != nil || whole {
			return err
		}
	}
}
