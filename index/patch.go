package index

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Assignment gives a field its whole new value: a string, int, bool or
// []string, or nil to remove the field.
type Assignment struct {
	Field string
	Value any
}

// Patch is a partial write. It never adds to a list, so it is harmless to repeat.
type Patch []Assignment

// Has reports whether the patch assigns to field.
func (p Patch) Has(field string) bool {
	return slices.ContainsFunc(p, func(a Assignment) bool { return a.Field == field })
}

// ApplyTo returns doc with the patch applied and every other field as it was.
// A nil doc is an empty one.
func (p Patch) ApplyTo(doc Document) (Document, error) {
	out := append(make(Document, 0, len(doc)+512), '{')
	add := func(name string, value []byte) {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out, _ = jsontext.AppendQuote(out, name) // invalid UTF-8 is replaced
		out = append(append(out, ':'), value...)
	}
	if doc != nil {
		err := doc.Members(func(name, value []byte) {
			if !p.Has(string(name)) {
				add(string(name), value)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for _, assignment := range p {
		if assignment.Value == nil {
			continue
		}
		value, err := json.Marshal(assignment.Value, lenient...)
		if err != nil {
			return nil, err
		}
		add(assignment.Field, value)
	}
	return append(out, '}'), nil
}

// Members calls visit with each field's name and its value as JSON text.
func (d Document) Members(visit func(name, value []byte)) error { return members(d, visit) }

// Title reads the document as a title. A fault is kept in its Damage.
func (d Document) Title() *Title {
	title := new(Title)
	title.Damage = titleSchema.decode(d, title)
	return title
}

// Document returns the whole title, as it is first stored.
func (t *Title) Document() Document {
	patch := Diff(&Title{}, t)
	if !t.IsHierarchical {
		patch = append(patch, Assignment{"is_hierarchical", false})
	}
	return patch.document()
}

// Diff returns the patch that turns before into after.
func Diff(before, after *Title) Patch { return titleSchema.diff(before, after) }

func (p Patch) document() Document {
	doc, _ := p.ApplyTo(nil) // the values of a diff always encode
	return doc
}
