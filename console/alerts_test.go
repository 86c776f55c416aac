package console_test

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"volno/account"
	"volno/alert"
	"volno/config"
	"volno/console"
	"volno/harvest"
	"volno/i18n"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius"
	"volno/task"
	"volno/updater"
)

func TestTheOverviewShowsFirstWhatNeedsSomeone(t *testing.T) {
	s := newSite(t, indextest.SQLite(t), func(o *console.Options) {
		o.Alerts = func(context.Context) []alert.Alert {
			alerts := []alert.Alert{
				{
					Text: i18n.Text("The last backup failed"), Link: "/console/jobs/7", Command: "volno backup",
					Detail: i18n.Text("%s\n  %s", kramerius.NoAnswer.Text("mzk"), markup),
				},
				{Kind: alert.CheckFailed, Text: i18n.Verbatim("No index"), Detail: i18n.Verbatim("solr.internal")},
			}
			for i := range 9 {
				alerts = append(alerts, alert.Alert{Text: i18n.Text("The job “%s” failed", fmt.Sprint(markup, i))})
			}
			return alerts
		}
	})
	s.stock()
	v := s.visitAs(account.Viewer)
	v.get("/").shows(200, "Needs attention", "The last backup failed", "mzk did not answer</p><small", "&lt;img",
		"<kbd>volno backup</kbd>", `href="/console/jobs/7"`, "No index", "Further alerts: 3", "&gt;8” failed",
		"Open to the public").lacks("solr.internal")
	v.language = "cs"
	v.get("/").shows(200, "Vyžaduje pozornost", "Poslední záloha selhala", "Knihovna mzk neodpověděla")
	s.visitAs(account.Admin).get("/").shows(200, "solr.internal")
}

func TestTheOverviewCountsTheDueTasksThatItLeavesOut(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	v := s.visitAs(account.Viewer)
	add := func(n int) {
		for range n {
			_, err := s.Tasks.Add(t.Context(), task.Task{Title: "Call the heirs"})
			must(t, err)
		}
	}
	add(5)
	v.get("/").shows(200, "Call the heirs").lacks("Further tasks", "Needs attention")
	add(task.ListLimit + 2)
	v.get("/").shows(200, fmt.Sprint("Further tasks that are due: ", task.ListLimit+2), `href="/console/tasks"`)
}

func TestAnEmptyHomeFolderSaysHowToAddALibrary(t *testing.T) {
	settings := config.Default("/srv/volno")
	var libraries []console.Harvest
	s := newSite(t, indextest.SQLite(t), func(o *console.Options) {
		o.Harvests = func() ([]console.Harvest, error) { return libraries, nil }
		o.ConfigFile = settings.FileToEdit()
		o.LibraryExample = settings.LibraryExample()
	})
	s.record("harvest", nil, nil)
	v := s.visitAs(account.Admin)
	v.get("/").shows(200, "volno init", "/srv/volno/config.yaml", "instances:\n  - acronym: mylib\n    url: https://",
		"restart Volno").lacks("Harvest now", "Go to the jobs")

	libraries = []console.Harvest{{Library: "mzk"}}
	v.get("/").shows(200, `action="/console/jobs/1/run"`, "Harvest now").lacks("config.yaml")
	s.visitAs(account.Viewer).get("/").shows(200, `href="/console/jobs/1"`).lacks("Harvest now")
}

func (s *site) record(builtin string, summary any, failure error) {
	_, _ = s.Jobs.Record(s.t.Context(), builtin, "here", slog.New(slog.DiscardHandler),
		func(context.Context, *slog.Logger) (any, error) { return summary, failure })
}

var figureLink = regexp.MustCompile(`<a class="count" href="([^"]+)"`)

func TestASummaryIsLabelledFiguresWhoseLinksWork(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	indextest.Put(t, s.updater.Index, &index.Title{PID: "uuid:a", Title: "Babička", IssuedYear: 1855})
	update, err := s.updater.FullUpdate(t.Context(), updater.FullOptions{})
	must(t, err)
	s.record("update", update, nil)
	s.record("harvest", harvest.Summary{Action: update.Action, Libraries: []harvest.LibrarySummary{
		{Library: "nkp", Complete: true, Listed: 12345, Added: 1, Opened: 1},
		{Library: "mzk", Problem: "list page 1: EOF", Fault: kramerius.NoAnswer, Failed: 2},
	}}, i18n.Errorf("%s\n  %s", kramerius.NoAnswer.Text("mzk"), "list page 1: EOF"))

	v := s.visitAs(account.Viewer)
	judged := v.get("/console/executions/1").
		shows(200, "Titles judged", ">1<", "Titles changed", ">1<", "Changes of state", "→").lacks("seen&#34;")
	for _, link := range figureLink.FindAllStringSubmatch(judged.html, -1) {
		v.get(link[1]).shows(200, "Babička")
	}
	harvested := v.get("/console/executions/2").shows(200, "mzk did not answer</p><small", "list page 1: EOF",
		"<h2>nkp", "Titles listed", "12,345", "opened at once", "<h2>mzk", "Records that failed").lacks("listed&#34;")
	v.get(harvested.link(`opened at once</span><a class="count" HREF`)).shows(200, "Babička")
	for _, link := range figureLink.FindAllStringSubmatch(harvested.html, -1) {
		v.get(strings.ReplaceAll(link[1], "&amp;", "&")).shows(200)
	}
	v.language = "cs"
	v.get("/console/executions/2").shows(200, "Knihovna mzk neodpověděla", "Nové tituly")
}
