// Package index holds the records of titles, authors and contracts, the
// interface of the stores that keep them, and the one way to change a title.
package index

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Collection is one kind of document; in Solr, a core.
type Collection string

const (
	Titles    Collection = "titles"
	Authors   Collection = "authors"
	Contracts Collection = "contracts"
)

// Collections lists every collection.
var Collections = []Collection{Titles, Authors, Contracts}

// Key names the field that identifies a document of c.
func (c Collection) Key() string {
	switch c {
	case Authors:
		return "id"
	case Contracts:
		return "filename"
	default:
		return "pid"
	}
}

// Document is one JSON object with the index's field names.
type Document []byte

// View says which fields a read needs. A store may return more, but only Record
// and Whole are sure to have the version that a write needs.
type View int

const (
	// Record is every field that Volno knows but biblio_mods, with _version_.
	Record View = iota
	// Whole is every stored field, with _version_.
	Whole
	// RuleInputs is RuleFields: all that decides whether a title must change.
	// The values of a list may come in any order.
	RuleInputs
	// ContractInputs is RuleInputs and ContractFields.
	ContractInputs
	// Listing is ListingFields. The values of a list may come in any order.
	Listing
)

// Scan describes a pass over a collection.
type Scan struct {
	Collection Collection
	View       View
	// Filter applies to titles only.
	Filter Filter
	// Parallel lets the store read several key ranges, and so call visit, at
	// once. Otherwise pages arrive one at a time, in key order.
	Parallel bool
}

// Conditions of a Write other than "the document still has this version".
const (
	// Absent writes only if there is no such document.
	Absent int64 = -1
	// Unconditional writes whatever is there. Only a restore may use it.
	Unconditional int64 = 0
)

// Write changes one document. Exactly one of Patch and Document is set.
type Write struct {
	Key string
	// Version is the _version_ that was read, or Absent, or Unconditional.
	Version int64
	// Patch sets and removes fields, and leaves all others as they are.
	Patch Patch
	// Document becomes the whole document. A _version_ in it is ignored.
	Document Document
}

// MaxKeyBytes and MaxDocumentBytes bound what a store accepts.
const (
	MaxKeyBytes      = 4 << 10
	MaxDocumentBytes = 64 << 20
)

// Check returns why no store accepts the write, as far as that shows without
// reading its Document.
func (w Write) Check(c Collection) error {
	switch {
	case w.Key == "":
		return fmt.Errorf("%s is empty", c.Key())
	case len(w.Key) > MaxKeyBytes:
		return fmt.Errorf("%s is longer than %d bytes", c.Key(), MaxKeyBytes)
	case !utf8.ValidString(w.Key):
		return fmt.Errorf("%s is not UTF-8", c.Key())
	case len(w.Document) > MaxDocumentBytes:
		return fmt.Errorf("the document is larger than %d MiB", MaxDocumentBytes>>20)
	case (len(w.Patch) == 0) == (len(w.Document) == 0):
		return errors.New("a write needs either a patch or a document")
	}
	for _, assignment := range w.Patch {
		if assignment.Field == c.Key() && assignment.Value != any(w.Key) {
			return fmt.Errorf("a patch cannot change %s", c.Key())
		}
	}
	return nil
}

// CheckKey returns an error unless value, the JSON text of the key field in the
// write's Document, is the write's key.
func (w Write) CheckKey(c Collection, value []byte) error {
	if len(value) == 0 || value[0] != '"' || string(unquote(value)) != w.Key {
		return fmt.Errorf("the document's %s is not the text %.80q", c.Key(), w.Key)
	}
	return nil
}

// ErrConflict means that the condition of a Write did not hold.
var ErrConflict = errors.New("changed by someone else meanwhile")

// Store keeps the documents. All methods are safe for concurrent use, also
// from several processes, and retry passing failures for a bounded time.
type Store interface {
	// Get returns the latest state, committed or not, of those keys that exist,
	// in any order. A failure is an error, never a shorter answer.
	Get(ctx context.Context, c Collection, view View, keys []string) ([]Document, error)

	// Scan pages through the committed documents by cursor. It visits exactly once
	// each document that matches all the while, and visit may write to the store.
	// A page is valid only until visit returns.
	Scan(ctx context.Context, scan Scan, visit func(page []Document) error) error

	// Write applies each write whose condition holds, and returns one result for
	// each: nil, ErrConflict, or why that document was refused. Keys are distinct.
	// A write whose reply was lost is never applied twice, but may be reported as
	// a conflict. With an error, any of the writes may have been applied.
	Write(ctx context.Context, c Collection, writes []Write) ([]error, error)

	// Commit makes all writes so far durable, and visible to Scan, Search and Count.
	Commit(ctx context.Context, c Collection) error

	// Search returns one page of committed titles, in pid order.
	Search(ctx context.Context, search Search) (Page, error)

	// Count returns how many committed titles match, for each value of facet.
	Count(ctx context.Context, filter Filter, facet Facet) (map[string]int, error)

	// Ping checks, without retrying, that every collection answers.
	Ping(ctx context.Context) error

	Close() error
}

// Index reads and writes typed records through a Store.
type Index struct {
	Store
}

// DryRun returns an index that reads from ix and drops every write.
func (ix Index) DryRun() Index { return Index{dryRun(ix)} }

type dryRun struct{ Store }

func (dryRun) Write(_ context.Context, _ Collection, writes []Write) ([]error, error) {
	return make([]error, len(writes)), nil
}

func (dryRun) Commit(context.Context, Collection) error { return nil }
