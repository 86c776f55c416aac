package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const environmentPrefix = "VOLNO_"

// maxListEntries bounds the index in a name such as VOLNO_INSTANCES_0_URL.
const maxListEntries = 1000

func lookup(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// overlayEnvironment sets the keys that variables name; an empty variable sets
// nothing. A name inside a section that is no key only earns a warning, since
// container platforms make up names such as VOLNO_SOLR_PORT.
func overlayEnvironment(settings tree, environ []string, m *mistakes) (warnings []string) {
	root := reflect.TypeFor[Config]()
	// A whole list comes before the names of its entries.
	for _, variable := range slices.SortedStableFunc(slices.Values(environ), func(a, b string) int {
		return strings.Index(a, "=") - strings.Index(b, "=")
	}) {
		name, value, _ := strings.Cut(variable, "=")
		path, ours := strings.CutPrefix(name, environmentPrefix)
		section, _, _ := strings.Cut(path, "_")
		if _, known := fieldOf(root, section); !ours || !known || value == "" {
			continue
		}
		assignment := variableAssignment{name, value, m}
		if _, ok := assignment.set(settings, root, path); !ok {
			warnings = append(warnings, name+" names no setting")
		}
	}
	return warnings
}

type variableAssignment struct {
	name, value string
	mistakes    *mistakes
}

// set returns node, which holds a t, with the value put at path.
func (a variableAssignment) set(node any, t reflect.Type, path string) (any, bool) {
	switch {
	case path == "":
		return a.whole(t)
	case t.Kind() == reflect.Struct:
		key, rest, _ := strings.Cut(path, "_")
		field, known := fieldOf(t, key)
		if !known {
			return nil, false
		}
		return a.setEntry(node, strings.ToLower(key), field, rest)
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Struct:
		cut := strings.LastIndex(path, "_")
		if cut < 1 {
			return nil, false
		}
		return a.setEntry(node, strings.ToLower(path[:cut]), t.Elem(), path[cut+1:])
	case t.Kind() == reflect.Map:
		return a.setEntry(node, path, t.Elem(), "")
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return a.setElement(node, t.Elem(), path)
	default:
		return nil, false
	}
}

// setEntry prefers an entry that is already there, because a variable's name
// cannot spell a hyphen or a dot.
func (a variableAssignment) setEntry(node any, key string, t reflect.Type, rest string) (any, bool) {
	entries, isTree := node.(tree)
	if !isTree {
		entries = tree{}
	}
	spelling := strings.NewReplacer("-", "_", ".", "_")
	if _, exact := entries[key]; !exact {
		for existing := range entries {
			if strings.EqualFold(spelling.Replace(existing), key) {
				key = existing
			}
		}
	}
	value, ok := a.set(entries[key], t, rest)
	if ok {
		entries[key] = value
	}
	return entries, ok
}

func (a variableAssignment) setElement(node any, t reflect.Type, path string) (any, bool) {
	position, rest, _ := strings.Cut(path, "_")
	i, err := strconv.Atoi(position)
	if err != nil || i < 0 || i >= maxListEntries {
		return nil, false
	}
	list, _ := node.([]any)
	for len(list) <= i {
		list = append(list, tree{})
	}
	value, ok := a.set(list[i], t, rest)
	if ok {
		list[i] = value
	}
	return list, ok
}

// whole reads a section, map or list given in one variable, as JSON or YAML.
func (a variableAssignment) whole(t reflect.Type) (any, bool) {
	structured := t.Kind() == reflect.Struct || t.Kind() == reflect.Map ||
		t.Kind() == reflect.Slice && (t.Elem().Kind() == reflect.Struct || strings.HasPrefix(a.value, "["))
	if !structured {
		return a.value, true
	}
	value, err := parse([]byte(a.value))
	if err != nil {
		a.mistakes.add(a.name, "is not JSON or YAML: %v", err)
	}
	return value, true
}
