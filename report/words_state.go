package report

import (
	"fmt"
	"strings"

	"volno/index"
)

func (l Language) namedState(state index.State) string {
	return fmt.Sprintf("%s (%s)", state, l.State(state))
}

func (e Explanation) stateLines(l Language) []Line {
	if !e.Stored {
		lines := []Line{{Text: l.say("This is the record alone, without anything that curators entered in the index.",
			"Jde o samotný záznam, bez údajů, které kurátoři zadali do indexu.")}}
		if e.Inputs[0].Field != "model" {
			lines = append(lines, Line{Text: l.say("It has no model, so it is judged as a monograph.", "Nemá model, proto se posuzuje jako monografie.")})
		}
		return lines
	}
	lines := []Line{{l.say("Now", "Nyní"), l.namedState(e.State)}}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, Line{label, text})
		}
	}
	if !e.StateDate.IsZero() {
		add(l.say("Since", "Od"), e.StateDate.Format(l.say("2 January 2006", "2. 1. 2006")))
	}
	add(l.say("Set by", "Nastavil(a)"), e.StateUser)
	add(l.say("Reason given", "Uvedený důvod"), e.StateReason)
	add(l.say("Licences", "Licence"), strings.Join(e.Licenses, ", "))
	add(l.say("Contracts", "Smlouvy"), strings.Join(e.Contracts, ", "))
	if e.Parts != nil {
		add(l.say("Parts", "Části"), l.say("%d, with %d waiting for a curator", "%d, z toho na kurátora čeká %d", e.Parts.Total, e.Parts.Waiting))
	}
	return lines
}

func (e Explanation) updateLines(l Language) []Line {
	var lines []Line
	add := func(english, czech string, args ...any) {
		lines = append(lines, Line{Text: l.say(english, czech, args...)})
	}
	next := e.Next
	switch {
	case next.State != e.State:
		add("It would set the state to %s. %s", "Nastaví stav %s. %s", l.namedState(next.State), l.ground(next.Ground))
	case next.Changes:
		add("It would keep the state. %s", "Stav ponechá. %s", l.ground(next.Ground))
	default:
		add("It would change nothing. %s", "Nic nezmění. %s", l.ground(next.Ground))
	}
	if next.CorrectsReleaseYear && e.ReleaseYear == 0 {
		add("It would remove the stored release year.", "Odstraní uložený rok uvolnění.")
	} else if next.CorrectsReleaseYear {
		add("It would store the release year %d.", "Uloží rok uvolnění %d.", e.ReleaseYear)
	}
	for _, license := range next.AddsLicenses {
		add("It would add the licence %s.", "Přidá licenci %s.", license)
	}
	for _, license := range next.RemovesLicenses {
		add("It would remove the licence %s.", "Odebere licenci %s.", license)
	}
	for _, label := range next.AddsLabels {
		add(`It would add the label "%s", since there is no root title.`, "Přidá štítek „%s“, protože chybí název kořenového titulu.", label)
	}
	switch next.Later {
	case Opens:
		add("If nothing changes, the title opens on 1 January %d.", "Pokud se nic nezmění, titul se zveřejní 1. ledna %d.", e.ReleaseYear)
	case ComesUpForReview:
		add("If nothing changes, the title comes up for review on 1 January %d.", "Pokud se nic nezmění, titul půjde 1. ledna %d k revizi.", e.ReleaseYear)
	}
	return lines
}
