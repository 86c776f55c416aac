package curate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/updater"
)

// ErrNoAction means that there is nothing to undo under an id.
var ErrNoAction = i18n.Errorf("no such action")

// Undo takes back what a person did in one action, as new entries in the histories. It leaves out,
// and names, whatever someone has changed since. Repeating it completes it if it was cut short.
func (s *Service) Undo(ctx context.Context, action index.Action, undone, reason string) (Outcome, error) {
	outcome := s.OutcomeOf(action, nil)
	if err := cmp.Or(checkUser(action), checkText("reason", reason, MaxText)); err != nil {
		return outcome, err
	}
	u := undoing{action: action, undone: undone, reason: index.UndoReason(undone, reason), outcome: &outcome}
	writes, err := s.updater.Index.Journaled(undone)
	if err != nil {
		return outcome, err
	}
	pids, err := s.titlesOf(ctx, undone)
	if err != nil {
		return outcome, err
	}
	if len(pids)+len(writes.People)+len(writes.Contracts) == 0 {
		return outcome, i18n.Errorf("%.80q: %w; `volno changes` lists their ids", undone, ErrNoAction)
	}

	u.Updater = s.updater
	if err := u.undoContracts(ctx, writes.Contracts); err != nil {
		return outcome, err
	}
	theirTitles, err := u.undoPeople(ctx, writes.People)
	if err != nil {
		return outcome, err
	}
	for step := range slices.Chunk(index.Distinct(slices.Concat(pids, theirTitles)), titlesPerStep) {
		if err := u.undoTitles(ctx, step); err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// titlesOf returns the pids of those that an action changed.
func (s *Service) titlesOf(ctx context.Context, action string) ([]string, error) {
	if action == "" {
		return nil, nil
	}
	if err := s.updater.Index.Commit(ctx, index.Titles); err != nil {
		return nil, err
	}
	pids := map[string]bool{}
	var refusal error // kept apart, since a store reports any error as its own
	err := s.updater.Index.Events(ctx, index.EventFilter{Action: action}, func(e *index.Event) error {
		if e.Source.IsAutomatic() {
			refusal = i18n.Errorf("%s was made by the rules or a harvest, which would make it again: correct its cause",
				action)
		}
		pids[e.PID] = true
		return refusal
	})
	if refusal != nil {
		return nil, refusal
	}
	return slices.Sorted(maps.Keys(pids)), err
}

// undoing is one run of Undo.
type undoing struct {
	*updater.Updater
	action         index.Action
	undone, reason string
	outcome        *Outcome
	// unblocking are the ids of those whom the action blocked, or joined to another record, which may be blocked.
	unblocking []string
}

func (u *undoing) undoTitles(ctx context.Context, pids []string) error {
	leftOut := map[string]i18n.Message{}
	results, err := u.Revise(ctx, updater.Revision{
		Action: u.action, PIDs: pids, Unblocking: u.unblocking,
		Change: func(t *index.Draft, persons *people.Batch) error {
			delete(leftOut, t.PID)
			t.Reason = u.reason
			if why, isLeftOut := u.undoTitle(t, persons); isLeftOut {
				leftOut[t.PID] = why
			}
			return nil
		},
	})
	u.outcome.add(u.action, results)
	for _, result := range results {
		if why, found := leftOut[result.PID]; found {
			u.outcome.LeftOut = append(u.outcome.LeftOut, LeftOut{result.PID, result.Title, why})
		}
	}
	return err
}

func (u *undoing) undoTitle(t *index.Draft, persons *people.Batch) (why i18n.Message, isLeftOut bool) {
	isUndone := func(entry index.HistoryEntry) bool { return entry.Action == u.undone }
	first := slices.IndexFunc(t.History, isUndone)
	if first < 0 {
		return why, false
	}
	var undone []index.HistoryEntry
	for _, entry := range t.History[first:] {
		switch {
		case isUndone(entry):
			undone = append(undone, entry)
		case strings.HasPrefix(entry.Reason, index.UndoReason(u.undone, "")):
			return why, false
		case isByPerson(entry):
			day := entry.Date.In(u.Now().Location()).Format(time.DateOnly)
			return i18n.Text("%s changed it on %s", entry.User, day), true
		}
	}

	earlier := t.Clone()
	earlier.History = t.History[:first]
	for _, entry := range slices.Backward(t.History[first:]) {
		for _, change := range slices.Backward(entry.Changes) {
			isVerdict := change.Field == index.FieldState || change.Field == index.FieldLicenses
			if !isVerdict && !isUndone(entry) {
				continue
			}
			if change.Field != index.FieldLicenses && !earlier.Reflects(change) { // as after an edit in KAPP
				return i18n.Text("its %s has changed since", change.Field), true
			}
			earlier.Revert(change)
		}
	}

	reverted := *earlier.Clone()
	reverted.History = t.History
	reverted.State = t.State
	reverted.AssignedLicenses = otherLicensesUndone(t.AssignedLicenses, undone)
	*t.Title = reverted
	u.Rules.Restore(t, earlier, undone, persons.Facts)
	return why, false
}

func isByPerson(entry index.HistoryEntry) bool {
	if entry.Source == "" {
		return entry.User != index.UpdaterUser && entry.User != index.ImporterUser
	}
	// KAPP asks the endpoint after a curator's edit.
	isRequested := entry.Source == index.SourceEndpoint && entry.User != index.UpdaterUser
	return isRequested || !entry.Source.IsAutomatic() && entry.Source != index.SourceContract
}

// otherLicensesUndone takes back what an import did to the licences that follow from no state and no contract.
func otherLicensesUndone(licenses []string, undone []index.HistoryEntry) []string {
	for _, entry := range slices.Backward(undone) {
		change, _ := entry.Change(index.FieldLicenses)
		from, _ := change.From.([]string)
		to, _ := change.To.([]string)
		for _, license := range slices.Concat(from, to) {
			if entry.Source != index.SourceContract &&
				license != index.LicensePublic && license != index.LicenseOnsite {
				licenses = index.WithIf(licenses, license, slices.Contains(from, license))
			}
		}
	}
	return licenses
}
