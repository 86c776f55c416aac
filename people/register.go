package people

import (
	"cmp"
	"slices"

	"volno/index"
)

// Mention is a person as a title's record names them now, and as it did before if it did.
type Mention struct {
	Now    index.Contributor
	Before *index.Contributor
	// pid is empty for a new title.
	pid string
}

// lowersYear reports whether the title has dropped a year, or now gives an earlier one.
func (m Mention) lowersYear() bool {
	return m.Before != nil && (m.Now.BirthYear < m.Before.BirthYear || m.Now.DeathYear < m.Before.DeathYear)
}

// Mentions pairs the people of a title's new record with those that it had. The title is nil if it is new.
func Mentions(t *index.Title, now []index.Contributor) []Mention {
	t = cmp.Or(t, &index.Title{})
	before := t.Catalogued
	mentions := make([]Mention, len(now))
	for i, c := range now {
		mentions[i] = Mention{Now: c, pid: t.PID}
		if j := slices.IndexFunc(before, func(old index.Contributor) bool { return old.ID == c.ID }); j >= 0 {
			mentions[i].Before = &before[j]
		}
	}
	return mentions
}

// Register gives everyone who is mentioned a record. One that no curator has edited takes a later
// year from any title, and follows a correction of the title whose year it has, as far as the other titles allow.
func (b *Batch) Register(action index.Action, mentions []Mention) (refused map[string]error) {
	others, err := b.otherMentions(mentions)
	if err != nil {
		b.err = err
		return nil
	}
	byID := map[string][]Mention{}
	var ids []string
	for _, mention := range slices.Concat(mentions, others) {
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

// otherMentions returns how the other titles name those whose year a title has lowered.
// A title that gives no years relies on the record, which must not lose what one of them still says.
func (b *Batch) otherMentions(mentions []Mention) (others []Mention, err error) {
	var ids []string
	for _, m := range mentions {
		if m.lowersYear() {
			ids = append(ids, m.Now.ID)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	ix := b.directory.Index
	if err := ix.Commit(b.ctx, index.Titles); err != nil { // a scan shows only what is committed
		return nil, err
	}
	isMentioning := map[string]bool{}
	for _, m := range mentions {
		isMentioning[m.pid] = true
	}
	err = ix.Titles().Scan(b.ctx, index.Filter{PersonIDs: ids}, index.Each(func(t *index.Title) error {
		for _, c := range t.Catalogued {
			if !isMentioning[t.PID] && !c.FromBibliography && slices.Contains(ids, c.ID) {
				others = append(others, Mention{Now: c})
			}
		}
		return nil
	}))
	return others, err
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
	// Corrections come first, so that none takes away a year that another title gives.
	corrections := slices.DeleteFunc(slices.Clone(mentions), func(m Mention) bool { return !m.lowersYear() })
	for i, m := range slices.Concat(corrections, mentions) {
		var before index.Contributor
		if i < len(corrections) {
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
