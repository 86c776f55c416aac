package console

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"volno/task"
)

const tasksPath = "/console/tasks"

type tasksPage struct {
	Tasks        []task.Task
	Pager        pager
	Search, Form *form
}

type taskPage struct {
	ID   string
	Form *form
}

func (c *console) tasks(r *request) error { return c.showTasks(r, newForm(nil)) }

func (c *console) showTasks(r *request, f *form) error {
	search := newForm(r.URL.Query())
	skip := r.count("skip")
	found, err := c.Tasks.Page(r.Context(), search.Get("search"), skip, pageSize)
	if err != nil {
		return err
	}
	page := tasksPage{found.Tasks, openPager(r.here(), skip, found.More), search, f}
	return r.show("tasks", "tasks", r.T("Tasks"), page)
}

func (c *console) addTask(r *request) error {
	f := r.typed()
	if _, err := c.Tasks.Add(r.Context(), typedTask(f)); r.rejectTask(f, err) {
		return c.showTasks(r, f)
	} else if err != nil {
		return err
	}
	return r.done("added", tasksPath)
}

func (c *console) taskForm(r *request) error {
	t, err := c.Tasks.Get(r.Context(), r.param("id"))
	if err != nil {
		return err
	}
	return r.show("tasks", "task", r.T("Edit task"), taskPage{t.ID, newForm(nil).layOver(storedTask(t))})
}

func (c *console) updateTask(r *request) error {
	f := r.typed()
	for {
		stored, err := c.Tasks.Get(r.Context(), r.param("id"))
		if err != nil {
			return err
		}
		if !r.refuseIfStale(f, storedTask(stored)) {
			err = c.Tasks.Edit(r.Context(), stored, typedTask(f))
		}
		switch {
		case errors.Is(err, task.ErrChanged): // the next round says how
		case f.IsStale || r.rejectTask(f, err):
			return r.show("tasks", "task", r.T("Edit task"), taskPage{stored.ID, f})
		case err != nil:
			return err
		default:
			return r.done("saved", tasksPath)
		}
	}
}

func (c *console) finishTask(r *request) error {
	err := c.Tasks.DoneOn(r.Context(), r.param("id"), r.PostForm.Get("date"))
	if errors.Is(err, task.ErrChanged) || errors.Is(err, task.ErrNotFound) {
		return r.done("finished-before", r.here())
	} else if err != nil {
		return err
	}
	return r.done("finished", r.here())
}

func (c *console) deleteTask(r *request) error {
	if err := c.Tasks.Delete(r.Context(), r.param("id")); err != nil {
		return err
	}
	return r.done("deleted", tasksPath)
}

func storedTask(t task.Task) url.Values {
	values := url.Values{"title": {t.Title}, "comment": {t.Comment}, "repeat": {t.Repeat}, "date": nil}
	if date, err := time.Parse(task.DateLayout, t.Date); err == nil {
		values.Set("date", date.Format(time.DateOnly))
	}
	return values
}

func typedTask(f *form) task.Task {
	return task.Task{
		Date:  strings.ReplaceAll(f.line("date"), "-", ""),
		Title: f.line("title"), Comment: f.text("comment"), Repeat: f.line("repeat"),
	}
}

// rejectTask puts a mistake beside its field, and reports whether err was one.
func (r *request) rejectTask(f *form, err error) bool {
	invalid, ok := errors.AsType[*task.Invalid](err)
	if ok {
		r.reject(f, invalid.Field, r.sentence(invalid.Problem))
	}
	return ok
}
