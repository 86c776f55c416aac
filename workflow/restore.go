package workflow

import (
	"cmp"
	"slices"

	"volno/index"
)

// Restore gives a title the decision, or the automatic state, that it had before some entries of its
// history. Earlier is the title with those entries taken back. What the rules alone did is left to the next Update.
func (r Rules) Restore(t *index.Draft, earlier *index.Title, undone []index.HistoryEntry, people People) {
	earlier = earlier.Clone()
	if last := lastSettingState(earlier.History); last >= 0 && earlier.History[last].State == earlier.State {
		entry := earlier.History[last]
		earlier.StateUser = entry.User
		earlier.StateReason = cmp.Or(entry.StateReason, entry.Reason)
		earlier.StateDate = entry.Date
		if restored := entry.Decision; restored != nil && restored.State == entry.State {
			earlier.StateUser = restored.User
			earlier.StateReason = restored.Reason
		}
	} else {
		earlier.StateUser = ""
		earlier.StateReason = ""
	}
	in := earlier.Inputs()
	in.ReleaseYear = r.Release(in, people).Year
	earlier.ReleaseYear = in.ReleaseYear
	then := r.standingOf(earlier, in)
	now := r.standingOf(t.Recorded(), t.Recorded().Inputs())
	isSame := then.State == now.State || IsAutomatic(then.State) && IsAutomatic(now.State)
	overrodeMore := len(index.MissingFrom(now.Despite, then.Despite)) > 0 // a block that stays would else close it
	if isSame && !overrodeMore && !slices.ContainsFunc(undone, isDecision) {
		return
	}
	if earlier.CurrentState() == index.Imported {
		t.State = index.Imported
		return
	}
	enter(t, earlier.State, cmp.Or(earlier.StateReason, t.Reason))
	if !IsAutomatic(earlier.State) && !earlier.IsParent() {
		t.Decision = &then.Decision
	}
	t.Finish()
	t.StateUser = cmp.Or(earlier.StateUser, t.StateUser)
}

// isDecision tells a curator's entry from one in which the rules set a decision aside or restored it.
func isDecision(entry index.HistoryEntry) bool {
	_, isRules := ParseReason(cmp.Or(entry.StateReason, entry.Reason))
	return entry.Decision != nil && !isRules && entry.Source != index.SourceBlock
}
