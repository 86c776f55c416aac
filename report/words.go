package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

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
func (e Explanation) Words(l Language) Words {
	inputs := Section{"inputs", l.say("Inputs", "Vstupy"), e.inputLines(l)}
	state := Section{"state", l.say("State", "Stav"), e.stateLines(l)}
	if e.Damage != "" {
		return Words{Sections: []Section{inputs, state}, Summary: []string{l.say(
			"The record is damaged (%s). Updates leave it as it is until it is repaired.",
			"Záznam je poškozen (%s). Dokud nebude opraven, aktualizace jej nemění.", e.Damage)}}
	}
	return Words{Summary: e.summary(l), Sections: []Section{
		inputs,
		{"contributors", l.say("Contributors", "Původci"), e.contributorLines(l)},
		{"release", l.say("Rule and release year", "Pravidlo a rok uvolnění"), e.releaseLines(l)},
		state,
		{"next", l.say("Next update", "Příští aktualizace"), e.updateLines(l)},
	}}
}

func (e Explanation) summary(l Language) []string {
	var sentences []string
	add := func(english, czech string, args ...any) {
		sentences = append(sentences, l.say(english, czech, args...))
	}
	if e.Parts != nil {
		add("This is a set or periodical: each of its parts is judged by itself.", "Jde o soubor nebo periodikum: každá část se posuzuje samostatně.")
		return sentences
	}
	if e.Stored {
		add("As it stands: %s.", "Současný stav: %s.", l.State(e.State))
	}
	switch {
	case e.Unreadable != "":
		add("There is no release year, since the contributors cannot be read.", "Rok uvolnění není znám, protože původce nelze přečíst.")
	case e.ReleaseYear == 0:
		add("There is no release year, since the year of issue is unknown. A curator can enter it.",
			"Rok uvolnění není znám, protože chybí rok vydání. Kurátor jej může zadat.")
	case e.Due:
		add("By the rules it may be open since 1 January %d.", "Podle pravidel smí být titul veřejný od 1. ledna %d.", e.ReleaseYear)
	default:
		add("By the rules it may not open before 1 January %d.", "Podle pravidel nesmí být titul zveřejněn před 1. lednem %d.", e.ReleaseYear)
	}
	switch e.Certainty {
	case Determined:
		add("That year is determined by what a curator entered.", "Tento rok je určen z údajů, které zadal kurátor.")
	case Presumed:
		add("That year is presumed, since the last author's death is not established.", "Tento rok je odhadnut, protože úmrtí posledního autora není doloženo.")
	}
	if e.Next.Ground == workflow.OtherModel {
		sentences = append(sentences, l.ground(e.Next.Ground))
	}
	if c := e.Confirmation; c != nil {
		add("By the catalogue, everyone who counts died long enough ago, the last in %d. A curator only needs to confirm that year, and the release year becomes %d.",
			"Podle katalogu zemřeli všichni, kdo se počítají, dost dávno, poslední v roce %d. Stačí, aby kurátor tento rok potvrdil, a rokem uvolnění bude %d.",
			c.DeathYear, c.ReleaseYear)
	}
	return sentences
}

func (e Explanation) inputLines(l Language) []Line {
	var lines []Line
	for _, input := range e.Inputs {
		var value string
		switch {
		case strings.HasPrefix(input.Field, "is_"):
			value = l.say("yes", "ano")
		case input.Field == "model":
			value = input.Text
		case input.Year == 0 && input.Source == Curator:
			lines = append(lines, Line{l.field(input.Field), l.say("not entered by any curator", "žádný kurátor nezadal")})
			continue
		default:
			if value = strconv.Itoa(input.Year); input.Year == 0 {
				value = l.say("unknown", "neznámý")
			}
			if input.Text != "" && input.Text != value {
				value += l.say(` (written "%s")`, " (zapsáno „%s“)", input.Text)
			}
		}
		text := value + ", " + l.source(input.Source)
		if input.Ignored != "" {
			text += "; " + l.ignored(input.Ignored)
		}
		lines = append(lines, Line{l.field(input.Field), text})
	}
	return lines
}

func (e Explanation) contributorLines(l Language) []Line {
	if e.Unreadable != "" {
		return []Line{{Text: l.say("They cannot be read: %s", "Nelze je přečíst: %s", e.Unreadable)}}
	}
	if len(e.Contributors) == 0 {
		return []Line{{Text: l.say("The record names nobody.", "Záznam nikoho neuvádí.")}}
	}
	var lines []Line
	for _, person := range e.Contributors {
		life := l.say("no death year", "rok úmrtí neuveden")
		if person.DeathYear != 0 {
			life = l.say("died %d", "úmrtí %d", person.DeathYear)
		} else if person.AliveYear != 0 {
			life = l.say("still alive in %d", "naživu ještě v roce %d", person.AliveYear)
		}
		role := l.say("no role", "bez role")
		if len(person.Roles) > 0 {
			role = "role " + strings.Join(person.Roles, "/")
		}
		verdict := l.say("counts", "počítá se")
		if !person.Counts {
			verdict = l.ignored(person.Ignored)
		}
		lines = append(lines, Line{person.Name, fmt.Sprintf("%s, %s, %s; %s", life, role, l.source(person.Source), verdict)})
	}
	return lines
}

func (e Explanation) releaseLines(l Language) []Line {
	lines := []Line{{l.say("Rule", "Pravidlo"), l.Rule(e.Rule) + ": " + l.whyRule(e.Rule)}}
	for _, term := range e.Terms {
		label := l.say("From the issue", "Od vydání")
		switch term.From {
		case FromDeath:
			label = l.say("From the death", "Od úmrtí")
		case FromCatalogue:
			label = l.say("From the contributors", "Podle původců")
		}
		lines = append(lines, Line{label, fmt.Sprintf("%d + %d = %d", term.Year, term.Plus, term.Result)})
	}
	year := strconv.Itoa(e.ReleaseYear)
	if e.ReleaseYear == 0 {
		year = l.say("none", "není znám")
	} else if len(e.Terms) > 1 {
		year += l.say(", the latest of these", ", nejpozdější z nich")
	}
	return append(lines, Line{l.say("Release year", "Rok uvolnění"), year})
}

// Print writes the explanation in English, safely for a terminal.
func (e Explanation) Print(w io.Writer) error {
	words := e.Words(English)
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
