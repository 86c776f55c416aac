package transfer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"volno/index"
)

const (
	// A batch ends at either bound, which is what keeps memory constant.
	batchLines = 2000
	batchBytes = 4 << 20
	// batchesInFlight lets one be parsed while another is written.
	batchesInFlight = 2
)

// line is one line of JSON Lines that is not blank.
type line struct {
	number int
	text   index.Document
}

// eachBatch visits the file's lines in batches, several at once.
func eachBatch(ctx context.Context, file io.ReaderAt, visit func(context.Context, []line) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(batchesInFlight)
	var batch []line
	size, number := 0, 0
	flush := func() {
		lines := batch
		group.Go(func() error { return visit(ctx, lines) })
		batch, size = nil, 0
	}
	scanner := bufio.NewScanner(io.NewSectionReader(file, 0, 1<<62))
	scanner.Buffer(make([]byte, 256<<10), index.MaxDocumentBytes)
	for scanner.Scan() && ctx.Err() == nil {
		number++
		if text := trimLine(scanner.Bytes()); len(text) > 0 {
			batch, size = append(batch, line{number, bytes.Clone(text)}), size+len(text)
		}
		if len(batch) == batchLines || size >= batchBytes {
			flush()
		}
	}
	err := errors.Join(scanner.Err(), ctx.Err())
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("line %d is longer than %d MiB: each document needs a line of its own", number+1, index.MaxDocumentBytes>>20)
	}
	if err == nil && len(batch) > 0 {
		flush()
	}
	if failure := group.Wait(); failure != nil {
		return failure
	}
	return err
}

func trimLine(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))) }

// IsJSONLines tells JSON Lines from a spreadsheet, by how the file starts.
func IsJSONLines(file io.ReaderAt) bool {
	start := make([]byte, 512)
	n, _ := file.ReadAt(start, 0) // whoever reads the file next meets the same error
	start = trimLine(start[:n])
	return len(start) == 0 || start[0] == '{' || bytes.HasPrefix(start, []byte("[{"))
}

// check finds what would make either store refuse the line, or the rules skip it.
func (l line) check(c index.Collection) (key string, err error) {
	switch valid := jsontext.Value(l.text).IsValid(); {
	case !valid && !utf8.Valid(l.text):
		return "", errors.New("the text is not UTF-8")
	case l.text[0] != '{':
		return "", fmt.Errorf("%.30q is not a JSON object: the file must be JSON Lines, with one object on each line", l.text)
	case !valid:
		return "", fmt.Errorf("not one whole JSON object: %w", (*jsontext.Value)(&l.text).Format())
	}
	if key = keyOf(c, l.text); key == "" {
		return "", fmt.Errorf("no %s, which %s need as text", c.Key(), c)
	}
	if err := (index.Write{Key: key, Document: l.text}).Check(c); err != nil {
		return "", err
	}
	switch c {
	case index.Titles:
		err = l.text.Title().Damage
	case index.Authors:
		_, err = l.text.Author()
	default:
		err = l.text.Contract().Damage
	}
	return key, err
}

// keyOf reads no further than the key, which usually comes first. It is empty unless it is a string.
func keyOf(c index.Collection, doc index.Document) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(doc), jsontext.AllowDuplicateNames(true))
	_, err := decoder.ReadToken()
	for err == nil {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err == nil && token.String() == c.Key() && decoder.PeekKind() == '"' {
			token, _ = decoder.ReadToken()
			return token.String()
		}
		err = errors.Join(err, decoder.SkipValue())
	}
	return ""
}
