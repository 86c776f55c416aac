package workflow

import (
	"slices"

	"volno/index"
)

// Ground is the row of the rules that gave a title its state.
type Ground string

const (
	// Kept: no row applies, as to most decisions of curators.
	Kept         Ground = "kept"
	UnknownState Ground = "unknown state"

	PartWaiting   Ground = "a part waits for a curator"
	NoPartWaiting Ground = "no part waits for a curator"
	OtherModel    Ground = "other model"
	DecidedEarly  Ground = "decided before it was due"
	Contradicted  Ground = "protected by a year that the curator did not have"
	ReviewEnded   Ground = "the cause of the review is gone"
	Blocked       Ground = "someone who counts is blocked"
	Unblocked     Ground = "the block is lifted"
	Due           Ground = "due"
	NoReleaseYear Ground = "no release year"
	WorthResearch Ground = "old enough to research"
	NotDue        Ground = "not due"

	// deathEntered is in the reasons that 0.1.0 stored.
	deathEntered Ground = "a death year awaits a decision"
)

// grounds are those of transitions.
var grounds = []Ground{
	PartWaiting, NoPartWaiting, OtherModel, DecidedEarly, Contradicted, ReviewEnded, Blocked, Unblocked,
	Due, NoReleaseYear, WorthResearch, NotDue, deathEntered,
}

// AutomaticModels are those that open by themselves. The first is none.
var AutomaticModels = []string{"", index.Monograph, index.MonographUnit, index.PeriodicalVolume}

// IsAutomatic reports whether the rules, and not a curator, own a title in this state.
func IsAutomatic(state index.State) bool {
	switch state {
	case index.Imported, index.ToControl, index.NoncontrolledPrivate, index.NoncontrolledPublic:
		return true
	}
	return false
}

// isReviewedWhenDue and isReviewedOnEvidence tell the decisions that come back to a curator.
func isReviewedWhenDue(state index.State) bool {
	return state == index.ControlledPrivate || state == index.ControlledUnknown || state == index.ControlledByContract
}

func isReviewedOnEvidence(state index.State) bool {
	return state == index.ControlledPublic || state == index.ControlledUnknownPublic
}

// nextState returns the state that a title with this release should have.
func (r Rules) nextState(t *index.Inputs, release *Release, past *standing, s Situation) (index.State, Ground) {
	state := t.CurrentState()
	switch {
	case !slices.Contains(index.States, state):
		return state, UnknownState
	case t.IsParent():
		return parentState(state, s.PartWaiting)
	case past.isBlockedByRules && len(past.Blocked) > 0:
		return state, Blocked
	case release.Block.By != "" && state != index.ControlledBlocked && !past.overridesBlock:
		return index.ControlledBlocked, Blocked
	}
	next, ground := r.unblockedState(t, release, past, s)
	switch {
	case IsAutomatic(next) || next == state || ground == DecidedEarly || ground == Contradicted:
		return next, ground
	case past.isBlockedByRules:
		return next, Unblocked
	default:
		return next, ReviewEnded
	}
}

// unblockedState starts from the decision that a block or a review set aside, if there is one.
func (r Rules) unblockedState(t *index.Inputs, release *Release, past *standing, s Situation) (index.State, Ground) {
	state := past.State
	switch {
	case !slices.Contains(AutomaticModels, t.Model):
		if state == index.Imported || state == index.NoncontrolledPublic && !release.Due(s.Year) {
			return index.NoncontrolledPrivate, OtherModel
		}
		if t.State == index.ForReview {
			state = t.State
		}
		return state, OtherModel
	case IsAutomatic(state):
		return r.automaticState(state, release, s.Year)
	case isReviewedWhenDue(state) && release.Due(s.Year) && past.wasEarly(release, s):
		return index.ForReview, DecidedEarly
	case isReviewedOnEvidence(state) && release.isProtected(s.Year) && release.lastKnown() > past.FirmYear:
		return index.ForReview, Contradicted
	default:
		return state, Kept
	}
}

func parentState(state index.State, partWaiting bool) (index.State, Ground) {
	// The licence of a title that a curator opened would open every part.
	follows := IsAutomatic(state) || state == index.ParentOpen || state == index.ParentClosed ||
		state.License() == index.LicensePublic
	switch {
	case !follows:
		return state, Kept
	case partWaiting:
		return index.ParentOpen, PartWaiting
	default:
		return index.ParentClosed, NoPartWaiting
	}
}

func (r Rules) automaticState(state index.State, release *Release, year int) (index.State, Ground) {
	switch {
	case release.Due(year):
		return index.NoncontrolledPublic, Due
	case release.Year == 0 && state == index.NoncontrolledPrivate:
		return state, NoReleaseYear
	case release.Year == 0:
		return index.ToControl, NoReleaseYear
	case r.isWorthResearch(release, year):
		return index.ToControl, WorthResearch
	default:
		return index.NoncontrolledPrivate, NotDue
	}
}
