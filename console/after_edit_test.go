package console_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"volno/account"
	"volno/index"
	"volno/index/indextest"
)

func (s *site) yearsAgo(n int) string { return strconv.Itoa(s.Now().Year() - n) }

func TestEditLeavesAnEntryInTheCuratorsName(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stock()
		v := s.visitAs(account.Curator)
		actions := map[string]bool{"": true}
		licensed := func(license ...string) []string { return append([]string{"mzk_dnnto"}, license...) }
		for _, step := range []struct {
			form  []string
			want  index.HistoryEntry
			shown []string
		}{
			{[]string{"inputs", "note", markup}, index.HistoryEntry{
				State: index.ToControl, Reason: "edited by a curator",
				Changes: []index.Change{{Field: index.FieldNote, To: markup}},
			}, []string{"Note: – → &lt;img", "edited by a curator"}},
			{[]string{"inputs", "death", "1938", "why", "the obituary"}, index.HistoryEntry{
				State: index.NoncontrolledPublic, Reason: "the obituary",
				Changes: []index.Change{
					{Field: index.FieldDeathYear, To: 1938},
					{Field: index.FieldState, From: "TO_CONTROL", To: "NONCONTROLLED_PUBLIC"},
					{Field: index.FieldLicenses, From: licensed(), To: licensed("public")},
				},
			}, []string{"– → 1938", "waiting for a curator → opened by the rules", "the obituary", "due; author rule"}},
			{[]string{"decide", "state", "CONTROLLED_BLOCKED", "reason", "a court order"}, index.HistoryEntry{
				State: index.ControlledBlocked, Reason: "a court order",
				Changes: []index.Change{
					{Field: index.FieldState, From: "NONCONTROLLED_PUBLIC", To: "CONTROLLED_BLOCKED"},
					{Field: index.FieldLicenses, From: licensed("public"), To: licensed("onsite")},
				},
			}, []string{"mzk_dnnto, public → mzk_dnnto, onsite", "a court order", "the obituary"}},
		} {
			before := indextest.Get(t, ix, "uuid:confirm")
			v.save("/console/title?pid=uuid:confirm", step.form[0], step.form[1:]...).
				shows(200, append([]string{`id="history"`, "curator", "in the console"}, step.shown...)...)
			after := indextest.Get(t, ix, "uuid:confirm")

			added := slices.DeleteFunc(slices.Clone(after.History[len(before.History):]),
				func(entry index.HistoryEntry) bool {
					return entry.Source == index.SourceContract
				})
			step.want.Date = added[0].Date
			step.want.User = "curator"
			step.want.Source = index.SourceConsole
			ignored := cmpopts.IgnoreFields(step.want, "Action", "StateReason", "Decision")
			if diff := cmp.Diff([]index.HistoryEntry{step.want}, added, ignored); diff != "" {
				t.Fatal(diff)
			}
			if actions[added[0].Action] {
				t.Errorf("the action %q is not this edit's own", added[0].Action)
			}
			actions[added[0].Action] = true
			stateDate := map[bool]time.Time{true: before.StateDate,
				false: after.LastModified}[before.State == after.State]
			if !after.StateDate.Equal(stateDate) {
				t.Errorf("%v: the state is of %s, want %s", step.form, after.StateDate, stateDate)
			}
		}
	})
}

func TestQueueIsRightStraightAfterAnEdit(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stock()
		v := s.visitAs(account.Curator)
		queue := func(confirm, research int, titles ...string) reply {
			t.Helper()
			return v.get("/console/queue").shows(200, append([]string{
				fmt.Sprint(">", confirm, "</strong>Only needs"), fmt.Sprint(">", research, "</strong>Needs research"),
			}, titles...)...)
		}
		const next = `id="next" HREF`
		first := queue(1, 2, "Válka s mloky", "Příští rok", "Díl první").link(`HREF class="clamp"`)

		// The title leaves the queue, and its page still leads on.
		confirmed := v.save(first, "inputs", "death", "1938").shows(200, "Opened by the rules")
		queue(0, 2, "Příští rok", "Díl první").lacks("Válka s mloky")
		v.get(confirmed.link(next)).shows(200, `class="work">Příští rok`)

		// A title that a colleague decides meanwhile is passed over.
		v.decide("uuid:next", "CONTROLLED_BLOCKED", "a court order").shows(200)
		queue(0, 1, "Díl první").lacks("Příští rok")
		v.get(v.get(first).link(next)).shows(200, `class="work">Sebrané spisy: Díl první`)

		v.save("/console/title?pid=uuid:old", "inputs", "corrected", s.yearsAgo(70)).shows(200)
		queue(0, 2, "Babička", "Díl první")
		v.get("/console/queue.csv").shows(200, "uuid:old", "uuid:part").lacks("uuid:confirm", "uuid:next")
		v.get("/").shows(200, ">2</strong>Waiting or in review")
	})
}

