package sqlite

import (
	"maps"
	"slices"

	"volno/index"
	"volno/index/document"
)

// This file says which field each column holds.

func titleColumns(t *index.Title) columns {
	return columns{
		{"damage", (*text)(&t.Damage)},
		{"root_pid", &t.RootPID},
		{"model", &t.Model},
		{"is_hierarchical", &t.IsHierarchical},
		{"issued_year", (*year)(&t.IssuedYear)},
		{"corrected_year", (*year)(&t.CorrectedYear)},
		{"death_year", (*year)(&t.DeathYear)},
		{"is_anonymous", &t.IsAnonymous},
		{"is_pseudonymous", &t.IsPseudonymous},
		{"is_collective", &t.IsCollective},
		{"is_official", &t.IsOfficial},
		{"release_year", (*year)(&t.ReleaseYear)},
		{"state", (*string)(&t.State)},
		{"state_date", (*instant)(&t.StateDate)},
		{"withdrawn", &t.Withdrawn},
		{"title", &t.Title},
		{"root_title", &t.RootTitle},
		{"contracts", (*list)(&t.Contracts)},
		{"library_notes", (*list)(&t.LibraryNotes)},
	}
}

// derivedColumns are only written.
func derivedColumns(t *index.Title) columns {
	return columns{
		{"version", t.Version},
		{"is_part", t.IsPart()},
		{"is_parent", t.IsParent()},
		{"has_root_title", t.HasRootTitle()},
		{"sort_year", t.Cursor().Issued},
	}
}

func detailColumns(t *index.Title) columns {
	return columns{
		{"issued_text", &t.IssuedText},
		{"state_user", &t.StateUser},
		{"state_reason", &t.StateReason},
		{"last_modified", (*instant)(&t.LastModified)},
		{"mods_md5", &t.MODSHash},
		{"kramerius_licenses", (*list)(&t.Licenses)},
		{"physical_locations", (*list)(&t.PhysicalLocations)},
		{"last_author_cells", (*list)(&t.LastAuthorCells)},
		{"notes", (*list)(&t.Notes)},
		{"modified_by", (*list)(&t.ModifiedBy)},
		{"author_names", (*list)(&t.AuthorNames)},
		{"author_ids", (*list)(&t.AuthorIDs)},
		{"authority_ids", (*list)(&t.AuthorityIDs)},
	}
}

var (
	libraries = valueTable("title_libraries", "library", func(t *index.Title) *[]string { return &t.Libraries })
	labels    = valueTable("title_labels", "label", func(t *index.Title) *[]string { return &t.Labels })
	licenses  = valueTable("title_licenses", "license", func(t *index.Title) *[]string { return &t.AssignedLicenses })

	libraryLicenses = pairTable("library_licenses", "library", "license",
		func(t *index.Title) *map[string][]string { return &t.LibraryLicenses })
	identifiers = pairTable("identifiers", "type", "value",
		func(t *index.Title) *map[string][]string { return &t.Identifiers })

	childTables = []anyChildTable{libraries, labels, licenses, libraryLicenses, identifiers, contributors, history}
)

// gaps is only written.
var gaps = &childTable[pair]{
	name:    "gaps",
	columns: func(p *pair) columns { return columns{{"library", &p.name}, {"gap", &p.value}} },
	rowsOf: func(t *index.Title) (rows []pair) {
		for _, library := range index.Distinct(t.Libraries) {
			if gap := t.Gap(library); gap != index.NoGap {
				rows = append(rows, pair{library, string(gap)})
			}
		}
		return rows
	},
}

func valueTable(name, column string, in func(*index.Title) *[]string) *childTable[string] {
	return &childTable[string]{
		name:    name,
		columns: func(value *string) columns { return columns{{column, value}} },
		rowsOf:  func(t *index.Title) []string { return index.Distinct(*in(t)) },
		addTo:   func(t *index.Title, value string) { *in(t) = append(*in(t), value) },
	}
}

type pair struct{ name, value string }

func pairTable(name, nameColumn, valueColumn string, in func(*index.Title) *map[string][]string) *childTable[pair] {
	return &childTable[pair]{
		name:    name,
		columns: func(p *pair) columns { return columns{{nameColumn, &p.name}, {valueColumn, &p.value}} },
		rowsOf: func(t *index.Title) (rows []pair) {
			for _, name := range slices.Sorted(maps.Keys(*in(t))) {
				for _, value := range (*in(t))[name] {
					rows = append(rows, pair{name, value})
				}
			}
			return rows
		},
		addTo: func(t *index.Title, p pair) { index.AppendTo(in(t), p.name, p.value) },
	}
}

// contributorRow has a credit unless a curator's entry has replaced it.
type contributorRow struct {
	index.Contributor
	credit              index.Credit
	byCurator, replaced bool
}

// derivedCreditColumns are those of a credit that are no copy of the contributor's.
func derivedCreditColumns(c *index.Credit) columns {
	namesakes := &c.Link.Namesakes
	return columns{
		{"known_as", (*text)(&c.KnownAs)},
		{"former_id", (*text)(&c.FormerID)},
		{"is_bare", (*flag)(&c.IsBare)},
		{"birth_by_curator", (*flag)(&c.BirthByCurator)},
		{"death_by_curator", (*flag)(&c.DeathByCurator)},
		{"link_by", (*text)(&c.Link.By)},
		{"link_checked", (*flag)(&c.Link.Checked)},
		{"link_id", (*text)(&c.Link.ID)},
		{"link_birth_year", (*year)(&c.Link.BirthYear)},
		{"link_death_year", (*year)(&c.Link.DeathYear)},
		{"link_alive_year", (*year)(&c.Link.AliveYear)},
		{"namesakes", (*year)(&namesakes.Count)},
		{"namesakes_issued", (*year)(&namesakes.Issued)},
		{"namesakes_latest_year", (*year)(&namesakes.LatestYear)},
		{"namesakes_latest_birth", (*year)(&namesakes.LatestBirth)},
		{"namesakes_earliest_year", (*year)(&namesakes.EarliestYear)},
		{"namesakes_latest_of_all", (*year)(&namesakes.LatestOfAll)},
	}
}

