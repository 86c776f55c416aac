package index

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The models that Volno harvests.
const (
	Monograph        = "monograph"
	MonographUnit    = "monographunit"
	Periodical       = "periodical"
	PeriodicalVolume = "periodicalvolume"
)

// Title is a document of the titles collection. A zero value means that the
// field is absent, or outside the View that was read. Fields that Volno does
// not know are not here: they stay in the store, since writes are partial.
type Title struct {
	PID string
	// Version is zero for a title that is not stored.
	Version int64
	// Damage says why the document could not be read whole. Such a title is never written.
	Damage error

	// From the harvest.
	RootPID           string
	RootTitle         string
	Title             string
	Model             string
	IsHierarchical    bool
	Libraries         []string
	LibraryLicenses   map[string][]string // by acronym
	Licenses          []string
	PhysicalLocations []string
	Identifiers       map[string][]string // by type
	IssuedText        string
	IssuedYear        int
	MODS              string
	MODSHash          string
	AuthorsKramerius  []string // JSON texts; see Contributors

	// From curators.
	CorrectedYear   int
	DeathYear       int
	IsAnonymous     bool
	IsPseudonymous  bool
	IsCollective    bool
	IsOfficial      bool
	AuthorsKAPP     []string // JSON texts; see Contributors
	LastAuthorCells []string
	Notes           []string
	Contracts       []string
	ModifiedBy      []string

	// From the rules, and from curators when they decide.
	ReleaseYear      int
	State            State
	StateDate        time.Time
	StateUser        string
	StateReason      string
	StateHistory     []string // JSON texts; see History
	AssignedLicenses []string

	// From several.
	Labels       []string
	LastModified time.Time
	AuthorNames  []string
	AuthorIDs    []string
	AuthorityIDs []string
}

// Exists reports whether the title was read from the store.
func (t *Title) Exists() bool { return t.Version != 0 }

// CurrentState is the stored state, or Imported if there is none.
func (t *Title) CurrentState() State { return cmp.Or(t.State, Imported) }

// IsParent reports whether the title is a set or a periodical, whose state follows its parts.
func (t *Title) IsParent() bool {
	return t.IsHierarchical || t.Model == Periodical || strings.HasPrefix(string(t.State), "PARENT_")
}

// IsPart reports whether the title belongs to another one.
func (t *Title) IsPart() bool { return t.RootPID != "" && t.RootPID != t.PID }

// Clone returns a copy that shares nothing with t.
func (t *Title) Clone() *Title {
	clone := *t
	for _, field := range titleFields {
		if list, ok := field.in(&clone).(*[]string); ok {
			*list = slices.Clone(*list)
		}
	}
	for _, family := range titleFamilies {
		lists := family.in(&clone)
		original := *lists
		*lists = nil
		for name, list := range original {
			put(lists, name, slices.Clone(list))
		}
	}
	return &clone
}

// With returns list with value in it, once. It never writes to list's array.
func With(list []string, value string) []string {
	if slices.Contains(list, value) {
		return list
	}
	return append(slices.Clip(list), value)
}

// Without returns list with no value in it. It never writes to list's array.
func Without(list []string, value string) []string {
	if !slices.Contains(list, value) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), func(v string) bool { return v == value })
}

// MissingFrom returns the values that list lacks. It is never nil, so JSON shows [].
func MissingFrom(list, values []string) []string {
	return slices.DeleteFunc(append([]string{}, values...), func(value string) bool { return slices.Contains(list, value) })
}

func put(lists *map[string][]string, name string, list []string) {
	if *lists == nil {
		*lists = map[string][]string{}
	}
	(*lists)[name] = list
}
