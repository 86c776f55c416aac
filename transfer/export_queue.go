package transfer

import (
	"cmp"
	"context"
	"slices"

	"volno/index"
	"volno/internal/sheet"
	"volno/report"
)

// queuedTitle is a title with its group in the curators' queue.
type queuedTitle struct {
	*index.Title
	group report.Group
}

// queueColumns are those of an export, with the group after the pid.
func queueColumns() (columns []column[*queuedTitle]) {
	for _, c := range titleColumns {
		columns = append(columns, column[*queuedTitle]{c.name, c.width, func(t *queuedTitle) any {
			return c.value(t.Title)
		}})
	}
	return slices.Insert(columns, 1, column[*queuedTitle]{"change", 20, func(t *queuedTitle) any { return t.group }})
}

// ExportQueue writes some groups of the curators' queue as a table that ImportEdits reads back.
func ExportQueue(ctx context.Context, reports *report.Reports, groups []report.Group, w sheet.Writer) error {
	scan := func(ctx context.Context, visit func([]*queuedTitle) error) error {
		return reports.ScanQueue(ctx, groups, func(group report.Group, titles []*index.Title) error {
			rows := make([]*queuedTitle, len(titles))
			for i, t := range titles {
				rows[i] = &queuedTitle{t, group}
			}
			return visit(rows)
		})
	}
	return exportRows(ctx, index.Titles, w, queueColumns(), scan)
}

// queuedPerson is someone of the queue, with the record that an import compares their row with.
type queuedPerson struct {
	report.WaitingPerson
	record *index.Person
}

var queuedPersonColumns = []column[*queuedPerson]{
	{"id", 28, func(p *queuedPerson) any { return p.ID }},
	{"full", 36, func(p *queuedPerson) any { return p.Name }},
	{"date", 16, func(p *queuedPerson) any { return p.Dates }},
	{"settles", 0, func(p *queuedPerson) any { return p.Settles }},
	{"titles", 0, func(p *queuedPerson) any { return p.Titles }},
	{"likely_death", 0, func(p *queuedPerson) any { return sheet.Year(p.LikelyDeath) }},
	{"year_death", 0, func(p *queuedPerson) any { return sheet.Year(p.record.DeathYear) }},
	{"authority_id", 0, func(p *queuedPerson) any { return p.record.AuthorityID }},
	{"confirm", 0, func(*queuedPerson) any { return nil }},
	{"reason", 30, func(*queuedPerson) any { return nil }},
	{exportedInputs, 28, func(p *queuedPerson) any {
		return inputsOfPerson(p.record) + " " + setting("likely_death", p.LikelyDeath)
	}},
}

// ExportWaitingPeople writes the people of the queue as a table that ImportPeople reads back.
func ExportWaitingPeople(ctx context.Context, ix index.Index, waiting []report.WaitingPerson, w sheet.Writer) error {
	scan := func(ctx context.Context, visit func([]*queuedPerson) error) error {
		for batch := range slices.Chunk(waiting, editsPerStep) {
			ids := make([]string, len(batch))
			for i, person := range batch {
				ids[i] = person.ID
			}
			records, err := ix.People().Get(ctx, ids)
			if err != nil {
				return err
			}
			rows := make([]*queuedPerson, len(batch))
			for i, person := range batch {
				rows[i] = &queuedPerson{person, cmp.Or(records[person.ID], &index.Person{})}
			}
			if err := visit(rows); err != nil {
				return err
			}
		}
		return nil
	}
	return exportRows(ctx, index.People, w, queuedPersonColumns, scan)
}
