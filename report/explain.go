// Package report says what the rules make of the index: why one title is open
// or closed, and what the coming years will change. It never writes to the index.
package report

import (
	"context"
	"fmt"
	"time"

	"volno/index"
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

	Inputs       []Input  `json:"inputs"`
	Contributors []Person `json:"contributors"`
	// Unreadable says why the contributors cannot be read.
	Unreadable string `json:"unreadable_contributors,omitempty"`

	Rule        workflow.Rule `json:"rule"`
	Terms       []Term        `json:"terms"`
	ReleaseYear int           `json:"release_year,omitzero"`
	Certainty   Certainty     `json:"certainty"`
	Due         bool          `json:"due"`
	// Confirmation is set when everyone who counts died long enough ago, by the catalogue.
	Confirmation        *Confirmation `json:"confirmation,omitempty"`
	OnlyNeedsConfirming bool          `json:"only_needs_confirming"`

	State       index.State `json:"state"`
	StateDate   time.Time   `json:"state_date,omitzero"`
	StateUser   string      `json:"state_user,omitempty"`
	StateReason string      `json:"state_reason,omitempty"`
	Licenses    []string    `json:"assigned_licenses"`
	// Contracts are the filenames of those that list the title.
	Contracts []string `json:"contracts"`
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

// Confirmation is the death year for a curator to enter, and the release year that it would give.
type Confirmation struct {
	DeathYear   int `json:"last_year_death"`
	ReleaseYear int `json:"release_year"`
}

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
	// Later is what happens on 1 January of a release year that is yet to come.
	Later Group `json:"in_release_year,omitzero"`
}

// ExplainStored explains a title of the index, reading its contracts and parts.
// The title is in the Record view, and now is in the zone where years begin.
func ExplainStored(ctx context.Context, ix index.Index, rules workflow.Rules, t *index.Title, now time.Time) (Explanation, error) {
	situation := workflow.At(now)
	var parts Parts
	if t.IsParent() {
		err := ix.EachTitle(ctx, index.Filter{RootPIDs: []string{t.PID}}, index.RuleInputs, func(part *index.Title) error {
			if part.IsPart() {
				parts.Total++
				if judge(rules, part, situation).To == index.ToControl {
					parts.Waiting++
				}
			}
			return nil
		})
		if err != nil {
			return Explanation{}, fmt.Errorf("read the parts: %w", err)
		}
	}
	if len(t.Identifiers["ccnb"])+len(t.Identifiers["issn"]) > 0 {
		contracts, err := ix.AllContracts(ctx)
		if err != nil {
			return Explanation{}, err
		}
		situation.Contracts = workflow.NewContracts(contracts)
	}
	situation.PartWaiting = parts.Waiting > 0
	e := Explain(rules, t, situation)
	if t.IsParent() {
		e.Parts = &parts
	}
	return e, nil
}

// Explain explains any title, such as one read from a MODS file.
func Explain(rules workflow.Rules, t *index.Title, s workflow.Situation) Explanation {
	d := judge(rules, t, s)
	e := Explanation{
		PID: t.PID, Title: displayTitle(t), Stored: t.Exists(), Year: s.Year,
		Damage: errorText(t.Damage), Unreadable: errorText(d.Release.Unreadable),
		Inputs: inputs(t, d.Release), Contributors: people(d.Release),
		Rule: d.Release.Rule, Terms: terms(d.Release), ReleaseYear: d.Release.Year,
		Certainty: certainty(d.Release), Due: d.Release.Due(s.Year),
		State: d.From, StateUser: t.StateUser, StateReason: t.StateReason, StateDate: t.StateDate,
		Licenses: append([]string{}, t.AssignedLicenses...), Contracts: []string{},
		Next: nextUpdate(rules, t, d, s),
	}
	if s.Zone != nil && !e.StateDate.IsZero() {
		e.StateDate = e.StateDate.In(s.Zone)
	}
	for _, contract := range s.Contracts.Matching(t) {
		e.Contracts = append(e.Contracts, contract.Filename)
	}
	if t.Damage == nil && workflow.IsAutomatic(d.To) && d.Ground != workflow.OtherModel {
		e.Confirmation = confirmation(rules, t, d.Release, s.Year)
		e.OnlyNeedsConfirming = e.Confirmation != nil
	}
	return e
}

// judge is Rules.Judge as the update applies it: a damaged title stays as it is.
func judge(rules workflow.Rules, t *index.Title, s workflow.Situation) workflow.Decision {
	if t.Damage != nil {
		return workflow.Decision{From: t.CurrentState(), To: t.CurrentState(), Ground: workflow.Kept}
	}
	return rules.Judge(t, s)
}

func nextUpdate(rules workflow.Rules, t *index.Title, d workflow.Decision, s workflow.Situation) Update {
	after := t.Clone()
	update := Update{Changes: d.Changes(), State: d.To, Ground: d.Ground}
	if t.Damage == nil {
		d.Apply(after, workflow.UpdaterUser, time.Time{})
		update.Reason, update.Later = d.Reason(), inReleaseYear(rules, t, d, s)
	}
	update.CorrectsReleaseYear = after.ReleaseYear != t.ReleaseYear
	update.AddsLicenses = index.MissingFrom(t.AssignedLicenses, after.AssignedLicenses)
	update.RemovesLicenses = index.MissingFrom(after.AssignedLicenses, t.AssignedLicenses)
	update.AddsLabels = index.MissingFrom(t.Labels, after.Labels)
	return update
}

// confirmation also covers a recent edition, which a confirmed death brings forward but does not yet open.
func confirmation(rules workflow.Rules, t *index.Title, release workflow.Release, year int) *Confirmation {
	confirmed := *t
	confirmed.DeathYear = release.Catalogued
	then := rules.Release(&confirmed).Year
	if release.FromCatalogue > year || !rules.OnlyNeedsConfirming(release, max(year, then)) {
		return nil
	}
	return &Confirmation{DeathYear: release.Catalogued, ReleaseYear: then}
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

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
