package workflow

import (
	"cmp"
	"slices"

	"volno/index"
)

// overridden returns the ids of the people whose blocks a decision overrides. Only an opening does: those for whom
// the title is blocked, and those despite whom it is open, or would be without that block.
func overridden(state index.State, history []index.HistoryEntry) []string {
	if state.License() != index.LicensePublic {
		return nil
	}
	for _, entry := range slices.Backward(history) {
		isOpening := entry.State.License() == index.LicensePublic
		switch {
		case entry.Decision != nil && (isOpening || len(entry.Decision.Blocked) > 0):
			return index.Distinct(slices.Concat(entry.Decision.Despite, entry.Decision.Blocked))
		case entry.SetsState() && (entry.Source != "" || IsAutomatic(entry.State) || !isOpening): // else KAPP opened it
			return nil
		}
	}
	return nil
}

// BlockOn reports whether a person is blocked, and whether that would close a title: its decision may override it.
func BlockOn(t *index.Title, id string, people People) (isBlocked, closes bool) {
	_, block := people.find(id)
	return block.By != "", block.By != "" && !people.isAmong(id, DefaultRules.Standing(t).Despite)
}

// weighBlocks brings Despite and Blocked up to date, and gives the release a block that the decision does not override.
func (past *standing) weighBlocks(t *index.Inputs, release *Release, s Situation) {
	if release.Block.By == "" && len(past.Despite)+len(past.Blocked) == 0 {
		return
	}
	past.Despite = index.Distinct(slices.DeleteFunc(slices.Clone(past.Despite), func(id string) bool {
		_, block := s.People.find(id)
		return s.People.isAmong(id, s.Blocking) || block.By == "" && slices.Contains(s.Unblocking, id)
	}))
	blocks := slices.DeleteFunc(blocksOf(t, s.People), func(block Block) bool {
		return s.People.isAmong(block.PersonID, past.Despite)
	})
	var blocked []string
	for _, block := range blocks {
		blocked = append(blocked, block.PersonID)
	}
	for _, id := range past.Blocked {
		if past.cannotTellBlock(id, t, s) {
			blocked = append(blocked, id)
		}
	}
	past.Blocked = index.Distinct(blocked)
	if past.overridesBlock = len(blocks) == 0; !past.overridesBlock {
		release.Block = blocks[0]
	}
}

// blocksOf returns a block for each id under which someone who counts is blocked.
func blocksOf(t *index.Inputs, people People) (blocks []Block) {
	for i := range t.Credits {
		c := &t.Credits[i]
		for _, id := range [...]string{c.FormerID, c.PersonID, c.KnownAs} {
			if _, block := people.find(id); block.By != "" && MayHoldRights(c) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

// isAmong reports whether one of the ids is that of a person, or of a record that is merged with theirs.
func (people People) isAmong(id string, ids []string) bool {
	if len(ids) == 0 {
		return false
	}
	record, _ := people.find(id)
	return slices.ContainsFunc(ids, func(otherID string) bool {
		other, _ := people.find(otherID)
		return cmp.Or(other.ID, otherID) == cmp.Or(record.ID, id)
	})
}

// idsFromKAPP returns the ids that curators' entries give some people in the place of theirs, unless Volno made them.
func idsFromKAPP(t *index.Title, ids []string) map[string]string {
	renamed := map[string]string{}
	for _, c := range t.Curated {
		if c.ID != c.OldID && slices.Contains(ids, c.OldID) && !wasAddedByVolno(t, c.ID) {
			renamed[c.OldID] = c.ID
		}
	}
	return renamed
}

func wasAddedByVolno(t *index.Title, id string) bool {
	return slices.ContainsFunc(t.ChangesOfEntry(id), func(c index.EntryChange) bool { return c.From.ID == "" })
}

// cannotTellBlock keeps a block that may not have been lifted: its person cannot be looked at, as while an index is
// being restored, or KAPP has saved their record, which can lose its labels, or has given them another id.
func (past *standing) cannotTellBlock(id string, t *index.Inputs, s Situation) bool {
	record, block := s.People.find(id)
	isInDoubt := record.ID == "" || record.IsEdited || block.By != ""
	ids := index.Distinct([]string{id, past.renamed[id]})
	isAmong := func(others ...string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(others, id) })
	}
	isTheirs := func(c index.Credit) bool { return isAmong(c.PersonID, c.KnownAs, c.FormerID) && MayHoldRights(&c) }
	return t.CreditsDamage != "" || isInDoubt && !isAmong(s.Unblocking...) && slices.ContainsFunc(t.Credits, isTheirs)
}
