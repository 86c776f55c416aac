package solr

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"volno/index"
	"volno/index/document"
)

// ScanPersonFacts implements index.Reader. Solr takes single values from docValues, ten times faster than it
// reads a stored document for a list. So only the few people who have a list are asked for theirs. They come
// last, so that one whom a curator edits meanwhile is seen twice rather than never.
func (s *Store) ScanPersonFacts(ctx context.Context, visit func([]*index.PersonFacts) error) error {
	const (
		singleFields = "id,year_birth,year_death,nameIdentifier"
		hasYears     = "(year_birth:[1 TO *] year_death:[1 TO *])"
		hasLists     = "(labels:[* TO *] modified_by_user:[* TO *])"
	)
	scan := func(fields, filter string) error {
		facts := narrowView(s, document.People, fields, 20_000, (*index.Person).Facts)
		q := newQuery()
		q.Add("fq", filter)
		return facts.scan(ctx, q, true, visit)
	}
	if err := scan(singleFields, both(hasYears, not(hasLists))); err != nil {
		return err
	}
	return scan(singleFields+",labels,modified_by_user", hasLists)
}

// FindPeople implements index.Reader.
func (s *Store) FindPeople(ctx context.Context, words string, limit int) ([]*index.Person, error) {
	params := url.Values{
		"q": {wordsClause("id", strings.TrimSpace(words))}, "sort": {"id asc"}, "rows": {strconv.Itoa(limit)},
	}
	page, err := wholeView(s, document.People, limit).fetch(ctx, s.search(index.People, params))
	return page.records, err
}

// WritePeople implements index.Store. It leaves out their histories if the schema, like KAPP's, has no field for them.
func (s *Store) WritePeople(ctx context.Context, writes []index.Write[index.Person]) ([]error, error) {
	if slices.ContainsFunc(writes, func(w index.Write[index.Person]) bool { return len(w.After.History) > 0 }) {
		kept, err := s.keepsPersonHistory(ctx)
		if err != nil {
			return nil, err
		}
		if !kept {
			writes = slices.Clone(writes)
			for i, w := range writes {
				writes[i].After = w.After.Clone()
				writes[i].After.History = nil
			}
		}
	}
	return write(ctx, s, document.People, writes)
}

func (s *Store) keepsPersonHistory(ctx context.Context) (bool, error) {
	if known := s.personHistory.Load(); known != nil {
		return *known, nil
	}
	kept, err := s.HasField(ctx, index.People, document.PersonHistoryField)
	if err == nil {
		s.personHistory.Store(&kept)
	}
	return kept, err
}

// HasField implements index.Reader. It asks with a search, since the account may have no right to read the schema.
func (s *Store) HasField(ctx context.Context, c index.Collection, field string) (bool, error) {
	_, err := s.call(ctx, s.search(c, url.Values{"q": {field + ":probe"}, "rows": {"0"}}))
	if statusOf(err) == http.StatusBadRequest {
		return false, nil
	}
	return err == nil, err
}
