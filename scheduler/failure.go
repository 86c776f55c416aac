package scheduler

import (
	"strings"

	"github.com/go-json-experiment/json"

	"volno/i18n"
	"volno/scheduler/xxl"
)

// Failure says why an execution or attempt did not succeed. It is zero if there is nothing to say.
type Failure struct {
	ErrorMessage Optional `json:"errorMessage"`
	// text is ErrorMessage in a form that can be translated. Rows from before schema 5 have none.
	text i18n.Message
}

func newFailure(text i18n.Message) Failure { return Failure{Optional(text.String()), text} }

// failureOf words an attempt's error. One that had to be cut or cleaned stays in English.
func failureOf(err error) Failure {
	if text := sanitizeMessage(err.Error()); text == "" {
		return newFailure(i18n.Text("failed"))
	} else if text != err.Error() {
		return newFailure(i18n.Verbatim(text))
	}
	return newFailure(i18n.MessageOf(err))
}

// ErrorText returns ErrorMessage for translating.
func (f Failure) ErrorText() i18n.Message {
	if f.text.Format == "" {
		return i18n.Verbatim(string(f.ErrorMessage))
	}
	return f.text
}

// storedText is the value of the column error_text.
func (f Failure) storedText() any {
	if f.text.Format == "" {
		return nil
	}
	return encode(f.text)
}

// storedAttempt is an element of the column attempts.
type storedAttempt struct {
	Attempt
	Text i18n.Message `json:"errorText"`
}

func encodeAttempts(attempts []Attempt) string {
	stored := make([]storedAttempt, len(attempts))
	for i, attempt := range attempts {
		stored[i] = storedAttempt{attempt, attempt.text}
	}
	return encode(stored)
}

func decodeAttempts(column []byte) ([]Attempt, error) {
	var stored []storedAttempt
	err := json.Unmarshal(column, &stored)
	attempts := make([]Attempt, len(stored))
	for i, attempt := range stored {
		attempts[i] = attempt.Attempt
		attempts[i].text = attempt.Text
	}
	return attempts, err
}

const maxMessageBytes = 2000

// sanitizeMessage makes a message from outside short, and acceptable to both stores.
func sanitizeMessage(text string) string {
	return strings.TrimSpace(xxl.Shorten(text, maxMessageBytes))
}
