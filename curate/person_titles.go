package curate

import (
	"slices"
	"strings"

	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/workflow"
)

// titleEdit carries edits of people into one of their titles.
type titleEdit struct {
	*index.Draft
	persons *people.Batch
	rules   workflow.Rules
	// record is set for a title that is to be confirmed.
	record *index.Record
}

// applyAll returns why the title is left out of a link, a confirmation or the lifting of a block, if it is.
func (t titleEdit) applyAll(plans []*personPlan) (why i18n.Message, isLeftOut bool) {
	before := t.Clone()
	var reasons []string
	var confirms, isTicked bool
	for _, p := range plans {
		reasons = append(reasons, p.Reason)
		for _, credit := range p.creditsIn(t.Title) {
			if obstacle, isRefused := t.refuses(p, credit); isRefused {
				why = obstacle
				isLeftOut = true
				continue
			}
			t.apply(p, credit)
			confirms = confirms || p.Confirm && workflow.MayHoldRights(&credit)
		}
		isTicked = isTicked || p.Confirm && len(p.PIDs) > 0
	}
	t.Reason = strings.Join(index.Distinct(reasons), "; ")
	confirms = confirms && t.State == index.ToControl
	var block workflow.Block
	if confirms || slices.ContainsFunc(plans, (*personPlan).unblocks) {
		block = t.rules.Release(t.Inputs(), t.persons.Facts).Block
	}
	switch {
	case isLeftOut:
	case block.By != "":
		why = i18n.Text("%s is blocked", block.PersonID)
		isLeftOut = true
	case confirms:
		t.Reason = index.ConfirmationReason(t.Reason)
		why, isLeftOut = t.confirm(isTicked)
	case isTicked && t.DeathYear == 0:
		why = i18n.Text("it does not wait for this person's death to be confirmed")
		isLeftOut = true
	}
	if !slices.EqualFunc(t.Curated, before.Curated, index.Contributor.Equal) || t.DeathYear != before.DeathYear {
		t.ModifiedBy = index.With(t.ModifiedBy, t.Action().User)
	}
	return why, isLeftOut
}

func (t titleEdit) issued() int { return workflow.Issued(t.IssuedYear, t.CorrectedYear) }

// refuses says why a contributor is not to be linked: for their block, or
// since a bare name on a title that the curator did not choose is someone else's.
func (t titleEdit) refuses(p *personPlan, credit index.Credit) (why i18n.Message, isRefused bool) {
	if p.Link != "" && !p.linksRecord() && p.Blocked == nil {
		if err := checkBlockStays(t.Title, credit.PersonID, p.target.ID, t.persons); err != nil {
			return i18n.MessageOf(err), true
		}
	}
	switch {
	case p.Link == "" && p.MergeInto == "" || !credit.IsBare || len(p.PIDs) > 0 || p.other == nil:
		return why, false
	case credit.Link.IsFirm() && credit.Link.ID != p.target.ID:
		return i18n.Text("the bibliography says that it is by %s", credit.Link.ID), true
	case !workflow.IsPlausible(p.other.Life.Birth.Year, t.issued()):
		return i18n.Text("%s was born in %d, too late for this title", p.target.Name(), p.other.Life.Birth.Year), true
	default:
		return why, false
	}
}

// apply changes the entry of one contributor.
func (t titleEdit) apply(p *personPlan, credit index.Credit) {
	id := credit.PersonID
	t.followRecord(p, credit)
	switch {
	case p.linksRecord():
		// An entry's own link would stand above the record's. Its id stays, since the record may have a block.
		for i, entry := range t.Curated {
			if entry.ID == id && entry.AuthorityID != "" {
				t.Curated[i].AuthorityID = p.target.ID
			}
		}
	case p.Link != "", p.MergeInto != "" && credit.IsBare && !p.other.IsBare:
		link(t.Title, id, p.target, t.persons)
	case p.Split && id != p.target.ID:
		id = link(t.Title, id, p.target, t.persons)
		changeEntry(t.Title, id, func(entry *index.Contributor, _ index.Contributor) { dropYears(entry) })
	case p.Confirm && t.State == index.ToControl:
		t.acceptNamesake(id)
	}
}

// followRecord corrects the years that KAPP copies from a person's record into titles, which would hide the new ones.
func (t titleEdit) followRecord(p *personPlan, credit index.Credit) {
	birth, death := p.Birth, p.Death
	if !credit.BirthByCurator || credit.IsBare && credit.BirthYear != p.Record.BirthYear {
		birth = nil
	}
	if !credit.DeathByCurator || credit.IsBare && credit.DeathYear != p.Record.DeathYear {
		death = nil
	}
	if birth != nil || death != nil {
		changeEntry(t.Title, credit.PersonID, func(entry *index.Contributor, original index.Contributor) {
			setYears(entry, original, birth, death)
		})
	}
}

// acceptNamesake links a contributor to their single plausible namesake, if that one is dead.
func (t titleEdit) acceptNamesake(id string) {
	t.persons.Link(t.Title) // the file may have changed since the title was linked
	credits := t.Inputs().Credits
	i := slices.IndexFunc(credits, func(c index.Credit) bool { return c.PersonID == id })
	if i < 0 {
		return
	}
	credit := &credits[i]
	life := t.rules.Life(credit, t.issued(), t.persons.Facts)
	switch {
	case life.NamesakeDeath == 0 || life.Block.By != "" || !workflow.MayHoldRights(credit):
	case credit.Link.ID != "" && !credit.Link.IsFirm():
		link(t.Title, id, t.persons.AuthorityRecord(credit.Link.ID), t.persons)
	default: // the record that the name shares
		changeEntry(t.Title, id, func(entry *index.Contributor, original index.Contributor) {
			if entry.Identified = credit.IsBare; !credit.IsBare {
				setYears(entry, original, nil, &life.NamesakeDeath)
			}
		})
	}
}

// identifyAll is acceptNamesake for every contributor. It fails unless all who count then have a firm death.
func (t titleEdit) identifyAll() error {
	for _, credit := range t.Inputs().Credits {
		t.acceptNamesake(credit.PersonID)
	}
	t.persons.Link(t.Title)
	if death, obstacle := people.Confirmable(t.rules, t.Title, t.persons.Facts); death == 0 {
		return &i18n.Error{Message: obstacle}
	}
	return nil
}

// confirm enters the last death if everyone who counts has a firm one.
func (t titleEdit) confirm(isTicked bool) (why i18n.Message, isLeftOut bool) {
	t.persons.Link(t.Title)
	if t.record == nil {
		return i18n.Text("it began to wait meanwhile"), true
	}
	death, obstacle := people.Confirmable(t.rules, t.Title, t.persons.Facts)
	if death == 0 {
		return obstacle, true
	}
	if hints := people.Hints(t.Title, t.record); len(hints) > 0 && !isTicked {
		return hints[0].Message(), true
	}
	t.SetDeath(death, true)
	return why, false
}
