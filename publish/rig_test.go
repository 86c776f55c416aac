package publish

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"volno/config"
	"volno/curate"
	"volno/harvest"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius"
	"volno/kramerius/standin"
	"volno/updater"
	"volno/workflow"
)

const (
	mzk    = "mzk"
	public = index.LicensePublic
	onsite = index.LicenseOnsite
	// The years of issue of a book that the rules open, leave to a curator, and keep closed.
	free, waiting, protected = "1850", "1930", "1999"
)

// failer is a testing.T or a rapid.T.
type failer interface {
	Helper()
	Context() context.Context
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// rig is one stand-in library with all of Volno that works on it.
type rig struct {
	*Publisher
	t         failer
	library   *standin.Library
	harvester *harvest.Harvester
	updater   *updater.Updater
	log       logBuffer
	// reported counts the processes that sent has returned.
	reported int
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func now() time.Time { return time.Now().Truncate(time.Millisecond) }

// newRig harvests the items, and approves the library.
func newRig(t *testing.T, version string, items ...standin.Item) *rig {
	return newRigOn(t, t.TempDir(), indextest.SQLite(t), version, items...)
}

func newRigOn(t failer, home string, ix index.Index, version string, items ...standin.Item) *rig {
	r := &rig{t: t, library: &standin.Library{Defined: []string{"dnnto", "mzk_contract", "mzk_own"}}}
	r.library.SetVersion(version)
	r.library.Put(items...)
	server := httptest.NewServer(r.library)
	t.Cleanup(server.Close)

	log := slog.New(slog.NewTextHandler(&r.log, nil))
	instances := []config.Instance{standin.Instance(mzk, server.URL)}
	client := kramerius.Options{UserAgent: "Volno/test", Timeout: time.Minute, Backoff: time.Millisecond}
	r.Publisher = &Publisher{
		Home: home, Instances: instances, Index: ix, Rules: workflow.DefaultRules, Now: now, Client: client,
		PollInterval: 20 * time.Millisecond, Log: log,
	}
	r.harvester = &harvest.Harvester{
		Home: home, Lock: harvest.NewLock(home), Instances: instances, Index: ix, Rules: r.Rules, Now: now,
		Client: client, RelistEvery: 7 * 24 * time.Hour, Log: log,
	}
	r.updater = &updater.Updater{Index: ix, Rules: r.Rules, MaxEarlyOpenings: 1000, Now: now, Log: log}
	r.harvest()
	r.must(r.Approve(mzk, "jana"))
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v\n%s", err, &r.log)
	}
}

func (r *rig) harvest() {
	r.t.Helper()
	time.Sleep(2 * time.Millisecond) // a listing counts if it is later than a read-back, by the millisecond
	_, err := r.harvester.Run(r.t.Context(), false)
	r.must(err)
}

func (r *rig) update() {
	r.t.Helper()
	_, err := r.updater.FullUpdate(r.t.Context(), updater.FullOptions{})
	r.must(err)
}

func (r *rig) edit(edit curate.Edit) error {
	service := curate.New(r.updater)
	results, err := service.Edit(r.t.Context(), service.Begin(index.SourceConsole, "jana"), []curate.Edit{edit})
	if err != nil {
		return err
	}
	return results[0].Err
}

func (r *rig) decide(state index.State, pids ...string) {
	r.t.Helper()
	for _, pid := range pids {
		r.must(r.edit(curate.Edit{PID: pid, State: state}))
	}
}

// change writes a title without judging it.
func (r *rig) change(pid string, change func(*index.Draft)) {
	r.t.Helper()
	action := index.NewAction(index.SourceConsole, "jana", now)
	done, err := r.Index.ModifyTitles(r.t.Context(), action, []string{pid}, func(t *index.Draft) error {
		change(t)
		return nil
	})
	r.must(err)
	r.must(done[0].Err)
}

func (r *rig) setContract(pids ...string) {
	r.t.Helper()
	contract := &index.Contract{
		Filename: "contract.pdf", CCNB: append(pids, "none"), Licenses: []string{"mzk_contract"},
	}
	_, err := r.Index.ModifyContracts(r.t.Context(), []string{contract.Filename},
		func(string, *index.Contract) (*index.Contract, error) { return contract, nil })
	r.must(err)
	r.update()
}

func (r *rig) publish() LibrarySummary {
	r.t.Helper()
	summary, err := r.Run(r.t.Context(), RunOptions{})
	r.must(err)
	return summary.Libraries[0]
}

func (r *rig) failToPublish(cause string) LibrarySummary {
	r.t.Helper()
	summary, err := r.Run(r.t.Context(), RunOptions{})
	if err == nil || !strings.Contains(err.Error(), cause) {
		r.t.Fatalf("got %v, want %s\n%s", err, cause, &r.log)
	}
	return summary.Libraries[0]
}

// wantQuiet checks that there is nothing left to do, also after a harvest.
func (r *rig) wantQuiet() {
	r.t.Helper()
	for _, before := range []func(){func() {}, r.harvest} {
		before()
		r.library.TakeTraffic()
		r.publish()
		r.want("requests with nothing to do", "0", r.library.TakeTraffic().Requests)
	}
}

// sent returns the processes since the last call.
func (r *rig) sent() string {
	var texts []string
	all := r.library.Processes()
	for _, p := range all[r.reported:] {
		texts = append(texts, p.String())
	}
	r.reported = len(all)
	return strings.Join(texts, "; ")
}

func (r *rig) title(pid string) *index.Title {
	r.t.Helper()
	title, err := r.Index.Title(r.t.Context(), pid)
	r.must(err)
	return title
}

func (r *rig) granted(pid string) []string { return r.library.Grant(pid).Licenses() }

func (r *rig) plan() string {
	r.t.Helper()
	plan, err := r.Plan(r.t.Context(), mzk)
	r.must(err)
	var texts []string
	for _, c := range plan.Changes {
		texts = append(texts, fmt.Sprint(c.Kind, " ", c.PID))
	}
	return strings.Join(texts, "; ")
}

func (r *rig) status() Status {
	r.t.Helper()
	statuses, err := r.Statuses()
	r.must(err)
	return statuses[0]
}

// published returns the entries of a title's history that are about the library.
func (r *rig) published(pid string) (entries []string) {
	for _, entry := range r.title(pid).History {
		if change, found := entry.Change(index.GrantField(mzk)); found {
			entries = append(entries, fmt.Sprint(change.From, change.To, " ", entry.Reason))
		}
	}
	return entries
}

// want compares values by how they print.
func (r *rig) want(what, want string, got ...any) {
	r.t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		r.t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func book(pid, issued string, licenses ...string) standin.Item {
	return standin.Item{
		PID: pid, Model: index.Monograph, Title: "Title of " + pid, Licenses: licenses,
		MODS: standin.Record{Issued: issued, CCNB: pid}.MODS(),
	}
}

func periodical(pid string, licenses ...string) standin.Item {
	item := book(pid, free, licenses...)
	item.Model = index.Periodical
	return item
}

func partOf(root, model string, item standin.Item) standin.Item {
	item.Model = model
	item.RootPID = root
	item.RootTitle = "Title of " + root
	return item
}

func volume(root, pid, issued string, licenses ...string) standin.Item {
	return partOf(root, index.PeriodicalVolume, book(pid, issued, licenses...))
}

func unit(root, pid, issued string, licenses ...string) standin.Item {
	return partOf(root, index.MonographUnit, book(pid, issued, licenses...))
}

func freeBooks(n int) (items []standin.Item) {
	for i := range n {
		items = append(items, book(fmt.Sprintf("b%04d", i), free, onsite))
	}
	return items
}

var versions = []string{standin.Version70, standin.Version71, standin.Version72}
