package report

import (
	"cmp"
	"strings"

	"volno/index"
	"volno/workflow"
)

// Source says who supplied a fact.
type Source string

const (
	Catalogue Source = "catalogue"
	Curator   Source = "curator"
)

// Input is a field of the title that the rules read, and that is set.
type Input struct {
	Field  string `json:"field"`
	Source Source `json:"source"`
	Year   int    `json:"year,omitzero"`
	// Text is the model, or the date of issue as the catalogue spells it.
	Text    string  `json:"text,omitempty"`
	Ignored Ignored `json:"ignored,omitempty"`
}

// Ignored is why an input or a person does not count.
type Ignored string

const (
	Corrected   Ignored = "corrected"
	Implausible Ignored = "implausible"
	Removed     Ignored = "removed"
	NoRights    Ignored = "no rights"
)

// Person is a contributor.
type Person struct {
	Name      string   `json:"name"`
	Dates     string   `json:"dates,omitempty"`
	Roles     []string `json:"roles"`
	DeathYear int      `json:"year_death,omitzero"`
	AliveYear int      `json:"year_alive,omitzero"`
	Source    Source   `json:"source"`
	Counts    bool     `json:"counts"`
	Ignored   Ignored  `json:"ignored,omitempty"`
}

// Term is a wait that must be over before the title opens: Year + Plus = Result.
type Term struct {
	From   Start `json:"from"`
	Year   int   `json:"year"`
	Plus   int   `json:"plus"`
	Result int   `json:"result"`
}

// Start is what a term runs from.
type Start string

const (
	FromIssue     Start = "issued"
	FromDeath     Start = "death"
	FromCatalogue Start = "catalogued"
)

func inputs(t *index.Title, release workflow.Release) []Input {
	list := []Input{}
	if t.Model != "" {
		list = append(list, Input{Field: "model", Source: Catalogue, Text: t.Model})
	}
	year := func(field string, source Source, year, used int) Input {
		input := Input{Field: field, Source: source, Year: year}
		if year != used && t.Damage == nil {
			input.Ignored = Implausible
		}
		return input
	}
	issued := year("date_issued_year", Catalogue, t.IssuedYear, release.Issued)
	if issued.Text = t.IssuedText; t.CorrectedYear > 0 {
		issued.Ignored = Corrected
	}
	list = append(list, issued)
	if t.CorrectedYear > 0 {
		list = append(list, year("date_issued_year_kapp", Curator, t.CorrectedYear, release.Issued))
	}
	list = append(list, year("last_year_death", Curator, t.DeathYear, release.Death))
	flag := func(field string, set bool) {
		if set {
			list = append(list, Input{Field: field, Source: Curator})
		}
	}
	flag("is_official", t.IsOfficial)
	flag("is_anonymous", t.IsAnonymous)
	flag("is_pseudonymous", t.IsPseudonymous)
	flag("is_collective", t.IsCollective)
	return list
}

func people(release workflow.Release) []Person {
	list := []Person{}
	for i := range release.Contributors {
		c := &release.Contributors[i]
		person := Person{
			Name: cmp.Or(c.Full, strings.TrimSpace(c.Given+" "+c.Family), c.ID), Dates: c.Dates,
			Roles: append([]string{}, index.Without(c.Roles, "")...), DeathYear: c.DeathYear, AliveYear: c.AliveYear,
			Source: Catalogue, Counts: workflow.Counts(c),
		}
		if c.ByCurator {
			person.Source = Curator
		}
		if c.Removed {
			person.Ignored = Removed
		} else if !person.Counts {
			person.Ignored = NoRights
		}
		list = append(list, person)
	}
	return list
}

func terms(release workflow.Release) []Term {
	list := []Term{}
	add := func(from Start, year, result int) {
		if result != 0 {
			list = append(list, Term{from, year, result - year, result})
		}
	}
	add(FromIssue, release.Issued, release.FromIssued)
	add(FromDeath, release.Death, release.FromDeath)
	add(FromCatalogue, release.Catalogued, release.FromCatalogue)
	return list
}

// displayTitle puts the set or periodical first, since a part's own title may be only a number.
func displayTitle(t *index.Title) string {
	if t.IsPart() && t.RootTitle != "" && t.Title != "" && !strings.HasPrefix(t.Title, t.RootTitle) {
		return t.RootTitle + ": " + t.Title
	}
	return cmp.Or(t.Title, t.RootTitle)
}
