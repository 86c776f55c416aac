package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is some hundred times a config with a hundred libraries.
const maxFileSize = 4 << 20

// tree is settings before they have types: maps, lists and text. The keys of
// settings are in lower case; names chosen by the user keep theirs.
type tree = map[string]any

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxFileSize+1), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	return text, nil
}

func readSettings(text []byte) (tree, error) {
	parsed, err := parse(text)
	if err != nil || parsed == nil {
		return tree{}, err
	}
	written, ok := parsed.(tree)
	if !ok {
		return nil, errors.New("holds no keys and values")
	}

	// Viper folds letter case in place, so it gets a copy of its own.
	folded, _ := parse(text)
	v := viper.New()
	if err := v.MergeConfigMap(folded.(tree)); err != nil {
		return nil, err
	}
	settings := v.AllSettings()
	restoreNames(settings, written, reflect.TypeFor[Config]())
	return settings, nil
}

// parse reads JSON or YAML, keeping every plain value as the text that was
// typed, so that a password such as 0123 does not turn into a number.
func parse(text []byte) (any, error) {
	if json.Valid(text) { // YAML lacks some of JSON's escapes
		var value any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err := decoder.Decode(&value)
		return value, err
	}
	value, err := parseYAML(text)
	if err != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, jsonMistake(text)
	}
	return value, err
}

// jsonMistake words a syntax error for someone who meant to write JSON.
func jsonMistake(text []byte) error {
	err := json.Unmarshal(text, new(any))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	return err
}

func parseYAML(text []byte) (value any, err error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		if bytes.Contains(text, []byte("\n\t")) {
			err = fmt.Errorf("%w; indent with spaces, not tabs", err)
		}
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("line %d: a second YAML document; remove the ---", second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	keepText(&document)
	err = document.Decode(&value)
	return value, err
}

func keepText(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepText(child)
	}
}

// restoreNames puts back, as written, the maps whose keys are names: viper
// lowers their letter case and splits them at dots.
func restoreNames(settings, written tree, section reflect.Type) {
	for key, value := range written {
		name, rest, dotted := strings.Cut(key, ".")
		if dotted {
			value = tree{rest: value}
		}
		field, known := fieldOf(section, name)
		inner, isTree := value.(tree)
		name = strings.ToLower(name)
		switch {
		case !known || !isTree:
		case field.Kind() == reflect.Map && !dotted:
			settings[name] = maps.Clone(inner)
		case field.Kind() == reflect.Struct:
			if target, ok := settings[name].(tree); ok {
				restoreNames(target, inner, field)
			}
		}
	}
}
