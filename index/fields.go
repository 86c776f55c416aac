package index

// field ties a name in the index to its place in a record of type R.
type field[R any] struct {
	name string
	in   func(*R) any // a pointer to a string, int, bool, time.Time or []string
}

// family is a dynamic field: every name with the prefix is a list of strings.
type family[R any] struct {
	prefix string
	in     func(*R) *map[string][]string
}

var titleFields = []field[Title]{
	{"pid", func(t *Title) any { return &t.PID }},
	{"root_pid", func(t *Title) any { return &t.RootPID }},
	{"root_title", func(t *Title) any { return &t.RootTitle }},
	{"title", func(t *Title) any { return &t.Title }},
	{"model", func(t *Title) any { return &t.Model }},
	{"is_hierarchical", func(t *Title) any { return &t.IsHierarchical }},
	{"digital_library", func(t *Title) any { return &t.Libraries }},
	{"licenses", func(t *Title) any { return &t.Licenses }},
	{"physical_locations", func(t *Title) any { return &t.PhysicalLocations }},
	{"date_issued_str", func(t *Title) any { return &t.IssuedText }},
	{"date_issued_year", func(t *Title) any { return &t.IssuedYear }},
	{"biblio_mods", func(t *Title) any { return &t.MODS }},
	{"biblio_mods_md5", func(t *Title) any { return &t.MODSHash }},
	{"authors_kramerius", func(t *Title) any { return &t.AuthorsKramerius }},
	{"date_issued_year_kapp", func(t *Title) any { return &t.CorrectedYear }},
	{"last_year_death", func(t *Title) any { return &t.DeathYear }},
	{"is_anonymous", func(t *Title) any { return &t.IsAnonymous }},
	{"is_pseudonymous", func(t *Title) any { return &t.IsPseudonymous }},
	{"is_collective", func(t *Title) any { return &t.IsCollective }},
	{"is_official", func(t *Title) any { return &t.IsOfficial }},
	{"authors_kapp", func(t *Title) any { return &t.AuthorsKAPP }},
	{"last_author_excel", func(t *Title) any { return &t.LastAuthorCells }},
	{"note", func(t *Title) any { return &t.Notes }},
	{"contracts", func(t *Title) any { return &t.Contracts }},
	{"modified_by_user", func(t *Title) any { return &t.ModifiedBy }},
	{"release_year", func(t *Title) any { return &t.ReleaseYear }},
	{"state", func(t *Title) any { return (*string)(&t.State) }},
	{"state_date", func(t *Title) any { return &t.StateDate }},
	{"state_user", func(t *Title) any { return &t.StateUser }},
	{"state_reason", func(t *Title) any { return &t.StateReason }},
	{"state_history", func(t *Title) any { return &t.StateHistory }},
	{"assigned_licenses", func(t *Title) any { return &t.AssignedLicenses }},
	{"labels", func(t *Title) any { return &t.Labels }},
	{"last_modified_date", func(t *Title) any { return &t.LastModified }},
	{"authors", func(t *Title) any { return &t.AuthorNames }},
	{"authors_ids", func(t *Title) any { return &t.AuthorIDs }},
	{"nameIdentifier", func(t *Title) any { return &t.AuthorityIDs }},
}

var titleFamilies = []family[Title]{
	{"licenses_", func(t *Title) *map[string][]string { return &t.LibraryLicenses }},
	{"id_", func(t *Title) *map[string][]string { return &t.Identifiers }},
}

// RuleFields are the fields of the RuleInputs view.
var RuleFields = []string{
	"pid", "root_pid", "root_title", "model", "is_hierarchical", "digital_library",
	"date_issued_year", "date_issued_year_kapp", "last_year_death",
	"is_anonymous", "is_pseudonymous", "is_collective", "is_official",
	"authors_kramerius", "authors_kapp", "release_year", "state", "state_date", "labels",
}

// ContractFields are the fields that the ContractInputs view adds.
var ContractFields = []string{"id_ccnb", "id_issn", "assigned_licenses"}

// ListingFields are the fields of the Listing view: what the feed tells of a title, and sorts it by.
var ListingFields = []string{
	"pid", "root_pid", "title", "model", "is_hierarchical", "state", "state_reason",
	"date_issued_year", "digital_library", "assigned_licenses", "contracts",
}

// Fields lists the fields of c that Volno reads or writes. A name that ends in
// * stands for every name with that prefix.
func (c Collection) Fields() []string {
	switch c {
	case Authors:
		return authorSchema.names()
	case Contracts:
		return contractSchema.names()
	default:
		return titleSchema.names()
	}
}
