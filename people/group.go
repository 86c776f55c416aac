package people

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"volno/catalogue/mods"
	"volno/index"
	"volno/workflow"
)

// Group is one person, with all their records and titles. They have several records when titles name
// them in different ways, such as by their id and by their name and years.
type Group struct {
	// Record is the one that was asked for, or the one it is merged into. It has no Version if it is not stored.
	Record *index.Person
	// Records starts with it. That of the AuthorityID is among them, stored or not.
	Records []*index.Person
	// AuthorityID is that of the person in the authority file, if it is firm.
	AuthorityID string
	// IsBare says that the record stands for a name alone, which several people may bear.
	IsBare bool
	Life   workflow.Life
	// Titles are in order of pid.
	Titles []*index.Inputs
}

// ids returns those by which credits name the person.
func (g *Group) ids() []string {
	return index.Distinct(slices.Concat([]string{g.Record.ID, g.AuthorityID}, g.Record.Merged))
}

// AllIDs returns every id under which the person's records and titles know them.
func (g *Group) AllIDs() []string {
	ids := g.ids()
	for _, t := range g.Titles {
		for _, c := range g.CreditsIn(t) {
			ids = append(ids, c.PersonID, c.KnownAs, c.FormerID)
		}
	}
	return index.Distinct(ids)
}

// Own returns the group without the records that only share its authority record, as when that link is in question.
func (g *Group) Own() *Group {
	own := &Group{Record: g.Record, IsBare: g.IsBare, Life: g.Life}
	ids := own.ids()
	for _, record := range g.Records {
		if slices.Contains(ids, record.ID) {
			own.Records = append(own.Records, record)
		}
	}
	for _, t := range g.Titles {
		if len(own.CreditsIn(t)) > 0 {
			own.Titles = append(own.Titles, t)
		}
	}
	return own
}

// BareIDs returns the ids that the person's names have where a title gives nothing more.
func (g *Group) BareIDs() (ids []string) {
	for _, record := range g.Records {
		ids = append(ids, mods.PersonID("", record.Full, ""))
	}
	return index.MissingFrom(g.ids(), index.Distinct(ids))
}

// CreditsIn returns the person's credits in a title.
func (g *Group) CreditsIn(t *index.Inputs) []index.Credit {
	ids := g.ids()
	return slices.DeleteFunc(slices.Clone(t.Credits), func(c index.Credit) bool {
		return !slices.Contains(ids, c.PersonID) && !slices.Contains(ids, c.KnownAs)
	})
}

// Groups finds people by the ids of their records or authority records, or by the name and dates
// that an id is made of. It returns them under what was typed. It sees the titles that are committed.
func (d Directory) Groups(ctx context.Context, typed []string) (map[string]*Group, error) {
	b := d.Batch(ctx)
	typed = index.Distinct(typed)
	nkIDs := make([]string, len(typed))
	folded := make([]string, len(typed))
	for i, id := range typed {
		nkIDs[i], _ = mods.NKID(id)
		folded[i] = mods.PersonID("", id, "")
	}
	b.ReadRecords(slices.Concat(typed, nkIDs, folded))
	b.readAuthorityRecords(nkIDs)

	groups := map[string]*Group{}
	for i, id := range typed {
		if record := b.startOf(id, nkIDs[i], folded[i]); record != nil {
			linked, _ := mods.NKID(record.AuthorityID)
			groups[id] = &Group{Record: record, AuthorityID: linked}
		}
	}
	titles := titlesByPerson{}
	if err := titles.read(ctx, d, groups); err != nil {
		return nil, err
	}
	var ids []string
	for _, g := range groups {
		g.identify(titles[g.Record.ID])
	}
	if err := titles.read(ctx, d, groups); err != nil {
		return nil, err
	}
	for _, g := range groups {
		g.Titles = titles.of(g.ids())
		ids = append(ids, g.recordIDs()...)
	}
	b.ReadRecords(ids)
	b.readAuthorityRecords(ids)
	for id, g := range groups {
		if b.complete(g); g.Record.Version == 0 && len(g.Titles) == 0 && b.persons[g.Record.ID] == nil {
			delete(groups, id)
		}
	}
	return groups, cmp.Or(b.Err(), d.nameFromTitles(ctx, groups))
}

// nameFromTitles is for those who have no record, as after an import of titles alone.
func (d Directory) nameFromTitles(ctx context.Context, groups map[string]*Group) error {
	nameless := map[*index.Person]string{}
	for _, g := range groups {
		if g.Record.Version == 0 && g.Record.Full == "" && len(g.Titles) > 0 {
			nameless[g.Record] = g.Titles[0].PID
		}
	}
	return d.NameFromTitles(ctx, nameless)
}

// NameFromTitles gives each record the name that the title with a pid has for its person.
func (d Directory) NameFromTitles(ctx context.Context, pids map[*index.Person]string) error {
	if len(pids) == 0 {
		return nil
	}
	titles, err := d.Index.Titles().Get(ctx, index.Distinct(slices.Collect(maps.Values(pids))))
	for record, pid := range pids {
		t := cmp.Or(titles[pid], &index.Title{})
		contributors, _ := t.Contributors()
		for _, c := range contributors {
			if c.ID == record.ID || c.AuthorityID == record.ID || t.Links[c.ID].ID == record.ID {
				record.Full = NameOf(&c)
				record.Dates = c.Dates
			}
		}
	}
	return err
}

