package curate

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/updater"
)

// Result is what became of one title.
type Result = updater.Result

// Outcome is what an action did or, in a dry run, would do.
type Outcome struct {
	// Action is what its entries in the histories share.
	Action string `json:"action,omitempty"`
	DryRun bool   `json:"dry_run"`
	// People has one for each edit of a person.
	People []PersonResult `json:"people,omitempty"`
	// Titles are those that changed or failed, and their parents.
	Titles []updater.Result `json:"titles"`
	// Opened and Closed count those that got or lost the licence public.
	Opened int `json:"opened"`
	Closed int `json:"closed"`
	// Contracts counts those that changed.
	Contracts int       `json:"contracts,omitzero"`
	LeftOut   []LeftOut `json:"left_out"`
}

// PersonResult is what became of one edit.
type PersonResult struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Changed says that the person's record or one of their titles changed.
	Changed bool `json:"changed"`
	Titles  int  `json:"titles"`
	// NewID is that of the person whom a split made.
	NewID string `json:"new_id,omitempty"`
	Err   error  `json:"-"`
}

// LeftOut is a title that an action leaves as it is, against what a curator may expect.
type LeftOut struct {
	PID    string       `json:"pid"`
	Title  string       `json:"title"`
	Reason i18n.Message `json:"reason"`
}

// OutcomeOf sums up the results of Edit.
func (s *Service) OutcomeOf(action index.Action, results []updater.Result) Outcome {
	outcome := Outcome{DryRun: s.updater.Index.IsDryRun(), Titles: []updater.Result{}, LeftOut: []LeftOut{}}
	outcome.add(action, results)
	return outcome
}

func (o *Outcome) add(action index.Action, results []updater.Result) {
	for _, result := range results {
		if result.Changed() && !o.DryRun {
			o.Action = action.ID
		}
		if result.Changed() || result.Status == updater.Failed {
			o.Titles = append(o.Titles, result)
		}
		switch result.Effect {
		case index.Opened:
			o.Opened++
		case index.Closed:
			o.Closed++
		}
	}
}

// Closes reports whether any title lost public, or was closed by a decision or a block.
func (o Outcome) Closes() bool {
	return o.Closed > 0 || slices.ContainsFunc(o.Titles, func(t Result) bool {
		return t.NewState != t.PreviousState && t.NewState.License() == index.LicenseOnsite &&
			t.NewState != index.NoncontrolledPrivate
	})
}

// Err returns why people were refused, or titles failed.
func (o Outcome) Err() (err error) {
	for _, person := range o.People {
		err = errors.Join(err, person.Err)
	}
	for _, title := range o.Titles {
		if title.Err != nil {
			err = errors.Join(err, i18n.Errorf("%s: %w", title.PID, title.Err))
		}
	}
	return err
}

// Print writes the outcome for a terminal.
func (o Outcome) Print(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(format string, args ...any) { fmt.Fprintln(out, sheet.Printable(fmt.Sprintf(format, args...))) }
	changed := 0
	for _, title := range o.Titles {
		switch {
		case title.Err != nil:
			continue
		case title.PreviousState != title.NewState:
			line("%s  %s -> %s  %s", title.PID, title.PreviousState, title.NewState, title.Title)
		default:
			line("%s  %s  %s", title.PID, title.NewState, title.Title)
		}
		changed++
	}
	for _, title := range o.LeftOut {
		line("%s  left out: %s  %s", title.PID, title.Reason, title.Title)
	}
	for _, person := range o.People {
		noun := "titles"
		if person.Titles == 1 {
			noun = "title"
		}
		line("%s (%s), named in %d %s: %s", person.Name, person.ID, person.Titles, noun, o.verb(person.Changed))
		if person.NewID != "" {
			line("The other person of that name has the id %s.", person.NewID)
		}
	}
	if o.Contracts > 0 {
		line("Contracts: %d %s. Their licences follow with the next full update.", o.Contracts, o.verb(true))
	}
	if o.DryRun {
		line("Dry run, nothing was written. Titles: %d to change, %d to open, %d to close.", changed, o.Opened,
			o.Closed)
	} else {
		line("Titles: %d changed, %d opened, %d closed.", changed, o.Opened, o.Closed)
	}
	if o.Action != "" && changed == 0 {
		line("`volno undo %s` takes it back.", o.Action)
	} else if o.Action != "" {
		line("`volno changes --action %s` lists the changes.", o.Action)
	}
	return out.Flush()
}

func (o Outcome) verb(changed bool) string {
	switch {
	case !changed:
		return "unchanged"
	case o.DryRun:
		return "to change"
	default:
		return "changed"
	}
}
