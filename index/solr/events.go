package solr

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
	"volno/index/document"
	"volno/internal/ordered"
)

// eventsPerRead is how many entries are read again at once.
const eventsPerRead = 1000

// eventPlace is where an entry is, with what it is sorted by.
type eventPlace struct {
	date     time.Time
	pid      string
	position int
	// event is nil if it must be read again.
	event *index.Event
}

// Events implements index.Reader. Solr cannot search histories, so this reads those of the titles that have
// changed since the earliest time, and sorts their entries. Past MaxHeldEvents it keeps only where they are.
func (s *Store) Events(ctx context.Context, filter index.EventFilter, visit func(*index.Event) error) error {
	q := newQuery()
	if since := filter.Earliest(); !since.IsZero() {
		q.Add("fq", "{!lucene cache=false}"+changedSince(since, len(filter.Effects) > 0))
	}
	histories := titleView(s, "pid,root_pid,title,root_title,state_history,last_modified_date", 2000, copyTitle)
	if filter.Latest > 0 {
		if places, isWhole, err := latestEvents(ctx, histories, q, filter); err != nil || isWhole {
			return cmp.Or(err, visitEvents(ctx, histories, places, visit))
		}
	}
	var mu sync.Mutex
	var places []eventPlace
	candidates := mentioning(histories, cmp.Or(filter.Action, filter.User))
	err := candidates.scan(ctx, q, true, func(titles []*index.Title) error {
		found := placesIn(titles, filter)
		mu.Lock()
		defer mu.Unlock()
		for _, place := range found {
			if len(places) >= s.MaxHeldEvents {
				place.event = nil
			}
			places = append(places, place)
		}
		if filter.Latest > 0 {
			places = sortEvents(places, filter)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return visitEvents(ctx, histories, sortEvents(places, filter), visit)
}

// plainWord is text that JSON spells in one way only.
var plainWord = regexp.MustCompile(`^[\w-]+$`)

// mentioning leaves a title without its history unless its document holds a word. Few hold a given action
// or user, and looking takes a fraction of the time that decoding does.
func mentioning(histories view[index.Title], word string) view[index.Title] {
	if plainWord.MatchString(word) {
		wanted := []byte(word)
		decode := histories.decode
		histories.decode = func(in *jsontext.Decoder) (string, *index.Title, error) {
			doc, err := in.ReadValue()
			if err != nil {
				return "", nil, err
			}
			if bytes.Contains(doc, wanted) {
				return decode(jsontext.NewDecoder(bytes.NewBuffer(doc), lenient))
			}
			members, err := document.Split(doc)
			return firstText(members, "pid"), noHistory, err
		}
	}
	return histories
}

var noHistory = new(index.Title)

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
) (places []eventPlace, isWhole bool, err error) {
	for rows := 2 * filter.Latest; rows <= maxRecentTitles; rows *= 6 {
		params := q.with("sort", "last_modified_date desc", "rows", strconv.Itoa(rows))
		page, err := histories.fetch(ctx, histories.search(index.Titles, params))
		if statusOf(err) == http.StatusBadRequest { // it cannot sort by that field
			return nil, false, nil
		} else if err != nil {
			return nil, false, err
		}
		titles := page.records
		places = sortEvents(placesIn(titles, filter), filter)
		if len(titles) < rows ||
			len(places) == filter.Latest && places[len(places)-1].date.After(titles[rows-1].LastModified) {
			return places, true, nil
		}
	}
	return nil, false, nil
}

func eventOf(t *index.Title, position int, effect index.Effect) *index.Event {
	return &index.Event{PID: t.PID, Title: t.DisplayTitle(), Effect: effect, HistoryEntry: t.History[position]}
}

func placesIn(titles []*index.Title, filter index.EventFilter) (places []eventPlace) {
	for _, t := range titles {
		for i, effect := range index.Effects(t.History) {
			if event := eventOf(t, i, effect); filter.Selects(event) {
				places = append(places, eventPlace{event.Date, t.PID, i, event})
			}
		}
	}
	return places
}

func sortEvents(places []eventPlace, filter index.EventFilter) []eventPlace {
	slices.SortFunc(places, func(a, b eventPlace) int {
		if filter.Latest > 0 {
			a, b = b, a
		}
		return cmp.Or(a.date.Compare(b.date), cmp.Compare(a.pid, b.pid), a.position-b.position)
	})
	if filter.Latest > 0 {
		places = places[:min(len(places), filter.Latest)]
	}
	return places
}

// visitEvents reads again those that were not kept. A history only grows, so an entry keeps its position.
func visitEvents(
	ctx context.Context, histories view[index.Title], places []eventPlace, visit func(*index.Event) error,
) error {
	group, ctx := ordered.WithContext(ctx, scanWorkers)
	for some := range slices.Chunk(places, eventsPerRead) {
		group.Go(func(awaitTurn func() error) error {
			var pids []string
			for _, place := range some {
				if place.event == nil {
					pids = append(pids, place.pid)
				}
			}
			titles, err := histories.Get(ctx, pids)
			err = cmp.Or(err, awaitTurn())
			for i := 0; i < len(some) && err == nil; i++ {
				if place, t := some[i], titles[some[i].pid]; place.event != nil {
					err = visit(place.event)
				} else if t != nil && place.position < len(t.History) { // or else it has been deleted
					err = visit(eventOf(t, place.position, index.Effects(t.History)[place.position]))
				}
			}
			return err
		})
	}
	return group.Wait()
}
