package backup

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"volno/i18n"
	"volno/index"
	"volno/workflow"
)

// resolveTitle gives a title its archived state as a change like any other, but opens none that was closed since.
func (m *merge) resolveTitle(stored, archived *index.Record) *index.Record {
	switch {
	case stored == nil:
		return archived
	case archived == nil, index.IsUnreadable(archived.Damage) && m.isWhole(stored):
		return m.keep(stored)
	case isSameTitle(stored, archived):
		return archived
	case m.staysClosed(&stored.Title, &archived.Title):
		return m.leaveClosed(stored, archived)
	}
	given := *archived
	// Its parts stay, and would inherit a licence.
	given.IsHierarchical = archived.IsHierarchical || stored.IsHierarchical
	return index.ReplaceRecord(m.action, stored, &given)
}

func (m *merge) isWhole(stored *index.Record) bool {
	return !m.isDamaged && !index.IsUnreadable(stored.Damage)
}

// isOpen also asks the state, since a damaged index may have lost the licence.
func isOpen(t *index.Title) bool { return t.IsPublic() || t.State.License() == index.LicensePublic }

// isClosingDecision reports the states in which a curator, or the block of a person, keeps a title closed.
func isClosingDecision(state index.State) bool {
	return !workflow.IsAutomatic(state) && state.License() == index.LicenseOnsite
}

// staysClosed reports whether the archived state would undo a later closing, at once or through the rules.
func (m *merge) staysClosed(stored, archived *index.Title) bool {
	switch {
	case stored.IsParent() && archived.IsPublic() && !stored.IsPublic():
		return true
	case m.approveOpenings || isOpen(stored) || stored.StateDate.Before(archived.StateDate):
		return false
	case stored.State == index.ControlledBlocked: // any other state lets a contract give it a licence
		return archived.State != stored.State || archived.IsPublic()
	case isClosingDecision(stored.State):
		return archived.IsPublic() || workflow.IsAutomatic(archived.CurrentState())
	default:
		return archived.IsPublic() && (stored.WasEverPublic() || stored.State == index.ForReview)
	}
}

// leaveClosed keeps the stored title. One that the rules closed goes to a curator, since
// the cause may be in a person's record, which the restore takes back.
func (m *merge) leaveClosed(stored, archived *index.Record) *index.Record {
	if !m.isWhole(stored) {
		given := *archived
		given.IsHierarchical = archived.IsHierarchical || stored.IsHierarchical
		given.State = stored.State
		given.StateUser = stored.StateUser
		given.StateReason = stored.StateReason
		others := index.Without(archived.AssignedLicenses, index.LicensePublic)
		given.AssignedLicenses = index.With(others, index.LicenseOnsite)
		stored = index.ReplaceRecord(m.action, stored, &given)
	}
	if isClosingDecision(stored.State) || stored.IsParent() {
		return stored
	}
	return m.withhold(stored, index.ForReview, index.ReasonClosedSinceBackup)
}

// keep is for a title that the archive lacks. Deleting it would lose work, and tell Kramerius nothing. It
// was not open when the backup was made, so it closes until the rules, or a curator if one had a hand in it, open it.
func (m *merge) keep(stored *index.Record) *index.Record {
	isAutomatic := workflow.IsAutomatic(stored.CurrentState())
	switch {
	case !isOpen(&stored.Title):
		if isAutomatic && !stored.IsParent() && !m.approveOpenings && m.losesFinding(&stored.Title) {
			return m.withhold(stored, index.ForReview, index.ReasonNotInBackup)
		}
		return stored
	case stored.IsParent() || isAutomatic && len(stored.ModifiedBy) == 0 && m.isWhole(stored):
		return m.withhold(stored, index.ToControl, index.ReasonNotInBackup)
	default:
		return m.withhold(stored, index.ForReview, index.ReasonNotInBackup)
	}
}

