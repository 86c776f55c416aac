package workflow

import (
	"slices"
	"strings"
	"time"

	"volno/index"
)

// SuspectLabel marks a title with no root title: "not from Kramerius, or has suspect data".
const SuspectLabel = "Kniha není z krameria, nebo má podezřelá data"

// The users under whose names the rules act.
const (
	UpdaterUser  = "Updater"
	ImporterUser = "importer"
)

// Situation is all that a judgement depends on besides the title.
type Situation struct {
	Year int
	// Zone is where years begin. Nil means UTC.
	Zone *time.Location
	// PartWaiting says, of a parent, that one of its parts is TO_CONTROL.
	PartWaiting bool
	// Contracts may be nil, and then no licence is added.
	Contracts *Contracts
}

// At returns the situation at an instant, in that instant's zone.
func At(now time.Time) Situation { return Situation{Year: now.Year(), Zone: now.Location()} }

func (s Situation) yearOf(instant time.Time) int {
	if s.Zone == nil {
		return instant.UTC().Year()
	}
	return instant.In(s.Zone).Year()
}

// Decision is what the rules want for one title.
type Decision struct {
	Release  Release
	From, To index.State
	Ground   Ground
	// NewLicenses come from contracts.
	NewLicenses []string

	wrongYear, needsLabel bool
}

// Judge applies every rule to a title. It changes nothing: see Apply.
func (r Rules) Judge(t *index.Title, s Situation) Decision {
	d := Decision{Release: r.Release(t), From: t.CurrentState(), NewLicenses: s.Contracts.newLicenses(t)}
	d.To, d.Ground = r.NextState(t, d.Release, s)
	d.wrongYear = t.ReleaseYear != d.Release.Year
	d.needsLabel = strings.TrimSpace(t.RootTitle) == "" && !slices.Contains(t.Labels, SuspectLabel)
	return d
}

// IsTransition reports whether the state changes.
func (d Decision) IsTransition() bool { return d.From != d.To }

// Changes reports whether Apply would change the title.
func (d Decision) Changes() bool {
	return d.IsTransition() || d.wrongYear || d.needsLabel || len(d.NewLicenses) > 0
}

// Apply writes the decision into the title it was made for.
func (d Decision) Apply(t *index.Title, user string, now time.Time) {
	t.ReleaseYear = d.Release.Year
	if d.needsLabel {
		t.Labels = index.With(t.Labels, SuspectLabel)
	}
	for _, license := range d.NewLicenses {
		t.AssignedLicenses = index.With(t.AssignedLicenses, license)
		t.StateDate, t.LastModified = now, now // Kramerius polls by state_date
	}
	if d.IsTransition() {
		enter(t, d.To, user, d.Reason(), now)
	}
}
