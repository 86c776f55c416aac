package publish

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"volno/config"
	"volno/i18n"
	"volno/index"
	"volno/internal/ctxtime"
	"volno/internal/progress"
	"volno/kramerius"
)

// lane is how urgent a tree of nodes is.
type lane int

const (
	backlogLane lane = iota
	// closingLane has curators' closings, and newLane those of them that were just made and have had nothing sent.
	closingLane
	newLane
)

// session is the work on one library while its lock is held.
//
// It is one loop of short turns: each reads a few objects, sends one process or stores some outcomes.
// Every step is decided anew from the library and the index as they are after the last process, and a
// curator's closing joins at any turn.
type session struct {
	*Publisher
	instance config.Instance
	library  string
	log      *slog.Logger
	action   index.Action
	closings *closings
	meter    *progress.Meter

	// admin is nil until there is something to ask the library.
	admin   *kramerius.Admin
	defined []string
	// searchErr is set from when the search fails until a lane is filled anew. A title can be closed without it.
	searchErr error

	// queues hold the pids that wait to become nodes.
	queues [newLane][]string
	nodes  map[string]*node
	// epoch counts the processes that have begun or ended, since each outdates what was read.
	epoch int
	// processes are those that have not been read back.
	processes []*process
	faults    faults

	tally Tally
	// outcomes has the finished titles, with nil for those that are as they should be.
	outcomes map[string]*Failure
}

// work returns why it ended before all was done.
func (s *session) work(ctx context.Context) error {
	s.resume()
	for {
		if err := s.admitClosings(ctx); err != nil {
			return err
		}
		if err := s.admitQueued(ctx); err != nil {
			return err
		}
		if len(s.nodes)+len(s.processes) == 0 {
			return nil
		}
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.pollProcesses(ctx); err != nil {
			return err
		}
		hasAdvanced, err := s.advance(ctx)
		if err != nil {
			return err
		}
		if !hasAdvanced && !ctxtime.Sleep(ctx, s.idleTime()) {
			return ctx.Err()
		}
	}
}

func (s *session) connect(ctx context.Context) (err error) {
	if s.admin != nil {
		return nil
	}
	s.admin = kramerius.NewAdmin(s.instance, s.Client)
	if s.defined, err = s.admin.Connect(ctx); err != nil {
		return i18n.Errorf("the library's admin API cannot be used: %w", err)
	}
	if missing := index.MissingFrom(s.defined, []string{index.LicensePublic, index.LicenseOnsite}); len(missing) > 0 {
		return undefinedError(strings.Join(missing, ", "))
	}
	return nil
}

func undefinedError(license string) error {
	return i18n.Errorf("the library has not defined the licence %s", license)
}

// advance takes one turn in the most urgent lane that can.
func (s *session) advance(ctx context.Context) (hasAdvanced bool, err error) {
	lanes := s.lanes()
	for l := newLane; l >= backlogLane && !hasAdvanced && err == nil; l-- {
		if len(lanes[l]) > 0 && (l > backlogLane || len(s.running()) == 0) {
			hasAdvanced, err = s.advanceLane(ctx, lanes[l])
		}
	}
	return hasAdvanced, err
}

// lanes sorts the nodes by pid into the lane of the most urgent in their tree.
func (s *session) lanes() (lanes [newLane + 1][]*node) {
	nodes := slices.SortedFunc(maps.Values(s.nodes), func(a, b *node) int { return cmp.Compare(a.pid, b.pid) })
	ofRoot := map[*node]lane{}
	for _, n := range nodes {
		ofRoot[n.root()] = max(ofRoot[n.root()], n.lane)
	}
	for _, n := range nodes {
		lanes[ofRoot[n.root()]] = append(lanes[ofRoot[n.root()]], n)
	}
	return lanes
}

func (s *session) advanceLane(ctx context.Context, nodes []*node) (hasAdvanced bool, err error) {
	if unread := nodesWhere(nodes, func(n *node) bool { return n.mustRead }); len(unread) > 0 {
		return true, s.read(ctx, unread[:min(len(unread), readsPerConnection*s.instance.Concurrency)])
	}
	if err := s.judgeEnded(ctx); err != nil {
		return false, err
	}
	decide(nodes, s.library)
	if parents := nodesWhere(nodes, (*node).mustExpand); len(parents) > 0 {
		return true, s.expand(ctx, parents)
	}
	if s.giveUpUndefined(nodes) {
		return true, nil
	}
	if done := s.doneTrees(nodes); len(done) > 0 {
		if s.readAgainIfStale(done) || s.findPublicParts(ctx, done) {
			return true, nil
		}
		return true, s.finish(ctx, done)
	}

	if time.Now().Before(s.faults.pausedUntil) {
		return false, nil
	}
	step, batch := s.nextBatch(nodes)
	if len(batch) == 0 {
		return s.closeParts(ctx, nodes)
	}
	var dependencies []*node
	for _, n := range batch {
		dependencies = append(dependencies, n.dependencies(step)...)
	}
	if s.readAgainIfStale(dependencies) {
		return true, nil
	}
	return true, s.send(ctx, step, batch, dependencies)
}

// readsPerConnection keeps a turn to about a second.
const readsPerConnection = 8

func (s *session) giveUpUndefined(nodes []*node) (found bool) {
	for _, n := range nodes {
		if step := n.next(); step.Adds() && !slices.Contains(s.defined, step.License()) {
			n.fail(step, maxAttempts, undefinedError(step.License()))
			found = true
		}
	}
	return found
}

// doneTrees returns the nodes of the trees that have nothing to send or to wait for.
func (s *session) doneTrees(nodes []*node) []*node {
	isBusy := map[*node]bool{}
	for _, n := range nodes {
		if n.next() != "" || n.parts.hasNext() || len(s.processesOf(n)) > 0 {
			isBusy[n.root()] = true
		}
	}
	return nodesWhere(nodes, func(n *node) bool { return !isBusy[n.root()] })
}

func (s *session) readAgainIfStale(nodes []*node) (found bool) {
	for _, n := range nodes {
		if n.readIn != s.epoch {
			n.mustRead = true
			found = true
		}
	}
	return found
}

// idleTime is how long to wait when no lane can advance.
func (s *session) idleTime() time.Duration {
	wait := s.pollInterval() / 4
	for _, p := range s.running() {
		wait = min(wait, time.Until(p.nextPoll))
	}
	return max(wait, time.Millisecond)
}

func nodesWhere(nodes []*node, holds func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !holds(n) })
}

func pidsOf(nodes []*node) []string {
	pids := make([]string, len(nodes))
	for i, n := range nodes {
		pids[i] = n.pid
	}
	return pids
}
