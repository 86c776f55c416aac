package solr

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
	"volno/index/document"
)

// view implements index.View and index.Table.
type view[T any] struct {
	*Store
	collection index.Collection
	fields     string
	// pageSize is how many documents one reply carries: a few megabytes.
	pageSize int
	decode   func(*jsontext.Decoder) (key string, record *T, err error)
}

const (
	allFields = "*," + document.VersionField
	// InputFields are what the rules read. Narrow views leave out the version: it costs a lookup for each title.
	InputFields = "pid,root_pid,root_title,model,is_hierarchical,date_issued_year,date_issued_year_kapp," +
		"last_year_death,is_anonymous,is_pseudonymous,is_collective,is_official,authors_kramerius,authors_kapp," +
		"release_year,state,state_date,labels"
	contractInputFields = InputFields + ",id_ccnb,id_issn,id_isbn,digital_library,assigned_licenses"
	// A listing also has each field that may not be readable, for its Damage.
	listingFields = "pid,root_pid,title,model,is_hierarchical,state,state_reason,date_issued_year," +
		"digital_library,assigned_licenses,contracts,labels,licenses_*,date_issued_year_kapp,last_year_death," +
		"is_anonymous,is_pseudonymous,is_collective,is_official,release_year,state_date,last_modified_date"
)

// narrowView reads a type that is made from some fields of a record. from must not keep its pointer.
func narrowView[R, T any](s *Store, format document.Format[R], fields string, pageSize int, from func(*R) *T) view[T] {
	records := sync.Pool{New: func() any { return new(R) }}
	return view[T]{s, format.Collection, fields, pageSize, func(in *jsontext.Decoder) (string, *T, error) {
		record := records.Get().(*R)
		defer records.Put(record)
		var empty R
		*record = empty
		err := format.ReadFields(in, record)
		return format.Key(record), from(record), err
	}}
}

func titleView[T any](s *Store, fields string, pageSize int, from func(*index.Title) *T) view[T] {
	return narrowView(s, document.SolrTitles, fields, pageSize, func(r *index.Record) *T { return from(&r.Title) })
}

func copyTitle(t *index.Title) *index.Title { return new(*t) }

func wholeView[T any](s *Store, format document.Format[T], pageSize int) view[T] {
	return view[T]{s, format.Collection, allFields, pageSize, func(in *jsontext.Decoder) (string, *T, error) {
		doc, err := in.ReadValue()
		if err != nil {
			return "", nil, err
		}
		record := format.Decode(doc)
		return format.Key(record), record, nil
	}}
}

// membersView reads documents as Solr spells them.
func membersView(s *Store, c index.Collection, fields string) view[document.Members] {
	decode := func(in *jsontext.Decoder) (string, *document.Members, error) {
		doc, err := in.ReadValue()
		if err != nil {
			return "", nil, err
		}
		members, err := document.Split(doc.Clone())
		return firstText(members, keyField(c)), &members, err
	}
	return view[document.Members]{s, c, fields, wholePage, decode}
}

// The views of index.Reader.

func (s *Store) Titles() index.View[index.Title] {
	names := []string{document.VersionField}
	for _, field := range document.Titles.Fields() {
		names = append(names, field.Name)
	}
	return titleView(s, strings.Join(index.Without(names, "biblio_mods"), ","), 2000, copyTitle)
}

func (s *Store) Inputs() index.View[index.Inputs] {
	return titleView(s, InputFields, 5000, (*index.Title).Inputs)
}

func (s *Store) ContractInputs() index.View[index.ContractInputs] {
	return titleView(s, contractInputFields, 5000, (*index.Title).ContractInputs)
}

func (s *Store) Listings() index.View[index.Listing] {
	return titleView(s, listingFields, 5000, (*index.Title).Listing)
}

func (s *Store) Cells() index.View[index.Cells] {
	return titleView(s, "pid,last_author_excel", 5000, (*index.Title).Cells)
}

func (s *Store) Records() index.View[index.Record] {
	return wholeView(s, document.SolrTitles, wholePage)
}

func (s *Store) People() index.Table[index.Person] { return wholeView(s, document.People, 5000) }
func (s *Store) Contracts() index.Table[index.Contract] {
	return wholeView(s, document.Contracts, 5000)
}

// wholePage is the page size for titles with their MODS.
const wholePage = 500

// page is the documents of one reply. It is a documentReader.
type page[T any] struct {
	decode  func(*jsontext.Decoder) (string, *T, error)
	keys    []string
	records []*T
	// found counts all the matches.
	found int
}

func (p *page[T]) reset() { *p = page[T]{decode: p.decode} }

func (p *page[T]) read(in *jsontext.Decoder) error {
	key, record, err := p.decode(in)
	p.keys = append(p.keys, key)
	p.records = append(p.records, record)
	return err
}

// fetch sends a request for the view's fields.
func (v view[T]) fetch(ctx context.Context, r request) (page[T], error) {
	p := page[T]{decode: v.decode}
	r.params.Set("fl", v.fields)
	r.documentReader = &p
	reply, err := v.call(ctx, r)
	if err != nil {
		return page[T]{}, err
	}
	p.found = reply.Response.Found
	return p, nil
}

// Get uses Solr's real-time get.
func (v view[T]) Get(ctx context.Context, keys []string) (map[string]*T, error) {
	records := make(map[string]*T, len(keys))
	for batch := range slices.Chunk(index.Distinct(keys), min(v.pageSize, 1000)) {
		// Each id is taken as it is, whereas ids has a syntax. An empty ids only
		// makes the reply a list, however few keys there are.
		params := url.Values{"id": batch, "ids": {""}, "shards.tolerant": {"false"}}
		p, err := v.fetch(ctx, request{
			collection: v.collection, path: v.Core(v.collection) + "/get", params: params, wantsDocuments: true,
		})
		if err != nil {
			return nil, err
		}
		for i, key := range p.keys {
			records[key] = p.records[i]
		}
	}
	return records, nil
}

func keyField(c index.Collection) string { return document.FieldsOf(c)[0].Name }

func firstText(doc document.Members, field string) string { return append(doc.Texts(field), "")[0] }

// versionOf returns zero for a document that shows none.
func versionOf(doc document.Members) int64 {
	version, _ := strconv.ParseInt(firstText(doc, document.VersionField), 10, 64)
	return version
}
