// Package i18n translates what Volno says to people. A text is written in English
// where it is used, as a format of package fmt, and is looked up by that English in
// cs/*.json. A test finds every format, so each must be a literal or a sum of literals.
package i18n

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// Language is a language tag. Any but Czech gives English.
type Language string

const (
	English Language = "en"
	Czech   Language = "cs"
)

// Message is a text that is kept apart from its arguments until its reader's
// language is known. An argument may be a Message, or an error.
type Message struct {
	Format string
	Args   []any
}

// Text returns a message.
func Text(format string, args ...any) Message {
	if false {
		_ = fmt.Sprintf(format, args...) // lets go vet check the callers
	}
	return Message{format, args}
}

// Verbatim returns a message that is the same in every language.
func Verbatim(text string) Message { return Text("%s", text) }

// Join returns the messages with a separator between them.
func Join(messages []Message, separator string) Message {
	joined := Message{Format: strings.TrimPrefix(strings.Repeat(separator+"%s", len(messages)), separator)}
	for _, m := range messages {
		joined.Args = append(joined.Args, m)
	}
	return joined
}

// MessageOf returns the message of the Error in err's chain. If there is none, or a wrapper has
// added words that would be lost, it returns err's English: wrap with Errorf to avoid that.
func MessageOf(err error) Message {
	messages := MessagesOf(err)
	if len(messages) == 1 {
		return messages[0]
	}
	return Join(messages, "\n")
}

// MessagesOf is MessageOf for each of the errors that errors.Join has made err of.
func MessagesOf(err error) (messages []Message) {
	if translatable, ok := errors.AsType[*Error](err); ok && translatable.Error() == err.Error() {
		return []Message{translatable.Message}
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || len(joined.Unwrap()) == 0 || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []Message{Verbatim(err.Error())}
	}
	for _, part := range joined.Unwrap() {
		messages = append(messages, MessagesOf(part)...)
	}
	return messages
}

// String returns the message in English.
func (m Message) String() string { return English.Say(m) }

// MarshalText gives the message its English in JSON.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// Error is an error that can be translated.
type Error struct{ Message }

// Errorf is fmt.Errorf for an error that people read.
func Errorf(format string, args ...any) error {
	if false {
		_ = fmt.Errorf(format, args...) // lets go vet check the callers
	}
	return &Error{Message{format, args}}
}

func (e *Error) Error() string { return e.String() }

// Unwrap returns the errors among the arguments.
func (e *Error) Unwrap() []error {
	var causes []error
	for _, arg := range e.Args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}

// T translates a text.
func (l Language) T(format string, args ...any) string { return l.Say(Text(format, args...)) }

// Say translates a message.
func (l Language) Say(m Message) string {
	format := m.Format
	if l == Czech {
		if translated, ok := czech()[format]; ok {
			format = translated
		}
	}
	args := make([]any, len(m.Args))
	for i, arg := range m.Args {
		switch arg := arg.(type) {
		case Message:
			args[i] = l.Say(arg)
		case error:
			args[i] = l.Error(arg)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(strings.ReplaceAll(format, "%w", "%s"), args...)
}

// Error translates an error as far as MessageOf allows.
func (l Language) Error(err error) string { return l.Say(MessageOf(err)) }

//go:embed cs/*.json
var catalogues embed.FS

// czech joins the catalogues, of which each part of Volno has its own.
var czech = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	paths, _ := fs.Glob(catalogues, "cs/*.json") // the pattern is valid
	for _, path := range paths {
		content, _ := catalogues.ReadFile(path) // it is embedded
		if err := json.Unmarshal(content, &texts); err != nil {
			panic(fmt.Errorf("%s: %w", path, err))
		}
	}
	return texts
})
