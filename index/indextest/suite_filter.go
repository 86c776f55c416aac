package indextest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"volno/index"
)

var (
	someStates   = []index.State{index.Imported, index.ToControl, index.NoncontrolledPublic, index.ParentClosed, "PARENT_ODD"}
	someModels   = []string{index.Monograph, index.Periodical, "map"}
	someRoots    = []string{"uuid:000", "uuid:001", "uuid:x"}
	someNames    = []string{"mzk", "nkp", "MZK"}
	someYears    = []int{0, 2030, 2031}
	someInstants = []time.Time{{}, time.UnixMilli(1.7e12), time.UnixMilli(1.7e12 + 1), time.UnixMilli(1.8e12)}
)

func subset[T comparable](values []T) *rapid.Generator[[]T] {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(values), 0, 2, rapid.ID)
}

func orZero[T any](values ...T) *rapid.Generator[T] {
	return rapid.SampledFrom(append(make([]T, 1), values...))
}

func anyTitle(t *rapid.T) *index.Title {
	return &index.Title{
		State: orZero(someStates...).Draw(t, "state"), Model: orZero(someModels...).Draw(t, "model"),
		RootPID: orZero(someRoots...).Draw(t, "root"), Title: orZero("kniha", "atlas").Draw(t, "title"),
		StateReason:    orZero(index.WithdrawnMark+"2031", "not "+index.WithdrawnMark).Draw(t, "reason"),
		IsHierarchical: orZero(false, false, true).Draw(t, "set"), ReleaseYear: rapid.SampledFrom(someYears).Draw(t, "year"),
		Libraries: subset(someNames).Draw(t, "libraries"), Labels: subset(someNames).Draw(t, "labels"),
		AssignedLicenses: subset(someNames).Draw(t, "licenses"), StateDate: rapid.SampledFrom(someInstants).Draw(t, "date"),
	}
}

// anyFilter sets up to three conditions, so that it often selects something.
func anyFilter(t *rapid.T) (f index.Filter) {
	instant := func() time.Time {
		return rapid.SampledFrom(someInstants[1:]).Draw(t, "instant").Add(orZero(time.Microsecond).Draw(t, "past"))
	}
	conditions := []func(f *index.Filter){
		func(f *index.Filter) { f.States = subset(someStates).Draw(t, "states") },
		func(f *index.Filter) { f.NotStates = subset(someStates).Draw(t, "not states") },
		func(f *index.Filter) { f.Models = subset(someModels).Draw(t, "models") },
		func(f *index.Filter) { f.Licenses = subset(someNames).Draw(t, "licenses") },
		func(f *index.Filter) { f.NotModels = subset(someModels).Draw(t, "not models") },
		func(f *index.Filter) { f.Withdrawn = true },
		func(f *index.Filter) { f.Library = orZero(someNames...).Draw(t, "library") },
		func(f *index.Filter) { f.Label = orZero(someNames...).Draw(t, "label") },
		func(f *index.Filter) { f.ReleaseYear = rapid.SampledFrom(someYears).Draw(t, "year") },
		func(f *index.Filter) { f.ChangedFrom = instant() },
		func(f *index.Filter) { f.ChangedTo = instant() },
		func(f *index.Filter) { f.NoParents = true },
		func(f *index.Filter) { f.Words = "kniha" },
		func(f *index.Filter) { f.RootPIDs = subset(someRoots).Draw(t, "roots") },
	}
	for range rapid.IntRange(0, 3).Draw(t, "conditions") {
		conditions[rapid.IntRange(0, len(conditions)-1).Draw(t, "condition")](&f)
	}
	f.AnyOf = make([]index.Filter, orZero(0, 1, 2).Draw(t, "alternatives"))
	for i := range f.AnyOf {
		for range 2 {
			conditions[rapid.IntRange(0, 5).Draw(t, "condition")](&f.AnyOf[i])
		}
	}
	if rapid.IntRange(0, 2).Draw(t, "family") == 2 {
		f.Family = new(index.Family)
		for _, half := range []*index.Filter{&f.Family.Self, &f.Family.Self, &f.Family.Part, &f.Family.Part} {
			conditions[rapid.IntRange(0, len(conditions)-4).Draw(t, "condition")](half)
		}
	}
	return f
}

