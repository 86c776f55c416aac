package publish

import (
	"fmt"
	"testing"
	"time"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
	"volno/kramerius/standin"
)

// decideInKAPP writes what KAPP's pages do: the licence goes into licenses and the history, and not into
// assigned_licenses, and the date is Prague's time marked as UTC.
func (r *rig) decideInKAPP(pid string, state index.State, license string) {
	r.t.Helper()
	records, err := r.Index.Records().Get(r.t.Context(), []string{pid})
	r.must(err)
	t := records[pid]
	t.State = state
	t.StateDate = now().Add(2 * time.Hour).UTC()
	t.Licenses = []string{license}
	text := fmt.Sprintf(`{"date":%q,"reason":"","licenses":[%q],"user":"jana","state":%q}`,
		t.StateDate.Format("2006-01-02T15:04:05.000Z"), license, state)
	t.History = append(t.History, index.HistoryEntry{
		Date: t.StateDate, State: state, User: "jana", Verbatim: text, ChosenLicenses: []string{license},
	})
	r.must(indextest.Overwrite(r.t.Context(), r.Index, document.Titles, []*index.Record{t}))
}

func TestDecisionInKAPPClosesOnlyWhatTheCuratorClosed(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		r := newRigOn(t, t.TempDir(), ix, standin.Version72, book("closed", free, public),
			book("kept", protected, public), book("permitted", protected, public), book("opened", protected, onsite))
		r.decideInKAPP("closed", index.ControlledPrivate, onsite)
		r.decideInKAPP("kept", index.ControlledPublic, onsite)
		r.decideInKAPP("permitted", index.ControlledPublic, public)
		r.decideInKAPP("opened", index.ControlledPublic, public)
		r.update()
		r.want("plan", "close closed; close kept", r.plan())
		r.publish()
		r.want("processes", "+onsite closed; -public closed; +onsite kept; -public kept", r.sent())
		r.wantQuiet()

		r.decide(index.ControlledPublic, "opened")
		r.publish()
		r.want("processes, once it is decided in Volno", "+public opened; -onsite opened", r.sent())
	})
}
