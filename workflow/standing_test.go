package workflow

import (
	"slices"
	"testing"
	"time"

	"volno/index"
)

// decided returns the title as petr's decision leaves it.
func decided(t *testing.T, book *title, state index.State, s Situation) *title {
	t.Helper()
	d := index.NewDraft(book, index.NewAction(index.SourceConsole, "petr", func() time.Time { return in(s.Year) }))
	if err := DefaultRules.Decide(d, state, "my research", s.People); err != nil {
		t.Fatal(err)
	}
	DefaultRules.Update(d, s)
	return d.Finish()
}

// story follows one title, by someone with the id a, through changes to its person.
type story struct {
	*testing.T
	book   *title
	person *index.PersonFacts
	Situation
}

func newStory(t *testing.T, book title) *story {
	book.RootTitle = "Root"
	if book.Catalogued == nil {
		book.Catalogued = people(`{"id":"a","year_birth":"1878"}`)
	}
	person := &index.PersonFacts{ID: "a"}
	return &story{t, &book, person, Situation{Year: 2027, People: records{"a": person}.find}}
}

func (s *story) decide(state index.State) { s.book = decided(s.T, s.book, state, s.Situation) }

// update runs the rules as a full update does, and checks the state and whether the title is open.
func (s *story) update(when string, want index.State) {
	s.Helper()
	if d := DefaultRules.Screen(s.book.Inputs(), s.Situation); d.MayChange() {
		s.book = updated(s.book, nil, s.Situation, in(s.Year))
	}
	if s.book.State != want || s.book.IsPublic() != (want.License() == index.LicensePublic) {
		s.Fatalf("%s: got %s %v (%s), want %s", when, s.book.State, s.book.AssignedLicenses, s.book.StateReason, want)
	}
}

func (s *story) wantDecider(user, reason string) {
	s.Helper()
	if s.book.StateUser != user || s.book.StateReason != reason {
		s.Errorf("the state is by %s, for %q", s.book.StateUser, s.book.StateReason)
	}
}

func TestNewEvidenceSendsAnOpeningToReviewOnce(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930})
	s.decide(index.ControlledPublic)
	s.person.DeathYear = 1956
	s.update("a death that does not protect", index.ControlledPublic)
	s.person.DeathYear = 1961
	s.update("a death that protects", index.ForReview)
	s.wantDecider(index.UpdaterUser, "protected by a year that the curator did not have; "+
		"presumed rule, release year 2040 (issued 1930 + 110, firm 1961 + 71)")
	wantLicenses(t, "in review", s.book, "onsite")

	s.person.DeathYear = 1951
	s.update("the death was corrected", index.ControlledPublic)
	s.wantDecider("petr", "my research")

	s.person.DeathYear = 1961
	s.update("and corrected again", index.ForReview)
	s.decide(index.ControlledPublic)
	s.update("the curator has the year", index.ControlledPublic)
	s.person.DeathYear = 1962
	s.update("a later one still", index.ForReview)
	s.Year = 2033
	s.update("the term is over", index.ControlledPublic)
}

func TestWhatADecisionFromKAPPIsTakenToHaveKnown(t *testing.T) {
	for name, c := range map[string]struct {
		title title
		want  index.State
	}{
		"the title's own record": {title{Catalogued: died(1970, ""), ReleaseYear: 2040},
			index.ControlledPublic},
		"a death in KAPP's release year": {title{DeathYear: 1970, ReleaseYear: 2040}, index.ControlledPublic},
		"a death in 0.1.0's":             {title{DeathYear: 1970, ReleaseYear: 2041}, index.ControlledPublic},
		"a death that changed the rule": {title{DeathYear: 1960, CorrectedYear: 1990, ReleaseYear: 2041},
			index.ControlledPublic},
		"not a death entered since":       {title{DeathYear: 1960, ReleaseYear: 2040}, index.ForReview},
		"not one with no release year":    {title{DeathYear: 1960}, index.ForReview},
		"an official work, whoever wrote": {title{DeathYear: 1960, IsOfficial: true}, index.ControlledPublic},
	} {
		c.title.IssuedYear = 1930
		c.title.State = index.ControlledPublic
		c.title.AssignedLicenses = texts("public")
		s := newStory(t, c.title)
		s.update(name, c.want)
		s.update(name+", the next night", c.want)
	}
}

func TestAnAnswerGivenInKAPPStands(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930, State: index.ControlledPublic, AssignedLicenses: texts("public")})
	s.person.DeathYear = 1961
	s.update("a death in the person's record", index.ForReview)

	s.book.State = index.ControlledPublic
	s.book.AssignedLicenses = texts("public")
	s.book.History = append(s.book.History, index.HistoryEntry{State: index.ControlledPublic, User: "petr"})
	s.update("opened again in KAPP", index.ControlledPublic)
	if len(s.book.Labels) > 0 {
		t.Errorf("the labels are %q", s.book.Labels)
	}
}

func TestACorrectionOfTheRecordIsNewToAnOlderDecision(t *testing.T) {
	book := &title{Version: 1, IssuedYear: 1930, State: index.ControlledPublic, Catalogued: died(1916, "")}
	d := draft(book, testNow)
	d.Catalogued = died(1961, "")
	if to := DefaultRules.JudgeDraft(d, Situation{Year: 2027}).To; to != index.ForReview {
		t.Errorf("in the write that corrects it: %s", to)
	}
	if to := DefaultRules.Judge(d.Finish(), Situation{Year: 2027}).To; to != index.ForReview {
		t.Errorf("afterwards: %s", to)
	}
}

