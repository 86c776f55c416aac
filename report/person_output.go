package report

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"volno/authority"
	"volno/i18n"
	"volno/index/document"
	"volno/internal/jsonio"
	"volno/internal/sheet"
)

// Print writes the people for a terminal.
func (f PeopleFound) Print(out io.Writer) error {
	if len(f.People)+len(f.Authority) == 0 {
		_, err := io.WriteString(out, "Nobody was found.\n")
		return err
	}
	return sheet.Print(out, func(w sheet.Writer) error {
		return cmp.Or(writeRecords(w, "In the index", f.People),
			writeAuthority(w, "In the authority file", f.Authority))
	})
}

func writeRecords(w sheet.Writer, heading string, records []PersonRecord) error {
	if len(records) == 0 {
		return nil
	}
	err := w.Table(heading, []sheet.Column{
		{Name: "id"}, {Name: "name"}, {Name: "dates"}, {Name: "born"}, {Name: "died"}, {Name: "titles"},
		{Name: "blocked by"},
	})
	for i := 0; i < len(records) && err == nil; i++ {
		p := &records[i]
		err = w.Row(p.ID, p.Name, p.Dates, sheet.Year(p.BirthYear), sheet.Year(p.DeathYear), p.Titles, p.BlockedBy)
	}
	return err
}

func writeAuthority(w sheet.Writer, heading string, persons []*authority.Person) error {
	if len(persons) == 0 {
		return nil
	}
	err := w.Table(heading,
		[]sheet.Column{{Name: "id"}, {Name: "name"}, {Name: "born"}, {Name: "died"}, {Name: "note"}})
	for i := 0; i < len(persons) && err == nil; i++ {
		p := persons[i]
		note := cmp.Or(p.Note, strings.Join(p.Occupations, ", "))
		err = w.Row(p.ID, strings.TrimSpace(p.Name+" "+p.Additions), sheet.Year(p.Birth), sheet.Year(p.Death), note)
	}
	return err
}

// PrintPerson writes all about a person for a terminal.
func (r *Reports) PrintPerson(ctx context.Context, out io.Writer, p Person) error {
	lines := []string{p.Name + " (" + p.ID + ")", p.Years.Words().String()}
	add := func(holds bool, line string) {
		if holds {
			lines = append(lines, line)
		}
	}
	add(p.IsBare, "This is only a name, which several people may bear. Its years are a guess until a title is linked.")
	add(p.AuthorityID != "" && p.Authority == nil, "Authority record: "+p.AuthorityID)
	add(len(p.Records) > 1, "Records: "+strings.Join(p.Records, ", "))
	add(len(p.Refused) > 0, "Is not: "+strings.Join(p.Refused, ", "))
	add(p.BlockedBy != "", "Blocked by "+p.BlockedBy)
	for _, line := range lines {
		if _, err := io.WriteString(out, sheet.Printable(line)+"\n"); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(out, "\n"); err != nil {
		return err
	}
	return sheet.Print(out, func(w sheet.Writer) (err error) {
		if p.Authority != nil {
			err = writeAuthority(w, "Authority record", []*authority.Person{p.Authority})
		}
		err = cmp.Or(err, writeAuthority(w, "Namesakes", p.Namesakes),
			writeRecords(w, "Others of the name", p.SameName))
		if err == nil && len(p.History) > 0 {
			err = w.Table("History",
				[]sheet.Column{{Name: "date"}, {Name: "user"}, {Name: "action"}, {Name: "changes"}, {Name: "reason"}})
		}
		for i := 0; i < len(p.History) && err == nil; i++ {
			entry := &p.History[i]
			var changes []i18n.Message
			for _, change := range entry.Changes {
				changes = append(changes, ChangeWords(change))
			}
			err = w.Row(entry.Date.In(r.now().Location()).Format(time.DateTime), entry.User, entry.Action,
				i18n.Join(changes, "; "), entry.Reason)
		}
		if err != nil || len(p.Titles) == 0 {
			return err
		}
		return r.WriteEntries(ctx, w, p.Titles)
	})
}

// WritePersonJSON writes all about a person as one JSON object.
func (r *Reports) WritePersonJSON(ctx context.Context, out io.Writer, p Person) error {
	titles, err := r.Entries(ctx, p.Titles)
	if err != nil {
		return err
	}
	history := make([]document.Members, len(p.History))
	for i := range p.History {
		history[i] = document.EncodeEntry(&p.History[i])
	}
	return jsonio.Print(out, struct {
		Person
		Titles  []Entry            `json:"titles"`
		History []document.Members `json:"history"`
	}{p, titles, history})
}
