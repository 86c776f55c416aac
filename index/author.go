package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Author is a document of the authors collection.
type Author struct {
	ID             string
	Version        int64
	AuthorityID    string
	Full           string
	Family         string
	Given          string
	Dates          string
	BirthYear      int
	DeathYear      int
	BirthConfirmed bool
	DeathConfirmed bool
}

var authorSchema = newSchema(func(a *Author) any { return &a.Version }, []field[Author]{
	{"id", func(a *Author) any { return &a.ID }},
	{"nameIdentifier", func(a *Author) any { return &a.AuthorityID }},
	{"full", func(a *Author) any { return &a.Full }},
	{"family", func(a *Author) any { return &a.Family }},
	{"given", func(a *Author) any { return &a.Given }},
	{"date", func(a *Author) any { return &a.Dates }},
	{"year_birth", func(a *Author) any { return &a.BirthYear }},
	{"year_death", func(a *Author) any { return &a.DeathYear }},
	{"confirmed_start_year", func(a *Author) any { return &a.BirthConfirmed }},
	{"confirmed_end_year", func(a *Author) any { return &a.DeathConfirmed }},
})

// Author reads the document as an author. With an error, it holds what could be read.
func (d Document) Author() (Author, error) {
	var author Author
	err := authorSchema.decode(d, &author)
	return author, err
}

// Document returns the whole author, as it is first stored.
func (a Author) Document() Document {
	patch := authorSchema.diff(&Author{}, &a)
	for _, flag := range []string{"confirmed_start_year", "confirmed_end_year"} {
		if !patch.Has(flag) {
			patch = append(patch, Assignment{flag, false})
		}
	}
	return patch.document()
}

// ErrAuthorRefused means that AddAuthors stored all but the authors that the error names.
var ErrAuthorRefused = errors.New("the index refused the author")

// AddAuthors stores those authors that are missing, and returns how many.
// Curators edit the collection, so none is ever overwritten. It does not commit.
func (ix Index) AddAuthors(ctx context.Context, authors []Author) (added int, err error) {
	var refused []error
	for batch := range slices.Chunk(authors, BatchSize) {
		writes, err := ix.missingAuthors(ctx, batch)
		if err != nil {
			return added, err
		}
		if len(writes) == 0 {
			continue
		}
		results, err := ix.Write(ctx, Authors, writes)
		if err != nil {
			return added, err
		}
		for i, result := range results {
			if result == nil {
				added++
			} else if !errors.Is(result, ErrConflict) {
				refused = append(refused, fmt.Errorf("%w %.80q: %w", ErrAuthorRefused, writes[i].Key, result))
			}
		}
	}
	return added, errors.Join(refused...)
}

// missingAuthors looks first, because a batch full of conflicts is slow on SolrCloud.
func (ix Index) missingAuthors(ctx context.Context, authors []Author) ([]Write, error) {
	ids := make([]string, len(authors))
	for i, author := range authors {
		ids[i] = author.ID
	}
	stored, err := ix.Get(ctx, Authors, Record, distinct(ids))
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, doc := range stored {
		author, _ := doc.Author() // a damaged one still has its id
		known[author.ID] = true
	}
	var writes []Write
	for _, author := range authors {
		if !known[author.ID] {
			known[author.ID] = true
			writes = append(writes, Write{Key: author.ID, Version: Absent, Document: author.Document()})
		}
	}
	return writes, nil
}
