package console

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"volno/index"
	"volno/internal/sheet"
	"volno/publish"
	"volno/scheduler"
)

const (
	publishingPath = "/console/publishing"
	planPath       = publishingPath + "/plan"
	publishJob     = "publish"
	// failuresListed is how many of a library's failed titles the overview of all libraries names.
	failuresListed = 10
)

type publishingPage struct {
	Libraries []libraryPublishing
	// Held counts the openings that wait for approval.
	Held int
}

// IsApproved reports whether any library is.
func (p publishingPage) IsApproved() bool {
	return slices.ContainsFunc(p.Libraries, func(l libraryPublishing) bool { return l.Approval != nil })
}

type libraryPublishing struct {
	publish.Status
	Cards []planCard
	// PlanLink leads to the first part of the plan that is not empty.
	PlanLink     string
	MoreFailures int
}

// planCard counts one part of a library's plan, and leads to it.
type planCard struct {
	Gap               index.Gap
	Count             int
	Label, Tone, Link string
}

type planPage struct {
	libraryPublishing
	Gap index.Gap
	// HasAuthority says that the authority file is loaded.
	HasAuthority bool
	Changes      []publish.Change
	Pager        pager
	// OthersLink leads to the titles that neither open nor close. Query is that of a download.
	OthersLink, Query string
}

func planLink(library string, gap index.Gap) string {
	return planPath + "?" + url.Values{"library": {library}, "gap": {string(gap)}}.Encode()
}

func (c *console) publishing(r *request, s Services) error {
	statuses, err := s.Publisher.Statuses()
	if err != nil {
		return err
	}
	page := publishingPage{Libraries: make([]libraryPublishing, len(statuses))}
	var group errgroup.Group
	group.Go(func() (err error) {
		page.Held, err = s.Reports.Count(r.Context(), heldFilter)
		return err
	})
	for i, status := range statuses {
		group.Go(func() (err error) {
			page.Libraries[i], err = r.libraryPublishing(s, status, failuresListed)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return r.show("publishing", "publishing", r.T("Publishing"), page)
}

func (r *request) libraryPublishing(s Services, status publish.Status, failures int) (libraryPublishing, error) {
	pending, err := s.Publisher.Pending(r.Context(), status.Library)
	status.Failures = status.Failures[:min(len(status.Failures), failures)]
	library := libraryPublishing{Status: status, MoreFailures: status.Failed - len(status.Failures), Cards: []planCard{
		{Gap: index.ToClose, Count: pending.Close, Label: r.T("To close"), Tone: "closed"},
		{Gap: index.ToOpen, Count: pending.Open, Label: r.T("To open"), Tone: "open"},
		{Gap: index.Disputed, Count: pending.Disagree, Label: r.T("Disagreements"), Tone: "waiting"},
	}}
	for i, card := range library.Cards {
		library.Cards[i].Link = planLink(status.Library, card.Gap)
	}
	first := slices.IndexFunc(library.Cards, func(card planCard) bool { return card.Count > 0 })
	library.PlanLink = library.Cards[max(first, 0)].Link
	return library, err
}

// unsentClosings counts the closed titles that are public in the libraries to which Volno does not publish.
func unsentClosings(ctx context.Context, publisher *publish.Publisher) (count int, err error) {
	statuses, err := publisher.Statuses()
	for _, status := range statuses {
		if status.Approval == nil {
			pending, failure := publisher.Pending(ctx, status.Library)
			count += pending.Close
			err = errors.Join(err, failure)
		}
	}
	return count, err
}

// chosenLibrary returns the status of the library that the request names.
func (r *request) chosenLibrary(s Services) (publish.Status, error) {
	statuses, err := s.Publisher.Statuses()
	i := slices.IndexFunc(statuses, func(status publish.Status) bool { return status.Library == r.Form.Get("library") })
	if i < 0 {
		return publish.Status{}, cmp.Or(err, errNoPage)
	}
	return statuses[i], err
}

func (c *console) plan(r *request, s Services) error {
	status, err := r.chosenLibrary(s)
	if err != nil {
		return err
	}
	page := planPage{
		Gap: index.Gap(r.Form.Get("gap")), OthersLink: planLink(status.Library, index.ToCheck),
		Query: withQuery("", "library", status.Library), HasAuthority: s.Reports.HasAuthority(),
	}
	if !slices.Contains(index.Gaps, page.Gap) {
		page.Gap = index.ToClose
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		page.libraryPublishing, err = r.libraryPublishing(s, status, len(status.Failures))
		return err
	})
	group.Go(func() error {
		found, err := s.Publisher.Page(r.Context(), status.Library, page.Gap, r.Form.Get("after"), pageSize)
		page.Changes = found.Changes
		page.Pager = r.cursorPager("after", found.Next)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return r.show("publishing", "plan", r.T("The plan for %s", status.Library), page)
}

func (c *console) downloadPlan(r *request, s Services) error {
	status, err := r.chosenLibrary(s)
	if err != nil {
		return err
	}
	return c.download(r, "plan", func(w sheet.Writer) error {
		plan, err := s.Publisher.Plan(r.Context(), status.Library)
		if err != nil {
			return err
		}
		return publish.WriteTable(w, []publish.Plan{plan})
	})
}

// approvePlan also publishes at once, unless an admin has switched that job off.
func (c *console) approvePlan(r *request, s Services) error {
	status, err := r.chosenLibrary(s)
	if err != nil {
		return err
	}
	if !status.Configured || status.Address != r.PostForm.Get("address") {
		return r.done("plan-moved", planLink(status.Library, index.ToClose))
	}
	if err := s.Publisher.Approve(status.Library, r.user()); err != nil {
		return err
	}
	execution, err := c.Jobs.TriggerBuiltin(r.Context(), publishJob)
	if _, isOff := errors.AsType[*scheduler.Refusal](err); isOff {
		return r.done("approved", publishingPath)
	} else if err != nil {
		return err
	}
	return r.done("approved", executionPath(execution.ID))
}

func (c *console) publishNow(r *request) error {
	execution, err := c.Jobs.TriggerBuiltin(r.Context(), publishJob)
	if err != nil {
		return err
	}
	return r.done("", executionPath(execution.ID))
}
