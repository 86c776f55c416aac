package index

import (
	"reflect"
	"slices"
	"time"
)

// Filter selects titles. All its set fields must hold, and a list means any of
// its values, however many; an empty list is not set. Every value is text,
// never query syntax.
type Filter struct {
	// Words must all occur in the title, root title, authors, notes or year of issue, with or
	// without diacritics; or they are a pid or an identifier.
	Words string
	// RootPIDs selects these titles' parts, and those of them that are their own root.
	RootPIDs []string
	NotPID   string
	// PersonIDs selects the titles that have a Credit with one as its PersonID or KnownAs.
	PersonIDs []string
	// MayHidePeople selects the titles in which PersonIDs can miss someone: in Solr, those that name people and
	// have no AuthorIDs, which another program or Volno 0.1.0 may have left out. The embedded index has none.
	MayHidePeople bool
	// Models and NotModels take "" for a title with no model.
	Models, NotModels []string
	// States and NotStates take a title with no state for Imported.
	States, NotStates []State
	Library           string
	Label, NotLabel   string
	// Licenses are assigned ones.
	Licenses []string
	// Issued is the year of Title.Cursor.
	Issued int
	// ReleaseFrom and ReleaseTo bound the release year, inclusively.
	ReleaseFrom, ReleaseTo int
	// ChangedFrom and ChangedTo bound StateDate, inclusively.
	ChangedFrom, ChangedTo time.Time
	// NoParents and OnlyParents go by Title.IsParent. A Solr that cannot search
	// is_hierarchical takes for no parent one that only this flag marks.
	NoParents, OnlyParents bool
	Withdrawn              bool
	// ToCloseIn is a library in which the title has that Gap. Solr lets the Disputed through as well.
	ToCloseIn string
	// NotGoneFrom is a library in which its Access is not Gone.
	NotGoneFrom string
	// Gaps are looked for in Library, or else in any. They cannot be part of AnyOf or HasPart. Solr
	// searches no history, so it takes for Disputed a title that only KAPP's entries show to be settled.
	Gaps []Gap

	// AnyOf holds when one of its filters does, and HasPart when one of the title's parts
	// passes it. Neither uses Words. Solr takes a title that is its own root for its own part.
	AnyOf   []Filter
	HasPart *Filter
}

// IsZero reports whether the filter has no condition.
func (f Filter) IsZero() bool { return reflect.ValueOf(f).IsZero() }

// StoredStates returns what a store may hold for a Filter's states.
func StoredStates(states []State) (stored []string) {
	for _, state := range states {
		stored = append(stored, string(state))
	}
	if slices.Contains(states, Imported) {
		stored = append(stored, "")
	}
	return stored
}

// Order is how a search sorts titles.
type Order int

const (
	ByPID Order = iota
	// ByIssue sorts by the year of Title.Cursor, and then by pid.
	ByIssue
	// ByRelease sorts by release year, with none last, and then by pid. It has no cursor.
	ByRelease
)

// UnknownIssue sorts a title with no year of issue last.
const UnknownIssue = 9999

// Cursor is a title's place in either Order. The zero one is before all.
type Cursor struct {
	Issued int
	PID    string
}

// Cursor returns the title's place. Its year is the corrected year of issue, or else the catalogue's.
func (t *Title) Cursor() Cursor {
	for _, year := range []int{t.CorrectedYear, t.IssuedYear} {
		if year > 0 {
			return Cursor{year, t.PID}
		}
	}
	return Cursor{UnknownIssue, t.PID}
}

// Search asks for the first Limit titles after a cursor, or after Skip others.
type Search struct {
	Filter      Filter
	Order       Order
	After       Cursor
	Skip, Limit int
	// Descending reverses the order of years. It has no cursor.
	Descending bool
	// CountIfQuick is for paging ByPID with a cursor. Total is then exact, or Uncounted if
	// the embedded index has more than QuickCount titles both in the Library and in the range of dates.
	CountIfQuick bool
}

// See Search.CountIfQuick.
const (
	QuickCount = 20_000
	Uncounted  = -1
)

// MaxTotal is how far a Search counts. Counting further would take longer than finding the page.
const MaxTotal = 10_000

// Page is the answer to a Search.
type Page[T any] struct {
	Items []*T
	// Total counts every match, those up to the cursor too. Any number above MaxTotal is given as MaxTotal + 1.
	Total int
}

// Facet is something that titles can be counted by. A title without it is not
// counted, except that one with no state counts as Imported.
type Facet int

const (
	ByState Facet = iota
	ByLibrary
	ByLabel
	ByLicense
	ByReleaseYear
)
