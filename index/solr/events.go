package solr

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"volno/index"
)

// Events implements index.Reader. Solr cannot search histories, so this reads those of
// the titles that have changed since the earliest time, and sorts their entries in memory.
func (s *Store) Events(ctx context.Context, filter index.EventFilter, visit func(*index.Event) error) error {
	q := newQuery()
	if since := filter.Earliest(); !since.IsZero() {
		q.Add("fq", "{!lucene cache=false}"+changedSince(since, len(filter.Effects) > 0))
	}
	histories := titleView(s, "pid,root_pid,title,root_title,state_history,last_modified_date", 2000, copyTitle)
	if filter.Latest > 0 {
		if events, isWhole, err := latestEvents(ctx, histories, q, filter); err != nil || isWhole {
			return cmp.Or(err, index.Each(visit)(events))
		}
	}
	var mu sync.Mutex
	var events []*index.Event
	err := histories.scan(ctx, q, true, func(titles []*index.Title) error {
		mu.Lock()
		defer mu.Unlock()
		if events = appendEvents(events, titles, filter); filter.Latest > 0 {
			events = sortEvents(events, filter)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return index.Each(visit)(sortEvents(events, filter))
}

// changedSince matches the titles that may have an entry from a time on. One that opens or closes moves state_date.
func changedSince(since time.Time, opensOrCloses bool) string {
	later := ":[" + instant(since) + " TO *]"
	if opensOrCloses {
		return either("state_date"+later, both("last_modified_date"+later, not("state_date:[* TO *]")))
	}
	return either("state_date"+later, "last_modified_date"+later)
}

// maxRecentTitles is how many of the titles that changed last are read, before all are.
const maxRecentTitles = 5000

// latestEvents reads the titles that changed last, until no other can have a later entry than those it has.
func latestEvents(
	ctx context.Context, histories view[index.Title], q query, filter index.EventFilter,
) (events []*index.Event, isWhole bool, err error) {
	for rows := 2 * filter.Latest; rows <= maxRecentTitles; rows *= 6 {
		params := q.with("sort", "last_modified_date desc", "rows", strconv.Itoa(rows))
		page, err := histories.fetch(ctx, histories.search(index.Titles, params))
		if statusOf(err) == http.StatusBadRequest { // it cannot sort by that field
			return nil, false, nil
		} else if err != nil {
			return nil, false, err
		}
		titles := page.records
		events = sortEvents(appendEvents(nil, titles, filter), filter)
		if len(titles) < rows ||
			len(events) == filter.Latest && events[len(events)-1].Date.After(titles[rows-1].LastModified) {
			return events, true, nil
		}
	}
	return nil, false, nil
}

func appendEvents(events []*index.Event, titles []*index.Title, filter index.EventFilter) []*index.Event {
	for _, t := range titles {
		first := len(events)
		for i, effect := range index.Effects(t.History) {
			event := index.Event{PID: t.PID, Title: t.DisplayTitle(), Effect: effect, HistoryEntry: t.History[i]}
			if filter.Selects(&event) {
				events = append(events, &event)
			}
		}
		if filter.Latest > 0 {
			slices.Reverse(events[first:])
		}
	}
	return events
}

func sortEvents(events []*index.Event, filter index.EventFilter) []*index.Event {
	slices.SortStableFunc(events, func(a, b *index.Event) int {
		if filter.Latest > 0 {
			a, b = b, a
		}
		return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.PID, b.PID))
	})
	if filter.Latest > 0 {
		events = events[:min(len(events), filter.Latest)]
	}
	return events
}
