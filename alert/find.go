package alert

import (
	"context"
	"slices"
	"time"

	"volno/authority"
	"volno/config"
	"volno/i18n"
	"volno/scheduler"
)

// checkTimeout keeps a dead store from holding up the alerts of the others.
const checkTimeout = 5 * time.Second

// Finder looks for alerts. It reads the home folder and the stores, and asks no library.
type Finder struct {
	Config *config.Config
	Now    func() time.Time
	Jobs   func(context.Context) (*scheduler.Service, error)
	// CountHeld counts the openings that the brake holds.
	CountHeld func(context.Context) (int, error)
	Authority *authority.Files
}

// Findings are the alerts of one moment, the most urgent kind first.
type Findings struct {
	Alerts []Alert
	// checked names the sources that could be read. The alerts of any other may still stand.
	checked []string
}

// confirmedBy leaves out a store that has failed only this one check, since it may just be starting.
func (f Findings) confirmedBy(before Findings) Findings {
	f.Alerts = slices.DeleteFunc(slices.Clone(f.Alerts), func(a Alert) bool {
		isSame := func(b Alert) bool { return b.key() == a.key() }
		return a.Kind == CheckFailed && !slices.ContainsFunc(before.Alerts, isSame)
	})
	return f
}

const (
	jobsSource = "jobs"
	// modeSource counts as checked by any Find, so a mode that fails anew is told of like any problem that came back.
	modeSource = "mode"
)

type check func(context.Context) ([]Alert, error)

// Find never fails: what it cannot read is an alert too.
func (f Finder) Find(ctx context.Context) (found Findings) {
	run := func(source string, what i18n.Message, look check) []Alert {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		alerts, err := look(ctx)
		if err == nil {
			found.checked = append(found.checked, source)
		} else {
			alerts = append(alerts, Alert{
				Kind: CheckFailed, Subject: source, Text: i18n.Text("Cannot read %s", what),
				Detail: i18n.MessageOf(err),
			})
		}
		for i := range alerts {
			alerts[i].source = source
		}
		return alerts
	}

	found.checked = []string{modeSource}
	s := &search{Finder: f}
	failedJobs := run(jobsSource, i18n.Text("the job store"), s.failedJobs) // first, since the cures depend on the jobs
	found.Alerts = slices.Concat(
		run("publishing", i18n.Text("the state of publishing"), s.failedPublishing),
		run("index", i18n.Text("the index"), s.heldOpenings),
		run("harvest", i18n.Text("the state of the harvest"), s.oldHarvests),
		run("backup", i18n.Text("the state of the backups"), s.badBackup),
		run("authority", i18n.Text("the authority files"), s.oldAuthority),
	)
	found.Alerts = append(found.Alerts, slices.DeleteFunc(failedJobs, s.isExplained)...)
	return found
}

// search is one call of Find.
type search struct {
	Finder
	// builtins holds the first job of each built-in.
	builtins []builtinJob
	// explained names the built-ins whose failure has an alert of its own.
	explained []string
}

// isOld reports whether a thing is older than its limit, which is 0 for none.
func (s *search) isOld(made time.Time, limit time.Duration) bool {
	return limit > 0 && !made.IsZero() && s.Now().Sub(made) > limit
}

// dailyLimit raises a limit for what the harvester does, if that runs less often than daily.
func (s *search) dailyLimit(limit time.Duration) time.Duration {
	const day = 24 * time.Hour
	if interval := s.Config.Harvest.Interval; limit > 0 && interval > day {
		return max(limit, interval+day)
	}
	return limit
}

// moment reads the same in every language.
func (s *search) moment(t time.Time) string {
	return t.In(s.Config.Timezone).Format("2006-01-02 15:04")
}
