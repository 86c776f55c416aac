// Package workflow holds the copyright rules: pure functions from a title and
// a year to a decision with its reason. It does no I/O and has no clock.
package workflow

import (
	"volno/index"
)

// Rules are the three terms, in years.
type Rules struct {
	// PublicYear is how long after its issue a work of unknown authorship is presumed free.
	PublicYear int
	// OnsiteYear is how long after its issue a work stays closed, whoever wrote it.
	OnsiteYear int
	// AuthorDeadEnoughYear is the term of copyright.
	AuthorDeadEnoughYear int
}

// DefaultRules are the terms of Czech law and practice.
var DefaultRules = Rules{PublicYear: 110, OnsiteYear: 50, AuthorDeadEnoughYear: 70}

// Rule names where a release year starts from.
type Rule string

const (
	Volume    Rule = "volume"
	Official  Rule = "official"
	Anonymous Rule = "anonymous"
	Author    Rule = "author"
	Presumed  Rule = "presumed"
)

// EarliestYear is the first year that is not taken for a typo or a misreading.
const EarliestYear = 1000

// Release is the first year in which a title may be open, and how it came
// about. A year of zero is unknown, or does not apply.
type Release struct {
	Rule Rule
	Year int

	// The inputs.
	Issued, Death, Catalogued int
	// The years that follow from each input. Year is the latest of them.
	FromIssued, FromDeath, FromCatalogue int

	Contributors []index.Contributor
	// Unreadable is why the contributors could not be read.
	Unreadable error
}

// Due reports whether the title may be open in year.
func (r Release) Due(year int) bool { return r.Year != 0 && r.Year <= year }

// Release works out the title's release year, whatever its state.
func (r Rules) Release(t *index.Title) Release {
	release := Release{Issued: known(t.IssuedYear), Death: known(t.DeathYear)}
	if t.CorrectedYear > 0 {
		release.Issued = known(t.CorrectedYear)
	}
	release.Contributors, release.Unreadable = t.Contributors()
	for i := range release.Contributors {
		if person := &release.Contributors[i]; Counts(person) {
			release.Catalogued = max(release.Catalogued, person.DeathYear, person.AliveYear)
		}
	}

	var wait int
	release.Rule, wait = r.rule(t, release.Death)
	release.FromIssued = after(release.Issued, wait)
	if release.Rule != Official {
		release.FromDeath = after(release.Death, r.term())
		release.FromCatalogue = after(release.Catalogued, r.term())
	}
	if release.Unreadable == nil && (release.Issued != 0 || release.Rule == Author) {
		release.Year = max(release.FromIssued, release.FromDeath, release.FromCatalogue)
	}
	return release
}

// rule returns the first rule that applies, and the years it waits after the issue.
func (r Rules) rule(t *index.Title, death int) (rule Rule, wait int) {
	switch {
	case t.Model == index.PeriodicalVolume:
		return Volume, r.PublicYear
	case t.IsOfficial:
		return Official, 0
	case t.IsAnonymous || t.IsPseudonymous || t.IsCollective:
		return Anonymous, r.term()
	case death != 0:
		return Author, r.onsiteTerm()
	default:
		return Presumed, r.PublicYear
	}
}

// A term runs to 31 December, so the first free year is one further on.
func (r Rules) term() int       { return r.AuthorDeadEnoughYear + 1 }
func (r Rules) onsiteTerm() int { return r.OnsiteYear + 1 }

// OnlyNeedsConfirming reports whether the catalogue gives a death for everyone
// who counts, and the title would be due in year if a curator confirmed the last.
func (r Rules) OnlyNeedsConfirming(release Release, year int) bool {
	if release.Rule != Presumed || release.Unreadable != nil || release.Due(year) {
		return false
	}
	counted := 0
	for i := range release.Contributors {
		if person := &release.Contributors[i]; Counts(person) {
			if counted++; person.DeathYear == 0 {
				return false
			}
		}
	}
	return counted > 0 && max(release.FromCatalogue, after(release.Issued, r.onsiteTerm())) <= year
}

func known(year int) int {
	if year < EarliestYear {
		return 0
	}
	return year
}

func after(year, wait int) int {
	if year == 0 {
		return 0
	}
	return year + wait
}
