package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"sort"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is some hundred times a config with a hundred libraries.
const maxFileSize = 4 << 20

// tree is settings before they have types: maps, lists and text.
type tree = map[string]any

// namedEntries is a map whose keys the user chose. Viper leaves it whole,
// where it would put a tree's keys in lower case and split them at dots.
type namedEntries map[string]any

// keepNames turns the maps in the value of key into namedEntries.
func keepNames(key string, value any) any {
	entries, isTree := value.(tree)
	if isTree && lookup(key).kind == reflect.Map {
		return namedEntries(entries)
	}
	for name, entry := range entries {
		entries[name] = keepNames(join(key, name), entry)
	}
	return value
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	defer file.Close()
	withoutBOM := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(withoutBOM, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	if line := firstBadLine(text); line > 0 {
		return nil, fmt.Errorf("line %d is not UTF-8 text: open the file in an editor, and save it as UTF-8", line)
	}
	return text, nil
}

// firstBadLine returns 0 for UTF-8. Zero bytes come from UTF-16 that has no byte-order mark.
func firstBadLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.Contains(line, []byte{0}) {
			return number
		}
	}
	return 0
}

func readSettings(text []byte) (tree, error) {
	parsed, err := parse(text)
	if err != nil || parsed == nil {
		return tree{}, err
	}
	settings, ok := parsed.(tree)
	if !ok {
		return nil, errors.New("holds no keys and values")
	}
	return settings, nil
}

// parse reads JSON or YAML. Unlike viper's readers, it keeps every plain value as
// the text that was typed, so that a password such as 0123 does not turn into a number.
func parse(text []byte) (value any, err error) {
	// JSON comes first, because YAML lacks some of its escapes.
	jsonErr := json.Unmarshal(text, &value, jsontext.AllowDuplicateNames(true),
		json.WithUnmarshalers(json.UnmarshalFromFunc(keepJSONText)))
	if jsonErr == nil {
		return value, nil
	}
	value, err = parseYAML(text)
	syntax, ok := errors.AsType[*jsontext.SyntacticError](jsonErr)
	if err != nil && ok && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		line := 1 + bytes.Count(text[:syntax.ByteOffset], []byte("\n"))
		return nil, fmt.Errorf("line %d: not JSON: %w", line, syntax.Err)
	}
	return value, err
}

func keepJSONText(decoder *jsontext.Decoder, value *any) error {
	*value = nil // a repeated key replaces the earlier one
	if kind := decoder.PeekKind(); kind != '0' && kind != 't' && kind != 'f' {
		return errors.ErrUnsupported
	}
	text, err := decoder.ReadValue()
	*value = string(text)
	return err
}

func parseYAML(text []byte) (value any, err error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		return nil, explainYAML(err, text)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, fmt.Errorf("line %d: a second YAML document; remove the ---", second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	keepYAMLText(&document)
	err = document.Decode(&value)
	return value, err
}

var misindented = regexp.MustCompile(`did not find expected (key|'-' indicator)`)

// explainYAML names the line that is indented wrongly, where the parser names the start of its section.
func explainYAML(err error, text []byte) error {
	if bytes.Contains(text, []byte("\n\t")) {
		return fmt.Errorf("%w; indent with spaces, not tabs", err)
	}
	if !misindented.MatchString(err.Error()) {
		return err
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	line := sort.Search(len(lines), func(count int) bool {
		err := yaml.Unmarshal(bytes.Join(lines[:count], nil), new(yaml.Node))
		return err != nil && misindented.MatchString(err.Error())
	})
	return fmt.Errorf("line %d is not indented as the others of its section, or has text after a closing quote", line)
}

func keepYAMLText(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepYAMLText(child)
	}
}
