package console_test

import (
	"fmt"
	"testing"
	"time"

	"volno/account"
	"volno/index/indextest"
	"volno/task"
)

func (s *site) addTask(t task.Task) string {
	id, err := s.Tasks.Add(s.t.Context(), t)
	must(s.t, err)
	return id
}

func (s *site) task(id string) task.Task {
	t, err := s.Tasks.Get(s.t.Context(), id)
	must(s.t, err)
	return t
}

func TestAStaleTaskFormOverwritesNothing(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	v := s.visitAs(account.Curator)
	id := s.addTask(task.Task{Title: "Write to the heirs"})
	stale := v.get("/console/tasks/" + id).form("task")
	stale.submit("title", "Ring the heirs").shows(200, "Saved.")

	again := stale.submit("comment", "by Friday").shows(409, "Someone else changed this", "Ring the heirs", "by Friday")
	if got := s.task(id); got.Comment != "" {
		t.Errorf("the stale form was saved: %+v", got)
	}
	again.form("task").submit().shows(200, "Saved.")
	if got := s.task(id); got.Title != "Ring the heirs" || got.Comment != "by Friday" {
		t.Errorf("the task is %+v", got)
	}
}

func TestATaskThatTwoPeopleFinishMovesOnce(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	id := s.addTask(task.Task{Title: "Renew", Date: "20900301", Repeat: "y"})
	first := s.visitAs(account.Curator).get("/console/tasks").shows(200, "Every year").form("done")
	second := s.visitAs(account.Admin).get("/console/tasks").form("done")
	first.submit().shows(200, "Done.")
	second.submit().shows(200, "nothing was changed")
	if got := s.task(id).Date; got != "20910301" {
		t.Errorf("the task is on %s", got)
	}
}

func TestACommentLeavesAnOverdueTaskOverdue(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.daysAhead.Store(-10)
	id := s.addTask(task.Task{Title: "Renew", Repeat: "d 30"})
	was := s.task(id).Date
	s.daysAhead.Store(0)
	v := s.visitAs(account.Curator)
	v.save("/console/tasks/"+id, "task", "comment", "no answer yet").shows(200, "no answer yet", "Overdue")
	if got := s.task(id).Date; got != was || got >= time.Now().UTC().Format(task.DateLayout) {
		t.Errorf("the date went from %s to %s", was, got)
	}
}

func TestEveryTaskCanBeFound(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	for i := range task.ListLimit + 1 {
		s.addTask(task.Task{Title: fmt.Sprintf("Dědici %d.", i+1)})
	}
	v := s.visitAs(account.Viewer)
	for _, path := range []string{"/console/tasks", "/console/tasks?search=dedici"} {
		first := v.get(path).shows(200, "Dědici 1.", "Dědici 50.").lacks("Dědici 51.")
		v.get(first.link(`HREF rel="next"`)).shows(200, "Dědici 51.", `rel="prev"`).lacks("Dědici 50.", `rel="next"`)
	}
}
