package alert_test

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"volno/authority"
	"volno/authority/authoritytest"
	"volno/backup"
	"volno/config"
	"volno/harvest/ledger"
	"volno/i18n"
	"volno/kramerius"
	"volno/kramerius/standin"
	"volno/publish"
	"volno/updater"
)

func withLibrary(c *config.Config) {
	c.Instances = []config.Instance{standin.Instance("mzk", "http://127.0.0.1:1")}
}

func TestANewHomeFolderNeedsNobody(t *testing.T) { newRig(t, withLibrary).want() }

func TestAFailedJobStandsUntilItSucceedsOrIsDisabled(t *testing.T) {
	r := newRig(t)
	failed := func(execution int) string {
		return fmt.Sprintf("The job “harvest” failed\n  mzk did not answer\n    EOF\n"+
			"  http://volno/console/executions/%d\n  $ volno harvester --once\n", execution)
	}
	r.run("harvest", "mzk did not answer\n  EOF", nil)
	r.want(failed(1))
	r.run("harvest", "", nil)
	r.want()

	r.run("harvest", "mzk did not answer\n  EOF", nil)
	job, err := r.jobs.SetEnabled(t.Context(), 1, false)
	r.must(err)
	r.want()
	time.Sleep(time.Until(job.UpdatedAt.Add(time.Millisecond))) // the store keeps milliseconds
	r.run("harvest", "mzk did not answer\n  EOF", nil)
	r.want(failed(4))
}

func TestALibraryIsOldAfterTwoDays(t *testing.T) {
	r := newRig(t, withLibrary)
	r.Config.Alerts.BackupAge = 0
	r.run("harvest", "", nil)
	r.harvested(ledger.Library{
		Acronym: "mzk", Completed: r.now, Ended: r.now, Problem: "list page 1: EOF", Fault: kramerius.NoAnswer,
	})
	r.now = r.now.Add(2 * day)
	r.want()
	r.now = r.now.Add(time.Minute)
	const old = "mzk has not been harvested since 2030-03-10 12:00\n  mzk did not answer\n    list page 1: EOF\n"
	r.want(old + "  http://volno/console/jobs/1\n  $ volno harvester --once\n")

	_, err := r.jobs.SetEnabled(t.Context(), 1, false)
	r.must(err)
	r.want(old + "  The job “harvest” is disabled\n  http://volno/console/jobs/1\n  $ volno jobs enable 1\n")

	r.Config.Harvest.Interval = 7 * day
	r.want()
	r.Config.Harvest.Interval = day
	r.Config.Alerts.HarvestAge = 0
	r.want()
}

func TestALibraryThatNeverWorkedIsToldAtOnce(t *testing.T) {
	r := newRig(t, withLibrary)
	r.harvested(ledger.Library{Acronym: "mzk", Ended: r.now, Problem: "404", Fault: kramerius.BadRequest})
	r.want("mzk has never been harvested completely\n  mzk did not accept the request\n    404\n" +
		"  $ volno harvester --once\n")
}

func TestHeldOpeningsAreOneAlertThatEndsWithTheirApproval(t *testing.T) {
	r := newRig(t)
	r.held = 60
	brake := "60 titles would open, so " + updater.ErrOpeningsHeld.Error()
	r.run("update", brake, updater.Summary{Held: 60})
	r.want("Early openings that wait for approval: 60\n" +
		"  They stay closed until then. Look through them first; volno updater-once --dry-run lists them.\n" +
		"  http://volno/console/held\n  $ volno updater-once --approve-openings\n")
	r.held = 0
	r.want()

	r.run("update", brake+"\n3 titles failed", updater.Summary{Held: 60, Failures: 3})
	r.want("The job “update” failed\n  " + brake + "\n  3 titles failed\n" +
		"  http://volno/console/executions/2\n  $ volno updater-once\n")
}

