package people

import (
	"slices"

	"volno/index"
)

// Mention is a person as a title's record names them now, and as it did before if it did.
type Mention struct {
	Now    index.Contributor
	Before *index.Contributor
}

// Mentions pairs the people of a title's new record with those that it had. The title is nil if it is new.
func Mentions(t *index.Title, now []index.Contributor) []Mention {
	var before []index.Contributor
	if t != nil {
		before = t.Catalogued
	}
	mentions := make([]Mention, len(now))
	for i, c := range now {
		mentions[i].Now = c
		if j := slices.IndexFunc(before, func(old index.Contributor) bool { return old.ID == c.ID }); j >= 0 {
			mentions[i].Before = &before[j]
		}
	}
	return mentions
}

// Register gives everyone who is mentioned a record. One that no curator has edited takes a later
// year from any title, and follows a correction of the title whose year it has.
func (b *Batch) Register(action index.Action, mentions []Mention) (refused map[string]error) {
	byID := map[string][]Mention{}
	var ids []string
	for _, mention := range mentions {
		byID[mention.Now.ID] = append(byID[mention.Now.ID], mention)
		ids = append(ids, mention.Now.ID)
	}
	decide := func(id string, stored *index.Person) (*index.Person, error) { return registered(stored, byID[id]), nil }
	done, err := b.directory.Index.ImportPeople(b.ctx, action, ids, decide)
	if err != nil {
		b.err = err
	}
	refused = map[string]error{}
	var mergedInto []string
	for _, m := range done {
		delete(b.facts, m.Key)
		if b.records[m.Key] = m.Before; m.Written {
			b.records[m.Key] = m.After
		}
		if m.Before != nil {
			mergedInto = append(mergedInto, m.Before.MergedInto)
		}
		if m.Err != nil {
			refused[m.Key] = m.Err
		}
	}
	b.ReadRecords(mergedInto) // which it follows only from the records that it reads itself
	return refused
}

// registered returns the record to store, or nil if the stored one stays.
func registered(stored *index.Person, mentions []Mention) *index.Person {
	person := mentions[0].Now.Person()
	if stored != nil {
		if len(stored.ModifiedBy) > 0 || stored.BirthByCurator || stored.DeathByCurator || stored.Damage != "" {
			return nil
		}
		person = stored.Clone()
	}
	follow := func(year *int, confirmed *bool, before, now int) {
		if now > *year || before != 0 && *year == before {
			*year = now
			*confirmed = now != 0
		}
	}
	for _, m := range mentions {
		var before index.Contributor
		if m.Before != nil {
			before = *m.Before
		}
		birth, death := person.BirthYear, person.DeathYear
		follow(&person.BirthYear, &person.BirthConfirmed, before.BirthYear, m.Now.BirthYear)
		follow(&person.DeathYear, &person.DeathConfirmed, before.DeathYear, m.Now.DeathYear)
		if person.BirthYear != birth || person.DeathYear != death {
			person.Dates = m.Now.Dates
		}
	}
	if stored != nil && stored.BirthYear == person.BirthYear && stored.DeathYear == person.DeathYear {
		return nil
	}
	return person
}
