// Package mods reads the catalogue record of a title from its MODS XML.
package mods

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"volno/catalogue/dates"
	"volno/index"
)

// ReaderVersion rises with every change to what is read from a record, so that the stored ones are read again.
const ReaderVersion = 2

// ImpreciseLabel marks a date of issue with unknown digits, an open end or unreadable text.
const ImpreciseLabel = "Nepřesné datum vydání"

// Record is what Volno takes from a MODS document.
type Record struct {
	// XML is the document as UTF-8, and Hash the hex MD5 of its bytes as they came.
	XML, Hash string
	// Title is the main title. A harvest prefers the one that the library lists.
	Title             string
	IssuedText        string
	Issued            dates.Issue
	People            []index.Contributor
	Identifiers       map[string][]string
	PhysicalLocations []string
}

// Parse reads a modsCollection or a bare mods, with any prefixes. It reads only the record's own
// elements and the people of its constituents, not its subjects and other related items.
func Parse(data []byte) (*Record, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the MODS is larger than the limit of %d MiB", MaxSize>>20)
	}
	text, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("not MODS: %w", err)
	}
	hash := md5.Sum(data)
	r := &Record{XML: string(text), Hash: hex.EncodeToString(hash[:])}
	if err := r.read(text); err != nil {
		return nil, err
	}
	if !utf8.Valid(text) { // only where nothing is read, as in a comment
		r.XML = strings.ToValidUTF8(r.XML, "\uFFFD")
	}
	return r, nil
}

// ParseStored is Parse for the MODS that the index has of a title. That is UTF-8 whatever its
// declaration says, and its hash is of the bytes as they came.
func ParseStored(stored *index.Record) (*Record, error) {
	r := &Record{XML: stored.MODS, Hash: stored.MODSHash}
	if err := r.read([]byte(stored.MODS)); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Record) read(text []byte) error {
	return withRecord(text, func(mods *element) {
		r.Title = title(mods)
		r.IssuedText, r.Issued = issued(mods)
		r.People = people(mods)
		r.Identifiers = identifiers(mods)
		r.PhysicalLocations = texts(mods, "location", "physicalLocation")
	})
}

// withRecord lends read the record's tree, which is reused once it returns.
func withRecord(text []byte, read func(mods *element)) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("the MODS is empty")
	}
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	mods, err := p.parse(text)
	if err != nil {
		return fmt.Errorf("not MODS: %w", err)
	}
	if mods.is("modsCollection") {
		if mods = joinRecords(mods); mods == nil {
			return errors.New("not MODS: the collection holds no record")
		}
	}
	read(mods)
	return nil
}

// joinRecords returns one with the elements of all, since they describe one title in different languages.
func joinRecords(collection *element) (joined *element) {
	var end **element
	for record := range collection.all("mods") {
		if joined == nil {
			joined = record
			end = &joined.firstChild
		} else {
			*end = record.firstChild
		}
		for *end != nil {
			end = &(*end).next
		}
	}
	return joined
}

// Fill replaces those fields of t that come from MODS, and no others.
func (r *Record) Fill(t *index.Draft) {
	if t.MODSHash != r.Hash {
		t.MODS = r.XML
		t.MODSHash = r.Hash
	}
	t.IssuedText = r.IssuedText
	t.IssuedYear = r.Issued.Year
	t.Identifiers = r.Identifiers
	t.PhysicalLocations = r.PhysicalLocations
	t.Labels = index.WithIf(t.Labels, ImpreciseLabel, r.Issued.Imprecise)
	t.SetCatalogued(r.People)
	t.RefreshAuthorSearch() // an earlier harvest by KAPP may have left names there that are no longer in the record
}

// texts returns the distinct texts at a path.
func texts(e *element, path ...string) []string {
	var found []string
	for child := range e.all(path...) {
		found = append(found, child.text())
	}
	return index.Distinct(found)
}

func title(mods *element) string {
	for info := range mods.all("titleInfo") {
		words := slices.Concat(texts(info, "nonSort"), texts(info, "title"))
		if len(words) > 0 && info.attribute("type") == "" {
			return strings.Join(words, " ")
		}
	}
	return ""
}

func identifiers(mods *element) map[string][]string {
	byType := map[string][]string{}
	for identifier := range mods.all("identifier") {
		kind := fieldSuffix(identifier.attribute("type"))
		if value := identifier.text(); kind != "" && value != "" && !identifier.has("invalid", "yes") {
			byType[kind] = append(byType[kind], value)
		}
	}
	for kind, values := range byType {
		byType[kind] = index.Distinct(values)
	}
	return byType
}

// fieldSuffix makes an identifier's type safe in a field's name. Its letter case
// is kept, except in the types that contracts match by.
func fieldSuffix(kind string) string {
	if folded := fold(kind); folded == "ccnb" || folded == "issn" || folded == "isbn" {
		return folded
	}
	return strings.Map(func(r rune) rune {
		if r == '-' || isASCIIAlphanumeric(r) {
			return r
		}
		return '_'
	}, kind)
}
