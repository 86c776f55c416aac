package publish

import (
	"context"
	"slices"
	"time"

	"volno/index"
	"volno/kramerius"
)

// parts are the issues and pages of a closed title that are public by themselves. Closing the title leaves them
// so. They are no nodes: the index knows none of them, and they need no licence but what the title hands down.
type parts struct {
	// isSearched says that the search has told of them since the title closed, and searchErr why it last did not.
	isSearched bool
	searchErr  error
	// found is one that the library's search last showed, or empty.
	found string
	// member is one that is public through a collection, which only the library's admin can mend, or empty.
	member string
	// pending are the steps that no process is known to have finished.
	pending  []partStep
	attempts map[partStep]int
}

// partStep takes public from one part. MakePrivate is for the title's own pid, since it reaches all that lies in it.
type partStep struct {
	step kramerius.Step
	pid  string
}

// stillPublic returns a part that readers may still get, or "".
func (p *parts) stillPublic() string {
	if p.found == "" && len(p.pending) > 0 { // a process that stops halfway hides it from the search
		return p.pending[0].pid
	}
	return p.found
}

func (p *parts) arePublic() bool { return p.stillPublic() != "" || p.member != "" }

func (p *parts) add(step partStep) {
	if p.attempts == nil {
		p.attempts = map[partStep]int{}
	}
	if !slices.Contains(p.pending, step) && !kramerius.IsBadPID(step.pid) {
		p.pending = append(p.pending, step)
	}
}

func (p *parts) mayRetry(step partStep) bool { return p.attempts[step] < maxAttempts }

func (p *parts) hasNext() bool { return slices.ContainsFunc(p.pending, p.mayRetry) }

// isClosed reports whether the title is to be closed, and the library no longer shows it as a whole.
func (n *node) isClosed() bool {
	t := n.subject.Title
	return t != nil && t.Verdict() == index.VerdictClosed && n.isReadable() && !n.grant().IsPublic()
}

// mayHavePublicParts keeps a closed title in the plan, since nothing else would lead to its parts again.
func (n *node) mayHavePublicParts() bool {
	return n.isClosed() && !n.parts.isSearched || n.parts.arePublic()
}

// findPublicParts looks into the titles that are closed, and reports whether that gave anything to send.
func (s *session) findPublicParts(ctx context.Context, nodes []*node) bool {
	closed := nodesWhere(nodes, (*node).isClosed)
	var roots []string
	for _, n := range closed {
		roots = append(roots, n.root().pid)
	}
	var found map[string][]kramerius.Entry
	var members map[string]string
	s.search(ctx, func() (err error) {
		if found, err = s.admin.PublicParts(ctx, pidsOf(closed)); err == nil {
			members, err = s.admin.PublicMembers(ctx, index.SortedSet(roots))
		}
		return err
	})
	for _, n := range closed {
		n.parts.searchErr = s.searchErr
		if n.parts.isSearched = s.searchErr == nil; !n.parts.isSearched { // what was known stands
			continue
		}
		n.parts.found = ""
		n.parts.member = members[n.pid]
		for _, part := range found[n.pid] {
			n.parts.found = part.PID
			if n.hasParts { // they are titles with verdicts of their own, once a harvest has seen them
				break
			}
			if slices.Contains(part.Grant.Own, index.LicensePublic) {
				n.parts.add(partStep{removePublic, part.PID})
			}
			if part.Grant.Flag {
				n.parts.add(partStep{kramerius.MakePrivate, n.pid})
			}
		}
	}
	return slices.ContainsFunc(closed, func(n *node) bool { return n.parts.hasNext() })
}

// nextParts returns a process for the parts that wait, and their titles. There are none if nothing may be sent.
func (s *session) nextParts(nodes []*node) (p *process, titles []*node) {
	p = &process{Parts: map[string][]string{}}
	size := 0
	for _, n := range nodes {
		for _, next := range n.parts.pending {
			if !n.parts.mayRetry(next) || size > 0 && next.step != p.Step {
				continue
			}
			if size == s.batchSize(next.step) || !s.maySend(n, next.step) {
				break
			}
			if p.Parts[n.pid] == nil {
				titles = append(titles, n)
			}
			p.Step = next.step
			p.Parts[n.pid] = append(p.Parts[n.pid], next.pid)
			size++
		}
	}
	p.PIDs = pidsOf(titles)
	return p, titles
}

// closeParts sends one process for parts, unless one of their titles has changed since it was read.
func (s *session) closeParts(ctx context.Context, nodes []*node) (hasAdvanced bool, err error) {
	p, titles := s.nextParts(nodes)
	if len(titles) == 0 {
		return false, nil
	}
	if s.readAgainIfStale(titles) {
		return true, nil
	}
	if err := s.recordSent(ctx, p.Step, titles, titles); err != nil {
		return false, err
	}
	if slices.ContainsFunc(titles, func(n *node) bool { return n.mustRead }) {
		return true, nil
	}
	for _, n := range titles {
		s.log.Info("closing what is public by itself in a title", "pid", n.pid, "step", p.Step, "parts", p.Parts[n.pid])
	}
	p.Sent = time.Now()
	err = s.start(ctx, p, titles)
	if p.UUID != "" || len(p.targets()) == 1 { // a list that is refused is no attempt at its pids
		for title, pids := range p.Parts {
			for _, pid := range pids {
				s.nodes[title].parts.attempts[partStep{p.Step, pid}]++
			}
		}
	}
	return true, err
}

// judgeParts leaves it to the next search whether a process that finished has changed anything.
func (s *session) judgeParts(p *process, skipped []string) {
	if p.state != kramerius.Finished {
		s.log.Warn("the process did not make every change", "process", p.UUID, "state", p.state)
		s.faults.noteFailedList(p, skipped)
		s.pause()
		return
	}
	for title, pids := range p.Parts {
		parts := &s.nodes[title].parts
		parts.pending = slices.DeleteFunc(parts.pending, func(step partStep) bool {
			return step.step == p.Step && slices.Contains(pids, step.pid)
		})
	}
}
