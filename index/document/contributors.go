package document

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"volno/index"
)

// entry is a contributor as a document spells one.
type entry struct {
	index.Contributor
	link       *index.PersonLink
	isLinkOnly bool
}

var contributorSchema = newSchema([]field[entry]{
	{"id", func(c *entry) any { return &c.ID }},
	{"old_id", func(c *entry) any { return &c.OldID }},
	{"nameIdentifier", func(c *entry) any { return &c.AuthorityID }},
	{"full", func(c *entry) any { return &c.Full }},
	{"family", func(c *entry) any { return &c.Family }},
	{"given", func(c *entry) any { return &c.Given }},
	{"termsOfAddress", func(c *entry) any { return &c.TermsOfAddress }},
	{"date", func(c *entry) any { return &c.Dates }},
	{"role", func(c *entry) any { return &c.Roles }},
	{"year_birth", func(c *entry) any { return (*quotedYear)(&c.BirthYear) }},
	{"year_death", func(c *entry) any { return (*quotedYear)(&c.DeathYear) }},
	{"year_alive", func(c *entry) any { return (*quotedYear)(&c.AliveYear) }},
	{"confirmed_start_year", func(c *entry) any { return &c.BirthConfirmed }},
	{"confirmed_end_year", func(c *entry) any { return &c.DeathConfirmed }},
	{"isLast", func(c *entry) any { return &c.IsLast }},
	{"removed", func(c *entry) any { return &c.Removed }},
	{"identified", func(c *entry) any { return &c.Identified }},
	{"from_bibliography", func(c *entry) any { return &c.FromBibliography }},
	{linkKey, func(c *entry) any { return object[index.PersonLink]{linkSchema, &c.link} }},
	{linkOnlyKey, func(c *entry) any { return &c.isLinkOnly }},
})

// contributorDefaults are the keys that KAPP expects in every entry.
var contributorDefaults, _ = Split([]byte(
	`{"role":[],"confirmed_start_year":false,"confirmed_end_year":false,"isLast":false}`))

// quotedYear is a year that KAPP keeps as a string.
type quotedYear int

func (y *quotedYear) decode(value []byte) error { return decodeValue(value, (*int)(y)) }

func (y *quotedYear) encode(out []byte) []byte {
	if *y == 0 {
		return out
	}
	return appendString(out, strconv.Itoa(int(*y)))
}

func (c *entry) decode(object []byte) error {
	var unknown Members
	err := contributorSchema.decode(object, c, func(name, value []byte, known bool) {
		if !known {
			unknown = append(unknown, Member{string(name), value})
		}
	})
	if len(unknown) > 0 {
		c.Extra = string(unknown.Append(nil))
	}
	return err
}

func (c entry) appendTo(out []byte) []byte {
	memory := scratches.Get().(*scratch)
	defer scratches.Put(memory)
	set := contributorSchema.encodeInto(memory.members[0][:0], memory.buffer[:0], &c)
	all := Members(memory.members[1][:0])
	for _, member := range contributorDefaults {
		if set.Get(member.Name) == nil {
			all = append(all, member)
		}
	}
	all = append(all, set...)
	if c.Extra != "" {
		unknown, _ := Split([]byte(c.Extra)) // decode wrote it
		all = append(all, unknown...)
	}
	return all.Append(slices.Grow(out, 320))
}

func (c entry) text() string {
	if c.Damage != "" {
		return c.Extra
	}
	return string(c.appendTo(nil))
}

// entryScratch is memory that eachContributor reuses.
type entryScratch struct {
	text    []byte
	entries []entry
}

var entryScratches = sync.Pool{New: func() any { return new(entryScratch) }}

// eachContributor reads a text that holds one JSON object or an array of them.
// A text that cannot be read becomes one damaged entry. visit must not keep the pointer.
func eachContributor(name string, element []byte, visit func(*entry)) error {
	if err := checkPlain(element); err != nil || isNull(element) {
		return err
	}
	memory := entryScratches.Get().(*entryScratch)
	defer entryScratches.Put(memory)
	memory.text = appendUnquoted(memory.text[:0], element)
	memory.entries = memory.entries[:0]
	damage := eachElement(bytes.TrimSpace(memory.text), func(object []byte) error {
		if len(object) == 0 || isNull(object) {
			return nil
		}
		memory.entries = append(memory.entries, entry{})
		return memory.entries[len(memory.entries)-1].decode(object)
	})
	if damage != nil {
		unreadable := index.Contributor{Damage: fmt.Sprintf("%s: %v", name, damage), Extra: string(memory.text)}
		memory.entries = append(memory.entries[:0], entry{Contributor: unreadable})
	}
	for i := range memory.entries {
		visit(&memory.entries[i])
	}
	return nil
}

// catalogued is a list with one JSON text for each person, which also holds the title's links.
type catalogued index.Record

func (r *catalogued) decode(value []byte) error { return eachElement(value, r.decodeElement) }

func (r *catalogued) decodeElement(element []byte) error {
	return eachContributor("authors_kramerius", element, func(c *entry) {
		if !c.isLinkOnly {
			r.Catalogued = append(r.Catalogued, c.Contributor)
		}
		if c.link != nil {
			if r.Links == nil {
				r.Links = map[string]index.Link{}
			}
			r.Links[c.ID] = c.link.Link
		}
	})
}

func (r *catalogued) encode(out []byte) []byte {
	linkOf := func(id string) *index.PersonLink {
		if link, found := r.Links[id]; found {
			return &index.PersonLink{Link: link}
		}
		return nil
	}
	texts := make([]string, len(r.Catalogued))
	for i, c := range r.Catalogued {
		texts[i] = entry{Contributor: c, link: linkOf(c.ID)}.text()
	}
	for _, c := range r.Curated {
		isCatalogued := slices.ContainsFunc(r.Catalogued, func(other index.Contributor) bool {
			return other.ID == c.ID
		})
		if link := linkOf(c.ID); link != nil && !isCatalogued {
			texts = append(texts, entry{index.Contributor{ID: c.ID, Full: c.Full}, link, true}.text())
		}
	}
	return encodeValue(out, &texts)
}

// curated is one JSON text with an array of all the people.
type curated []index.Contributor

func (list *curated) decode(value []byte) error { return eachElement(value, list.decodeElement) }

func (list *curated) decodeElement(element []byte) error {
	return eachContributor("authors_kapp", element, func(c *entry) { *list = append(*list, c.Contributor) })
}

func (list *curated) encode(out []byte) []byte {
	texts := make([]string, len(*list))
	damaged := false
	for i, c := range *list {
		texts[i] = entry{Contributor: c}.text()
		damaged = damaged || c.Damage != ""
	}
	if len(texts) > 0 && !damaged {
		texts = []string{"[" + strings.Join(texts, ",") + "]"}
	}
	return encodeValue(out, &texts)
}
