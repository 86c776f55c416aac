package e2e

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"volno/alert"
	"volno/alert/alerttest"
	"volno/config"
	"volno/e2e/volnotest"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
)

// mailSettings reach an inbox, and trust its certificate.
func mailSettings(t *testing.T, inbox *alerttest.Inbox) []string {
	if runtime.GOOS != "linux" && inbox.CertificateFile != "" {
		t.Skip("only Linux reads SSL_CERT_FILE")
	}
	m := inbox.Settings
	return []string{
		"SSL_CERT_FILE=" + inbox.CertificateFile, "VOLNO_ALERTS_MAIL_HOST=" + m.Host,
		fmt.Sprint("VOLNO_ALERTS_MAIL_PORT=", m.Port), "VOLNO_ALERTS_MAIL_TLS=" + m.TLS,
		"VOLNO_ALERTS_MAIL_USER=" + m.User, "VOLNO_ALERTS_MAIL_PASSWORD=" + m.Password,
		"VOLNO_ALERTS_MAIL_FROM=" + m.From, "VOLNO_ALERTS_MAIL_TO=" + strings.Join(m.To, ","),
	}
}

// freedAddress is one on loopback that this test has just stopped listening on.
func freedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestHarvesterOnceTellsSomeone(t *testing.T) {
	t.Parallel()
	library, instances := serveLibrary(t, libraryItems(3)...)
	inbox := alerttest.NewInbox(t, config.MailStartTLS)
	hook := alerttest.NewHook(t)
	home := volnotest.NewHome(t, instances, "VOLNO_SCHEDULER_WEBHOOK="+hook.URL).With(mailSettings(t, inbox)...)
	harvest := func(exitCode, wantMails, wantCalls int) (volnotest.Result, []alerttest.Mail, []alerttest.Event) {
		t.Helper()
		result := home.Run("harvester", "--once")
		mails := inbox.Take()
		calls := hook.Take()
		if result.ExitCode != exitCode || len(mails) != wantMails || len(calls) != wantCalls {
			t.Fatalf("got %+v and %+v after %+v", mails, calls, result)
		}
		return result, mails, calls
	}
	harvest(0, 0, 0)
	home.MustRun("alerts")

	isListing := func(q standin.Request) bool { return q.Cursor != "" }
	library.SetFault(standin.When(isListing, standin.BadReplies()["hang-up"]))
	result, mails, calls := harvest(1, 1, 1)
	if !strings.HasSuffix(result.Stderr, "volno: mzk did not answer\n  list page 1: EOF\n") {
		t.Errorf("got %s", result.Stderr)
	}
	const told = "The job “harvest” failed\n  mzk did not answer\n    list page 1: EOF\n  $ volno harvester --once\n"
	if mails[0].Subject != "Volno: The job “harvest” failed" || !strings.HasPrefix(mails[0].Body, told) {
		t.Errorf("got %+v", mails[0])
	}
	if call := calls[0]; call.Name != "execution.failed" || call.Execution.JobName != "harvest" ||
		!strings.HasSuffix(call.Text, "mzk did not answer: list page 1: EOF") {
		t.Errorf("got %+v", call)
	}
	if listed := home.Run("alerts"); listed.ExitCode != 1 || listed.Stdout != told+"\n" {
		t.Errorf("got %+v", listed)
	}

	library.SetFault(standin.When(func(standin.Request) bool { return true }, standin.Status(403)))
	harvest(1, 0, 1) // the webhook gets each failed execution
	library.SetFault(nil)
	harvest(0, 0, 0)
	if listed := home.MustRun("alerts", "--json"); strings.TrimSpace(listed.Stdout) != "[]" {
		t.Errorf("got %+v", listed)
	}
}

func TestUpdaterOnceTellsOfHeldOpenings(t *testing.T) {
	t.Parallel()
	volnotest.OnEachSite(t, func(t *testing.T, site volnotest.Site) {
		for _, pid := range []string{"uuid:a", "uuid:b"} {
			indextest.Put(t, site.Index, &index.Title{
				PID: pid, State: index.NoncontrolledPrivate, IssuedYear: 1850, ReleaseYear: 2200,
			})
		}
		inbox := alerttest.NewInbox(t, config.MailImplicitTLS)
		hook := alerttest.NewHook(t)
		home := site.With(mailSettings(t, inbox)...).
			With("VOLNO_SCHEDULER_WEBHOOK="+hook.URL, "VOLNO_WORKFLOW_MAXEARLYOPENINGS=1")
		if home.MustRun("updater-once", "--dry-run"); len(inbox.Take()) > 0 {
			t.Error("a dry run sent mail")
		}
		result := home.Run("updater-once")
		mails := inbox.Take()
		calls := hook.Take()
		if len(mails) != 1 || mails[0].Subject != "Volno: Early openings that wait for approval: 2" ||
			len(calls) != 2 || calls[0].Alert.Kind != alert.OpeningsHeld {
			t.Fatalf("got %+v and %+v after %+v", mails, calls, result)
		}
		home.MustRun(strings.Fields(calls[0].Alert.Command)[1:]...)
		home.MustRun("alerts")
	})
}

