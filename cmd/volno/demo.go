package main

import "github.com/spf13/cobra"

func demoCommands(*app) []*cobra.Command { return nil }
