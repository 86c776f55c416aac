package curate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"volno/catalogue/mods"
	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/workflow"
)

// personPlan is an edit with the records and the titles that it reaches.
type personPlan struct {
	PersonEdit
	PersonResult
	*people.Group
	// target is the record that a link, a merge or a split leads to, and other its person unless they are new.
	target *index.Person
	other  *people.Group
	// linkedTo is the AuthorityID that the person had, where the edit puts it in question.
	linkedTo string
	// titles are those to edit, and isWaiting holds those in TO_CONTROL. Those of judged are only judged again.
	titles, judged []string
	isWaiting      map[string]bool
	// unreached are titles that give only the person's name, with the id that it has.
	unreached map[string]string
}

// plan finds the people, and what is wrong with each edit.
func (s *Service) plan(ctx context.Context, action index.Action, edits []PersonEdit) ([]*personPlan, error) {
	var ids, pids []string
	for _, e := range edits {
		ids = append(ids, e.ID, e.Link, e.MergeInto)
		pids = append(pids, e.PIDs...)
	}
	known, err := s.lookUp(ctx, ids)
	if err != nil {
		return nil, err
	}
	// Others' latest writes may not be visible to a scan yet.
	if err := s.updater.Index.Commit(ctx, index.Titles); err != nil {
		return nil, err
	}
	directory := s.updater.People()
	groups, err := directory.Groups(ctx, ids)
	if err != nil {
		return nil, err
	}
	chosen, err := s.updater.Index.Titles().Get(ctx, index.Distinct(pids))
	if err != nil {
		return nil, err
	}
	plans := make([]*personPlan, len(edits))
	for i, e := range edits {
		p := &personPlan{PersonEdit: e, PersonResult: PersonResult{ID: e.ID}, Group: groups[e.ID]}
		if p.Err = e.Check(action.Now().Year()); p.Err == nil {
			p.Err = p.resolve(groups, known, chosen)
		}
		plans[i] = p
	}
	checkMerges(plans)
	return plans, findBareNames(ctx, directory, plans)
}

func errNoPerson(id string) error {
	return i18n.Errorf("no person has the id %.80q; `volno people search NAME` finds an id", id)
}

func (p *personPlan) resolve(
	groups map[string]*people.Group, known authorityRecords, chosen map[string]*index.Title,
) (err error) {
	if p.Group == nil {
		return errNoPerson(p.PersonEdit.ID)
	}
	other := groups[cmp.Or(p.Link, p.MergeInto)]
	if p.MergeInto != "" && other != nil && !other.IsBare && other.AuthorityID == "" && p.Record.ID == p.AuthorityID {
		p.Group, other = other, p.Group // the record of an authority id stays, since titles are linked to it
	}
	p.PersonResult.ID = p.Record.ID
	p.Name = p.Record.Name()
	if i := slices.IndexFunc(p.Records, func(r *index.Person) bool { return r.Damage != "" }); i >= 0 {
		return fmt.Errorf("the stored person is damaged: %s", p.Records[i].Damage)
	}
	if p.Refuse, _ = mods.NKID(p.Refuse); p.Refuse == p.Record.ID {
		return i18n.Errorf("%s is that very record: split off the titles that are by someone else", p.Record.ID)
	}
	if p.Refuse+p.Link+p.MergeInto != "" && len(p.PIDs) == 0 {
		p.linkedTo = p.AuthorityID
		p.Group = p.Own()
	}
	switch {
	case p.Link != "":
		err = p.resolveLink(other, known)
	case p.MergeInto != "":
		err = p.resolveMerge(other)
	case p.Split:
		p.target = p.splitOff()
		p.NewID = p.target.ID
	}
	if err != nil {
		return err
	}
	return cmp.Or(p.listTitles(chosen), p.checkYears())
}

func (p *personPlan) resolveLink(other *people.Group, known authorityRecords) (err error) {
	p.other = other
	if _, isAuthority := mods.NKID(p.Link); !isAuthority { // the person's own id, as Check has seen
		if p.target = p.Record; !p.IsBare {
			p.Link = ""
			p.target = nil
		}
		return nil
	}
	if p.target, err = known.find(p.Link); err != nil {
		return err
	}
	staysBlocked := p.linksRecord() && (p.Record.BlockedBy != "" || p.Refuse == p.linkedTo) ||
		other != nil && other.Life.Block.By != ""
	if p.Life.Block.By != "" && !staysBlocked && p.Blocked == nil {
		return errLiftsBlock(p.Record.ID, p.target.ID)
	}
	return nil
}

func (p *personPlan) resolveMerge(other *people.Group) error {
	if other == nil {
		return errNoPerson(p.MergeInto)
	}
	p.other = other
	p.target = other.Record
	// Titles reach the authority file only through the record that has its id.
	i := slices.IndexFunc(other.Records, func(r *index.Person) bool { return r.ID == other.AuthorityID })
	if i >= 0 && other.Record.ID != p.Record.ID {
		p.target = other.Records[i]
	}
	if other.IsBare && !p.IsBare {
		return i18n.Errorf("%s is only a name, which many may bear: merge it into the other record",
			other.Record.Name())
	}
	return nil
}

// merges reports whether the person's record is yet to be merged. Their titles may need it even if it is not.
func (p *personPlan) merges() bool { return p.MergeInto != "" && p.target.ID != p.Record.ID }

// joinsBlocks reports whether two people who are blocked apart are merged. Each block is new to the other's titles.
func (p *personPlan) joinsBlocks() bool {
	if !p.merges() || p.unblocks() || p.linkedTo != "" && p.linkedTo == p.other.AuthorityID {
		return false
	}
	return p.Life.Block.By != "" && p.other.Life.Block.By != ""
}

