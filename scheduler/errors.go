package scheduler

import (
	"errors"
	"fmt"
)

// The kinds of refusal, for errors.Is. Any other error is a fault of the store.
var (
	ErrInvalid  = errors.New("invalid input")
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("not possible in this state")
)

// A Refusal is an error whose message is meant for the user.
type Refusal struct {
	Kind    error
	Field   string // with ErrInvalid, the input's JSON name
	Message string
}

func (r *Refusal) Error() string {
	if r.Field != "" {
		return r.Field + ": " + r.Message
	}
	return r.Message
}

func (r *Refusal) Unwrap() error { return r.Kind }

// Invalid refuses the value of one field.
func Invalid(field, format string, args ...any) error {
	return &Refusal{Kind: ErrInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

func notFound(what string, id int64) error {
	return &Refusal{Kind: ErrNotFound, Message: fmt.Sprintf("%s %d does not exist", what, id)}
}

func conflict(format string, args ...any) error {
	return &Refusal{Kind: ErrConflict, Message: fmt.Sprintf(format, args...)}
}
