package people

import (
	"cmp"
	"maps"
	"slices"

	"volno/authority"
	"volno/catalogue/names"
	"volno/index"
	"volno/workflow"
)

// keepFindings is for a title that would lose a block, or a death that a curator found, with
// a record that it no longer leads to. That record stays among its contributors.
func (b *Batch) keepFindings(t *index.Draft) {
	curated := b.withFormerLinks(t, b.withOldSpellings(t))
	if !slices.EqualFunc(curated, t.Curated, index.Contributor.Equal) {
		t.Curated = curated
		t.Reason = cmp.Or(t.Reason, index.ReasonRespelt.String())
		b.Link(t.Title)
	}
}

// withOldSpellings returns the curators' entries, and one for each name that the
// catalogue now gives otherwise, and so under another id, if it would lose a finding.
func (b *Batch) withOldSpellings(t *index.Draft) []index.Contributor {
	stored := t.Recorded()
	if !isRecatalogued(t) {
		stored = t.Title // a curator may have given the new spelling rights
	}
	before, _ := stored.Contributors()
	now, _ := t.Contributors()
	var creditsBefore, creditsNow []index.Credit
	curated := slices.Clone(t.Curated)
	for i, old := range before {
		isAlike := func(c index.Contributor) bool { return c.ID != old.ID && haveLikeNames(&old, &c) }
		isStillRemoved := old.Removed && hasID(t.Curated, old.ID)
		if hasID(t.Catalogued, old.ID) || isStillRemoved || !slices.ContainsFunc(now, isAlike) {
			continue
		}
		if creditsNow == nil {
			creditsBefore = b.linkedCredits(stored)
			creditsNow = b.linkedCredits(t.Title)
		}
		for _, credit := range creditsByRecord(creditsBefore[i]) {
			entry := entryFor(old, &credit)
			// The rules still read the record of someone whom it would replace, and it would hide their years.
			if _, hides := t.Replaced(entry); hides {
				continue
			}
			for j, c := range now {
				if c.ID != entry.ID && isAlike(c) && b.losesFinding(&credit, &creditsNow[j]) {
					curated = keep(curated, entry, &c)
				}
			}
		}
	}
	return curated
}

// withFormerLinks is withOldSpellings for a contributor who stays, but whom the national files now link
// to someone else or to nobody. A curator who corrects the entry, or refuses the link, means to be rid of it.
func (b *Batch) withFormerLinks(t *index.Draft, curated []index.Contributor) []index.Contributor {
	stored := t.Recorded()
	if len(stored.Links) == 0 || maps.Equal(stored.Links, t.Links) {
		return curated
	}
	if !isRecatalogued(t) && !slices.EqualFunc(stored.Curated, t.Curated, index.Contributor.Equal) {
		return curated
	}
	now, _ := t.Contributors()
	credits, _ := t.Credits()
	for i, c := range now {
		had := stored.Links[c.ID]
		isCurators := had.By == index.ByCurator || t.Links[c.ID].By == index.ByCurator || b.isRefused(&c, had.ID)
		if !had.IsFirm() || isCurators || hasID(now, had.ID) {
			continue
		}
		if b.losesFinding(&index.Credit{PersonID: had.ID}, &credits[i]) {
			curated = keep(curated, index.Contributor{ID: had.ID, AuthorityID: had.ID, Full: NameOf(&c)}, &c)
		}
	}
	return curated
}

func isRecatalogued(t *index.Draft) bool {
	return !slices.EqualFunc(t.Catalogued, t.Recorded().Catalogued, index.Contributor.Equal)
}

// followNewRights is for someone who held no rights by the catalogue, and now
// does. A curator who gave them another role with none did not overrule that.
func followNewRights(t *index.Draft) {
	stored := t.Recorded()
	if len(t.Curated) == 0 || len(t.Curated) != len(stored.Curated) || !isRecatalogued(t) {
		return
	}
	for i, entry := range t.Curated { // a harvest leaves each entry in its place
		old, wasNamed := stored.Replaced(stored.Curated[i])
		now, isNamed := t.Replaced(entry)
		if wasNamed && isNamed && !MayHoldRights(&old) && MayHoldRights(&now) && !MayHoldRights(&entry) {
			t.Curated[i].Roles = now.Roles
		}
	}
}

// linkedCredits also links those who do not count, for whom a title stores no link.
func (b *Batch) linkedCredits(t *index.Title) []index.Credit {
	b.readSources([]*index.Title{t})
	linked := *t
	linked.Links = map[string]index.Link{}
	contributors, _ := t.Contributors()
	for _, c := range contributors {
		if linked.Links[c.ID] = t.Links[c.ID]; !MayHoldRights(&c) {
			linked.Links[c.ID] = b.linkOf(t, &c)
		}
	}
	credits, _ := linked.Credits()
	return credits
}

// associatedName is the role of an old record whose new spelling does not count. It holds no rights.
const associatedName = "asn"

// keep adds an entry unless it is there. If its new spelling counts and it does not, it takes their roles.
func keep(curated []index.Contributor, entry index.Contributor, respelt *index.Contributor) []index.Contributor {
	if !hasID(curated, entry.ID) {
		entry.Roles = []string{associatedName}
		curated = append(curated, entry)
	}
	for i, c := range curated {
		if c.ID == entry.ID && !MayHoldRights(&c) && MayHoldRights(respelt) {
			curated[i].Roles = respelt.Roles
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
	entry := index.Contributor{ID: credit.PersonID, Full: NameOf(&c), Dates: c.Dates}
	if entry.ID == c.ID {
		entry.AuthorityID = cmp.Or(c.AuthorityID, credit.KnownAs)
	}
	entry.Identified = !credit.IsBare && entry.AuthorityID == ""
	return entry
}

// isRespelt reports whether two entries have like names, and no year or id tells them apart.
func isRespelt(old *index.Contributor, life authority.Life, now *index.Contributor) bool {
	return (old.AuthorityID == "" || now.AuthorityID == "" || old.AuthorityID == now.AuthorityID) &&
		!disagrees(now, life) && haveLikeNames(old, now)
}

// haveLikeNames allows for initials, a missing given name and one typo.
func haveLikeNames(a, b *index.Contributor) bool {
	nameA := names.Parse(NameOf(a))
	nameB := names.Parse(NameOf(b))
	return names.FitLoosely(nameA, nameB) || nameA.Key() != "" && names.Differ(nameA, nameB).Typos <= 1
}
