package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"
)

func librarianCommands(*app) []*cobra.Command { return nil }

func (a *app) lastAuthorWork(context.Context, *slog.Logger) (any, error) {
	return nil, errors.ErrUnsupported
}
