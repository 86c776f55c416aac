package publish

import (
	"net/http"
	"strings"
	"testing"

	"volno/index"
	"volno/kramerius/standin"
)

// failSearch makes the library answer the first look-ups with a status.
func (r *rig) failSearch(times, status int) {
	r.library.SetFault(standin.When(func(q standin.Request) bool { return q.Nth <= times }, standin.Status(status)))
}

const always = 1 << 30

func TestProxys404DoesNotMakeATitleGone(t *testing.T) {
	r := newRig(t, standin.Version72, book("a", protected, public))
	r.decide(index.ControlledBlocked, "a")
	r.failSearch(always, http.StatusNotFound)
	r.library.SetAdminHooks(standin.AdminHooks{
		Intercept: func(w http.ResponseWriter, request *http.Request, serve http.HandlerFunc) {
			if strings.Contains(request.URL.Path, "/items/") {
				serve = http.NotFound
			}
			serve(w, request)
		},
	})
	r.failToPublish("could not be read")
	r.want("plan, and reported as open", "close a true", r.plan(), r.status().Failures[0].IsOpen)
}

func TestBookIsNotOpenedWithoutTheSearch(t *testing.T) {
	r := newRig(t, standin.Version72, book("set", free, onsite), book("blocked", protected, public))
	r.decide(index.ControlledBlocked, "blocked")
	r.library.Put(unit("set", "new", protected))
	r.failSearch(always, http.StatusInternalServerError)
	failure := r.failToPublish("did not tell whether").Failures[1]
	r.want("the set's failure", "true", strings.Contains(failure.Cause, "did not tell whether it has got parts"))
	r.want("processes", "+onsite blocked; -public blocked", r.sent())
}

func TestSearchIsAskedAgainAfterAPassingFault(t *testing.T) {
	r := newRig(t, standin.Version72, periodical("p", public), volume("p", "v1", protected))
	r.decide(index.ControlledBlocked, "v1")
	r.library.Put(partOf("p", "supplement", book("s", free)))
	r.failSearch(maxSearchAttempts-1, http.StatusBadGateway)
	r.publish()
	r.want("licences", "[onsite] [public]", r.granted("v1"), r.granted("s"))
}

func TestPublicInAnOldNotationCounts(t *testing.T) {
	root := periodical("p", public)
	root.OldNotation = true
	r := newRig(t, standin.Version72, root,
		volume("p", "v1", free, onsite), volume("p", "v2", free), volume("p", "v3", protected))
	r.publish()
	r.want("processes, with nothing to close", "+public v1; -onsite v1", r.sent())
	r.want("plan", "disagree v3", r.plan())

	r.decide(index.ControlledBlocked, "v3")
	r.publish()
	r.want("processes", "+onsite v3; +public v2; -public p", r.sent())
	r.wantQuiet()
}
