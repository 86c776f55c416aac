package lastauthor

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"volno/authority/authoritytest"
	"volno/index"
	"volno/index/indextest"
	"volno/updater"
	"volno/workflow"
)

func newTool(ix index.Index) Tool {
	log := slog.New(slog.DiscardHandler)
	now := func() time.Time { return time.Date(2027, 6, 1, 0, 0, 0, 0, time.UTC) }
	return Tool{
		Updater: &updater.Updater{Index: ix, Rules: workflow.DefaultRules, Now: now, Log: log}, Log: log,
		Options: Options{BatchSize: 10, Verbose: true},
	}
}

func mustRun(t *testing.T, tool Tool) Summary {
	t.Helper()
	summary, err := tool.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

var knownAuthors = []*index.Person{
	{ID: "capek", Full: "Čapek, Karel", Dates: "1890-1938", BirthYear: 1890, DeathYear: 1938},
	{ID: "lada", Family: "Lada", Given: "Josef", BirthYear: 1887, DeathYear: 1957},
	{ID: "novak1", Full: "Novák, Jan", BirthYear: 1850, DeathYear: 1920},
	{ID: "novak2", Full: "Novák, Jan", BirthYear: 1900, DeathYear: 1980},
	{ID: "miroslav", Full: "Dvořák, Miroslav", BirthYear: 1860, DeathYear: 1930},
	{ID: "old", Full: "Starý, Václav", DeathYear: 1920},
	{ID: "twin", Full: "Čapek, Karel", BirthYear: 1890, DeathYear: 1938, MergedInto: "capek"},
	{ID: "wirth", AuthorityID: "jk01150163", Full: "Wirth, Zdeněk", BirthYear: 1878, DeathYear: 1961},
	{ID: "hartjan", Full: "Hart, Jan", DeathYear: 1920},
	{ID: "blocked", Full: "Zíbrt, Čeněk", BlockedBy: "jana"},
	{ID: "refusing", Full: "Zíbrt, Čeněk", Refused: []string{"jk01152684"}},
}

// describe gives the death year; the ids in authors_kapp, each with * if it is the last, and
// with any death that counts as a curator's; and the first words of the other labels.
func describe(t *index.Title) string {
	text := fmt.Sprint(t.DeathYear)
	for i, c := range t.Curated {
		text += " " + c.ID + map[bool]string{true: "*"}[c.IsLast]
		if credits, _ := t.Credits(); credits[i].DeathByCurator {
			text += fmt.Sprint("†", c.DeathYear)
		}
	}
	for _, label := range index.MissingFrom([]string{ModifiedLabel, workflow.ConfirmLabel}, t.Labels) {
		text += " " + strings.Fields(label)[0]
	}
	return text
}

// testCase is a book of 1930. § parts its cells, and its catalogued people.
type testCase struct {
	cell, catalogued, curated string
	death                     int
	want                      string
}

// runCases checks that a dry run foretells the run, and that a second run changes nothing.
func runCases(t *testing.T, tool Tool, cases []testCase, modifiedBy ...string) Summary {
	t.Helper()
	ix := tool.Updater.Index
	var titles []*index.Title
	for i, c := range cases {
		titles = append(titles, &index.Title{
			PID: fmt.Sprint(i), RootTitle: "Kniha", IssuedYear: 1930, DeathYear: c.death, ModifiedBy: modifiedBy,
			LastAuthorCells: strings.Split(c.cell, "§"), Curated: indextest.Contributors(c.curated),
			Catalogued: indextest.Contributors(strings.Split(c.catalogued, "§")...),
		})
	}
	indextest.Put(t, ix, titles...)
	indextest.PutPeople(t, ix, knownAuthors...)
	dry := tool
	dry.DryRun = true
	foretold := mustRun(t, dry)
	done := mustRun(t, tool)
	if !cmp.Equal(foretold, done, cmpopts.IgnoreFields(done, "DryRun", "Action")) || foretold.Action != "" {
		t.Errorf("the dry run gave %+v, and the run %+v", foretold, done)
	}
	if again := mustRun(t, tool); again.Changed+again.AuthorsAdded > 0 {
		t.Errorf("a second run gave %+v", again)
	}
	for i, c := range cases {
		if got := describe(indextest.Get(t, ix, fmt.Sprint(i))); got != c.want {
			t.Errorf("%d, %q: got %q, want %q", i, c.cell, got, c.want)
		}
	}
	return done
}

const own = `{"id":"own","full":"Novák, Jan","role":["trl"],"date":"1870-1940","year_birth":"1870",` +
	`"year_death":"1940","theirs":1}`

func TestRun(t *testing.T) {
	cases := []testCase{
		{cell: "Čapek, Karel, 1890-1938", want: "1938 capek*"},
		{cell: "Jan Novák", catalogued: own, want: "1940 own*"},
		{cell: "capek karel", want: "0 capek*"},
		{cell: "Karel Čapek 1890-, Josef Lada †1957", want: "1957 lada* capek"},
		{cell: "Karle Čapek, nar. 1890", want: "1938 capek*"},
		{cell: "Josef Lata", want: "0 lada*"},
		{cell: "Jaroslav Dvořák", want: "0 dvorakjaroslav*"},
		{cell: "Jaroslav Dvořák, 1860-", want: "0 dvorakjaroslav1860*"},
		{cell: "Myroslaw Dvořák, 1860-1930", want: "1930 miroslav*"},
		{cell: "Václav Starý, nar. 1880", want: "0 staryvaclav1880*"},
		{cell: "Čapek, Karel, 1920-1990", want: "1990 capekkarel19201990*†1990"},
		{cell: "Hart, Jan, činný 1950-1960", want: "0 hartjan1960*"},
		{cell: "Jan Hart", catalogued: `{"id":"hartjan","full":"Hart, Jan"}`, want: "0 hartjan*"},
		{cell: "Jan Hart, 1890-1961", catalogued: `{"id":"hartjan","full":"Hart, Jan"}`, want: "1961 hartjan*†1961"},
		{cell: "Jan Hart, 1850-", curated: `[{"id":"hartjan","full":"Hart, Jan"}]`, want: "0 hartjan*"},
		{cell: "Jan Novák", want: "0 novakjan*"},
		{cell: "Novák, Jan, 1900-?", want: "1980 novak2*"},
		{cell: "J. Novák", catalogued: own, want: "1940 own*"},
		{cell: "K. Novák", catalogued: own, want: "0 novakk*"},
		{cell: "Jana Novák; Jan Novák", catalogued: own, want: "0 novakjana own*"},
		{cell: "Novák, Jan, 1850-1920", catalogued: own, want: "1920 novak1*"},
		{cell: "Novák, Jan, 1870-1930", catalogued: own, want: "0 own*"},
		{cell: "Novák, Jan, 1870-1960", catalogued: own, want: "1960 novakjan18701960*†1960"},
		{cell: "Jan Novák", catalogued: own + `§{"id":"own","full":"Novák, Jan"}`, want: "0"},
		{cell: "Čapek, Karel, 1890-1938; Kumprecht, Karel, 1888-?", want: "0 capek* kumprechtkarel1888"},
		{cell: "Čapek, Karel, 1890-1938 a další", want: "0 capek*"},
		{cell: "Čapek, Karel, 1890-1938§nevím", want: "0 capek* Last"},
		{cell: "dodá paní vedoucí", want: "0 Last"},
		{cell: "Čapek, Karel, 1890-1938", death: 1950, want: "1950 capek* Differing"},
		{cell: "Čapek, Karel, 1890-1938", death: 1938, want: "1938 capek*"},
		{cell: "Kumprecht, Karel, 1888-?", death: 1950, want: "1950 kumprechtkarel1888*"},
		{cell: "Karel Čapek", curated: `[{"id":"capek","full":"Čapek, Karel","removed":true}]`, want: "0 capek"},
		{cell: "Karel Čapek †1938", curated: `[{"id":"x","full":"Jiný, Petr","year_death":1930,"isLast":true}]`,
			want: "1938 x†1930 capek*"},
		{cell: "Karel Čapek †1938", curated: `[{"id":"x","full":"Jiný, Petr","year_death":1950,"isLast":true}]`,
			want: "1938 x*†1950 capek"},
		{cell: "Čapek, Karel, 1890-1938", catalogued: `{"id":"capek","full":"Čapek, Karel","year_death":"1983"}`,
			want: "0 capek*"},
		{cell: "Čapek, Karel, 1890-1938", catalogued: `{"id":"x","full":"Mladý, Petr","year_birth":"1930"}`,
			want: "0 capek*"},
		{cell: "Josef Lada ml.", want: "0 ladajosef*"},
		{cell: "Jan Novák ml.", catalogued: own, want: "0 own*"},
		{cell: "Jan Novák ml. (1900-1980)", want: "1980 novak2*"},
		{cell: `{"name":"Karel Čapek","birth_year":1921,"Death_Year":1990}`, want: "1990 capekkarel19211990*†1990"},
		{cell: `{"name":"Jan Novák","died":1990}`, catalogued: own, want: "0 own*"},
		{cell: `{"name":"Jan Novák","role":"aut"}`, catalogued: own, want: "1940 own*"},
		{cell: `{"name":"Jan Neznámý","deathyear":1940}`, want: "1940 neznamyjan1940*†1940"},
		{cell: `{"name":"Jan Novák12345","deathyear":1941}`, want: "1941 novak12345jan1941*†1941"},
		{cell: "Zdeněk Wirth (jk01150163)", want: "1961 wirth*"},
		{cell: "Zíbrt, Čeněk, 1864-1932 (jk01152684)", want: "1932 jk01152684*†1932"},
	}
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, &index.Title{PID: "no cell", LastAuthorCells: []string{" "}})
		tool := newTool(ix)
		if done := runCases(t, tool, cases); done.AuthorsAdded != 13 || done.Titles != len(cases) {
			t.Errorf("the run gave %+v", done)
		}
		if tool.Limit = 3; mustRun(t, tool).Titles != 3 {
			t.Error("the limit is not kept")
		}
		first := indextest.Get(t, ix, "0")
		got := fmt.Sprint(first.State, first.Labels, first.ModifiedBy, first.AuthorNames, first.AuthorIDs)
		if got != "NONCONTROLLED_PUBLIC[author_modified] [LastAuthorUpdater] [Čapek, Karel] [capek]" {
			t.Errorf("the first title has %s", got)
		}
		entry := indextest.Get(t, ix, "1").Curated[0]
		if entry.Extra != `{"theirs":1}` || !slices.Equal(entry.Roles, []string{"trl"}) {
			t.Errorf("the catalogue's entry became %+v", entry)
		}
		guessed := indextest.Get(t, ix, "2")
		if guessed.IsPublic() || !slices.Contains(guessed.Labels, workflow.ConfirmLabel) {
			t.Errorf("a single namesake gave %s, %q", guessed.State, guessed.Labels)
		}
		if indextest.Get(t, ix, "no cell").State != "" {
			t.Error("a title with no cell was judged")
		}
	})
}

