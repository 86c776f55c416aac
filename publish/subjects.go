package publish

import (
	"context"
	"maps"
	"slices"

	"volno/index"
	"volno/people"
	"volno/workflow"
)

// readSubjects reads the latest state of those of the titles that the index has.
func (p *Publisher) readSubjects(ctx context.Context, library string, pids []string) (map[string]Subject, error) {
	titles, err := p.Index.Titles().Get(ctx, pids)
	if err != nil {
		return nil, err
	}
	subjects, err := p.subjectsOf(ctx, library, slices.Collect(maps.Values(titles)))
	byPID := make(map[string]Subject, len(subjects))
	for _, s := range subjects {
		byPID[s.Title.PID] = s
	}
	return byPID, err
}

// subjectsOf reads what the planner needs to know around some titles.
func (p *Publisher) subjectsOf(ctx context.Context, library string, titles []*index.Title) ([]Subject, error) {
	var parentPIDs []string
	var open []*index.Title
	for _, t := range titles {
		if t.IsPart() {
			parentPIDs = append(parentPIDs, t.RootPID)
		}
		if t.Verdict() == index.VerdictOpen {
			open = append(open, t)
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

	persons := people.Directory{Index: p.Index, Files: p.Authority}.Batch(ctx, open...)
	subjects := make([]Subject, len(titles))
	for i, t := range titles {
		s := Subject{Title: t, HasBlockedPart: hasBlockedPart[t.PID]}
		if t.IsPart() && parents[t.RootPID] != nil {
			s.Parent = parents[t.RootPID]
			s.HasBlockedSibling = hasBlockedPart[t.RootPID]
		}
		if t.Verdict() == index.VerdictOpen {
			draft := index.NewDraft(t, index.Action{Now: p.Now})
			persons.Relink(draft, p.Rules)
			decision := p.Rules.JudgeDraft(draft, workflow.At(p.Now(), persons.Facts))
			s.IsOverdue = decision.To.License() != index.LicensePublic
		}
		subjects[i] = s
	}
	return subjects, persons.Err()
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
