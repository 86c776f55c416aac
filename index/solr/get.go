package solr

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"volno/index"
)

// pageSize is how many documents of a view one reply carries: a few megabytes.
func pageSize(c index.Collection, view index.View) int {
	switch {
	case c != index.Titles:
		return 5000
	case view == index.Whole:
		return 500
	case view == index.Record:
		return 2000
	default:
		return 5000
	}
}

// fieldList leaves _version_ out of the narrow views: it costs Solr one more lookup for each title.
func fieldList(c index.Collection, view index.View) string {
	var fields []string
	switch {
	case c != index.Titles, view == index.Whole:
		fields = []string{"*", "_version_"}
	case view == index.RuleInputs:
		fields = index.RuleFields
	case view == index.ContractInputs:
		fields = slices.Concat(index.RuleFields, index.ContractFields)
	case view == index.Listing:
		fields = index.ListingFields
	default:
		fields = append(index.Without(c.Fields(), "biblio_mods"), "_version_")
	}
	return strings.Join(fields, ",")
}

// Get implements index.Store with Solr's real-time get.
func (s *Store) Get(ctx context.Context, c index.Collection, view index.View, keys []string) ([]index.Document, error) {
	return s.get(ctx, c, fieldList(c, view), keys, min(pageSize(c, view), 1000))
}

func (s *Store) get(ctx context.Context, c index.Collection, fields string, keys []string, atOnce int) ([]index.Document, error) {
	keys = slices.Compact(slices.Sorted(slices.Values(index.Without(keys, ""))))
	var documents []index.Document
	for batch := range slices.Chunk(keys, atOnce) {
		// Each id is taken as it is, whereas ids has a syntax. An empty ids only
		// makes the reply a list, however few keys there are.
		params := url.Values{"id": batch, "ids": {""}, "fl": {fields}, "shards.tolerant": {"false"}}
		reply, err := s.call(ctx, request{collection: c, path: s.Core(c) + "/get", params: params, wantsDocuments: true})
		if err != nil {
			return nil, err
		}
		documents = append(documents, reply.documents()...)
	}
	return documents, nil
}
