package e2e

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"volno/e2e/volnotest"
	"volno/index"
	"volno/index/indextest"
	"volno/internal/jsonio"
	"volno/workflow"
)

var writeHome = flag.Bool("write-home", false, "add this release's home folder to testdata/homes")

const (
	homesDir      = "testdata/homes"
	homesPassword = "password of the fixture"
	// A fixture must not age: nothing expires, and nothing is scheduled.
	homesConfig = "scheduler: {listen: '127.0.0.1:0', password: fixture, retentionDays: 0, failureRetentionDays: 0}\n" +
		"worker: {name: fixture}\n"
)

// homeContents reads all that a home folder holds, as its users would.
func homeContents(t *testing.T, home *volnotest.Home) map[string]any {
	contents := map[string]any{}
	add := func(name, text string) {
		var values []any
		for decoder := jsontext.NewDecoder(strings.NewReader(text)); ; {
			var value any
			if err := json.UnmarshalDecode(decoder, &value); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v in %s", name, err, text)
			}
			values = append(values, value)
		}
		contents[name] = values
	}
	for _, collection := range []string{"titles", "authors", "contracts"} {
		add(collection, home.MustRun("export", collection).Stdout)
	}
	add("accounts", home.MustRun("user", "list", "--json").Stdout)

	scheduler := home.Start("scheduler")
	url := scheduler.URL("scheduler.listen")
	token := signInAs(t, url, "curator")
	_, tasks := fetchText(t, "GET", url+"/api/tasks", token, "")
	add("/api/tasks", tasks)
	token = strings.TrimSpace(home.MustRun("token", "add", "reader", "--role", "admin").Stdout) // to see commands
	for _, route := range []string{"/jobs", "/executions"} {
		_, text := fetchText(t, "GET", url+route, token, "")
		add(route, text)
	}
	for id := 1; id <= 3; id++ {
		route := fmt.Sprintf("/executions/%d/log", id)
		_, contents[route] = fetchText(t, "GET", url+route, token, "")
	}
	fetchText(t, "POST", url+"/api/signout", token, "")
	scheduler.Stop()
	return contents
}

func signInAs(t *testing.T, url, user string) string {
	_, text := fetchText(t, "POST", url+"/api/signin", "",
		fmt.Sprintf(`{"username":%q,"password":%q}`, user, homesPassword))
	var reply struct{ Token string }
	if jsonio.Unmarshal([]byte(text), &reply) != nil || reply.Token == "" {
		t.Fatalf("signing in: %s", text)
	}
	return reply.Token
}

