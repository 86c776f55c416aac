package alert

import (
	"context"
	"slices"

	"volno/authority"
	"volno/backup"
	"volno/config"
	"volno/harvest"
	"volno/i18n"
	"volno/publish"
)

func publishingStatuses(settings *config.Config) ([]publish.Status, error) {
	return (&publish.Publisher{Home: settings.Home, Instances: settings.Instances}).Statuses()
}

// forgottenRestart is for a daemon that started before a library was set up. Whoever has approved
// the library since then expects closings to be sent.
func (s *search) forgottenRestart(running []publish.Status) (alerts []Alert) {
	current, err := config.Load(s.Config.Home, s.Config.File)
	if err != nil { // someone may be editing it, and the next start names its mistakes
		return nil
	}
	wanted, _ := publishingStatuses(current) // an approval that cannot be read does not hold
	for _, status := range wanted {
		isKnown := func(own publish.Status) bool { return own.Library == status.Library && own.Approval != nil }
		if status.Approval != nil && !slices.ContainsFunc(running, isKnown) {
			alerts = append(alerts, Alert{
				Kind: RestartNeeded, Subject: status.Library,
				Text:   i18n.Text("Restart Volno: its settings for %s have changed", status.Library),
				Detail: i18n.Text("Until then it sends nothing to that library, not even a closing."),
			})
		}
	}
	return alerts
}

func (s *search) failedPublishing(context.Context) (alerts []Alert, err error) {
	statuses, err := publishingStatuses(s.Config)
	alerts = s.forgottenRestart(statuses)
	for _, status := range statuses {
		if !status.Configured || status.Problem() == nil && status.Failed == 0 {
			continue
		}
		alert := Alert{
			Kind: PublishingFailed, Subject: status.Library, Text: i18n.Text("Publishing to %s failed", status.Library),
		}
		if slices.ContainsFunc(status.Failures, func(f publish.Failure) bool { return f.IsOpen }) {
			alert.Text = i18n.Text("Publishing to %s failed, and titles that should be closed are open", status.Library)
		}
		if problem := status.Problem(); problem != nil {
			alert.Detail = *problem
		}
		if len(status.Failures) > 0 {
			first := status.Failures[0]
			alert.Detail = lines(alert.Detail,
				i18n.Text("Titles that failed: %d\n  %s: %s", status.Failed, first.PID, first.Cause))
		}
		alert = s.withJob(alert, publishJob)
		alert.Link = "/console/publishing"
		alerts = append(alerts, alert)
		s.explained = append(s.explained, publishJob)
	}
	return alerts, err
}

func (s *search) heldOpenings(ctx context.Context) ([]Alert, error) {
	held, err := s.CountHeld(ctx)
	if held == 0 || err != nil {
		return nil, err
	}
	return []Alert{{
		Kind: OpeningsHeld, Text: i18n.Text("Early openings that wait for approval: %d", held),
		Detail: i18n.Text("They stay closed until then. Look through them first; " +
			"volno updater-once --dry-run lists them."),
		Link: "/console/held", Command: "volno updater-once --approve-openings",
	}}, nil
}

// oldHarvests passes over a library that was never tried here, since another machine may harvest it.
func (s *search) oldHarvests(ctx context.Context) (alerts []Alert, err error) {
	limit := s.dailyLimit(s.Config.Alerts.HarvestAge)
	if limit == 0 || !harvest.HasHarvested(s.Config.Home) {
		return nil, nil
	}
	libraries, err := harvest.Statuses(ctx, s.Config.Home, s.Config.Instances)
	for _, library := range libraries {
		alert := Alert{Kind: HarvestOld, Subject: library.Acronym, Detail: library.ProblemText()}
		switch {
		case s.isOld(library.Completed, limit):
			alert.Text = i18n.Text("%s has not been harvested since %s", library.Acronym, s.moment(library.Completed))
		case library.Completed.IsZero() && !library.Ended.IsZero():
			alert.Text = i18n.Text("%s has never been harvested completely", library.Acronym)
		default:
			continue
		}
		alerts = append(alerts, s.withJob(alert, harvestJob))
	}
	return alerts, err
}

func (s *search) badBackup(context.Context) ([]Alert, error) {
	status, err := backup.ReadStatus(s.Config.Home)
	var alert Alert
	switch {
	case err != nil:
		return nil, err
	case status.Failure != "":
		alert = Alert{Kind: BackupFailed, Text: i18n.Text("The last backup failed")}
		alert.Detail = i18n.Verbatim(status.Failure)
		if !status.Succeeded.IsZero() {
			alert.Detail = lines(alert.Detail, i18n.Text("The last good backup is from %s", s.moment(status.Succeeded)))
		}
		s.explained = append(s.explained, backupJob)
	case s.isOld(status.Succeeded, s.dailyLimit(s.Config.Alerts.BackupAge)):
		alert = Alert{Kind: BackupOld, Text: i18n.Text("The last good backup is from %s", s.moment(status.Succeeded))}
	case status.Attempted.IsZero() && status.Succeeded.IsZero() && s.isFirstBackupLate():
		alert = Alert{Kind: BackupOld, Text: i18n.Text("No backup has been made yet")}
	default:
		return nil, nil
	}
	return []Alert{s.withJob(alert, backupJob)}, nil
}

// isFirstBackupLate counts from the newest built-in job, so that an upgrade, which adds the backup's, gets its time.
// It passes over a home folder that has never harvested, and one with backup.daily off, which may have another way.
func (s *search) isFirstBackupLate() bool {
	if !s.Config.Backup.Daily || len(s.builtins) == 0 || !harvest.HasHarvested(s.Config.Home) {
		return false
	}
	newest := slices.MaxFunc(s.builtins, func(a, b builtinJob) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return s.isOld(newest.CreatedAt, s.dailyLimit(s.Config.Alerts.BackupAge))
}

func (s *search) oldAuthority(context.Context) (alerts []Alert, _ error) {
	command := "volno authority load"
	if len(s.Config.Authority.Sources) == 0 {
		command += " FILE"
	}
	add := func(subject string, file authority.FileStatus, text i18n.Message) {
		if !s.isOld(file.LoadedAt, s.Config.Alerts.AuthorityAge) {
			return
		}
		alert := Alert{Kind: AuthorityOld, Subject: subject, Text: text, Command: command}
		if file.Failure != "" {
			alert.Detail = i18n.Verbatim(file.Failure)
		}
		alerts = append(alerts, alert)
	}
	status := s.Authority.Status()
	add("authority", status.People, i18n.Text("The authority file is from %s", s.moment(status.People.LoadedAt)))
	add("bibliography", status.Books, i18n.Text("The bibliography is from %s", s.moment(status.Books.LoadedAt)))
	return alerts, nil
}
