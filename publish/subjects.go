package publish

import (
	"context"
	"maps"
	"slices"

	"volno/index"
	"volno/people"
	"volno/workflow"
)

// readSubjects reads the latest state of those of the titles that the index has. What is sent goes by this,
// so each open one is judged in full, with the authority file as it is now.
func (p *Publisher) readSubjects(ctx context.Context, library string, pids []string) (map[string]Subject, error) {
	titles, err := p.Index.Titles().Get(ctx, pids)
	if err != nil {
		return nil, err
	}
	all := slices.Collect(maps.Values(titles))
	subjects, err := p.subjectsOf(ctx, library, all, openOf(all))
	byPID := make(map[string]Subject, len(subjects))
	for _, s := range subjects {
		byPID[s.Title.PID] = s
	}
	return byPID, err
}

// screenSubjects is for a plan. Like an update, it judges in full only the few titles that may change.
func (p *Publisher) screenSubjects(ctx context.Context, library string, titles []*index.Title) ([]Subject, error) {
	open := openOf(titles)
	inputs := make([]*index.Inputs, len(open))
	for i, t := range open {
		inputs[i] = t.Inputs()
	}
	directory := p.people()
	persons := directory.Batch(ctx)
	persons.ReadCredits(inputs)
	situation := workflow.At(p.Now(), persons.Facts)
	mayLink := directory.HasAuthorityFile()
	var doubtful []*index.Title
	for i, in := range inputs {
		if p.Rules.Screen(in, situation).MayChange() || mayLink && people.NeedsLink(in, persons.Facts) {
			doubtful = append(doubtful, open[i])
		}
	}
	if err := persons.Err(); err != nil {
		return nil, err
	}
	return p.subjectsOf(ctx, library, titles, doubtful)
}

func (p *Publisher) people() people.Directory {
	return people.Directory{Index: p.Index, Files: p.Authority}
}

func openOf(titles []*index.Title) []*index.Title {
	return slices.DeleteFunc(slices.Clone(titles), func(t *index.Title) bool {
		return t.Verdict() != index.VerdictOpen
	})
}

// findOverdue returns the pids of those open titles that the next update will close.
func (p *Publisher) findOverdue(ctx context.Context, open []*index.Title) (map[string]bool, error) {
	persons := p.people().Batch(ctx, open...)
	isOverdue := make(map[string]bool, len(open))
	for _, t := range open {
		draft := index.NewDraft(t, index.Action{Now: p.Now})
		persons.Relink(draft, p.Rules)
		decision := p.Rules.JudgeDraft(draft, workflow.At(p.Now(), persons.Facts))
		isOverdue[t.PID] = decision.To.License() != index.LicensePublic
	}
	return isOverdue, persons.Err()
}

// subjectsOf reads what the planner needs to know around some titles, of which those toJudge may be overdue.
func (p *Publisher) subjectsOf(ctx context.Context, library string, titles, toJudge []*index.Title) ([]Subject, error) {
	var parentPIDs []string
	for _, t := range titles {
		if t.IsPart() {
			parentPIDs = append(parentPIDs, t.RootPID)
		}
	}
	parents, err := p.Index.Titles().Get(ctx, index.Distinct(parentPIDs))
	if err != nil {
		return nil, err
	}
	withParents := slices.AppendSeq(slices.Clone(titles), maps.Values(parents))
	hasBlockedPart, err := p.withBlockedParts(ctx, library, withParents)
	if err != nil {
		return nil, err
	}
	isOverdue, err := p.findOverdue(ctx, toJudge)
	if err != nil {
		return nil, err
	}

	subjects := make([]Subject, len(titles))
	for i, t := range titles {
		s := Subject{Title: t, IsOverdue: isOverdue[t.PID], HasBlockedPart: hasBlockedPart[t.PID]}
		if t.IsPart() && parents[t.RootPID] != nil {
			s.Parent = parents[t.RootPID]
			s.HasBlockedSibling = hasBlockedPart[t.RootPID]
		}
		subjects[i] = s
	}
	return subjects, nil
}

// withBlockedParts asks only about the parents that have a contract's licence.
func (p *Publisher) withBlockedParts(
	ctx context.Context, library string, titles []*index.Title,
) (map[string]bool, error) {
	filter := index.Filter{Library: library, States: []index.State{index.ControlledBlocked}}
	for _, t := range titles {
		if t.IsParent() && len(namedLicenses(t, t.AssignedLicenses, library)) > 0 {
			filter.RootPIDs = append(filter.RootPIDs, t.PID)
		}
	}
	found := map[string]bool{}
	if len(filter.RootPIDs) == 0 {
		return found, nil
	}
	return found, p.Index.Listings().Scan(ctx, filter, index.Each(func(part *index.Listing) error {
		if part.PID != part.RootPID && !slices.Contains(part.GoneFrom, library) {
			found[part.RootPID] = true
		}
		return nil
	}))
}
