package index

import (
	"bytes"
	"fmt"
	"strconv"
	"time"
)

// decodeValue stores a JSON value through pointer. Schemas differ, so a value
// may come alone or in an array, and a number or flag may come as a string.
func decodeValue(value []byte, pointer any) error {
	first := true
	return elements(value, func(element []byte) error {
		switch element[0] {
		case 'n':
			return nil
		case '{', '[':
			return fmt.Errorf("%.40s is not a plain value", element)
		}
		text := unquote(element)
		if list, ok := pointer.(*[]string); ok {
			*list = append(*list, string(text))
			return nil
		}
		if !first {
			return decodeFurther(text, pointer)
		}
		first = false
		return decodeText(text, pointer)
	})
}

// decodeFurther takes a second value of a single field. A text keeps its
// first; choosing between two years could open a title early.
func decodeFurther(text []byte, pointer any) error {
	if _, ok := pointer.(*string); ok {
		return nil
	}
	return fmt.Errorf("%.40q is a second value", text)
}

func decodeText(text []byte, pointer any) (err error) {
	if p, ok := pointer.(*string); ok {
		*p = string(text)
		return nil
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return nil
	}
	var wanted string
	switch p := pointer.(type) {
	case *int:
		// 32 bits, as in Solr; adding a term to it cannot overflow.
		var number int64
		if number, err = strconv.ParseInt(string(text), 10, 32); err == nil {
			*p = int(number)
		}
		wanted = "a whole number"
	case *int64:
		*p, err = strconv.ParseInt(string(text), 10, 64)
		wanted = "a whole number"
	case *bool:
		*p, err = strconv.ParseBool(string(text))
		wanted = "true or false"
	case *time.Time:
		err = p.UnmarshalText(text)
		wanted = "an RFC 3339 instant"
	}
	if err != nil {
		return fmt.Errorf("%.40q is not %s", text, wanted)
	}
	return nil
}
