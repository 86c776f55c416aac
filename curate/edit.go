package curate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/updater"
	"volno/workflow"
)

// Automatic, as the State of an Edit, hands the title back to the rules.
const Automatic index.State = "AUTOMATIC"

// Edit is what a curator changes on one title. A nil or empty field changes nothing.
type Edit struct {
	PID string
	// Version, if not zero, is the version the curator saw. The edit then fails
	// with index.ErrConflict if the title has changed since.
	Version int64
	// Expect, if set, says why the edit must not be made to the title as it is stored.
	Expect func(*index.Title) error

	// A year of zero clears it.
	DeathYear, CorrectedYear                              *int
	IsAnonymous, IsPseudonymous, IsCollective, IsOfficial *bool
	// Confirms says that the DeathYear is the one that the rules suggest. Like PersonEdit.Confirm, it accepts
	// single namesakes, and holds only while everyone who counts is known to be dead.
	Confirms bool
	// LastAuthor and Note are added to those the title has.
	LastAuthor, Note      string
	AddLabel, RemoveLabel string
	Contributors          []ContributorEdit

	// State is the curator's decision, or Automatic.
	State index.State
	// Reason goes into the history with all of this.
	Reason string
}

// Check finds what is wrong with an edit made in year, whatever its title.
func (e Edit) Check(year int) error {
	faults := []error{
		checkYear("last_year_death", e.DeathYear, workflow.EarliestDeath, year),
		checkYear("date_issued_year_kapp", e.CorrectedYear, workflow.EarliestIssue, year+1), // books are dated ahead
		checkText("last_author_excel", e.LastAuthor, MaxText),
		checkText("note", e.Note, MaxText),
		checkText("reason", e.Reason, MaxText),
		checkText("label", e.AddLabel, maxName),
	}
	for _, label := range []string{e.AddLabel, e.RemoveLabel} {
		if workflow.KeepsLabel(label) {
			faults = append(faults, i18n.Errorf("the label %q is set and removed by the rules", label))
		}
	}
	for _, contributor := range e.Contributors {
		faults = append(faults, contributor.check(year)...)
	}
	if e.State != "" && e.State != Automatic {
		faults = append(faults, workflow.CheckCuratorState(e.State))
	}
	return errors.Join(faults...)
}

// Edit writes a curator's inputs and decisions. Repeating an edit changes nothing. The
// results are those of Updater.Revise; edits of one title are made in order.
func (s *Service) Edit(ctx context.Context, action index.Action, edits []Edit) ([]updater.Result, error) {
	if err := checkUser(action); err != nil {
		return nil, err
	}
	pids := make([]string, len(edits))
	byPID := make(map[string][]Edit, len(edits))
	var authorityIDs []string
	for i, edit := range edits {
		pids[i] = edit.PID
		byPID[edit.PID] = append(byPID[edit.PID], edit)
		for _, contributor := range edit.Contributors {
			authorityIDs = append(authorityIDs, contributor.AuthorityID, contributor.Who)
		}
	}
	known, err := s.lookUp(ctx, authorityIDs)
	if err != nil {
		return nil, err
	}
	// The write path refuses a damaged title that is not being closed, so also one that is closed as asked.
	isAsAsked := map[string]*index.Title{}
	change := func(t *index.Draft, persons *people.Batch) error {
		stored := t.Recorded()
		err := s.apply(t, byPID[t.PID], persons, known)
		if err == nil && t.Damage != "" && t.State == byPID[t.PID][0].State && !t.IsPublic() && t.Equal(stored) {
			isAsAsked[t.PID] = stored
		}
		return err
	}
	results, err := s.updater.Revise(ctx, updater.Revision{Action: action, PIDs: pids, Change: change})
	for i, result := range results {
		if t := isAsAsked[result.PID]; t != nil {
			results[i] = updater.Result{
				PID: t.PID, Title: result.Title, Status: updater.Unchanged, PreviousState: t.State, NewState: t.State,
			}
		}
	}
	return results, err
}

