package publish

import (
	"context"
	"slices"
	"time"

	"volno/i18n"
	"volno/kramerius"
)

// process is one of the library's, from when it is queued until it has been read back.
// It is kept in the home folder meanwhile, so that a later session waits for it.
type process struct {
	UUID string         `json:"uuid"`
	Step kramerius.Step `json:"step"`
	PIDs []string       `json:"pids"`
	// Repeated are those of the PIDs that the repository showed as done beforehand.
	Repeated []string  `json:"repeated"`
	Sent     time.Time `json:"sent"`
	// Parts, if set, are what it changes in the place of each of the PIDs.
	Parts map[string][]string `json:"parts,omitempty"`

	has      map[string]bool
	nextPoll time.Time
	// state is empty until it has ended.
	state string
}

// targets returns the pids that the library is sent.
func (p *process) targets() (pids []string) {
	if p.Parts == nil {
		return p.PIDs
	}
	for _, title := range p.PIDs {
		pids = append(pids, p.Parts[title]...)
	}
	return pids
}

// The states of a process that the library does not tell.
const (
	stateForgotten = "UNKNOWN"
	stateTimedOut  = "TIMED_OUT"
)

// resume takes over the processes that an earlier session left.
func (s *session) resume() {
	for _, p := range loadOrForget[[]*process](s.Publisher, s.path(s.library, processesFile)) {
		s.addProcess(p)
		for _, pid := range p.PIDs {
			n := s.nodeOf(pid)
			n.markUnsure(p.Step)
			for _, part := range p.Parts[pid] {
				n.parts.add(partStep{p.Step, part})
			}
		}
	}
}

func (s *session) addProcess(p *process) {
	p.has = make(map[string]bool, len(p.PIDs))
	for _, pid := range p.PIDs {
		p.has[pid] = true
	}
	s.processes = append(s.processes, p)
}

func (s *session) removeProcess(p *process) error {
	s.processes = slices.DeleteFunc(s.processes, func(other *process) bool { return other == p })
	return s.saveProcesses()
}

func (s *session) saveProcesses() error { return save(s.path(s.library, processesFile), s.processes) }

func (s *session) running() []*process {
	return slices.DeleteFunc(slices.Clone(s.processes), func(p *process) bool { return p.state != "" })
}

func (s *session) processesOf(n *node) []*process {
	return slices.DeleteFunc(slices.Clone(s.processes), func(p *process) bool { return !p.has[n.pid] })
}

// pollProcesses asks about a young process often, and about an old one at every second PollInterval.
func (s *session) pollProcesses(ctx context.Context) error {
	for _, p := range s.running() {
		if time.Now().Before(p.nextPoll) {
			continue
		}
		age := time.Since(p.Sent)
		p.nextPoll = time.Now().Add(min(max(age/4, s.pollInterval()/100), 2*s.pollInterval()))
		switch process, err := s.admin.Process(ctx, p.UUID); {
		case kramerius.IsNotFound(err):
			s.end(p, stateForgotten)
		case err != nil:
			return i18n.Errorf("the state of the process %s could not be read: %w", p.UUID, err)
		case process.HasEnded():
			s.end(p, process.State)
		case age > s.instance.Admin.ProcessTimeout:
			if err := s.kill(ctx, p, process); err != nil {
				return err
			}
		}
	}
	return nil
}

// kill keeps a process that hangs from taking effect when its titles may have been decided anew.
func (s *session) kill(ctx context.Context, p *process, state kramerius.Process) error {
	timeout := s.instance.Admin.ProcessTimeout
	s.log.Warn("the process is killed, since it has not ended in time", "process", p.UUID, "timeout", timeout)
	if err := s.admin.Kill(ctx, state); err != nil {
		s.log.Warn("the process could not be killed", "process", p.UUID, "cause", err)
	}
	s.end(p, stateTimedOut)
	if err := s.removeProcess(p); err != nil {
		return err
	}
	return s.faults.noteTimeout(
		i18n.Errorf("the process %s did not end within admin.processTimeout, %s", p.UUID, timeout))
}

func (s *session) end(p *process, state string) {
	p.state = state
	s.epoch++
	for _, pid := range p.PIDs {
		n := s.nodeOf(pid)
		for _, changed := range append(n.descendants(), n) {
			changed.mustRead = true
		}
	}
}

// judgeEnded draws the conclusions from each ended process whose titles have all been read back.
func (s *session) judgeEnded(ctx context.Context) error {
	for _, p := range slices.Clone(s.processes) {
		if p.state == "" || slices.ContainsFunc(p.PIDs, func(pid string) bool { return s.nodes[pid].mustRead }) {
			continue
		}
		fault := s.judge(ctx, p)
		if err := s.removeProcess(p); err != nil {
			return err
		}
		if fault != nil {
			return fault
		}
	}
	return nil
}

func (s *session) judge(ctx context.Context, p *process) error {
	var skipped []string
	if p.state != kramerius.Finished && p.state != stateForgotten {
		var err error
		if skipped, err = s.admin.Skipped(ctx, p.UUID); err != nil {
			s.log.Warn("the log of the process could not be read", "process", p.UUID, "cause", err)
		}
	}
	if p.Parts != nil {
		s.judgeParts(p, skipped)
		return nil
	}
	var results []result
	var nodes []*node
	for _, pid := range p.PIDs {
		if n := s.nodes[pid]; n.isReadable() {
			nodes = append(nodes, n)
			results = append(results, result{
				isDone: p.Step.IsDone(n.own), wasDone: slices.Contains(p.Repeated, pid),
				isSkipped: slices.Contains(skipped, pid),
			})
		}
	}

	cause := i18n.Errorf("the process %s (%s) ended as %s, and did not make the change", p.UUID, p.Step, p.state)
	isFirst := len(nodes) > 0 && nodes[0].failures[p.Step] == 0
	findings := findingsOf(results, p.state == kramerius.Finished)
	for i, found := range findings {
		switch found {
		case made:
			nodes[i].confirm(p.Step)
		case failed:
			nodes[i].fail(p.Step, 1, cause)
		}
	}
	if slices.Contains(findings, failed) {
		s.log.Warn("the process did not make every change", "process", p.UUID, "state", p.state)
		s.pause()
	}
	if !slices.Contains(findings, failed) || slices.ContainsFunc(results, result.hasChanged) {
		s.faults.ineffective = 0
		s.faults.timeouts = 0
		return nil
	}
	s.faults.noteFailedList(p, skipped)
	return s.faults.noteIneffective(isFirst, cause)
}
