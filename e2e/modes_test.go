package e2e

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"volno/e2e/volnotest"
	"volno/index"
	"volno/index/indextest"
	"volno/internal/jsonio"
	"volno/internalapi"
	"volno/updater"
)

// fetchText makes a request, with a bearer token if one is given.
func fetchText(t *testing.T, method, url, token, body string) (status int, text string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	// As Java's client does.
	request.Header.Set("Connection", "Upgrade, HTTP2-Settings")
	request.Header.Set("Upgrade", "h2c")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer reply.Body.Close()
	read, _ := io.ReadAll(reply.Body)
	return reply.StatusCode, string(read)
}

func wantText(t *testing.T, url string, parts ...string) {
	t.Helper()
	status, text := fetchText(t, "GET", url, "", "")
	for _, part := range parts {
		if status != http.StatusOK || !strings.Contains(text, part) {
			t.Errorf("%s: got %d, want %q in:\n%.2000s", url, status, part, text)
		}
	}
}

func TestMistakesEndWithAMessage(t *testing.T) {
	home := volnotest.NewHome(t)
	for _, c := range []struct {
		home *volnotest.Home
		args []string
		want string
	}{
		{home, nil, "name a command"},
		{home, []string{"harvest"}, `unknown command "harvest"`},
		{home, []string{"updater", "--once"}, "see `volno updater --help`"},
		{home, []string{"harvester", "--once"}, "instances: no library"},
		{home.With("VOLNO_WORKFLOW_PUBLICYEAR=0"), []string{"updater-once"}, "workflow.publicYear: is 0"},
	} {
		if got := c.home.Run(c.args...); got.ExitCode != 1 || got.Stdout != "" ||
			!strings.Contains(got.Stderr, c.want) {
			t.Errorf("%v: got %+v", c.args, got)
		}
	}
}

func TestUpdaterServesTheEndpointAndTheFeed(t *testing.T) {
	volnotest.OnEachSite(t, func(t *testing.T, site volnotest.Site) {
		indextest.Put(t, site.Index,
			&index.Title{PID: "uuid:a", Model: index.Monograph, IssuedYear: 1850, Libraries: []string{"mzk"}})
		run := site.With("VOLNO_FEED_LISTEN=127.0.0.1:0").Start("updater")
		url, feed := run.URL("workflowUpdate.port"), run.URL("feed.listen")

		tokenFile := run.AwaitLog(`token in this file" path=(\S+)`)[1]
		token, err := os.ReadFile(tokenFile)
		if info, _ := os.Stat(tokenFile); err != nil || info.Mode().Perm() != 0o600 ||
			strings.Contains(run.Log(), strings.TrimSpace(string(token))) {
			t.Fatalf("the token is not kept secret: %v", err)
		}
		const body = `{"pids":["uuid:a"],"requestedBy":"curator","cause":"test"}`
		if status, _ := fetchText(t, "POST", url+internalapi.Path, "", body); status != http.StatusUnauthorized {
			t.Errorf("without a token: %d", status)
		}
		if status, _ := fetchText(t, "POST", feed+internalapi.Path, strings.TrimSpace(string(token)),
			body); status != http.StatusNotFound {
			t.Errorf("on the feed's port: %d", status)
		}
		_, text := fetchText(t, "POST", url+internalapi.Path, strings.TrimSpace(string(token)), body)
		if text != `{"results":[{"pid":"uuid:a","status":"updated","previousState":"IMPORTED","newState":"NONCONTROLLED_PUBLIC"}]}`+"\n" {
			t.Errorf("got %s", text)
		}
		wantText(t, feed+"/rest/v1/changes/simple-monographs?library=mzk", `"assigned_licenses":["public"]`)
		wantText(t, url+"/healthz", "ok")
		wantText(t, url+"/readyz", "ok")
		wantText(t, url+"/metrics", "volno_recalculation_queue_depth 0",
			`volno_update_transitions_total{from="IMPORTED",to="NONCONTROLLED_PUBLIC"} 1`)
		if result := run.Stop(); result.ExitCode != 0 ||
			!strings.Contains(result.Stderr, "requestedBy=curator cause=test") {
			t.Errorf("got %+v", result)
		}
	})
}

func TestDryRunListsChangesAndWritesNothing(t *testing.T) {
	volnotest.OnEachSite(t, func(t *testing.T, site volnotest.Site) {
		indextest.Put(t, site.Index, &index.Title{
			PID: "uuid:a", Title: "Bab\x1b[2Jička", RootTitle: "x", State: index.NoncontrolledPublic,
			AssignedLicenses: []string{"public"},
			IssuedYear:       1900, DeathYear: 2020, ReleaseYear: 2010,
		})
		before := indextest.Get(t, site.Index, "uuid:a").Version

		text := site.MustRun("updater-once", "--dry-run").Stdout
		if !strings.Contains(text, "NONCONTROLLED_PUBLIC -> NONCONTROLLED_PRIVATE, release year 2010 -> 2091, +onsite, -public") || strings.Contains(text, "\x1b") {
			t.Errorf("got %s", text)
		}
		var report struct {
			Changes []updater.Change
			updater.Summary
		}
		err := jsonio.Unmarshal([]byte(site.MustRun("updater-once", "--dry-run", "--json").Stdout), &report)
		if err != nil || len(report.Changes) != 1 || report.Written != 1 || !report.DryRun {
			t.Errorf("got %+v, %v", report, err)
		}
		if indextest.Get(t, site.Index, "uuid:a").Version != before {
			t.Error("the title was written")
		}
	})
}

func TestAllRepeatsItsWorkAndStopsCleanly(t *testing.T) {
	run := volnotest.NewHome(t, "VOLNO_HARVEST_INTERVAL=1s", "VOLNO_HARVEST_LISTEN=127.0.0.1:0").Start("all")
	run.AwaitLog(`(?s)full update ended.*full update ended`)
	wantText(t, run.URL("harvest.listen")+"/metrics", `volno_update_duration_seconds_count{kind="full"}`)
	wantText(t, run.URL("workflowUpdate.port")+"/healthz", "ok")
	if result := run.Stop(); result.ExitCode != 0 {
		t.Errorf("got %+v", result)
	}
}
