package document

import (
	"cmp"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// listCodec is a codec that can take a long list piece by piece, so that a stream is scanned only once.
type listCodec interface {
	decodeElement(element []byte) error
}

// ReadFields reads the known fields of a stream's next document into an empty record.
// A fault in a field is kept as the record's Damage; the error is the stream's.
func (f Format[R]) ReadFields(in *jsontext.Decoder, record *R) error {
	if token, err := in.ReadToken(); err != nil || token.Kind() != '{' {
		return cmp.Or(err, errors.New("a document is not a JSON object"))
	}
	var name []byte
	var fault error
	for in.PeekKind() != '}' {
		quoted, err := in.ReadValue()
		if err != nil {
			return err
		}
		name = appendUnquoted(name[:0], quoted)
		memberFault, err := f.readMember(in, name, record)
		if err != nil {
			return err
		}
		fault = cmp.Or(fault, memberFault)
	}
	f.complete(record, fault)
	_, err := in.ReadToken()
	return err
}

func (f Format[R]) readMember(in *jsontext.Decoder, name []byte, record *R) (fault, err error) {
	var target any
	if place, isField := f.byName[string(name)]; isField {
		target = place(record)
	}
	if list, ok := target.(listCodec); ok && in.PeekKind() == '[' {
		fault, err = readList(in, list)
		return fieldError(name, fault), err
	}
	value, err := in.ReadValue()
	switch {
	case err != nil:
	case target != nil:
		fault = fieldError(name, decodeValue(value, target))
	case string(name) == VersionField:
		f.decodeVersion(value, record)
	default:
		_, fault = f.decodeMember(name, value, record)
	}
	return fault, err
}

func readList(in *jsontext.Decoder, list listCodec) (fault, err error) {
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	for in.PeekKind() != ']' {
		element, err := in.ReadValue()
		if err != nil {
			return nil, err
		}
		if fault == nil {
			fault = list.decodeElement(element)
		}
	}
	_, err = in.ReadToken()
	return fault, err
}
