package console_test

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"volno/internal/htmlform"
)

// filled is a form of a page, as a browser would send it.
type filled struct {
	*visitor
	action string
	values url.Values
}

func (r reply) forms() (forms []filled) {
	parsed, err := htmlform.Parse(strings.NewReader(r.html))
	must(r.t, err)
	for _, form := range parsed {
		forms = append(forms, filled{r.visitor, form.Action, form.Values})
	}
	return forms
}

// form returns the page's first form with a name.
func (r reply) form(name string) filled {
	r.t.Helper()
	for _, f := range r.forms() {
		if f.values.Get("form") == name {
			return f
		}
	}
	r.t.Fatalf("%s has no form %s:\n%s", r.path, name, r.html)
	return filled{}
}

// with sets fields, in pairs of a name and a value.
func (f filled) with(pairs ...string) filled {
	values, _ := url.ParseQuery(f.values.Encode())
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return filled{f.visitor, f.action, values}
}

func (f filled) ticking(name string, values ...string) filled {
	f = f.with()
	f.values[name] = values
	return f
}

func (f filled) submit(pairs ...string) reply { return f.post(f.action, f.with(pairs...).values) }

func (f filled) upload(filename, content string) reply {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name := range f.values {
		must(f.t, parts.WriteField(name, f.values.Get(name)))
	}
	file, err := parts.CreateFormFile("file", filename)
	must(f.t, err)
	_, err = io.WriteString(file, content)
	must(f.t, errors.Join(err, parts.Close()))
	return f.sendBody(http.MethodPost, f.action, parts.FormDataContentType(), &body)
}

// agree answers the page that asks whether to go ahead.
func (r reply) agree() reply {
	r.t.Helper()
	r.shows(200, `id="agree"`)
	i := slices.IndexFunc(r.forms(), func(f filled) bool { return f.values.Has("agreed") })
	if i < 0 {
		r.t.FailNow()
	}
	return r.forms()[i].submit()
}

// save fills in a form of a page, and agrees if it is asked to.
func (v *visitor) save(path, name string, pairs ...string) reply {
	v.t.Helper()
	saved := v.get(path).form(name).submit(pairs...)
	if strings.Contains(saved.html, `id="agree"`) {
		return saved.agree()
	}
	return saved
}

func (v *visitor) decide(pid, state, reason string) reply {
	v.t.Helper()
	return v.save("/console/title?pid="+pid, "decide", "state", state, "reason", reason)
}
