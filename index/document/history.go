package document

import (
	"errors"
	"strconv"
	"strings"

	"volno/index"
)

// The first four are what KAPP reads.
var entrySchema = newSchema([]field[index.HistoryEntry]{
	{"date", func(e *index.HistoryEntry) any { return &e.Date }},
	{"state", func(e *index.HistoryEntry) any { return (*string)(&e.State) }},
	{"user", func(e *index.HistoryEntry) any { return &e.User }},
	{"reason", func(e *index.HistoryEntry) any { return &e.Reason }},
	{"state_reason", func(e *index.HistoryEntry) any { return &e.StateReason }},
	{"source", func(e *index.HistoryEntry) any { return (*string)(&e.Source) }},
	{"action", func(e *index.HistoryEntry) any { return &e.Action }},
	{"changes", func(e *index.HistoryEntry) any { return (*changes)(&e.Changes) }},
	{"decision", func(e *index.HistoryEntry) any { return object[index.Decision]{decisionSchema, &e.Decision} }},
})

var decisionSchema = newSchema([]field[index.Decision]{
	{"state", func(d *index.Decision) any { return (*string)(&d.State) }},
	{"user", func(d *index.Decision) any { return &d.User }},
	{"reason", func(d *index.Decision) any { return &d.Reason }},
	{"date", func(d *index.Decision) any { return &d.Date }},
	{"release_year", func(d *index.Decision) any { return &d.ReleaseYear }},
	{"firm_year", func(d *index.Decision) any { return &d.FirmYear }},
	{"contradiction", func(d *index.Decision) any { return &d.Contradiction }},
	{"blocked", func(d *index.Decision) any { return (*oneOrMore)(&d.Blocked) }},
	{"despite", func(d *index.Decision) any { return (*oneOrMore)(&d.Despite) }},
})

// oneOrMore is a list that is spelt as a plain text if it has only one.
type oneOrMore []string

func (list *oneOrMore) decode(value []byte) error { return decodeValue(value, (*[]string)(list)) }

func (list *oneOrMore) encode(out []byte) []byte {
	if len(*list) == 1 {
		return appendString(out, (*list)[0])
	}
	return encodeValue(out, (*[]string)(list))
}

// EncodeEntry returns an entry as Volno spells it.
func EncodeEntry(entry *index.HistoryEntry) Members { return entrySchema.encode(entry) }

func entryText(entry *index.HistoryEntry) string {
	var buffer [1024]byte
	return string(entrySchema.appendObject(buffer[:0], entry))
}

// EncodeHistory returns a history as a document holds it, which is empty for none.
func EncodeHistory(entries []index.HistoryEntry) []byte { return (*history)(&entries).encode(nil) }

// DecodeHistory reads what EncodeHistory wrote.
func DecodeHistory(text []byte) (entries []index.HistoryEntry, err error) {
	if len(text) > 0 {
		err = (*history)(&entries).decode(text)
	}
	return entries, err
}

// EncodeDecision and DecodeDecision are the same for a decision.
func EncodeDecision(d *index.Decision) []byte {
	return object[index.Decision]{decisionSchema, &d}.encode(nil)
}

func DecodeDecision(text []byte) (d *index.Decision, err error) {
	if len(text) > 0 {
		err = object[index.Decision]{decisionSchema, &d}.decode(text)
	}
	return d, err
}

// history is a list with one JSON text for each entry.
type history []index.HistoryEntry

func (h *history) decode(value []byte) error {
	var texts []string
	err := decodeValue(value, &texts)
	for _, text := range texts {
		*h = append(*h, decodeEntry(text))
	}
	return err
}

// decodeEntry reads what it can, since other programs write these too. A text that is no entry becomes the reason.
func decodeEntry(text string) (entry index.HistoryEntry) {
	if err := entrySchema.decode([]byte(text), &entry, nil); err != nil && entry.State == "" {
		entry = index.HistoryEntry{Reason: text}
	}
	if entry.Source == "" {
		entry.Reason = strings.TrimPrefix(entry.Reason, WithdrawnMark)
	}
	if text != entryText(&entry) {
		entry.Verbatim = text
		entry.ChosenLicenses = ChosenLicenses(text)
	}
	return entry
}

// ChosenLicenses reads index.HistoryEntry.ChosenLicenses from the text of an entry.
func ChosenLicenses(text string) []string {
	if !strings.Contains(text, `"licenses"`) { // spares nearly all entries a second reading
		return nil
	}
	members, _ := Split([]byte(text))
	return members.Texts("licenses")
}

func (h *history) encode(out []byte) []byte {
	texts := make([]string, len(*h))
	for i := range *h {
		if texts[i] = (*h)[i].Verbatim; texts[i] == "" {
			texts[i] = entryText(&(*h)[i])
		}
	}
	return encodeValue(out, &texts)
}

type changes []index.Change

// EncodeChanges returns changes as an entry holds them, which is empty for none.
func EncodeChanges(list []index.Change) []byte { return (*changes)(&list).encode(nil) }

// DecodeChanges reads what EncodeChanges wrote.
func DecodeChanges(text []byte) (list []index.Change, err error) {
	if len(text) > 0 {
		err = (*changes)(&list).decode(text)
	}
	return list, err
}

func (c *changes) encode(out []byte) []byte {
	if len(*c) == 0 {
		return out
	}
	return appendJoined(out, '[', ']', *c, func(out []byte, change index.Change) []byte {
		out = appendString(append(out, `{"field":`...), string(change.Field))
		out = appendChanged(append(out, `,"from":`...), change.From)
		out = appendChanged(append(out, `,"to":`...), change.To)
		return append(out, '}')
	})
}

func appendChanged(out []byte, value any) []byte {
	switch value := value.(type) {
	case int:
		return strconv.AppendInt(out, int64(value), 10)
	case bool:
		return strconv.AppendBool(out, value)
	case string:
		return appendString(out, value)
	case []string:
		return appendStrings(out, value)
	case index.Contributor:
		if value.Damage != "" {
			return appendString(out, value.Extra)
		}
		return entry{Contributor: value}.appendTo(out)
	case index.PersonLink:
		return linkSchema.appendObject(out, &value)
	default:
		return append(out, null...)
	}
}

func (c *changes) decode(value []byte) error {
	return eachElement(value, func(object []byte) error {
		members, err := Split(object)
		field := index.Field(strings.Join(members.Texts("field"), ""))
		from, fromErr := decodeChanged(field, members.Get("from"))
		to, toErr := decodeChanged(field, members.Get("to"))
		*c = append(*c, index.Change{Field: field, From: from, To: to})
		return errors.Join(err, fromErr, toErr)
	})
}

func decodeChanged(field index.Field, value []byte) (any, error) {
	switch {
	case value == nil || isNull(value):
		return nil, nil
	case field == index.FieldLink:
		var link index.PersonLink
		err := linkSchema.decode(value, &link, nil)
		return link, err
	case value[0] == '{':
		var c entry
		err := c.decode(value)
		return c.Contributor, err
	case value[0] == '[':
		return decodeAs(value, []string{})
	case value[0] == '"':
		return decodeAs(value, "")
	case value[0] == 't' || value[0] == 'f':
		return decodeAs(value, false)
	default:
		return decodeAs(value, 0)
	}
}

func decodeAs[T any](value []byte, into T) (T, error) {
	err := decodeValue(value, &into)
	return into, err
}
