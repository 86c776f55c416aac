package publish

import (
	"errors"
	"slices"
	"time"

	"volno/i18n"
)

// Status is how publishing to one library stands, whichever process did it.
type Status struct {
	Library string `json:"-"`
	// Configured says that the library has credentials, and Address is then its admin API's.
	Configured bool   `json:"-"`
	Address    string `json:"-"`
	// Approval is nil until someone has approved this Address.
	Approval *Approval `json:"-"`

	// LastRun is of a whole plan, and LastClosing of curators' closings that a daemon sent at once. Each may be nil.
	LastRun     *Run `json:"lastRun,omitzero"`
	LastClosing *Run `json:"lastClosing,omitzero"`
	// LastSuccess is when a whole plan last ended with no problem and no failure, or zero.
	LastSuccess time.Time `json:"lastSuccess,omitzero"`
	// Failed counts the titles that are not as they should be, and Failures names the first maxFailures.
	Failed   int       `json:"failed"`
	Failures []Failure `json:"failures"`
}

const maxFailures = 1000

// Run is one time that Volno published to a library.
type Run struct {
	// Action is what its entries in the histories share.
	Action  string    `json:"action"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	// Plan is what it set out from. It is zero for closings alone.
	Plan Counts `json:"plan"`
	Tally
	// Problem is why it ended early, or nil.
	Problem *i18n.Message `json:"problem,omitzero"`
}

// Tally counts what a run did.
type Tally struct {
	Opened int `json:"opened"`
	Closed int `json:"closed"`
	// Changed counts the other titles whose licences it changed.
	Changed   int `json:"changed"`
	Failed    int `json:"failed"`
	Processes int `json:"processes"`
}

// Failure is a title that could not be given what it should have. Every later run tries it again.
type Failure struct {
	PID   string `json:"pid"`
	Title string `json:"title"`
	// IsOpen says that the title should be closed, and that readers still get it.
	IsOpen bool         `json:"isOpen"`
	Cause  i18n.Message `json:"cause"`
}

// Problem returns why the latest attempt to publish ended early, or nil.
func (s Status) Problem() *i18n.Message {
	switch {
	case s.LastClosing != nil && s.LastClosing.Problem != nil:
		return s.LastClosing.Problem
	case s.LastRun != nil:
		return s.LastRun.Problem
	default:
		return nil
	}
}

// Statuses returns that of every library, in the order of the config. It reads only the home folder.
func (p *Publisher) Statuses() (statuses []Status, err error) {
	for _, instance := range p.Instances {
		status, statusErr := load[Status](p.path(instance.Acronym, statusFile))
		approval, approvalErr := p.approval(instance)
		if errors.Is(approvalErr, errApprovalLapsed) { // it shows as none, and fails each run
			approvalErr = nil
		}
		err = errors.Join(err, statusErr, approvalErr)
		status.Library = instance.Acronym
		status.Approval = approval
		if status.Configured = instance.Admin.IsSet(); status.Configured {
			status.Address = instance.AdminURL()
		}
		statuses = append(statuses, status)
	}
	return statuses, err
}

// note adds a run, which has finished with some titles, and failed with others.
func (s *Status) note(run Run, isWhole bool, outcomes map[string]*Failure, failures []Failure) {
	switch {
	case !isWhole:
		s.LastClosing = &run
	case run.Problem == nil:
		*s = Status{LastRun: &run, LastSuccess: s.LastSuccess} // it has seen every title
		if len(failures) == 0 {
			s.LastSuccess = run.Ended
		}
	default:
		s.LastRun = &run
	}
	unnamed := max(s.Failed-len(s.Failures), 0)
	if isWhole { // or those that failed again would count twice
		unnamed = 0
	}
	isFinished := func(f Failure) bool {
		_, found := outcomes[f.PID]
		return found
	}
	s.Failures = append(slices.DeleteFunc(s.Failures, isFinished), failures...)
	s.Failed = unnamed + len(s.Failures)
	slices.SortStableFunc(s.Failures, func(a, b Failure) int { return oneIf(b.IsOpen) - oneIf(a.IsOpen) })
	s.Failures = s.Failures[:min(len(s.Failures), maxFailures)]
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
