package authority

import (
	"regexp"
	"slices"
	"strings"

	"volno/authority/marc"
	"volno/catalogue/dates"
	"volno/catalogue/names"
)

// These relations serve the load, and are not shown.
const (
	// related is any other link, such as to a printer's successor.
	related Relation = "related"
	// replacement leads from a merged record to what may be the id of its successor.
	replacement Relation = "replacement"
	// realNameVariant is a real name that a pseudonym's record gives among its variants, with other dates.
	realNameVariant Relation = "realNameVariant"
)

// personRecord is what is kept of an authority record: the id from 001, the name and dates from 100 and 046,
// variants from 400, pseudonyms and real names from 500, and a merge from 682. Other ids (024), occupations (374)
// and a note (678) are only shown to curators.
type personRecord struct {
	id      string
	heading heading
	life    dates.Life
	// forms are the texts by which the person is to be found.
	forms    []string
	variants []string
	// identifiers are each a scheme, a space and a value.
	identifiers []string
	occupations []string
	note        string
	links       []Link
}

// read reuses the slices of p. It reports whether the record is a person, or a stub that was merged into another.
func (p *personRecord) read(record *marc.Record, years datesReader) bool {
	main := record.First("100")
	*p = personRecord{
		id: clean(record.First("001").Value), heading: readHeading(main), forms: p.forms[:0], variants: p.variants[:0],
		identifiers: p.identifiers[:0], occupations: p.occupations[:0], links: p.links[:0],
	}
	const family = '3'
	isStub := main.Tag == "" && record.First("682").Tag != ""
	if p.id == "" || p.heading.name == "" && !isStub || p.heading.isWork || main.Ind1 == family {
		return false
	}
	p.life = years.read(p.heading.dates)
	p.forms = p.heading.appendForms(p.forms)
	for _, field := range record.Fields {
		switch field.Tag {
		case "024":
			if scheme, value := clean(field.First('2')), clean(field.First('a')); scheme != "" && value != "" {
				p.identifiers = append(p.identifiers, strings.ToLower(strings.ReplaceAll(scheme, " ", "-"))+" "+value)
			}
		case "046":
			p.life = reconcile(p.life, years.readCoded(field))
		case "374":
			for occupation := range field.All('a') {
				p.occupations = append(p.occupations, clean(occupation))
			}
		case "400":
			p.addVariant(field)
		case "500":
			if other := readHeading(field); !other.isWork && (other.name != "" || other.id != "") {
				p.links = append(p.links, Link{relationOf(field), other.id, other.name, other.dates})
			}
		case "678":
			for text := range field.All('a', 'b') {
				p.note = joinText(p.note, " ", clean(text))
			}
		case "682":
			p.addReplacements(field)
		}
	}
	return true
}

func (p *personRecord) addVariant(field marc.Field) {
	variant := readHeading(field)
	if variant.name == "" || variant.isWork {
		return
	}
	if text := variant.String(); !slices.Contains(p.variants, text) {
		p.variants = append(p.variants, text)
		p.forms = variant.appendForms(p.forms)
	}
	if variant.dates != "" && variant.dates != p.heading.dates && relationOf(field) == RealName {
		p.links = append(p.links, Link{Relation: realNameVariant, Name: variant.name, Dates: variant.dates})
	}
}

var idInText = regexp.MustCompile(`\b[A-Za-z]+[_-]?\d{4,}\b`)

// addReplacements reads $0, where MARC 21 puts the new id, $7, where the National Library puts ids, and the note.
func (p *personRecord) addReplacements(field marc.Field) {
	for _, subfield := range field.Subfields {
		text := clean(subfield.Value)
		ids := idInText.FindAllString(text, -1)
		if subfield.Code == '0' || subfield.Code == '7' {
			ids = []string{text[strings.LastIndexAny(text, ")/")+1:]} // (CZ PrNK)jk01021023, or an address
		}
		for _, id := range ids {
			p.links = append(p.links, Link{Relation: replacement, ID: strings.TrimSpace(id)})
		}
	}
}

// relationOf reads the phrase in $i, or else the code that older records have in $w.
func relationOf(field marc.Field) Relation {
	phrase := strings.Join(names.Fold(field.First('i')), " ")
	code := strings.TrimSpace(field.First('w'))
	switch {
	case strings.HasPrefix(phrase, "skutecn"), strings.HasPrefix(phrase, "vlastni jm"):
		return RealName
	case strings.HasPrefix(phrase, "spolecny pseudonym"):
		return SharedPseudonym
	case strings.HasPrefix(phrase, "pseudonym"):
		return Pseudonym
	case strings.HasPrefix(code, "p"):
		return RealName
	case strings.HasPrefix(code, "x"):
		return SharedPseudonym
	case strings.HasPrefix(code, "v"):
		return Pseudonym
	}
	return related
}
