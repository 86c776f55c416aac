package people

import (
	"slices"

	"volno/authority"
	"volno/catalogue/dates"
	"volno/catalogue/mods"
	"volno/catalogue/names"
	"volno/index"
)

// bibliographyOf returns the people whom the bibliography names under any of the title's numbers.
func (b *Batch) bibliographyOf(t *index.Title) (credits []authority.Credit) {
	for _, ccnb := range t.Identifiers["ccnb"] {
		credits = append(credits, b.books[ccnb]...)
	}
	return credits
}

func contributorOf(credit authority.Credit) index.Contributor {
	life := dates.ParseLife(credit.Dates)
	return index.Contributor{
		ID: mods.PersonID(credit.ID, credit.Name, credit.Dates), AuthorityID: credit.ID,
		Full: credit.Name, Dates: credit.Dates, Roles: credit.Roles, FromBibliography: true,
		BirthYear: life.Birth, DeathYear: life.Death, AliveYear: life.Alive,
		BirthConfirmed: life.Birth != 0, DeathConfirmed: life.Death != 0,
	}
}

// listedAs returns the one person of the bibliography who is a contributor, if it is clear who.
func listedAs(c *index.Contributor, credits []authority.Credit) (listed index.Contributor, found bool) {
	if len(credits) == 0 {
		return listed, false
	}
	name := names.Parse(NameOf(c))
	ownID, _ := mods.NKID(c.AuthorityID)
	best := names.None
	for _, credit := range credits {
		candidate := contributorOf(credit)
		if candidate.ID == c.ID || ownID != "" && credit.ID == ownID {
			return candidate, true
		}
		life := authority.Life{Birth: candidate.BirthYear, Death: candidate.DeathYear}
		if ownID != "" && credit.ID != "" || disagrees(c, life) {
			continue
		}
		switch match := names.Compare(name, names.Parse(credit.Name)); {
		case match > best:
			best = match
			listed = candidate
			found = true
		case match == best && candidate.ID != listed.ID:
			found = false
		}
	}
	return listed, found
}

// bibliographyID returns the id and the years that the bibliography has for a contributor, or had when it was loaded.
func (b *Batch) bibliographyID(t *index.Title, c *index.Contributor) (id string, life dates.Life) {
	if stored := t.Links[c.ID]; !b.hasBooks && stored.By == index.ByBibliography {
		id = stored.ID
		life = dates.Life{Birth: stored.BirthYear, Death: stored.DeathYear, Alive: stored.AliveYear}
	} else if listed, found := listedAs(c, b.bibliographyOf(t)); found {
		id = listed.AuthorityID
		life = dates.Life{Birth: listed.BirthYear, Death: listed.DeathYear, Alive: listed.AliveYear}
	}
	if b.isRefused(c, id) {
		return "", dates.Life{}
	}
	return id, life
}

// addFromBibliography replaces the people whom the bibliography adds to those of the title's record.
func (b *Batch) addFromBibliography(t *index.Title) {
	credits := b.bibliographyOf(t)
	catalogued := slices.DeleteFunc(slices.Clone(t.Catalogued), func(c index.Contributor) bool {
		return c.FromBibliography
	})
	var named []string
	for i := range catalogued {
		// They stay if they have more than the record's entry: rights, or years that they have no id to lend it by.
		listed, found := listedAs(&catalogued[i], credits)
		hasMore := MayHoldRights(&listed) && !MayHoldRights(&catalogued[i]) ||
			listed.AuthorityID == "" && listed.DeathYear > catalogued[i].DeathYear
		if found && !hasMore && !b.isLinkedToAnother(t, &catalogued[i], listed.AuthorityID) {
			named = append(named, listed.ID)
		}
	}
	for _, credit := range credits {
		if c := contributorOf(credit); c.ID != "" && !slices.Contains(named, c.ID) {
			named = append(named, c.ID)
			catalogued = append(catalogued, c)
			// With no years, which would outlast a correction of the bibliography.
			b.Add(&index.Person{ID: c.ID, AuthorityID: c.AuthorityID, Full: c.Full, Dates: c.Dates})
		}
	}
	if b.err == nil {
		t.ReplaceCatalogued(catalogued)
	}
}

// isLinkedToAnother reports whether a curator's entry takes a name for another person than the
// bibliography does. The curator may only have accepted a namesake, so both count until one is removed.
func (b *Batch) isLinkedToAnother(t *index.Title, c *index.Contributor, listedID string) bool {
	return listedID != "" && c.AuthorityID == "" && slices.ContainsFunc(t.Curated, func(entry index.Contributor) bool {
		original, _ := t.Replaced(entry)
		return original.ID == c.ID && entry.AuthorityID != "" && !b.isRefused(c, listedID) &&
			b.standingFor(entry.AuthorityID) != b.standingFor(listedID)
	})
}
