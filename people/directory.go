// Package people finds out who made a title: it reads their records in the
// index for the rules, and links them to the authority file.
package people

import (
	"context"
	"fmt"

	"volno/authority"
	"volno/index"
)

// Directory is where people are looked up. It is safe for concurrent use.
type Directory struct {
	// Index may be zero. Then nobody has a record.
	Index index.Index
	// Files may be nil. Titles then keep the links that they have.
	Files *authority.Files
	// Pending stand in for the stored records, as in a dry run.
	Pending map[string]*index.Person
}

// HasAuthorityFile reports whether names can be looked up.
func (d Directory) HasAuthorityFile() bool { return d.Files != nil && d.Files.HasPeople() }

// Batch holds the people of some titles. It reads any other person when asked,
// so Read only saves requests. It is not safe for concurrent use.
type Batch struct {
	directory           Directory
	ctx                 context.Context
	hasPeople, hasBooks bool

	// A key with a zero value was looked for and not found.
	records   map[string]*index.Person
	facts     map[string]*index.PersonFacts
	lives     map[string]authority.Life
	persons   map[string]*authority.Person
	namesakes map[string][]authority.Namesake
	books     map[string][]authority.Credit

	added []*index.Person
	err   error
}

// Batch returns one that has read the people of the titles.
func (d Directory) Batch(ctx context.Context, titles ...*index.Title) *Batch {
	b := &Batch{
		directory: d, ctx: ctx, hasPeople: d.HasAuthorityFile(), hasBooks: d.Files != nil && d.Files.HasBooks(),
		records: map[string]*index.Person{}, facts: map[string]*index.PersonFacts{},
		lives: map[string]authority.Life{}, namesakes: map[string][]authority.Namesake{},
		books: map[string][]authority.Credit{}, persons: map[string]*authority.Person{},
	}
	b.Read(titles...)
	return b
}

// Err returns why something could not be read. Whatever was judged with the batch must then be dropped.
func (b *Batch) Err() error { return b.err }

// Facts is a workflow.People.
func (b *Batch) Facts(id string) *index.PersonFacts {
	facts, known := b.facts[id]
	if !known {
		if record := b.Record(id); record != nil {
			facts = record.Facts()
		}
		b.facts[id] = facts
	}
	return facts
}

// Record returns a person's record, or nil.
func (b *Batch) Record(id string) *index.Person {
	b.ReadRecords([]string{id})
	return b.records[id]
}

// Read reads at once all that linking and judging the titles will need.
func (b *Batch) Read(titles ...*index.Title) {
	b.readSources(titles)
	var ids []string
	for _, t := range titles {
		for _, link := range b.linksOf(t) {
			ids = append(ids, link.ID)
		}
	}
	b.ReadRecords(ids)
}

// ReadCredits reads at once the records that judging the titles will need.
func (b *Batch) ReadCredits(titles []*index.Inputs) {
	var ids []string
	for _, t := range titles {
		for i := range t.Credits {
			c := &t.Credits[i]
			ids = append(ids, c.PersonID, c.KnownAs, c.FormerID, c.Link.ID)
		}
	}
	b.ReadRecords(ids)
}

// readSources reads what the links of the titles are made from.
func (b *Batch) readSources(titles []*index.Title) {
	var ccnbs, recordIDs, authorityIDs, names []string
	for _, t := range titles {
		if b.hasBooks && !t.IsParent() {
			ccnbs = append(ccnbs, t.Identifiers["ccnb"]...)
		}
	}
	fill(b, b.books, ccnbs, b.directory.Files.Books)

	var contributors []index.Contributor
	for _, t := range titles {
		own, _ := t.Contributors()
		for _, credit := range b.bibliographyOf(t) {
			contributors = append(contributors, contributorOf(credit))
		}
		for _, link := range t.Links {
			if recordIDs = append(recordIDs, link.ID); link.IsFirm() {
				authorityIDs = append(authorityIDs, link.ID)
			}
		}
		contributors = append(contributors, own...)
	}
	for i := range contributors {
		recordIDs = append(recordIDs, contributors[i].ID, contributors[i].AuthorityID, contributors[i].OldID)
	}
	b.ReadRecords(recordIDs)
	if !b.hasPeople {
		return
	}

	for i := range contributors {
		id, _ := b.statedID(&contributors[i])
		authorityIDs = append(append(authorityIDs, id, contributors[i].AuthorityID), b.refusedFor(&contributors[i])...)
	}
	fill(b, b.lives, authorityIDs, b.directory.Files.Lives)
	for i := range contributors {
		if id, _ := b.statedID(&contributors[i]); b.lives[id].ID == "" {
			names = append(names, NameOf(&contributors[i]))
		}
	}
	fill(b, b.namesakes, names, b.directory.Files.Namesakes)
}

// ReadRecords reads at once the records that Record will be asked for, and those that they are merged into.
func (b *Batch) ReadRecords(ids []string) {
	for len(ids) > 0 {
		read := fill(b, b.records, ids, b.directory.records)
		ids = nil
		for _, record := range read {
			ids = append(ids, record.MergedInto)
		}
	}
}

func (d Directory) records(ctx context.Context, ids []string) (map[string]*index.Person, error) {
	if d.Index.Reader == nil {
		return nil, nil
	}
	records, err := d.Index.People().Get(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if pending := d.Pending[id]; pending != nil {
			records[id] = pending
		}
	}
	return records, nil
}

// fill reads the keys that the cache lacks, and returns what it found.
func fill[T any](
	b *Batch, cache map[string]T, keys []string, read func(context.Context, []string) (map[string]T, error),
) map[string]T {
	var missing []string
	for _, key := range keys {
		if _, known := cache[key]; !known && key != "" {
			var none T
			cache[key] = none
			missing = append(missing, key)
		}
	}
	if len(missing) == 0 || b.err != nil {
		return nil
	}
	found, err := read(b.ctx, missing)
	if err != nil {
		b.err = fmt.Errorf("read people: %w", err)
	}
	for key, value := range found {
		cache[key] = value
	}
	return found
}

// RecordFor returns the record to give a person of the authority file who has none.
// It has no years: those stay in the file, which may correct them.
func RecordFor(person *authority.Person) *index.Person {
	return &index.Person{ID: person.ID, AuthorityID: person.ID, Full: person.Name, Dates: person.Dates}
}

// AuthorityRecord is RecordFor an id. Without the file, it has nothing else.
func (b *Batch) AuthorityRecord(id string) *index.Person {
	b.readAuthorityRecords([]string{id})
	if person := b.persons[id]; person != nil {
		return RecordFor(person)
	}
	return &index.Person{ID: id, AuthorityID: id}
}

func (b *Batch) readAuthorityRecords(ids []string) {
	if b.hasPeople {
		fill(b, b.persons, ids, b.directory.Files.People)
	}
}

// Add notes a record for Save to store, unless the person has one.
func (b *Batch) Add(person *index.Person) {
	if b.records[person.ID] == nil {
		b.added = append(b.added, person)
	}
}

// Save stores the records that were added, by a caller or from the bibliography. It reports whether there were any.
func (b *Batch) Save() (saved bool, err error) {
	added := b.added
	if b.added = nil; len(added) > 0 {
		_, err = b.directory.Index.AddPeople(b.ctx, added)
	}
	return len(added) > 0, err
}
