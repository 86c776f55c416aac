package solr_test

import (
	"bytes"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
	"volno/updater"
	"volno/workflow"
)

// firstRelease holds the configsets of 0.1.0, and the titles that its binary wrote to them in January 2027.
const firstRelease = "testdata/0.1.0"

func firstConfigsets(t *testing.T) solrtest.Configsets {
	sets, err := solrtest.ReadConfigsets(firstRelease)
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

func TestConformanceOnSchemasOfFirstRelease(t *testing.T) {
	conforms(t, firstConfigsets(t), solr.Options{})
}

// firstCores returns cores as 0.1.0 left them, and their documents.
func firstCores(t *testing.T) (*solrtest.Cores, []byte) {
	cores := solrtest.NewWith(t, firstConfigsets(t))
	lines, err := os.ReadFile(firstRelease + "/titles.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	cores.Post(t, index.Titles, "["+string(bytes.ReplaceAll(bytes.TrimSpace(lines), []byte("\n"), []byte(",")))+"]")
	return cores, lines
}

// storedYears reads release_year as KAPP's pages do.
func storedYears(t *testing.T, cores *solrtest.Cores) map[string]int {
	response, err := http.Get(cores.URL + "/" + cores.Prefix + "titles/select?q=release_year:*&rows=100")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var reply struct {
		Response struct {
			Docs []struct {
				PID  string `json:"pid"`
				Year int    `json:"release_year"`
			} `json:"docs"`
		} `json:"response"`
	}
	if err := json.UnmarshalRead(response.Body, &reply); err != nil {
		t.Fatal(err)
	}
	years := map[string]int{}
	for _, doc := range reply.Response.Docs {
		years[doc.PID] = doc.Year
	}
	return years
}

// updateIn runs a full update that allows no early opening, and returns the new states.
func updateIn(t *testing.T, ix index.Index, year int, rules workflow.Rules) (map[string]index.State, error) {
	now := func() time.Time { return time.Date(year, time.June, 1, 0, 0, 0, 0, time.UTC) }
	before := map[string]index.State{}
	for _, title := range indextest.All(t, ix) {
		before[title.PID] = title.State
	}
	u := updater.Updater{Index: ix, Rules: rules, Now: now, Log: slog.New(slog.DiscardHandler)}
	_, err := u.FullUpdate(t.Context(), updater.FullOptions{})
	changed := map[string]index.State{}
	for _, title := range indextest.All(t, ix) {
		if title.State != before[title.PID] {
			changed[title.PID] = title.State
		}
	}
	return changed, err
}

func TestTitlesOfFirstReleaseOpenWhole(t *testing.T) {
	cores, lines := firstCores(t)
	for line := range bytes.Lines(lines) {
		var want, got map[string]any
		err := json.Unmarshal(line, &want)
		record := indextest.GetRecord(t, cores.Index, want["pid"].(string))
		err = errors.Join(err, json.Unmarshal(document.SolrTitles.Encode(record).Append(nil), &got))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v (-stored +read):\n%s", err, diff)
		}
	}
}

func TestFullUpdateCorrectsTheYearsOfFirstRelease(t *testing.T) {
	for year, want := range map[int]map[string]index.State{
		2027: {"died-1957": index.NoncontrolledPrivate},
		2028: {
			"died-1957": index.NoncontrolledPublic, "presumed-2028": index.NoncontrolledPublic,
			"anonymous-2028": index.NoncontrolledPublic, "kept-closed-until-2028": index.ForReview,
		},
	} {
		cores, _ := firstCores(t)
		wantYears := storedYears(t, cores)
		for pid := range wantYears {
			wantYears[pid]--
		}
		for range 2 {
			changed, err := updateIn(t, cores.Index, year, workflow.DefaultRules)
			if err != nil || !maps.Equal(changed, want) {
				t.Errorf("%d: the new states are %v: %v", year, changed, err)
			}
			if diff := cmp.Diff(wantYears, storedYears(t, cores)); diff != "" {
				t.Errorf("%d: release_year (-want +got):\n%s", year, diff)
			}
			want = nil
		}
	}
}

func TestBrakeHoldsATermThatIsOneTooShortBeforeAndAfterTheUpgrade(t *testing.T) {
	cores, _ := firstCores(t)
	short := workflow.DefaultRules
	short.AuthorDeadEnoughYear--
	short.PublicYear--
	for _, when := range []string{"before", "after"} {
		changed, err := updateIn(t, cores.Index, 2027, short)
		opened := slices.Contains(slices.Collect(maps.Values(changed)), index.NoncontrolledPublic)
		if !errors.Is(err, updater.ErrOpeningsHeld) || opened {
			t.Errorf("%s: the new states are %v: %v", when, changed, err)
		}
		if _, err := updateIn(t, cores.Index, 2027, workflow.DefaultRules); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSolrHoldsTheLastClosedYear(t *testing.T) {
	for _, sets := range []solrtest.Configsets{solrtest.KAPP(t), lean(t)} {
		cores := solrtest.NewWith(t, sets)
		ix := cores.Index
		cores.Post(t, index.Titles, `[{"pid":"kapp","release_year":2026},{"pid":"none","release_year":0}]`)
		indextest.PutJSON(t, ix, index.Titles,
			`{"pid":"imported","release_year":2027}`, `{"pid":"quoted","release_year":"2028"}`)
		want := map[string]int{"kapp": 2026, "none": 0, "imported": 2026, "quoted": 2027}
		if got := storedYears(t, cores); !maps.Equal(got, want) {
			t.Errorf("Solr holds %v", got)
		}

		exported := document.Titles.Encode(indextest.GetRecord(t, ix, "kapp")).Get("release_year")
		count, countErr := ix.Count(t.Context(), index.Filter{ReleaseFrom: 2027, ReleaseTo: 2027})
		counts, err := ix.CountBy(t.Context(), index.Filter{ReleaseTo: 2030}, index.ByReleaseYear)
		if string(exported) != "2027" || count != 2 || !maps.Equal(counts, map[string]int{"2027": 2, "2028": 1}) {
			t.Errorf("exported %s, counted %d and %v: %v", exported, count, counts, errors.Join(countErr, err))
		}
	}
}
