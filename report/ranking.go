package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/maypok86/otter/v2"

	"volno/index"
)

// Ranking the people of a long queue takes longer than a page may. There the
// order is renewed in the background, and only those on a page are counted afresh.
const (
	longQueue  = 5000
	rankingAge = time.Minute
)

// backgroundTimeout bounds a read that no request waits for.
const backgroundTimeout = 10 * time.Minute

var inQueue = index.Filter{States: []index.State{index.ToControl, index.ForReview}}

type rankings = otter.Cache[Group, []WaitingPerson]

func newRankings() *rankings {
	return otter.Must(&otter.Options[Group, []WaitingPerson]{
		RefreshCalculator: otter.RefreshWriting[Group, []WaitingPerson](rankingAge),
		Logger:            &otter.NoopLogger{},
	})
}

// groupsOf takes NoGroup for all those that an answer about a person can settle.
func groupsOf(group Group) []Group {
	if group == NoGroup {
		return []Group{NeedsConfirming, NeedsResearch}
	}
	return []Group{group}
}

// ranking is QueueByPerson, perhaps from a while ago.
func (r *Reports) ranking(ctx context.Context, group Group) (_ []WaitingPerson, isFresh bool, err error) {
	waiting, err := r.index.Count(ctx, inQueue)
	if err != nil {
		return nil, false, err
	}
	if waiting < longQueue || group == Disagrees { // recount goes by states
		ranked, err := r.QueueByPerson(ctx, groupsOf(group))
		return ranked, true, err
	}
	ranked, err := r.cachedRanking(ctx, group)
	return ranked, false, err
}

func (r *Reports) cachedRanking(ctx context.Context, group Group) ([]WaitingPerson, error) {
	rank := func(ctx context.Context, group Group) ([]WaitingPerson, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), backgroundTimeout)
		defer cancel()
		return r.QueueByPerson(ctx, groupsOf(group))
	}
	return r.rankings.Get(ctx, group, otter.LoaderFunc[Group, []WaitingPerson](rank))
}

// Prepare reads, once, what the first pages about a large index would otherwise wait for. They report any failure.
func (r *Reports) Prepare(ctx context.Context) {
	if _, err := r.Choices(ctx); err != nil {
		return
	}
	if waiting, err := r.index.Count(ctx, inQueue); err != nil || waiting < longQueue {
		return
	}
	for _, group := range []Group{NoGroup, NeedsConfirming, NeedsResearch, NeedsReview} {
		if _, err := r.cachedRanking(ctx, group); err != nil {
			return
		}
	}
}

// PeopleInQueue returns a page of QueueByPerson for a group, or for all, and how many people there are.
func (r *Reports) PeopleInQueue(ctx context.Context, group Group, skip, limit int) ([]WaitingPerson, int, error) {
	ranked, isFresh, err := r.ranking(ctx, group)
	if err != nil {
		return nil, 0, err
	}
	skip = min(skip, len(ranked))
	page := slices.Clone(ranked[skip:min(skip+limit, len(ranked))])
	if !isFresh && len(page) > 0 {
		if page, err = r.recount(ctx, group, page); err != nil {
			return nil, 0, err
		}
	}
	return page, len(ranked), r.Name(ctx, page)
}

// recount leaves out those who have no title in the queue any more.
func (r *Reports) recount(ctx context.Context, group Group, page []WaitingPerson) (counted []WaitingPerson, err error) {
	filter := inQueue
	for _, person := range page {
		filter.PersonIDs = append(filter.PersonIDs, person.ID, person.recordID)
	}
	persons := r.people.Batch(ctx)
	waiting := map[string]*WaitingPerson{}
	err = r.index.Inputs().Scan(ctx, filter, func(titles []*index.Inputs) error {
		persons.ReadCredits(titles)
		for _, t := range titles {
			if slices.Contains(groupsOf(group), queueGroupOf(t)) {
				r.countPeople(t, persons.Facts, waiting)
			}
		}
		return persons.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("read the queue: %w", err)
	}
	for _, person := range page {
		if now := waiting[person.ID]; now != nil {
			counted = append(counted, *now)
		}
	}
	return counted, nil
}
