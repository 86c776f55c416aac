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

// pendingMerges returns the authority file's merges, and the records that are yet to follow them, by the id in use.
func (b *Batch) pendingMerges() (merges map[string]string, absorbed map[string][]*index.Person, err error) {
	if merges, err = b.directory.Files.Merges(b.ctx); err != nil {
		return nil, nil, err
	}
	b.ReadRecords(slices.Concat(slices.Collect(maps.Keys(merges)), slices.Collect(maps.Values(merges))))
	absorbed = map[string][]*index.Person{}
	for _, id := range slices.Sorted(maps.Keys(merges)) {
		record := b.records[id]
		// A curator may have merged the two, either way round.
		if record != nil && record.MergedInto == "" && b.standingFor(merges[id]) != id {
			absorbed[merges[id]] = append(absorbed[merges[id]], record)
		}
	}
	return merges, absorbed, b.err
}

// BlockedApart returns those who are blocked, and whom FollowMerges will make one with another who is.
func (d Directory) BlockedApart(ctx context.Context) (map[string]*Group, error) {
	b := d.Batch(ctx)
	_, absorbed, err := b.pendingMerges()
	if err != nil {
		return nil, err
	}
	var ids []string
	for inUse, records := range absorbed {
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
	return d.Groups(ctx, ids)
}

// FollowMerges merges the records of those whom the authority file has merged. Their titles are then linked to another
// id, and would else lose a block or a curator's year. It returns the records that it wrote, and commits them.
func (d Directory) FollowMerges(ctx context.Context, action index.Action) ([]*index.Person, error) {
	b := d.Batch(ctx)
	merges, absorbed, err := b.pendingMerges()
	if err != nil {
		return nil, err
	}
	inUse := slices.Sorted(maps.Keys(absorbed))
	var former []string
	for _, id := range inUse {
		for _, record := range absorbed[id] {
			former = append(former, record.ID)
		}
	}
	if b.readAuthorityRecords(inUse); b.err != nil || len(former) == 0 {
		return nil, b.err
	}

	var written []*index.Person
	for _, ids := range [][]string{inUse, former} { // a run that is cut short between them is made again
		done, err := d.Index.ModifyPeople(ctx, action, ids, func(record *index.PersonDraft) error {
			if record.Version == 0 {
				*record.Person = *b.AuthorityRecord(record.ID)
			}
			for _, merged := range absorbed[record.ID] {
				Absorb(record.Person, merged)
			}
			record.MergedInto = cmp.Or(record.MergedInto, merges[record.ID])
			return nil
		})
		for _, m := range done {
			if m.Written {
				written = append(written, m.After)
			} else if m.Err != nil {
				err = cmp.Or(err, fmt.Errorf("merge the person %.80q as the authority file has: %w", m.Key, m.Err))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return written, d.Index.Commit(ctx, index.People)
}
