package publish

import (
	"slices"

	"volno/i18n"
	"volno/index"
	"volno/kramerius"
)

// decide sets the goals and the needed steps of whole trees of nodes.
func decide(nodes []*node, library string) {
	for _, n := range nodes {
		n.goal = goal{}
		if s := n.subject; s.Title != nil && n.isReadable() {
			s.Title = n.liveTitle(library)
			if s.Parent != nil && n.parent != nil && n.parent.pid == s.Parent.PID && n.parent.subject.Title != nil {
				s.Parent = n.parent.liveTitle(library)
			}
			n.goal = s.goal(library)
			n.goal.opens = n.goal.opens && (n.goal.kind != Open || n.partsErr == nil)
		}
	}
	for _, n := range nodes {
		if n.isParent() && n.isReadable() {
			n.goal.opens = false
			n.goal.strips = n.goal.strips || slices.Contains(n.unsure, removePublic) && !n.ownsPublic() ||
				slices.ContainsFunc(n.descendants(), func(d *node) bool { return d.goal.closes })
		}
	}
	for _, n := range nodes {
		n.needed = slices.DeleteFunc(append(n.stepsForParent(), n.goal.steps()...), func(step kramerius.Step) bool {
			return step.IsDone(n.own) && !n.isUnsureOf(step.License())
		})
		if !n.isClosed() {
			n.parts = parts{attempts: n.parts.attempts}
		}
	}
}

// stepsForParent returns what a title needs before an ancestor loses public for the sake of another.
// It stays as open as it is, unless Volno must not give it public.
func (n *node) stepsForParent() []kramerius.Step {
	isLosing := false
	for a := range n.ancestors() {
		isLosing = isLosing || a.goal.strips && a.ownsPublic()
	}
	switch {
	case !isLosing || !n.isReadable() || n.isParent() || n.goal.opens || n.goal.closes:
		return nil
	case !n.isHeld():
		return []kramerius.Step{addPublic}
	case n.ownsPublic():
		return nil
	default:
		return []kramerius.Step{addOnsite}
	}
}

// isHeld also holds for a protected title that only the index places in its parent, and has never seen open.
func (n *node) isHeld() bool {
	t := n.subject.Title
	if t == nil {
		return false
	}
	_, isHeld := n.subject.held()
	return isHeld || !n.isListed && !n.listed.IsPublic() && t.Verdict() != index.VerdictOpen
}

// next returns the step that the node is ready for, or "". After onsite could not be
// added it still closes, since no licence is better than public for a protected title.
func (n *node) next() kramerius.Step {
	lacksPublic := false
	for _, step := range n.needed {
		switch {
		case n.hasGivenUp(step):
			lacksPublic = lacksPublic || step == addPublic
		case step.Adds():
			return step
		case lacksPublic:
		case n.isParent() && (n.obstacle() != nil || slices.ContainsFunc(n.descendants(), (*node).awaitsLicense)):
		default:
			return step
		}
	}
	return ""
}

func (n *node) awaitsLicense() bool {
	return slices.ContainsFunc(n.needed, func(step kramerius.Step) bool { return step.Adds() && !n.hasGivenUp(step) })
}

// obstacle returns a descendant that might be left with no licence if the node lost one, or nil.
func (n *node) obstacle() *node {
	for _, d := range n.descendants() {
		if d.readErr != nil || slices.Contains(d.needed, addPublic) && d.hasGivenUp(addPublic) {
			return d
		}
	}
	return nil
}

// mustExpand reports whether the node's children matter, because it or an ancestor is to lose a licence.
func (n *node) mustExpand() bool {
	if n.isExpanded || !n.isParent() || !n.isReadable() {
		return false
	}
	for a := n; a != nil; a = a.parent {
		if a.isParent() && slices.ContainsFunc(a.needed, func(step kramerius.Step) bool { return !step.Adds() }) {
			return true
		}
	}
	return false
}

// dependencies are the nodes that a step for this one is decided by.
func (n *node) dependencies(step kramerius.Step) []*node {
	nodes := slices.AppendSeq([]*node{n}, n.ancestors())
	if n.isParent() && !step.Adds() {
		nodes = append(nodes, n.descendants()...)
	}
	return nodes
}

// failure says why a node that has no next step is not as it should be, or is nil.
func (n *node) failure() error {
	isStillOpen := n.goal.closes && n.grant().IsPublic()
	switch {
	case n.readErr != nil:
		return i18n.Errorf("its licences could not be read: %w", n.readErr)
	case n.goal.kind == Open && n.partsErr != nil:
		return i18n.Errorf("the library's search did not tell whether it has got parts: %w", n.partsErr)
	case n.goal.kind == Open && !n.goal.opens:
		return i18n.Errorf(
			"the library lists parts in it, which its licence would open; the next harvest takes it for a set")
	case slices.ContainsFunc(n.needed, n.hasGivenUp):
		return n.cause
	case len(n.needed) > 0 && n.obstacle() != nil:
		part := n.obstacle()
		return i18n.Errorf("it keeps its licence for the sake of %s: %w", part.pid, part.failure())
	case n.parts.stillPublic() != "":
		return i18n.Errorf("%s, which lies in it, is public by itself; close that in the library",
			n.parts.stillPublic())
	case n.parts.member != "":
		return i18n.Errorf("%s, which lies in it, is still open: %w", n.parts.member, errInheritedFromCollection)
	case n.parts.searchErr != nil:
		return i18n.Errorf("the library's search did not tell whether any of its pages is public: %w",
			n.parts.searchErr)
	case !isStillOpen:
		return nil
	}
	for a := range n.ancestors() {
		if cause := a.failure(); cause != nil {
			return i18n.Errorf("it inherits public from %s: %w", a.pid, cause)
		}
	}
	return errInheritedFromCollection
}
