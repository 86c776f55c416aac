package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func load(t *testing.T, name, text string, environ ...string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(home, "", environ)
}

func mustLoad(t *testing.T, name, text string, environ ...string) *Config {
	t.Helper()
	config, err := load(t, name, text, environ...)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

const kappFile = `{
	"workflow": {"publicYear": 120, "onsiteYear": "50"},
	"solr": {"url": "http:\/\/localhost:8983\/solr\/"},
	"workflowUpdate": {"enabled": true, "url": "http://scheduler:8081", "requestTimeoutSeconds": 5, "token": "", "port": 9000},
	"touchStoreConfig": {"anything": [1]}, "jobConfigs": [{"a": 1}],
	"instances": [
		{"acronym": "mzk", "url": "http://localhost/search/api/client/v7.0", "solrCloud": true, "ROWS": 1000, "physicalLocations": ["BOA001"]},
		{"acronym": "NKP", "url": "http://localhost/search/api/v5.0", "apiVersion": "V5"}
	]
}`

func TestKAPPFileWorksUnchanged(t *testing.T) {
	for name, text := range map[string]string{"clean": kappFile, "from Notepad": "\uFEFF" + strings.ReplaceAll(kappFile, "\n", "\r\n")} {
		config := mustLoad(t, "app.conf", text)
		mzk, nkp := DefaultInstance(), DefaultInstance()
		mzk.Acronym, mzk.URL, mzk.SolrCloud, mzk.Rows, mzk.PhysicalLocations = "mzk", "http://localhost/search/api/client/v7.0", true, 1000, []string{"BOA001"}
		nkp.Acronym, nkp.URL, nkp.APIVersion = "NKP", "http://localhost/search/api/v5.0", "v5"
		if diff := cmp.Diff([]Instance{mzk, nkp}, config.Instances); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if config.Workflow != (Workflow{120, 50, 70}) || config.WorkflowUpdate.Port != 9000 || len(config.Warnings) > 0 {
			t.Errorf("%s: got %+v", name, config)
		}
	}
}

func TestYAMLKeepsTextAndNames(t *testing.T) {
	config := mustLoad(t, "config.yaml", `
TimeZone: UTC
harvest.interval: 2d
workflow:
scheduler: {password: 0123}
executor:
  handlers: {makeThumbs: "echo 1", com.example.Job: "true"}
`)
	if config.Timezone != time.UTC || config.Harvest.Interval != 48*time.Hour || config.Scheduler.Password != "0123" {
		t.Errorf("got %+v", config)
	}
	if diff := cmp.Diff(map[string]string{"makeThumbs": "echo 1", "com.example.Job": "true"}, config.Executor.Handlers); diff != "" {
		t.Error(diff)
	}
}

func TestEnvironmentSetsAnyKey(t *testing.T) {
	config := mustLoad(t, "config.yaml", "solr: {url: http://a/solr}\nscheduler: {apps: {my-app: {token: from-the-file-0123456789}}}",
		"VOLNO_INSTANCES_1_ACRONYM=nkp", "VOLNO_INSTANCES_1_URL=http://c", "VOLNO_INSTANCES_1_PHYSICALLOCATIONS=ABA000, ABA001",
		`VOLNO_INSTANCES=[{"acronym":"mzk","url":"http://b"}]`, "VOLNO_SOLR_URL=http://d/solr", "VOLNO_WORKFLOW_ONSITEYEAR=",
		"VOLNO_WORKFLOWUPDATE_TOKEN=t", "VOLNO_SCHEDULER_APPS_MY_APP_TOKEN=from-the-environment-0123456789", "VOLNO_EXECUTOR_HANDLERS_makeThumbs=true",
		"VOLNO_SOLR_PORT=tcp://x", "VOLNO_CASES=x")
	got := []string{
		config.Solr.URL, config.WorkflowUpdate.Token, config.Instances[0].Acronym, config.Instances[1].PhysicalLocations[1],
		config.Scheduler.Apps["my-app"].Token, config.Executor.Handlers["makeThumbs"], strings.Join(config.Warnings, ";"),
	}
	want := []string{"http://d/solr", "t", "mzk", "ABA001", "from-the-environment-0123456789", "true", "VOLNO_SOLR_PORT names no setting"}
	if !slices.Equal(got, want) || config.Workflow.OnsiteYear != 50 {
		t.Errorf("got %q", got)
	}
}

func TestMistakesAreNamedByKey(t *testing.T) {
	for text, want := range map[string]string{
		"workflow: {publicYear: 0}":                                    "workflow.publicYear: is 0; use a whole number from 1",
		"workflow: {onsiteYear: 50.5}":                                 `workflow.onsiteYear: is "50.5"; use a whole number`,
		"workflow: {publicYaer: 120}":                                  "workflow.publicYaer: unknown key; did you mean workflow.publicYear?",
		"colour: blue":                                                 "colour: unknown key; allowed here: timezone, workflow",
		"workflow: 70":                                                 "workflow: must hold keys and values",
		"timezone: Prague":                                             `timezone: is "Prague"; use a zone such as Europe/Prague`,
		"harvest: {interval: 24}":                                      "harvest.interval: is \"24\"; use a duration with its unit",
		"feed: {listen: 8082}":                                         "feed.listen: is \"8082\"; use HOST:PORT",
		"instances: {acronym: a}":                                      "instances: must be a list",
		"instances: [{url: http://a}]":                                 "instances[0].acronym: is required",
		"instances: [{acronym: ../a, url: http://a}]":                  "instances[0].acronym",
		"instances: [{acronym: a, url: http://a, apiVersion: v6}]":     "instances[0].apiVersion: is \"v6\"; use one of v7, v5",
		"instances: [{acronym: a, url: http://a, concurrency: 0}]":     "instances[0].concurrency",
		"instances: [{acronym: a, url: http://a}, {acronym: A}]":       "instances[1].url: is required",
		"solr: {url: 'http://user:hunter2/x@localhost/solr'}":          "solr.url",
		"solr: {url: 'user:hunter2@localhost'}":                        "solr.url: is not an http or https URL",
		"solr: {url: http://a}\nsolr: {url: http://b}":                 "already defined",
		"{\n// note\n\"a\": 1}":                                        "line 2: not JSON",
		"[1, 2]":                                                       "holds no keys and values",
		"a: b\n\tc: d":                                                 "line 2",
		"# " + strings.Repeat("x", maxFileSize):                        "larger than",
		"workflow: {publicYear: 120}\n---\nworkflow: {onsiteYear: 60}": "second YAML document",
	} {
		_, err := load(t, "config.yaml", text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60s: got %v; want %s", text, err, want)
		}
	}
}

func TestKAPPFileMayHoldForeignKeysButNoTypos(t *testing.T) {
	config := mustLoad(t, "app.conf", `{"keycloakRealm": "kapp"}`)
	if len(config.Warnings) != 1 || !strings.HasPrefix(config.Warnings[0], "keycloakRealm: unknown key") {
		t.Errorf("warnings: %v", config.Warnings)
	}
	if _, err := load(t, "app.conf", `{"workflow": {"authorDeadEnoughYears": 100}}`); err == nil {
		t.Error("a misspelt term was accepted")
	}
}

func TestHomeAndFileAreFound(t *testing.T) {
	user := t.TempDir()
	homeOf := func(flag string, environ ...string) string {
		config, err := Load(flag, "", append(environ, "HOME="+user))
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimPrefix(config.Home, user)
	}
	got := []string{homeOf(user+"/a", "VOLNO_HOME="+user+"/b"), homeOf("", "VOLNO_HOME="+user+"/b"), homeOf("", "JOB_HOME="+user+"/c"), homeOf("")}
	if err := os.CopyFS(filepath.Join(user, ".kapp"), os.DirFS(mustLoad(t, "app.conf", "{}").Home)); err != nil {
		t.Fatal(err)
	}
	if got = append(got, homeOf("")); !slices.Equal(got, []string{"/a", "/b", "/c", "/.volno", "/.kapp"}) {
		t.Errorf("got %v", got)
	}
	if _, err := Load(user, filepath.Join(user, "missing.yaml"), nil); err == nil {
		t.Error("a missing --config was passed over")
	}
}
