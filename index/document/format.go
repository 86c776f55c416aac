package document

import (
	"bytes"
	"slices"

	"volno/index"
)

// Format reads and writes the documents of one collection.
type Format[R any] struct {
	*schema[R]
	Collection index.Collection
	// meta points at what a record holds beside its fields.
	meta func(*R) meta
	// finish, unless nil, sets right what depends on several fields.
	finish func(*R)
}

type meta struct {
	version       *int64
	damage, extra *string
	// large is a text that is too large to be kept in extra as well. It may be nil.
	large *string
}

// VersionField is where Solr, and the embedded index of Volno 0.1.0, give a document's version.
const VersionField = "_version_"

// KeyField names the field that identifies a document.
func (f Format[R]) KeyField() string { return f.fields[0].name }

// Key returns what identifies a record.
func (f Format[R]) Key(record *R) string { return *f.fields[0].in(record).(*string) }

// Version returns the version that a record was read with.
func (f Format[R]) Version(record *R) int64 { return *f.meta(record).version }

// Damage returns why a record could not be read whole.
func (f Format[R]) Damage(record *R) string { return *f.meta(record).damage }

// Extra returns what a record's document held beyond its fields.
func (f Format[R]) Extra(record *R) string { return *f.meta(record).extra }

// decodeFields reads the fields that Volno knows, and lists all in stored. A fault is kept as the record's Damage.
func (f Format[R]) decodeFields(doc []byte, stored *Members) *R {
	record := new(R)
	f.complete(record, f.decode(doc, record, func(name, value []byte, _ bool) {
		switch {
		case string(name) == VersionField:
			f.decodeVersion(value, record)
		case string(name) != "_root_": // that too means something only inside one Solr
			*stored = append(*stored, Member{string(name), value})
		}
	}))
	return record
}

func (f Format[R]) decodeVersion(value []byte, record *R) {
	_ = decodeValue(value, f.meta(record).version) // without one, a write only meets a conflict
}

// complete follows the reading of a record's last field.
func (f Format[R]) complete(record *R, fault error) {
	if fault != nil {
		*f.meta(record).damage = fault.Error()
	}
	if f.finish != nil {
		f.finish(record)
	}
}

// Decode reads a document and loses nothing: Encode returns the same fields with the same values.
// The record's Extra gets each field that Volno does not know, cannot read, or would spell differently.
func (f Format[R]) Decode(doc []byte) *R {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	stored := Members(memory.members[0][:0])
	record := f.decodeFields(doc, &stored)
	meta := f.meta(record)

	own := f.encodeInto(memory.members[1][:0], memory.buffer[:0], f.withoutLarge(record))
	var extra Members
	for _, member := range stored {
		spelling := own.Get(member.Name)
		if f.isLarge(record, member.Name) {
			member.Value = withoutFirstText(member.Value)
			spelling = emptyText
		}
		if !bytes.Equal(member.Value, spelling) {
			if member.Value = compact(member.Value); !bytes.Equal(member.Value, spelling) {
				extra = append(extra, member)
			}
		}
	}
	for _, member := range own {
		if stored.Get(member.Name) == nil {
			extra = append(extra, Member{member.Name, null}) // a statedFlag that was left out
		}
	}
	if len(extra) > 0 {
		*meta.extra = string(extra.Append(nil))
	}
	return record
}

// Encode returns a record's whole document, without its version. A field keeps
// the spelling that it came with for as long as it keeps its value.
func (f Format[R]) Encode(record *R) Members {
	members := f.encode(record)
	if f.Extra(record) == "" {
		return members
	}
	var extra Members
	original := f.encode(f.decodeFields([]byte(f.Extra(record)), &extra))
	for _, member := range extra {
		i := members.index(member.Name)
		switch {
		case f.isLarge(record, member.Name) && original.Get(member.Name) == nil &&
			bytes.Contains(member.Value, emptyText):
			members[i].Value = bytes.Replace(member.Value, emptyText, members[i].Value, 1)
		case !bytes.Equal(members.Get(member.Name), original.Get(member.Name)):
		case i < 0:
			members = append(members, member)
		case isNull(member.Value):
			members = slices.Delete(members, i, i+1)
		default:
			members[i] = member
		}
	}
	return members
}

var emptyText = []byte(`""`)

// isLarge reports whether a field is the record's large text, and that is set.
func (f Format[R]) isLarge(record *R, name string) bool {
	large := f.meta(record).large
	return large != nil && *large != "" && name == modsField
}

func (f Format[R]) withoutLarge(record *R) *R {
	small := *record
	if large := f.meta(&small).large; large != nil {
		*large = ""
	}
	return &small
}

// withoutFirstText empties a string, or the first one in a list.
func withoutFirstText(value []byte) []byte {
	if value[0] == '"' {
		return emptyText
	}
	var elements [][]byte
	_ = eachElement(value, func(element []byte) error { // it has been read once already
		elements = append(elements, element)
		return nil
	})
	first := slices.IndexFunc(elements, func(element []byte) bool { return !isNull(element) })
	if first < 0 || elements[first][0] != '"' {
		return value
	}
	elements[first] = emptyText
	return appendJoined(nil, '[', ']', elements, func(out, element []byte) []byte { return append(out, element...) })
}