func TestAFailedBackupIsToldFromEveryMode(t *testing.T) {
	t.Parallel()
	inbox := alerttest.NewInbox(t, config.MailNoTLS)
	admin := httptest.NewServer(http.NotFoundHandler())
	defer admin.Close()
	_, instances := serveLibrary(t, libraryItems(3)...)
	home := volnotest.NewHome(t, instances, "VOLNO_BACKUP_DAILY=false", "VOLNO_SCHEDULER_LISTEN=127.0.0.1:0",
		"VOLNO_EXECUTOR_ADMIN="+admin.URL, "VOLNO_EXECUTOR_APP=volno", "VOLNO_EXECUTOR_TOKEN=the-executors-secret",
		"VOLNO_EXECUTOR_LISTEN=127.0.0.1:0").With(mailSettings(t, inbox)...)
	home.MustRun("harvester", "--once")
	wantMail := func(after string) {
		t.Helper()
		mails := inbox.Take()
		if len(mails) != 1 || !strings.HasPrefix(mails[0].Subject, "Volno: The last backup failed") {
			t.Errorf("%s sent %+v", after, mails)
		}
		if err := os.Remove(home.Path("alerts.json")); err != nil { // so that the next one tells it anew
			t.Fatal(err)
		}
	}
	home.With("VOLNO_BACKUP_FOLDER=" + home.WriteFile("a-file", "") + "/backups").Run("backup")
	wantMail("backup")
	for _, mode := range []string{"harvester", "updater", "scheduler", "worker", "executor", "all"} {
		process := home.Start(mode)
		process.AwaitLog("the operator was told")
		if result := process.Stop(); result.ExitCode != 0 {
			t.Errorf("%s: got %+v", mode, result)
		}
		wantMail(mode)
	}
}

func TestTheMailPasswordReachesNoLog(t *testing.T) {
	t.Parallel()
	inbox := alerttest.NewInbox(t, config.MailStartTLS)
	home := volnotest.NewHome(t).With(mailSettings(t, inbox)...)
	if home.MustRun("alerts", "--test"); len(inbox.Take()) != 1 {
		t.Error("the test message did not arrive")
	}

	const wrong = "hunter2"
	home = home.With("VOLNO_ALERTS_MAIL_PASSWORD=" + wrong)
	home.WriteFile("last-backup.json", `{"failure":"the disk is full"}`)
	encoded := base64.StdEncoding.EncodeToString([]byte("\x00" + inbox.Settings.User + "\x00" + wrong))
	for _, args := range [][]string{{"alerts", "--test"}, {"updater-once"}, {"alerts"}} {
		result := home.Run(args...)
		if said := result.Stdout + result.Stderr; !strings.Contains(said, "E-mail could not be sent") ||
			!strings.Contains(said, "535") || strings.Contains(said, wrong) || strings.Contains(said, encoded) {
			t.Errorf("%v: got %+v", args, result)
		}
	}
}

func TestAModeThatCannotStartTellsSomeoneOnce(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	host, port, _ := net.SplitHostPort(taken.Addr().String())
	inbox := alerttest.NewInbox(t, config.MailNoTLS)
	hook := alerttest.NewHook(t)
	home := volnotest.NewHome(t, "VOLNO_SCHEDULER_WEBHOOK="+hook.URL, "VOLNO_WORKER_CONCURRENCY=0",
		"VOLNO_WORKFLOWUPDATE_HOST="+host, "VOLNO_WORKFLOWUPDATE_PORT="+port,
		"VOLNO_SCHEDULER_LISTEN="+taken.Addr().String()).With(mailSettings(t, inbox)...)
	for mode, cause := range map[string]string{
		"all": "address already in use", "updater": "address already in use", "scheduler": "address already in use",
		"harvester": "instances", "worker": "concurrency", "executor": "lacks settings",
	} {
		result := home.Run(mode)
		home.Run(mode) // as a service manager does
		mails := inbox.Take()
		calls := hook.Take()
		if result.ExitCode != 1 || !strings.Contains(result.Stderr, cause) || len(mails) != 1 || len(calls) != 1 {
			t.Fatalf("%s: got %+v and %+v after %+v", mode, mails, calls, result)
		}
		if told := calls[0].Alert; told.Kind != alert.ModeFailed || told.Subject != mode ||
			!strings.Contains(told.Detail, cause) || !strings.Contains(mails[0].Subject, "volno "+mode) {
			t.Errorf("%s: got %+v and %+v", mode, mails[0], told)
		}
	}
}

func TestAModeWithBadSettingsTellsSomeoneUnlessTheyAreAboutAlerts(t *testing.T) {
	t.Parallel()
	hook := alerttest.NewHook(t)
	for setting, told := range map[string]int{"timezone": 1, "harvest.interval": 1, "alerts.language": 0} {
		variable := "VOLNO_" + strings.ToUpper(strings.ReplaceAll(setting, ".", "_"))
		result := volnotest.NewHome(t, "VOLNO_SCHEDULER_WEBHOOK="+hook.URL, variable+"=wrong").Run("all")
		calls := hook.Take()
		if result.ExitCode != 1 || len(calls) != told || told > 0 && !strings.Contains(calls[0].Alert.Detail, setting) {
			t.Errorf("%s: got %+v after %+v", setting, calls, result)
		}
	}
}
