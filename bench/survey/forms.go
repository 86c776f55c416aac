package survey

import (
	"fmt"
	"net/http/httptest"
	"net/url"

	"volno/bench"
	"volno/index"
	"volno/kramerius/standin"
)

// forms times a curator's forms, on authors who have many titles.
func (s *survey) forms() {
	b := s.open()
	if b == nil {
		return
	}
	undo := func(work string) {
		b.submit("Undoing "+work, b.at.RequestURI(), "undo", "action", actionID.FindString(b.at.RawQuery))
	}
	b.submit("A title's inputs", titlePath(single(2)), "inputs", "note", "from a form")
	b.submit("A decision", titlePath(single(3)), "decide", "state", string(index.ControlledPrivate), "reason", "why")
	b.submit("Adding a contributor", titlePath(single(4)), "add", "who", "Hart, Petr")
	b.submit("A contributor's role", titlePath(single(5)), "contributor0", "role", "trl")
	b.submit("Removing a contributor", titlePath(single(6)), "contributor0", "do", "remove")

	first, second, third := s.authors[3], s.authors[4], s.authors[5]
	b.submit("A person's years", personPath(first.authorityID), "years", "death", fmt.Sprint(first.birth+99))
	undo("them")
	b.submit("Blocking a person", "/console/person/block?id="+first.authorityID, "block", "why", "a complaint")
	b.submit("Lifting the block", personPath(first.authorityID), "unblock")
	b.submit("Linking a name", personPath(bareID(second)), "link", "link", second.authorityID)
	b.submit("Merging two records", personPath(bareID(third)), "merge", "into", third.authorityID)
	if _, err := b.get("/console/queue/next?walk=c~confirm&person=nobody"); s.ok(err) {
		b.submit("Confirming a person, and the next one", b.at.RequestURI(), "confirm")
	}
	added := bench.Author("Hart, Petr", "", 0).ID
	b.submit("Splitting a title off a person", personPath(added), "some", "do", "split", "pid", single(4))
	b.submit("A label for all of a person's titles", "/console/titles?q="+url.QueryEscape(first.author), "bulk",
		"scope", "all", "addLabel", "surveyed")
	b.submit("Uploading edits of a tenth of the titles", "/console/upload", "upload", "file", s.editsFile("uploaded"))
	undo("the upload")
}

// approvals times an admin's forms, after shorter terms have made the brake hold many openings.
func (s *survey) approvals() {
	library := httptest.NewServer(&standin.Library{})
	s.bench.Cleanup(func() error {
		library.Close()
		return nil
	})
	acronym := bench.Libraries()[0]
	s.site.Home = s.site.With(standin.Env(acronym, library.URL)...).
		With("VOLNO_WORKFLOW_AUTHORDEADENOUGHYEAR=50", "VOLNO_WORKFLOW_PUBLICYEAR=80")
	_, _ = s.site.Run(s.ctx, "updater-once") // it fails if it holds any, and the form is missing if it does not
	b := s.open()
	if b == nil {
		return
	}
	b.submit("Approving the held openings", "/console/held", "approve")
	b.submit("Approving a library's plan", "/console/publishing/plan?library="+acronym, "approve")
	b.submit("Publishing now", "/console/publishing", "publish")
}
