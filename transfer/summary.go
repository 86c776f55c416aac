// Package transfer moves documents into and out of the index: as JSON Lines
// for machines, and as spreadsheets for people. Every import checks its whole
// file before it writes anything.
package transfer

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/updater"
)

// Summary is what an import did or, in a dry run, would do.
type Summary struct {
	// Action is what the entries that it made in titles' histories share.
	Action string `json:"action,omitempty"`
	DryRun bool   `json:"dry_run"`
	// Read counts the file's documents or rows.
	Read      int `json:"read"`
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Titles are those that edits changed, and their parents.
	Titles []updater.Result `json:"titles,omitempty"`
	// Only the first hundred of each are listed, and the rest counted.
	Warnings     []i18n.Message `json:"warnings,omitempty"`
	MoreWarnings int            `json:"more_warnings,omitzero"`
	Faults       []Fault        `json:"faults,omitempty"`
	MoreFaults   int            `json:"more_faults,omitzero"`
}

// Fault is why one line cannot be imported.
type Fault struct {
	Line  int          `json:"line"`
	Cause i18n.Message `json:"cause"`
}

// Words says where the fault is, and what.
func (f Fault) Words() i18n.Message { return i18n.Text("line %d: %s", f.Line, f.Cause) }

func (f Fault) String() string { return f.Words().String() }

func (s *Summary) add(part Summary) {
	s.Read += part.Read
	s.Added += part.Added
	s.Changed += part.Changed
	s.Unchanged += part.Unchanged
	s.Faults = append(s.Faults, part.Faults...)
	s.MoreFaults += part.MoreFaults
}

// faultsPerSort is how many gather before those of later lines are dropped. They do not come in order.
const faultsPerSort = 100 * maxFaults

func (s *Summary) fault(line int, cause i18n.Message) {
	if s.Faults = append(s.Faults, Fault{line, cause}); len(s.Faults) >= faultsPerSort {
		s.sortFaults()
	}
}

// hasManyFaults reports whether more would only be counted, so that nothing need be kept to find them.
func (s *Summary) hasManyFaults() bool { return len(s.Faults)+s.MoreFaults > maxFaults }

func (s *Summary) warn(warning i18n.Message) {
	if len(s.Warnings) < maxFaults {
		s.Warnings = append(s.Warnings, warning)
	} else {
		s.MoreWarnings++
	}
}

// refusal is the error for faults found before anything was written.
func (s *Summary) refusal() error {
	if len(s.Faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s; nothing was written", s.sortFaults())
}

// failure is the error for faults found while writing.
func (s *Summary) failure() error {
	if len(s.Faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s from the index; %d written", s.sortFaults(), s.Added+s.Changed)
}

func (s *Summary) sortFaults() (count string) {
	slices.SortStableFunc(s.Faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	s.MoreFaults += max(len(s.Faults)-maxFaults, 0)
	s.Faults = s.Faults[:min(len(s.Faults), maxFaults)]
	if total := len(s.Faults) + s.MoreFaults; total != 1 {
		return fmt.Sprintf("%d faults", total)
	}
	return "1 fault"
}

// PrintProblems writes the warnings and the faults for a terminal.
func (s Summary) PrintProblems(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, warning := range s.Warnings {
		fmt.Fprintln(out, "warning:", sheet.Printable(warning.String()))
	}
	if s.MoreWarnings > 0 {
		fmt.Fprintf(out, "and %d more warnings\n", s.MoreWarnings)
	}
	for _, fault := range s.Faults {
		fmt.Fprintln(out, sheet.Printable(fault.String()))
	}
	if s.MoreFaults > 0 {
		fmt.Fprintf(out, "and %d more faults\n", s.MoreFaults)
	}
	return out.Flush()
}

// Outcome returns what the import did to the titles that it judged.
func (s Summary) Outcome() curate.Outcome {
	outcome := curate.Outcome{Action: s.Action, DryRun: s.DryRun, Titles: s.Titles}
	for _, title := range s.Titles {
		switch title.Effect {
		case index.Opened:
			outcome.Opened++
		case index.Closed:
			outcome.Closed++
		}
	}
	return outcome
}

// Print writes the outcome for a terminal.
func (s Summary) Print(w io.Writer) error {
	counts := fmt.Sprintf("%d read: %d added, %d changed, %d unchanged.\n", s.Read, s.Added, s.Changed, s.Unchanged)
	if s.DryRun {
		counts = fmt.Sprintf("%d read: %d to add, %d to change, %d unchanged.\n",
			s.Read, s.Added, s.Changed, s.Unchanged)
	}
	switch {
	case len(s.Titles) > 0:
		_, err := io.WriteString(w, counts)
		return errors.Join(err, s.Outcome().Print(w))
	case s.DryRun:
		counts = "Dry run, nothing was written. " + counts
	case s.Action != "":
		counts += "`volno changes --action " + s.Action + "` lists the changes.\n"
	}
	_, err := io.WriteString(w, counts)
	return err
}