func TestAReviewEndsWhenTheTitleIsNotDueAfterAll(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930, DeathYear: 1965})
	s.decide(index.ControlledUnknown)
	s.book.DeathYear = 1905
	s.update("a slip", index.ForReview)
	s.book.DeathYear = 1965
	s.update("the slip is mended", index.ControlledUnknown)
	s.wantDecider("petr", "my research")
	s.Year = 2036
	s.update("due", index.ForReview)

	for user, want := range map[string]index.State{
		index.UpdaterUser: index.ControlledPrivate, "jana": index.ForReview,
	} {
		s = newStory(t, title{IssuedYear: 1930, DeathYear: 1965, State: index.ForReview, History: []index.HistoryEntry{
			{Date: in(2020), State: index.ControlledPrivate, User: "petr", Reason: "my research"},
			{Date: in(2026), State: index.ForReview, User: user},
		}})
		s.update("an older review by "+user, want)
	}
}

func TestABlockSetsADecisionAside(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930})
	s.decide(index.ControlledWithoutRights)
	s.person.BlockedBy = "jana"
	s.update("blocked", index.ControlledBlocked)
	if last := s.book.History[len(s.book.History)-1]; s.book.StateUser != "jana" || last.User != "jana" ||
		!slices.Equal(s.book.Labels, texts(BlockLabel)) {
		t.Errorf("got %+v", s.book)
	}

	people := s.People
	s.People = nil
	s.update("the person's record is missing", index.ControlledBlocked)
	s.People = people
	s.person.BlockedBy = ""
	s.person.IsEdited = true
	s.update("KAPP saved the record without its labels", index.ControlledBlocked)
	s.Unblocking = texts("a")
	s.update("lifted", index.ControlledWithoutRights)
	s.wantDecider("petr", "my research")
}

func TestACuratorDecidesATitleOfABlockedPerson(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930})
	s.person.BlockedBy = "jana"
	s.update("blocked", index.ControlledBlocked)
	s.decide(index.ControlledPublic)
	s.update("the heirs agree to this one", index.ControlledPublic)
	s.Blocking = texts("a")
	s.update("blocked once more", index.ControlledBlocked)

	s.Blocking = nil
	s.decide(index.ControlledBlocked)
	s.person.BlockedBy = ""
	s.update("a block by hand outlasts the person's", index.ControlledBlocked)
}

func TestHandBack(t *testing.T) {
	for _, c := range []struct {
		title    title
		want     index.State
		licenses []string
	}{
		{title{State: index.ControlledBlocked, IssuedYear: 1900}, index.NoncontrolledPublic, texts("public")},
		{title{State: index.ControlledPublic, IssuedYear: 1930, AssignedLicenses: texts("public")},
			index.ToControl, texts("onsite")},
		{title{State: index.ParentControlled, IssuedYear: 1900}, index.ParentClosed, nil},
	} {
		d := draft(&c.title, testNow)
		if err := DefaultRules.HandBack(d, nil); err != nil {
			t.Fatal(err)
		}
		DefaultRules.Update(d, At(testNow, nil))
		got := d.Finish()
		change, _ := got.History[0].Change(index.FieldState)
		if len(got.History) != 1 || change.From != string(c.title.State) || change.To != string(c.want) {
			t.Errorf("%s: the history is %+v", c.title.State, got.History)
		}
		wantLicenses(t, string(c.title.State), got, c.licenses...)
	}
}

func TestWhichOpeningsAreEarly(t *testing.T) {
	const noYear = "presumed rule, no release year: the year of issue is unknown"
	const notDue = "not due; presumed rule, release year 2100 (issued 1990 + 110)"
	for name, c := range map[string]struct {
		title title
		want  bool
	}{
		"1 January":          {title{State: index.NoncontrolledPrivate, ReleaseYear: 2027}, false},
		"a new title":        {title{}, false},
		"a year ahead":       {title{State: index.NoncontrolledPrivate, ReleaseYear: 2028}, true},
		"a review":           {title{State: index.ControlledPrivate, ReleaseYear: 2028}, true},
		"it had no year":     {title{State: index.ToControl, StateReason: noYear}, true},
		"it lost its year":   {title{State: index.NoncontrolledPrivate, StateReason: notDue}, true},
		"KAPP gave it none":  {title{State: index.ToControl}, false},
		"open already":       {title{State: index.NoncontrolledPublic, ReleaseYear: 2028}, false},
		"a closing, for now": {title{State: index.ControlledPublic, ReleaseYear: 2060, DeathYear: 1970}, false},
	} {
		c.title.IssuedYear = 1900
		if got := DefaultRules.Judge(&c.title, Situation{Year: 2027}).IsEarly(&c.title, 2027); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAReviewThatEndsWithTheTermIsNotEarly(t *testing.T) {
	s := newStory(t, title{IssuedYear: 1930})
	s.decide(index.ControlledPublic)
	s.person.DeathYear = 1961
	s.update("a death that protects", index.ForReview)
	shorter := DefaultRules
	shorter.AuthorDeadEnoughYear = 50
	if !shorter.Judge(s.book, s.Situation).IsEarly(s.book, s.Year) {
		t.Error("a shorter term opens it unchecked")
	}
	s.Year = 2032
	if d := DefaultRules.Judge(s.book, s.Situation); d.To != index.ControlledPublic || d.IsEarly(s.book, s.Year) {
		t.Errorf("on 1 January: %s, early %v", d.To, d.IsEarly(s.book, s.Year))
	}
}
