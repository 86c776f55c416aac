package e2e

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"volno/authority/authoritytest"
	"volno/e2e/volnotest"
	"volno/kramerius/standin"
)

// homeItems is the library of the fixtures. Its last record is missing.
func homeItems() []standin.Item {
	items := libraryItems(12)
	for i := range items {
		items[i].Modified = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	}
	items[len(items)-1].MODS = ""
	return items
}

// TestWriteHome checks the recipe of a fixture, and with -write-home keeps what it made.
func TestWriteHome(t *testing.T) {
	home := filledHome(t)
	contents := homeContents(t, home)
	if titles := contents["titles"].([]any); len(titles) != 12 ||
		contents["/executions/3/log"] != "příliš žluťoučký\n" {
		t.Fatalf("got %v", contents)
	}
	if !*writeHome {
		return
	}
	target := filepath.Join(homesDir, strings.Fields(home.MustRun("version").Stdout)[1])
	locks, _ := filepath.Glob(home.Path("*.lock"))
	for _, path := range append(locks, home.Path("input"), home.Path("authority", "lock")) {
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
	text, _ := json.Marshal(contents, json.Deterministic(true), jsontext.WithIndent(" "))
	if err := os.CopyFS(target, os.DirFS(home.Dir)); err != nil { // never replaces a release's own
		t.Fatal(errors.Join(errors.New("this release has a home folder already"), err))
	}
	if err := os.WriteFile(target+".json", append(text, '\n'), 0o644); err != nil {
		t.Fatal(err)
	}
}

func filledHome(t *testing.T) *volnotest.Home {
	home, items := volnotest.NewHome(t), homeItems()
	home.WriteFile("config.yaml", homesConfig)
	_, instances := serveLibrary(t, items...)
	home.With(instances, noDailyBackup).MustRun("harvester", "--once")
	home.MustRun("import", "titles",
		home.WriteFile("input/titles", `{"pid":"uuid:map","model":"map","batch":"a field that Volno does not know"}`))
	home.MustRun("import", "contracts",
		home.WriteFile("input/contracts", `{"filename":"c.pdf","ccnb":["cnb1"],"license":["mzk_open"]}`))
	home.MustRun("import", "edits", "--user", "curator",
		home.WriteFile("input/edits",
			"pid,last_year_death,note,state\n"+items[5].PID+",1990,dědicové nalezeni,CONTROLLED_PRIVATE\n"))
	// It is served, since a home folder keeps the name of its source, and a path would be this machine's.
	file := authoritytest.File(t, authoritytest.Person{ID: "jk01", Name: "Author A", Dates: "1850-1900"})
	files := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(file))))
	defer files.Close()
	home.MustRun("authority", "load", files.URL+"/"+filepath.Base(file))
	home.MustRun("import", "people", "--user", "curator",
		home.WriteFile("input/people", "id,year_death,blocked\nauthorb18501901,1961,\nauthorc18501902,,yes\n"))
	add := home.Command("user", "add", "curator", "--role", "curator")
	add.Stdin = strings.NewReader(homesPassword + "\n")
	if output, err := add.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	scheduler := home.Start("scheduler")
	url := scheduler.URL("scheduler.listen")
	client := home.With("VOLNO_SCHEDULER_LISTEN=" + strings.TrimPrefix(url, "http://"))
	client.MustRun("jobs", "add", "greet", "echo příliš žluťoučký", "--cron", "0 3 1 1 *", "--retries", "2")
	client.MustRun("jobs", "run", "greet")
	client.MustRun("jobs", "disable", "greet")
	fetchText(t, "POST", url+"/api/task", signInAs(t, url, "curator"),
		`{"date":"21000101","title":"Obnovit smlouvu","repeat":"y"}`)
	scheduler.Stop()
	return home
}
