package transfer

import (
	"cmp"
	"strings"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/report"
	"volno/workflow"
)

func editLayout() layout {
	// The forecast has a column rule, which is no typo of role.
	l := layout{key: "pid", extra: []string{"reason", "rule"}, values: []string{
		"last_year_death", "date_issued_year_kapp", "is_anonymous", "is_pseudonymous", "is_collective", "is_official",
		"last_author_excel", "note", "state",
		"contributor", "role", "authority_id", "removed",
	}, aliases: map[string]string{"roles": "role", "nameidentifier": "authority_id", "link": "authority_id"}}
	for _, column := range queueColumns() {
		l.extra = append(l.extra, column.name)
	}
	return l
}

// rowEdit is the edit that one row asks for.
type rowEdit struct {
	curate.Edit
	*rowReader
}

// readEdit leaves out what the title already holds, so that an exported row changes nothing.
func readEdit(r record, t *index.Title, year int, reason string) rowEdit {
	reader := &rowReader{record: r}
	row := rowEdit{rowReader: reader, Edit: curate.Edit{
		PID:            t.PID,
		DeathYear:      readCell(reader, "last_year_death", t.DeathYear, parseYear),
		CorrectedYear:  readCell(reader, "date_issued_year_kapp", t.CorrectedYear, parseYear),
		IsAnonymous:    readCell(reader, "is_anonymous", t.IsAnonymous, parseFlag),
		IsPseudonymous: readCell(reader, "is_pseudonymous", t.IsPseudonymous, parseFlag),
		IsCollective:   readCell(reader, "is_collective", t.IsCollective, parseFlag),
		IsOfficial:     readCell(reader, "is_official", t.IsOfficial, parseFlag),
		LastAuthor:     newText(r.get("last_author_excel"), t.LastAuthorCells),
		Note:           newText(r.get("note"), t.Notes),
		Contributors:   readContributor(reader),
		Reason:         cmp.Or(r.get("reason"), reason),
	}}
	if state := stateIn(r.get("state")); state != "" && state != stateIn(r.get(exportedState)) {
		row.State = state
		if state != curate.Automatic {
			row.Reason = cmp.Or(row.Reason, index.ReasonDecidedInSheet.String())
		}
		row.given = append(row.given, given{"state", state, r.Line})
		if t.IsParent() && state != curate.Automatic {
			row.faults = append(row.faults, i18n.Errorf("state: %.80q is a parent; %w", t.PID, workflow.ErrParent))
		}
	}
	if err := row.Check(year); err != nil {
		row.faults = append(row.faults, err)
	}
	if t.Damage != "" && row.State.License() != index.LicenseOnsite {
		row.faults = append(row.faults, i18n.Errorf("the stored title %.80q is damaged: %s", t.PID, t.Damage))
	}
	if r.get(exportedState) != "" && t.Exists() {
		row.Expect = row.checkUnchanged
	}
	return row
}

func readContributor(r *rowReader) []curate.ContributorEdit {
	edit := curate.ContributorEdit{Who: r.record.get("contributor"), AuthorityID: r.record.get("authority_id")}
	if cell := r.record.get("role"); cell != "" {
		edit.Roles = new(curate.ParseRoles(cell))
	}
	if cell := r.record.get("removed"); cell != "" {
		removed, err := parseFlag(cell)
		if err != nil {
			r.faults = append(r.faults, i18n.Errorf("removed: %w", err))
		}
		edit.Removed = &removed
	}
	if edit == (curate.ContributorEdit{}) {
		return nil
	}
	return []curate.ContributorEdit{edit}
}

// checkUnchanged refuses an exported row that would overwrite a later change. A decision rests on all the inputs.
func (row rowEdit) checkUnchanged(t *index.Title) error {
	state := t.CurrentState()
	isDone := state == row.State || row.State == curate.Automatic && (workflow.IsAutomatic(state) || t.IsParent())
	if row.State != "" && !isDone && state != stateIn(row.record.get(exportedState)) {
		return laterChange(index.FieldState, t.History, exportedState)
	}
	_, isListed := row.record.columns[exportedInputs]
	for _, field := range row.changedSince(inputsOf(t)) {
		if isListed && (row.gives(field) || row.State != "" && !isDone) {
			return laterChange(field, t.History, exportedState)
		}
	}
	// The opening would be taken to have been decided with the years that its people have now.
	exported, err := parseYear(row.record.get("release_year"))
	if row.State.License() == index.LicensePublic && !isDone && err == nil && t.ReleaseYear > exported {
		return i18n.Errorf("release_year: since the export, it has moved from %d to %d, and `volno explain` says why; "+
			"to go ahead all the same, empty the row's release_year", exported, t.ReleaseYear)
	}
	return nil
}

// stateIn takes a state's name, or the words that pages have for it.
func stateIn(cell string) index.State {
	if state, found := report.StateOf(cell); found {
		return state
	}
	return index.State(strings.ToUpper(sheet.ColumnName(cell)))
}
