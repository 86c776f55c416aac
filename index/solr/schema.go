package solr

import (
	"slices"
	"strings"
)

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
