package indextest

import (
	"reflect"
	"time"

	"volno/index"
)

// FullTitle returns a title in which every field is set, so that a store or
// a format that forgets one fails its test. UnsetFields keeps it so.
func FullTitle() *index.Title {
	at := time.Date(2024, 5, 6, 7, 8, 9, 123e6, time.UTC)
	curated := index.Contributor{
		ID: "jk01", OldID: "a", AuthorityID: "jk01", Full: "Čapek, Karel", Family: "Čapek", Given: "Karel",
		Dates: "1890-1938", Roles: []string{"ill", "aut"}, BirthYear: 1890, DeathYear: 1938, AliveYear: 1937,
		BirthConfirmed: true, DeathConfirmed: true, IsLast: true, Removed: true, Identified: true,
		FromBibliography: true,
		TermsOfAddress:   "ml.", Extra: `{"note":"ask the heirs"}`,
	}
	link := index.Link{
		By: index.ByYears, Checked: true, ID: "jk02", BirthYear: 1891, DeathYear: 1939, AliveYear: 1930,
		Namesakes: index.Namesakes{
			Issued: 1937, Count: 2, LatestYear: 1990, LatestBirth: 1900, EarliestYear: 1920, LatestOfAll: 2050,
		},
	}
	return &index.Title{
		Links: map[string]index.Link{"jk01": link, "z": {By: index.ByName, Checked: true}},
		PID:   "uuid:full", RootPID: "uuid:root", RootTitle: "Spisy", Title: "Válka s \"Mloky\" \\ <1>",
		Model: index.MonographUnit, IsHierarchical: true,
		Libraries: []string{"nkp", "mzk"}, LibraryLicenses: map[string][]string{"mzk": {"onsite", "dnnto"}},
		LibraryNotes: []string{"nkp:gone", "mzk:inherited:dnnto"},
		Licenses:     []string{"onsite", "dnnto"}, PhysicalLocations: []string{"BOA001"},
		Identifiers: map[string][]string{
			"ccnb": {"cnb000000002", "cnb000000001"}, "issn": {"1234-5678"}, "isbn": {"80-0"},
		},
		IssuedText: "[1936]", IssuedYear: 1936, MODSHash: "00ff",
		Catalogued: []index.Contributor{{ID: "z", OldID: "y"}, {ID: "a"}}, Curated: []index.Contributor{curated},
		CorrectedYear: 1937, DeathYear: 1938,
		IsAnonymous: true, IsPseudonymous: true, IsCollective: true, IsOfficial: true,
		LastAuthorCells: []string{"K. Č."}, Notes: []string{"b", "a", "b"}, Contracts: []string{"b.pdf", "a.pdf"},
		ModifiedBy: []string{"curator"}, ReleaseYear: 2009, State: index.ControlledPrivate, StateReason: "second",
		AssignedLicenses: []string{"onsite", "mzk_contract"}, Labels: []string{"y", "x"},
		StateDate: at, StateUser: "curator", LastModified: at.Add(time.Second), Withdrawn: true,
		AuthorNames: []string{"Čapek, Karel"}, AuthorIDs: []string{"jk01", "z"}, AuthorityIDs: []string{"jk01", "jk02"},
		History: []index.HistoryEntry{{
			Date: at, State: index.ControlledPrivate, User: "curator", Reason: "a slip", StateReason: "second",
			Decision: &index.Decision{
				State: index.ControlledPublic, User: "u", Reason: "r", Date: at, ReleaseYear: 2009, FirmYear: 1938,
				Contradiction: 1970, Blocked: []string{"z"}, Despite: []string{"x", "y"},
			},
			Source: index.SourceConsole, Action: "20240506-070809-abcdef", Changes: []index.Change{
				{Field: index.FieldDeathYear, From: 1838, To: 1938},
				{Field: index.FieldIsOfficial, From: false, To: true},
				{Field: index.FieldNote, To: "b"},
				{Field: index.FieldCurated, To: curated},
				{Field: index.FieldLink, To: index.PersonLink{PersonID: "jk01", Link: link}},
				{Field: index.FieldLicenses, From: []string{}, To: []string{"onsite"}},
			},
		}, {
			State: index.ToControl, Verbatim: `{"state":"TO_CONTROL", "date":"yesterday"}`,
		}},
	}
}

// UnsetFields names the fields of a struct that are zero, and those of the first element of each list of structs.
func UnsetFields(value any) (names []string) {
	v := reflect.Indirect(reflect.ValueOf(value))
	for i := range v.NumField() {
		name, field := v.Type().Field(i).Name, v.Field(i)
		switch {
		case field.IsZero():
			names = append(names, name)
		case field.Kind() == reflect.Slice && field.Index(0).Kind() == reflect.Struct && name != "Catalogued":
			for _, inner := range UnsetFields(field.Index(0).Interface()) {
				names = append(names, name+"."+inner)
			}
		}
	}
	return names
}
