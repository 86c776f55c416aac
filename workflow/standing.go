package workflow

import (
	"slices"

	"volno/index"
)

// standing is the decision that holds for a title apart from blocks and reviews. For
// a title in an automatic state, only its State matters.
type standing struct {
	index.Decision
	isBlockedByRules bool
	// overridesBlock says that the decision was made in spite of every block that the title's people have.
	overridesBlock bool
	// renamed has the ids that KAPP's pages have since given blocked people on this title.
	renamed map[string]string
}

// storedStanding takes the stored state at its face, for want of the history.
func storedStanding(t *index.Inputs) standing {
	return standing{Decision: index.Decision{State: t.CurrentState(), Date: t.StateDate, ReleaseYear: t.ReleaseYear}}
}

// needsHistory reports whether storedStanding may lead to another state than the history would.
// Labels tell where the rules have set a decision aside, so that few titles need it.
func needsHistory(t *index.Inputs, release *Release, year int) bool {
	state := t.CurrentState()
	switch {
	case IsAutomatic(state) || t.IsParent() || !slices.Contains(index.States, state):
		return false
	case state == index.ControlledBlocked: // also with a block, which the decision that was set aside may override
		return slices.Contains(t.Labels, BlockLabel)
	case release.Block.By != "":
		return true
	case state == index.ForReview:
		return !release.Due(year) || slices.Contains(t.Labels, ContradictionLabel)
	default:
		return isReviewedOnEvidence(state) && release.isProtected(year)
	}
}

// standingOf reads the history. The title may have changed since its last entry, and is then in.
func (r Rules) standingOf(t *index.Title, in *index.Inputs) standing {
	past := storedStanding(in)
	if IsAutomatic(past.State) {
		return past
	}
	past.User = t.StateUser
	past.Reason = t.StateReason

	last := lastSettingState(t.History)
	if last >= 0 && t.History[last].State != past.State { // another program set the state, and left no entry
		last = -1
	}
	var recorded *index.Decision
	if last >= 0 {
		recorded = t.History[last].Decision
	}
	switch {
	case recorded != nil:
		past.Decision = *recorded
		past.isBlockedByRules = len(recorded.Blocked) > 0
		past.renamed = idsFromKAPP(t, recorded.Blocked)
		return past
	case isReviewedWhenDue(past.State):
		past.ReleaseYear = r.storedYear(t)
	case isReviewedOnEvidence(past.State):
		past.FirmYear = r.presumedKnown(t, last)
	case past.State == index.ForReview && last >= 0:
		if earlier, found := decisionBefore(t.History, last); found {
			past.Decision = earlier
		}
	}
	past.Despite = overridden(past.State, t.History)
	return past
}

func lastSettingState(history []index.HistoryEntry) int {
	for i := range slices.Backward(history) {
		if history[i].SetsState() {
			return i
		}
	}
	return -1
}

// decisionBefore finds the decision that KAPP or 0.1.0 sent to review. A review that a person asked for has none.
func decisionBefore(history []index.HistoryEntry, review int) (index.Decision, bool) {
	i := lastSettingState(history[:review])
	if user := history[review].User; i < 0 || user != index.UpdaterUser && user != index.ImporterUser {
		return index.Decision{}, false
	}
	entry := history[i]
	decision := index.Decision{State: entry.State, User: entry.User, Reason: entry.Reason, Date: entry.Date}
	return decision, isReviewedWhenDue(entry.State)
}

// wasEarly reports whether the curator decided before the title was due, by the release year they saw or by today's.
func (past *standing) wasEarly(release *Release, s Situation) bool {
	return past.Date.IsZero() || past.ReleaseYear == 0 || s.yearOf(past.Date) < max(past.ReleaseYear, release.Year)
}

// presumedKnown returns the latest year that the maker of a decision is taken to have had, if it was
// made in KAPP or 0.1.0: the title's own record then, a death that the stored release year
// reflects, and any year that a review has put before them. The decision's entry is -1 if there is none.
func (r Rules) presumedKnown(t *index.Title, entry int) (known int) {
	own := ownRecord(t)
	known = r.reflectedDeath(own.Inputs())
	for i, e := range slices.Backward(t.History) {
		if e.Decision != nil {
			known = max(known, e.Decision.Contradiction)
		}
		if i > entry && (entry >= 0 || e.Date.After(t.StateDate)) {
			for _, change := range slices.Backward(e.Changes) {
				own.Revert(change)
			}
		}
	}
	return max(known, r.Release(own.Inputs(), nil).Firm)
}

// reflectedDeath returns the title's death year if its stored release year was worked out from it, or else zero.
func (r Rules) reflectedDeath(in *index.Inputs) int {
	with := r.Release(in, nil)
	in.DeathYear = 0
	without := r.Release(in, nil)
	decides := with.Year == with.FromDeath || with.Year != without.Year
	// A dump of KAPP's Solr reads a year early, and what 0.1.0 wrote to Solr a year late: see storedYear.
	years := []int{with.FromDeath - 1, with.FromDeath, with.Year - 1, with.Year}
	if in.ReleaseYear != without.Year && in.ReleaseYear != after(with.Issued, r.PublicYear) {
		years = append(years, with.Year+1)
	}
	if decides && slices.Contains(years, in.ReleaseYear) {
		return with.Death
	}
	return 0
}
