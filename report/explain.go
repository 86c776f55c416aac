package report

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"volno/catalogue/mods"
	"volno/index"
	"volno/people"
	"volno/publish"
	"volno/updater"
	"volno/workflow"
)

// Explanation is one title's judgement with all that led to it. See Words.
type Explanation struct {
	PID   string `json:"pid"`
	Title string `json:"title"`
	// Stored is false for a record that was read from a file.
	Stored bool `json:"stored"`
	// Year is the year that the title was judged in.
	Year int `json:"year"`
	// Damage says what cannot be read. The update leaves such a title alone.
	Damage string `json:"damage,omitempty"`

	Inputs       []Input       `json:"inputs"`
	Contributors []Contributor `json:"contributors"`
	// Hints are signs of someone whom the record leaves out. Only a title that waits for a curator has them.
	Hints []mods.Hint `json:"hints,omitempty"`
	// Unreadable says why the contributors cannot be read.
	Unreadable string `json:"unreadable_contributors,omitempty"`

	Rule        workflow.Rule   `json:"rule"`
	Terms       []workflow.Term `json:"terms"`
	ReleaseYear int             `json:"release_year,omitzero"`
	Certainty   Certainty       `json:"certainty"`
	Due         bool            `json:"due"`
	// Confirmation is set when everyone who counts died long enough ago, as far as is known.
	Confirmation        *workflow.Confirmation `json:"confirmation,omitempty"`
	OnlyNeedsConfirming bool                   `json:"only_needs_confirming"`

	State       index.State `json:"state"`
	StateDate   time.Time   `json:"state_date,omitzero"`
	StateUser   string      `json:"state_user,omitempty"`
	StateReason string      `json:"state_reason,omitempty"`
	Licenses    []string    `json:"assigned_licenses"`
	// Contracts are the filenames of those that list the title.
	Contracts []string `json:"contracts"`
	// Libraries says what each was last seen to grant.
	Libraries []publish.LibraryGrant `json:"libraries"`
	// Parts is set for a parent.
	Parts *Parts `json:"parts,omitempty"`
	Next  Update `json:"next_update"`
}

// Certainty says whether a release year follows from known facts.
type Certainty string

const (
	Determined Certainty = "determined"
	// Presumed: nobody has confirmed when the last author died, so age alone decides.
	Presumed Certainty = "presumed"
	Unknown  Certainty = "unknown"
)

// Parts counts a parent's parts, and those that the next update leaves waiting for a curator.
type Parts struct {
	Total   int `json:"total"`
	Waiting int `json:"waiting"`
}

// Update is what the next update would do with the title.
type Update struct {
	Changes bool            `json:"changes"`
	State   index.State     `json:"state"`
	Ground  workflow.Ground `json:"ground"`
	Reason  string          `json:"reason"`
	// CorrectsReleaseYear says that the stored release year is not the right one.
	CorrectsReleaseYear bool     `json:"corrects_release_year"`
	AddsLicenses        []string `json:"adds_licenses"`
	RemovesLicenses     []string `json:"removes_licenses"`
	AddsLabels          []string `json:"adds_labels"`
	RemovesLabels       []string `json:"removes_labels"`
	// IsEarly says that the brake counts the change: see workflow.Decision.IsEarly.
	IsEarly bool `json:"early,omitzero"`
	// Later is what happens on 1 January of LaterYear. That is the release year, unless a review ends before it.
	Later     Group `json:"in_release_year,omitzero"`
	LaterYear int   `json:"later_year,omitzero"`
}

// Explain explains a title, reading its people, contracts and parts. It need not be stored.
func (r *Reports) Explain(ctx context.Context, t *index.Title) (e Explanation, err error) {
	persons := r.people.Batch(ctx, t)
	situation := workflow.At(r.now(), persons.Facts)
	var parts *Parts
	var contracts *workflow.Contracts
	if t.IsParent() {
		if parts, err = r.countParts(ctx, t.PID, persons, situation); err != nil {
			return e, fmt.Errorf("read the parts: %w", err)
		}
		situation.PartWaiting = parts.Waiting > 0
	}
	if in := t.ContractInputs(); len(in.CCNB)+len(in.ISSN)+len(in.ISBN) > 0 {
		if contracts, err = r.updater.LoadContracts(ctx); err != nil {
			return e, err
		}
	}
	e = Explain(r.rules, t, persons, contracts, situation)
	e.Parts = parts
	if t.Exists() && (e.Next.State == index.ToControl || e.Next.State == index.ForReview) {
		records, err := r.index.Records().Get(ctx, []string{t.PID})
		if err != nil {
			return e, err
		}
		e.Hints = people.Hints(t, cmp.Or(records[t.PID], &index.Record{}))
	}
	return e, persons.Err()
}

