package config

import (
	"reflect"
	"strings"
)

// Keys lists every setting as the docs spell it, with [] for an entry of a
// list and <name> for an entry of a map.
func Keys() []string { return leafKeys(reflect.TypeFor[Config](), "") }

func leafKeys(t reflect.Type, key string) []string {
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return leafKeys(t.Elem(), key+"[]")
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Struct:
		return leafKeys(t.Elem(), key+".<name>")
	case t.Kind() != reflect.Struct:
		return []string{key}
	}
	var keys []string
	for _, name := range keysOf(t) {
		field, _ := fieldOf(t, name)
		keys = append(keys, leafKeys(field, strings.TrimPrefix(key+"."+name, "."))...)
	}
	return keys
}

func keysOf(section reflect.Type) []string {
	var keys []string
	for field := range section.Fields() {
		if key := field.Tag.Get("key"); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func fieldOf(section reflect.Type, key string) (reflect.Type, bool) {
	for field := range section.Fields() {
		if key != "" && strings.EqualFold(field.Tag.Get("key"), key) {
			return field.Type, true
		}
	}
	return nil, false
}
