package index

import (
	"cmp"
	"reflect"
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

// Title is a book, a set or periodical, or a part of one. A zero value means that it has none.
type Title struct {
	PID string
	// Version is zero for a title that is not stored.
	Version int64
	// Damage says why the title could not be read whole. Such a title can only be closed.
	Damage string

	// From the harvest.
	RootPID           string
	RootTitle         string
	Title             string
	Model             string
	IsHierarchical    bool
	Libraries         []string
	LibraryLicenses   map[string][]string // by acronym
	LibraryNotes      []string            // see Access
	Licenses          []string
	PhysicalLocations []string
	Identifiers       map[string][]string // by type
	IssuedText        string
	IssuedYear        int
	MODSHash          string
	Catalogued        []Contributor
	// Links are by the id of a contributor.
	Links map[string]Link

	// From curators.
	CorrectedYear  int
	DeathYear      int
	IsAnonymous    bool
	IsPseudonymous bool
	IsCollective   bool
	IsOfficial     bool
	// Curated replace or add to the Catalogued: see Contributors.
	Curated         []Contributor
	LastAuthorCells []string
	Notes           []string
	Contracts       []string
	ModifiedBy      []string

	// From the rules, and from curators when they decide.
	ReleaseYear      int
	State            State
	StateReason      string
	AssignedLicenses []string
	Labels           []string

	// Kept by the write path: see Draft.
	History      []HistoryEntry
	StateDate    time.Time
	StateUser    string
	LastModified time.Time
	// Withdrawn says that the title once had the licence public, and has lost it.
	Withdrawn bool
	// AuthorNames, AuthorIDs and AuthorityIDs are what a search finds the contributors by.
	AuthorNames  []string
	AuthorIDs    []string
	AuthorityIDs []string
}

// Record is all that is stored of a title.
type Record struct {
	Title
	MODS string
	// Extra is what its document held beyond the Title, such as fields that Volno does
	// not know. Stores keep it, and only package document reads it.
	Extra string
}

// Exists reports whether the title was read from the store.
func (t *Title) Exists() bool { return t.Version != 0 }

// CurrentState is the stored state, or Imported if there is none.
func (t *Title) CurrentState() State { return t.State.OrImported() }

// IsParent reports whether the title is a set or a periodical, whose state follows its parts.
func (t *Title) IsParent() bool { return isParent(t.IsHierarchical, t.Model, t.State) }

func isParent(hierarchical bool, model string, state State) bool {
	return hierarchical || model == Periodical || strings.HasPrefix(string(state), "PARENT_")
}

// IsPart reports whether the title belongs to another one.
func (t *Title) IsPart() bool { return t.RootPID != "" && t.RootPID != t.PID }

// HasRootTitle reports whether the root title is more than blank.
func (t *Title) HasRootTitle() bool { return strings.TrimSpace(t.RootTitle) != "" }

// ConfirmedLabel says that "the author's death is confirmed": DeathYear was not typed, but follows from
// the deaths of the title's people. The history records it with the year, so that an undo brings back both.
const ConfirmedLabel = "Úmrtí autora je potvrzeno"

// SetDeath gives the title its last death, which is typed or confirmed.
func (t *Title) SetDeath(year int, isConfirmed bool) {
	t.DeathYear = year
	t.Labels = WithIf(t.Labels, ConfirmedLabel, isConfirmed)
}

// IsConfirmed reports whether the title has the ConfirmedLabel.
func (t *Title) IsConfirmed() bool { return slices.Contains(t.Labels, ConfirmedLabel) }

// CorrectConfirmedLabel goes by the history, since KAPP's pages and an edited
// export can change the year or the label without an entry.
func (t *Title) CorrectConfirmedLabel() {
	isConfirmed := t.IsConfirmed()
	isRecorded := false
	for _, entry := range slices.Backward(t.History) {
		for _, c := range entry.Changes {
			if !isRecorded && c.Field == FieldLabel && (c.From == ConfirmedLabel || c.To == ConfirmedLabel) {
				isConfirmed = c.To == ConfirmedLabel
				isRecorded = true
			}
		}
		if change, found := entry.Change(FieldDeathYear); found {
			isConfirmed = isConfirmed && change.To == t.DeathYear
			break
		}
	}
	t.SetDeath(t.DeathYear, isConfirmed && t.DeathYear != 0)
}

// IsPublic reports whether the title has the licence public.
func (t *Title) IsPublic() bool { return slices.Contains(t.AssignedLicenses, LicensePublic) }

// DisplayTitle puts the set or periodical first, since a part's own title may be only a number.
func (t *Title) DisplayTitle() string {
	if t.IsPart() && t.RootTitle != "" && t.Title != "" && !strings.HasPrefix(t.Title, t.RootTitle) {
		return t.RootTitle + ": " + t.Title
	}
	return cmp.Or(t.Title, t.RootTitle)
}

// Clone returns a copy that can be changed freely, in the form that a store returns:
// empty lists are nil, and instants are whole milliseconds in UTC.
func (t *Title) Clone() *Title {
	c := *t
	for _, list := range []*[]string{
		&c.Licenses, &c.PhysicalLocations, &c.LastAuthorCells, &c.Notes, &c.Contracts, &c.ModifiedBy,
		&c.LibraryNotes, &c.AuthorNames, &c.AuthorIDs, &c.AuthorityIDs,
	} {
		*list = clone(*list)
	}
	for _, set := range []*[]string{&c.Libraries, &c.AssignedLicenses, &c.Labels} {
		*set = Distinct(*set)
	}
	c.LibraryLicenses = cloneLists(t.LibraryLicenses)
	c.Identifiers = cloneLists(t.Identifiers)
	c.Catalogued = cloneContributors(t.Catalogued)
	c.Curated = cloneContributors(t.Curated)
	if c.Links != nil {
		c.DropStaleLinks()
	}
	c.History = clone(t.History) // an entry never changes
	c.StateDate = storedTime(t.StateDate)
	c.LastModified = storedTime(t.LastModified)
	return &c
}

// Equal reports whether a store would hold the same for both.
func (t *Title) Equal(other *Title) bool {
	// Nearly every change shows in one of these, which spares the copies.
	return len(t.History) == len(other.History) && t.ReleaseYear == other.ReleaseYear &&
		reflect.DeepEqual(t.Clone(), other.Clone())
}

// storedTime keeps the precision that Solr has.
func storedTime(instant time.Time) time.Time { return instant.UTC().Truncate(time.Millisecond) }
