package survey

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"slices"
	"strings"

	"volno/bench"
	"volno/bench/jobs"
	"volno/internal/htmlform"
)

// browser is signed in as admin to a scheduler that runs on the site.
type browser struct {
	*survey
	server *jobs.Site
	client *http.Client
	// at is the address of the last reply.
	at *url.URL
}

// open returns nil if the scheduler did not start.
func (s *survey) open() *browser {
	b := &browser{survey: s}
	usage, err := bench.Time(func() (err error) {
		b.server, err = jobs.StartIn(s.ctx, s.bench, jobs.Store{}, s.site.Home)
		return err
	})
	if s.record("`scheduler`, until it answers", usage, err); err != nil {
		return nil
	}
	s.bench.Cleanup(func() error { // one that is killed would count as working for a while
		_, err := b.server.Process.Stop()
		return err
	})
	jar, _ := cookiejar.New(nil) // it cannot fail
	b.client = &http.Client{Jar: jar}
	b.submit("Signing in", "/console/signin", "", "username", "admin", "password", b.server.Password)
	return b
}

// send follows redirects, and fails unless the last reply is a success.
func (b *browser) send(method, path, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(b.ctx, method, b.server.URL+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := b.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	b.at = response.Request.URL
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return reply, err
}

func (b *browser) get(path string) ([]byte, error) { return b.send(http.MethodGet, path, "", nil) }

// submit fills in the form of a name on a page, with pairs of a field and a value. It times sending it,
// agreeing to a preview if there is one, and the page that follows. The field "file" takes a path.
func (b *browser) submit(work, path, name string, typed ...string) {
	page, err := b.get(path)
	if !b.ok(err) {
		return
	}
	usage, err := bench.Time(func() error {
		page, err := b.post(page, name, typed)
		if err == nil && bytes.Contains(page, []byte(`id="agree"`)) {
			_, err = b.post(page, name, nil)
		}
		return err
	})
	b.record("Form: "+work, usage, err)
}

func (b *browser) post(page []byte, name string, typed []string) ([]byte, error) {
	action, fields, err := findForm(page, name)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(typed, 2) {
		fields.Set(pair[0], pair[1])
	}
	if fields.Get("file") == "" {
		return b.send(http.MethodPost, action, "application/x-www-form-urlencoded", strings.NewReader(fields.Encode()))
	}
	content, err := os.ReadFile(fields.Get("file"))
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer // which no write can fail
	parts := multipart.NewWriter(&body)
	file, _ := parts.CreateFormFile("file", "edits.csv")
	_, _ = file.Write(content)
	fields.Del("file")
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		_ = parts.WriteField(field, fields.Get(field))
	}
	_ = parts.Close()
	return b.send(http.MethodPost, action, parts.FormDataContentType(), &body)
}

// findForm returns the first form that posts under a name.
func findForm(page []byte, name string) (action string, fields url.Values, err error) {
	forms, err := htmlform.Parse(bytes.NewReader(page))
	for _, form := range forms {
		if form.Values.Get("form") == name {
			return form.Action, form.Values, nil
		}
	}
	return "", nil, cmp.Or(err, fmt.Errorf("the page has no form %q", name))
}