func TestIDsInCells(t *testing.T) {
	const bare = `{"id":"zibrtcenek","full":"Zíbrt, Čeněk","role":["aut"]}`
	const novy = `{"id":"novyemil","full":"Nový, Emil","role":["ill"]}`
	cases := []testCase{
		{cell: "Zíbrt, Čeněk, 1864-1932 (jk01152684)", catalogued: bare, want: "1932 jk01152684*"},
		{cell: "http://aut.nkp.cz/jk01152684", catalogued: bare, want: "1932 jk01152684*"},
		{cell: "Č. Zíbrt (jk01152684)", want: "1932 jk01152684*"},
		{cell: "Vincenc Kostelecký (jk01152684)", want: "1932 jk01152684*"},
		{cell: "Zíbrt, Čeněk, 1864-1923 (jk01152684)", want: "0 jk01152684*"},
		{cell: "Zíbrt, Čeněk, 1864-1962 (jk01152684)", want: "1962 jk01152684*†1962"},
		{cell: "Zíbrt, Čeněk, 1900- (jk01152684)", want: "0 Last"},
		{cell: "Josef Lada (jk01152684)", want: "0 Last"},
		{cell: "jk09999999", want: "0 Last"},
		{cell: "Čeněk Zíbrt (jk01152684)", catalogued: `{"id":"blocked","full":"Zíbrt, Čeněk"}`, want: "0"},
		{cell: "Čeněk Zíbrt (jk01152684)", catalogued: `{"id":"refusing","full":"Zíbrt, Čeněk"}`, want: "0"},
		{cell: "Čeněk Zíbrt (jk01152684)", want: "0",
			catalogued: `{"id":"jk07777777","nameIdentifier":"jk07777777","full":"Zíbrt, Čeněk"}`},
		{cell: "Čeněk Zíbrt", catalogued: bare, want: "0 zibrtcenek*"},
		{cell: "Zíbrt, Čeněk, 1864-1932 (jk01152684)", catalogued: novy, want: "0 jk01152684*"},
		{cell: "Zíbrt, Čeněk, 1864-1932 (jk01152684)", catalogued: with(novy, "ill", "prt"), want: "1932 jk01152684*"},
		{cell: "Nový, Emil, 1880-", want: "1970 novyemil1880*"},
		{cell: "Nový, Emil, 1880-1950", want: "0 novyemil18801950*"},
	}
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		home := t.TempDir()
		zibrt := authoritytest.Person{
			ID: "jk01152684", Name: "Zíbrt, Čeněk", Dates: "1864-1932", Variants: []string{"Kostelecký, Vincenc"},
		}
		tool := newTool(ix)
		tool.Updater.Authority = authoritytest.Load(t, home, zibrt,
			authoritytest.Person{ID: "jk01090009", Name: "Nový, Emil", Dates: "1880-1970"})
		runCases(t, tool, cases)
		linked := indextest.Get(t, ix, "0")
		if all, _ := linked.Contributors(); len(all) != 1 || !linked.Links[zibrt.ID].IsFirm() || !linked.IsPublic() {
			t.Errorf("got %+v and %+v", all, linked.Links)
		}

		zibrt.Dates = "1864-1962"
		tool.Updater.Authority = authoritytest.Load(t, home, zibrt)
		if _, err := tool.Updater.Recalculate(t.Context(), "", []string{"0"}); err != nil {
			t.Fatal(err)
		}
		if indextest.Get(t, ix, "0").IsPublic() {
			t.Error("the title hides a correction of the authority file")
		}
	})
}

