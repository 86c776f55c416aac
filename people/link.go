package people

import (
	"cmp"
	"slices"
	"strings"

	"volno/authority"
	"volno/catalogue/dates"
	"volno/catalogue/mods"
	"volno/index"
	"volno/workflow"
)

// Link brings a title in line with the authority file and the bibliography: its Links, and
// the people whom its record leaves out. What comes from a file that is not loaded stays.
func (b *Batch) Link(t *index.Title) {
	if _, err := t.Contributors(); err != nil || t.IsParent() || t.Damage != "" {
		return
	}
	b.readSources([]*index.Title{t})
	if b.hasBooks {
		b.addFromBibliography(t)
	}
	if links := b.linksOf(t); b.err == nil {
		t.Links = links
	}
}

// Relink is Link for a title that is about to be written or judged. It keeps what curators found
// out about people whom the catalogue respells, and withdraws a confirmation that no longer holds.
func (b *Batch) Relink(t *index.Draft, rules workflow.Rules) {
	if t.Damage != "" { // it can only be closed
		return
	}
	followNewRights(t)
	b.Link(t.Title)
	b.keepFindings(t)
	b.checkConfirmation(t, rules)
}

// NeedsLink reports whether an authority file may know more than the title's links say.
func NeedsLink(t *index.Inputs, persons workflow.People) bool {
	issued := workflow.Issued(t.IssuedYear, t.CorrectedYear)
	for i := range t.Credits {
		if c := &t.Credits[i]; workflow.MayHoldRights(c) && needsLink(c, issued, persons) {
			return !t.IsParent()
		}
	}
	return false
}

func needsLink(c *index.Credit, issued int, persons workflow.People) bool {
	link := &c.Link
	if !link.Checked || link.Namesakes.Issued != issued && link.Namesakes != (index.Namesakes{}) {
		return true
	}
	stated := c.KnownAs // KAPP's pages can give a contributor, or their record, an id
	if record := persons(c.PersonID); record != nil && !c.IsBare {
		stated = cmp.Or(record.LinkedTo, stated)
	}
	if stated == "" || link.IsFirm() && stated == link.ID {
		return false
	}
	_, isID := mods.NKID(stated)
	return isID
}

// MayHoldRights is workflow.MayHoldRights for a contributor.
func MayHoldRights(c *index.Contributor) bool {
	return workflow.MayHoldRights(&index.Credit{Roles: c.Roles, Removed: c.Removed})
}

// linksOf returns the links of those who count.
func (b *Batch) linksOf(t *index.Title) (links map[string]index.Link) {
	if t.IsParent() {
		return nil
	}
	contributors, _ := t.Contributors()
	for i := range contributors {
		c := &contributors[i]
		if _, done := links[c.ID]; done || !MayHoldRights(c) {
			continue
		}
		if link := b.linkOf(t, c); link.By != "" {
			if links == nil {
				links = make(map[string]index.Link, len(contributors))
			}
			links[c.ID] = link
		}
	}
	return links
}

func (b *Batch) linkOf(t *index.Title, c *index.Contributor) index.Link {
	original, _ := t.Replaced(*c)
	stored := cmp.Or(t.Links[c.ID], t.Links[original.ID]) // a curator may just have given them another id
	id, by := b.statedID(c)
	switch {
	case by == "":
	case original.AuthorityID != c.AuthorityID:
		by = index.ByCurator
	case b.lives[c.AuthorityID].ID == id: // also where the file has merged the two, and no curator
		by = index.ByID
	}
	var listed dates.Life
	if id == "" || c.FromBibliography && by == index.ByID {
		id, listed = b.bibliographyID(t, c)
		by = index.ByBibliography
	}
	if life := b.lives[id]; life.ID != "" {
		return firmLink(by, life)
	}

	var link index.Link
	switch isListed := by == index.ByBibliography && id != ""; {
	case by == index.ByCurator:
		link = index.Link{By: by, ID: id, Checked: b.hasPeople}
	case isListed && (listed != dates.Life{} || !b.hasPeople):
		link = index.Link{By: by, ID: id, BirthYear: listed.Birth, DeathYear: listed.Death, AliveYear: listed.Alive}
	case b.hasPeople:
		link = b.linkByName(c, original, workflow.Issued(t.IssuedYear, t.CorrectedYear))
	}
	if !b.hasPeople {
		return b.keptWithoutFile(stored, link, c)
	}
	// A record that has left the file is no correction of it.
	isGone := stored.IsFirm() && stored.Checked && b.lives[stored.ID].ID == ""
	if isGone && link.By != index.ByYears && b.stillHolds(stored, link, c) {
		return stored
	}
	return link
}