var contributors = &childTable[contributorRow]{
	name: "contributors", updatesInPlace: true,
	columns: func(c *contributorRow) columns {
		return slices.Concat(derivedCreditColumns(&c.credit), columns{
			{"by_curator", &c.byCurator},
			{"replaced", &c.replaced},
			{"person_id", &c.ID},
			{"roles", (*list)(&c.Roles)},
			{"birth_year", (*year)(&c.BirthYear)},
			{"death_year", (*year)(&c.DeathYear)},
			{"alive_year", (*year)(&c.AliveYear)},
			{"removed", &c.Removed},
			{"damage", (*text)(&c.Damage)},
			{"from_bibliography", &c.FromBibliography},
			{"identified", &c.Identified},
			{"old_id", (*text)(&c.OldID)},
			{"authority_id", (*text)(&c.AuthorityID)},
			{"full_name", &c.Full},
			{"family_name", &c.Family},
			{"given_name", &c.Given},
			{"terms_of_address", (*text)(&c.TermsOfAddress)},
			{"dates", &c.Dates},
			{"birth_confirmed", &c.BirthConfirmed},
			{"death_confirmed", &c.DeathConfirmed},
			{"is_last", &c.IsLast},
			{"extra", (*text)(&c.Extra)},
		})
	},
	rowsOf: func(t *index.Title) (rows []contributorRow) { // in the order of Title.Contributors
		for _, c := range t.Curated {
			rows = append(rows, contributorRow{Contributor: c, byCurator: true})
		}
		for _, c := range t.Catalogued {
			rows = append(rows, contributorRow{Contributor: c, replaced: t.IsReplaced(c)})
		}
		credits, _ := t.Credits() // a row says why there are none
		for i := 0; len(credits) > 0; i++ {
			if !rows[i].replaced {
				rows[i].credit = credits[0]
				credits = credits[1:]
			}
		}
		return rows
	},
	addTo: func(t *index.Title, row contributorRow) {
		if row.byCurator {
			t.Curated = append(t.Curated, row.Contributor)
		} else {
			t.Catalogued = append(t.Catalogued, row.Contributor)
		}
		if row.credit.Link.By != "" {
			if t.Links == nil {
				t.Links = map[string]index.Link{}
			}
			t.Links[row.ID] = row.credit.Link
		}
	},
}

type historyRow struct {
	index.HistoryEntry
	effect index.Effect
}

var history = &childTable[historyRow]{
	name: "history",
	columns: func(e *historyRow) columns {
		return columns{
			{"effect", (*text)(&e.effect)},
			{"date", (*instant)(&e.Date)},
			{"state", (*string)(&e.State)},
			{"user", &e.User},
			{"reason", &e.Reason},
			{"state_reason", (*text)(&e.StateReason)},
			{"source", (*text)(&e.Source)},
			{"action", (*text)(&e.Action)},
			{"changes", (*changes)(&e.Changes)},
			{"decision", decision{&e.Decision}},
			{"verbatim", (*text)(&e.Verbatim)},
		}
	},
	rowsOf: func(t *index.Title) (rows []historyRow) {
		for i, effect := range index.Effects(t.History) {
			rows = append(rows, historyRow{t.History[i], effect})
		}
		return rows
	},
	addTo: func(t *index.Title, row historyRow) {
		row.ChosenLicenses = document.ChosenLicenses(row.Verbatim)
		t.History = append(t.History, row.HistoryEntry)
	},
}

// The columns of people and contracts start with the key, the version and the damage.

func personColumns(p *index.Person) columns {
	return columns{
		{"id", &p.ID},
		{"version", &p.Version},
		{"damage", (*text)(&p.Damage)},
		{"birth_year", (*year)(&p.BirthYear)},
		{"death_year", (*year)(&p.DeathYear)},
		{"authority_id", (*text)(&p.AuthorityID)},
		{"full_name", &p.Full},
		{"family_name", &p.Family},
		{"given_name", &p.Given},
		{"dates", &p.Dates},
		{"birth_confirmed", &p.BirthConfirmed},
		{"death_confirmed", &p.DeathConfirmed},
		{"birth_by_curator", &p.BirthByCurator},
		{"death_by_curator", &p.DeathByCurator},
		{"blocked_by", (*text)(&p.BlockedBy)},
		{"refused", (*list)(&p.Refused)},
		{"merged_into", (*text)(&p.MergedInto)},
		{"merged", (*list)(&p.Merged)},
		{"labels", (*list)(&p.Labels)},
		{"modified_by", (*list)(&p.ModifiedBy)},
		{"last_modified", (*instant)(&p.LastModified)},
		{"history", (*entries)(&p.History)},
		{"extra", (*text)(&p.Extra)},
	}
}

func contractColumns(c *index.Contract) columns {
	return columns{
		{"filename", &c.Filename},
		{"version", &c.Version},
		{"damage", (*text)(&c.Damage)},
		{"ccnb", (*list)(&c.CCNB)},
		{"issn", (*list)(&c.ISSN)},
		{"isbn", (*list)(&c.ISBN)},
		{"licenses", (*list)(&c.Licenses)},
		{"valid_to", (*instant)(&c.ValidTo)},
		{"extra", (*text)(&c.Extra)},
	}
}
