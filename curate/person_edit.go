package curate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"volno/catalogue/mods"
	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/updater"
)

// PersonEdit is what a curator does to one person. A nil or empty field changes nothing.
type PersonEdit struct {
	// ID is that of the person's record or, if they have none, of their authority record.
	ID string
	// A year of zero takes back the curator's.
	Birth, Death *int
	// Link and Refuse are ids of the authority file: of this person, and of someone else. For a bare name, Link
	// may also be the ID: its titles are then by the person of that record, whatever namesakes the file has.
	Link, Refuse string
	// MergeInto is the id of another record of this person.
	MergeInto string
	// Split says that the PIDs are by another person of this name.
	Split   bool
	Blocked *bool
	// Confirm enters the last death on the waiting titles of the person, and accepts their single namesake.
	Confirm bool
	// PIDs, if any, are the only titles that are linked, split or confirmed, whatever their records hint at.
	PIDs   []string
	Reason string
}

// Check finds what is wrong with an edit made in year, whoever its person.
func (e PersonEdit) Check(year int) error {
	faults := []error{
		checkLife(e.Birth, e.Death, year), checkAuthorityID(e.Refuse), checkText("reason", e.Reason, MaxText),
	}
	if e.Link != e.ID {
		faults = append(faults, checkAuthorityID(e.Link))
	}
	linked, _ := mods.NKID(e.Link)
	if refused, isID := mods.NKID(e.Refuse); isID && refused == linked {
		faults = append(faults, i18n.Errorf("%s cannot be both linked and refused", refused))
	}
	if e.Split && len(e.PIDs) == 0 {
		faults = append(faults, i18n.Errorf("say which titles are by another person"))
	}
	if e.Split && (e.Link != "" || e.Confirm) || e.MergeInto != "" && (e.Link != "" || e.Split) {
		faults = append(faults, i18n.Errorf("link, merge and split one at a time"))
	}
	if len(e.PIDs) > 0 && (e.Birth != nil || e.Death != nil || e.Blocked != nil || e.Refuse+e.MergeInto != "") {
		faults = append(faults,
			i18n.Errorf("only a link, a split or a confirmation can be for some of a person's titles"))
	}
	return errors.Join(faults...)
}

func (e PersonEdit) blocks() bool   { return e.Blocked != nil && *e.Blocked }
func (e PersonEdit) unblocks() bool { return e.Blocked != nil && !*e.Blocked }

// ErrRefused means that some PersonResult has an Err, and that nothing was written.
var ErrRefused = errors.New("nothing was written")

// EditPeople checks all the edits, writes the people's records, and then changes and judges their
// titles. Repeating it changes nothing, and completes it if it was cut short.
func (s *Service) EditPeople(ctx context.Context, action index.Action, edits []PersonEdit) (Outcome, error) {
	outcome := s.OutcomeOf(action, nil)
	if err := checkUser(action); err != nil {
		return outcome, err
	}
	plans, err := s.plan(ctx, action, edits)
	if err != nil {
		return outcome, err
	}
	if !slices.ContainsFunc(plans, func(p *personPlan) bool { return p.Err != nil }) {
		err = s.carryOut(ctx, action, plans, &outcome)
	} else {
		err = ErrRefused
	}
	for _, p := range plans {
		outcome.People = append(outcome.People, p.PersonResult)
		if p.Changed && !outcome.DryRun {
			outcome.Action = action.ID
		}
	}
	return outcome, err
}

// titlesPerStep bounds the titles that are in memory at once.
const titlesPerStep = 2000

func (s *Service) carryOut(ctx context.Context, action index.Action, plans []*personPlan, outcome *Outcome) error {
	written, err := s.writeRecords(ctx, action, plans)
	if err != nil {
		return err
	}
	u := s.updater
	if u.Index.IsDryRun() {
		u = u.DryRun(written...)
	}
	byPID := map[string][]*personPlan{}
	for _, p := range plans {
		for _, pid := range p.titles {
			byPID[pid] = append(byPID[pid], p)
		}
		for _, pid := range p.judged {
			if byPID[pid] == nil {
				byPID[pid] = []*personPlan{}
			}
		}
	}
	var blocked, others []string
	for _, pid := range slices.Sorted(maps.Keys(byPID)) {
		if slices.ContainsFunc(byPID[pid], (*personPlan).blocks) {
			blocked = append(blocked, pid) // closing comes first
		} else {
			others = append(others, pid)
		}
	}
	revision := updater.Revision{Action: action, Blocking: blockedIDs(plans), Unblocking: unblockedIDs(plans)}
	for revision.PIDs = range slices.Chunk(slices.Concat(blocked, others), titlesPerStep) {
		if err := reviseTitles(ctx, u, revision, byPID, outcome); err != nil {
			return err
		}
	}
	return s.listUnreached(ctx, plans, byPID, outcome)
}

func blockedIDs(plans []*personPlan) (ids []string) {
	for _, p := range plans {
		if p.blocks() || p.joinsBlocks() {
			ids = append(ids, p.AllIDs()...)
		}
		if p.blocks() && p.target != nil {
			ids = append(ids, p.target.ID)
		}
	}
	return index.Distinct(ids)
}

func unblockedIDs(plans []*personPlan) (ids []string) {
	for _, p := range plans {
		if p.unblocks() {
			ids = append(ids, p.AllIDs()...)
		}
	}
	return ids
}

// listUnreached leaves out the titles that another of the edits reaches.
func (s *Service) listUnreached(
	ctx context.Context, plans []*personPlan, byPID map[string][]*personPlan, outcome *Outcome,
) error {
	unreached := map[string]string{}
	for _, p := range plans {
		maps.Copy(unreached, p.unreached)
	}
	maps.DeleteFunc(unreached, func(pid, _ string) bool { return len(byPID[pid]) > 0 })
	for pids := range slices.Chunk(slices.Sorted(maps.Keys(unreached)), titlesPerStep) {
		titles, err := s.updater.Index.Listings().Get(ctx, pids)
		if err != nil {
			return err
		}
		for _, pid := range pids {
			why := i18n.Text("it gives only the name, which has the id %s", unreached[pid])
			outcome.LeftOut = append(outcome.LeftOut, LeftOut{pid, cmp.Or(titles[pid], &index.Listing{}).Title, why})
		}
	}
	return nil
}

func reviseTitles(
	ctx context.Context, u *updater.Updater, revision updater.Revision, byPID map[string][]*personPlan,
	outcome *Outcome,
) error {
	confirming := slices.DeleteFunc(slices.Clone(revision.PIDs), func(pid string) bool {
		return !slices.ContainsFunc(byPID[pid], func(p *personPlan) bool { return p.Confirm && p.isWaiting[pid] })
	})
	records, err := u.Index.Records().Get(ctx, confirming) // for the hints in their MODS
	if err != nil {
		return err
	}
	leftOut := map[string]i18n.Message{}
	revision.Change = func(t *index.Draft, persons *people.Batch) error {
		delete(leftOut, t.PID)
		edit := titleEdit{t, persons, u.Rules, records[t.PID]}
		if why, isLeftOut := edit.applyAll(byPID[t.PID]); isLeftOut {
			leftOut[t.PID] = why
		}
		return nil
	}
	results, err := u.Revise(ctx, revision)
	outcome.add(revision.Action, results)
	for _, result := range results {
		if why, found := leftOut[result.PID]; found {
			outcome.LeftOut = append(outcome.LeftOut, LeftOut{result.PID, result.Title, why})
		}
		for _, p := range byPID[result.PID] {
			p.Changed = p.Changed || result.Changed()
		}
	}
	return err
}
