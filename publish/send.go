package publish

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"volno/i18n"
	"volno/index"
	"volno/kramerius"
)

// send starts one process, for those of the batch that the index still has as they were judged.
func (s *session) send(ctx context.Context, step kramerius.Step, batch, dependencies []*node) error {
	if err := s.recordSent(ctx, step, batch, dependencies); err != nil {
		return err
	}
	batch = nodesWhere(batch, func(n *node) bool {
		isOutdated := slices.ContainsFunc(n.dependencies(step), func(d *node) bool { return d.mustRead })
		return !n.hasGivenUp(step) && !isOutdated
	})
	if len(batch) == 0 {
		return nil
	}

	p := &process{Step: step, PIDs: pidsOf(batch), Sent: time.Now()}
	for _, n := range batch {
		if step.IsDone(n.own) {
			p.Repeated = append(p.Repeated, n.pid)
		}
		for _, closed := range n.closedBy(step) {
			closed.isClosing = true
		}
		for _, touched := range append(n.descendants(), n) {
			touched.isTouched = true
		}
		for _, other := range append(n.root().descendants(), n.root()) {
			other.lane = min(other.lane, closingLane)
		}
		n.isClosing = n.isClosing && step != addPublic
		n.isPublicOnlyInSearch = n.isPublicOnlyInSearch && step.License() != index.LicensePublic
		n.markUnsure(step)
	}
	return s.start(ctx, p, batch)
}

// start queues the process for some titles. Its UUID stays empty if the library did not take it.
func (s *session) start(ctx context.Context, p *process, batch []*node) (err error) {
	s.epoch++
	if p.UUID, err = s.admin.Start(ctx, p.Step, p.targets()); err != nil {
		return s.noteRefusal(ctx, p, batch, err)
	}
	s.log.Info("process queued", "process", p.UUID, "step", p.Step, "titles", len(batch))
	s.tally.Processes++
	s.faults.unanswered = 0
	s.addProcess(p)
	return s.saveProcesses()
}

// closedBy returns the titles that a step for the node is meant to close.
func (n *node) closedBy(step kramerius.Step) []*node {
	switch {
	case step != removePublic && step != kramerius.MakePrivate:
		return nil
	case n.isParent():
		return nodesWhere(n.descendants(), func(d *node) bool { return !d.isParent() && !d.ownsPublic() })
	default:
		return []*node{n}
	}
}

// recordSent writes into the titles what is about to be sent, so that any later session knows that it may
// have been. The write is also the last look at the index: a title that has changed must be read again.
func (s *session) recordSent(ctx context.Context, step kramerius.Step, batch, dependencies []*node) error {
	stepsOf := map[string][]string{}
	for _, n := range batch {
		stepsOf[n.pid] = append(stepsOf[n.pid], string(step))
		for _, closed := range index.MissingFrom([]string{n.pid}, pidsOf(n.closedBy(step))) {
			stepsOf[closed] = append(stepsOf[closed], string(removePublic))
		}
	}
	stored := nodesWhere(dependencies, func(n *node) bool { return n.subject.Title != nil })
	done, err := s.Index.ModifyTitles(ctx, s.action, pidsOf(stored), func(t *index.Draft) error {
		n := s.nodes[t.PID]
		if t.Version != n.subject.Title.Version {
			n.mustRead = true
		} else if steps := stepsOf[t.PID]; len(steps) > 0 {
			access := t.Access(s.library)
			access.Sent = slices.Concat(steps, s.outstanding(n))
			if n.isClosing && access.IsPublic() { // or a harvest would take Volno's closing for someone else's
				access.Sent = append(access.Sent, string(removePublic))
			}
			t.SetAccess(s.library, access)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, m := range done {
		n := s.nodes[m.Key]
		switch {
		case errors.Is(m.Err, index.ErrConflict):
			n.mustRead = true
		case m.Err != nil && step.Adds() && step != addOnsite: // whatever closes is sent all the same
			n.fail(step, maxAttempts, i18n.Errorf("the index could not be written: %w", m.Err))
		case m.Written:
			n.readIn = -1
		}
	}
	return s.Index.Commit(ctx, index.Titles)
}

// outstanding returns the steps for a node that may yet take effect.
func (s *session) outstanding(n *node) []string {
	steps := slices.Clone(n.unsure)
	for _, p := range s.processesOf(n) {
		steps = append(steps, p.Step)
	}
	return stepNames(steps)
}

// noteRefusal takes it that the process may be queued all the same. Sending it again is harmless, and
// since the library runs its queue in order, the end of the second one proves the end of the first.
func (s *session) noteRefusal(ctx context.Context, p *process, batch []*node, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.log.Warn("process not queued", "step", p.Step, "titles", len(batch), "cause", err)
	s.pause()
	cause := i18n.Errorf("the library did not take the process: %w", err)
	refusals := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusInternalServerError}
	switch status := kramerius.StatusOf(err); {
	case !slices.Contains(refusals, status):
		return s.faults.noteUnanswered(cause)
	case len(p.targets()) > 1:
		s.faults.refusedLists++
		return nil
	case status == http.StatusForbidden:
		return i18n.Errorf("the client lacks the right %s: %w", "a_set_accessibility", err)
	default:
		isFirst := batch[0].failures[p.Step] == 0
		batch[0].fail(p.Step, 1, cause)
		return s.faults.noteIneffective(isFirst, cause)
	}
}

// pause lets a passing fault pass before anything more is sent.
func (s *session) pause() { s.faults.pausedUntil = time.Now().Add(s.pollInterval() / 4) }
