package index

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

// Contributor is a person named on a title, by the catalogue or by a curator.
type Contributor struct {
	ID string
	// OldID is the id of the catalogue's entry that a curator's entry replaces.
	OldID       string
	AuthorityID string
	Full        string
	Family      string
	Given       string
	Dates       string
	Roles       []string
	BirthYear   int
	DeathYear   int
	// AliveYear is the last year in which a person with no stated death is known to have lived.
	AliveYear      int
	BirthConfirmed bool
	DeathConfirmed bool
	IsLast         bool
	Removed        bool

	// ByCurator is true for an entry of authors_kapp.
	ByCurator bool
	// stored is the JSON object that was read, which keeps the keys Volno does not know.
	stored Document
}

var contributorSchema = newSchema(func(*Contributor) any { return new(string) }, []field[Contributor]{
	{"id", func(c *Contributor) any { return &c.ID }},
	{"old_id", func(c *Contributor) any { return &c.OldID }},
	{"nameIdentifier", func(c *Contributor) any { return &c.AuthorityID }},
	{"full", func(c *Contributor) any { return &c.Full }},
	{"family", func(c *Contributor) any { return &c.Family }},
	{"given", func(c *Contributor) any { return &c.Given }},
	{"date", func(c *Contributor) any { return &c.Dates }},
	{"role", func(c *Contributor) any { return &c.Roles }},
	{"year_birth", func(c *Contributor) any { return &c.BirthYear }},
	{"year_death", func(c *Contributor) any { return &c.DeathYear }},
	{"year_alive", func(c *Contributor) any { return &c.AliveYear }},
	{"confirmed_start_year", func(c *Contributor) any { return &c.BirthConfirmed }},
	{"confirmed_end_year", func(c *Contributor) any { return &c.DeathConfirmed }},
	{"isLast", func(c *Contributor) any { return &c.IsLast }},
	{"removed", func(c *Contributor) any { return &c.Removed }},
})

// blankContributor holds the keys that KAPP expects in every entry.
const blankContributor = `{"role":[],"confirmed_start_year":false,"confirmed_end_year":false,"isLast":false}`

// ParseContributors reads authors_kramerius or authors_kapp. Each text may be
// one JSON object or an array of them.
func ParseContributors(texts []string) ([]Contributor, error) {
	people := make([]Contributor, 0, len(texts))
	for _, text := range texts {
		err := elements(bytes.TrimSpace([]byte(text)), func(object []byte) error {
			if len(object) == 0 || string(object) == "null" {
				return nil
			}
			people = append(people, Contributor{stored: object})
			return contributorSchema.decode(object, &people[len(people)-1])
		})
		if err != nil {
			return nil, err
		}
	}
	return people, nil
}

// Contributors returns the curators' entries, then those of the catalogue that they do not replace.
func (t *Title) Contributors() ([]Contributor, error) {
	catalogued, err := ParseContributors(t.AuthorsKramerius)
	if err != nil {
		return nil, fmt.Errorf("authors_kramerius: %w", err)
	}
	if len(t.AuthorsKAPP) == 0 {
		return catalogued, nil
	}
	curated, err := ParseContributors(t.AuthorsKAPP)
	if err != nil {
		return nil, fmt.Errorf("authors_kapp: %w", err)
	}
	for i := range curated {
		curated[i].ByCurator = true
	}
	catalogued = slices.DeleteFunc(catalogued, func(person Contributor) bool {
		return person.ID != "" && slices.ContainsFunc(curated, func(edit Contributor) bool {
			return edit.ID == person.ID || edit.OldID == person.ID
		})
	})
	return append(curated, catalogued...), nil
}

// JSON returns the entry as stored, with only the changes made since it was read.
func (c Contributor) JSON() string {
	stored := c.stored
	if stored == nil {
		stored = Document(blankContributor)
	}
	var before Contributor
	_ = contributorSchema.decode(stored, &before) // it was read once already
	patch := contributorSchema.diff(&before, &c)
	for i, assignment := range patch {
		if year, ok := assignment.Value.(int); ok {
			patch[i].Value = strconv.Itoa(year) // KAPP keeps these years as strings
		}
	}
	entry, _ := patch.ApplyTo(stored)
	return string(entry)
}

// Author returns the person as a document of the authors collection.
func (c Contributor) Author() Author {
	return Author{
		ID: c.ID, AuthorityID: c.AuthorityID, Full: c.Full, Family: c.Family, Given: c.Given, Dates: c.Dates,
		BirthYear: c.BirthYear, DeathYear: c.DeathYear, BirthConfirmed: c.BirthConfirmed, DeathConfirmed: c.DeathConfirmed,
	}
}

// RefreshAuthorSearch derives the three search fields from the contributors.
// If those cannot be read, it leaves the fields alone and says why.
func (t *Title) RefreshAuthorSearch() error {
	people, err := t.Contributors()
	if err != nil {
		return err
	}
	var names, ids, authorityIDs []string
	for _, person := range people {
		names = append(names, person.Full)
		ids = append(ids, person.ID)
		authorityIDs = append(authorityIDs, person.AuthorityID)
	}
	t.AuthorNames, t.AuthorIDs, t.AuthorityIDs = distinct(names), distinct(ids), distinct(authorityIDs)
	return nil
}