// keptWithoutFile returns what a process that cannot look anyone up keeps of a link that another made.
func (b *Batch) keptWithoutFile(stored, stated index.Link, c *index.Contributor) index.Link {
	guess := index.Namesakes{LatestYear: stored.Namesakes.LatestYear, LatestBirth: stored.Namesakes.LatestBirth}
	switch {
	case !stored.Checked:
	case stated.By == index.ByCurator && stored.By == index.ByName && stored.ID == stated.ID:
		stored.By = stated.By // the namesake was accepted
		stored.Namesakes = index.Namesakes{}
		return stored
	case b.stillHolds(stored, stated, c):
		return stored
	case stored.DeathYear == 0:
		guess.LatestYear = max(guess.LatestYear, stored.AliveYear)
		guess.LatestBirth = max(guess.LatestBirth, stored.BirthYear)
	default:
		guess.LatestYear = max(guess.LatestYear, stored.DeathYear)
	}
	// The years of whoever it was go on delaying the title, until a process with the file links it again.
	if stated.Namesakes = guess; guess != (index.Namesakes{}) {
		stated.By = cmp.Or(stated.By, index.ByName)
	}
	return stated
}

// stillHolds reports whether a stored link is of the person whom the contributor now stands for.
func (b *Batch) stillHolds(stored, stated index.Link, c *index.Contributor) bool {
	if stored.By == index.ByCurator || stated.By == index.ByCurator {
		return stored.ID == stated.ID || stored.ID != "" && stored.ID == b.standingFor(stated.ID)
	}
	return !b.isRefused(c, stored.ID)
}

func firmLink(by index.LinkKind, life authority.Life) index.Link {
	return index.Link{
		By: by, Checked: true, ID: life.ID, BirthYear: life.Birth, DeathYear: life.Death, AliveYear: life.Alive,
	}
}

// statedID returns the NK id that the contributor's entry or their record gives. Only a curator makes those differ.
func (b *Batch) statedID(c *index.Contributor) (id string, by index.LinkKind) {
	id, _ = mods.NKID(c.AuthorityID)
	if record := b.recordOf(c); record != nil && record.AuthorityID != c.AuthorityID && !c.IsBare() {
		linked, _ := mods.NKID(record.AuthorityID)
		if linked != "" && linked != id && (id == "" || id == c.ID) {
			return linked, index.ByCurator
		}
	}
	if id == "" || b.isRefused(c, id) {
		return "", ""
	}
	return id, index.ByID
}

// recordOf returns the record that stands for a contributor, or nil.
func (b *Batch) recordOf(c *index.Contributor) *index.Person { return b.records[b.standingFor(c.ID)] }

// standingFor follows an id through the records that it is merged into.
func (b *Batch) standingFor(id string) string {
	for range workflow.MaxMerges {
		record := b.records[id]
		if record == nil || b.records[record.MergedInto] == nil {
			break
		}
		id = record.MergedInto
	}
	return id
}

// refusedFor returns the authority records that curators found to be of someone else than the contributor.
func (b *Batch) refusedFor(c *index.Contributor) (ids []string) {
	for _, record := range [...]*index.Person{b.records[c.ID], b.recordOf(c)} {
		if record != nil {
			ids = append(ids, record.Refused...)
		}
	}
	return ids
}

// isRefused also holds for the record into which the authority file has merged a refused one.
func (b *Batch) isRefused(c *index.Contributor, id string) bool {
	return id != "" && slices.ContainsFunc(b.refusedFor(c), func(refused string) bool {
		return refused == id || b.lives[refused].ID == id
	})
}

// NameOf returns a contributor's name as the authority file would have it.
func NameOf(c *index.Contributor) string {
	name := c.Full
	if c.Family != "" && c.Given != "" {
		name = cmp.Or(name, strings.TrimSuffix(c.Family, ",")+", "+c.Given)
	}
	return cmp.Or(name, c.Family, c.Given)
}
