package people

import (
	"slices"

	"volno/authority"
	"volno/index"
	"volno/workflow"
)

// checkConfirmation holds a confirmed death to what it was given on: that everyone who counts is known to be dead.
// It does not ask what has changed, since other programs change a title's people and leave no entry.
func (b *Batch) checkConfirmation(t *index.Draft, rules workflow.Rules) {
	if stored := t.Recorded(); t.DeathYear == stored.DeathYear && t.IsConfirmed() == stored.IsConfirmed() {
		t.CorrectConfirmedLabel()
	}
	if !t.IsConfirmed() {
		return
	}
	uncovered, anyoneCounts := b.withoutDeath(t.Title, rules)
	contributors, _ := t.Contributors()
	hasRecord := func(c index.Contributor) bool { return MayHoldRights(&c) && b.Record(c.ID) != nil }
	source := t.Action().Source // none where an update is foretold
	if (source == "" || source.IsAutomatic()) && anyoneCounts && !slices.ContainsFunc(contributors, hasRecord) {
		return // nobody can be looked at, as while an index is being imported
	}
	if (len(uncovered) > 0 || !anyoneCounts) && b.opensSoonerByDeath(t.Inputs(), rules) {
		t.SetDeath(0, false)
		t.Reason = index.WithdrawalReason(t.Reason, uncovered)
	}
}

// opensSoonerByDeath is false where the title's last death only delays it.
func (b *Batch) opensSoonerByDeath(in *index.Inputs, rules workflow.Rules) bool {
	with := rules.Release(in, b.Facts).Year
	in.DeathYear = 0
	without := rules.Release(in, b.Facts).Year
	return with != 0 && (without == 0 || with < without)
}

// withoutDeath returns the names of those who count and have no firm death. A respelt name
// has that of its old record, unless the catalogue has another name which that fits too.
func (b *Batch) withoutDeath(t *index.Title, rules workflow.Rules) (found []string, anyoneCounts bool) {
	contributors, _ := t.Contributors()
	credits, _ := t.Credits()
	lives := make([]authority.Life, len(credits))
	for i := range credits {
		life := rules.Life(&credits[i], 0, b.Facts)
		lives[i] = authority.Life{Birth: life.Birth.Year, Death: life.Death.Year}
	}
	respelt := map[string]bool{}
	for i, old := range contributors {
		if _, isNamed := t.Replaced(old); isNamed || lives[i].Death == 0 || !MayHoldRights(&old) {
			continue
		}
		var fitting []string
		for j, c := range contributors {
			if c.BirthYear = lives[j].Birth; hasID(t.Catalogued, c.ID) && isRespelt(&old, lives[i], &c) {
				fitting = index.With(fitting, c.ID)
			}
		}
		if len(fitting) == 1 {
			respelt[fitting[0]] = true
		}
	}
	for i, c := range contributors {
		anyoneCounts = anyoneCounts || MayHoldRights(&c)
		if MayHoldRights(&c) && lives[i].Death == 0 && !respelt[c.ID] {
			found = index.With(found, c.Name())
		}
	}
	return found, anyoneCounts
}
