package publish

import (
	"slices"
	"time"

	"volno/i18n"
)

// How many faults in a row end a session.
const (
	maxUnanswered  = 3
	maxTimeouts    = 2
	maxIneffective = 25
	maxUnreadable  = 100
)

// faults tells a library that is down from titles that are broken, so that a dead
// server is not sent a million titles, each with all its attempts.
type faults struct {
	unanswered, timeouts, ineffective, unreadable int
	// refusedLists counts for one filling of a lane, so that a passing fault costs single pids only that long.
	refusedLists int
	pausedUntil  time.Time
}

// refusesLists reports whether pids are to be sent one by one, as 7.2 may demand.
func (f *faults) refusesLists() bool { return f.refusedLists >= 2 }

// noteFailedList counts a process that failed without naming one of its pids, as if it had not understood the list.
func (f *faults) noteFailedList(p *process, skipped []string) {
	pids := p.targets()
	namesOne := slices.ContainsFunc(skipped, func(pid string) bool { return slices.Contains(pids, pid) })
	f.refusedLists += oneIf(len(pids) > 1 && !namesOne && p.state == "FAILED")
}

func (f *faults) noteUnanswered(cause error) error {
	if f.unanswered++; f.unanswered >= maxUnanswered {
		return cause
	}
	return nil
}

func (f *faults) noteTimeout(cause error) error {
	if f.timeouts++; f.timeouts >= maxTimeouts {
		return cause
	}
	return nil
}

// noteIneffective counts a process that changed nothing, if it was the first for its titles.
func (f *faults) noteIneffective(isFirst bool, cause error) error {
	if f.ineffective += oneIf(isFirst); f.ineffective >= maxIneffective {
		return i18n.Errorf("one process after another failed, the last with: %w", cause)
	}
	return nil
}

func (f *faults) noteRead(err error) error {
	if err == nil {
		f.unreadable = 0
		return nil
	}
	if f.unreadable++; f.unreadable >= maxUnreadable {
		return i18n.Errorf("one title after another could not be read, the last with: %w", err)
	}
	return nil
}
