package index

import (
	"encoding/json"
	"strings"
	"time"
)

// State is where a title stands. The index may hold states that Volno does not know.
type State string

const (
	Imported             State = "IMPORTED"
	ToControl            State = "TO_CONTROL"
	NoncontrolledPrivate State = "NONCONTROLLED_PRIVATE"
	NoncontrolledPublic  State = "NONCONTROLLED_PUBLIC"

	ForReview State = "FOR_REVIEW"

	ControlledPublic        State = "CONTROLLED_PUBLIC"
	ControlledWithoutRights State = "CONTROLLED_WO_RIGHTS"
	ControlledUnknownPublic State = "CONTROLLED_UNKNOWN_PUBLIC"
	ControlledPrivate       State = "CONTROLLED_PRIVATE"
	ControlledUnknown       State = "CONTROLLED_UNKNOWN"
	ControlledBlocked       State = "CONTROLLED_BLOCKED"

	ParentOpen       State = "PARENT_OPEN"
	ParentClosed     State = "PARENT_CLOSED"
	ParentControlled State = "PARENT_CONTROLLED"
)

// States lists every state that Volno knows.
var States = []State{
	Imported, ToControl, NoncontrolledPrivate, NoncontrolledPublic, ForReview,
	ControlledPublic, ControlledWithoutRights, ControlledUnknownPublic,
	ControlledPrivate, ControlledUnknown, ControlledBlocked,
	ParentOpen, ParentClosed, ParentControlled,
}

// The two licences that follow from a state.
const (
	LicensePublic = "public"
	LicenseOnsite = "onsite"
)

// WithdrawnMark starts the state_reason of a title that has lost public. The
// feed must find such titles, and KAPP's schema has no other field to say it in.
const WithdrawnMark = "public withdrawn: "

// IsWithdrawn reports whether the title's last transition found that it had lost public.
func (t *Title) IsWithdrawn() bool { return strings.HasPrefix(t.StateReason, WithdrawnMark) }

// TimeLayout is how Volno writes an instant, always in UTC. Solr keeps milliseconds.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// HistoryEntry is one value of state_history. Date stays text, since other
// programs write these too.
type HistoryEntry struct {
	Date   string `json:"date"`
	State  State  `json:"state"`
	User   string `json:"user"`
	Reason string `json:"reason"`
}

// SetState records a change of state in the state fields and the history.
func (t *Title) SetState(state State, user, reason string, at time.Time) {
	t.State, t.StateUser, t.StateReason = state, user, reason
	t.StateDate, t.LastModified = at, at
	entry, _ := json.Marshal(HistoryEntry{at.UTC().Format(TimeLayout), state, user, reason}) // strings always encode
	t.StateHistory = append(t.StateHistory, string(entry))
}

// History returns the title's history, oldest first. A value that cannot be
// read is returned whole as the reason.
func (t *Title) History() []HistoryEntry {
	entries := make([]HistoryEntry, len(t.StateHistory))
	for i, text := range t.StateHistory {
		if json.Unmarshal([]byte(text), &entries[i]) != nil {
			entries[i] = HistoryEntry{Reason: text}
		}
	}
	return entries
}
