package solr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
)

// encode returns a write as a document of Solr's JSON update format.
func encode(c index.Collection, write index.Write) ([]byte, error) {
	if err := write.Check(c); err != nil {
		return nil, err
	}
	text := append(make([]byte, 0, len(write.Document)+64), '{')
	add := func(name, value []byte) {
		text, _ = jsontext.AppendQuote(text, name) // invalid UTF-8 is replaced
		text = append(append(append(text, ':'), value...), ',')
	}
	var err error
	if len(write.Patch) > 0 {
		err = encodePatch(c, write, add)
	} else {
		err = encodeDocument(c, write, add)
	}
	if err != nil {
		return nil, err
	}
	return append(strconv.AppendInt(append(text, `"_version_":`...), write.Version, 10), '}'), nil
}

func encodePatch(c index.Collection, write index.Write, add func(name, value []byte)) error {
	key, _ := jsontext.AppendQuote(nil, write.Key) // Check has passed it
	add([]byte(c.Key()), key)
	atomic := false
	for _, assignment := range write.Patch {
		if assignment.Field == c.Key() || assignment.Field == "_version_" {
			continue
		}
		value, err := json.Marshal(struct {
			Set any `json:"set"`
		}{assignment.Value}, lenient)
		if err != nil {
			return err
		}
		add([]byte(assignment.Field), value)
		atomic = true
	}
	if !atomic && write.Version != index.Absent {
		// Solr would take the bare key for the whole document.
		return fmt.Errorf("the patch sets nothing but %s", c.Key())
	}
	return nil
}

func encodeDocument(c index.Collection, write index.Write, add func(name, value []byte)) error {
	var key []byte
	var nested error
	err := write.Document.Members(func(name, value []byte) {
		switch string(name) {
		case "_version_":
			return
		case c.Key():
			key = value
		}
		if holdsObject(value) {
			// Solr would take it for a command, or for further documents.
			nested = fmt.Errorf("field %.80s holds an object, which Solr cannot store", name)
		}
		add(name, value)
	})
	return cmp.Or(err, nested, write.CheckKey(c, key))
}

func holdsObject(value []byte) bool {
	quoted := false
	for i := 0; i < len(value) && value[0] != '"'; i++ {
		switch value[i] {
		case '\\':
			i++
		case '"':
			quoted = !quoted
		case '{':
			if !quoted {
				return true
			}
		}
	}
	return false
}

// values holds a document's fields as lists of text, which hides how a schema shapes them.
type values map[string][]string

func fieldValues(doc index.Document) values {
	fields := values{}
	_ = doc.Members(func(name, value []byte) { // it has been read once already
		list := []jsontext.Value{value}
		if value[0] == '[' {
			list = nil
			_ = json.Unmarshal(value, &list, lenient)
		}
		for _, element := range list {
			if element.Kind() == '"' {
				element, _ = jsontext.AppendUnquote(nil, element)
			} else if element.Kind() == 'n' {
				continue
			}
			fields[string(name)] = append(fields[string(name)], string(element))
		}
	})
	return fields
}

func (v values) first(field string) string {
	if len(v[field]) == 0 {
		return ""
	}
	return v[field][0]
}

// showWrite reports whether every field that a write sets or removes is as it would leave it.
func (v values) showWrite(write index.Write) bool {
	doc, err := write.Patch.ApplyTo(write.Document)
	if err != nil {
		return false
	}
	wanted := fieldValues(doc)
	for _, assignment := range write.Patch {
		if _, set := wanted[assignment.Field]; !set {
			wanted[assignment.Field] = nil
		}
	}
	delete(wanted, "_version_")
	for field, list := range wanted {
		if !slices.EqualFunc(list, v[field], sameValue) {
			return false
		}
	}
	return true
}

// sameValue allows for Solr leaving out a fraction of a second that is zero.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	timeA, errA := time.Parse(time.RFC3339, a)
	timeB, errB := time.Parse(time.RFC3339, b)
	return errA == nil && errB == nil && timeA.UnixMilli() == timeB.UnixMilli()
}
