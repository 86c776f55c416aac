package index

import (
	"cmp"
	"maps"
	"slices"
)

// Draft is a copy of a title that is being changed. Whatever is done to it becomes an entry
// of its history, so a caller only changes the fields that it means to.
type Draft struct {
	*Title
	// Reason is why the inputs are changed.
	Reason string
	// MODS, if set, replaces the stored one.
	MODS string
	// Decision goes into the next entry.
	Decision *Decision

	action Action
	// recorded is the title as of the last entry.
	recorded *Title
	// isNew holds until a title that is not stored has its first entry.
	isNew   bool
	decided bool
	// noted are changes that no comparison finds: the labels that a curator set, and what a library grants.
	noted []Change
}

// NewDraft begins a change to a title, which itself stays as it is.
func NewDraft(t *Title, action Action) *Draft {
	return &Draft{Title: t.Clone(), action: action, recorded: t, isNew: !t.Exists()}
}

// Action returns the action that the change is part of.
func (d *Draft) Action() Action { return d.action }

// SetState gives the title a state. That is recorded even if it has this state, as a curator may confirm one.
func (d *Draft) SetState(state State, reason string) {
	d.State = state
	d.StateReason = reason
	d.StateDate = storedTime(d.action.Now())
	d.decided = true
}

// SetLabel adds or removes a label so that the history shows it.
func (d *Draft) SetLabel(label string, wanted bool) {
	labels := WithIf(d.Labels, label, wanted)
	d.noted = append(d.noted, textChanges(FieldLabel, d.Labels, labels)...)
	d.Labels = labels
}

// Finish records what is left to record, and returns the title as it is to be stored.
func (d *Draft) Finish() *Title {
	d.Record(d.action.User, d.action.Source, d.Reason)
	return d.Title
}

// Record makes an entry of the changes since the last one. It is for a write with several causes.
func (d *Draft) Record(user string, source Source, reason string) {
	before := d.recorded
	inputs := append(inputChanges(before, d.Title), d.noted...)
	verdict := verdictChanges(before, d.Title)
	ofContributors := func(c Change) bool { return c.Field == FieldCatalogued || c.Field == FieldCurated }
	if slices.ContainsFunc(inputs, ofContributors) || !maps.Equal(before.Links, d.Links) {
		d.RefreshAuthorSearch()
	}
	if d.isNew {
		inputs = nil // they replace nothing
	}
	if len(inputs)+len(verdict) == 0 && !d.decided && d.Decision == nil {
		return
	}

	now := storedTime(d.action.Now())
	entry := HistoryEntry{
		Date: now, State: d.CurrentState(), User: user, Reason: reason,
		Source: source, Action: d.action.ID, Changes: slices.Concat(inputs, verdict), Decision: d.Decision,
	}
	if d.decided {
		d.StateUser = user
		entry.Reason = cmp.Or(reason, d.StateReason)
		if entry.Reason != d.StateReason {
			entry.StateReason = d.StateReason
		}
	}
	if entry.Reason == "" {
		entry.Reason = source.DefaultReason().String()
	}
	if d.decided || len(verdict) > 0 {
		d.StateDate = now // the feed lists by it
		d.Withdrawn = !d.IsPublic() && before.WasEverPublic()
	}
	d.LastModified = now
	d.History = append(d.History, entry)

	d.recorded = d.Clone()
	d.isNew = false
	d.decided = false
	d.noted = nil
	d.Decision = nil
}

// Recorded returns the title as of its last entry. It must not be changed.
func (d *Draft) Recorded() *Title { return d.recorded }

// onlyCloses reports whether the draft holds no more than a decision to close the stored title, or its publishing.
func (d *Draft) onlyCloses(stored *Title) bool {
	if d.action.Source == SourcePublish {
		return len(inputChanges(stored, d.Title))+len(verdictChanges(stored, d.Title)) == 0
	}
	isDecided := slices.ContainsFunc(d.History[len(stored.History):], func(e HistoryEntry) bool {
		return e.Decision != nil
	})
	return isDecided && !d.IsPublic() && d.MODS == "" && len(inputChanges(stored, d.Title)) == 0
}

// WasEverPublic looks through the history too, since KAPP closes titles without noting the loss.
func (t *Title) WasEverPublic() bool {
	return t.IsPublic() || t.Withdrawn || slices.ContainsFunc(t.History, func(entry HistoryEntry) bool {
		return entry.State.License() == LicensePublic
	})
}
