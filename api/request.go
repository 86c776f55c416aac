package api

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json/jsontext"

	"volno/i18n"
	"volno/internal/jsonio"
	"volno/scheduler"
)

// maxBody leaves room for the longest command with every character escaped.
const maxBody = 1 << 20

var errTooLarge = fmt.Errorf("the body is over the limit of %d bytes", maxBody)

func pathID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	if err != nil {
		return 0, scheduler.Invalid("id", i18n.Text("must be a whole number"))
	}
	return id, nil
}

// queryNumber returns 0 for a parameter that is absent.
func queryNumber(r *http.Request, name string, minimum int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < minimum {
		return 0, scheduler.Invalid(name, i18n.Text("must be a whole number, %d or more", minimum))
	}
	return n, nil
}

// linkNext names the next page: this request with one parameter changed.
func linkNext(w http.ResponseWriter, r *http.Request, cursor string, id int64) {
	query := r.URL.Query()
	query.Set(cursor, strconv.FormatInt(id, 10))
	w.Header().Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, r.URL.EscapedPath(), query.Encode()))
}

// jobRequest is the body of POST and PUT. Enabled counts only for a new job.
type jobRequest struct {
	scheduler.JobInput
	Enabled *bool `json:"enabled"`
}

// readBody reads a JSON object into a struct.
func readBody[T any](w http.ResponseWriter, r *http.Request) (in T, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return in, errTooLarge
	}
	if err != nil || !utf8.Valid(body) {
		return in, scheduler.Invalid("body", i18n.Text("must be complete, and in UTF-8"))
	}
	var members map[string]jsontext.Value
	if err := jsonio.Unmarshal(body, &members); err != nil {
		if _, notObject := errors.AsType[*jsonio.TypeError](err); notObject {
			return in, scheduler.Invalid("body", i18n.Text("must be a JSON object"))
		}
		return in, scheduler.Invalid("body", i18n.Text("is not JSON: %v", err))
	}
	if wrong, ok := errors.AsType[*jsonio.TypeError](jsonio.Unmarshal(body, &in)); ok {
		return in, scheduler.Invalid(wrong.Member, i18n.Text("must be %s, not %s", describe(wrong.Want), wrong.Found))
	}
	return in, refuseMisspelt(reflect.TypeFor[T](), slices.Sorted(maps.Keys(members)))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list of job ids"
	}
	return "a whole number"
}

// refuseMisspelt catches "cron" or "max_retries", which would leave a job quietly
// without them. Other unknown members pass, since clients send back whole jobs and more.
func refuseMisspelt(body reflect.Type, members []string) error {
	var known []string
	for _, field := range reflect.VisibleFields(body) {
		// A job without its command is refused anyway, and "comment" is no slip for it.
		if name := field.Tag.Get("json"); name != "" && name != "command" {
			known = append(known, name)
		}
	}
	for _, member := range members {
		isKnown := slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, member) })
		if isKnown || len(member) < 4 || len(member) > 30 {
			continue
		}
		for _, name := range known {
			typed := strings.ToLower(member)
			meant := strings.ToLower(name)
			if strings.Contains(meant, typed) ||
				levenshtein.ComputeDistance(meant, typed) <= len(meant)/5+1 && len(meant) > 5 {
				return scheduler.Invalid(member, i18n.Text("is not a field; did you mean %s?", name))
			}
		}
	}
	return nil
}
