package main

import (
	"context"

	"github.com/spf13/cobra"
)

func schedulingCommands(*app) []*cobra.Command { return nil }

// schedulerServices returns what `all` runs when scheduler.listen is set.
func (a *app) schedulerServices(context.Context) ([]service, error) { return nil, nil }
