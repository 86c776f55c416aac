package console

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/maypok86/otter/v2"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/internal/sheet"
	"volno/transfer"
)

const (
	uploadPath = "/console/upload"
	// maxUpload holds some hundred thousand rows. The command takes larger files.
	maxUpload = 32 << 20
)

// upload is a file that waits for its sender to agree to what it would do.
type upload struct {
	user    string
	content []byte
}

type uploads = otter.Cache[string, upload]

func newUploads() *uploads {
	return otter.Must(&otter.Options[string, upload]{
		MaximumWeight:    4 * maxUpload,
		Weigher:          func(_ string, u upload) uint32 { return uint32(len(u.content) + 1000) },
		ExpiryCalculator: otter.ExpiryAccessing[string, upload](time.Hour),
	})
}

type uploadPage struct {
	Form      *form
	Encodings []choice
	// Summary has the faults of a file that was refused.
	Summary transfer.Summary
}

// Faults returns the first few.
func (p uploadPage) Faults() []transfer.Fault {
	return p.Summary.Faults[:min(len(p.Summary.Faults), previewRows)]
}

func (c *console) uploadForm(r *request) error {
	return c.showUpload(r, uploadPage{Form: newForm(r.Form)})
}

func (c *console) showUpload(r *request, page uploadPage) error {
	page.Encodings = []choice{{"utf-8", r.T("Unicode (UTF-8)")}, {"windows-1250", r.T("Czech Windows (1250)")}}
	return r.show("upload", "upload", r.T("Upload a spreadsheet"), page)
}

func (c *console) upload(r *request, s Services) error {
	refusal := c.receive(r)
	f := r.typed()
	page := uploadPage{Form: f}
	file, found := c.uploads.GetIfPresent(f.Get("upload"))
	again := func(cause error) error {
		if cause != nil {
			r.reject(f, "file", r.sentence(i18n.MessageOf(cause)))
		}
		return c.showUpload(r, page)
	}
	if refusal != nil || !found || file.user != r.user() {
		return again(cmp.Or(refusal, i18n.Errorf("choose the file again: it is kept for an hour")))
	}
	kind := transfer.Kind(f.Get("kind"))
	run := func(service *curate.Service, _ index.Action) (outcome curate.Outcome, err error) {
		page.Summary, err = s.Transfer.Import(r.Context(), kind, bytes.NewReader(file.content), transfer.EditOptions{
			User: r.user(), Reason: f.line("why"), DryRun: service.IsDryRun(),
			Sheet: sheet.Options{Encoding: f.Get("encoding"), Sheet: f.line("sheet")},
		}, f.Get("replace") != "")
		if len(page.Summary.Faults) > 0 && service.IsDryRun() {
			return outcome, i18n.Errorf("nothing was saved, because of the faults below")
		}
		outcome = page.Summary.Outcome()
		if kind == transfer.Contracts {
			outcome.Contracts = page.Summary.Added + page.Summary.Changed
		}
		return outcome, err
	}
	return c.carryOut(r, s, change{
		heading: r.T("Import %s", f.Get("name")), run: run, isBulk: true, again: again, next: uploadPath,
		notes: func() []string { return r.importNotes(page.Summary) },
	})
}

// receive keeps a file that the form brought, and puts its id among the fields.
func (c *console) receive(r *request) error {
	err := r.ParseMultipartForm(maxUpload)
	if errors.Is(err, http.ErrNotMultipart) { // the form that agrees
		return nil
	}
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		return i18n.Errorf("the file is larger than %d MB: split it, or use `volno import`", maxUpload>>20)
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return i18n.Errorf("choose a file")
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	id := rand.Text()
	c.uploads.Set(id, upload{r.user(), content})
	r.PostForm.Set("upload", id)
	r.PostForm.Set("name", header.Filename)
	return err
}

func (l *language) importNotes(summary transfer.Summary) []string {
	notes := []string{l.T("Rows read: %s.", l.number(summary.Read))}
	for _, warning := range summary.Warnings[:min(len(summary.Warnings), previewRows)] {
		notes = append(notes, l.sentence(warning))
	}
	return notes
}
