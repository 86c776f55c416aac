package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

// kappOnly are the keys of KAPP's that Volno has no use for.
var kappOnly = []string{
	"touchstoreconfig", "jobconfigs",
	"workflowupdate.enabled", "workflowupdate.url", "workflowupdate.requesttimeoutseconds",
}

// decoder gives settings their types. Unlike viper's own, it refuses to guess
// (0.5 is no year, 24 is no duration) and says what each key allows.
type decoder struct {
	*mistakes
	config *Config
	text   string
}

func (c *Config) decode(settings tree, text []byte, m *mistakes) {
	decoder{m, c, string(text)}.value("", settings, reflect.ValueOf(c).Elem())
}

func (d decoder) value(key string, node any, target reflect.Value) {
	switch kind := target.Kind(); {
	case node == nil:
	case kind == reflect.Struct || kind == reflect.Map:
		entries, ok := node.(tree)
		if !ok {
			d.add(key, "must hold keys and values")
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			d.entry(key, name, entries[name], target)
		}
	case kind == reflect.Slice:
		d.list(key, node, target)
	default:
		if wanted := setPlain(node, target); wanted != "" {
			d.add(key, "%s", wanted)
		}
	}
}

func (d decoder) entry(parent, name string, node any, target reflect.Value) {
	if target.Kind() == reflect.Map {
		if target.IsNil() {
			target.Set(reflect.MakeMap(target.Type()))
		}
		entry := reflect.New(target.Type().Elem()).Elem()
		d.value(join(parent, name), node, entry)
		target.SetMapIndex(reflect.ValueOf(name), entry)
		return
	}
	for field, value := range target.Fields() {
		if key := field.Tag.Get("key"); key != "" && strings.EqualFold(key, name) {
			d.value(join(parent, key), node, value)
			return
		}
	}
	d.unknown(parent, name, keysOf(target.Type()))
}

// unknown refuses a key, since a misspelt term could open books early. KAPP's
// file is shared with its web application, so there a key that resembles none
// of Volno's only earns a warning.
func (d decoder) unknown(parent, name string, allowed []string) {
	key := join(parent, d.asWritten(name))
	if slices.Contains(kappOnly, strings.ToLower(key)) {
		return
	}
	for _, candidate := range allowed {
		if levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)) <= 1+len(candidate)/5 {
			d.add(key, "unknown key; did you mean %s?", join(parent, candidate))
			return
		}
	}
	message := "unknown key; allowed here: " + strings.Join(allowed, ", ")
	if filepath.Ext(d.config.File) == filepath.Ext(kappName) {
		d.config.Warnings = append(d.config.Warnings, key+": "+message)
		return
	}
	d.add(key, "%s", message)
}

// asWritten finds the file's own spelling of a key that viper has put in lower case.
func (d decoder) asWritten(name string) string {
	pattern, err := regexp.Compile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`)
	if err != nil {
		return name
	}
	return cmp.Or(pattern.FindString(d.text), name)
}

func (d decoder) list(key string, node any, target reflect.Value) {
	elements, ok := node.([]any)
	if text, isText := node.(string); isText && target.Type().Elem().Kind() == reflect.String {
		for word := range strings.SplitSeq(text, ",") {
			if word = strings.TrimSpace(word); word != "" {
				elements = append(elements, word)
			}
		}
	} else if !ok {
		d.add(key, "must be a list")
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(elements), len(elements)))
	for i, element := range elements {
		if instance, ok := target.Index(i).Addr().Interface().(*Instance); ok {
			*instance = DefaultInstance()
		}
		d.value(fmt.Sprintf("%s[%d]", key, i), element, target.Index(i))
	}
}

// setPlain sets a single value, or says what was wanted instead.
func setPlain(node any, target reflect.Value) (wanted string) {
	switch node.(type) {
	case string, bool, json.Number:
	default:
		return "must be a single value"
	}
	if target.Kind() == reflect.String {
		target.SetString(fmt.Sprint(node))
		return ""
	}
	text := strings.TrimSpace(fmt.Sprint(node))
	var value any
	var err error
	switch target.Interface().(type) {
	case int:
		value, err = strconv.Atoi(text)
		wanted = "a whole number"
	case bool:
		value, err = parseBool(text)
		wanted = "true or false"
	case time.Duration:
		value, err = parseDuration(text)
		wanted = "a duration with its unit, such as 90s, 30m, 24h or 7d"
	case *time.Location:
		value, err = time.LoadLocation(text)
		wanted = "a zone such as Europe/Prague or UTC"
	default:
		panic("config: no reader for " + target.Type().String())
	}
	if err != nil || text == "" {
		return fmt.Sprintf("is %q; use %s", text, wanted)
	}
	target.Set(reflect.ValueOf(value))
	return ""
}

func parseBool(text string) (bool, error) {
	switch text = strings.ToLower(text); text {
	case "yes", "on":
		return true, nil
	case "no", "off":
		return false, nil
	}
	return strconv.ParseBool(text)
}

func parseDuration(text string) (time.Duration, error) {
	if number, ok := strings.CutSuffix(text, "d"); ok {
		days, err := strconv.ParseInt(number, 10, 17) // more would overflow
		return time.Duration(days) * 24 * time.Hour, err
	}
	return time.ParseDuration(text)
}

func join(parent, key string) string { return strings.TrimPrefix(parent+"."+key, ".") }
