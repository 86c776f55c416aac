package people

import (
	"cmp"
	"slices"
	"strings"

	"volno/index"
	"volno/workflow"
)

// Relink is Link for a title that is about to be written or judged. Where a harvest or the bibliography has changed
// its people, it keeps curators' findings about them, and withdraws a confirmation that does not cover a new one.
func (b *Batch) Relink(t *index.Draft, rules workflow.Rules) {
	b.Link(t.Title)
	b.keepFindings(t)
	if entry := confirmingEntry(t); entry >= 0 {
		if uncovered := b.withoutDeath(t.Title, rules, b.addedSince(t, entry)); len(uncovered) > 0 {
			b.withdraw(t, rules, uncovered)
		}
	}
}

// Recheck withdraws a confirmation that does not cover everyone after a curator's correction, and reports whether so.
func (b *Batch) Recheck(t *index.Draft, rules workflow.Rules) (isWithdrawn bool) {
	if confirmingEntry(t) < 0 {
		return false
	}
	b.Link(t.Title)
	contributors, _ := t.Contributors()
	uncovered := b.withoutDeath(t.Title, rules, contributors)
	anyoneCounts := slices.ContainsFunc(contributors, func(c index.Contributor) bool { return MayHoldRights(&c) })
	return (len(uncovered) > 0 || !anyoneCounts) && b.withdraw(t, rules, uncovered)
}

// confirmingEntry returns the place in the history of the confirmation that gave the title its last death, or -1.
func confirmingEntry(t *index.Draft) int {
	isGivenBack := t.DeathYear != t.Recorded().DeathYear // in this write, which has no entry yet
	if t.DeathYear == 0 || isGivenBack && !givesYearBack(t.Action().Source) {
		return -1
	}
	for i, entry := range slices.Backward(t.History) {
		switch change, found := entry.Change(index.FieldDeathYear); {
		case !found, isGivenBack && change.To != t.DeathYear:
		case change.To != t.DeathYear: // it was typed in KAPP since, which leaves no entry
			return -1
		case strings.HasPrefix(entry.Reason, index.ReasonConfirmed.String()):
			return i
		case givesYearBack(entry.Source):
			isGivenBack = true
		default:
			return -1
		}
	}
	return -1
}

// givesYearBack reports whether the years that come through a source are earlier ones, and nobody's new finding.
func givesYearBack(source index.Source) bool {
	return source == index.SourceUndo || source == index.SourceRestore || source == index.SourceImport
}

// withoutDeath returns the names of those among some contributors who count and have no firm death.
func (b *Batch) withoutDeath(t *index.Title, rules workflow.Rules, some []index.Contributor) (found []string) {
	contributors, _ := t.Contributors()
	credits, _ := t.Credits()
	for i, c := range contributors {
		isAsked := slices.ContainsFunc(some, c.Equal) && MayHoldRights(&c)
		if isAsked && rules.Life(&credits[i], 0, b.Facts).Death.Year == 0 {
			found = index.With(found, c.Name())
		}
	}
	return found
}

// withdraw clears a confirmed death, which would else keep the title open on
// the strength of another person's life. One that only delays the title stays.
func (b *Batch) withdraw(t *index.Draft, rules workflow.Rules, uncovered []string) (isWithdrawn bool) {
	in := t.Inputs()
	with := rules.Release(in, b.Facts)
	in.DeathYear = 0
	without := rules.Release(in, b.Facts)
	if with.Year == 0 || without.Year != 0 && without.Year <= with.Year {
		return false
	}
	t.DeathYear = 0
	t.Reason = index.WithdrawalReason(t.Reason, uncovered)
	return true
}

// addedSince returns the catalogue's contributors who did not count at an entry of
// the history, under that or another spelling, and whom no curator has identified.
func (b *Batch) addedSince(t *index.Draft, entry int) []index.Contributor {
	contributors, err := t.Contributors()
	if err != nil {
		return nil
	}
	then := t.Recorded().Clone()
	for _, later := range slices.Backward(t.History[entry+1:]) {
		for _, change := range slices.Backward(later.Changes) {
			then.Revert(change)
		}
	}
	// An entry under the catalogue's id follows the catalogue, also to another role or to a namesake.
	follows := func(c index.Contributor) bool {
		original, _ := t.Replaced(c)
		return original.ID == c.ID
	}
	dealtWith := index.Title{Catalogued: t.Catalogued, Curated: slices.DeleteFunc(slices.Clone(t.Curated), follows)}
	seen := slices.Clone(dealtWith.Curated)
	contributorsThen, _ := then.Contributors()
	for _, c := range contributorsThen {
		if MayHoldRights(&c) && !dealtWith.IsReplaced(c) {
			seen = append(seen, c)
		}
	}
	for i, c := range seen { // an entry may leave out the year that tells its person from a namesake
		original, _ := then.Replaced(c)
		seen[i].BirthYear = cmp.Or(c.BirthYear, original.BirthYear)
	}
	// A name is respelt only if its old spelling has gone: beside it, it is a namesake's.
	gone := slices.DeleteFunc(slices.Clone(seen), func(c index.Contributor) bool {
		_, isNamed := t.Replaced(c)
		return isNamed
	})

	var added []index.Contributor
	for _, c := range contributors {
		isSeen := func(old index.Contributor) bool { return old.ID == c.ID || b.shareID(t, old, c) }
		if slices.ContainsFunc(seen, isSeen) {
			continue
		}
		if i := slices.IndexFunc(gone, func(old index.Contributor) bool { return isRespelt(&old, &c) }); i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		} else {
			added = append(added, c)
		}
	}
	return added
}

// shareID reports whether an id, a firm link or a merge shows two entries to be of one person.
func (b *Batch) shareID(t *index.Draft, old, now index.Contributor) bool {
	idsOf := func(c index.Contributor, link index.Link) []string {
		ids := []string{b.standingFor(c.ID), b.standingFor(c.AuthorityID)}
		if link.IsFirm() {
			ids = append(ids, b.standingFor(link.ID))
		}
		return index.Distinct(ids)
	}
	b.ReadRecords([]string{old.ID, old.AuthorityID})
	ids := idsOf(now, t.Links[now.ID])
	return len(index.MissingFrom(idsOf(old, t.Recorded().Links[old.ID]), ids)) < len(ids)
}