func (m *merge) withhold(stored *index.Record, state index.State, reason i18n.Message) *index.Record {
	if stored.State == state && stored.StateReason == reason.String() && !stored.IsPublic() { // by an earlier run
		return stored
	}
	draft := index.NewDraft(&stored.Title, m.action)
	workflow.Withhold(draft, state, reason.String())
	return &index.Record{Title: *draft.Finish(), MODS: stored.MODS, Extra: stored.Extra}
}

func (m *merge) losesFinding(t *index.Title) bool {
	credits, _ := t.Credits() // a title whose people cannot be read does not open
	return slices.ContainsFunc(credits, func(c index.Credit) bool {
		return m.losingFindings[c.PersonID] || m.losingFindings[c.KnownAs] || m.losingFindings[c.FormerID]
	})
}

func hasFinding(p *index.PersonFacts) bool {
	return p.BirthByCurator || p.DeathByCurator || p.MergedInto != ""
}

func (m *merge) findLosingFindings(ctx context.Context) error {
	var mu sync.Mutex
	m.losingFindings = map[string]bool{}
	return m.tolerate(ctx, m.current.ScanPersonFacts(ctx, func(page []*index.PersonFacts) error {
		page = slices.DeleteFunc(page, func(p *index.PersonFacts) bool { return !hasFinding(p) })
		ids := make([]string, len(page))
		for i, p := range page {
			ids[i] = p.ID
		}
		archived, err := m.archived.People().Get(ctx, ids)
		mu.Lock()
		defer mu.Unlock()
		for _, p := range page {
			if archived[p.ID] == nil || *archived[p.ID].Facts() != *p {
				m.losingFindings[p.ID] = true
			}
		}
		return err
	}))
}

// resolvePerson takes back what curators have entered since the backup, except a block.
func (m *merge) resolvePerson(stored, archived *index.Person) *index.Person {
	var given *index.Person
	switch {
	case stored == nil, archived != nil && isSamePerson(stored, archived):
		return archived
	case archived != nil:
		given = archived.Clone()
	default:
		given = withoutFindings(stored)
	}
	if !m.approveOpenings {
		given.BlockedBy = cmp.Or(given.BlockedBy, stored.BlockedBy)
	}
	return index.ReplacePerson(m.action, stored, given)
}

// withoutFindings is for a record that was made after the backup.
func withoutFindings(stored *index.Person) *index.Person {
	p := stored.Clone()
	if p.BirthByCurator {
		p.BirthYear = 0
		p.BirthConfirmed = false
		p.BirthByCurator = false
	}
	if p.DeathByCurator {
		p.DeathYear = 0
		p.DeathConfirmed = false
		p.DeathByCurator = false
	}
	p.BlockedBy = ""
	p.MergedInto = ""
	p.Merged = nil
	p.Refused = nil
	return p
}

func (m *merge) resolveContract(stored, archived *index.Contract) *index.Contract {
	return cmp.Or(archived, stored)
}

func (m *merge) countTitle(stored, archived, result *index.Record) {
	c := &m.changes
	switch {
	case stored == nil:
		c.Added++
		return
	case archived == nil:
		c.Kept++
	case m.staysClosed(&stored.Title, &archived.Title):
		c.LeftClosed.add(stored.PID)
	}
	if len(result.History) > len(stored.History) {
		c.Changed++
	}
	switch index.EffectOf(stored.IsPublic(), result.IsPublic()) {
	case index.Opened:
		c.Opened++
	case index.Closed:
		c.Closed++
	}
}

func (m *merge) countPerson(stored, archived, result *index.Person) {
	if stored != nil && len(result.History) > len(stored.History) &&
		result.History[len(result.History)-1].Action == m.action.ID {
		m.changes.People++
	}
	if result.BlockedBy != "" && (archived == nil || archived.BlockedBy == "") {
		m.changes.LeftBlocked.add(result.ID)
	}
}

func (m *merge) countContract(stored, archived, result *index.Contract) {
	switch {
	case archived == nil:
		m.keptContracts.add(stored.Filename)
	case stored != nil && !isSameContract(stored, result):
		m.changes.Contracts++
	}
}