func (r *Reports) countParts(
	ctx context.Context, pid string, persons *people.Batch, s workflow.Situation,
) (*Parts, error) {
	parts := new(Parts)
	return parts, r.index.Inputs().Scan(ctx, index.Filter{RootPIDs: []string{pid}}, func(page []*index.Inputs) error {
		persons.ReadCredits(page)
		for _, in := range page {
			if in.ParentPID != "" {
				parts.Total++
				if r.rules.Screen(in, s).To == index.ToControl {
					parts.Waiting++
				}
			}
		}
		return nil
	})
}

// Explain explains any title, as the next update would link it. Persons and contracts may be nil.
func Explain(
	rules workflow.Rules, t *index.Title, persons *people.Batch, contracts *workflow.Contracts, s workflow.Situation,
) Explanation {
	after := index.NewDraft(t, index.Action{Now: time.Now})
	if persons != nil {
		persons.Relink(after, rules)
	}
	linked := after.Inputs()
	d := rules.Update(after, s)
	grants := contracts.Apply(after)
	change := updater.ChangeOf(t, after.Title, d)
	in := t.ContractInputs()
	e := Explanation{
		PID: t.PID, Title: t.DisplayTitle(), Stored: t.Exists(), Year: s.Year,
		Damage: t.Damage, Unreadable: d.Release.Unreadable,
		Inputs: inputs(t, d.Release), Contributors: contributorsOf(rules, after.Title, d.Release, s.People),
		Rule: d.Release.Rule, Terms: d.Release.Terms(), ReleaseYear: d.Release.Year,
		Certainty: certainty(d.Release), Due: d.Release.Due(s.Year),
		State: d.From, StateUser: t.StateUser, StateReason: t.StateReason, StateDate: t.StateDate,
		Licenses: orEmpty(t.AssignedLicenses), Contracts: []string{}, Libraries: publish.Grants(t),
		Next: Update{
			Changes: d.Changes() || len(grants) > 0, State: d.To, Ground: d.Ground,
			CorrectsReleaseYear: change.ReleaseYearFrom != change.ReleaseYearTo,
			AddsLicenses:        orEmpty(change.LicensesAdded), RemovesLicenses: orEmpty(change.LicensesRemoved),
			AddsLabels: orEmpty(change.LabelsAdded), RemovesLabels: orEmpty(change.LabelsRemoved),
			IsEarly: d.IsEarly(t, s.Year),
		},
	}
	e.Next.Later, e.Next.LaterYear = comingChange(rules, linked, d, s)
	if t.Damage == "" {
		e.Next.Reason = change.Reason
	}
	if s.Zone != nil && !e.StateDate.IsZero() {
		e.StateDate = e.StateDate.In(s.Zone)
	}
	for _, contract := range contracts.Matching(in) {
		e.Contracts = append(e.Contracts, contract.Filename)
	}
	// That also covers a recent edition, which a confirmed death brings forward but does not yet open.
	c, ok := confirmationOf(rules, d)
	if e.OnlyNeedsConfirming = ok && !e.Due && c.DeathYear+rules.AuthorDeadEnoughYear <= s.Year; e.OnlyNeedsConfirming {
		e.Confirmation = &c
	}
	return e
}

// confirmationOf returns the confirmation that would bring a title's opening forward, if there is one.
func confirmationOf(rules workflow.Rules, d workflow.Decision) (workflow.Confirmation, bool) {
	c, ok := rules.Confirmation(d.Release)
	return c, ok && workflow.IsAutomatic(d.To) && d.Ground != workflow.OtherModel &&
		(d.Release.Year == 0 || c.ReleaseYear < d.Release.Year)
}

func certainty(release workflow.Release) Certainty {
	switch {
	case release.Year == 0:
		return Unknown
	case release.Rule == workflow.Presumed || release.Rule == workflow.Volume:
		return Presumed
	default:
		return Determined
	}
}