// stillHas reports whether now holds all that was there, which a later release may have added fields to.
func stillHas(now, was any) bool {
	switch was := was.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range was {
			if !stillHas(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := now.([]any)
		for i, value := range was {
			if i >= len(list) || !stillHas(list[i], value) {
				return false
			}
		}
		return true
	default:
		return reflect.DeepEqual(now, was)
	}
}

func copyOfHome(t *testing.T, release string) *volnotest.Home {
	home := volnotest.NewHome(t)
	if err := os.CopyFS(home.Dir, os.DirFS(filepath.Join(homesDir, release))); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestHomeOfEveryReleaseOpensWhole(t *testing.T) {
	releases, _ := filepath.Glob(homesDir + "/*.json")
	if len(releases) == 0 {
		t.Fatal("no home folders")
	}
	for _, path := range releases {
		var was map[string]any
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &was) != nil {
			t.Fatalf("%s cannot be read: %v", path, err)
		}
		home := copyOfHome(t, strings.TrimSuffix(filepath.Base(path), ".json"))
		now := homeContents(t, home)
		for name := range was {
			if !stillHas(now[name], was[name]) {
				t.Errorf("%s: %s was\n%v\nand is\n%v", path, name, was[name], now[name])
			}
		}
		for _, c := range index.Collections { // an export gains nothing either
			if diff := cmp.Diff(was[string(c)], now[string(c)]); diff != "" {
				t.Errorf("%s: the export of %s (-was +is):\n%s", path, c, diff)
			}
		}

		// The ledger knows every MODS, and which record failed.
		library, instances := serveLibrary(t, homeItems()...)
		home.With(instances).MustRun("harvester", "--once", "--full")
		if downloads := library.TakeTraffic().Downloads; downloads != 1 {
			t.Errorf("%s: the next harvest downloaded %d records", path, downloads)
		}
	}
}

func indexFormat(t *testing.T, home *volnotest.Home) (version int) {
	db, err := sql.Open("sqlite", home.Path("index.db"))
	if err == nil {
		err = errors.Join(db.QueryRow(`SELECT max(version_id) FROM goose_db_version`).Scan(&version), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return version
}

func TestIndexOfRelease010IsConvertedOnFirstUse(t *testing.T) {
	home := copyOfHome(t, "0.1.0")
	before := indexFormat(t, home)
	closed := home.MustRun("changes", "--closed", "--format", "csv").Stdout
	if after := indexFormat(t, home); before != 1 || after <= before {
		t.Errorf("the index had format %d, and has %d", before, after)
	}
	if strings.Count(closed, "\n") != 2 || !strings.Contains(closed, ",curator,,,decided in a spreadsheet,") {
		t.Errorf("the curator's closing is not the only one in:\n%s", closed)
	}

	ix := indextest.SQLiteAt(t, home.Path("index.db"))
	withdrawn, err := ix.Count(t.Context(), index.Filter{Withdrawn: true})
	if err != nil || withdrawn != 1 {
		t.Errorf("%d titles have lost public: %v", withdrawn, err)
	}
	byRules := 0
	for _, title := range indextest.All(t, ix) {
		for _, entry := range title.History {
			if _, ok := workflow.ParseReason(entry.Reason); ok {
				byRules++
			} else if entry.User != "curator" {
				t.Errorf("%s: %q is not read as the rules' reason", title.PID, entry.Reason)
			}
		}
	}
	if byRules < 11 {
		t.Errorf("only %d entries are the rules', and 11 titles were harvested", byRules)
	}
}

func TestDryRunWarnsOfRecordsToBeReadAgain(t *testing.T) {
	const warning = "a real update first reads the stored records again"
	home := copyOfHome(t, "0.1.0")
	home.MustRun("updater-once")
	if stderr := home.MustRun("updater-once", "--dry-run").Stderr; strings.Contains(stderr, warning) {
		t.Errorf("all records have been read again, and yet:\n%s", stderr)
	}

	// As 0.1.0 exported it, which overlooked the later copyright.
	misread := `{"pid":"uuid:misread","model":"monograph","date_issued_year":1900,"biblio_mods":"<mods><originInfo>` +
		`<dateIssued>1900</dateIssued><copyrightDate>1972</copyrightDate></originInfo></mods>"}`
	if err := os.WriteFile(home.Path("misread.jsonl"), []byte(misread), 0o600); err != nil {
		t.Fatal(err)
	}
	home.MustRun("import", "titles", home.Path("misread.jsonl"))
	before := home.MustRun("export", "titles").Stdout
	stderr := home.MustRun("updater-once", "--dry-run").Stderr
	if !strings.Contains(stderr, warning) || !strings.Contains(stderr, " titles=1\n") {
		t.Errorf("no warning of one title in:\n%s", stderr)
	}
	if diff := cmp.Diff(before, home.MustRun("export", "titles").Stdout); diff != "" {
		t.Errorf("the dry run wrote (-was +is):\n%s", diff)
	}
	if stderr := home.MustRun("updater-once").Stderr; !strings.Contains(stderr, " changed=1 ") {
		t.Errorf("the update did not read that title again:\n%s", stderr)
	}
}

func TestNewerFormatsAreRefused(t *testing.T) {
	_, instances := serveLibrary(t)
	for _, c := range []struct{ file, table, command string }{
		{"index.db", "goose_db_version", "export titles"},
		{"harvest.db", "goose_db_version", "harvester --once"},
		{"jobs.db", "volno_migrations", "user list"},
	} {
		home := copyOfHome(t, "0.1.0")
		db, err := sql.Open("sqlite", home.Path(c.file))
		if err == nil {
			_, err = db.Exec(`INSERT INTO ` + c.table + ` (version_id, is_applied) VALUES (99999, 1)`)
		}
		if err != nil || db.Close() != nil {
			t.Fatal(err)
		}
		if result := home.With(instances).Run(strings.Fields(c.command)...); result.ExitCode != 1 ||
			!strings.Contains(result.Stderr, "newer") {
			t.Errorf("%s: got %+v", c.file, result)
		}
	}
}
