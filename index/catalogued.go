package index

import (
	"cmp"
	"slices"
)

// SetCatalogued replaces the people that the title's record names, and keeps those that the bibliography added.
func (t *Title) SetCatalogued(people []Contributor) {
	added := slices.DeleteFunc(slices.Clone(t.Catalogued), func(c Contributor) bool {
		return !c.FromBibliography || slices.ContainsFunc(people, func(named Contributor) bool {
			return named.ID == c.ID && (len(named.Roles) == 0 || slices.Equal(named.Roles, c.Roles))
		})
	})
	t.ReplaceCatalogued(slices.Concat(people, added))
}

// ReplaceCatalogued replaces the people of the record and of the bibliography. A curator's
// entry follows them in whatever it only repeated, so it never hides a correction.
func (t *Title) ReplaceCatalogued(people []Contributor) {
	after := Title{Catalogued: people}
	for i := range t.Curated {
		entry := &t.Curated[i]
		isFromCells := t.IsFromCells(*entry)
		if old, replaces := t.Replaced(*entry); replaces {
			switch now := successor(old, t.Catalogued, people); {
			case now == nil:
			case entry.isContradicted(old, *now, t.Links[entry.ID]):
				entry.OldID = "" // both count, until a curator says which is right
			default:
				entry.follow(old, *now)
			}
		} else if now, replaces := after.Replaced(*entry); replaces { // the catalogue has come to name them too
			entry.takeRoles(now)
			entry.AuthorityID = cmp.Or(entry.AuthorityID, now.AuthorityID)
			entry.BirthYear = cmp.Or(entry.BirthYear, now.BirthYear)
			if entry.DeathYear == 0 {
				entry.takeLaterYears(now)
			}
		}
		if now, replaces := after.Replaced(*entry); replaces && isFromCells { // a cell overrules no catalogue
			entry.takeLaterYears(now)
		}
	}
	t.Catalogued = people
}

// takeRoles leaves the entry counting if either did. Someone with no role counts.
func (c *Contributor) takeRoles(other Contributor) {
	if len(c.Roles) == 0 || len(other.Roles) == 0 {
		c.Roles = nil
	} else {
		c.Roles = Distinct(slices.Concat(c.Roles, other.Roles))
	}
}

func (c *Contributor) takeLaterYears(other Contributor) {
	if max(other.DeathYear, other.AliveYear) > max(c.DeathYear, c.AliveYear) {
		c.Dates = other.Dates
		c.DeathYear = other.DeathYear
		c.AliveYear = other.AliveYear
		c.DeathConfirmed = other.DeathConfirmed
	}
}

// successor finds an entry among the new ones: by its id or, since dates are part of most ids, by its name.
func successor(old Contributor, before, after []Contributor) *Contributor {
	if i := slices.IndexFunc(after, func(c Contributor) bool { return c.ID == old.ID || c.OldID == old.ID }); i >= 0 {
		return &after[i]
	}
	var found *Contributor
	for i, c := range after {
		isSame := func(other Contributor) bool { return other.ID == c.ID }
		if c.Full == old.Full && !slices.ContainsFunc(before, isSame) {
			if found != nil {
				return nil
			}
			found = &after[i]
		}
	}
	return found
}

// isContradicted reports whether a curator took a name for one person, and the catalogue
// has since given it the id or the birth of another.
func (c *Contributor) isContradicted(old, now Contributor, link Link) bool {
	if c.ID == old.ID || now.ID == old.ID || now.ID == c.ID {
		return false
	}
	return c.AuthorityID != "" && !slices.Contains([]string{"", old.AuthorityID, c.AuthorityID}, now.AuthorityID) ||
		!slices.Contains([]int{0, old.BirthYear, c.BirthYear, link.BirthYear}, now.BirthYear)
}

func (c *Contributor) follow(old, now Contributor) {
	if c.ID != old.ID && now.OldID != old.ID {
		c.OldID = now.ID
	}
	follow(&c.ID, old.ID, now.ID)
	follow(&c.AuthorityID, old.AuthorityID, now.AuthorityID)
	follow(&c.Full, old.Full, now.Full)
	follow(&c.Family, old.Family, now.Family)
	follow(&c.Given, old.Given, now.Given)
	follow(&c.TermsOfAddress, old.TermsOfAddress, now.TermsOfAddress)
	follow(&c.Dates, old.Dates, now.Dates)
	follow(&c.BirthYear, old.BirthYear, now.BirthYear)
	follow(&c.DeathYear, old.DeathYear, now.DeathYear)
	follow(&c.AliveYear, old.AliveYear, now.AliveYear)
	follow(&c.BirthConfirmed, old.BirthConfirmed, now.BirthConfirmed)
	follow(&c.DeathConfirmed, old.DeathConfirmed, now.DeathConfirmed)
	if slices.Equal(c.Roles, old.Roles) {
		c.Roles = clone(now.Roles)
	}
}

func follow[T comparable](field *T, old, now T) {
	if *field == old {
		*field = now
	}
}

// Curate returns the curator's entry for a contributor, making one from the catalogue's if need be.
// It is nil if the title has no such contributor, and valid until the next call.
func (t *Title) Curate(id string) *Contributor {
	hasID := func(c Contributor) bool { return c.ID == id }
	if i := slices.IndexFunc(t.Curated, hasID); i >= 0 {
		return &t.Curated[i]
	}
	var entry *Contributor
	for _, c := range t.Catalogued {
		switch {
		case !hasID(c) || t.IsReplaced(c):
		case entry == nil:
			entry = &cloneContributors([]Contributor{c})[0]
			entry.FromBibliography = false
			entry.OldID = ""
		default: // the one entry replaces all with its id, so it must not lose their years or roles
			entry.DeathYear = max(entry.DeathYear, c.DeathYear)
			entry.AliveYear = max(entry.AliveYear, c.AliveYear)
			entry.BirthYear = max(entry.BirthYear, c.BirthYear)
			entry.takeRoles(c)
		}
	}
	if entry == nil {
		return nil
	}
	t.Curated = append(t.Curated, *entry)
	return &t.Curated[len(t.Curated)-1]
}