func TestRunLeavesEntries(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		tool := newTool(ix)
		now := tool.Updater.Now()
		waiting := func(pid, cell string) *index.Title {
			return &index.Title{PID: pid, IssuedYear: 1930, State: index.ToControl, LastAuthorCells: []string{cell}}
		}
		indextest.Put(t, ix, waiting("opens", "Karel Čapek *1890"), waiting("waits", "Josef Lada *1887"))
		indextest.PutPeople(t, ix, knownAuthors...)
		summary := mustRun(t, tool)
		for pid, want := range map[string]index.HistoryEntry{
			"opens": {
				State:  index.NoncontrolledPublic,
				Reason: "due; author rule, release year 2009 (issued 1930 + 51, death 1938 + 71)",
				Changes: []index.Change{
					{Field: index.FieldDeathYear, To: 1938},
					{Field: index.FieldCurated, To: indextest.Get(t, ix, "opens").Curated[0]},
					{Field: index.FieldState, From: "TO_CONTROL", To: "NONCONTROLLED_PUBLIC"},
					{Field: index.FieldLicenses, From: []string{}, To: []string{"public"}},
				},
			},
			"waits": {
				State:  index.NoncontrolledPrivate,
				Reason: "not due; author rule, release year 2028 (issued 1930 + 51, death 1957 + 71)",
				Changes: []index.Change{
					{Field: index.FieldDeathYear, To: 1957},
					{Field: index.FieldCurated, To: indextest.Get(t, ix, "waits").Curated[0]},
					{Field: index.FieldState, From: "TO_CONTROL", To: "NONCONTROLLED_PRIVATE"},
					{Field: index.FieldLicenses, From: []string{}, To: []string{"onsite"}},
				},
			},
		} {
			want.Date = now
			want.User = User
			want.Source = index.SourceLastAuthor
			want.Action = summary.Action
			got := indextest.Get(t, ix, pid)
			if diff := cmp.Diff([]index.HistoryEntry{want}, got.History); diff != "" {
				t.Errorf("%s (-want +got):\n%s", pid, diff)
			}
			if !got.StateDate.Equal(now) {
				t.Errorf("%s: the state is of %s", pid, got.StateDate)
			}
		}
	})
}

