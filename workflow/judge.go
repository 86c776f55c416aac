package workflow

import (
	"cmp"
	"slices"

	"volno/index"
)

// Decision is what the rules want for one title.
type Decision struct {
	Release  Release
	From, To index.State
	Ground   Ground
	// NeedsHistory says that Screen could not tell the state. To is then From.
	NeedsHistory bool

	// past is nil if the history was not read.
	past                           *standing
	isSuspect, onlyNeedsConfirming bool
	// isUnread says that the cause of the state, which goes on, was not looked up in the history.
	isUnread bool
	// isOutdated says that the stored release year or labels are wrong.
	isOutdated bool
	// isUnconfirmed says that the title's confirmation may have to be withdrawn.
	isUnconfirmed bool
	// changesBlocks says that a curator has blocked or unblocked someone whom the history must show, in any state.
	changesBlocks bool
}

// Judge applies the rules to a title. It changes nothing: see Update. A damaged title stays as it is.
func (r Rules) Judge(t *index.Title, s Situation) Decision {
	in := t.Inputs()
	return r.judge(in, new(r.standingOf(t, in)), s)
}

// Screen is Judge without the history, to find among many titles the few that may change.
func (r Rules) Screen(in *index.Inputs, s Situation) Decision { return r.judge(in, nil, s) }

func (r Rules) judge(in *index.Inputs, past *standing, s Situation) Decision {
	d := Decision{From: in.CurrentState(), To: in.CurrentState(), Ground: Kept, past: past}
	if in.Damage != "" {
		return d
	}
	d.Release = r.Release(in, s.People)
	if past != nil {
		before := past.Decision
		past.weighBlocks(in, &d.Release, s)
		d.To, d.Ground = r.nextState(in, &d.Release, past, s)
		d.changesBlocks = len(s.Blocking)+len(s.Unblocking) > 0 && (!slices.Equal(before.Despite, past.Despite) ||
			past.isBlockedByRules && !slices.Equal(before.Blocked, past.Blocked))
	} else if d.NeedsHistory = needsHistory(in, &d.Release, s.Year); !d.NeedsHistory {
		stored := storedStanding(in)
		d.To, d.Ground = r.nextState(in, &d.Release, &stored, s)
	}
	d.isUnconfirmed = !d.Release.AllHaveDied && slices.Contains(in.Labels, index.ConfirmedLabel)
	d.isSuspect = !in.HasRootTitle
	d.isUnread = past == nil && !in.IsParent() && !d.IsTransition()
	d.onlyNeedsConfirming = d.To == index.ToControl && d.Ground != OtherModel &&
		r.OnlyNeedsConfirming(d.Release, s.Year)
	d.isOutdated = in.ReleaseYear != d.Release.Year || !slices.Equal(in.Labels, d.labels(in.Labels))
	return d
}

// StateIn returns the state that a title would have in another year, once this decision is written.
func (r Rules) StateIn(year int, in *index.Inputs, d Decision, s Situation) index.State {
	if d.NeedsHistory || d.To == index.ControlledBlocked || in.Damage != "" {
		return d.To
	}
	updated := *in
	updated.State = d.To
	updated.ReleaseYear = d.Release.Year
	past := storedStanding(&updated)
	if d.past != nil && !IsAutomatic(d.To) {
		past = *d.past
	}
	s.Year = year
	state, _ := r.nextState(&updated, &d.Release, &past, s)
	return state
}

// IsTransition reports whether the state changes.
func (d Decision) IsTransition() bool { return d.From != d.To }

// Changes reports whether Apply would change the title.
func (d Decision) Changes() bool { return d.IsTransition() || d.isOutdated || d.changesBlocks }

// MayChange reports whether a title that Screen saw is worth judging.
func (d Decision) MayChange() bool { return d.Changes() || d.NeedsHistory || d.isUnconfirmed }

