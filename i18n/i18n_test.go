package i18n_test

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"volno/i18n"
)

func TestSay(t *testing.T) {
	timedOut := i18n.Errorf("timed out")
	type count int16
	for _, c := range []struct {
		message        i18n.Message
		english, czech string
	}{
		{i18n.Message{}, "", ""},
		{i18n.Text("exit code %d", count(3)), "exit code 3", "návratový kód 3"},
		{i18n.Text("exit code %d", int64(1<<53+1)), "exit code 9007199254740993", "návratový kód 9007199254740993"},
		{i18n.Text("in no catalogue: %q", "100%d"), `in no catalogue: "100%d"`, `in no catalogue: "100%d"`},
		{i18n.Verbatim("timed out"), "timed out", "timed out"},
		{i18n.Text("%s: %s", i18n.Text("hour"), time.Minute), "hour: 1m0s", "hodina: 1m0s"},
		{i18n.MessageOf(i18n.Errorf("interrupted: %w", io.EOF)), "interrupted: EOF", "přerušeno: EOF"},
		{i18n.MessageOf(i18n.Errorf("%w!", timedOut)), "timed out!", "vypršel časový limit!"},
		{i18n.MessageOf(errors.Join(nil, timedOut)), "timed out", "vypršel časový limit"},
		{i18n.MessageOf(fmt.Errorf("job 5: %w", timedOut)), "job 5: timed out", "job 5: timed out"},
	} {
		var stored i18n.Message
		encoded, err := json.Marshal(c.message)
		if err := errors.Join(err, json.Unmarshal(encoded, &stored)); err != nil {
			t.Fatal(err)
		}
		for _, m := range []i18n.Message{c.message, stored} {
			if m.String() != c.english || i18n.Language("de").Say(m) != c.english || i18n.Czech.Say(m) != c.czech {
				t.Errorf("%s: got %q and %q, want %q and %q", encoded, m, i18n.Czech.Say(m), c.english, c.czech)
			}
		}
	}
}

func TestErrorfWraps(t *testing.T) {
	err := i18n.Errorf("interrupted: %w", io.EOF)
	if !errors.Is(err, io.EOF) || err.Error() != "interrupted: EOF" || i18n.Czech.Error(err) != "přerušeno: EOF" {
		t.Errorf("got %q and %q", err, i18n.Czech.Error(err))
	}
}

func TestJoinedErrorsAreEachTranslated(t *testing.T) {
	err := errors.Join(i18n.Errorf("is required"), errors.Join(errors.New("100% English")))
	if got, want := i18n.Czech.Error(err), i18n.Czech.T("is required")+"\n100% English"; got != want ||
		got == err.Error() {
		t.Errorf("got %q, want %q", got, want)
	}
}
