package solr

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"volno/index"
	"volno/index/document"
)

// absent is the version that makes Solr write a document only if there is none with its key.
const absent = -1

// update is a write on its way.
type update struct {
	key string
	// version is the one that must be stored.
	version int64
	// fields are all that the write sets or removes.
	fields document.Members
	json   []byte
	result *error
}

// newUpdate spells a write in Solr's JSON format: as a whole document, or as an atomic
// update, which leaves alone the fields that it does not name.
func newUpdate[T any](format document.Format[T], w index.Write[T]) (update, error) {
	u := update{key: format.Key(w.After), version: absent}
	if w.Before != nil {
		u.version = format.Version(w.Before)
	}
	var sent document.Members
	if w.Before == nil || format.Extra(w.Before) != format.Extra(w.After) {
		u.fields = format.Encode(w.After)
		if i := slices.IndexFunc(u.fields, holdsObject); i >= 0 {
			// Solr would take it for a command, or for further documents.
			return u, fmt.Errorf("field %.80s holds an object, which Solr cannot store", u.fields[i].Name)
		}
		sent = slices.Clip(u.fields)
	} else {
		u.fields = format.Diff(w.Before, w.After)
		sent = document.Members{document.Text(format.KeyField(), u.key)}
		for _, field := range u.fields {
			sent = append(sent, document.Member{Name: field.Name, Value: fmt.Appendf(nil, `{"set":%s}`, field.Value)})
		}
	}
	version := document.Member{Name: document.VersionField, Value: strconv.AppendInt(nil, u.version, 10)}
	u.json = append(sent, version).Append(nil)
	return u, nil
}

func holdsObject(field document.Member) bool {
	value := field.Value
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

// isAppliedIn reports whether every field that the update sets or removes is as it would leave it.
func (u update) isAppliedIn(stored document.Members) bool {
	return !slices.ContainsFunc(u.fields, func(field document.Member) bool {
		return !slices.EqualFunc(u.fields.Texts(field.Name), stored.Texts(field.Name), sameValue)
	})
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
