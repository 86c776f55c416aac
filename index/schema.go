package index

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// schema reads records of type R from documents, and finds what differs between two.
type schema[R any] struct {
	fields   []field[R]
	families []family[R]
	byName   map[string]func(*R) any
}

func newSchema[R any](version func(*R) any, fields []field[R], families ...family[R]) schema[R] {
	byName := map[string]func(*R) any{"_version_": version}
	for _, f := range fields {
		byName[f.name] = f.in
	}
	return schema[R]{fields, families, byName}
}

var titleSchema = newSchema(func(t *Title) any { return &t.Version }, titleFields, titleFamilies...)

func (s schema[R]) names() []string {
	var names []string
	for _, f := range s.fields {
		names = append(names, f.name)
	}
	for _, f := range s.families {
		names = append(names, f.prefix+"*")
	}
	return names
}

// decode fills in as much of record as it can, and returns the first fault, so
// that a damaged document can still be named by its key.
func (s schema[R]) decode(doc Document, record *R) error {
	var fault error
	err := members(doc, func(name, value []byte) {
		if err := s.decodeField(name, value, record); err != nil && fault == nil {
			fault = fmt.Errorf("field %s: %w", name, err)
		}
	})
	return cmp.Or(err, fault)
}

func (s schema[R]) decodeField(name, value []byte, record *R) error {
	if in, ok := s.byName[string(name)]; ok {
		return decodeValue(value, in(record))
	}
	for _, family := range s.families {
		if suffix, ok := bytes.CutPrefix(name, []byte(family.prefix)); ok {
			var list []string
			err := decodeValue(value, &list)
			put(family.in(record), string(suffix), list)
			return err
		}
	}
	return nil
}

// diff returns the patch that turns before into after.
func (s schema[R]) diff(before, after *R) Patch {
	var patch Patch
	for _, f := range s.fields {
		if was, is := valueAt(f.in(before)), valueAt(f.in(after)); !sameValue(was, is) {
			if _, flag := f.in(after).(*bool); flag {
				is = is != nil // a cleared flag is stored as false, as KAPP does
			}
			patch = append(patch, Assignment{f.name, is})
		}
	}
	for _, family := range s.families {
		was, is := *family.in(before), *family.in(after)
		names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if list := is[name]; !slices.Equal(was[name], list) {
				patch = append(patch, Assignment{family.prefix + name, valueAt(&list)})
			}
		}
	}
	return patch
}

// valueAt returns what a field's pointer holds as a patch value: nil when it is zero.
func valueAt(pointer any) any {
	switch p := pointer.(type) {
	case *string:
		if *p != "" {
			return strings.ToValidUTF8(*p, "\uFFFD")
		}
	case *int:
		if *p != 0 {
			return *p
		}
	case *bool:
		if *p {
			return true
		}
	case *time.Time:
		if !p.IsZero() {
			return p.UTC().Format(TimeLayout)
		}
	case *[]string:
		if len(*p) > 0 {
			return *p
		}
	}
	return nil
}

func sameValue(a, b any) bool {
	listA, isListA := a.([]string)
	listB, isListB := b.([]string)
	if isListA || isListB {
		return slices.Equal(listA, listB)
	}
	return a == b
}
