package report_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/internal/sheet"
	"volno/people/peopletest"
	"volno/report"
	"volno/updater"
)

// onEachLibrary gives a test linked and judged titles. Jan Hart has no record.
func onEachLibrary(t *testing.T, test func(t *testing.T, u *updater.Updater)) {
	files := authoritytest.Load(t, t.TempDir(), peopletest.Persons...)
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		book := peopletest.Book
		titles := []*index.Title{
			book("1", 1930, "Čapek, Karel||"+peopletest.Capek.ID), book("2", 1931, "Čapek, Karel|1890-"),
			book("3", 1932, "Čapek, Karel"), book("4", 1933, "Čapek, Karel|1890-", "Novák, Jan|||ill"),
			book("5", 1910, "Čapek, Karel|1890-"), book("6", 1930, "Wirth, Zdeněk"),
		}
		indextest.PutPeople(t, ix, peopletest.Records(titles...)...)
		indextest.Put(t, ix, append(titles, book("7", 1934, "Hart, Jan|1870-", "Novák, Jan"))...)
		u := newUpdater(ix)
		u.Authority = files
		_, err := u.FullUpdate(t.Context(), updater.FullOptions{})
		must(t, err)
		test(t, u)
	})
}

// wantText takes any run of spaces and line breaks for one space.
func wantText(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestQueueByPerson(t *testing.T) {
	onEachLibrary(t, func(t *testing.T, u *updater.Updater) {
		r := report.New(u)
		for groups, want := range map[string]string{
			"confirm": `jk01021023,"Čapek, Karel",,2,2,1938 capekkarel,"Čapek, Karel",,1,1,1938`,
			"research": `novakjan,"Novák, Jan",,1,2, hartjan1870,"Hart, Jan",1870-,0,1, ` +
				`jk01021023,"Čapek, Karel",,0,1,1938`,
		} {
			group, err := report.ParseQueueGroup(groups)
			must(t, err)
			waiting, err := r.QueueByPerson(t.Context(), []report.Group{group})
			must(t, errors.Join(err, r.Name(t.Context(), waiting)))
			var file strings.Builder
			must(t, sheet.Write(&file, sheet.CSV, func(w sheet.Writer) error {
				return report.WriteWaitingPeople(w, waiting)
			}))
			wantText(t, file.String()+"$", "likely_death "+want+" $")
		}
		counts, err := r.QueueCounts(t.Context())
		var text strings.Builder
		must(t, errors.Join(err, r.WriteQueueJSON(t.Context(), &text, counts, report.QueueGroups)))
		wantText(t, text.String(),
			`"confirm":3,"review":0,"research":2,"disagree":0},"titles":[ {"group":"confirm","pid":"1"`,
			`{"group":"research","pid":"7"`)
	})
}

func TestSearchAndShow(t *testing.T) {
	onEachLibrary(t, func(t *testing.T, u *updater.Updater) {
		edits := []curate.PersonEdit{{ID: "capekkarel1890", Death: new(1939), Reason: "the grave"}}
		_, err := curate.New(u).EditPeople(t.Context(), indextest.Action(), edits)
		must(t, err)
		r := report.New(u)
		for words, want := range map[string]string{
			"karel capek": "[jk01021023 4 capekkarel1890 3 capekkarel 1] 1", "Novák": "[novakjan 2] 2",
			"hart": "[hartjan1870 1] 0", peopletest.Nova.ID: "[] 1", `"*:* OR (`: "[] 0", " ": "[] 0",
		} {
			found, err := r.SearchPeople(t.Context(), words, 10)
			var records []any
			for _, p := range found.People {
				records = append(records, p.ID, p.Titles)
			}
			if got := fmt.Sprint(records, len(found.Authority)); got != want || err != nil {
				t.Errorf("%q: got %s, %v; want %s", words, got, err, want)
			}
		}
		for id, want := range map[string][]string{
			peopletest.Capek.ID: {"born 1890 (the title's record), died 1939 (a curator)",
				"Records: jk01021023, capekkarel1890",
				"capekkarel Čapek, Karel 1", "Book 2 Čapek, Karel 4 needs research", "Novák, Jan 5 presumed"},
			"novakjan":    {"This is only a name", "jk01090002 Novák, Jan 1895 1975 jk01090001"},
			"hartjan1870": {"Hart, Jan (hartjan1870) born 1870"},
		} {
			person, err := r.Person(t.Context(), id)
			var text strings.Builder
			must(t, errors.Join(err, r.PrintPerson(t.Context(), &text, person)))
			wantText(t, text.String(), want...)
			for _, entry := range person.History {
				wantText(t, text.String(), entry.User+" "+entry.Action)
			}
		}
		if _, err := r.Person(t.Context(), "nobody"); !errors.Is(err, report.ErrNoPerson) {
			t.Error(err)
		}
	})
}

func TestExplainNamesEachYearsSource(t *testing.T) {
	onEachLibrary(t, func(t *testing.T, u *updater.Updater) {
		for pid, want := range map[string][]string{
			"4": {
				"born 1890 (the title's record), died 1938 (the authority file); is jk01021023 in the authority file",
				"by name and years", "has the id capekkarel1890", "namesakes: 2; may have lived until 1975, by a guess",
				"illustrator, from the catalogue; counts, and decides the release year", "1975 + 71 = 2046",
			},
			"3": {"may be jk01021023", "only needs to confirm that year, and the release year becomes 2009"},
		} {
			e, err := report.New(u).Explain(t.Context(), indextest.Get(t, u.Index, pid))
			must(t, err)
			wantText(t, printed(t, e), want...)
		}
		u.Rules.PublicYear = 70
		e, err := report.New(u).Explain(t.Context(), indextest.Get(t, u.Index, "1"))
		must(t, err)
		wantText(t, printed(t, e), "That is before its stored release year")
	})
}

func TestForecastListsAReviewThatEndsWithTheTerm(t *testing.T) {
	ix := indextest.SQLite(t)
	putJudged(t, ix, book("a", 1930, ""))
	edit(t, ix, curate.Edit{PID: "a", State: index.ControlledPublic})
	edit(t, ix, curate.Edit{PID: "a", Contributors: []curate.ContributorEdit{{Who: "Lada, Josef, 1887-1957"}}})
	forecast, err := reports(ix).Forecast(t.Context(), 2028)
	if got := fmt.Sprint(forecast.Items, err); got != "[{a open}] <nil>" {
		t.Errorf("got %s", got)
	}
}
