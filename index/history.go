package index

import (
	"slices"
	"time"
)

// HistoryEntry says who changed a title, when, through what and why. One that another
// program or Volno 0.1.0 wrote has no Source, Action or Changes.
type HistoryEntry struct {
	// Date is zero if the entry has none that can be read.
	Date time.Time
	// State is the title's state after the change.
	State  State
	User   string
	Reason string
	// StateReason is why the rules set that state, where Reason is someone else's.
	StateReason string
	Source      Source
	Action      string
	Changes     []Change
	// Decision is set where a curator decides, and where the rules set a decision aside or restore it.
	Decision *Decision

	// Verbatim is the stored text of an entry that Volno would spell differently.
	Verbatim string
	// ChosenLicenses are those that a curator chose with the state in KAPP's pages. They are read from Verbatim.
	ChosenLicenses []string
}

// Decision is a curator's, with what it was made under.
type Decision struct {
	// State is an automatic one only where a block set it aside.
	State        State
	User, Reason string
	Date         time.Time
	ReleaseYear  int
	// FirmYear is the latest death, or year of someone's life, that the curator had.
	FirmYear int
	// Contradiction is the later one for which the rules sent the decision to review.
	Contradiction int
	// Blocked are the ids of the people for whom the rules blocked the title.
	Blocked []string
	// Despite are the ids of those for whom it was blocked when the curator decided. It overrides no other block.
	Despite []string
}

// SetsState reports whether the entry gave the title its state, or confirmed it.
func (e *HistoryEntry) SetsState() bool {
	_, changed := e.Change(FieldState)
	return changed || e.Decision != nil || e.Source == "" && e.State != ""
}

// Change returns the entry's first change of a field.
func (e *HistoryEntry) Change(field Field) (Change, bool) {
	i := slices.IndexFunc(e.Changes, func(c Change) bool { return c.Field == field })
	if i < 0 {
		return Change{}, false
	}
	return e.Changes[i], true
}

// Effect is what an entry did to the licence public.
type Effect string

const (
	NoEffect Effect = ""
	Opened   Effect = "opened"
	Closed   Effect = "closed"
)

// EffectOf compares two states of being public.
func EffectOf(wasPublic, isPublic bool) Effect {
	switch {
	case isPublic && !wasPublic:
		return Opened
	case wasPublic && !isPublic:
		return Closed
	default:
		return NoEffect
	}
}

// Effects returns the effect of each entry of a history. Where an entry does not list
// its changes, that follows from its state and the one before.
func Effects(history []HistoryEntry) []Effect {
	effects := make([]Effect, len(history))
	var last State
	for i, entry := range history {
		if change, found := entry.Change(FieldLicenses); found {
			from, _ := change.From.([]string)
			to, _ := change.To.([]string)
			effects[i] = EffectOf(slices.Contains(from, LicensePublic), slices.Contains(to, LicensePublic))
		} else if entry.Source == "" && entry.State != "" {
			effects[i] = EffectOf(last.License() == LicensePublic, entry.State.License() == LicensePublic)
		}
		if entry.State != "" {
			last = entry.State
		}
	}
	return effects
}

// Event is an entry of some title's history.
type Event struct {
	PID string
	// Title is the title's DisplayTitle.
	Title  string
	Effect Effect
	HistoryEntry
}

// The names under which Volno itself, like KAPP, makes changes.
const (
	UpdaterUser   = "Updater"
	ImporterUser  = "importer"
	PublisherUser = "Publisher"
)

// OwnUsers lists those names.
var OwnUsers = []string{UpdaterUser, ImporterUser, PublisherUser}

// EventFilter selects events. All its set fields must hold.
type EventFilter struct {
	// Since is included, and Until is not.
	Since, Until time.Time
	User         string
	Action       string
	// ByPeople leaves out the entries of Volno's own users.
	ByPeople bool
	// Effects and Sources mean any of them.
	Effects []Effect
	Sources []Source
	// Latest, if set, selects only so many of the newest, and puts the newest first.
	Latest int
}

// Earliest returns a time that no selected event is before, or zero. It allows for a clock that was set back.
func (f EventFilter) Earliest() time.Time {
	if start := actionStart(f.Action); !start.IsZero() && start.Add(-time.Hour).After(f.Since) {
		return start.Add(-time.Hour)
	}
	return f.Since
}

// Selects reports whether an event passes the filter.
func (f EventFilter) Selects(e *Event) bool {
	return (f.Since.IsZero() || !e.Date.Before(f.Since)) &&
		(f.Until.IsZero() || !e.Date.IsZero() && e.Date.Before(f.Until)) &&
		(f.User == "" || f.User == e.User) &&
		(!f.ByPeople || !slices.Contains(OwnUsers, e.User)) &&
		(f.Action == "" || f.Action == e.Action) &&
		(len(f.Sources) == 0 || slices.Contains(f.Sources, e.Source)) &&
		(len(f.Effects) == 0 || slices.Contains(f.Effects, e.Effect))
}
