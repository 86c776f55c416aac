package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/updater"
	"volno/workflow"
)

func peopleLayout() layout {
	l := layout{key: "id", extra: []string{"reason", "settles", "titles", "likely_death"}, values: []string{
		"year_birth", "year_death", "authority_id", "refuse", "merge_into", "blocked", "confirm",
	}, aliases: map[string]string{
		"birth": "year_birth", "death": "year_death", "nameidentifier": "authority_id", "link": "authority_id",
		"block": "blocked", "merge": "merge_into",
	}}
	for _, column := range authorColumns {
		l.extra = append(l.extra, column.name)
	}
	return l
}

// maxPeople bounds the memory that an import takes, since it holds all their titles at once.
const maxPeople = 100_000

// ImportPeople makes a spreadsheet's changes to people, and judges their titles.
// If any row is bad, it reports all such and writes nothing.
func ImportPeople(
	ctx context.Context, ix index.Index, curator *curate.Service, file io.Reader, options EditOptions,
) (Summary, error) {
	action := curator.Begin(index.SourceSpreadsheet, options.User)
	s := Summary{DryRun: options.DryRun}
	records, err := peopleLayout().read(file, options.Sheet, &s)
	if err != nil {
		return s, err
	}
	edits, lines, err := readPeople(ctx, ix, records, &s)
	if err != nil {
		return s, err
	}
	for i := range edits {
		edits[i].Reason = cmp.Or(edits[i].Reason, options.Reason)
	}
	if options.DryRun || len(s.Faults) > 0 { // the other rows' faults are worth knowing too
		curator = curator.DryRun()
	}
	if len(edits) > maxPeople {
		return s, i18n.Errorf("%d rows ask for a change, and the limit is %d: split the file", len(edits), maxPeople)
	}
	outcome, err := curator.EditPeople(ctx, action, edits)
	for i, person := range outcome.People {
		switch {
		case person.Err != nil:
			s.fault(lines[i], i18n.Join(i18n.MessagesOf(person.Err), "; "))
		case person.Changed:
			s.Changed++
		default:
			s.Unchanged++
		}
	}
	if len(s.Faults) > 0 {
		s.Changed = 0
		s.Unchanged = 0
		return s, s.refusal()
	}
	s.Action = outcome.Action
	for _, title := range outcome.LeftOut {
		s.warn(i18n.Text("%s is left out: %s", title.PID, title.Reason))
	}
	for _, title := range outcome.Titles {
		if title.Status == updater.Updated {
			s.Titles = append(s.Titles, title)
		} else {
			err = errors.Join(err, i18n.Errorf("%.80q: %w", title.PID, title.Err))
		}
	}
	return s, err
}

// readPeople returns the edits of the rows that ask for any, and their lines.
func readPeople(
	ctx context.Context, ix index.Index, records []record, s *Summary,
) (edits []curate.PersonEdit, lines []int, err error) {
	earlier := map[string][]given{}
	for batch := range slices.Chunk(records, editsPerStep) {
		ids := make([]string, len(batch))
		for i, r := range batch {
			ids[i] = r.get("id")
		}
		stored, err := ix.People().Get(ctx, ids)
		if err != nil {
			return nil, nil, err
		}
		for i, r := range batch {
			reader := &rowReader{record: r}
			edit, asks := readPerson(reader, stored[ids[i]])
			reader.follow(earlier[ids[i]])
			reader.warnOfStale(s)
			for _, fault := range reader.faults {
				s.fault(r.Line, i18n.MessageOf(fault))
			}
			if s.hasManyFaults() {
				continue
			}
			if len(reader.given) > 0 {
				earlier[ids[i]] = reader.given
			}
			if asks && len(reader.faults) == 0 {
				edits = append(edits, edit)
				lines = append(lines, r.Line)
			} else {
				s.Unchanged++
			}
		}
	}
	return edits, lines, nil
}

// readPerson leaves out the cells of an export that nobody touched. The record is nil if the id has none.
func readPerson(r *rowReader, stored *index.Person) (edit curate.PersonEdit, asks bool) {
	held := cmp.Or(stored, &index.Person{})
	isExport := strings.Contains(r.record.get(exportedInputs), "=")
	// A year that a curator types is theirs even if the catalogue agrees, and a second run must complete one that
	// was cut short. But a table from 0.1.0 does not say what was typed.
	_, hasNameParts := r.record.columns["family"]
	readYear := readGiven[int]
	readText := readGiven[string]
	if hasNameParts && !isExport {
		readYear = readCell[int]
		readText = readCell[string]
	}
	edit = curate.PersonEdit{
		ID:        r.record.get("id"),
		Birth:     readYear(r, "year_birth", held.BirthYear, parseYear),
		Death:     readYear(r, "year_death", held.DeathYear, parseYear),
		Blocked:   readGiven(r, "blocked", held.BlockedBy != "", parseFlag),
		Refuse:    r.record.get("refuse"),
		MergeInto: r.record.get("merge_into"),
		Reason:    r.record.get("reason"),
	}
	text := func(cell string) (string, error) { return cell, nil }
	if link := readText(r, "authority_id", held.AuthorityID, text); link != nil {
		edit.Link = *link
	}
	edit.Confirm = readCell(r, "confirm", false, parseFlag) != nil
	if edit.Confirm && edit.Death != nil && edit.Link+edit.Refuse+edit.MergeInto == "" && workflow.IsOnlyAName(edit.ID) {
		edit.Link = edit.ID // the row says who it is, so the namesakes no longer count
	}
	// If a correction here were passed over, a confirmation would go by the wrong year.
	likely := r.record.get("likely_death")
	year, err := parseYear(likely)
	isCorrected := likely != "" && (err != nil || !r.wasExported(setting("likely_death", year)))
	if isExport && isCorrected && edit.Death == nil {
		r.faults = append(r.faults, i18n.Errorf("likely_death is only Volno's suggestion: put the year into year_death"))
	}
	if isExport && stored != nil {
		for _, field := range r.changedSince(inputsOfPerson(stored)) {
			if r.gives(field) {
				r.faults = append(r.faults, laterChange(field, stored.History, exportedInputs))
			}
		}
	}
	asks = edit.Birth != nil || edit.Death != nil || edit.Blocked != nil || edit.Confirm ||
		edit.Link+edit.Refuse+edit.MergeInto != ""
	return edit, asks
}
