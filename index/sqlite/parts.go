package sqlite

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
)

// parts is a document without its version, as lists of JSON members in which
// each member ends with a comma. An author or a contract has only the rest.
type parts [partCount][]byte

const (
	common = iota
	inputs
	listed
	rest
	mods
	partCount
)

// partOf gives the part of each title field that is not in the rest.
var partOf = func() map[string]int {
	part := map[string]int{"biblio_mods": mods}
	for _, name := range index.ListingFields {
		part[name] = listed
	}
	for _, name := range slices.Concat(index.RuleFields, index.ContractFields) {
		if part[name] = inputs; slices.Contains(index.ListingFields, name) {
			part[name] = common
		}
	}
	return part
}()

func setOf(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// split takes apart the document that a write stores. Findable repeats the
// members that a title is found by, which is less to decode than all of them.
func split(c index.Collection, write index.Write, doc index.Document) (p parts, findable []byte, err error) {
	// None is nil, which the driver would store as NULL.
	p = parts{{}, {}, {}, make([]byte, 0, min(len(doc), 768)), {}}
	if c == index.Titles {
		p[common], p[inputs], p[listed], findable = make([]byte, 0, 320), make([]byte, 0, 640), make([]byte, 0, 192), make([]byte, 0, 768)
	}
	var key []byte
	err = doc.Members(func(name, value []byte) {
		if string(name) == "_version_" {
			return
		}
		part := &p[rest]
		if which, apart := partOf[string(name)]; apart && c == index.Titles {
			part = &p[which]
		}
		*part = slices.Grow(*part, len(name)+len(value)+4)
		if string(name) == c.Key() {
			key = value
		}
		start := len(*part)
		*part, _ = jsontext.AppendQuote(*part, name) // invalid UTF-8 is replaced
		*part = append(append(append(*part, ':'), value...), ',')
		if c == index.Titles && (traitFields[string(name)] || holdsWords(string(name))) {
			findable = append(findable, (*part)[start:]...)
		}
	})
	if err != nil {
		return parts{}, nil, err
	}
	return p, findable, write.CheckKey(c, key)
}

// appendTo appends the whole document to buffer.
func (p parts) appendTo(buffer []byte, version int64) []byte {
	buffer = append(buffer, '{')
	for _, part := range p {
		buffer = append(buffer, part...)
	}
	return append(strconv.AppendInt(append(buffer, `"_version_":`...), version, 10), '}')
}

// size is enough room for appendTo.
func (p parts) size() int {
	size := 34
	for _, part := range p {
		size += len(part)
	}
	return size
}

func (p parts) document(version int64) index.Document {
	return p.appendTo(make([]byte, 0, p.size()), version)
}

// patched is split after a write's patch. The parts of an absent document are empty.
func (p parts) patched(c index.Collection, write index.Write) (after parts, findable []byte, err error) {
	patch := write.Patch
	if !patch.Has(c.Key()) {
		patch = append(index.Patch{{Field: c.Key(), Value: write.Key}}, patch...)
	}
	doc, err := patch.ApplyTo(p.withoutMODS().document(0))
	if err != nil {
		return parts{}, nil, err
	}
	if after, findable, err = split(c, write, doc); !patch.Has("biblio_mods") && len(p[mods]) > 0 {
		after[mods] = p[mods]
	}
	return after, findable, err
}

func (p parts) withoutMODS() parts {
	p[mods] = nil
	return p
}

// title decodes all but the MODS.
func (p parts) title() *index.Title { return p.withoutMODS().document(0).Title() }

// page gathers documents in a few large buffers.
type page struct {
	documents []index.Document
	buffer    []byte
}

func (pg *page) add(p parts, version int64) {
	if cap(pg.buffer)-len(pg.buffer) < p.size() {
		pg.buffer = make([]byte, 0, max(p.size(), min(2*cap(pg.buffer), 1<<20)))
	}
	start := len(pg.buffer)
	pg.buffer = p.appendTo(pg.buffer, version)
	pg.documents = append(pg.documents, slices.Clip(pg.buffer[start:]))
}

// reset makes room for the next page, and so ends the life of this one's documents.
func (pg *page) reset() { pg.documents, pg.buffer = pg.documents[:0], pg.buffer[:0] }
