package report

import (
	"slices"
	"strings"
	"sync"

	"volno/catalogue/names"
	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/workflow"
)

// headings has the words for each column of a table. In English a table keeps the names, which programs read too.
var headings = map[string]i18n.Message{
	"title": i18n.Text("Title"), "root_title": i18n.Text("Part of"), "root_pid": i18n.Text("Pid of the whole"),
	"authors": i18n.Text("Contributors"), "author": i18n.Text("Author"), "died": i18n.Text("Died"),
	"model": i18n.Text("Kind of document"), "digital_library": i18n.Text("Library"),
	"date_issued_str": i18n.Text("Date of issue as written"), "date_issued_year": i18n.Text("Year of issue"),
	"issued": i18n.Text("Issued"), "date_issued_year_kapp": i18n.Text("Corrected year of issue"),
	"last_year_death": i18n.Text("Last author's death"), "release_year": i18n.Text("Release year"),
	"state": i18n.Text("State"), "current_state": i18n.Text("Present state"), "state_user": i18n.Text("Set by"),
	"state_reason": i18n.Text("Reason given"), "rule": i18n.Text("Rule"), "change": i18n.Text("Group"),
	"is_anonymous": i18n.Text("Anonymous work"), "is_pseudonymous": i18n.Text("Pseudonymous work"),
	"is_collective": i18n.Text("Collective work"), "is_official": i18n.Text("Official work"),
	"last_author_excel": i18n.Text("Last author"), "note": i18n.Text("Note"), "labels": i18n.Text("Labels"),
	"assigned_licenses": i18n.Text("Licences"), "id_ccnb": i18n.Text("National bibliography number"),
	"id_issn":             i18n.Text("ISSN"),
	"state_when_exported": i18n.Text("State when exported"), "inputs_when_exported": i18n.Text("Inputs when exported"),
	"reason": i18n.Text("Reason"), "contributor": i18n.Text("Contributor"), "role": i18n.Text("Role"),
	"authority_id": i18n.Text("Authority record"), "removed": i18n.Text("Removed"),
	"full": i18n.Text("Full name"), "date": i18n.Text("Date"), "year_birth": i18n.Text("Year of birth"),
	"year_death": i18n.Text("Year of death"), "blocked": i18n.Text("Blocked"), "confirm": i18n.Text("Confirm"),
	"refuse": i18n.Text("Is not"), "merge_into": i18n.Text("Merge into"),
	"settles": i18n.Text("Would settle"), "titles": i18n.Text("Titles"), "likely_death": i18n.Text("Likely death"),
	"effect": i18n.Text("Effect"), "user": i18n.Text("User"), "source": i18n.Text("Source"),
	"action": i18n.Text("Action"), "changes": i18n.Text("Changes"), "decided": i18n.Text("Decided"),
	"opened": i18n.Text("Opened"), "closed": i18n.Text("Closed"), "open_if_confirmed": i18n.Text("Opens if confirmed"),
	"by": i18n.Text("Sum by"), "name": i18n.Text("Name"), "year": i18n.Text("Year"), "open": i18n.Text("Opens"),
	"review": i18n.Text("For review"), "library": i18n.Text("In the library"), "granted": i18n.Text("Granted now"),
	"add": i18n.Text("To add"), "remove": i18n.Text("To remove"), "why": i18n.Text("Why"),
}

var tableNames = map[string]i18n.Message{
	"titles": i18n.Text("Titles"), "totals": i18n.Text("Totals"), "people": i18n.Text("People"),
	"authors": i18n.Text("Authors"), "work": i18n.Text("Curators' work"), "changes": i18n.Text("Changes"),
	"plan": i18n.Text("Plan"),
}

// Translate returns a writer that puts tables, with their values, into a language.
// ColumnOf and StateOf read the Czech back.
func Translate(w sheet.Writer, l i18n.Language) sheet.Writer {
	if l != i18n.Czech {
		return w
	}
	return &translator{Writer: w, Language: l}
}

type translator struct {
	sheet.Writer
	i18n.Language
	columns []string
}

func (t *translator) Table(name string, columns []sheet.Column) error {
	if words, known := tableNames[strings.ToLower(name)]; known {
		name = t.Say(words)
	}
	t.columns = nil
	translated := make([]sheet.Column, len(columns))
	for i, column := range columns {
		t.columns = append(t.columns, column.Name)
		if heading, known := headings[column.Name]; known {
			column.Name = t.Say(heading)
		}
		translated[i] = column
	}
	return t.Writer.Table(name, translated)
}

func (t *translator) Row(cells ...any) error {
	translated := make([]any, len(cells))
	for i, cell := range cells {
		if translated[i] = cell; cell == nil || i >= len(t.columns) {
			continue
		}
		if words, known := wordsFor(t.columns[i], cell); known {
			translated[i] = t.Say(words)
		}
	}
	return t.Writer.Row(translated...)
}

func wordsFor(column string, cell any) (_ i18n.Message, known bool) {
	switch cell := cell.(type) {
	case i18n.Message:
		return cell, true
	case Group:
		return cell.Words(), cell != NoGroup
	case interface{ Words() i18n.Message }:
		return cell.Words(), true
	case workflow.Rule:
		return RuleName(cell), true
	case index.Source:
		return SourceName(cell), true
	case index.Effect:
		return EffectName(cell), cell != index.NoEffect
	case index.State:
		return StateName(cell), slices.Contains(index.States, cell)
	case string:
		switch {
		case column == "state" || column == "state_when_exported":
			return wordsFor(column, index.State(cell))
		case column == "model":
			return ModelName(cell), true
		case column == "state_reason":
			return ReasonWords(cell), true
		case cell == "true" && (column == "blocked" || strings.HasPrefix(column, "is_")):
			return i18n.Text("yes"), true
		}
	}
	return i18n.Message{}, false
}

// Words says what a group holds.
func (g Group) Words() i18n.Message {
	return map[Group]i18n.Message{
		Opens: i18n.Text("Opens"), ComesUpForReview: i18n.Text("Comes up for review"),
		OpensIfConfirmed: i18n.Text("Opens if confirmed"), NeedsConfirming: i18n.Text("Only needs confirming"),
		NeedsReview: i18n.Text("Needs a review"), NeedsResearch: i18n.Text("Needs research"),
		Disagrees: i18n.Text("A library disagrees"),
	}[g]
}

// EffectName says what an entry did to the licence public.
func EffectName(effect index.Effect) i18n.Message {
	if effect == index.Opened {
		return i18n.Text("Opened")
	}
	return i18n.Text("Closed")
}

var columnsByCzech = sync.OnceValue(func() map[string]string {
	columns := map[string]string{}
	for name, heading := range headings {
		columns[plain(i18n.Czech.Say(heading))] = name
	}
	return columns
})

// plain lets a text be typed without its diacritics, capitals and punctuation.
func plain(text string) string { return strings.Join(names.Fold(text), " ") }

// ColumnOf returns the column that has a Czech heading, if one has.
func ColumnOf(heading string) (name string, found bool) {
	name, found = columnsByCzech()[plain(heading)]
	return name, found
}

var statesByWords = sync.OnceValue(func() map[string]index.State {
	states := map[string]index.State{}
	for _, state := range index.States {
		states[plain(i18n.Czech.Say(StateName(state)))] = state
		states[plain(StateName(state).String())] = state
	}
	return states
})

// StateOf returns the state that a page's words stand for, if they do.
func StateOf(words string) (state index.State, found bool) {
	state, found = statesByWords()[plain(words)]
	return state, found
}
