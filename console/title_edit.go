package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/workflow"
)

// entriesField holds how many entries of the history a title's page showed.
const entriesField = "entries"

// storedInputs are the values of a title's forms. The last is never shown, but a change to it makes them stale.
func storedInputs(t *index.Title) url.Values {
	ticked := map[bool]string{true: "on"}
	return url.Values{
		"death": {yearText(t.DeathYear)}, "corrected": {yearText(t.CorrectedYear)},
		"anonymous": {ticked[t.IsAnonymous]}, "pseudonymous": {ticked[t.IsPseudonymous]},
		"collective": {ticked[t.IsCollective]}, "official": {ticked[t.IsOfficial]},
		"rest": {fmt.Sprint(t.State, t.Curated, t.Notes)},
	}
}

// isStale reports whether a title has changed in anything that its page showed.
// A new release year or label does not count.
func isStale(f *form, t *index.Title) bool {
	return f.Get(entriesField) != strconv.Itoa(len(t.History)) || len(f.changedSince(storedInputs(t))) > 0
}

func (c *console) editTitle(r *request, s Services) error {
	f := r.typed()
	if !f.Has(wasField) {
		return errBadForm
	}
	edit := curate.Edit{PID: r.Form.Get("pid"), Expect: func(t *index.Title) error {
		if isStale(f, t) {
			return index.ErrConflict
		}
		return nil
	}}
	switch f.Get(formField) {
	case "inputs":
		r.readInputs(f, &edit, c.Now().Year())
	case "confirm":
		edit.DeathYear = r.whole(f, "confirmed")
		edit.Confirms = true
		edit.Reason = index.ReasonConfirmed.String()
	case "decide":
		r.readDecision(f, &edit)
	default:
		r.readContributor(f, &edit)
	}
	again := func(cause error) error {
		if cause != nil && !errors.Is(cause, index.ErrConflict) {
			r.reject(f, "title", r.sentence(i18n.MessageOf(cause)))
		}
		return c.showTitle(r, s, f)
	}
	if len(f.Mistakes) > 0 {
		return again(nil)
	}
	return c.carryOut(r, s, change{
		heading: r.T("Save the title"), run: editing(r, edit), again: again, next: r.ownTitle(),
	})
}

// editing returns the run of a change to some titles.
func editing(r *request, edits ...curate.Edit) func(*curate.Service, index.Action) (curate.Outcome, error) {
	return func(service *curate.Service, action index.Action) (curate.Outcome, error) {
		results, err := service.Edit(r.Context(), action, edits)
		if len(edits) == 1 && len(results) > 0 && errors.Is(results[0].Err, index.ErrNotFound) {
			err = index.ErrNotFound
		}
		return service.OutcomeOf(action, results), err
	}
}

// titleForm makes a title's forms ready to be shown, and returns the entries that came after they last were.
func (r *request) titleForm(f *form, t *index.Title) (since []index.HistoryEntry) {
	isConflict := f.isPosted && isStale(f, t)
	if seen, err := strconv.Atoi(f.Get(entriesField)); isConflict && err == nil && seen >= 0 && seen <= len(t.History) {
		since = t.History[seen:]
	}
	stored := storedInputs(t)
	if f.Get(formField) != "inputs" {
		f.isPosted = false // another form holds none of the inputs
	} else {
		r.refuseIfStale(f, stored)
	}
	f.layOver(stored)
	f.Set(entriesField, strconv.Itoa(len(t.History)))
	if f.IsStale = isConflict; isConflict {
		r.status = http.StatusConflict
	}
	return since
}

func (r *request) readInputs(f *form, edit *curate.Edit, thisYear int) {
	edit.DeathYear = r.typedYear(f, "death")
	edit.CorrectedYear = r.typedYear(f, "corrected")
	r.checkYears(f, *edit, thisYear)
	flag := func(name string) *bool {
		if !f.touched(name) {
			return nil
		}
		return new(f.Get(name) != "")
	}
	edit.IsAnonymous = flag("anonymous")
	edit.IsPseudonymous = flag("pseudonymous")
	edit.IsCollective = flag("collective")
	edit.IsOfficial = flag("official")
	edit.Note = r.prose(f, "note")
	edit.Reason = r.prose(f, "why")
}

func (r *request) checkYears(f *form, edit curate.Edit, thisYear int) {
	check := func(name string, alone curate.Edit, earliest int) {
		if alone.Check(thisYear) != nil {
			r.reject(f, name, r.T("Enter a year from %d to %d, or leave the field empty.", earliest, thisYear))
		}
	}
	check("death", curate.Edit{DeathYear: edit.DeathYear}, workflow.EarliestDeath)
	check("corrected", curate.Edit{CorrectedYear: edit.CorrectedYear}, workflow.EarliestIssue)
}

func (r *request) readDecision(f *form, edit *curate.Edit) {
	edit.State = index.State(f.Get("state"))
	edit.Reason = r.prose(f, "reason")
	if edit.State != curate.Automatic && workflow.CheckCuratorState(edit.State) != nil {
		r.reject(f, "state", r.T("Choose one of the states."))
	}
	if edit.Reason == "" {
		r.reject(f, "reason", r.T("Give a reason. It goes into the title's history."))
	}
}

// readContributor reads the form of one contributor, or the one that adds another.
func (r *request) readContributor(f *form, edit *curate.Edit) {
	contributor := curate.ContributorEdit{Who: f.line("who"), AuthorityID: f.line("link")}
	if role := f.Get("role"); role != f.Get("had") {
		contributor.Roles = new(curate.ParseRoles(role))
	}
	switch f.Get("do") {
	case "remove":
		contributor = curate.ContributorEdit{Who: contributor.Who, Removed: new(true)}
	case "restore":
		contributor = curate.ContributorEdit{Who: contributor.Who, Removed: new(false)}
	case "accept":
		contributor.AuthorityID = f.Get("suggested")
	}
	edit.Contributors = []curate.ContributorEdit{contributor}
	edit.Reason = r.prose(f, "source")
}

// typedYear is nil for a field left alone, and zero for one that was emptied.
func (r *request) typedYear(f *form, name string) *int {
	if !f.touched(name) {
		return nil
	}
	return cmp.Or(r.whole(f, name), new(0))
}

func (r *request) prose(f *form, name string) string {
	text := strings.TrimSpace(f.text(name))
	if len(text) > curate.MaxText {
		r.reject(f, name, r.T("This is too long. Keep it to a few pages."))
	}
	return text
}

// decisionChoices are the states that a curator may give a title. It may be nil, for any title.
func (l *language) decisionChoices(t *index.Title) []choice {
	choices := []choice{{"", l.T("Choose a state")}}
	for _, state := range workflow.CuratorStates {
		if t == nil || !t.IsParent() && (t.Damage == "" || state.License() != index.LicensePublic) {
			choices = append(choices, choice{string(state), l.state(state)})
		}
	}
	if t == nil || t.Damage == "" && workflow.IsDecided(t.CurrentState()) {
		choices = append(choices, choice{string(curate.Automatic), l.T("Hand it back to the rules")})
	}
	return choices
}

func yearText(year int) string {
	if year == 0 {
		return ""
	}
	return strconv.Itoa(year)
}
