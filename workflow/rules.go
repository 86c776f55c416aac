// Package workflow holds the copyright rules: pure functions from a title, its people
// and a year to a decision with its reason. It does no I/O and has no clock.
package workflow

import (
	"time"

	"volno/index"
)

// Rules are the terms, in years.
type Rules struct {
	// PublicYear is how long after its issue a work of unknown authorship is presumed free.
	PublicYear int
	// OnsiteYear is how long after its issue a work stays closed, whoever wrote it.
	OnsiteYear int
	// AuthorDeadEnoughYear is the term of copyright.
	AuthorDeadEnoughYear int
	// UncheckedYear stands for PublicYear while nothing is known of someone whom the title names.
	UncheckedYear int
	// LifespanYears is how long someone with no known death is taken to have lived. Zero makes no guess.
	LifespanYears int
}

// DefaultRules are the terms of Czech law and practice.
var DefaultRules = Rules{
	PublicYear: 110, OnsiteYear: 50, AuthorDeadEnoughYear: 70, UncheckedYear: 125, LifespanYears: 100,
}

// A term runs to 31 December, so the first free year is one further on.
func (r Rules) term() int       { return r.AuthorDeadEnoughYear + 1 }
func (r Rules) onsiteTerm() int { return r.OnsiteYear + 1 }

// People returns the record of a person, or nil if there is none. A nil People has no records.
type People func(id string) *index.PersonFacts

// Situation is all that a judgement depends on besides the title.
type Situation struct {
	Year int
	// Zone is where years begin. Nil means UTC.
	Zone   *time.Location
	People People
	// PartWaiting says, of a parent, that one of its parts is TO_CONTROL.
	PartWaiting bool
	// Blocking are the ids of those whom a curator is blocking, which overrules a decision made in spite of them.
	Blocking []string
	// Unblocking are the ids of those whose block a curator is lifting, so that it is not missing by accident.
	Unblocking []string
}

// At returns the situation at an instant, in that instant's zone.
func At(now time.Time, people People) Situation {
	return Situation{Year: now.Year(), Zone: now.Location(), People: people}
}

func (s Situation) yearOf(instant time.Time) int {
	if s.Zone == nil {
		return instant.UTC().Year()
	}
	return instant.In(s.Zone).Year()
}
