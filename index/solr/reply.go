package solr

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// reply holds the parts of Solr's answers that the store reads.
type reply struct {
	Header *struct {
		// PartialResults is true, or the text "omitted".
		PartialResults any   `json:"partialResults"`
		ZKConnected    *bool `json:"zkConnected"`
	} `json:"responseHeader"`
	Error *struct {
		Message string `json:"msg"`
	} `json:"error"`
	Response struct {
		Found     int       `json:"numFound"`
		Documents documents `json:"docs"`
	} `json:"response"`
	Adds   pairs            `json:"adds"`
	Terms  map[string]pairs `json:"terms"`
	Facets struct {
		Fields map[string]pairs `json:"facet_fields"`
	} `json:"facet_counts"`
	Schema        *schema            `json:"schema"`
	Fields        []schemaField      `json:"fields"`
	DynamicFields []schemaField      `json:"dynamicFields"`
	Updates       [][]jsontext.Value `json:"updates"`
	Versions      []int64            `json:"versions"`
	Mode          string             `json:"mode"`
	Collections   []string           `json:"collections"`
	ConfigSets    []string           `json:"configSets"`
	Aliases       map[string]string  `json:"aliases"`

	// repeated says that an earlier try may have had its effect too.
	repeated bool
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (r *reply) read(status int, body io.Reader, to request) error {
	r.Response.Documents.reader = to.documentReader
	err := json.UnmarshalRead(bufio.NewReaderSize(body, 32<<10), r, lenient)
	switch {
	case status != http.StatusOK:
		// Any other body is not quoted: a proxy's page may repeat the request's credentials.
		failure := &statusError{status: status}
		if r.Error != nil {
			failure.message = strings.Join(strings.Fields(r.Error.Message), " ")
		}
		return failure
	case err != nil:
		return fmt.Errorf("%w: %w", errNotSolr, err)
	case r.Error != nil:
		return &statusError{http.StatusInternalServerError, r.Error.Message}
	case r.Header == nil || to.wantsDocuments && !r.Response.Documents.isPresent:
		return errNotSolr
	case r.Header.PartialResults != nil && r.Header.PartialResults != false:
		return &statusError{http.StatusInternalServerError, "the results are partial"}
	}
	return nil
}

// documentReader decodes documents as they arrive, while Solr is still writing the later ones.
type documentReader interface {
	// reset forgets the documents of an earlier try.
	reset()
	read(*jsontext.Decoder) error
}

// documents is the list in a reply. Without a reader, they are skipped.
type documents struct {
	reader    documentReader
	isPresent bool
}

func (d *documents) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	d.isPresent = true
	if d.reader == nil {
		return decoder.SkipValue()
	}
	d.reader.reset()
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		err = d.reader.read(decoder)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// pair is an entry of a list that Solr writes flat: name, number, name, number.
type pair struct {
	name   string // empty for null
	number int64
}

type pairs []pair

func (p *pairs) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.Join(err, errors.New("not a flat list"))
	}
	for decoder.PeekKind() != ']' {
		var entry pair
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		if name.Kind() != 'n' {
			entry.name = name.String()
		}
		number, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if entry.number, err = strconv.ParseInt(string(number), 10, 64); err != nil {
			return err
		}
		*p = append(*p, entry)
	}
	_, err := decoder.ReadToken()
	return err
}
