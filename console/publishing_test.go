package console_test

import (
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"volno/account"
	"volno/config"
	"volno/harvest"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius"
	"volno/kramerius/standin"
	"volno/workflow"
)

// stockLibrary harvests a library that has a free book closed, a protected one open, and one that needs nothing.
func (s *site) stockLibrary() *standin.Library {
	library := &standin.Library{}
	book := func(pid, title, issued, license string) standin.Item {
		return standin.Item{
			PID: pid, Title: title, Model: index.Monograph, Licenses: []string{license},
			MODS: "<mods><originInfo><dateIssued>" + issued + "</dateIssued></originInfo></mods>",
		}
	}
	library.Put(book("uuid:free", "Máj", "1836", index.LicenseOnsite),
		book("uuid:new", "Žert", "1999", index.LicensePublic),
		book("uuid:right", "Kytice", "1853", index.LicensePublic))
	server := httptest.NewServer(library)
	s.t.Cleanup(server.Close)

	p := s.services.Publisher
	p.Instances = []config.Instance{standin.Instance("mzk", server.URL), {Acronym: "nkp", URL: server.URL}}
	p.Client = kramerius.Options{UserAgent: "Volno/test", Timeout: time.Minute, Backoff: time.Millisecond}
	harvester := harvest.Harvester{
		Home: p.Home, Lock: harvest.NewLock(p.Home), Instances: p.Instances[:1], Index: p.Index,
		Rules: workflow.DefaultRules, Now: p.Now, Client: p.Client, RelistEvery: time.Hour, Log: s.Log,
	}
	_, err := harvester.Run(s.t.Context(), false)
	must(s.t, err)
	return library
}

func TestAPlanIsReadApprovedAndPublished(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockLibrary()
		curator := s.visitAs(account.Curator)
		all := curator.get("/console/publishing").shows(200, "mzk", ">0</strong>To close", ">1</strong>To open",
			">1</strong>Disagreements", "Not approved", "nkp", "Volno does not write to this library")
		plan := curator.get(all.link(`HREF>Read the plan`)).shows(200, "Máj", "onsite", "public", "onsite").
			lacks("Kytice", `id="approve"`)
		curator.get(plan.link(`HREF ?>Disagreements`)).shows(200, "Žert", "the rules have not opened it")
		curator.get("/console/queue?group=disagree").shows(200, ">1</strong>A library disagrees", "Žert")
		curator.get("/console/title?pid=uuid:new").shows(200, "In the library mzk", "public")
		curator.post(plan.path, nil).shows(403)
		curator.language = "cs"
		curator.get("/console/publishing/plan.csv?library=mzk").shows(200, "V knihovně", "zveřejnit", "Máj", "neshoda")
		curator.get("/console/publishing/plan?library=xyz").shows(404)

		admin := s.visitAs(account.Admin)
		approval := admin.get(plan.path).shows(200, "No authority file is loaded").form("approve")
		approval.submit("address", "http://elsewhere.test").shows(200, "nothing was approved", "Not approved")
		run := approval.submit().shows(200, "Approved.")
		admin.await(run.path, "Succeeded")
		admin.get("/console/publishing").shows(200, "Publish now", ">0</strong>To open", "admin", "Opened: 1.")
		curator.get("/console/changes?kind=publish").shows(200, "Máj", "zveřejněním", "Licence v mzk: onsite → public")
	})
}

func TestAClosingThatVolnoWillNotSendSaysSo(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockLibrary()
		v := s.visitAs(account.Curator)
		block := func(pid string) reply {
			return v.save("/console/title?pid="+pid, "decide", "state", string(index.ControlledBlocked), "reason", "heirs")
		}
		const warning = "Readers can still open closed titles"
		block("uuid:free").shows(200, "Saved.").lacks(warning)
		block("uuid:new").shows(200, "Saved.", warning, ": 1.")
		must(t, s.services.Publisher.Approve("mzk", "admin"))
		block("uuid:right").shows(200, "Closed: 1").lacks(warning)
	})
}

// await asks for a page until it has a text.
func (v *visitor) await(path, text string) {
	v.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(v.get(path).html, text); {
		if time.Sleep(20 * time.Millisecond); time.Now().After(deadline) {
			v.get(path).shows(200, text)
			v.t.FailNow()
		}
	}
}
