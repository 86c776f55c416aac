package main

import "github.com/spf13/cobra"

func executorCommands(*app) []*cobra.Command { return nil }
