package people

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"volno/index"
)

// Absorb gives a record what curators found out about one that is merged into it, and the later years.
func Absorb(record, merged *index.Person) {
	if slices.Contains(record.Merged, merged.ID) {
		return
	}
	take := func(year *int, confirmed, byCurator *bool, other int, otherByCurator bool) {
		if otherByCurator && !*byCurator || otherByCurator == *byCurator && other > *year {
			*year = other
			*confirmed = true
			*byCurator = otherByCurator
		}
	}
	take(&record.BirthYear, &record.BirthConfirmed, &record.BirthByCurator, merged.BirthYear, merged.BirthByCurator)
	take(&record.DeathYear, &record.DeathConfirmed, &record.DeathByCurator, merged.DeathYear, merged.DeathByCurator)
	record.AuthorityID = cmp.Or(record.AuthorityID, merged.AuthorityID)
	record.BlockedBy = cmp.Or(record.BlockedBy, merged.BlockedBy)
	record.Refused = index.Without(index.Distinct(slices.Concat(record.Refused, merged.Refused)), record.AuthorityID)
	record.Merged = index.Distinct(slices.Concat(record.Merged, []string{merged.ID}, merged.Merged))
}

// Merges are those of the authority file that people's records are yet to follow. Their titles
// are about to be linked to another id, and would lose a block or a curator's year with the old one.
type Merges struct {
	batch *Batch
	// into has the id in use for each former one, and absorbed the former records for each id in use.
	into     map[string]string
	absorbed map[string][]*index.Person
}

// PendingMerges needs the authority file.
func (d Directory) PendingMerges(ctx context.Context) (Merges, error) {
	into, err := d.Files.Merges(ctx)
	if err != nil {
		return Merges{}, err
	}
	b := d.Batch(ctx)
	b.ReadRecords(slices.Concat(slices.Collect(maps.Keys(into)), slices.Collect(maps.Values(into))))
	absorbed := map[string][]*index.Person{}
	for _, id := range slices.Sorted(maps.Keys(into)) {
		record := b.records[id]
		// A curator may have merged the two, either way round.
		if record != nil && record.MergedInto == "" && b.standingFor(into[id]) != id {
			absorbed[into[id]] = append(absorbed[into[id]], record)
		}
	}
	return Merges{b, into, absorbed}, b.err
}

// BlockedApart returns the ids of those who are blocked, and whom Follow will make one with another who is.
func (m Merges) BlockedApart() (ids []string) {
	b := m.batch
	for inUse, records := range m.absorbed {
		var blocked []string
		for _, record := range append(records, b.records[b.standingFor(inUse)]) {
			if record != nil && record.BlockedBy != "" {
				blocked = append(blocked, record.ID)
			}
		}
		if len(blocked) > 1 {
			ids = append(ids, blocked...)
		}
	}
	return ids
}

// Follow merges the records. It returns those that it wrote, and commits them.
func (m Merges) Follow(ctx context.Context, action index.Action) ([]*index.Person, error) {
	b := m.batch
	inUse := slices.Sorted(maps.Keys(m.absorbed))
	var former []string
	for _, id := range inUse {
		for _, record := range m.absorbed[id] {
			former = append(former, record.ID)
		}
	}
	if b.readAuthorityRecords(inUse); b.err != nil || len(former) == 0 {
		return nil, b.err
	}

	var written []*index.Person
	for _, ids := range [][]string{inUse, former} { // a run that is cut short between them is made again
		done, err := b.directory.Index.ModifyPeople(ctx, action, ids, func(record *index.PersonDraft) error {
			if record.Version == 0 {
				*record.Person = *b.AuthorityRecord(record.ID)
			}
			for _, merged := range m.absorbed[record.ID] {
				Absorb(record.Person, merged)
			}
			record.MergedInto = cmp.Or(record.MergedInto, m.into[record.ID])
			return nil
		})
		for _, result := range done {
			if result.Written {
				written = append(written, result.After)
			} else if result.Err != nil {
				err = cmp.Or(err,
					fmt.Errorf("merge the person %.80q as the authority file has: %w", result.Key, result.Err))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return written, b.directory.Index.Commit(ctx, index.People)
}
