package document

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// reader is a JSON decoder that is reused, since a full update reads millions of values.
type reader struct {
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// lenient skips two checks that cost time and that a store's own output never needs.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func openReader(text []byte, options []jsontext.Options) *reader {
	r := readers.Get().(*reader)
	r.buffer = *bytes.NewBuffer(text)
	r.decoder.Reset(&r.buffer, options...)
	return r
}

func (r *reader) close() {
	r.buffer = bytes.Buffer{}
	readers.Put(r)
}

// eachMember calls visit with each name and raw value of a JSON object.
func eachMember(object []byte, visit func(name, value []byte)) error {
	return eachMemberWith(lenient, object, visit)
}

func eachMemberWith(options []jsontext.Options, object []byte, visit func(name, value []byte)) error {
	r := openReader(object, options)
	defer r.close()
	if token, err := r.decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return fmt.Errorf("%.40q is not a JSON object", object)
	}
	for r.decoder.PeekKind() != '}' {
		quoted, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(lastRead(r, object, quoted))
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		visit(name, lastRead(r, object, value))
	}
	return r.finish(object)
}

// eachElement calls visit with each raw value of a JSON array. Anything else is its own only element.
func eachElement(value []byte, visit func(element []byte) error) error {
	if len(value) == 0 || value[0] != '[' {
		return visit(value)
	}
	// Most lists hold one plain text. With no escapes, its only quotes are its ends.
	if inner := value[1:max(len(value)-1, 1)]; isPlainText(inner) && value[len(value)-1] == ']' {
		return visit(inner)
	}
	r := openReader(value, lenient)
	defer r.close()
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != ']' {
		element, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := visit(lastRead(r, value, element)); err != nil {
			return err
		}
	}
	return r.finish(value)
}

// lastRead finds value in the input itself, where it outlives the next read.
func lastRead(r *reader, input, value []byte) []byte {
	end := int(r.decoder.InputOffset())
	return input[end-len(value) : end]
}

// finish reads the closing bracket and checks that nothing follows it.
func (r *reader) finish(input []byte) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	if rest := bytes.TrimSpace(input[r.decoder.InputOffset():]); len(rest) > 0 {
		return fmt.Errorf("more text follows it: %.40q", rest)
	}
	return nil
}

// unquote returns the text of a JSON string, and any other value as it is written.
func unquote(value []byte) []byte {
	switch {
	case value[0] != '"':
		return value
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	default:
		return appendUnquoted(make([]byte, 0, len(value)), value)
	}
}

// appendUnquoted is unquote into the caller's memory.
func appendUnquoted(out, value []byte) []byte {
	if value[0] != '"' || bytes.IndexByte(value, '\\') < 0 {
		return append(out, unquote(value)...)
	}
	out, _ = jsontext.AppendUnquote(out, value) // the decoder has checked it
	return out
}

// unquoteString is unquote with one allocation.
func unquoteString(value []byte) string {
	if value[0] != '"' || bytes.IndexByte(value, '\\') < 0 {
		return string(unquote(value))
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendUnquoted((*buffer)[:0], value)
	return string(*buffer)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func isPlainText(value []byte) bool {
	last := len(value) - 1
	return last > 0 && value[0] == '"' && bytes.IndexByte(value[1:], '"') == last-1 && bytes.IndexByte(value, '\\') < 0
}
