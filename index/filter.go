package index

import (
	"math"
	"strings"
	"time"
)

// Filter selects titles. All its set fields must hold, and a list means any of
// its values, however many; an empty list is not set. Every value is text,
// never query syntax.
type Filter struct {
	// Words must all occur in the title, root title, authors or notes, with or
	// without diacritics; or they are a pid or an identifier.
	Words    string
	RootPIDs []string
	Models   []string
	// NotModels lets a title with no model through.
	NotModels []string
	// States holding Imported also selects titles with no state; so does NotStates.
	States    []State
	NotStates []State
	Library   string
	Label     string
	// Licenses are values of assigned_licenses.
	Licenses    []string
	ReleaseYear int
	// ChangedFrom and ChangedTo bound state_date, inclusively.
	ChangedFrom, ChangedTo time.Time
	// NoParents leaves out what Title.IsParent reports. A Solr that cannot search
	// is_hierarchical lets through a parent that only this flag marks.
	NoParents bool
	// Withdrawn selects what Title.IsWithdrawn reports.
	Withdrawn bool
	// AnyOf holds when one of its filters does. These use only States, NotStates,
	// Models, NotModels, Licenses and Withdrawn.
	AnyOf []Filter
	// Family may be nil.
	Family *Family
}

// Family holds for a title that passes Self, and for one whose pid is the
// root_pid of a title that passes Part. Neither uses Words, RootPIDs or Family.
type Family struct{ Self, Part Filter }

// Search asks for the titles that follow the pid After.
type Search struct {
	Filter Filter
	View   View
	After  string
	// Limit is the most titles to return. Zero asks for the Total alone.
	Limit int
}

// Page is the answer to a Search.
type Page struct {
	Documents []Document
	// Total counts every match, those up to After too.
	Total int
}

// Facet is a field that titles can be counted by. A title without it is not
// counted, except that one with no state counts as Imported.
type Facet string

const (
	ByState       Facet = "state"
	ByLibrary     Facet = "digital_library"
	ByLabel       Facet = "labels"
	ByReleaseYear Facet = "release_year"
	ByRoot        Facet = "root_pid"
)

// IsZero reports whether the filter selects every title.
func (f Filter) IsZero() bool {
	return strings.TrimSpace(f.Words) == "" && f.Library == "" && f.Label == "" && f.ReleaseYear == 0 &&
		f.ChangedFrom.IsZero() && f.ChangedTo.IsZero() && !f.NoParents && !f.Withdrawn && f.Family == nil &&
		len(f.RootPIDs)+len(f.Models)+len(f.NotModels)+len(f.States)+len(f.NotStates)+len(f.Licenses)+len(f.AnyOf) == 0
}

// ChangedMillis returns the bounds of state_date in Unix milliseconds, which is
// all the precision a store keeps. An open end is the smallest or largest number.
func (f Filter) ChangedMillis() (from, to int64) {
	from, to = math.MinInt64, math.MaxInt64
	if !f.ChangedFrom.IsZero() {
		from = f.ChangedFrom.Add(time.Millisecond - 1).UnixMilli()
	}
	if !f.ChangedTo.IsZero() {
		to = f.ChangedTo.UnixMilli()
	}
	return from, to
}
