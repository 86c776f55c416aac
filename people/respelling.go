package people

import (
	"cmp"
	"slices"

	"volno/authority"
	"volno/catalogue/names"
	"volno/index"
	"volno/workflow"
)

// keepFindings is for a name that the catalogue now gives otherwise, and so under another id. The title would
// lose a block, or a death that a curator found, with the old record. So that stays among its contributors.
func (b *Batch) keepFindings(t *index.Draft) {
	stored := t.Recorded()
	if len(stored.Catalogued) == 0 || slices.EqualFunc(t.Catalogued, stored.Catalogued, index.Contributor.Equal) {
		return
	}
	before, _ := stored.Contributors()
	creditsBefore, _ := stored.Credits()
	now, _ := t.Contributors()
	creditsNow, _ := t.Credits()
	curated := slices.Clone(t.Curated)
	for i, old := range before {
		if old.Removed || hasID(t.Catalogued, old.ID) {
			continue
		}
		for _, credit := range creditsByRecord(creditsBefore[i]) {
			entry := entryFor(old, &credit)
			// The rules still read the record of someone whom it would replace, and it would hide their years.
			if _, hides := t.Replaced(entry); hides {
				continue
			}
			for j, c := range now {
				if c.ID != entry.ID && MayHoldRights(&c) && haveLikeNames(&old, &c) &&
					b.losesFinding(&credit, &creditsNow[j]) {
					curated = keep(curated, entry, c.Roles)
				}
			}
		}
	}
	if !slices.EqualFunc(curated, t.Curated, index.Contributor.Equal) {
		t.Curated = curated
		t.Reason = cmp.Or(t.Reason, index.ReasonRespelt.String())
		b.Link(t.Title)
	}
}

// keep adds an entry unless it is there. If it does not count, it takes the roles of its new spelling, which does.
func keep(curated []index.Contributor, entry index.Contributor, roles []string) []index.Contributor {
	if !hasID(curated, entry.ID) {
		curated = append(curated, entry)
	}
	for i, c := range curated {
		if c.ID == entry.ID && !MayHoldRights(&c) {
			curated[i].Roles = roles
		}
	}
	return curated
}

func hasID(contributors []index.Contributor, id string) bool {
	return slices.ContainsFunc(contributors, func(c index.Contributor) bool { return c.ID == id })
}

// creditsByRecord sets apart the record under KAPP's id, which only the catalogue's own entry leads to.
func creditsByRecord(credit index.Credit) []index.Credit {
	if credit.FormerID == "" {
		return []index.Credit{credit}
	}
	former := index.Credit{PersonID: credit.FormerID, IsBare: workflow.IsOnlyAName(credit.FormerID)}
	credit.FormerID = ""
	return []index.Credit{credit, former}
}

// losesFinding reports whether a credit's records have a block, or a year that a curator gave them by typing it or
// by a link or a merge, that does not pass to another credit. It is not enough that the other has the same by
// itself: the library may drop its dates again, and a curator may undo what they entered there.
func (b *Batch) losesFinding(old, now *index.Credit) bool {
	had := b.lifeInRecords(old)
	var has workflow.Life
	if slices.ContainsFunc(b.recordsOf(old), func(id string) bool { return slices.Contains(b.recordsOf(now), id) }) {
		has = b.lifeInRecords(now)
	}
	if had.Block.By != "" && has.Block.By == "" {
		return true
	}
	isJoined := old.Link.By == index.ByCurator || b.standingFor(old.PersonID) != old.PersonID
	if isJoined && had.Firm().Year > has.Firm().Year && had.Firm() != had.Birth {
		return true
	}
	death := workflow.Rules{}.Life(now, 0, b.Facts).Death.Year
	return has.Death.Source != workflow.FromCurator && slices.ContainsFunc(b.recordsOf(old), func(id string) bool {
		record := b.Facts(id)
		if record == nil || !record.IsEdited && !record.DeathByCurator {
			return false
		}
		isNamesakes := old.IsBare && death != 0 && death != record.DeathYear
		return record.DeathYear > has.Death.Year && !isNamesakes
	})
}

// lifeInRecords leaves out the title's own years, which the library may correct.
func (b *Batch) lifeInRecords(c *index.Credit) workflow.Life {
	return workflow.Rules{}.Life(
		&index.Credit{PersonID: c.PersonID, KnownAs: c.KnownAs, IsBare: c.IsBare, Link: c.Link}, 0, b.Facts)
}

// recordsOf returns the ids of the records that stand for a credit.
func (b *Batch) recordsOf(c *index.Credit) []string {
	return index.Distinct([]string{b.standingFor(c.PersonID), b.standingFor(c.KnownAs)})
}

// entryFor has no years, which would pass for a curator's and hide those of the record.
func entryFor(c index.Contributor, credit *index.Credit) index.Contributor {
	entry := index.Contributor{ID: credit.PersonID, Full: NameOf(&c), Dates: c.Dates, Roles: c.Roles}
	if entry.ID == c.ID {
		entry.AuthorityID = cmp.Or(c.AuthorityID, credit.KnownAs)
	}
	entry.Identified = !credit.IsBare && entry.AuthorityID == ""
	return entry
}

// isRespelt reports whether two entries have like names, and no year or id tells them apart.
func isRespelt(old, now *index.Contributor) bool {
	return (old.AuthorityID == "" || now.AuthorityID == "" || old.AuthorityID == now.AuthorityID) &&
		!disagrees(now, authority.Life{Birth: old.BirthYear, Death: old.DeathYear}) && haveLikeNames(old, now)
}

// haveLikeNames allows for initials, a missing given name and one typo.
func haveLikeNames(a, b *index.Contributor) bool {
	nameA := names.Parse(NameOf(a))
	nameB := names.Parse(NameOf(b))
	return names.FitLoosely(nameA, nameB) || nameA.Key() != "" && names.Differ(nameA, nameB).Typos <= 1
}