// IsEarly reports whether the decision opens the title, or asks a curator to, before its stored release year.
// A title with none is early if the rules have judged it, and so found that it has none.
func (d Decision) IsEarly(t *index.Title, year int) bool {
	opens := d.To.License() == index.LicensePublic || d.Ground == DecidedEarly
	if !opens || !d.IsTransition() {
		return false
	}
	reason, isOurs := ParseReason(t.StateReason)
	switch {
	case d.Ground == ReviewEnded && reason.Ground == Contradicted: // a curator opened it, whatever its release year
		return slices.ContainsFunc(reason.Terms, func(term Term) bool {
			return (term.From == FromDeath || term.From == FromFirm) && term.Result > year
		})
	case t.ReleaseYear == 0:
		return isOurs
	default:
		// By the default terms, or a setting that is one too low would pass for a year that was read late.
		return t.ReleaseYear > year && DefaultRules.storedYear(t) > year
	}
}

// IsBlockInDoubt reports whether the title stays blocked for a person whose record does not say so.
func (d Decision) IsBlockInDoubt() (personID string, is bool) {
	if d.Ground != Blocked || d.past == nil || !d.past.overridesBlock {
		return "", false
	}
	id := d.past.Blocked[0]
	return cmp.Or(d.past.renamed[id], id), true
}

// JudgeDraft judges a draft with the changes that it holds so far. See Decision.Apply.
func (r Rules) JudgeDraft(t *index.Draft, s Situation) Decision {
	in := t.Inputs()
	return r.judge(in, new(r.standingOf(t.Recorded(), in)), s)
}

// Update judges a draft and writes the outcome into it.
func (r Rules) Update(t *index.Draft, s Situation) Decision {
	decision := r.JudgeDraft(t, s)
	decision.Apply(t)
	return decision
}

// Apply writes the decision into the draft that it was made for.
func (d Decision) Apply(t *index.Draft) {
	if !d.Changes() {
		return
	}
	t.ReleaseYear = d.Release.Year
	t.Labels = d.labels(t.Labels)
	if !d.IsTransition() {
		if d.changesBlocks {
			d.recordBlocks(t)
		}
		return
	}
	action := t.Action()
	if d.Ground == Blocked || d.past.isBlockedByRules {
		t.Finish() // what led to it is not the blocker's doing
		action.Source = index.SourceBlock
	}
	enter(t, d.To, d.Reason().String())
	t.Decision = d.recordedDecision()
	if d.Ground == Blocked {
		action.User = d.Release.Block.By
	}
	t.Record(action.User, action.Source, t.Reason)
	if d.Ground == ReviewEnded || d.Ground == Unblocked {
		t.StateUser = d.past.User
		t.StateReason = d.past.Reason
	}
}

// recordBlocks repeats the decision that stands or is set aside, with the blocks as they now are.
func (d Decision) recordBlocks(t *index.Draft) {
	t.Finish()
	decision := d.past.Decision
	if d.Ground != Blocked {
		decision.Blocked = nil
	}
	t.Decision = &decision
	t.Record(t.Action().User, index.SourceBlock, cmp.Or(t.Reason, index.ReasonBlocksChanged.String()))
}

// recordedDecision returns the decision that the transition sets aside or restores, if any.
func (d Decision) recordedDecision() *index.Decision {
	decision := d.past.Decision
	decision.Blocked = nil
	decision.Contradiction = 0
	switch {
	case d.Ground == Blocked:
		decision.Blocked = d.past.Blocked
	case d.Ground == Contradicted:
		decision.Contradiction = d.Release.lastKnown()
	case IsAutomatic(d.To) || d.Ground == PartWaiting || d.Ground == NoPartWaiting:
		return nil
	}
	return &decision
}

// enter moves a title to a state and gives it that state's licence.
func enter(t *index.Draft, state index.State, reason string) {
	switch {
	case (state == index.ToControl || state == index.ForReview) && t.IsPublic():
		assign(t, index.LicenseOnsite) // so that Kramerius is told to close it
	case state != index.ForReview:
		assign(t, state.License())
	}
	t.SetState(state, reason)
}

// assign leaves the title with license, which may be none, and without the other of the two.
func assign(t *index.Draft, license string) {
	for _, candidate := range []string{index.LicensePublic, index.LicenseOnsite} {
		t.AssignedLicenses = index.WithIf(t.AssignedLicenses, candidate, candidate == license)
	}
}
