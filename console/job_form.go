package console

import (
	"errors"
	"net/url"
	"slices"
	"strconv"

	"volno/scheduler"
)

// offeredSuccessors is how many jobs the form lists to start after a success. Others are named by number.
const offeredSuccessors = 100

type jobFormPage struct {
	// Action is where the form is sent, and Back where giving up leads.
	Action, Back                               string
	Form                                       *form
	Preview                                    preview
	Builtins, Apps, Routes, Overlaps, Misfires []choice
	Successors                                 []choice
	MoreJobs                                   bool
}

// preview is the coming times of a schedule, or what is wrong with it.
type preview struct {
	Times   []string
	Problem string
}

func (c *console) preview(r *request, in scheduler.JobInput) (p preview) {
	times, err := c.Jobs.Preview(in, c.Now(), previewTimes)
	if refusal, ok := errors.AsType[*scheduler.Refusal](err); ok {
		p.Problem = r.sentence(refusal.Message)
	}
	for _, at := range times {
		p.Times = append(p.Times, r.scheduled(at))
	}
	return p
}

// previewJob answers the script that shows the coming times while a schedule is typed.
func (c *console) previewJob(r *request) error {
	return r.render(c.preview(r, r.typedSchedule(r.typed())), "preview")
}

func (c *console) jobForm(r *request) error {
	in := scheduler.JobInput{Timezone: c.Now().Location().String()}
	if r.param("id") != "" {
		job, err := c.Jobs.Job(r.Context(), r.id())
		if err != nil {
			return err
		}
		in = job.Editable()
	}
	return c.showJobForm(r, newForm(nil).layOver(storedJob(in)), in)
}

func (c *console) saveJob(r *request) error {
	f := r.typed()
	in := r.typedJob(f)
	if len(f.Mistakes) > 0 || f.Has("preview") {
		return c.showJobForm(r, f, in)
	}
	var job *scheduler.Job
	var err error
	if r.param("id") == "" {
		job, err = c.Jobs.CreateJob(r.Context(), in)
	} else {
		var stored url.Values
		job, err = c.Jobs.UpdateJobIf(r.Context(), r.id(), in, func(job *scheduler.Job) error {
			if stored = storedJob(job.Editable()); len(f.changedSince(stored)) > 0 {
				return errStale
			}
			return nil
		})
		if errors.Is(err, errStale) && r.refuseIfStale(f, stored) {
			return c.showJobForm(r, f, r.typedJob(f))
		}
	}
	if refusal, ok := errors.AsType[*scheduler.Refusal](err); ok && refusal.Field != "" {
		r.reject(f, refusal.Field, r.sentence(refusal.Message))
		return c.showJobForm(r, f, in)
	} else if err != nil {
		return err
	}
	return r.done("saved", jobPath(job.ID))
}

func (c *console) showJobForm(r *request, f *form, in scheduler.JobInput) error {
	page := jobFormPage{
		Action: r.URL.Path, Back: jobsPath, Form: f,
		Builtins: choicesOf(c.Jobs.Builtins(), func(name string) string { return r.builtin(scheduler.Optional(name)) }),
		Apps:     plainChoices(c.Apps), Routes: plainChoices(scheduler.Routes()),
		Overlaps: choicesOf(scheduler.Overlaps(), r.overlap), Misfires: choicesOf(scheduler.Misfires(), r.misfire),
	}
	if f.Mistakes["cronExpression"]+f.Mistakes["repeat"]+f.Mistakes["timezone"] == "" {
		page.Preview = c.preview(r, in)
	}
	heading := r.T("New job")
	if r.param("id") != "" {
		heading = r.T("Edit job")
		page.Back = jobPath(r.id())
	}
	offered, more, err := c.Jobs.Jobs(r.Context(), scheduler.JobQuery{Limit: offeredSuccessors})
	if err != nil {
		return err
	}
	chosen, err := c.existingJobs(r, in.OnSuccess[:min(len(in.OnSuccess), offeredSuccessors)])
	if err != nil {
		return err
	}
	for _, job := range slices.Concat(chosen, offered) {
		successor := choice{strconv.FormatInt(job.ID, 10), job.Name}
		if job.ID != r.id() && !slices.Contains(page.Successors, successor) {
			page.Successors = append(page.Successors, successor)
		}
	}
	page.MoreJobs = more || f.Get("otherSuccessors") != ""
	return r.show("jobs", "job_form", heading, page)
}
