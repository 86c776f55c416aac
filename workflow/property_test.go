package workflow

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"volno/index"
)

var (
	anyYear   = rapid.OneOf(rapid.Just(0), rapid.IntRange(-5, 1100), rapid.IntRange(1880, 2030), rapid.IntRange(1900, 1980))
	sometimes = rapid.SampledFrom([]bool{false, false, false, false, true})
)

func drawTitle(t *rapid.T) *title {
	book := &title{
		Model:            rapid.SampledFrom(texts("", "monograph", "monographunit", "periodicalvolume", "periodical", "map")).Draw(t, "model"),
		State:            rapid.SampledFrom(append([]index.State{"", "LOST", "PARENT_LOST"}, index.States...)).Draw(t, "state"),
		RootTitle:        rapid.SampledFrom(texts("", "Root")).Draw(t, "root title"),
		IssuedYear:       anyYear.Draw(t, "issued"),
		CorrectedYear:    anyYear.Draw(t, "corrected"),
		DeathYear:        anyYear.Draw(t, "death"),
		ReleaseYear:      anyYear.Draw(t, "stored release year"),
		IsHierarchical:   sometimes.Draw(t, "set"),
		IsOfficial:       sometimes.Draw(t, "official"),
		IsAnonymous:      sometimes.Draw(t, "anonymous"),
		AuthorsKramerius: died(anyYear.Draw(t, "catalogued"), `"aut"`),
		AssignedLicenses: rapid.SliceOfDistinct(rapid.SampledFrom(texts("public", "onsite", "dnnto")), rapid.ID).Draw(t, "licences"),
		Libraries:        texts("mzk"),
		Identifiers:      map[string][]string{"ccnb": {rapid.SampledFrom(texts("cnb1", "cnb2")).Draw(t, "ccnb")}},
	}
	if !sometimes.Draw(t, "no state date") {
		book.StateDate = in(rapid.IntRange(2015, 2027).Draw(t, "decided"))
	}
	return book
}

func drawRules(t *rapid.T) Rules {
	if sometimes.Draw(t, "other terms") {
		term := rapid.IntRange(1, 150)
		return Rules{term.Draw(t, "public"), term.Draw(t, "onsite"), term.Draw(t, "dead")}
	}
	return DefaultRules
}

func drawSituation(t *rapid.T) Situation {
	return Situation{
		Year:        rapid.IntRange(2027, 2100).Draw(t, "year"),
		PartWaiting: rapid.Bool().Draw(t, "part waiting"),
		Contracts:   NewContracts([]index.Contract{{CCNB: texts("cnb1"), Licenses: texts("mzk_open")}}),
	}
}

// afterOneRun checks a property of any title before and after one run.
func afterOneRun(t *testing.T, check func(t *rapid.T, rules Rules, s Situation, before, after *title)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 30 { // a run is cheap, and the table has many corners
			rules, s, before := drawRules(t), drawSituation(t), drawTitle(t)
			after := before.Clone()
			decision := rules.Judge(after, s)
			decision.Apply(after, UpdaterUser, in(s.Year))
			if changed := len(index.Diff(before, after)) > 0; changed != decision.Changes() {
				t.Fatalf("Changes is %v, but the diff is %v", decision.Changes(), index.Diff(before, after))
			}
			check(t, rules, s, before, after)
		}
	})
}

func TestSecondRunChangesNothing(t *testing.T) {
	afterOneRun(t, func(t *rapid.T, rules Rules, s Situation, _, after *title) {
		if again := rules.Judge(after, s); again.Changes() {
			t.Fatalf("the second run wants %+v", again)
		}
	})
}

func TestNothingOpensBeforeItsReleaseYear(t *testing.T) {
	afterOneRun(t, func(t *rapid.T, rules Rules, s Situation, before, after *title) {
		gained := slices.Contains(after.AssignedLicenses, "public") && !slices.Contains(before.AssignedLicenses, "public")
		if !gained && after.State != index.NoncontrolledPublic {
			return
		}
		if after.ReleaseYear == 0 || after.ReleaseYear > s.Year {
			t.Fatalf("open in %d with the release year %d", s.Year, after.ReleaseYear)
		}
		people, _ := after.Contributors()
		lastDeath := max(known(after.DeathYear), people[0].DeathYear)
		if official := after.IsOfficial && after.Model != "periodicalvolume"; !official && s.Year <= lastDeath+rules.AuthorDeadEnoughYear {
			t.Fatalf("open in %d after a death in %d", s.Year, lastDeath)
		}
	})
}

func TestNoDecisionBecomesAnAutomaticState(t *testing.T) {
	afterOneRun(t, func(t *rapid.T, _ Rules, _ Situation, before, after *title) {
		if state := before.CurrentState(); IsAutomatic(state) || state == index.ParentOpen || state == index.ParentClosed {
			return
		}
		if after.State != before.State && after.State != index.ForReview {
			t.Fatalf("%s became %s", before.State, after.State)
		}
		if !slices.Equal(index.Without(after.AssignedLicenses, "mzk_open"), before.AssignedLicenses) {
			t.Fatalf("the licences %v became %v", before.AssignedLicenses, after.AssignedLicenses)
		}
	})
}

func TestCuratorIsAskedAtMostOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		book, state := drawTitle(t), rapid.SampledFrom(CuratorStates).Draw(t, "decision")
		err := DefaultRules.Decide(book, state, "curator", "research", in(2027))
		if book.IsParent() != errors.Is(err, ErrParent) {
			t.Fatalf("parent: %v, error: %v", book.IsParent(), err)
		}
		if err != nil {
			return
		}
		asked := 0
		for year := 2027; year < 2200; year++ {
			DefaultRules.Judge(book, Situation{Year: year}).Apply(book, UpdaterUser, in(year))
			if book.State == index.ForReview {
				if asked++; asked > 1 || year != book.ReleaseYear {
					t.Fatalf("asked for the %d. time in %d, with the release year %d", asked, year, book.ReleaseYear)
				}
				_ = DefaultRules.Decide(book, state, "curator", "still so", in(year))
			}
		}
	})
}
