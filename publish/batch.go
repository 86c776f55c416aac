package publish

import (
	"cmp"
	"slices"
	"time"

	"volno/kramerius"
)

// maxRunning bounds the processes that closings put beside one another.
const maxRunning = 4

// nextBatch returns the step to send now and its nodes, or none. Those that have failed
// equally often go together, after the others, so that one bad pid holds up no good one.
func (s *session) nextBatch(nodes []*node) (step kramerius.Step, batch []*node) {
	failures := 0
	for _, n := range nodes {
		next := n.next()
		if next == "" || !s.maySend(n, next) {
			continue
		}
		order := cmp.Or(
			cmp.Compare(n.failures[next], failures), cmp.Compare(priority(next), priority(step)),
			cmp.Compare(next, step))
		if len(batch) == 0 || order < 0 {
			step = next
			failures = n.failures[next]
			batch = []*node{n}
		} else if order == 0 {
			batch = append(batch, n)
		}
	}
	return step, batch[:min(len(batch), s.batchSize(step))]
}

func (s *session) batchSize(step kramerius.Step) int {
	if step == kramerius.MakePrivate || s.faults.refusesLists() {
		return 1
	}
	return kramerius.MaxPIDs
}

// priority puts first what closes a title.
func priority(step kramerius.Step) int {
	order := []kramerius.Step{removePublic, kramerius.MakePrivate, addOnsite, addPublic}
	if i := slices.Index(order, step); i >= 0 {
		return i
	}
	return len(order)
}

// maySend keeps to one process at a time. But a process may run for an hour, so a curator's
// closing waits only briefly for one that was sent before it, and then joins the library's queue.
func (s *session) maySend(n *node, step kramerius.Step) bool {
	for _, p := range s.processesOf(n) {
		if n.lane == backlogLane || !n.goal.closes || slices.Contains(n.goal.steps(), p.Step) {
			return false
		}
	}
	running := s.running()
	if len(running) == 0 {
		return true
	}
	var since time.Time
	for _, other := range append(n.root().descendants(), n.root()) {
		if other.urgentSince.After(since) {
			since = other.urgentSince
		}
	}
	if time.Since(since) < 2*s.pollInterval() || len(running) >= maxRunning && step != removePublic {
		return false
	}
	return !slices.ContainsFunc(running, func(p *process) bool {
		return p.Sent.After(since) && (step != removePublic || p.Step != addOnsite)
	})
}
