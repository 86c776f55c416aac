package publish

import (
	"context"
	"slices"

	"volno/i18n"
	"volno/index"
	"volno/kramerius"
)

// finish stores what has become of whole trees, and lets go of their nodes.
func (s *session) finish(ctx context.Context, nodes []*node) error {
	refusals, err := s.record(ctx, nodes, func(n *node) []string {
		if !n.isReadable() {
			return s.outstanding(n)
		}
		// What has failed keeps the title in the plan.
		if n.mayHavePublicParts() {
			return append(s.outstanding(n), string(removePublic))
		}
		return stepNames(slices.DeleteFunc(slices.Clone(n.unsure), func(step kramerius.Step) bool {
			return !slices.ContainsFunc(n.needed, func(o kramerius.Step) bool { return o.License() == step.License() })
		}))
	})
	if err != nil {
		return err
	}
	for _, n := range nodes {
		cause := n.failure()
		if cause == nil && refusals[n.pid] != nil {
			cause = i18n.Errorf("the index could not be written: %w", refusals[n.pid])
		}
		if t := n.subject.Title; cause == nil {
			s.noteOutcome(n.pid, nil)
		} else if t != nil { // any other object fails only with a title, which then names it
			s.noteOutcome(n.pid, &Failure{n.pid, t.DisplayTitle(), n.isWronglyOpen(), i18n.MessageOf(cause)})
		}
		delete(s.nodes, n.pid)
	}
	return nil
}

func (n *node) isWronglyOpen() bool {
	if n.readErr != nil {
		return n.subject.Title.Verdict() == index.VerdictClosed && n.seen.IsPublic()
	}
	return n.parts.arePublic() ||
		n.goal.closes && (n.grant().IsPublic() || slices.Contains(n.needed, removePublic))
}

// recordUnfinished stores what has been read back, when a session ends early.
func (s *session) recordUnfinished(ctx context.Context) error {
	var known []*node
	for _, n := range s.nodes {
		isKnown := n.isTouched && len(s.processesOf(n)) == 0
		for a := n; a != nil; a = a.parent {
			isKnown = isKnown && !a.mustRead && a.before != nil
		}
		if isKnown {
			known = append(known, n)
		}
	}
	_, err := s.record(ctx, known, func(n *node) []string {
		mayYetClose := n.isClosing && n.seen.IsPublic() // by a process for its parent
		if mayYetClose || n.mayHavePublicParts() {
			return append(s.outstanding(n), string(removePublic))
		}
		return s.outstanding(n)
	})
	return err
}

// record writes what was read into the titles, with the steps that are still out. It returns the refusals, by pid.
func (s *session) record(ctx context.Context, nodes []*node, sent func(*node) []string) (map[string]error, error) {
	nodes = nodesWhere(nodes, func(n *node) bool { return n.subject.Title != nil && n.readErr == nil })
	if len(nodes) == 0 {
		return nil, nil
	}
	done, err := s.Index.ModifyTitles(ctx, s.action, pidsOf(nodes), func(t *index.Draft) error {
		if n := s.nodes[t.PID]; t.Exists() {
			s.write(t, n, sent(n))
		}
		return nil
	})
	refusals := map[string]error{}
	for _, m := range done {
		refusals[m.Key] = m.Err
		s.tally.add(s.nodes[m.Key])
	}
	if err != nil {
		return nil, err
	}
	return refusals, s.Index.Commit(ctx, index.Titles)
}

func (s *session) write(t *index.Draft, n *node, sent []string) {
	stored := t.Access(s.library)
	if n.isGone {
		t.SetAccess(s.library, index.Access{Grant: stored.Grant, ClosedIn: stored.ClosedIn, Gone: true})
		return
	}
	access := index.Access{Grant: *n.seen, Sent: sent}
	if !access.IsPublic() {
		access.ClosedIn = stored.ClosedIn
	}
	t.SetAccess(s.library, access)
	// A harvest may have stored the result of an earlier session's work, but it makes no entry.
	switch {
	case n.isTouched && (!access.Equal(*n.before) || n.isResumed && len(sent) == 0):
		t.RecordGrant(s.library, n.before.Licenses(), access.Licenses(), index.ReasonPublished.String())
	case !access.Equal(stored.Grant):
		t.RecordGrant(s.library, stored.Licenses(), access.Licenses(), index.ReasonFoundInLibrary.String())
	}
}

func (t *Tally) add(n *node) {
	if !n.isTouched || n.isGone || n.seen.Equal(*n.before) {
		return
	}
	switch index.EffectOf(n.before.IsPublic(), n.seen.IsPublic()) {
	case index.Opened:
		t.Opened++
	case index.Closed:
		if n.isParent() { // its parts count
			t.Changed++
		} else {
			t.Closed++
		}
	default:
		t.Changed++
	}
}

// noteOutcome takes nil for a title that is as it should be.
func (s *session) noteOutcome(pid string, failure *Failure) {
	s.outcomes[pid] = failure
	s.closings.finish(pid, failure != nil)
	if failure != nil {
		s.log.Warn("title not published", "pid", pid, "cause", failure.Cause.String())
	}
}