func TestFailedPublishingSaysWhetherReadersGetWhatTheyShouldNot(t *testing.T) {
	r := newRig(t, withLibrary)
	const file = publish.FolderName + "/mzk/status.json"
	const cure = "  http://volno/console/publishing\n  $ volno publish\n"
	r.run("publish", "it failed", nil)
	r.writeJSON(file, publish.Status{LastRun: &publish.Run{Problem: new(i18n.Verbatim("no token"))}})
	r.want("Publishing to mzk failed\n  no token\n" + cure)

	r.writeJSON(file, publish.Status{
		Failed: 2, Failures: []publish.Failure{{PID: "uuid:a", IsOpen: true, Cause: i18n.Verbatim("refused")}},
	})
	r.want("Publishing to mzk failed, and titles that should be closed are open\n" +
		"  Titles that failed: 2\n    uuid:a: refused\n" + cure)

	r.run("publish", "", nil)
	r.writeJSON(file, publish.Status{LastRun: &publish.Run{}})
	r.want()
}

func TestADaemonThatStartedBeforeAnApprovedLibraryWasSetUpAsksForARestart(t *testing.T) {
	r := newRig(t, withLibrary)
	r.must(os.WriteFile(r.Config.Path("config.yaml"), []byte(`
instances:
  - acronym: nkp
    url: https://kramerius.example.org/search/api/client/v7.0
    admin: {tokenUrl: "https://login.example.org/token", clientId: volno, clientSecret: secret}
`), 0o600))
	r.want()

	current, err := config.Load(r.Config.Home, "")
	r.must(err)
	publisher := publish.Publisher{Home: current.Home, Instances: current.Instances, Now: r.Now, Log: r.Log}
	r.must(publisher.Approve("nkp", "jana"))
	r.want("Restart Volno: its settings for nkp have changed\n" +
		"  Until then it sends nothing to that library, not even a closing.\n")

	r.Config = current
	r.want()
}

func TestABackupThatFailedOrIsOld(t *testing.T) {
	r := newRig(t)
	status := backup.Status{Succeeded: r.now}
	r.writeJSON("last-backup.json", status)
	r.want()
	r.now = r.now.Add(3 * day)
	r.want("The last good backup is from 2030-03-10 12:00\n  $ volno backup\n")

	r.run("backup", "the disk is full", nil)
	status.Failure = "the disk is full"
	r.writeJSON("last-backup.json", status)
	r.want("The last backup failed\n  the disk is full\n  The last good backup is from 2030-03-10 12:00\n" +
		"  http://volno/console/jobs/1\n  $ volno backup\n")
}

func TestAHarvestingHomeFolderNeedsAFirstBackup(t *testing.T) {
	r := newRig(t)
	r.run("harvest", "", nil)
	r.want()
	r.harvested(ledger.Library{Acronym: "mzk"})
	r.now = time.Now().Add(day)
	r.want()
	r.now = r.now.Add(2 * day)
	r.want("No backup has been made yet\n  $ volno backup\n")

	r.Config.Backup.Daily = false
	r.want()
	r.Config.Backup.Daily = true
	r.writeJSON("last-backup.json", backup.Status{Succeeded: r.now})
	r.want()
}

func TestAnAuthorityFileIsOldAfterThirtyDays(t *testing.T) {
	r := newRig(t)
	file := authoritytest.File(t, authoritytest.Person{ID: "jk01021023", Name: "Čapek, Karel"})
	_, err := authority.Load(t.Context(), r.Config.Home, []string{file}, authority.Options{Now: r.Now})
	r.must(err)
	r.now = r.now.Add(30 * day)
	r.want()
	r.now = r.now.Add(time.Minute)
	r.want("The authority file is from 2030-03-10 12:00\n  $ volno authority load FILE\n")
	r.Config.Authority.Sources = []string{file}
	r.want("The authority file is from 2030-03-10 12:00\n  $ volno authority load\n")
}

func TestAStoreThatCannotBeReadHidesNoOtherAlert(t *testing.T) {
	r := newRig(t)
	r.indexErr = errors.New("connection refused")
	r.writeJSON("last-backup.json", backup.Status{Failure: "the disk is full"})
	r.want("Cannot read the index\n  connection refused\n",
		"The last backup failed\n  the disk is full\n  $ volno backup\n")
}
