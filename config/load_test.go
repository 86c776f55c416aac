package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// load reads text as the named file, with variables given one to a line.
func load(t *testing.T, name, text, variables string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	setVariables(t, variables)
	return Load(home, "")
}

func setVariables(t *testing.T, variables string) {
	for line := range strings.Lines(variables) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		t.Setenv(name, value)
	}
}

func instance(acronym, url string, concurrency int, siglas ...string) Instance {
	return Instance{
		Acronym: acronym, URL: url, APIVersion: "v7", Rows: 500, Concurrency: concurrency, PhysicalLocations: siglas,
		Admin: Admin{ProcessTimeout: 2 * time.Hour},
	}
}

const kappFile = `{
	"workflow": {"publicYear": 120, "onsiteYear": "50"},
	"solr": {"url": "http:\/\/localhost:8983\/solr\/"},
	"workflowUpdate": {"enabled": true, "url": "http://a:8081", "requestTimeoutSeconds": 5, "token": 1.10},
	"touchStoreConfig": {"anything": [1]}, "jobConfigs": [{"a": 1}], "keycloakRealm": "kapp",
	"instances": [
		{"acronym": "mzk", "url": "http://b", "solrCloud": true, "ROWS": 1000, "physicalLocations": ["BOA001"]},
		{"acronym": "NKP", "url": "http://c", "apiVersion": "V5", "rows": null}
	]
}`

func kappSettings(c *Config) {
	c.Workflow.PublicYear = 120
	c.Workflow.UncheckedYear = 120
	c.Solr.URL = "http://localhost:8983/solr/"
	c.WorkflowUpdate.Token = "1.10"
	c.Instances = []Instance{instance("mzk", "http://b", 8, "BOA001"), instance("NKP", "http://c", 8)}
	c.Instances[0].SolrCloud = true
	c.Instances[0].Rows = 1000
	c.Instances[1].APIVersion = "v5"
	c.Warnings = []string{"keycloakRealm: unknown key; allowed here: " + sections}
}

const sections = "timezone, workflow, solr, workflowUpdate, feed, instances, harvest, authority, backup, " +
	"scheduler, alerts, worker, client, executor, trustedProxies"