// checkMerges refuses a chain, whose links would each be made from a record that another changes.
func checkMerges(plans []*personPlan) {
	into := map[string]string{}
	for _, p := range plans {
		if p.Err == nil && p.merges() {
			into[p.Record.ID] = p.target.ID
		}
	}
	for _, p := range plans {
		if p.Err == nil && p.merges() && into[p.target.ID] != "" {
			p.Err = i18n.Errorf("%s is itself being merged into %s: merge each into the record that is to stay",
				p.target.ID, into[p.target.ID])
		}
	}
}

// splitOff returns the record of another person with the name. Its id follows from the titles, so a repeat
// makes no other.
func (p *personPlan) splitOff() *index.Person {
	r := p.Record
	return &index.Person{
		ID:   r.ID + "-" + mods.PersonID("", "", slices.Min(p.PIDs)),
		Full: r.Full, Family: r.Family, Given: r.Given, Refused: index.Distinct([]string{p.AuthorityID}),
	}
}

func (p *personPlan) listTitles(chosen map[string]*index.Title) error {
	p.PersonResult.Titles = len(p.Group.Titles)
	p.isWaiting = map[string]bool{}
	for _, pid := range p.PIDs {
		if chosen[pid] == nil || len(p.creditsIn(chosen[pid])) == 0 {
			return i18n.Errorf("the title %.80q does not name %s", pid, p.Name)
		}
		p.titles = index.With(p.titles, pid)
		p.isWaiting[pid] = chosen[pid].State == index.ToControl
	}
	if len(p.PIDs) > 0 {
		return nil
	}
	for _, t := range p.Group.Titles {
		p.titles = append(p.titles, t.PID)
		p.isWaiting[t.PID] = t.State == index.ToControl
	}
	if p.other != nil { // their record may take years or a block
		for _, t := range p.other.Titles {
			p.judged = append(p.judged, t.PID)
		}
	}
	return nil
}

// creditsIn returns the person's credits. On a title that was chosen, an earlier edit may have given them another id.
func (p *personPlan) creditsIn(t *index.Title) []index.Credit {
	in := t.Inputs()
	credits := p.CreditsIn(in)
	if len(credits) > 0 || len(p.PIDs) == 0 || in.CreditsDamage != "" {
		return credits
	}
	for i, entry := range t.Curated {
		original, _ := t.Replaced(entry)
		if original.ID == p.Record.ID || p.target != nil && entry.ID == p.target.ID {
			credits = append(credits, in.Credits[i])
		}
	}
	return credits
}

// checkYears compares a new year with the other one that the person has.
func (p *personPlan) checkYears() error {
	if p.Birth == nil && p.Death == nil {
		return nil
	}
	life := p.Life
	if p.other != nil && life.Birth.Year == 0 && life.Death.Year == 0 {
		life = p.other.Life
	}
	set(&life.Birth.Year, p.Birth)
	set(&life.Death.Year, p.Death)
	return checkAge(life.Birth.Year, life.Death.Year)
}

// linksRecord reports whether a link is made in the person's record, and not title by title. The
// record of a bare name is also others', and that of an authority id stays that of its person.
func (p *personPlan) linksRecord() bool {
	_, isAuthority := mods.NKID(p.Record.ID)
	return p.Link != "" && !p.IsBare && len(p.PIDs) == 0 && (!isAuthority || p.target.ID == p.Record.ID)
}

// findBareNames looks at the titles that give only a person's name. New years change the guess for those whose single
// namesake the person is. A block or a confirmation does not reach them, which the curator must hear.
func findBareNames(ctx context.Context, directory people.Directory, plans []*personPlan) error {
	var ids []string
	for _, p := range plans {
		ids = append(ids, p.bareIDs()...)
	}
	if len(ids) == 0 {
		return nil
	}
	groups, err := directory.Groups(ctx, ids)
	for _, p := range plans {
		p.unreached = map[string]string{}
		for _, id := range p.bareIDs() {
			if bare := groups[id]; bare != nil {
				p.noteBareName(bare)
			}
		}
	}
	return err
}

func (p *personPlan) mayChangeYears() bool { return p.Birth != nil || p.Death != nil || p.other != nil }

func (p *personPlan) bareIDs() (ids []string) {
	if p.Err != nil || len(p.PIDs) > 0 || !p.mayChangeYears() && !p.blocks() && !p.Confirm {
		return nil
	}
	if p.other != nil {
		ids = p.other.BareIDs()
	}
	return append(ids, p.BareIDs()...)
}

func (p *personPlan) noteBareName(bare *people.Group) {
	for _, t := range bare.Titles {
		for _, c := range bare.CreditsIn(t) {
			if c.Link.IsFirm() || !c.IsBare || !workflow.MayHoldRights(&c) {
				continue
			}
			if c.Link.ID != "" && p.mayChangeYears() {
				p.judged = append(p.judged, t.PID)
			}
			mayBeTheirs := workflow.IsPlausible(p.Life.Birth.Year, workflow.Issued(t.IssuedYear, t.CorrectedYear))
			isSuggested := c.Link.ID != "" && c.Link.ID == p.AuthorityID
			if p.blocks() && mayBeTheirs && t.State != index.ControlledBlocked ||
				p.Confirm && isSuggested && t.State == index.ToControl {
				p.unreached[t.PID] = bare.Record.ID
			}
		}
	}
}
