package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
)

// kappOnly are the keys of KAPP's that Volno has no use for.
var kappOnly = []string{
	"touchstoreconfig", "jobconfigs",
	"workflowupdate.enabled", "workflowupdate.url", "workflowupdate.requesttimeoutseconds",
}

// decode fills c from v, which has read text.
func (c *Config) decode(v *viper.Viper, text []byte, errs *validationErrors) {
	var metadata mapstructure.Metadata
	options := func(options *mapstructure.DecoderConfig) {
		options.TagName = keyTag
		options.IgnoreUntaggedFields = true
		options.Metadata = &metadata
	}
	if err := v.Unmarshal(c, options, viper.DecodeHook(convert)); err != nil {
		addDecodeErrors(errs, err)
		// Unknown keys are listed only for a section without errors, so decode again without the bad values.
		metadata.Unused = nil
		_ = v.Unmarshal(c, options, viper.DecodeHook(func(from, to reflect.Value) (any, error) {
			value, _ := convert(from, to)
			return value, nil
		}))
	}
	for _, key := range slices.Sorted(slices.Values(metadata.Unused)) {
		c.reportUnknown(key, text, errs)
	}
}

// convert is the decode hook. The library's own conversions would guess: they
// read 070 as 56 and an empty value as 0, and wrap anything into a list.
func convert(from, to reflect.Value) (any, error) {
	text, isText := from.Interface().(string)
	switch kind := to.Kind(); {
	case kind == reflect.Struct || kind == reflect.Map:
		if from.Kind() != reflect.Map {
			return nil, errors.New("must hold keys and values, indented on the lines below it")
		}
	case isText && to.Type() == reflect.TypeFor[[]string]():
		words := strings.Split(text, ",")
		for i := range words {
			words[i] = strings.TrimSpace(words[i])
		}
		return slices.DeleteFunc(words, func(word string) bool { return word == "" }), nil
	case kind == reflect.Slice:
		if from.Kind() != reflect.Slice {
			return nil, errors.New("must be a list")
		}
		if instances, ok := to.Addr().Interface().(*[]Instance); ok {
			*instances = slices.Repeat([]Instance{DefaultInstance()}, from.Len())
		}
	case !isText:
		return nil, errors.New("must be a single value")
	case kind != reflect.String:
		return parseValue(strings.TrimSpace(text), to.Interface())
	}
	return from.Interface(), nil
}

func parseValue(text string, target any) (value any, err error) {
	var wanted string
	switch target.(type) {
	case int:
		value, err = strconv.Atoi(text)
		wanted = "a whole number"
	case bool:
		value, err = parseBool(text)
		wanted = "true or false"
	case time.Duration:
		value, err = parseDuration(text)
		wanted = "a duration with its unit, such as 90s, 30m, 24h or 7d"
	default:
		panic(fmt.Sprintf("config: no parser for %T", target))
	}
	if err != nil {
		return nil, fmt.Errorf("is %q; use %s", text, wanted)
	}
	return value, nil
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

// These match keys as mapstructure writes them: instances[0].url, scheduler.apps[NAME].token.
var (
	listIndex   = regexp.MustCompile(`^(instances)\[\d+\]`)
	mapEntry    = regexp.MustCompile(`^(\w+\.(?:apps|handlers))\[(.*?)\]`)
	lastSegment = regexp.MustCompile(`(?s)^(?:(.*\](?:\.(?i:admin))?|\w+)\.)?(.*)$`)
)

func addDecodeErrors(errs *validationErrors, err error) {
	switch err := err.(type) { //nolint:errorlint // walks the whole tree, where errors.As stops at the first
	case *mapstructure.DecodeError:
		errs.add(mapEntry.ReplaceAllString(err.Name(), "$1.$2"), "%v", err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			addDecodeErrors(errs, inner)
		}
	case interface{ Unwrap() error }:
		addDecodeErrors(errs, err.Unwrap())
	default:
		errs.add("settings", "%v", err)
	}
}

// reportUnknown refuses a key, since a misspelt term could open books early. KAPP's
// file is shared with its web application, so there a key that resembles none
// of Volno's only gets a warning.
func (c *Config) reportUnknown(key string, text []byte, errs *validationErrors) {
	if slices.Contains(kappOnly, strings.ToLower(key)) {
		return
	}
	match := lastSegment.FindStringSubmatch(key)
	section := listIndex.ReplaceAllString(mapEntry.ReplaceAllString(match[1], "$1.<name>"), "$1[]")
	parent := mapEntry.ReplaceAllString(match[1], "$1.$2")
	name := match[2]
	key = join(parent, asWritten(name, text))

	allowed := namesIn(section)
	for _, known := range allowed {
		if isTypo(name, known, editsAllowed(known)) {
			errs.add(key, "unknown key; did you mean %s?", join(parent, known))
			return
		}
	}
	message := "unknown key"
	if others := keysNamed(name); len(others) > 0 {
		message += " here, but there is " + strings.Join(others, " or ")
	}
	message += "; allowed here: " + strings.Join(allowed, ", ")
	if filepath.Ext(c.File) == filepath.Ext(kappName) {
		c.Warnings = append(c.Warnings, key+": "+message)
		return
	}
	errs.add(key, "%s", message)
}

// asWritten finds the file's own spelling of a key that viper has put in lower case.
func asWritten(name string, text []byte) string {
	pattern, err := regexp.Compile(`(?i)\b` + regexp.QuoteMeta(name) + `\b`)
	if err != nil {
		return name
	}
	return cmp.Or(string(pattern.Find(text)), name)
}
