package lastauthor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"volno/catalogue/dates"
	"volno/catalogue/names"
	"volno/index"
	"volno/people"
	"volno/workflow"
)

// What the tool leaves on a title, as KAPP spells it.
const (
	User            = "LastAuthorUpdater"
	ModifiedLabel   = "author_modified"
	UnreadableLabel = "Last author parsing issue"
	DifferingLabel  = "Differing author death year"
)

// errCellAdded means that a cell was added after the authors were searched.
var errCellAdded = errors.New("its last_author_excel changed during the run: run it again")

// outcome is what came of one title's cells.
type outcome struct {
	isChanged, isUnreadable, isDiffering, isMended bool
	// deathYear is the one that was set, if any.
	deathYear  int
	newAuthors []*index.Person
	notes      []string
}

// titleEdit writes into one title what its cells say.
type titleEdit struct {
	*run
	outcome
	t       *index.Draft
	stored  *index.Title
	persons *people.Batch

	mentions     []mention
	contributors []contributor
	// named holds the ids of the contributors whom the cells name.
	named []string
	// isUnsettled says that a name has no contributor or contradicts their years, or that there may be others.
	isUnsettled bool
}

// contributor is one of the title's, with the years that the rules have for them.
type contributor struct {
	index.Contributor
	credit index.Credit
	life   workflow.Life
}

func nameOf(c index.Contributor) names.Name { return names.Parse(people.NameOf(&c)) }

func (c *contributor) years() dates.Life {
	years := dates.Life{Birth: c.life.Birth.Year, Death: c.life.Death.Year}
	if years.Death == 0 {
		years.Alive = c.life.Alive.Year
	}
	return years
}

// apply changes nothing when it is repeated.
func (r *run) apply(t *index.Draft, readings []reading, persons *people.Batch) (outcome, error) {
	if _, err := t.Contributors(); err != nil {
		return outcome{}, err
	}
	e := &titleEdit{run: r, t: t, stored: t.Recorded(), persons: persons}
	e.refresh()
	for _, reading := range readings {
		if err := e.accept(reading); err != nil {
			return outcome{}, err
		}
	}
	e.mendCopies()
	e.placeAll()
	e.markLast()
	e.settle()

	if !slices.EqualFunc(t.Curated, e.stored.Curated, index.Contributor.Equal) {
		t.Labels = index.With(t.Labels, ModifiedLabel)
		e.isChanged = true
	}
	if e.isUnreadable {
		t.SetLabel(UnreadableLabel, true)
	}
	if e.isDiffering {
		t.SetLabel(DifferingLabel, true)
	}
	if e.isChanged = e.isChanged || e.deathYear != 0 || len(t.Labels) > len(e.stored.Labels); e.isChanged {
		t.ModifiedBy = index.With(t.ModifiedBy, User)
	}
	return e.outcome, nil
}

// refresh follows a change of the entries.
func (e *titleEdit) refresh() { e.contributors = e.contributorsOf(e.t.Title) }

func (e *titleEdit) contributorsOf(t *index.Title) []contributor {
	e.persons.Link(t)
	entries, _ := t.Contributors() // apply has checked them
	credits, _ := t.Credits()
	all := make([]contributor, len(entries))
	for i := range entries {
		all[i] = contributor{entries[i], credits[i], e.Updater.Rules.Life(&credits[i], e.issued(), e.persons.Facts)}
	}
	return all
}

func (e *titleEdit) issued() int { return workflow.Issued(e.t.IssuedYear, e.t.CorrectedYear) }

// contributor returns the one with an id, or nil.
func (e *titleEdit) contributor(id string) *contributor {
	for i := range e.contributors {
		if e.contributors[i].ID == id {
			return &e.contributors[i]
		}
	}
	return nil
}

func (e *titleEdit) note(subject, format string, args ...any) {
	if e.Verbose {
		e.notes = index.With(e.notes, subject+": "+fmt.Sprintf(format, args...))
	}
}

// accept takes the mentions of a cell, unless one of them makes no sense.
func (e *titleEdit) accept(r reading) error {
	for _, m := range r.mentions {
		author, isWanted := e.directory.find(m)
		switch {
		case !isWanted:
			return errCellAdded
		case m.AuthorityID != "":
			r.err = cmp.Or(r.err, e.checkID(m))
		case m.IsDoubtful && !author.isFound() && !e.findOwn(m).isFound():
			r.err = fmt.Errorf("nobody is called %.60q", m.Full())
		}
	}
	if r.err != nil {
		e.isUnreadable = true
		e.note(fmt.Sprintf("%.80q", r.text), "cannot be read: %v", r.err)
	} else {
		e.mentions = append(e.mentions, r.mentions...)
	}
	e.isUnsettled = e.isUnsettled || e.isUnreadable || r.isIncomplete
	return nil
}

// markLast marks whoever died last. A mark that is there stays, unless someone is known to have outlived that person.
func (e *titleEdit) markLast() {
	if len(e.named) == 0 {
		return
	}
	last := e.contributor(slices.MaxFunc(e.named, func(idA, idB string) int {
		a := e.contributor(idA).life
		b := e.contributor(idB).life
		return cmp.Or(cmp.Compare(a.Death.Year, b.Death.Year), cmp.Compare(a.Birth.Year, b.Birth.Year))
	}))
	for i, c := range e.contributors[:len(e.t.Curated)] {
		if death := c.life.Death.Year; c.IsLast && !c.Removed && (death == 0 || death >= last.life.Death.Year) {
			last = &e.contributors[i]
			break
		}
	}
	for i := range e.t.Curated {
		e.t.Curated[i].IsLast = &e.contributors[i] == last
	}
}

// settle sets last_year_death if every name has a firm death, or compares it with the cells.
func (e *titleEdit) settle() {
	latest := 0
	isSettled := !e.isUnsettled && len(e.named) > 0
	for _, id := range e.named {
		death := e.contributor(id).life.Death.Year
		latest = max(latest, death)
		isSettled = isSettled && death != 0
	}
	if e.t.DeathYear != 0 {
		for _, m := range e.mentions {
			latest = max(latest, m.Life.Death)
		}
		e.isDiffering = e.isDiffering || latest > e.t.DeathYear || isSettled && latest != e.t.DeathYear
		return
	}
	youngest := 0
	for _, c := range e.contributors {
		if workflow.MayHoldRights(&c.credit) {
			youngest = max(youngest, c.life.Birth.Year)
			// A last death would end the wait for this guess, which whoever wrote the cell did not have.
			isSettled = isSettled && c.life.NamesakeDeath <= latest
		}
	}
	switch maySet, cleared := e.pastYears(); {
	case !maySet || isSettled && slices.Contains(cleared, latest):
		e.note("last_year_death", "is not set again, since a curator seems to have cleared it")
	case !isSettled:
		e.t.Reason = index.ReasonNoLastDeath.String()
	case workflow.IsSlip(latest, youngest) || latest > e.Updater.Now().Year():
		e.t.Reason = index.ReasonNoLastDeath.String()
		e.note("last_year_death", "%d cannot be the last death on this title", latest)
	default:
		e.t.DeathYear = latest
		e.deathYear = latest
	}
}
