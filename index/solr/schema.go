package solr

import (
	"context"
	"slices"
	"strings"

	"volno/index"
)

// columnPrefix marks the docValues copy of a list field in Volno's configset.
const columnPrefix = "column_"

type schema struct {
	UniqueKey     string        `json:"uniqueKey"`
	Fields        []schemaField `json:"fields"`
	DynamicFields []schemaField `json:"dynamicFields"`
	CopyFields    []copyField   `json:"copyFields"`
}

type copyField struct {
	Source string `json:"source"`
	Dest   string `json:"dest"`
}

type schemaField struct {
	Name                 string `json:"name"`
	Indexed              bool   `json:"indexed"`
	Stored               bool   `json:"stored"`
	DocValues            bool   `json:"docValues"`
	MultiValued          bool   `json:"multiValued"`
	UseDocValuesAsStored bool   `json:"useDocValuesAsStored"`
}

func (f schemaField) readable() bool { return f.Stored || f.DocValues && f.UseDocValuesAsStored }

// find returns the field of a name, or else the longest dynamic field that covers it.
func (s *schema) find(name string) (field schemaField, found bool) {
	for _, candidate := range slices.Concat(s.Fields, s.DynamicFields) {
		if candidate.Name == name {
			return candidate, true
		}
		if matches(candidate.Name, name) && len(candidate.Name) > len(field.Name) {
			field, found = candidate, true
		}
	}
	return field, found
}

func matches(pattern, name string) bool {
	prefix, suffix, dynamic := strings.Cut(pattern, "*")
	return pattern == name || dynamic && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
}

// manyDocuments is where reading from columns saves more than asking for them costs.
const manyDocuments = 200

// fieldList returns the fl parameter for reading a number of documents. Where
// the order of a list does not matter, it names the list's docValues copy, if
// the schema has one. Solr skips a document's stored fields, with its MODS, when
// all that is asked for is in docValues, but never reads a stored list from there.
func (s *Store) fieldList(ctx context.Context, c index.Collection, view index.View, documents int) string {
	fields := slices.Clone(fieldsOf(c, view))
	if c == index.Titles && view != index.Record && view != index.Whole && documents >= manyDocuments {
		// The account may have no right to the schema, and then the stored fields serve as well.
		reply, _ := s.try(ctx, request{path: s.Core(c) + "/schema/copyfields", get: true})
		for i, name := range fields {
			if slices.Contains(reply.CopyFields, copyField{name, columnPrefix + name}) {
				fields[i] = name + ":" + columnPrefix + name
			}
		}
	}
	return strings.Join(fields, ",")
}