func TestUnreadableContributorsAreNotOverwritten(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.PutJSON(t, ix, index.Titles,
		`{"pid":"a","last_author_excel":["Karel Čapek (1890-1938)"],"authors_kapp":["[{"]}`)
	summary, err := newTool(ix).Run(t.Context())
	title := indextest.Get(t, ix, "a")
	if err == nil || summary.Failures != 1 || title.DeathYear != 0 || title.Curated[0].Extra != "[{" {
		t.Errorf("got %+v, %v and %+v", summary, err, title)
	}
}

func TestApplyingIsSafeAndFinal(t *testing.T) {
	names := []string{"Karel Čapek", "K. Čapek", "Karel Čapka", "Karel Čapec", "Jan Novák", "Jana Novák", "Josef Lata"}
	dates := []string{"", "", " 1890-1938", " 1890-", " 1890-1990", " †1940", " 1900-1980", " 1945", " (jk01021023)"}
	person := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom(names).Draw(t, "name") + rapid.SampledFrom(dates).Draw(t, "dates")
	})
	entries := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		`{"id":"capek","full":"Čapek, Karel"}`, `{"id":"capek","full":"Čapek, Karel","year_death":"1990"}`,
		`{"id":"n","full":"Novák, Jan","year_alive":"1970"}`, `{"id":"novakjan","full":"Novák, Jan"}`,
		`{"id":"capek","full":"Čapek, Karel","date":"1890-1938","year_birth":1890,"year_death":1938,"isLast":true}`,
	}), 0, 2, rapid.ID)
	ix := indextest.SQLite(t)
	indextest.PutPeople(t, ix, knownAuthors...)
	tool := newTool(ix)
	rapid.Check(t, func(rt *rapid.T) {
		title := &index.Title{
			PID: "a", Version: 1, IssuedYear: 1930,
			Catalogued: indextest.Contributors(entries.Draw(rt, "catalogued")...),
		}
		if old := entries.Draw(rt, "of an old run"); len(old) == 1 {
			title.Curated = indextest.Contributors(old...)
			title.ModifiedBy = []string{User}
		}
		for _, people := range rapid.SliceOfN(rapid.SliceOfN(person, 1, 3), 1, 2).Draw(rt, "cells") {
			title.LastAuthorCells = append(title.LastAuthorCells, strings.Join(people, "; "))
		}
		r := &run{Tool: tool, directory: newDirectory()}
		typed := 0
		for _, reading := range r.read(title.LastAuthorCells) {
			for _, m := range reading.mentions {
				r.directory.want(m)
				typed = max(typed, m.Life.Death, m.Life.Alive)
			}
		}
		if err := r.searchAuthors(t.Context()); err != nil {
			rt.Fatal(err)
		}
		persons := tool.Updater.People().Batch(t.Context())
		apply := func(title *index.Title) (*index.Title, outcome) {
			draft := index.NewDraft(title, index.NewAction(index.SourceLastAuthor, User, time.Now))
			o, err := r.apply(draft, r.read(title.LastAuthorCells), persons)
			if err != nil {
				rt.Fatal(err)
			}
			return draft.Finish(), o
		}
		firm := func(title *index.Title) int {
			return workflow.DefaultRules.Release(title.Inputs(), persons.Facts).Firm
		}
		once, o := apply(title)
		isNowGuess := o.isMended && len(title.Catalogued) < 2 && once.Curated[0].IsBare()
		if o.deathYear != 0 && o.deathYear < typed || firm(once) < firm(title) && !isNowGuess {
			rt.Fatalf("a year came forward: %s from %+v", describe(once), once.Curated)
		}
		if twice, o := apply(once); o.isChanged {
			rt.Fatalf("%q, then %q\n%s", describe(once), describe(twice), cmp.Diff(once.Curated, twice.Curated))
		}
	})
}
