package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"volno/index"
	"volno/workflow"
)

// Forecast is what one 1 January will change, if the titles stay as they are.
type Forecast struct {
	MadeAt time.Time `json:"made_at"`
	Year   int       `json:"year"`
	// Judged counts the titles that were looked at. An outlook leaves parents out.
	Judged int    `json:"judged"`
	Total  Counts `json:"total"`
	// ByLibrary counts a title under each library that holds it, or under "".
	ByLibrary []Subtotal `json:"by_library"`
	ByRule    []Subtotal `json:"by_rule"`
	// JoinQueue counts the titles that become old enough for a curator to research.
	JoinQueue int `json:"join_queue"`
	// Overdue counts those that the very next update opens or sends to review.
	Overdue int `json:"overdue"`
	// Coming has each later year in which something happens, in order.
	Coming []YearCounts `json:"coming_years"`
}

// Counts says how many titles open, and how many come up for review.
type Counts struct {
	Open   int `json:"open"`
	Review int `json:"review"`
}

// Subtotal is the counts of one library or rule.
type Subtotal struct {
	Name string `json:"name"`
	Counts
}

// YearCounts is the counts of one 1 January.
type YearCounts struct {
	Year int `json:"year"`
	Counts
}

// lastYear keeps a mistyped year from passing for a forecast in which nothing happens.
const lastYear = 9999

// MakeForecast judges every title for 1 January of year, and lists those that
// open, then those that come up for review. This year's are those that no update has dealt with yet.
func MakeForecast(ctx context.Context, ix index.Index, rules workflow.Rules, now time.Time, year int) (Forecast, []Item, error) {
	if year < now.Year() || year > lastYear {
		return Forecast{}, nil, fmt.Errorf("cannot forecast the year %d: choose one from %d to %d", year, now.Year(), lastYear)
	}
	var mu sync.Mutex
	var items []Item
	tally := newTally(rules, now, year)
	scan := index.Scan{Collection: index.Titles, View: index.RuleInputs, Parallel: true}
	err := ix.Scan(ctx, scan, func(page []index.Document) error {
		for _, doc := range page {
			title := doc.Title()
			decision := judge(rules, title, tally.situation)
			mu.Lock()
			if group := tally.add(title, decision); group != NoGroup {
				items = append(items, Item{title.PID, group})
			}
			mu.Unlock()
		}
		return nil
	})
	if err != nil {
		return Forecast{}, nil, fmt.Errorf("read titles: %w", err)
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.PID, b.PID)) })
	return tally.result(), items, nil
}

// tally adds titles up to a forecast.
type tally struct {
	rules             workflow.Rules
	situation         workflow.Situation
	forecast          Forecast
	byLibrary, byRule map[string]Counts
	byYear            map[int]Counts
}

func newTally(rules workflow.Rules, now time.Time, year int) *tally {
	return &tally{
		rules: rules, situation: workflow.At(now), forecast: Forecast{MadeAt: now.Truncate(time.Second), Year: year},
		byLibrary: map[string]Counts{}, byRule: map[string]Counts{}, byYear: map[int]Counts{},
	}
}

// add counts a title with this year's decision, and returns its group if the forecast lists it.
func (c *tally) add(t *index.Title, d workflow.Decision) Group {
	c.forecast.Judged++
	if c.joinsQueue(t, d) {
		c.forecast.JoinQueue++
	}
	group, year := inReleaseYear(c.rules, t, d, c.situation), d.Release.Year
	if group != NoGroup {
		c.byYear[year] = c.byYear[year].plus(group)
	} else if group, year = groupOf(d.From, d.To), c.situation.Year; group != NoGroup {
		c.forecast.Overdue++
	}
	if group == NoGroup || year != c.forecast.Year {
		return NoGroup
	}
	c.forecast.Total = c.forecast.Total.plus(group)
	c.byRule[string(d.Release.Rule)] = c.byRule[string(d.Release.Rule)].plus(group)
	libraries := slices.Compact(slices.Sorted(slices.Values(t.Libraries)))
	if len(libraries) == 0 {
		libraries = []string{""}
	}
	for _, library := range libraries {
		c.byLibrary[library] = c.byLibrary[library].plus(group)
	}
	return group
}

func (c *tally) joinsQueue(t *index.Title, d workflow.Decision) bool {
	year := c.forecast.Year
	if year == c.situation.Year {
		return d.IsTransition() && d.To == index.ToControl
	}
	return d.To == index.NoncontrolledPrivate && t.Damage == nil &&
		stateIn(year, c.rules, t, d, c.situation) == index.ToControl &&
		stateIn(year-1, c.rules, t, d, c.situation) != index.ToControl
}

func (c *tally) result() Forecast {
	forecast := c.forecast
	forecast.ByLibrary, forecast.ByRule, forecast.Coming = subtotals(c.byLibrary), subtotals(c.byRule), []YearCounts{}
	for _, year := range slices.Sorted(maps.Keys(c.byYear)) {
		forecast.Coming = append(forecast.Coming, YearCounts{year, c.byYear[year]})
	}
	return forecast
}

func subtotals(counts map[string]Counts) []Subtotal {
	list := []Subtotal{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, Subtotal{name, counts[name]})
	}
	return list
}

func (c Counts) plus(group Group) Counts {
	if group == Opens {
		c.Open++
	} else {
		c.Review++
	}
	return c
}

// inReleaseYear says what happens to a title when its release year comes, if that is still ahead.
func inReleaseYear(rules workflow.Rules, t *index.Title, d workflow.Decision, s workflow.Situation) Group {
	if d.Release.Year <= s.Year || t.Damage != nil {
		return NoGroup
	}
	return groupOf(d.To, stateIn(d.Release.Year, rules, t, d, s))
}

// stateIn judges another year, as if this year's decision had been written.
func stateIn(year int, rules workflow.Rules, t *index.Title, d workflow.Decision, s workflow.Situation) index.State {
	updated := *t
	updated.State, updated.ReleaseYear, s.Year = d.To, d.Release.Year, year
	state, _ := rules.NextState(&updated, d.Release, s)
	return state
}

func groupOf(from, to index.State) Group {
	switch {
	case from != to && to == index.NoncontrolledPublic:
		return Opens
	case from != to && to == index.ForReview:
		return ComesUpForReview
	default:
		return NoGroup
	}
}
