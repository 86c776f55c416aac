package document_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
)

// stream gives the decoder a byte at a time, so that it reuses its buffer as often as it can.
func stream(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(iotest.OneByteReader(strings.NewReader(text)), jsontext.AllowDuplicateNames(true))
}

func checkStreamed(t rapid.TB, doc string) {
	t.Helper()
	want := document.SolrTitles.Decode([]byte(doc))
	want.Extra = ""
	in := stream(doc + doc)
	for range 2 {
		var got index.Record
		if err := document.SolrTitles.ReadFields(in, &got); err != nil || !reflect.DeepEqual(&got, want) {
			t.Fatalf("%s: error %v\n got %+v\nwant %+v", doc, err, got, *want)
		}
	}
}

func TestAStreamedDocumentIsReadAsAWholeOne(t *testing.T) {
	for _, doc := range []string{
		encode(&index.Record{Title: *indextest.FullTitle()}),
		`{"_version_":17,"pid":"p","licenses_mzk":["public"],"strange":{"a":[1]}}`,
		`{"authors_kramerius":["{\"id\":\"a\"}",{},"{\"id\":\"b\"}"],"last_year_death":"soon","pid":"p"}`,
		`{"authors_kapp":["[{\"id\":\"a\"},7]",null,""],"authors_kramerius":"{\"id\":\"b\"}","pid":"p"}`,
	} {
		checkStreamed(t, doc)
	}
	rapid.Check(t, func(t *rapid.T) { checkStreamed(t, indextest.AnyDocument("p").Draw(t, "document")) })
}

func TestAStreamThatEndsEarlyIsAnError(t *testing.T) {
	doc := `{"pid":"p","authors_kramerius":["{\"id\":\"a\"}"],"labels":["x"],"release_year":2001}`
	for end := range len(doc) {
		if err := document.Titles.ReadFields(stream(doc[:end]), new(index.Record)); err == nil {
			t.Errorf("%s was taken for a whole document", doc[:end])
		}
	}
}