func TestGoodSettings(t *testing.T) {
	for name, c := range map[string]struct {
		file, text, variables string
		want                  func(*Config)
	}{
		"KAPP's file":  {kappName, kappFile, "", kappSettings},
		"from Notepad": {kappName, "\uFEFF" + strings.ReplaceAll(kappFile, "\n", "\r\n"), "", kappSettings},
		"JSON that only a strict reader refuses": {
			kappName, `{"worker": {"labels": "a"}, "worker": {"name": "b"}}`, "",
			func(c *Config) { c.Worker.Name = "b" },
		},
		"text stays as typed": {
			yamlName, "scheduler: {password: 0123}\nclient: {password: true}\nworkflow: {authorDeadEnoughYear: 080}",
			"",
			func(c *Config) {
				c.Scheduler.Password = "0123"
				c.Client.Password = "true"
				c.Workflow.AuthorDeadEnoughYear = 80
			},
		},
		"any letter case, dotted keys and empty sections": {
			yamlName, "TimeZone: UTC\nharvest.INTERVAL: 2d\nworkflow:\nfeed: {}", "VOLNO_WORKFLOW_PUBLICYEAR=120",
			func(c *Config) {
				c.TimezoneName = "UTC"
				c.Timezone = time.UTC
				c.Harvest.Interval = 48 * time.Hour
				c.Workflow.PublicYear = 120
				c.Workflow.UncheckedYear = 120
			},
		},
		"names keep their case and dots": {
			yamlName, "Executor: {Handlers: {makeThumbs: a, org.Job: b}}\nscheduler.apps: {My.App: {Token: c}}",
			"VOLNO_EXECUTOR_HANDLERS_ORG_JOB=d\nVOLNO_EXECUTOR_HANDLERS_runOCR=e\nVOLNO_SCHEDULER_APPS_MY_APP_TOKEN=f",
			func(c *Config) {
				c.Executor.Handlers = map[string]string{"makeThumbs": "a", "org.Job": "d", "runOCR": "e"}
				c.Scheduler.Apps = map[string]App{"My.App": {Token: "f"}}
			},
		},
		"variables override the file, unless empty": {
			yamlName, "solr: {url: http://a, corePrefix: p}\nworkflow: {onsiteYear: 60, publicYear: x}\nworker: 1",
			`VOLNO_SOLR_URL=http://b
			VOLNO_WORKFLOW_ONSITEYEAR=
			VOLNO_WORKFLOW_PUBLICYEAR=110
			VOLNO_WORKER_LABELS=ocr, gpu,
			VOLNO_WORKFLOWUPDATE_TOKEN=[t
			VOLNO_EXECUTOR_ADMIN=["http://c"]`,
			func(c *Config) {
				c.Solr = Solr{URL: "http://b", CorePrefix: "p"}
				c.Workflow.OnsiteYear = 60
				c.Workflow.UncheckedYear = 110
				c.Worker.Labels = []string{"ocr", "gpu"}
				c.WorkflowUpdate.Token = "[t"
				c.Executor.Admin = []string{"http://c"}
			},
		},
		"variables for entries": {
			yamlName,
			"instances: [{acronym: a, url: http://a, Concurrency: 2}]\nscheduler: {apps: {my-app: {token: t}}}",
			`VOLNO_INSTANCES_0_CONCURRENCY=4
			VOLNO_INSTANCES_1={acronym: b}
			VOLNO_INSTANCES_1_URL=http://b
			VOLNO_INSTANCES_1_PHYSICALLOCATIONS=ABA000, ABA001
			VOLNO_SCHEDULER_APPS_MY_APP_ALLOW=[h]
			VOLNO_SCHEDULER_APPS_NEW_APP_TOKEN=u`,
			func(c *Config) {
				c.Instances = []Instance{instance("a", "http://a", 4), instance("b", "http://b", 8, "ABA000", "ABA001")}
				c.Scheduler.Apps = map[string]App{"my-app": {"t", []string{"h"}}, "new_app": {Token: "u"}}
			},
		},
		"a whole replaces the file's, and yields to its parts": {
			yamlName, "instances: [{acronym: a}, {}]\nworkflow.onsiteYear: 60\nexecutor: {handlers: {a: b}}",
			`VOLNO_INSTANCES_0_CONCURRENCY=4
			VOLNO_INSTANCES=[{"acronym":"c","url":"http://c"}]
			VOLNO_WORKFLOW={publicYear: 120, authorDeadEnoughYear: 80}
			VOLNO_WORKFLOW_PUBLICYEAR=130
			VOLNO_EXECUTOR_HANDLERS={runOCR: c}`,
			func(c *Config) {
				c.Instances = []Instance{instance("c", "http://c", 4)}
				c.Workflow.PublicYear = 130
				c.Workflow.UncheckedYear = 130
				c.Workflow.AuthorDeadEnoughYear = 80
				c.Executor.Handlers = map[string]string{"runOCR": "c"}
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := load(t, c.file, c.text, c.variables)
			if err != nil {
				t.Fatal(err)
			}
			want := Default(got.Home)
			want.File = got.Path(c.file)
			c.want(want)
			slices.Sort(want.Warnings)
			slices.Sort(got.Warnings)
			zones := cmp.Transformer("name", (*time.Location).String)
			if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Config{}), zones); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMistakesAreNamedByKey(t *testing.T) {
	const library = "instances: [{acronym: a, url: http://a}]"
	for _, c := range []struct{ text, variables, want string }{
		{"workflow: {publicYear: 11}", "", "workflow.publicYear: is 11; it must be at least 70"},
		{"workflow: {publicYear: 1100}", "", "workflow.publicYear: is 1100; use a whole number from 70 to 1000"},
		{"workflow: {authorDeadEnoughYear: 7}", "", "workflow.authorDeadEnoughYear: is 7; it must be at least 50"},
		{"workflow: {uncheckedYear: 109}", "", "workflow.uncheckedYear: is 109; it must be at least 110"},
		{"workflow: {onsiteYear: 0}", "", "workflow.onsiteYear: is 0"},
		{"workflow: {lifespanYears: -1}", "", "workflow.lifespanYears: is -1"},
		{"workflow: {onsiteYear: 50.5}", "", `workflow.onsiteYear: is "50.5"; use a whole number`},
		{`{"workflow": {"onsiteYear": true}}`, "", `workflow.onsiteYear: is "true"; use a whole number`},
		{"workflow: {onsiteYear: ''}", "", `workflow.onsiteYear: is ""; use a whole number`},
		{"workflow: {publicYaer: 120}", "", "workflow.publicYaer: unknown key; did you mean workflow.publicYear?"},
		{"colour: blue", "", "colour: unknown key; allowed here: " + sections},
		{"publicYear: 120", "", "publicYear: unknown key here, but there is workflow.publicYear; allowed here: timezone"},
		{"admin: {clientId: a}", "", "but there is instances[].admin or executor.admin; allowed"},
		{"instances: [{tokenurl: a}]", "", "but there is instances[].admin.tokenUrl; allowed here: acronym"},
		{"backup: /backup", "", "backup: must hold keys and values, indented on the lines below it"},
		{"instances:\n  - acronym: a\n    url: b\n\n  admin:\n    clientId: c", "", "line 5 is not indented as"},
		{"timezone: UTC\nsolr:\n    url: b\n  corePrefix: c\n", "", "line 4 is not indented as"},
		{"home: /tmp", "", "home: unknown key"},
		{"workflow: 70", "", "workflow: must hold keys and values"},
		{"client: {password: [hunter2]}", "", "client.password: must be a single value"},
		{"timezone: Prague", "", `timezone: is "Prague"; use a zone such as Europe/Prague or UTC`},
		{"timezone: ''", "", `timezone: is ""; use a zone`},
		{"harvest: {interval: 24}", "", `harvest.interval: is "24"; use a duration with its unit`},
		{"feed: {listen: 8082}", "", `feed.listen: is "8082"; use HOST:PORT`},
		{"alerts: {mail: {to: [a@example.org]}}", "", "alerts.mail.host: must be"},
		{"alerts: {mail: {host: 'smtp://me:hunter2@localhost'}}", "", "alerts.mail.host: must be"},
		{"alerts: {mail: {host: localhost}}", "", "alerts.mail.to: is required"},
		{`alerts: {mail: {to: ["a@example.org\r\nBcc: b@example.org"]}}`, "", "alerts.mail.to[0]: is"},
		{"alerts: {mail: {user: me, password: hunter2, tls: none}}", "", "the password would travel in the open"},
		{"alerts: {mail: {password: hunter2}}", "", "set both or neither"},
		{"instances: {acronym: a}", "", "instances: must be a list"},
		{"instances: [{}]", "", "instances[0].acronym: is required"},
		{"instances: [{acronym: ../a}]", "", `instances[0].acronym: "../a" may hold only`},
		{"instances: [{acronym: a}, {acronym: A}]", "", `instances[1].acronym: "A" names an earlier library`},
		{"instances: [{Row: 1}]", "", "instances[0].Row: unknown key; did you mean instances[0].ROWS?"},
		{library, "VOLNO_INSTANCES_0_APIVERSION=v6", `instances[0].apiVersion: is "v6"; use one of v7, v5`},
		{library, "VOLNO_INSTANCES_0_SOLRCLOUD=2", `instances[0].solrCloud: is "2"; use true or false`},
		{library, "VOLNO_INSTANCES_0_ADMIN_CLIENTID=volno", "instances[0].admin.tokenUrl: is required"},
		{library, "VOLNO_INSTANCES_0_ADMIN_CLIENTID=volno", "instances[0].admin.url: is required"},
		{library, "VOLNO_INSTANCES_0_ADMIN_CLIENTSECRT=x", "did you mean VOLNO_INSTANCES_<N>_ADMIN_CLIENTSECRET?"},
		{"instances: [{admin: {clientSecrt: x}}]", "", "did you mean instances[0].admin.clientSecret?"},
		{"instances: [{apiVersion: v5, admin: {clientId: x}}]", "", "instances[0].admin: Kramerius 5 has no admin API"},
		{library, "VOLNO_INSTANCES_2_ACRONYM=b", "instances[1].url: is required"},
		{"", "VOLNO_INSTANCES=[{", "VOLNO_INSTANCES: is not JSON or YAML"},
		{"", "VOLNO_SOLR_URL=http://user:hunter2/x@localhost/solr", "solr.url: is not an http or https URL"},
		{"", "VOLNO_SOLR_URL=user:hunter2@localhost", "solr.url: is not an http or https URL"},
		{"executor: {handlers: {a.B: [x]}}", "", "executor.handlers.a.B: must be a single value"},
		{"scheduler.apps: {a.B: {tokn: hunter2}}", "", "did you mean scheduler.apps.a.B.token?"},
		{"", `VOLNO_SCHEDULER_APPS={a: hunter2}`, "scheduler.apps.a: must hold keys and values"},
		{"", `VOLNO_SCHEDULER_APPS={a: {token: ""}}`, "scheduler.apps.a.token: is required"},
		{"", `VOLNO_SCHEDULER_APPS={a: {token: " "}}`, "scheduler.apps.a.token: cannot be sent"},
		{"", `VOLNO_SCHEDULER_APPS={a: {token: default_token}}`, "everybody knows"},
		{"", `VOLNO_SCHEDULER_APPS={a: {token: hunter2}, b: {token: hunter2}}`, "also the token of a"},
		{"", `VOLNO_EXECUTOR_TOKEN=default_token`, "everybody knows"},
		{"solr: {url: http://a}\nsolr: {url: http://b}", "", "already defined"},
		{"{\n// note\n\"a\": 1}", "", "line 2: not JSON"},
		{"[1, 2]", "", "holds no keys and values"},
		{"a: b\n\tc: d", "", "line 2"},
		{"# " + strings.Repeat("x", maxFileSize), "", "larger than"},
		{"workflow: {publicYear: 120}\n---\nworkflow: {onsiteYear: 60}", "", "second YAML document"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := load(t, yamlName, c.text, c.variables)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOneRunReportsEveryMistake(t *testing.T) {
	const text = `{"workflow": {"authorDeadEnoughYears": 100, "onsiteYear": "x", "publicYear": 0}}`
	_, err := load(t, kappName, text, "")
	for _, want := range []string{"Years: unknown key; did you mean", `onsiteYear: is "x"`, "publicYear: is 0"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestHomeAndFileAreFound(t *testing.T) {
	user := t.TempDir()
	t.Chdir(user)
	expect := func(want, flag, variables string) {
		t.Helper()
		setVariables(t, "HOME="+user+"\nVOLNO_HOME=\nJOB_HOME=\n"+variables)
		if config, err := Load(flag, ""); err != nil || config.Home != filepath.Join(user, want) {
			t.Errorf("got %+v, %v; want %s", config, err, want)
		}
	}
	expect("a", "a", "VOLNO_HOME=b")
	expect("b", "", "VOLNO_HOME=b\nJOB_HOME=c")
	expect("c", "", "JOB_HOME=c")
	expect(".volno", "", "")
	if err := os.CopyFS(".kapp", fstest.MapFS{kappName: {Data: []byte("{}")}}); err != nil {
		t.Fatal(err)
	}
	expect(".kapp", "", "")
	if _, err := Load(user, "missing.yaml"); err == nil {
		t.Error("a missing --config was passed over")
	}
}

func TestAConfigFileThatAnotherHidesIsNamed(t *testing.T) {
	home := t.TempDir()
	if err := os.CopyFS(home, fstest.MapFS{yamlName: {}, kappName: {Data: []byte("{}")}}); err != nil {
		t.Fatal(err)
	}
	want := []string{filepath.Join(home, kappName) + " is not read, since config.yaml is beside it"}
	if diff := cmp.Diff(want, mustLoad(t, home, "").Warnings); diff != "" {
		t.Error(diff)
	}
	if chosen := mustLoad(t, home, filepath.Join(home, kappName)); len(chosen.Warnings) > 0 {
		t.Errorf("with --config: %q", chosen.Warnings)
	}
}

func TestTheEndpointStaysOnLoopbackUntilACallerIsSetUp(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`:                                 "127.0.0.1:8081",
		`{"token": " "}`:                     "127.0.0.1:8081",
		`{"token": "secret"}`:                ":8081",
		`{"host": "0.0.0.0"}`:                "0.0.0.0:8081",
		`{"token": "secret", "host": "::1"}`: "[::1]:8081",
	} {
		c, err := load(t, kappName, `{"workflowUpdate": `+settings+`}`, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := c.WorkflowUpdate.Address(); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
}