// selects is the plain meaning of a filter, which the stores are compared with.
func selects(f index.Filter, t *index.Title) bool {
	for _, holds := range []bool{
		f.Words == "" || f.Words == t.Title,
		!slices.Contains(f.NotModels, t.Model),
		!f.Withdrawn || t.IsWithdrawn(),
		len(f.RootPIDs) == 0 || slices.Contains(f.RootPIDs, t.RootPID),
		len(f.Models) == 0 || slices.Contains(f.Models, t.Model),
		len(f.States) == 0 || slices.Contains(f.States, t.CurrentState()),
		!slices.Contains(f.NotStates, t.CurrentState()),
		f.Library == "" || slices.Contains(t.Libraries, f.Library),
		f.Label == "" || slices.Contains(t.Labels, f.Label),
		len(f.Licenses) == 0 || slices.ContainsFunc(t.AssignedLicenses, func(l string) bool { return slices.Contains(f.Licenses, l) }),
		f.ReleaseYear == 0 || f.ReleaseYear == t.ReleaseYear,
		f.ChangedFrom.IsZero() || !t.StateDate.Before(f.ChangedFrom),
		f.ChangedTo.IsZero() || !t.StateDate.IsZero() && !t.StateDate.After(f.ChangedTo),
		!f.NoParents || !t.IsParent(),
		len(f.AnyOf) == 0 || slices.ContainsFunc(f.AnyOf, func(one index.Filter) bool { return selects(one, t) }),
	} {
		if !holds {
			return false
		}
	}
	return true
}

func facetValues(t *index.Title, facet index.Facet) []string {
	values := map[index.Facet][]string{
		index.ByState: {string(t.CurrentState())}, index.ByLibrary: t.Libraries, index.ByLabel: t.Labels,
		index.ByReleaseYear: {strconv.Itoa(t.ReleaseYear)}, index.ByRoot: {t.RootPID},
	}[facet]
	return index.Without(index.Without(values, ""), "0")
}

func testFilters(t *testing.T, ix index.Index) {
	// The second round replaces most of the first, which must leave no trace.
	const kept = 100
	titles := make([]*index.Title, 300)
	for round := range 2 {
		for i := round * kept; i < len(titles); i++ {
			titles[i] = rapid.Custom(anyTitle).Example(round*len(titles) + i)
			titles[i].PID = fmt.Sprintf("uuid:%03d", i*7%len(titles))
			if i%2 == round { // a root that is stored before, with or after its part, or is the part
				titles[i].RootPID = fmt.Sprintf("uuid:%03d", i*13%len(titles))
			}
		}
		Put(t, ix, titles[round*kept:220]...)
		Put(t, ix, titles[220:]...)
	}
	slices.SortFunc(titles, func(a, b *index.Title) int { return strings.Compare(a.PID, b.PID) })

	rapid.Check(t, func(t *rapid.T) {
		search := index.Search{
			Filter: anyFilter(t), After: orZero("uuid:100", "uuid:29").Draw(t, "after"), Limit: orZero(1, 7, 400).Draw(t, "limit"), View: index.RuleInputs,
		}
		facet := rapid.SampledFrom([]index.Facet{index.ByState, index.ByLibrary, index.ByLabel, index.ByReleaseYear, index.ByRoot}).Draw(t, "facet")
		var wantPIDs []string
		wantTotal, wantCounts := 0, map[string]int{}
		family, roots := search.Filter.Family, map[string]bool{}
		for _, title := range titles {
			roots[title.RootPID] = roots[title.RootPID] || family != nil && selects(family.Part, title)
		}
		for _, title := range titles {
			if !selects(search.Filter, title) || family != nil && !selects(family.Self, title) && !roots[title.PID] {
				continue
			}
			if wantTotal++; title.PID > search.After && len(wantPIDs) < search.Limit {
				wantPIDs = append(wantPIDs, title.PID)
			}
			for _, value := range facetValues(title, facet) {
				wantCounts[value]++
			}
		}
		page, err := ix.Search(t.Context(), search)
		same(t, "error", err, nil)
		same(t, "page", pidsOf(page.Documents), wantPIDs)
		same(t, "total", page.Total, wantTotal)
		counts, err := ix.Count(t.Context(), search.Filter, facet)
		same(t, "error", err, nil)
		same(t, "counts", counts, wantCounts)
	})
}
