package feed

import (
	"context"
	"slices"

	"volno/index"
)

var (
	waitingStates = []index.State{index.ToControl, index.ForReview}
	// curatorsClosings are the states in which a curator keeps a title closed.
	curatorsClosings = slices.DeleteFunc(slices.Clone(index.ClosedStates), func(state index.State) bool {
		return slices.Contains(waitingStates, state)
	})
)

// mayBeClosing selects the titles for which closings.has may hold.
func mayBeClosing(library string) []index.Filter {
	return []index.Filter{
		{Withdrawn: true},
		{States: curatorsClosings},
		{States: waitingStates, Licenses: []string{index.LicenseOnsite}},
		{ToCloseIn: library},
	}
}

// closings tells the titles that Kramerius must hear of, whatever their state and that of
// their set: those that a curator closed, and those that have lost public.
type closings struct {
	library string
	// werePublic holds those that only their history shows to have lost it.
	werePublic map[string]bool
	// takenDown holds the open titles that someone closed in the library, and no curator has decided since.
	takenDown map[string]bool
	// openedInKAPP holds those whose onsite is left over from before a curator opened them in KAPP's pages.
	openedInKAPP map[string]bool
}

// findClosings reads the histories of the titles that were taken down, and of those that KAPP may
// have closed, since it leaves no mark. isAlwaysSent spares that for the titles that are sent in any case.
func (s *server) findClosings(
	ctx context.Context, library string, titles []*index.Listing, isAlwaysSent func(*index.Listing) bool,
) (closings, error) {
	c := closings{library, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	var doubtful []string
	for _, t := range titles {
		if c.mayBeTakenDown(t) || isOpenWithOnsite(t) || !isAlwaysSent(t) && c.mayHaveLostPublic(t) {
			doubtful = append(doubtful, t.PID)
		}
	}
	if len(doubtful) == 0 {
		return c, nil
	}
	whole, err := s.Index.Titles().Get(ctx, doubtful)
	for pid, t := range whole {
		c.werePublic[pid] = t.WasEverPublic()
		c.takenDown[pid] = t.IsClosedBy(library)
		c.openedInKAPP[pid] = slices.Contains(index.OpenStates, t.State) && t.Verdict() == index.NoVerdict
	}
	return c, err
}

func (c closings) mayBeTakenDown(t *index.Listing) bool {
	return len(t.LibraryNotes) > 0 &&
		slices.Contains(t.LibraryNotes, index.Note(c.library, index.NoteClosed, string(t.State)))
}

func (c closings) mayHaveLostPublic(t *index.Listing) bool {
	if hasLicense(t, index.LicensePublic) || c.has(t) {
		return false
	}
	return t.State == index.ForReview && hasLicense(t, index.LicenseOnsite) || t.Grant(c.library).IsPublic()
}

func (c closings) has(t *index.Listing) bool {
	switch {
	case slices.Contains(curatorsClosings, t.State):
		return true
	case hasLicense(t, index.LicensePublic) || c.openedInKAPP[t.PID]:
		return false
	case t.Withdrawn || c.werePublic[t.PID]:
		return true
	case t.State == index.ForReview:
		return hasLicense(t, index.LicenseOnsite) && t.Grant(c.library).IsPublic()
	default: // the rules give it onsite only in the place of public
		return t.State == index.ToControl && hasLicense(t, index.LicenseOnsite)
	}
}

// document returns a book or a part as it is sent. It reports false for one that is not decided:
// Kramerius would take its want of both public and onsite for an order to remove them.
func (c closings) document(t *index.Listing) (document, bool) {
	isPublic := hasLicense(t, index.LicensePublic)
	switch {
	case t.IsParent || t.State == index.Imported || c.openedInKAPP[t.PID]:
		return document{}, false
	case c.has(t) && slices.Contains(curatorsClosings, t.State) && !isPublic:
		return documentOf(t, t.AssignedLicenses)
	case c.has(t):
		return documentOf(t, index.With(index.Without(t.AssignedLicenses, index.LicensePublic), index.LicenseOnsite))
	case isPublic && slices.Contains(index.OpenStates, t.State) && !c.takenDown[t.PID],
		!isPublic && hasLicense(t, index.LicenseOnsite):
		return documentOf(t, t.AssignedLicenses)
	default:
		return document{}, false
	}
}

// withoutOnsiteIfBoth is for the licences of a title that must lose public. Kramerius does nothing about one that
// has both and is to keep onsite, so that is taken too: no licence is better than public for a protected title.
func (c closings) withoutOnsiteIfBoth(t *index.Listing, licenses []string) []string {
	grant := t.Grant(c.library)
	if slices.Contains(grant.Own, index.LicensePublic) && slices.Contains(grant.Licenses(), index.LicenseOnsite) {
		return array(index.Without(licenses, index.LicenseOnsite))
	}
	return licenses
}

func isOpenWithOnsite(t *index.Listing) bool {
	return !hasLicense(t, index.LicensePublic) && hasLicense(t, index.LicenseOnsite) &&
		slices.Contains(index.OpenStates, t.State)
}

func waits(t *index.Listing) bool { return slices.Contains(waitingStates, t.State) }

func hasLicense(t *index.Listing, license string) bool {
	return slices.Contains(t.AssignedLicenses, license)
}
