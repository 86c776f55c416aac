package publish

import (
	"iter"
	"slices"
	"time"

	"volno/index"
	"volno/kramerius"
)

// node is one object of the library while a session works on it: a title, or
// what lies above or beside one. Its methods only look at what has been read.
type node struct {
	pid string
	// subject has no Title if the index does not know the object in this library.
	subject  Subject
	parent   *node
	children []*node
	model    string
	// hasParts says that the library lists titles in it, and isExpanded that all its children are nodes.
	hasParts, isExpanded bool
	// partsErr is why it is not known whether a book has got parts.
	partsErr error
	parts    parts

	lane lane
	// urgentSince is when a curator's closing of it was found.
	urgentSince time.Time

	// own is from the repository. listed is from the search if isListed, and else from the index.
	own, listed index.Grant
	isListed    bool
	// everOwn are all the licences that it has been seen to have itself.
	everOwn []string
	// isPublicOnlyInSearch says that readers get a public that the repository does not report, and Volno has not
	// asked to change. The search also takes licences from older notations, such as dnnt-label.
	isPublicOnlyInSearch bool
	isGone               bool
	// readErr is why it could not be read.
	readErr error
	// readIn is the session's epoch at the last read. mustRead says that nothing may be decided by that.
	readIn   int
	mustRead bool
	// before is the grant that the session set out from, and seen the one as of the last read.
	before, seen *index.Grant

	// unsure are steps that may be queued or half made, so that the repository proves nothing about their licences.
	unsure []kramerius.Step
	// isClosing says that Volno has asked for what closes it, so that this is no takedown.
	isClosing bool
	// isResumed says that an earlier session began on it, and isTouched that either has sent something for it.
	isResumed, isTouched bool
	failures             map[kramerius.Step]int
	// cause is why the last step failed.
	cause error

	// goal and needed are set by decide.
	goal   goal
	needed []kramerius.Step
}

// maxAttempts is how often a session sends one step for one title.
const maxAttempts = 3

func (n *node) ancestors() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for a := n.parent; a != nil && yield(a); a = a.parent {
		}
	}
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// descendants leaves out what is in a title that closes as a whole.
func (n *node) descendants() (all []*node) {
	for _, child := range n.children {
		if all = append(all, child); child.isParent() {
			all = append(all, child.descendants()...)
		}
	}
	return all
}

// setParent refuses a circle, which two libraries' records or a broken one can make.
func (n *node) setParent(parent *node) {
	if n.parent == nil && parent.root() != n {
		n.parent = parent
		parent.children = append(parent.children, n)
	}
}

func (n *node) leaveParent() {
	if n.parent != nil {
		n.parent.children = slices.DeleteFunc(n.parent.children, func(child *node) bool { return child == n })
		n.parent = nil
	}
}

// isParent is false for a book that a curator closed before it was known to have parts: they close with it.
func (n *node) isParent() bool {
	if n.subject.Title != nil && n.subject.Title.IsParent() {
		return true
	}
	return (n.hasParts || len(n.children) > 0) && !n.goal.closes
}

func (n *node) isReadable() bool { return !n.isGone && n.readErr == nil }

func (n *node) ownsPublic() bool { return slices.Contains(n.own.Own, index.LicensePublic) }

func (n *node) isUnsureOf(license string) bool {
	return slices.ContainsFunc(n.unsure, func(step kramerius.Step) bool { return step.License() == license })
}

func (n *node) markUnsure(step kramerius.Step) {
	if !slices.Contains(n.unsure, step) {
		n.unsure = append(n.unsure, step)
	}
}

func (n *node) confirm(step kramerius.Step) {
	n.unsure = slices.DeleteFunc(n.unsure, func(other kramerius.Step) bool { return other.License() == step.License() })
}

func (n *node) fail(step kramerius.Step, attempts int, cause error) {
	if n.failures == nil {
		n.failures = map[kramerius.Step]int{}
	}
	n.failures[step] += attempts
	n.cause = cause
}

func (n *node) hasGivenUp(step kramerius.Step) bool { return n.failures[step] >= maxAttempts }

// grant works the inherited licences out from the ancestors' own, since the search may be late.
// Whatever else the search shows as inherited comes from a collection.
func (n *node) grant() index.Grant {
	fromCollections := n.listed.Inherited
	var fromAncestors []string
	for a := range n.ancestors() {
		explained := a.everOwn
		if n.isListed && a.isListed {
			explained = a.listed.Own
		}
		fromCollections = index.MissingFrom(explained, fromCollections)
		fromAncestors = append(fromAncestors, a.own.Own...)
		for _, license := range a.listed.Own {
			if a.isListed && a.isUnsureOf(license) {
				fromAncestors = append(fromAncestors, license)
			}
		}
	}
	inherited := index.SortedSet(append(fromAncestors, fromCollections...))
	return index.Grant{Own: n.own.Own, Flag: n.own.Flag, Inherited: inherited}
}

// liveTitle returns the title with what has been read in the place of what is stored.
func (n *node) liveTitle(library string) *index.Title {
	t := n.subject.Title.Clone()
	access := t.Access(library)
	access.Grant = n.grant()
	access.Gone = false
	access.Sent = stepNames(n.unsure)
	t.SetAccess(library, access)
	return t
}

func stepNames(steps []kramerius.Step) (texts []string) {
	for _, step := range steps {
		texts = append(texts, string(step))
	}
	return texts
}
