package report_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"volno/index"
	"volno/index/indextest"
	"volno/internal/sheet"
	"volno/report"
	"volno/workflow"
)

func collection() []*index.Title {
	return []*index.Title{
		with(book("age", 1918, index.ToControl), func(t *index.Title) { t.Libraries, t.Title = []string{"mzk", "nkp"}, "=1+1" }),
		with(book("death", 1930, index.NoncontrolledPrivate), func(t *index.Title) { t.DeathYear = 1957 }),
		book("review", 1918, index.ControlledPrivate),
		book("blocked", 1918, index.ControlledBlocked),
		with(book("map", 1918, index.NoncontrolledPrivate), func(t *index.Title) { t.Model = "map" }),
		book("confirm", 1930, index.ToControl, capek),
		book("overdue", 1800, index.Imported),
		book("overdue review", 1800, index.ControlledUnknown),
		book("joins", 1977, index.NoncontrolledPrivate),
	}
}

func TestForecast(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix, collection()...)
		forecast, items, err := report.MakeForecast(t.Context(), ix, rules, now, 2028)
		if err != nil {
			t.Fatal(err)
		}
		counts := func(open, review int) report.Counts { return report.Counts{Open: open, Review: review} }
		want := report.Forecast{
			MadeAt: now, Year: 2028, Judged: 9, Total: counts(2, 1), JoinQueue: 1, Overdue: 2,
			ByLibrary: []report.Subtotal{{Name: "mzk", Counts: counts(2, 1)}, {Name: "nkp", Counts: counts(1, 0)}},
			ByRule:    []report.Subtotal{{Name: "author", Counts: counts(1, 0)}, {Name: "presumed", Counts: counts(1, 1)}},
			Coming:    []report.YearCounts{{Year: 2028, Counts: counts(2, 1)}, {Year: 2040, Counts: counts(1, 0)}, {Year: 2087, Counts: counts(1, 0)}},
		}
		if diff := cmp.Diff(want, forecast); diff != "" {
			t.Error(diff)
		}
		var file strings.Builder
		if err := forecast.WriteFile(t.Context(), &file, sheet.CSV, ix, rules, items); err != nil {
			t.Fatal(err)
		}
		_, rows, _ := strings.Cut(file.String(), "\n")
		wantRows := "age,open,presumed,1918,2028,TO_CONTROL,mzk; nkp,'=1+1,\n" +
			"death,open,author,1930,2028,NONCONTROLLED_PRIVATE,mzk,Book death,\n" +
			"review,review,presumed,1918,2028,CONTROLLED_PRIVATE,mzk,Book review,\n"
		if diff := cmp.Diff(wantRows, rows); diff != "" {
			t.Error(diff)
		}
		if _, _, err := report.MakeForecast(t.Context(), ix, rules, now, 2026); err == nil {
			t.Error("a past year was forecast")
		}
	})
}

// The forecast takes a short cut through the years. Applying the rules on every 1 January must agree.
func TestForecastComesTrue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title := book("a", rapid.IntRange(1890, 2000).Draw(t, "issued"), rapid.SampledFrom(index.States).Draw(t, "state"))
		title.Model = rapid.SampledFrom([]string{index.Monograph, index.PeriodicalVolume, "map"}).Draw(t, "model")
		title.DeathYear = rapid.SampledFrom([]int{0, 1940, 1957, 1980}).Draw(t, "death")
		title.StateDate = now.AddDate(-rapid.IntRange(0, 30).Draw(t, "age of the state"), 0, 0)
		e := report.Explain(rules, title, workflow.At(now))
		rules.Judge(title, workflow.At(now)).Apply(title, "test", now)
		var happened, foretold []string
		if e.Next.Later != report.NoGroup {
			foretold = []string{fmt.Sprint(e.ReleaseYear, e.Next.Later)}
		}
		for year := 2028; year < 2120; year++ {
			day := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
			d := rules.Judge(title, workflow.At(day))
			d.Apply(title, "test", day)
			if group, listed := map[index.State]report.Group{index.NoncontrolledPublic: report.Opens, index.ForReview: report.ComesUpForReview}[d.To]; listed && d.IsTransition() {
				happened = append(happened, fmt.Sprint(year, group))
			}
		}
		if !slices.Equal(happened, foretold) {
			t.Fatalf("foretold %v, but %v happened", foretold, happened)
		}
	})
}

func record(t *testing.T, home string, titles []*index.Title) {
	recorder, err := report.NewOutlookRecorder(home, rules, now)
	if err != nil {
		t.Fatal(err)
	}
	defer recorder.Close()
	for _, title := range titles {
		recorder.Observe(title, rules.Judge(title, workflow.At(now)))
	}
	if err := recorder.Save(); err != nil {
		t.Fatal(err)
	}
}

func TestOutlook(t *testing.T) {
	home := t.TempDir()
	if _, err := report.OpenOutlook(home); !errors.Is(err, report.ErrNoOutlook) {
		t.Fatalf("before any update: %v", err)
	}
	odd := "odd\n\"" + strings.Repeat("ž", 200)
	record(t, home, append(collection(), book(odd, 0, index.ToControl)))
	outlook, err := report.OpenOutlook(home)
	if err != nil {
		t.Fatal(err)
	}
	defer outlook.Close()
	record(t, home, nil) // an update that ends meanwhile does not disturb a reader

	item := func(pid string, group report.Group) report.Item { return report.Item{PID: pid, Group: group} }
	check := func(items []report.Item, err error) func(...report.Item) {
		return func(want ...report.Item) {
			t.Helper()
			if err != nil || !slices.Equal(items, want) {
				t.Errorf("got %v, %v; want %v", items, err, want)
			}
		}
	}
	check(outlook.QueuePage(0, 2))(item("confirm", report.NeedsConfirming), item("overdue review", report.NeedsReview))
	check(outlook.QueuePage(2, 50))(item("age", report.NeedsResearch), item(odd, report.NeedsResearch))
	check(outlook.QueuePage(9, 50))()
	check(outlook.ForecastPage(1, 50))(item("death", report.Opens), item("review", report.ComesUpForReview))
	if f := outlook.Forecast; !f.MadeAt.Equal(now) || f.Year != 2028 || f.Overdue != 0 || len(f.Coming) != 3 {
		t.Errorf("forecast: %+v", f)
	}
	if files, _ := os.ReadDir(home); len(files) != 1 {
		t.Errorf("the home folder holds %v", files)
	}
}

func TestOutlookThatCannotBeRead(t *testing.T) {
	for content, want := range map[string]string{"{\"version\":2,\"forecast\":1}\n": "newer Volno", "{\"vers": "damaged"} {
		home := t.TempDir()
		if err := os.WriteFile(filepath.Join(home, "outlook"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := report.OpenOutlook(home); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}
