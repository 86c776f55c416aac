package index

import "slices"

// Field is something of a title whose changes its history records. The names are those of exports.
type Field string

const (
	FieldModel          Field = "model"
	FieldRoot           Field = "root_pid"
	FieldIsHierarchical Field = "is_hierarchical"
	FieldLibraries      Field = "digital_library"
	FieldCCNB           Field = "id_ccnb"
	FieldISSN           Field = "id_issn"
	FieldISBN           Field = "id_isbn"
	FieldIssuedYear     Field = "date_issued_year"
	FieldCatalogued     Field = "authors_kramerius"
	FieldLink           Field = "authority_link"
	FieldCorrectedYear  Field = "date_issued_year_kapp"
	FieldDeathYear      Field = "last_year_death"
	FieldIsAnonymous    Field = "is_anonymous"
	FieldIsPseudonymous Field = "is_pseudonymous"
	FieldIsCollective   Field = "is_collective"
	FieldIsOfficial     Field = "is_official"
	FieldCurated        Field = "authors_kapp"
	FieldLastAuthor     Field = "last_author_excel"
	FieldNote           Field = "note"
	FieldLabel          Field = "labels"
	FieldState          Field = "state"
	FieldLicenses       Field = "assigned_licenses"
)

// Those of a person.
const (
	FieldBirth          Field = "year_birth"
	FieldDeath          Field = "year_death"
	FieldBirthByCurator Field = "birth_by_curator"
	FieldDeathByCurator Field = "death_by_curator"
	FieldAuthorityID    Field = "nameIdentifier"
	FieldRefused        Field = "refused"
	FieldBlockedBy      Field = "blocked_by"
	FieldMergedInto     Field = "merged_into"
	FieldMerged         Field = "merged"
)

// Change is a field's old and new value. Each is nil for none, or an int, a bool, a string,
// a []string, a Contributor or a PersonLink. Notes, labels, last authors, contributors and links change one at a time.
type Change struct {
	Field    Field
	From, To any
}

// inputChanges compares what the rules read, and what curators enter.
func inputChanges(before, after *Title) []Change {
	return slices.Concat(
		valueChange(FieldModel, before.Model, after.Model),
		valueChange(FieldRoot, before.RootPID, after.RootPID),
		flagChange(FieldIsHierarchical, before.IsHierarchical, after.IsHierarchical),
		setChange(FieldLibraries, before.Libraries, after.Libraries),
		setChange(FieldCCNB, before.Identifiers["ccnb"], after.Identifiers["ccnb"]),
		setChange(FieldISSN, before.Identifiers["issn"], after.Identifiers["issn"]),
		setChange(FieldISBN, before.Identifiers["isbn"], after.Identifiers["isbn"]),
		valueChange(FieldIssuedYear, before.IssuedYear, after.IssuedYear),
		contributorChanges(FieldCatalogued, before.Catalogued, after.Catalogued),
		linkChanges(before, after),
		valueChange(FieldCorrectedYear, before.CorrectedYear, after.CorrectedYear),
		valueChange(FieldDeathYear, before.DeathYear, after.DeathYear),
		textChanges(FieldLabel,
			WithIf(nil, ConfirmedLabel, before.IsConfirmed()), WithIf(nil, ConfirmedLabel, after.IsConfirmed())),
		flagChange(FieldIsAnonymous, before.IsAnonymous, after.IsAnonymous),
		flagChange(FieldIsPseudonymous, before.IsPseudonymous, after.IsPseudonymous),
		flagChange(FieldIsCollective, before.IsCollective, after.IsCollective),
		flagChange(FieldIsOfficial, before.IsOfficial, after.IsOfficial),
		contributorChanges(FieldCurated, before.Curated, after.Curated),
		textChanges(FieldLastAuthor, before.LastAuthorCells, after.LastAuthorCells),
		textChanges(FieldNote, before.Notes, after.Notes),
	)
}

// verdictChanges compares what Kramerius is told.
func verdictChanges(before, after *Title) []Change {
	return slices.Concat(
		valueChange(FieldState, string(before.State), string(after.State)),
		setChange(FieldLicenses, before.AssignedLicenses, after.AssignedLicenses),
	)
}

func valueChange[T int | string](field Field, from, to T) []Change {
	if from == to {
		return nil
	}
	orNil := func(value T) any {
		var none T
		if value == none {
			return nil
		}
		return value
	}
	return []Change{{field, orNil(from), orNil(to)}}
}

func flagChange(field Field, from, to bool) []Change {
	if from == to {
		return nil
	}
	return []Change{{field, from, to}}
}

func setChange(field Field, from, to []string) []Change {
	if len(MissingFrom(from, to))+len(MissingFrom(to, from)) == 0 {
		return nil
	}
	return []Change{{field, append([]string{}, from...), append([]string{}, to...)}}
}

func textChanges(field Field, from, to []string) (changes []Change) {
	for _, removed := range MissingFrom(to, from) {
		changes = append(changes, Change{field, removed, nil})
	}
	for _, added := range MissingFrom(from, to) {
		changes = append(changes, Change{field, nil, added})
	}
	return changes
}

// contributorChanges pairs an old and a new entry by their id.
func contributorChanges(field Field, from, to []Contributor) (changes []Change) {
	onlyIn := func(these, others []Contributor) []Contributor {
		return slices.DeleteFunc(cloneContributors(these), func(c Contributor) bool {
			return slices.ContainsFunc(others, c.Equal)
		})
	}
	added := onlyIn(to, from)
	for _, old := range onlyIn(from, to) {
		change := Change{field, old, nil}
		if i := slices.IndexFunc(added, func(c Contributor) bool { return c.ID == old.ID }); i >= 0 {
			change.To = added[i]
			added = slices.Delete(added, i, i+1)
		}
		changes = append(changes, change)
	}
	for _, c := range added {
		changes = append(changes, Change{field, nil, c})
	}
	return changes
}
