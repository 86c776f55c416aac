package main

import "github.com/spf13/cobra"

func solrCommands(*app) []*cobra.Command { return nil }
