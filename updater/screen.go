package updater

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"volno/index"
	"volno/people"
	"volno/workflow"
)

// relinkBatch is larger than index.BatchSize, since most titles are written when they are first linked.
const relinkBatch = 1000

// screening is what a full update looks at every title with.
type screening struct {
	*fullRun
	people                       workflow.People
	total                        int
	hasAuthorityFile, hasLicense bool
}

// screenAll finds the titles that may change, and writes them batch by batch.
func (r *fullRun) screenAll(ctx, writeCtx context.Context) error {
	s, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	meter := r.Progress.Start("judging titles", s.total)
	defer meter.Finish()

	screenPage := func(page []*index.Inputs, licensed map[string]bool) error {
		for titles := range slices.Chunk(page, index.BatchSize) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.writeParts(writeCtx, s.collectChanged(titles, licensed), countEarly); err != nil {
				return err
			}
			meter.Add(len(titles))
		}
		return nil
	}
	if r.contracts.Empty() && !s.hasLicense {
		return scan(ctx, r, r.Index.Inputs(), func(page []*index.Inputs) error { return screenPage(page, nil) })
	}
	return scan(ctx, r, r.Index.ContractInputs(), func(page []*index.ContractInputs) error {
		inputs := make([]*index.Inputs, len(page))
		licensed := map[string]bool{}
		for i, t := range page {
			inputs[i] = t.Inputs
			if r.contracts.MayChange(t) {
				licensed[t.PID] = true
			}
		}
		return screenPage(inputs, licensed)
	})
}

// scan keeps a dry run to the order of pids, since that lists its changes.
func scan[T any](ctx context.Context, r *fullRun, view index.View[T], visit func([]*T) error) error {
	if r.Index.IsDryRun() {
		return view.Scan(ctx, index.Filter{}, visit)
	}
	return view.ScanParallel(ctx, index.Filter{}, visit)
}

func (r *fullRun) prepare(ctx context.Context) (*screening, error) {
	s := &screening{fullRun: r, hasAuthorityFile: r.People().HasAuthorityFile()}
	if r.Authority != nil {
		if version := r.Authority.Version(); r.OnlyRelinked || !r.Authority.IsLinked(version) {
			r.relinkTo = version
		}
	}
	if r.relinkTo != "" {
		if err := r.followMerges(ctx); err != nil {
			return nil, err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	// Others' latest writes may not be visible to a scan yet.
	read := func(c index.Collection, read func() error) {
		group.Go(func() error {
			if err := r.Index.Commit(ctx, c); err != nil {
				return err
			}
			return read()
		})
	}
	read(index.Contracts, func() error { return r.readContracts(ctx) })
	read(index.People, func() (err error) {
		s.people, err = r.People().All(ctx)
		return err
	})
	read(index.Titles, func() (err error) {
		licenses, err := r.Index.CountBy(ctx, index.Filter{}, index.ByLicense)
		if err != nil {
			return err
		}
		s.hasLicense = slices.ContainsFunc(slices.Collect(maps.Keys(licenses)), workflow.MayComeFromContract)
		s.total, err = r.Index.Count(ctx, index.Filter{})
		return err
	})
	return s, group.Wait()
}

func (r *fullRun) readContracts(ctx context.Context) (err error) {
	if r.contracts, err = r.LoadContracts(ctx); err != nil {
		return err
	}
	for _, contract := range r.contracts.Damaged {
		r.Log.Warn("contract skipped", "contract", contract.Filename, "cause", contract.Damage)
	}
	for _, skipped := range r.contracts.Skipped {
		r.Log.Warn("licence skipped: its name must start with a library's acronym and _",
			"contract", skipped.Contract, "licence", skipped.License)
		r.summary.SkippedLicenses = append(r.summary.SkippedLicenses, skipped)
	}
	return nil
}

// collectChanged judges scanned titles, of which contracts may change those
// that are licensed. It returns a batch to write once one is full.
func (s *screening) collectChanged(titles []*index.Inputs, licensed map[string]bool) (batch []string) {
	situation := workflow.At(s.Now(), s.people)
	decisions := make([]workflow.Decision, len(titles))
	for i, t := range titles {
		decisions[i] = s.Rules.Screen(t, situation)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	situation.PartWaiting = true
	for i, t := range titles {
		s.countSeen(t, &decisions[i])
		mayChange := decisions[i].MayChange() || licensed[t.PID]
		switch {
		case t.Damage != "":
			s.fail(t.PID, errors.New(t.Damage))
		case t.IsParent():
			s.parents = append(s.parents,
				parent{t.PID, s.Rules.Screen(t, situation).Changes() || licensed[t.PID], mayChange})
		case mayChange || s.relinkTo != "" || s.hasAuthorityFile && people.NeedsLink(t, s.people):
			s.changing = append(s.changing, t.PID)
		default:
			s.observeFinal(t)
		}
	}
	size := index.BatchSize
	if s.relinkTo != "" {
		size = relinkBatch
	}
	if len(s.changing) >= size {
		batch = s.changing[:size]
		s.changing = slices.Clone(s.changing[size:])
	}
	return batch
}
