package index

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
)

// Contributor is a person as a title names them, in the catalogue's words or a curator's.
type Contributor struct {
	// ID is that of the Person.
	ID string
	// OldID is, in a curator's entry, the id of the catalogue's entry that it replaces. In the catalogue's,
	// it is the id that KAPP and Volno 0.1.0 give the same name, if that is another: what curators
	// entered may refer to it. Namesakes can share it.
	OldID       string
	AuthorityID string
	Full        string
	Family      string
	Given       string
	// TermsOfAddress, such as "ml." or "z Dolan", tells namesakes apart. It is no part of Full.
	TermsOfAddress string
	Dates          string
	Roles          []string
	BirthYear      int
	DeathYear      int
	// AliveYear is the last year in which a person with no stated death is known to have lived.
	AliveYear      int
	BirthConfirmed bool
	DeathConfirmed bool
	IsLast         bool
	Removed        bool
	// Identified says that a curator found this to be the Person with the ID, though the title gives only a name.
	Identified bool
	// FromBibliography marks someone whom the national bibliography names, and the title's record leaves out.
	FromBibliography bool

	// Damage says why the entry cannot be read. Then nothing else is set but Extra.
	Damage string
	// Extra is what the entry held beyond this: see Record.Extra.
	Extra string
}

// Name returns the best name that the entry has.
func (c *Contributor) Name() string {
	return cmp.Or(c.Full, strings.TrimSpace(c.Given+" "+c.Family), c.ID)
}

// HasYears reports whether the entry gives any year.
func (c *Contributor) HasYears() bool {
	return c.BirthYear != 0 || c.DeathYear != 0 || c.AliveYear != 0
}

// IsBare reports whether nothing but a name tells who this is.
func (c *Contributor) IsBare() bool { return c.AuthorityID == "" && !c.HasYears() && !c.Identified }

// Person returns the record that the entry gives someone who has none.
func (c *Contributor) Person() *Person {
	return &Person{
		ID: c.ID, AuthorityID: c.AuthorityID, Full: c.Full, Family: c.Family, Given: c.Given, Dates: c.Dates,
		BirthYear: c.BirthYear, DeathYear: c.DeathYear,
		BirthConfirmed: c.BirthConfirmed, DeathConfirmed: c.DeathConfirmed,
	}
}

// Equal reports whether a store would hold the same for both.
func (c Contributor) Equal(other Contributor) bool {
	if c.ID != other.ID || !slices.Equal(c.Roles, other.Roles) {
		return false
	}
	c.Roles = nil
	other.Roles = nil
	return reflect.DeepEqual(c, other)
}

// Contributors returns the curators' entries, then those of the catalogue that they do not
// replace. If any entry is damaged, it returns only why.
func (t *Title) Contributors() ([]Contributor, error) {
	for _, entries := range [][]Contributor{t.Curated, t.Catalogued} {
		if i := slices.IndexFunc(entries, func(c Contributor) bool { return c.Damage != "" }); i >= 0 {
			return nil, errors.New(entries[i].Damage)
		}
	}
	if len(t.Curated) == 0 {
		return slices.Clip(t.Catalogued), nil
	}
	all := append(make([]Contributor, 0, len(t.Curated)+len(t.Catalogued)), t.Curated...)
	for _, c := range t.Catalogued {
		if !t.IsReplaced(c) {
			all = append(all, c)
		}
	}
	return all, nil
}

// IsReplaced reports whether a curator's entry stands in the place of one of the catalogue.
func (t *Title) IsReplaced(catalogued Contributor) bool {
	return catalogued.ID != "" && slices.ContainsFunc(t.Curated, func(c Contributor) bool {
		return t.replaces(c, catalogued)
	})
}

// Replaced returns the catalogue's entry that a curator's stands in the place of.
func (t *Title) Replaced(curated Contributor) (Contributor, bool) {
	for _, catalogued := range t.Catalogued {
		if catalogued.ID != "" && t.replaces(curated, catalogued) {
			return catalogued, true
		}
	}
	return Contributor{}, false
}

// replaces follows old ids, but not so far that an entry for one person hides a namesake.
func (t *Title) replaces(curated, catalogued Contributor) bool {
	isCopy := func(c Contributor) bool { return c.ID == curated.ID && c.OldID == curated.OldID }
	hasOldID := func(c Contributor) bool { return c.ID == catalogued.OldID }
	switch {
	case curated.ID == catalogued.ID:
		return true
	case slices.ContainsFunc(t.Catalogued, isCopy): // of another entry, with the old id that it had there
		return false
	case curated.OldID == catalogued.ID:
		return true
	case catalogued.OldID == "" || slices.ContainsFunc(t.Catalogued, hasOldID):
		return false
	}
	return curated.ID == catalogued.OldID || curated.OldID == catalogued.OldID
}

// RefreshAuthorSearch derives what a search finds the contributors by, unless they cannot be read.
func (t *Title) RefreshAuthorSearch() {
	contributors, err := t.Contributors()
	if err != nil {
		return
	}
	var names, ids, authorityIDs []string
	for _, c := range contributors {
		names = append(names, c.Full)
		ids = append(ids, c.ID)
		authorityIDs = append(authorityIDs, c.AuthorityID, t.creditOf(c, false).KnownAs)
	}
	t.AuthorNames = Distinct(names)
	t.AuthorIDs = Distinct(ids)
	t.AuthorityIDs = Distinct(authorityIDs)
}

// CompleteAuthorSearch adds the ids that RefreshAuthorSearch would give the title, and removes none.
func (t *Title) CompleteAuthorSearch() {
	derived := *t
	derived.RefreshAuthorSearch()
	t.AuthorIDs = append(slices.Clip(t.AuthorIDs), MissingFrom(t.AuthorIDs, derived.AuthorIDs)...)
	known := slices.Concat(t.AuthorIDs, t.AuthorityIDs)
	t.AuthorityIDs = append(slices.Clip(t.AuthorityIDs), MissingFrom(known, derived.AuthorityIDs)...)
}

func cloneContributors(contributors []Contributor) []Contributor {
	cloned := clone(contributors)
	for i := range cloned {
		cloned[i].Roles = clone(cloned[i].Roles)
	}
	return cloned
}
