package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/workflow"
)

// Words is an explanation for people. All of it is plain text, some from records.
type Words struct {
	// Summary is the answer, in a few sentences.
	Summary  []string
	Sections []Section
}

// Section is one step of the reasoning. Its ID is the same in every language.
type Section struct {
	ID      string
	Heading string
	Lines   []Line
}

// Line is a fact under a label, or a sentence with none.
type Line struct{ Label, Text string }

// Words renders the explanation in a language.
func (e Explanation) Words(l i18n.Language) Words {
	inputs := Section{"inputs", l.T("Inputs"), e.inputLines(l)}
	state := Section{"state", l.T("State"), e.stateLines(l)}
	if e.Damage != "" {
		damaged := l.T("The record is damaged (%s). Updates leave it as it is until it is repaired.", e.Damage)
		return Words{Sections: []Section{inputs, state}, Summary: []string{damaged}}
	}
	return Words{Summary: e.summary(l), Sections: []Section{
		inputs,
		{"contributors", l.T("Contributors"), e.contributorLines(l)},
		{"release", l.T("Rule and release year"), e.releaseLines(l)},
		state,
		{"next", l.T("Next update"), e.updateLines(l)},
	}}
}

func (e Explanation) summary(l i18n.Language) []string {
	var sentences []string
	add := func(sentence string) { sentences = append(sentences, sentence) }
	if e.Parts != nil {
		return []string{l.T("This is a set or periodical: each of its parts is judged by itself.")}
	}
	if e.Stored {
		add(l.T("As it stands: %s.", StateName(e.State)))
	}
	switch {
	case e.Unreadable != "":
		add(l.T("There is no release year, since the contributors cannot be read."))
	case e.ReleaseYear == 0:
		add(l.T("There is no release year, since the year of issue is unknown. A curator can enter it."))
	case e.Due:
		add(l.T("By the rules it may be open since 1 January %d.", e.ReleaseYear))
	default:
		add(l.T("By the rules it may not open before 1 January %d.", e.ReleaseYear))
	}
	switch e.Certainty {
	case Determined:
		add(l.T("That year is determined by what a curator entered."))
	case Presumed:
		add(l.T("That year is presumed, since the last author's death is not established."))
	}
	if e.Next.Ground == workflow.OtherModel {
		add(l.Say(whyState(e.Next.Ground)))
	}
	if slices.ContainsFunc(e.Contributors, func(c Contributor) bool { return c.IsUnchecked && c.Decides }) {
		add(l.T("It waits longer, since a name with no years has not been looked up in an authority file."))
	}
	if c := e.Confirmation; c != nil {
		add(l.T("As far as is known, everyone who counts has died, the last in %d. "+
			"A curator only needs to confirm that year, and the release year becomes %d.", c.DeathYear, c.ReleaseYear))
	}
	return sentences
}

func (e Explanation) inputLines(l i18n.Language) []Line {
	var lines []Line
	for _, input := range e.Inputs {
		var value string
		switch {
		case strings.HasPrefix(string(input.Field), "is_"):
			value = l.T("yes")
		case input.Field == index.FieldModel:
			value = l.Say(ModelName(input.Text))
		case input.Year == 0 && input.Source == Curator:
			lines = append(lines, Line{l.Say(fieldName(input.Field)), l.T("not entered by any curator")})
			continue
		default:
			if value = strconv.Itoa(input.Year); input.Year == 0 {
				value = l.T("unknown")
			}
			if input.Text != "" && input.Text != value {
				value += l.T(` (written "%s")`, input.Text)
			}
		}
		text := value + ", " + l.Say(suppliedBy(input.Source))
		if input.Ignored != "" {
			text += "; " + l.Say(whyIgnored(input.Ignored))
		}
		lines = append(lines, Line{l.Say(fieldName(input.Field)), text})
	}
	return lines
}

func (e Explanation) contributorLines(l i18n.Language) []Line {
	if e.Unreadable != "" {
		return []Line{{Text: l.T("They cannot be read: %s", e.Unreadable)}}
	}
	if len(e.Contributors) == 0 {
		return []Line{{Text: l.T("The record names nobody.")}}
	}
	var lines []Line
	for _, person := range e.Contributors {
		lines = append(lines, Line{person.Name, l.Say(person.Words())})
	}
	for _, hint := range e.Hints {
		lines = append(lines, Line{l.T("Someone may be missing"), l.Say(hint.Message())})
	}
	return lines
}

func (e Explanation) releaseLines(l i18n.Language) []Line {
	lines := []Line{{l.T("Rule"), l.Say(RuleName(e.Rule)) + ": " + l.Say(whyRule(e.Rule))}}
	for _, term := range e.Terms {
		label := l.T("From the issue")
		switch term.From {
		case workflow.FromDeath:
			label = l.T("From the death")
		case workflow.FromFirm:
			label = l.T("From the contributors")
		case workflow.FromGuess:
			label = l.T("From a guess at their lives")
		}
		lines = append(lines, Line{label, fmt.Sprintf("%d + %d = %d", term.Year, term.Plus, term.Result)})
	}
	year := strconv.Itoa(e.ReleaseYear)
	if e.ReleaseYear == 0 {
		year = l.T("none")
	} else if len(e.Terms) > 1 {
		year += l.T(", the latest of these")
	}
	return append(lines, Line{l.T("Release year"), year})
}

// Print writes the explanation in English, safely for a terminal.
func (e Explanation) Print(w io.Writer) error {
	words := e.Words(i18n.English)
	lines := []string{cmp.Or(e.Title, "(no title)")}
	if e.PID != "" {
		lines = append(lines, e.PID)
	}
	lines = append(append(lines, ""), words.Summary...)
	for _, section := range words.Sections {
		lines = append(lines, "", section.Heading)
		for _, line := range section.Lines {
			if line.Label != "" {
				line.Label += ": "
			}
			lines = append(lines, "  "+line.Label+line.Text)
		}
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, sheet.Printable(line)); err != nil {
			return err
		}
	}
	return nil
}
