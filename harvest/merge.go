package harvest

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"volno/harvest/ledger"
	"volno/index"
	"volno/kramerius"
	"volno/people"
	"volno/workflow"
)

// A record that answers 404 in this many harvests in a row is asked for only this often.
const (
	maxNotFound     = 3
	notFoundBackoff = 7 * 24 * time.Hour
)

// errMaybeASet holds back a book that would open, while its parts may be in what was not listed.
// Kramerius would pass a set's licence on to all of them.
var errMaybeASet = errors.New("waits for a complete listing")

// merge writes the harvest's fields into a title as the index has it now, and no others.
func (r *run) merge(t *title, stored *index.Draft, persons *people.Batch) error {
	if !stored.Exists() && (t.leader == nil || t.record() == nil) {
		return nil
	}
	before := stored.Clone()
	t.describe(stored)
	t.noteHolders(stored)
	if t.record() != nil {
		persons.Relink(stored, r.Rules)
	}
	now := r.Now()
	if !stored.Exists() {
		decision := r.Rules.JudgeDraft(stored, workflow.At(now, persons.Facts))
		unsure := slices.ContainsFunc(t.copies, func(c *holding) bool { return c.Pending && !c.library.listedAll() })
		if unsure && stored.Model == index.Monograph && decision.To == index.NoncontrolledPublic {
			return errMaybeASet
		}
		decision.Apply(stored)
	}
	if !stored.Equal(before) {
		stored.LastModified = now
	}
	return nil
}

// describe sets the fields that follow the leader.
func (t *title) describe(stored *index.Draft) {
	record := t.record()
	if record != nil {
		record.Fill(stored)
	}
	if c := t.placing(); c != nil {
		stored.RootPID = c.RootPID
		stored.RootTitle = cmp.Or(c.RootTitle, stored.RootTitle)
	}
	if c := t.leader; c != nil && c.Listed() {
		stored.Model = c.Model
		title := c.Title
		if title == "" && record != nil {
			title = record.Title
		}
		stored.Title.Title = cmp.Or(title, stored.Title.Title)
	}
	// Never cleared: parts that this harvest did not see are no proof that there are none.
	stored.IsHierarchical = stored.IsHierarchical || t.hasParts || stored.Model == index.Periodical
}

// outcome returns the title's holdings as the ledger should have them after a write that ended with writeErr.
func (r *run) outcome(t *title, writeErr error) []*ledger.Holding {
	if errors.Is(writeErr, errMaybeASet) {
		return nil
	}
	var synced []*ledger.Holding
	for _, c := range t.copies {
		if !c.Pending && c.record == nil && c.err == nil && !c.deferred {
			continue
		}
		switch err := cmp.Or(c.err, writeErr); {
		case err != nil:
			r.noteFailure(c, err)
		case !c.deferred && !r.isBackingOff(c):
			c.Failure = ""
			c.NotFound = 0
		}
		c.Pending = c.deferred
		synced = append(synced, c.Holding)
	}
	return synced
}

func (r *run) noteFailure(c *holding, err error) {
	c.library.log.Warn("record failed; the next harvest tries again", "pid", c.PID, "cause", err)
	c.Failure = err.Error()
	c.NotFound++
	if !kramerius.IsNotFound(err) {
		c.NotFound = 0
	}
	if c.NotFound >= maxNotFound {
		c.RetryAt = r.Now().Add(notFoundBackoff)
	}
}
