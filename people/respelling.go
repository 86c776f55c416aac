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
func (b *Batch) keepFindings(t *index.Draft, rules workflow.Rules) {
	stored := t.Recorded()
	if len(stored.Catalogued) == 0 || slices.EqualFunc(t.Catalogued, stored.Catalogued, index.Contributor.Equal) {
		return
	}
	before, _ := stored.Contributors()
	creditsBefore, _ := stored.Credits()
	now, _ := t.Contributors()
	creditsNow, _ := t.Credits()
	issued := workflow.Issued(t.IssuedYear, t.CorrectedYear)
	var kept []index.Contributor
	for i, old := range before {
		if !MayHoldRights(&old) || hasID(now, old.ID) || hasID(t.Catalogued, old.ID) {
			continue
		}
		for _, credit := range creditsByRecord(creditsBefore[i]) {
			entry := entryFor(old, &credit)
			// The rules still read the record of someone whom it would replace, and it would hide their years.
			if _, hides := t.Replaced(entry); hides || hasID(now, entry.ID) || hasID(kept, entry.ID) {
				continue
			}
			for j, c := range now {
				if MayHoldRights(&c) && haveLikeNames(&old, &c) &&
					b.losesFinding(&credit, rules.Life(&creditsNow[j], issued, b.Facts)) {
					kept = append(kept, entry)
					break
				}
			}
		}
	}
	if len(kept) > 0 {
		t.Curated = append(t.Curated, kept...)
		t.Reason = cmp.Or(t.Reason, index.ReasonRespelt.String())
		b.Link(t.Title)
	}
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

// losesFinding reports whether a life lacks a block of a credit's records, or a later
// year that a curator gave them: by typing it, or by a link or a merge.
func (b *Batch) losesFinding(old *index.Credit, now workflow.Life) bool {
	// Without the title's own years, which the library may correct.
	ofRecords := workflow.Rules{}.Life(
		&index.Credit{PersonID: old.PersonID, KnownAs: old.KnownAs, IsBare: old.IsBare, Link: old.Link}, 0, b.Facts)
	if ofRecords.Block.By != "" && now.Block.By == "" {
		return true
	}
	if now.Death.Source == workflow.FromCurator || old.IsBare && now.Death.Year != 0 { // that was only a namesake's
		return false
	}
	isJoined := old.Link.By == index.ByCurator || b.standingFor(old.PersonID) != old.PersonID
	if isJoined && ofRecords.Firm().Year > now.Firm().Year {
		return true
	}
	return slices.ContainsFunc([]string{old.PersonID, old.KnownAs}, func(id string) bool {
		record := b.Facts(b.standingFor(id))
		return record != nil && (record.IsEdited || record.DeathByCurator) && record.DeathYear > now.Firm().Year
	})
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
