package index

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
)

// ErrDamaged keeps a title that cannot be read whole from being changed, except to close it.
var ErrDamaged = errors.New("the stored title is damaged")

// ModifyTitles reads each title afresh, lets change work on a draft of it, and writes that with
// its history unless someone else wrote first. After a conflict change gets the new state, so it
// must be safe to call again. A pid that is not stored gets a title that does not Exist, and
// filling that in creates it.
//
// It returns one result for each distinct pid, in order, with both Before and After, and does
// not commit. With an error, the results so far are returned too.
func (ix Index) ModifyTitles(
	ctx context.Context, action Action, pids []string, change func(*Draft) error,
) ([]Modification[Title], error) {
	return ix.ModifyBatches(ctx, action, pids, func(map[string]*Title) (func(*Draft) error, error) {
		return change, nil
	})
}

// ModifyBatches is ModifyTitles for changes that depend on other records.
// It calls prepare after each read, so that those are no older than the titles.
func (ix Index) ModifyBatches(
	ctx context.Context, action Action, pids []string,
	prepare func(stored map[string]*Title) (change func(*Draft) error, err error),
) ([]Modification[Title], error) {
	mods := map[string]string{}
	write := func(ctx context.Context, writes []Write[Title]) ([]error, error) {
		for i := range writes {
			writes[i].MODS = mods[writes[i].After.PID]
		}
		return ix.store.WriteTitles(ctx, writes)
	}
	path := writePath[Title]{ix, Titles, ix.Titles(), write}
	done, err := path.modify(ctx, pids, func(stored map[string]*Title) (Decide[Title], error) {
		change, err := prepare(stored)
		return func(pid string, before *Title) (*Title, error) {
			before = orAbsent(pid, before)
			draft := NewDraft(before, action)
			err := change(draft)
			if before.Damage != "" && (err != nil || !draft.onlyCloses(before)) {
				return nil, fmt.Errorf("%w: %s", ErrDamaged, before.Damage)
			}
			if err != nil || draft.Finish().Equal(before) {
				return nil, err
			}
			mods[pid] = draft.MODS
			return draft.Title, nil
		}, err
	})
	for i := range done {
		done[i].Before = orAbsent(done[i].Key, done[i].Before)
		if done[i].After == nil {
			done[i].After = done[i].Before
		}
	}
	return done, err
}

func orAbsent(pid string, stored *Title) *Title {
	if stored == nil {
		return &Title{PID: pid}
	}
	return stored
}

// ImportRecords stores whole titles as decide returns them, unless that is nil. One
// that replaces another adds its history to the stored one, and gets an entry for what differs.
func (ix Index) ImportRecords(
	ctx context.Context, action Action, pids []string, decide Decide[Record],
) ([]Modification[Record], error) {
	path := writePath[Record]{ix, Titles, ix.Records(), ix.store.WriteRecords}
	return path.modify(ctx, pids, always(func(pid string, stored *Record) (*Record, error) {
		given, err := decide(pid, stored)
		if given == nil || stored == nil {
			return given, err
		}
		return ReplaceRecord(action, stored, given), err
	}))
}

// ReplaceRecord returns the given title with both histories, and an entry for what differs from the stored one.
func ReplaceRecord(action Action, stored, given *Record) *Record {
	draft := NewDraft(&stored.Title, action)
	*draft.Title = *given.Clone()
	draft.CorrectConfirmedLabel() // before the entry that is made here vouches for it
	draft.History = mergeHistories(stored.History, given.History)
	if len(draft.History) > len(given.History) {
		// Solr finds entries by the one, and Kramerius may have heard of a state in between by the other.
		draft.LastModified = later(stored.LastModified, given.LastModified)
		draft.StateDate = later(stored.StateDate, given.StateDate)
	}
	isEarlier := len(draft.History) == len(stored.History) && stored.LastModified.After(given.LastModified) &&
		(!given.LastModified.IsZero() || action.Source == SourceRestore)
	if isEarlier || stored.IsPublic() && !given.IsPublic() {
		draft.takeAccess(&stored.Title)
	}
	if stored.Withdrawn && !draft.IsPublic() { // Kramerius may not have heard of the closing yet
		draft.Withdrawn = true
		draft.StateDate = stored.StateDate
	}
	if stored.State != given.State { // the rules read a decision from the last entry that sets the state
		draft.Decision = given.lastDecision()
	}
	title := draft.Finish()
	title.Withdrawn = title.Withdrawn || given.Withdrawn
	return &Record{*title, given.MODS, given.Extra}
}

// takeAccess keeps what is known of the libraries. Going back changes nothing there,
// and a title that seemed closed in a library would not be closed in it.
func (t *Title) takeAccess(from *Title) {
	for _, library := range from.Libraries {
		t.Libraries = With(t.Libraries, library)
		if access := from.Access(library); !reflect.DeepEqual(access, t.Access(library)) {
			t.SetAccess(library, access)
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// lastDecision returns the one that was recorded with the title's state, if any.
func (t *Title) lastDecision() *Decision {
	for _, entry := range slices.Backward(t.History) {
		if entry.SetsState() && entry.State == t.State {
			return entry.Decision
		} else if entry.SetsState() {
			break
		}
	}
	return nil
}

// mergeHistories returns the stored entries, and then those of the given that they lack.
func mergeHistories(stored, given []HistoryEntry) []HistoryEntry {
	return slices.Concat(stored, slices.DeleteFunc(clone(given), func(entry HistoryEntry) bool {
		return slices.ContainsFunc(stored, func(other HistoryEntry) bool { return reflect.DeepEqual(entry, other) })
	}))
}
