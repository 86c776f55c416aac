package updater

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"volno/index"
	"volno/workflow"
)

// Edit is what a curator changes on one title. A nil or empty field changes nothing.
type Edit struct {
	PID string
	// Version, if not zero, is the version the curator saw. The edit then fails
	// with index.ErrConflict if the title has changed since.
	Version int64

	// A year of zero clears it.
	DeathYear, CorrectedYear                              *int
	IsAnonymous, IsPseudonymous, IsCollective, IsOfficial *bool
	// LastAuthor and Note are added to those the title has.
	LastAuthor, Note string

	// State is the curator's decision, and Reason goes into the history with it.
	State  index.State
	Reason string
}

// MaxText bounds a note, a reason or a last author, in bytes. Solr indexes a
// string of up to 32,766.
const MaxText = 16_000

// Check finds what is wrong with an edit made in year, whatever its title.
func (e Edit) Check(year int) error {
	checkYear := func(field string, value *int, latest int) error {
		if value != nil && *value != 0 && (*value < workflow.EarliestYear || *value > latest) {
			return fmt.Errorf("%s: %d is not a year from %d to %d", field, *value, workflow.EarliestYear, latest)
		}
		return nil
	}
	checkText := func(field, text string) error {
		if len(text) > MaxText {
			return fmt.Errorf("%s: longer than %d bytes", field, MaxText)
		}
		return nil
	}
	var state error
	if e.State != "" {
		state = workflow.CheckCuratorState(e.State)
	}
	return errors.Join(
		checkYear("last_year_death", e.DeathYear, year),
		checkYear("date_issued_year_kapp", e.CorrectedYear, year+1), // books are dated ahead
		checkText("last_author_excel", e.LastAuthor), checkText("note", e.Note), checkText("reason", e.Reason),
		state,
	)
}

// Edit writes a curator's inputs and decisions under their name, each in one
// write with the title's recalculation. Repeating an edit changes nothing.
// The results are those of Recalculate; edits of one title are made in order.
func (u *Updater) Edit(ctx context.Context, user string, edits []Edit) ([]Result, error) {
	if strings.TrimSpace(user) == "" {
		return nil, errors.New("an edit needs the name of its user")
	}
	pids := make([]string, len(edits))
	byPID := make(map[string][]Edit, len(edits))
	for i, edit := range edits {
		pids[i], byPID[edit.PID] = edit.PID, append(byPID[edit.PID], edit)
	}
	return u.Revise(ctx, pids, func(t *index.Title) error { return u.applyEdits(t, user, byPID[t.PID]) })
}

func (u *Updater) applyEdits(t *index.Title, user string, edits []Edit) error {
	now, before := u.Now(), t.Clone()
	var decision Edit
	for _, edit := range edits {
		if edit.Version != 0 && edit.Version != t.Version {
			return index.ErrConflict
		}
		if err := edit.Check(now.Year()); err != nil {
			return err
		}
		edit.setInputs(t)
		if edit.State != "" {
			decision = edit
		}
	}
	changed := len(index.Diff(before, t)) > 0

	if decision.State != "" {
		reason := cmp.Or(decision.Reason, "decided by a curator")
		if changed || !u.alreadyDecided(t, decision.State, user, reason) {
			if err := u.Rules.Decide(t, decision.State, user, reason, now); err != nil {
				return err
			}
			changed = true
		}
	}
	if changed {
		t.ModifiedBy, t.LastModified = index.With(t.ModifiedBy, user), now
	}
	return nil
}

// alreadyDecided reports whether this very decision is stored and still stands.
func (u *Updater) alreadyDecided(t *index.Title, state index.State, user, reason string) bool {
	return t.State == state && t.StateUser == user && strings.TrimPrefix(t.StateReason, index.WithdrawnMark) == reason &&
		!u.Rules.Judge(t, workflow.At(u.Now())).IsTransition()
}

func (e Edit) setInputs(t *index.Title) {
	set(&t.DeathYear, e.DeathYear)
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
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
