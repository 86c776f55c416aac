package report

import (
	"context"
	"slices"

	"volno/index"
	"volno/workflow"
)

// Group is why a title is listed. Lists are in this order, and outlook files hold the numbers.
type Group uint8

const (
	NoGroup Group = iota

	// The forecast.
	Opens
	ComesUpForReview

	// The curators' queue.
	NeedsConfirming
	NeedsReview
	NeedsResearch
)

func (g Group) String() string {
	return [...]string{"", "open", "review", "needs confirming", "needs review", "needs research"}[g]
}

// MarshalText gives the group its name in JSON.
func (g Group) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// Item is a place in a list.
type Item struct {
	PID   string
	Group Group
}

// Entry is a listed title as it is now.
type Entry struct {
	PID         string        `json:"pid"`
	Group       Group         `json:"change"`
	Title       string        `json:"title"`
	Authors     []string      `json:"authors"`
	Libraries   []string      `json:"digital_library"`
	IssuedYear  int           `json:"issued,omitzero"`
	Rule        workflow.Rule `json:"rule"`
	Certainty   Certainty     `json:"certainty"`
	ReleaseYear int           `json:"release_year,omitzero"`
	State       index.State   `json:"state"`
}

// entriesPerRead bounds the titles that are in memory at once.
const entriesPerRead = 1000

// EachEntry reads the listed titles and visits them in order. It skips any that is gone.
func EachEntry(ctx context.Context, ix index.Index, rules workflow.Rules, items []Item, visit func(Entry) error) error {
	for batch := range slices.Chunk(items, entriesPerRead) {
		pids := make([]string, len(batch))
		for i, item := range batch {
			pids[i] = item.PID
		}
		titles, err := ix.TitlesByPID(ctx, index.Record, pids)
		if err != nil {
			return err
		}
		for _, item := range batch {
			if t := titles[item.PID]; t != nil {
				if err := visit(newEntry(t, item.Group, rules.Release(t))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func newEntry(t *index.Title, group Group, release workflow.Release) Entry {
	entry := Entry{
		PID: t.PID, Group: group, Title: displayTitle(t), Authors: []string{}, Libraries: append([]string{}, t.Libraries...),
		IssuedYear: release.Issued, Rule: release.Rule, Certainty: certainty(release), ReleaseYear: release.Year, State: t.CurrentState(),
	}
	for _, person := range people(release) {
		if person.Counts {
			entry.Authors = append(entry.Authors, person.Name)
		}
	}
	return entry
}
