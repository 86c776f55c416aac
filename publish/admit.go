package publish

import (
	"context"
	"slices"
	"time"

	"volno/index"
	"volno/kramerius"
)

// maxNewClosings is how many closings that were found together still go ahead of all others.
const maxNewClosings = 100

// nodeOf returns the node of a pid, which is made if need be.
func (s *session) nodeOf(pid string) *node {
	if s.nodes[pid] == nil {
		s.nodes[pid] = &node{pid: pid, mustRead: true}
	}
	return s.nodes[pid]
}

// admitClosings takes up the curators' closings that are new since the last look.
func (s *session) admitClosings(ctx context.Context) error {
	if time.Since(s.closings.looked) < s.pollInterval() {
		return nil
	}
	recent, older, err := s.closings.find(ctx)
	if err != nil {
		return err
	}
	if len(recent) > maxNewClosings {
		s.queues[closingLane] = slices.Concat(recent, s.queues[closingLane], older)
		return nil
	}
	s.queues[closingLane] = append(s.queues[closingLane], older...)
	return s.admit(ctx, recent, newLane)
}

// admitQueued fills each empty lane with as many titles as one process takes.
func (s *session) admitQueued(ctx context.Context) error {
	for l := range s.queues {
		for len(s.queues[l]) > 0 && len(s.lanes()[l]) == 0 {
			pids := s.queues[l][:min(len(s.queues[l]), kramerius.MaxPIDs)]
			s.queues[l] = s.queues[l][len(pids):]
			s.faults.refusedLists = 0
			s.searchErr = nil
			if err := s.admit(ctx, pids, lane(l)); err != nil {
				return err
			}
			if lane(l) == backlogLane {
				s.meter.Add(len(pids))
			}
		}
	}
	return nil
}

// admit leaves out what needs no request after all. A curator's closing is checked
// in the library whatever the index says, since it may have been opened there meanwhile.
func (s *session) admit(ctx context.Context, pids []string, l lane) error {
	if l == backlogLane { // those that have failed have had their attempts
		pids = slices.DeleteFunc(slices.Clone(pids), func(pid string) bool { return s.outcomes[pid] != nil })
	}
	if len(pids) == 0 {
		return nil
	}
	subjects, err := s.readSubjects(ctx, s.library, pids)
	if err != nil {
		return err
	}
	for _, pid := range pids {
		subject, isStored := subjects[pid]
		if !isStored || subject.Title.Access(s.library).Gone {
			s.noteOutcome(pid, nil)
			continue
		}
		switch change := Compare(subject, s.library); {
		case change.isStuck && s.nodes[pid] == nil:
			s.noteOutcome(pid, &Failure{PID: pid, Title: change.Title, IsOpen: true, Cause: change.Reason})
		case l != backlogLane && subject.Title.Verdict() == index.NoVerdict && !change.isWork():
			s.noteOutcome(pid, nil) // Solr takes an opening in KAPP's pages for a closing
		case l != backlogLane:
			n := s.nodeOf(pid)
			n.lane = max(n.lane, l)
			n.urgentSince = time.Now()
			n.mustRead = true
			n.failures = nil
		case change.isWork():
			s.nodeOf(pid)
		}
	}
	return nil
}

// expand makes nodes of all that lies in some parents, by the library's search and by the index.
func (s *session) expand(ctx context.Context, parents []*node) error {
	for _, child := range s.childrenOf(ctx, pidsOf(parents)) {
		s.nodeOf(child.PID).setParent(s.nodes[child.Parent()])
	}
	if err := s.Index.Commit(ctx, index.Titles); err != nil {
		return err
	}
	filter := index.Filter{Library: s.library, RootPIDs: pidsOf(parents)}
	for _, parent := range parents {
		parent.isExpanded = true
	}
	return s.Index.Listings().Scan(ctx, filter, index.Each(func(part *index.Listing) error {
		if part.PID != part.RootPID && !slices.Contains(part.GoneFrom, s.library) {
			s.nodeOf(part.PID).setParent(s.nodes[part.RootPID])
		}
		return nil
	}))
}