func TestQueuePagesReachEveryTitleOnce(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		titles := make([]*index.Title, 100)
		for i := range titles {
			titles[i] = &index.Title{PID: fmt.Sprint("uuid:", i), State: index.ToControl, IssuedYear: 1930 + i%3}
			if i < 30 {
				titles[i].State = index.ForReview
			}
		}
		indextest.Put(t, ix, titles...)
		v := newSite(t, ix).visitAs(account.Viewer)
		first := v.get("/console/queue")
		second := v.get(first.link(`HREF rel="next"`)).shows(200, "First page").lacks(`rel="next"`)
		for _, title := range titles {
			if n := strings.Count(first.html+second.html, `">`+title.PID+"</a>"); n != 1 {
				t.Errorf("%s is listed %d times", title.PID, n)
			}
		}
		v.get(first.link(`class="card closed" HREF`)).shows(200, "<tbody>", "Needs research", ">uuid:30<").
			lacks(">uuid:0<")
	})
}

var chartBar = regexp.MustCompile(`href="(/console/titles\?opens=\d+)" aria-label="(\d+): (\d+)"`)

// bars returns "years ahead:count" for each bar of a page's chart that is not empty. It checks every bar's link.
func (v *visitor) bars(path string) string {
	v.t.Helper()
	var bars []string
	for _, bar := range chartBar.FindAllStringSubmatch(v.get(path).html, -1) {
		if year, _ := strconv.Atoi(bar[2]); bar[3] == "0" {
			v.get(bar[1]).shows(200, "No title matches")
		} else {
			v.get(bar[1]).shows(200, "Found: "+bar[3]+"<")
			bars = append(bars, fmt.Sprint(year-v.Now().Year(), ":", bar[3]))
		}
	}
	return strings.Join(bars, " ")
}

func TestForecastAndChartAreRightStraightAfterAnEdit(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		// These have next year as their release year too, and do not open in it.
		issued := s.Now().Year() - 109
		indextest.Put(t, ix, &index.Title{PID: "uuid:map", Model: "map", IssuedYear: issued},
			&index.Title{PID: "uuid:series", IsHierarchical: true, IssuedYear: issued},
			&index.Title{PID: "uuid:blocked", State: index.ControlledBlocked, IssuedYear: issued})
		s.stock()
		v := s.visitAs(account.Curator)
		for _, step := range []struct {
			pid          string
			form         []string
			open, review int
			listed, bars string
		}{
			{"next", []string{"inputs", "note", "no input"}, 1, 0, "Příští rok", "1:1 19:1"},
			{"confirm", []string{"inputs", "death", s.yearsAgo(70)}, 2, 0, "Válka s mloky", "1:2"},
			{"old", []string{"inputs", "corrected", s.yearsAgo(105)}, 2, 0, "Válka s mloky", "1:2 5:1"},
			{"next", []string{"decide", "state", "CONTROLLED_PRIVATE", "reason", "heirs"}, 1, 1, "Příští rok",
				"1:1 5:1"},
			{"confirm", []string{"decide", "state", "CONTROLLED_BLOCKED", "reason", "heirs"}, 0, 1, "Příští rok",
				"5:1"},
		} {
			v.save("/console/title?pid=uuid:"+step.pid, step.form[0], step.form[1:]...).shows(200)
			forecast := v.get("/console/forecast").shows(200, fmt.Sprint(">", step.open, "</strong>Will open"),
				fmt.Sprint(">", step.review, "</strong>Will come up"), step.listed)
			if n := strings.Count(forecast.html, `<td class="main">`); n != step.open+step.review {
				t.Errorf("after editing %s, the forecast lists %d titles", step.pid, n)
			}
			v.get("/").shows(200, fmt.Sprint("Opening on 1 January ", s.Now().Year()+1, ": ", step.open, "<"))
			for _, path := range []string{"/", "/console/forecast"} {
				if got := v.bars(path); got != step.bars {
					t.Errorf("after editing %s, %s has the bars %q, want %q", step.pid, path, got, step.bars)
				}
			}
		}
	})
}