func (s *Service) apply(t *index.Draft, edits []Edit, persons *people.Batch, known authorityRecords) error {
	before := t.Clone()
	var decision Edit
	var reasons []string
	for _, edit := range edits {
		if err := edit.checkAgainst(before, t.Action()); err != nil {
			return err
		}
		if edit.Confirms && edit.DeathYear != nil && *edit.DeathYear != t.DeathYear {
			if err := (titleEdit{Draft: t, persons: persons, rules: s.updater.Rules}).identifyAll(); err != nil {
				return err
			}
		}
		edit.setInputs(t)
		for _, contributor := range edit.Contributors {
			if err := contributor.apply(t.Title, persons, known); err != nil {
				return err
			}
		}
		reasons = append(reasons, edit.Reason)
		if edit.State != "" {
			decision = edit
		}
	}
	if err := s.checkSlip(before, t.Title, persons); err != nil {
		return err
	}
	t.Reason = strings.Join(index.Distinct(reasons), "; ")
	if err := s.decide(t, decision, !t.Equal(before), persons); err != nil {
		return err
	}
	if !t.Equal(before) {
		t.ModifiedBy = index.With(t.ModifiedBy, t.Action().User)
	}
	return nil
}

func (e Edit) checkAgainst(stored *index.Title, action index.Action) error {
	if e.Version != 0 && e.Version != stored.Version {
		return index.ErrConflict
	}
	if e.Expect != nil {
		if err := e.Expect(stored); err != nil {
			return err
		}
	}
	return e.Check(action.Now().Year())
}

func (s *Service) decide(t *index.Draft, edit Edit, inputsChanged bool, persons *people.Batch) error {
	switch edit.State {
	case "":
		return nil
	case Automatic:
		t.Reason = cmp.Or(t.Reason, index.ReasonHandedBack.String())
		return s.updater.Rules.HandBack(t, persons.Facts)
	}
	reason := cmp.Or(edit.Reason, index.ReasonDecided.String())
	past := s.updater.Rules.Standing(t.Title)
	holds := t.State == edit.State
	if len(past.Blocked) > 0 { // a closing waits behind the block
		holds = edit.State.License() != index.LicensePublic
	}
	stands := holds && !inputsChanged && past.State == edit.State && past.User == t.Action().User &&
		past.Reason == reason && !slices.ContainsFunc(t.Libraries, t.IsClosedBy) &&
		!s.updater.Rules.Judge(t.Title, workflow.At(t.Action().Now(), persons.Facts)).IsTransition()
	if stands {
		return nil
	}
	return s.updater.Rules.Decide(t, edit.State, reason, persons.Facts)
}

// checkSlip refuses a new death year that the rules would not count.
func (s *Service) checkSlip(before, after *index.Title, persons *people.Batch) error {
	if after.DeathYear == 0 || after.DeathYear == before.DeathYear {
		return nil
	}
	linked := after.Clone()
	persons.Link(linked)
	contributors, _ := linked.Contributors()
	for i, credit := range linked.Inputs().Credits {
		birth := s.updater.Rules.Life(&credit, 0, persons.Facts).Birth.Year
		if workflow.MayHoldRights(&credit) && workflow.IsSlip(after.DeathYear, birth) {
			return i18n.Errorf("last_year_death: %d cannot be the last death, since %s was born in %d",
				after.DeathYear, contributors[i].Name(), birth)
		}
	}
	return nil
}

func (e Edit) setInputs(t *index.Draft) {
	if e.DeathYear != nil {
		t.SetDeath(*e.DeathYear, e.Confirms)
	}
	set(&t.CorrectedYear, e.CorrectedYear)
	set(&t.IsAnonymous, e.IsAnonymous)
	set(&t.IsPseudonymous, e.IsPseudonymous)
	set(&t.IsCollective, e.IsCollective)
	set(&t.IsOfficial, e.IsOfficial)
	if e.LastAuthor != "" {
		t.LastAuthorCells = index.With(t.LastAuthorCells, e.LastAuthor)
	}
	if e.Note != "" {
		t.Notes = index.With(t.Notes, e.Note)
	}
	if e.AddLabel != "" {
		t.SetLabel(e.AddLabel, true)
	}
	if e.RemoveLabel != "" {
		t.SetLabel(e.RemoveLabel, false)
	}
}