// startOf returns the record that stands for an id. Titles may name someone who has none yet.
func (b *Batch) startOf(id, nkID, folded string) *index.Person {
	record := cmp.Or(b.records[id], b.records[nkID], b.records[folded])
	switch {
	case record != nil:
		return b.records[b.standingFor(record.ID)]
	case nkID != "":
		return b.AuthorityRecord(nkID)
	case id != "":
		return &index.Person{ID: id}
	default:
		return nil
	}
}

// identify works out, from the titles that name the record itself, whether it is bare and whom it is linked to.
func (g *Group) identify(titles []*index.Inputs) {
	var linked []string
	named := false
	for _, t := range titles {
		for _, c := range t.Credits {
			if c.PersonID == g.Record.ID {
				named = true
				g.IsBare = g.IsBare || c.IsBare
				if c.KnownAs != "" {
					linked = index.With(linked, c.KnownAs)
				}
			}
		}
	}
	if !named {
		g.IsBare = g.AuthorityID == "" && g.Record.Dates == "" && g.Record.ID == mods.PersonID("", g.Record.Full, "")
	}
	switch {
	case g.IsBare:
		g.AuthorityID = ""
	case g.AuthorityID == "" && len(linked) == 1:
		g.AuthorityID, _ = mods.NKID(linked[0])
	}
}

// recordIDs leaves out the records that bare names share with others.
func (g *Group) recordIDs() []string {
	ids := g.ids()
	for _, t := range g.Titles {
		for _, c := range g.CreditsIn(t) {
			if !c.IsBare {
				ids = index.With(ids, c.PersonID)
			}
			if strings.ContainsFunc(c.FormerID, unicode.IsDigit) {
				ids = index.With(ids, c.FormerID)
			}
		}
	}
	return ids
}

// complete gives a group its Records and its Life.
func (b *Batch) complete(g *Group) {
	g.Records = []*index.Person{g.Record}
	for _, id := range g.recordIDs()[1:] {
		if record := b.records[id]; record != nil {
			g.Records = append(g.Records, record)
		} else if id == g.AuthorityID {
			record = b.AuthorityRecord(id)
			record.Full = cmp.Or(record.Full, g.Record.Full)
			g.Records = append(g.Records, record)
		}
	}
	credit := index.Credit{PersonID: g.Record.ID, KnownAs: g.AuthorityID}
	if person := b.persons[g.AuthorityID]; person != nil {
		credit.Link = firmLink(index.ByID, person.Life)
	}
	for _, t := range g.Titles {
		for _, c := range g.CreditsIn(t) {
			if !c.BirthByCurator && !c.DeathByCurator {
				credit.BirthYear = later(credit.BirthYear, c.BirthYear)
				credit.DeathYear = later(credit.DeathYear, c.DeathYear)
				credit.AliveYear = later(credit.AliveYear, c.AliveYear)
			}
			if !g.IsBare && !credit.Link.IsFirm() && c.Link.IsFirm() {
				credit.Link = c.Link
			}
		}
	}
	g.Life = workflow.Rules{}.Life(&credit, 0, b.Facts)
}

func later(a, b int) int {
	if a == 0 || b != 0 && b > a {
		return b
	}
	return a
}

// titlesByPerson has a key for each id that was looked for.
type titlesByPerson map[string][]*index.Inputs

// read adds the titles of those ids of the groups that it lacks.
func (titles titlesByPerson) read(ctx context.Context, d Directory, groups map[string]*Group) error {
	wanted := map[string]bool{}
	var ids []string
	for _, g := range groups {
		for _, id := range g.ids() {
			if _, known := titles[id]; !known {
				titles[id] = nil
				wanted[id] = true
				ids = append(ids, id)
			}
		}
	}
	if len(ids) == 0 {
		return nil
	}
	add := index.Each(func(t *index.Inputs) error {
		for _, c := range t.Credits {
			for _, id := range [...]string{c.PersonID, c.KnownAs} {
				if wanted[id] {
					titles[id] = append(titles[id], t)
				}
			}
		}
		return nil
	})
	for _, filter := range []index.Filter{{PersonIDs: ids}, {MayHidePeople: true}} {
		if err := d.Index.Inputs().Scan(ctx, filter, add); err != nil {
			return fmt.Errorf("read the titles of %d people: %w", len(ids), err)
		}
	}
	return nil
}

func (titles titlesByPerson) of(ids []string) (all []*index.Inputs) {
	for _, id := range ids {
		all = append(all, titles[id]...)
	}
	slices.SortFunc(all, func(a, b *index.Inputs) int { return cmp.Compare(a.PID, b.PID) })
	return slices.CompactFunc(all, func(a, b *index.Inputs) bool { return a.PID == b.PID })
}
