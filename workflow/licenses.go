package workflow

import (
	"slices"
	"time"

	"volno/index"
)

// enter moves a title to a state and gives it that state's licence.
func enter(t *index.Title, state index.State, user, reason string, now time.Time) {
	heldPublic := slices.Contains(t.AssignedLicenses, index.LicensePublic)
	switch {
	case state == index.ForReview:
	case state == index.ToControl && heldPublic:
		assign(t, index.LicenseOnsite) // so that Kramerius is told to close it
	default:
		assign(t, LicenseOf(state))
	}
	if !slices.Contains(t.AssignedLicenses, index.LicensePublic) && (heldPublic || wasPublic(t)) {
		reason = index.WithdrawnMark + reason
	}
	t.SetState(state, user, reason, now)
}

// assign leaves the title with license, which may be none, and without the other of the two.
func assign(t *index.Title, license string) {
	for _, candidate := range []string{index.LicensePublic, index.LicenseOnsite} {
		if candidate == license {
			t.AssignedLicenses = index.With(t.AssignedLicenses, candidate)
		} else {
			t.AssignedLicenses = index.Without(t.AssignedLicenses, candidate)
		}
	}
}

// wasPublic looks further back, since Kramerius may not have polled between two transitions.
func wasPublic(t *index.Title) bool {
	return t.IsWithdrawn() || slices.ContainsFunc(t.History(), func(entry index.HistoryEntry) bool {
		return LicenseOf(entry.State) == index.LicensePublic
	})
}

// LicenseOf returns the licence that comes with a state, if any.
func LicenseOf(state index.State) string {
	switch state {
	case index.NoncontrolledPublic, index.ControlledPublic, index.ControlledWithoutRights, index.ControlledUnknownPublic:
		return index.LicensePublic
	case index.NoncontrolledPrivate, index.ControlledPrivate, index.ControlledUnknown, index.ControlledBlocked:
		return index.LicenseOnsite
	default:
		return ""
	}
}
