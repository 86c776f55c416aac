package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"volno/index"
	"volno/internal/sheet"
	"volno/workflow"
)

// WaitingPerson is someone who counts on titles of the queue.
type WaitingPerson struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Dates string `json:"dates,omitempty"`
	// Titles counts those that wait. Settles counts those on which everyone else has a firm death.
	Titles  int `json:"titles"`
	Settles int `json:"settles"`
	// LikelyDeath is set if the person has a firm death, or one namesake who is dead, on all those titles.
	LikelyDeath int `json:"likely_death,omitzero"`

	// recordID and pid name a record and a title of theirs, since they may have no record under the ID.
	recordID, pid string
}

// QueueByPerson returns the people of some groups' titles, without their
// names. Those whose answer settles the most titles come first. Disagrees counts only if it is the one group.
func (r *Reports) QueueByPerson(ctx context.Context, groups []Group) ([]WaitingPerson, error) {
	waiting := map[string]*WaitingPerson{}
	var mu sync.Mutex
	var filter index.Filter
	for _, group := range groups {
		if group != Disagrees {
			filter.AnyOf = append(filter.AnyOf, queueFilter(group))
		}
	}
	if filter.IsZero() {
		filter = queueFilter(Disagrees)
	}
	err := r.index.Inputs().ScanParallel(ctx, filter, func(page []*index.Inputs) error {
		persons := r.people.Batch(ctx)
		persons.ReadCredits(page)
		mu.Lock()
		defer mu.Unlock()
		for _, t := range page {
			r.countPeople(t, persons.Facts, waiting)
		}
		return persons.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read the queue: %w", err)
	}
	list := make([]WaitingPerson, 0, len(waiting))
	for person := range maps.Values(waiting) {
		list = append(list, *person)
	}
	slices.SortFunc(list, func(a, b WaitingPerson) int {
		return cmp.Or(b.Settles-a.Settles, b.Titles-a.Titles, cmp.Compare(a.ID, b.ID))
	})
	return list, nil
}

func (r *Reports) countPeople(t *index.Inputs, persons workflow.People, waiting map[string]*WaitingPerson) {
	type counted struct {
		*WaitingPerson
		isDead bool
	}
	var all []counted
	unsettled := 0
	for i := range t.Credits {
		credit := &t.Credits[i]
		id := cmp.Or(credit.KnownAs, credit.PersonID)
		for range workflow.MaxMerges {
			record := persons(id)
			if record == nil || record.MergedInto == "" {
				break
			}
			id = record.MergedInto
		}
		isCounted := slices.ContainsFunc(all, func(c counted) bool { return c.ID == id })
		if id == "" || isCounted || !workflow.MayHoldRights(credit) {
			continue
		}
		life := r.rules.Life(credit, workflow.Issued(t.IssuedYear, t.CorrectedYear), persons)
		death := cmp.Or(life.Death.Year, life.NamesakeDeath)
		person := waiting[id]
		if person == nil {
			person = &WaitingPerson{ID: id, LikelyDeath: death, recordID: credit.PersonID, pid: t.PID}
			waiting[id] = person
		} else if person.LikelyDeath != death {
			person.LikelyDeath = 0
		}
		person.Titles++
		all = append(all, counted{person, life.Death.Year != 0})
		if life.Death.Year == 0 {
			unsettled++
		}
	}
	for _, c := range all {
		if t.State == index.ToControl && (unsettled == 0 || unsettled == 1 && !c.isDead) {
			c.Settles++
		}
	}
}

// Name gives people of the queue their names.
func (r *Reports) Name(ctx context.Context, waiting []WaitingPerson) error {
	for batch := range slices.Chunk(waiting, entriesPerRead) {
		var ids []string
		for _, person := range batch {
			ids = append(ids, person.ID, person.recordID)
		}
		records, err := r.index.People().Get(ctx, index.Distinct(ids))
		if err != nil {
			return err
		}
		named := make([]*index.Person, len(batch))
		nameless := map[*index.Person]string{}
		for i, person := range batch {
			if named[i] = cmp.Or(records[person.ID], records[person.recordID]); named[i] == nil {
				named[i] = &index.Person{ID: person.recordID}
				nameless[named[i]] = person.pid
			}
		}
		if err := r.people.NameFromTitles(ctx, nameless); err != nil {
			return err
		}
		for i, record := range named {
			batch[i].Name = record.Name()
			batch[i].Dates = record.Dates
		}
	}
	return nil
}

// WriteWaitingPeople writes them as one table, for reading.
func WriteWaitingPeople(w sheet.Writer, waiting []WaitingPerson) error {
	err := w.Table("People", []sheet.Column{
		{Name: "id", Width: 28}, {Name: "full", Width: 36}, {Name: "date", Width: 16},
		{Name: "settles"}, {Name: "titles"}, {Name: "likely_death"},
	})
	for i := 0; i < len(waiting) && err == nil; i++ {
		p := &waiting[i]
		err = w.Row(p.ID, p.Name, p.Dates, p.Settles, p.Titles, sheet.Year(p.LikelyDeath))
	}
	return err
}
