package console

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"volno/curate"
	"volno/i18n"
	"volno/index"
)

// change is something that a curator asks for. It is tried first, so that
// nothing opens, and nothing large happens, before they have been told.
type change struct {
	// heading says what it is, on the page that asks.
	heading string
	source  index.Source
	run     func(*curate.Service, index.Action) (curate.Outcome, error)
	// isBulk asks even if nothing opens, and goes ahead without the titles that fail.
	isBulk bool
	// again shows the form once more, with what was typed. The cause is nil if the curator chose to go back.
	again func(cause error) error
	// notes, if set, adds to what the page that asks says of the last run.
	notes func() []string
	// next is where to go afterwards.
	next string
}

// The fields by which a form agrees: to the outcome that was shown, or to the opening of some pids.
const (
	agreedField = "agreed"
	opensField  = "opens"
	backField   = "back"
)

// previewRows bounds each list of the page that asks.
const previewRows = 100

type previewPage struct {
	curate.Outcome
	Action string
	// Fields are those of the form that was sent.
	Fields     url.Values
	Form       string
	Changed    int
	Rows       []curate.Result
	LeftOut    []curate.LeftOut
	Notes      []string
	MoreRows   int
	AllLeftOut int
	// HasMoved says that the curator agreed to another outcome than there would now be.
	HasMoved bool
}

func (c *console) carryOut(r *request, s Services, ch change) error {
	if r.PostForm.Has(backField) {
		return ch.again(nil)
	}
	action := s.Curate.Begin(cmp.Or(ch.source, index.SourceConsole), r.user())
	outcome, refusal, err := ch.attempt(s.Curate.DryRun(), action)
	if refusal == nil && err == nil {
		if digest := digestOf(outcome); ch.mustAsk(r.PostForm, outcome) && r.PostForm.Get(agreedField) != digest {
			page := r.preview(outcome, digest)
			if ch.notes != nil {
				page.Notes = ch.notes()
			}
			return r.show("", "preview", ch.heading, page)
		}
		outcome, refusal, err = ch.attempt(s.Curate, action)
	}
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return ch.again(refusal)
	}
	done := resultOf(outcome)
	if outcome.Closes() {
		if done.Unsent, err = unsentClosings(r.Context(), s.Publisher); err != nil {
			c.Log.Error("the libraries' closings could not be counted", "error", err) // the change is saved all the same
		}
	}
	return r.done(done.String(), ch.next)
}

// attempt tells what is wrong with the request from a failure of the index.
func (ch change) attempt(service *curate.Service, action index.Action) (_ curate.Outcome, refusal, err error) {
	outcome, err := ch.run(service, action)
	switch {
	case errors.Is(err, curate.ErrRefused):
		return outcome, outcome.Err(), nil
	case isRefusal(err):
		return outcome, err, nil
	case err == nil && !ch.isBulk && len(outcome.People) == 0 && len(outcome.Titles) > 0:
		return outcome, outcome.Titles[0].Err, nil
	default:
		return outcome, nil, err
	}
}

// isRefusal reports whether an error is written for the visitor.
func isRefusal(err error) bool {
	_, ok := errors.AsType[*i18n.Error](err)
	return ok
}

func (ch change) mustAsk(form url.Values, outcome curate.Outcome) bool {
	return ch.isBulk || len(outcome.LeftOut) > 0 || slices.ContainsFunc(outcome.Titles, func(t curate.Result) bool {
		return t.Err != nil || t.Effect == index.Opened && !slices.Contains(form[opensField], t.PID)
	})
}

func digestOf(outcome curate.Outcome) string {
	hash := sha256.New()
	for _, t := range outcome.Titles {
		fmt.Fprintln(hash, t.PID, t.PreviousState, t.NewState, t.Effect)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func (r *request) preview(outcome curate.Outcome, digest string) previewPage {
	page := previewPage{
		Outcome: outcome, Action: r.URL.RequestURI(), Fields: maps.Clone(r.PostForm), Form: r.PostForm.Get(formField),
		HasMoved: r.PostForm.Has(agreedField),
	}
	page.Fields.Del(formField)
	page.Fields.Del(onceField)
	page.Fields.Set(agreedField, digest)
	for _, t := range outcome.Titles {
		if t.Err != nil {
			leftOut := curate.LeftOut{PID: t.PID, Title: t.Title, Reason: i18n.MessageOf(t.Err)}
			page.LeftOut = append(page.LeftOut, leftOut)
		} else {
			page.Rows = append(page.Rows, t)
		}
	}
	rank := map[index.Effect]int{index.Opened: -2, index.Closed: -1}
	slices.SortStableFunc(page.Rows, func(a, b curate.Result) int { return rank[a.Effect] - rank[b.Effect] })
	page.LeftOut = append(page.LeftOut, outcome.LeftOut...)
	page.Changed = len(page.Rows)
	page.AllLeftOut = len(page.LeftOut)
	page.MoreRows = max(page.Changed-previewRows, 0)
	page.Rows = page.Rows[:page.Changed-page.MoreRows]
	page.LeftOut = page.LeftOut[:min(page.AllLeftOut, previewRows)]
	return page
}

// result is what the page after a change says of it. It travels in that page's address.
type result struct {
	Changed, Opened, Closed, Failed int
	// Unsent counts the closings, earlier ones too, that someone must make in a library by hand.
	Unsent int
	// Action is empty if nothing changed.
	Action string
}

func resultOf(outcome curate.Outcome) result {
	done := result{Opened: outcome.Opened, Closed: outcome.Closed, Action: outcome.Action}
	for _, t := range outcome.Titles {
		if t.Err == nil {
			done.Changed++
		} else {
			done.Failed++
		}
	}
	return done
}

const resultFormat = "%d.%d.%d.%d.%d.%s"

func (d result) String() string {
	return fmt.Sprintf(resultFormat, d.Changed, d.Opened, d.Closed, d.Failed, d.Unsent, cmp.Or(d.Action, "-"))
}

func parseResult(text string) *result {
	var d result
	_, err := fmt.Sscanf(text, resultFormat, &d.Changed, &d.Opened, &d.Closed, &d.Failed, &d.Unsent, &d.Action)
	if err != nil {
		return nil
	}
	d.Action = strings.TrimPrefix(d.Action, "-")
	return &d
}
