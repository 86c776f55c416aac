package main

import "github.com/spf13/cobra"

func userCommands(*app) []*cobra.Command { return nil }
