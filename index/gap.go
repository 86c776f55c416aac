package index

import (
	"slices"
	"strings"
)

// Verdict is what a title's state and licences mean for the libraries that hold it.
type Verdict int

const (
	// NoVerdict is that of a parent, of a title that is not judged yet, and of an open state with no public.
	NoVerdict Verdict = iota
	VerdictOpen
	// VerdictClosed is by a curator, or after Volno or KAPP had opened the title.
	VerdictClosed
	// VerdictNotOpened is closed or waiting by the rules alone. A library may have permission to show it.
	VerdictNotOpened
)

// The states in which a title is open, closed by a curator, and closed by the rules. A title
// gets to a review from a curator's closing, or by losing public.
var (
	OpenStates   = []State{NoncontrolledPublic, ControlledPublic, ControlledWithoutRights, ControlledUnknownPublic}
	ClosedStates = []State{ControlledPrivate, ControlledUnknown, ControlledBlocked, ControlledByContract, ForReview}
	RuledStates  = []State{NoncontrolledPrivate, ToControl}
)

// Verdict is open only if both the state and the licence say so, since KAPP's curators can set each alone.
func (t *Title) Verdict() Verdict {
	hasOpenState := slices.Contains(OpenStates, t.State)
	switch {
	case t.IsParent():
		return NoVerdict
	case hasOpenState && t.IsPublic():
		return VerdictOpen
	case hasOpenState && t.wasGivenPublicInKAPP():
		return NoVerdict
	case slices.Contains(ClosedStates, t.State), t.Withdrawn && !t.IsPublic(),
		hasOpenState && slices.Contains(t.AssignedLicenses, LicenseOnsite):
		return VerdictClosed
	case !slices.Contains(RuledStates, t.State):
		return NoVerdict
	case !t.IsPublic() && t.WasEverPublic():
		return VerdictClosed
	default:
		return VerdictNotOpened
	}
}

// wasGivenPublicInKAPP reports whether a curator chose public with the title's state. KAPP's pages put that choice
// into the history, and leave AssignedLicenses as they were, so an onsite there is not the curator's.
func (t *Title) wasGivenPublicInKAPP() bool {
	for _, entry := range slices.Backward(t.History) {
		_, changesState := entry.Change(FieldState)
		switch {
		case entry.Source == SourceBlock && !changesState: // it only repeats the decision
		case entry.Source != "" && Effects([]HistoryEntry{entry})[0] == Closed:
			return false
		case entry.SetsState():
			return entry.State == t.State && slices.Contains(entry.ChosenLicenses, LicensePublic)
		}
	}
	return false
}

// Gap is how a title in a library differs from its verdict.
type Gap string

const (
	NoGap   Gap = ""
	ToOpen  Gap = "open"
	ToClose Gap = "close"
	// Disputed is open there with VerdictNotOpened, or closed there by someone else. A curator settles it.
	Disputed Gap = "disagree"
	// ToCheck is none of those, but the licences may differ otherwise: it has one that is
	// named for the library, or is open and still has onsite, or a change is on its way.
	ToCheck Gap = "check"
)

// Gaps lists every gap.
var Gaps = []Gap{ToOpen, ToClose, Disputed, ToCheck}

// Gap compares the title's verdict with what a library was last seen to grant.
func (t *Title) Gap(library string) Gap {
	a := t.Access(library)
	verdict := t.Verdict()
	isNamed := func(license string) bool { return IsNamedFor(license, library) }
	switch {
	case a.Gone || !slices.Contains(t.Libraries, library):
		return NoGap
	case verdict == VerdictOpen && !a.IsPublic() && t.IsClosedBy(library), verdict == VerdictNotOpened && a.IsPublic():
		return Disputed
	case verdict == VerdictOpen && !a.IsPublic():
		return ToOpen
	case verdict == VerdictClosed && a.IsPublic(), t.WasOpenedAsBook() && slices.Contains(a.Own, LicensePublic):
		return ToClose
	case len(a.Sent) > 0, verdict == VerdictOpen && slices.Contains(a.Own, LicenseOnsite),
		slices.ContainsFunc(t.AssignedLicenses, isNamed), slices.ContainsFunc(t.LibraryLicenses[library], isNamed):
		return ToCheck
	default:
		return NoGap
	}
}

// IsDisputed reports whether any library disagrees with the title's verdict.
func (t *Title) IsDisputed() bool {
	return slices.ContainsFunc(t.Libraries, func(library string) bool { return t.Gap(library) == Disputed })
}

// WasOpenedAsBook reports whether the title is a parent that Volno or KAPP opened before it was known as one.
func (t *Title) WasOpenedAsBook() bool { return t.Withdrawn && t.IsParent() }

// IsNamedFor reports whether a licence is spelt <acronym>_<name>, in any letter case.
// An acronym may itself hold an underscore, so the name is not simply split.
func IsNamedFor(license, acronym string) bool {
	n := len(acronym)
	return n > 0 && len(license) > n && license[n] == '_' && strings.EqualFold(license[:n], acronym)
}
