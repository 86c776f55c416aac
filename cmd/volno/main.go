// Volno tells digital libraries which books they may open to the public, and from which year.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"volno/internal/sheet"
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	cobra.EnableCommandSorting = false // the help lists commands in the order of their use
	a := newApp(os.Stdout, os.Stderr)
	err := newRootCommand(a).ExecuteContext(ctx)
	if err != nil {
		a.notifyOfExit(ctx, err)
	}
	if err = errors.Join(err, a.close()); err != nil {
		for line := range strings.SplitSeq("volno: "+err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, sheet.Printable(line)) // it may quote a record
		}
		return 1
	}
	return 0
}
