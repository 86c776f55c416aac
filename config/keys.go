package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const keyTag = "key"

// A setting describes a key.
type setting struct {
	parent, name string
	kind         reflect.Kind
	hasKeys      bool
}

// schema lists every key, sections included. Viper knows only those that are set.
var schema = settingsOf("", reflect.TypeFor[Config]())

func settingsOf(parent string, t reflect.Type) (settings []setting) {
	switch t.Kind() {
	case reflect.Slice:
		return settingsOf(parent+"[]", t.Elem())
	case reflect.Map:
		return settingsOf(parent+".<name>", t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if name := field.Tag.Get(keyTag); name != "" {
				inner := settingsOf(join(parent, name), field.Type)
				settings = append(settings, setting{parent, name, field.Type.Kind(), len(inner) > 0})
				settings = append(settings, inner...)
			}
		}
	}
	return settings
}

// Keys lists every setting as the docs spell it, with [] for an entry of a
// list and <name> for an entry of a map.
func Keys() (keys []string) {
	for _, s := range schema {
		if !s.hasKeys {
			keys = append(keys, join(s.parent, s.name))
		}
	}
	return keys
}

// lookup returns a setting of kind Invalid for an unknown key.
func lookup(key string) setting {
	for _, s := range schema {
		if strings.EqualFold(join(s.parent, s.name), key) {
			return s
		}
	}
	return setting{}
}

// namesIn lists the keys of one section.
func namesIn(section string) (names []string) {
	for _, s := range schema {
		if s.parent == section {
			names = append(names, s.name)
		}
	}
	return names
}

// keysNamed lists the keys that end in a name, in any section.
func keysNamed(name string) (keys []string) {
	for _, s := range schema {
		if strings.EqualFold(s.name, name) {
			keys = append(keys, join(s.parent, s.name))
		}
	}
	return keys
}

// editsAllowed is how far a typo may be from a key that ends in this name.
func editsAllowed(name string) int { return 1 + len(name)/5 }

// isTypo reports whether typed is within so many edits of known, or has two letters swapped.
func isTypo(typed, known string, edits int) bool {
	typed = strings.ToLower(typed)
	known = strings.ToLower(known)
	distance := levenshtein.ComputeDistance(typed, known)
	swapped := distance == 2 && slices.Equal(sortedBytes(typed), sortedBytes(known))
	return swapped || distance <= edits
}

func sortedBytes(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }

func join(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }
