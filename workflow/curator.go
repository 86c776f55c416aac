package workflow

import (
	"errors"
	"fmt"
	"slices"

	"volno/i18n"
	"volno/index"
)

// CuratorStates are the states that a curator can give a title.
var CuratorStates = []index.State{
	index.ControlledPublic, index.ControlledWithoutRights, index.ControlledUnknownPublic,
	index.ControlledPrivate, index.ControlledUnknown, index.ControlledBlocked,
}

// Why a curator's decision is refused.
var (
	ErrParent          = i18n.Errorf("a set or periodical follows its parts: decide those instead")
	ErrNotCuratorState = errors.New("not a state that a curator can give")
)

// CheckCuratorState returns an error unless a curator can give this state.
func CheckCuratorState(state index.State) error {
	if !slices.Contains(CuratorStates, state) {
		return fmt.Errorf("%q is %w; use one of %v", state, ErrNotCuratorState, CuratorStates)
	}
	return nil
}

// Decide records a curator's decision with the years that it was made under, so that the curator is not asked again.
func (r Rules) Decide(t *index.Draft, state index.State, reason string, people People) error {
	if err := CheckCuratorState(state); err != nil {
		return err
	}
	if t.IsParent() {
		return ErrParent
	}
	release := r.Release(t.Inputs(), people)
	if t.Damage == "" {
		t.ReleaseYear = release.Year
	}
	enter(t, state, reason)
	t.ForgetTakedowns()
	t.Decision = &index.Decision{
		State: state, User: t.Action().User, Reason: reason, Date: t.StateDate,
		ReleaseYear: release.Year, FirmYear: release.lastKnown(), Despite: overridden(state, t.History),
	}
	t.Finish()
	return nil
}

// Standing returns the decision that holds for a title, or that a block or a review has set aside.
func (r Rules) Standing(t *index.Title) index.Decision { return r.standingOf(t, t.Inputs()).Decision }

// IsDecided reports whether a state is one that the rules would not give by themselves.
func IsDecided(state index.State) bool {
	return !IsAutomatic(state) && state != index.ParentOpen && state != index.ParentClosed
}

// HandBack ends a curator's decision. The next Update gives the title its automatic state.
func (r Rules) HandBack(t *index.Draft, people People) error {
	past := r.standingOf(t.Recorded(), t.Inputs())
	isBlocked := slices.ContainsFunc(past.Blocked, func(id string) bool {
		_, block := people.find(id)
		return block.By != ""
	})
	switch {
	case t.Damage != "":
		return index.ErrDamaged
	case !IsDecided(t.CurrentState()):
	case t.IsParent():
		enter(t, index.ParentClosed, Reason{Ground: NoPartWaiting}.String())
	case isBlocked && IsAutomatic(past.State): // the rules have it, and block it
	default:
		t.State = index.Imported
	}
	return nil
}
