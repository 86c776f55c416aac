package feed

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"volno/index"
)

const (
	defaultRows = 100
	maxRows     = 1000
	maxLicenses = 100
	maxQuery    = 8192

	firstCursor = "*"
	// cursorPrefix tells a cursor from other text that happens to be base64.
	cursorPrefix = "after:"
)

type query struct {
	// changed selects by library, state_date and licence.
	changed index.Filter
	rows    int
	cursor  string
	after   string
}

// narrowed reports whether the caller asks for less than the whole library.
func (q query) narrowed() bool {
	return !q.changed.ChangedFrom.IsZero() || !q.changed.ChangedTo.IsZero() || len(q.changed.Licenses) > 0
}

func parseQuery(raw string) (query, *problem) {
	values, err := url.ParseQuery(raw)
	if err != nil || len(raw) > maxQuery {
		return query{}, &problem{"INVALID_QUERY", fmt.Sprintf("the query must be URL-encoded and at most %d bytes long", maxQuery)}
	}
	get := func(name string) string { return strings.TrimSpace(values.Get(name)) }
	q := query{changed: index.Filter{Library: get("library")}, cursor: cmp.Or(get("cursor"), firstCursor)}

	if q.changed.Library == "" {
		return q, &problem{"MISSING_LIBRARY", "library is required: a library's acronym, such as mzk"}
	}
	if q.rows, err = strconv.Atoi(cmp.Or(get("rows"), strconv.Itoa(defaultRows))); err != nil || q.rows < 1 || q.rows > maxRows {
		return q, &problem{"INVALID_ROWS", fmt.Sprintf("rows must be a whole number from 1 to %d", maxRows)}
	}
	var ok bool
	if q.after, ok = parseCursor(q.cursor); !ok {
		return q, &problem{"INVALID_CURSOR", "cursor must be * or the nextCursor of an earlier page"}
	}
	for _, license := range values["assignedLicense"] {
		if license = strings.TrimSpace(license); license != "" {
			q.changed.Licenses = index.With(q.changed.Licenses, license)
		}
	}
	if len(q.changed.Licenses) > maxLicenses {
		return q, &problem{"INVALID_LICENSE", fmt.Sprintf("assignedLicense may have at most %d values", maxLicenses)}
	}
	return q, q.setRange(get("from"), get("to"))
}

func (q *query) setRange(from, to string) *problem {
	const forms = " must be a day such as 2027-01-31 or an instant such as 2027-01-31T12:00:00Z"
	var err error
	if q.changed.ChangedFrom, err = parseBound(from, 0); err != nil {
		return &problem{"INVALID_DATE", "from" + forms}
	}
	if q.changed.ChangedTo, err = parseBound(to, 24*time.Hour-time.Millisecond); err != nil {
		return &problem{"INVALID_DATE", "to" + forms}
	}
	if to != "" && q.changed.ChangedFrom.After(q.changed.ChangedTo) {
		return &problem{"INVALID_DATE_RANGE", "from must not be later than to"}
	}
	return nil
}

// parseBound reads an instant, or a day in UTC and goes intoDay from its start.
func parseBound(text string, intoDay time.Duration) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), nil
	}
	return time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+")) // the + of an offset, left unescaped
}

func cursorAfter(pid string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(cursorPrefix + pid))
}

func parseCursor(cursor string) (after string, ok bool) {
	if cursor == firstCursor {
		return "", true
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	after, ok = strings.CutPrefix(string(text), cursorPrefix)
	return after, ok && err == nil && utf8.ValidString(after)
}
