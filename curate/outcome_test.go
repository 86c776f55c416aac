package curate_test

import (
	"strings"
	"testing"

	"volno/curate"
)

func TestAnOutcomePointsToTheChangesOnlyIfTitlesHaveAny(t *testing.T) {
	for want, titles := range map[string][]curate.Result{
		"`volno changes --action A` lists the changes.\n": {{PID: "uuid:a"}},
		"`volno undo A` takes it back.\n":                 nil,
	} {
		var out strings.Builder
		if err := (curate.Outcome{Action: "A", Titles: titles}).Print(&out); !strings.HasSuffix(out.String(), want) {
			t.Errorf("got %q and error %v, want it to end in %q", &out, err, want)
		}
	}
}
