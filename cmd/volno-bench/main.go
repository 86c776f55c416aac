// Volno-bench times the real binary, beside a baseline where there is one, and
// prints a Markdown table. Run it from the source tree, on a quiet machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"volno/bench"
	"volno/internal/jsonio"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

type options struct {
	bench.Options
	json bool
}

func newCommand() *cobra.Command {
	var o options
	root := &cobra.Command{Use: "volno-bench", Short: "Time Volno, and print a Markdown table", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	kappHome := ""
	if cases := os.Getenv("VOLNO_CASES"); cases != "" {
		kappHome = filepath.Join(cases, "kapp-solr")
	}
	flags := root.PersistentFlags()
	flags.IntVar(&o.Titles, "titles", 100_000, "size of the generated index")
	flags.IntVar(&o.Runs, "runs", 3, "measure this often and report the median")
	flags.StringVar(&o.SolrURL, "solr", "", "`URL` of a Solr on this machine, where cores are made and dropped")
	flags.StringVar(&o.KAPPHome, "kapp-home", kappHome, "Solr home `folder` with KAPP's configsets")
	flags.StringVar(&o.Postgres, "postgres", "",
		"`URL` of a PostgreSQL on this machine, where databases are made and dropped")
	flags.StringSliceVar(&o.Stores, "stores", nil,
		"any of sqlite, kapp-solr and volno-solr (default all that the other flags allow)")
	flags.StringVar(&o.Binary, "binary", "", "the volno `file` to time (default one built from the source)")
	flags.BoolVar(&o.json, "json", false, "print JSON")

	all := topics()
	command := func(name, short string, chosen ...bench.Topic) *cobra.Command {
		return &cobra.Command{
			Use: name, Short: short, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), o, chosen) },
		}
	}
	for _, topic := range all {
		cmd := command(topic.Name, topic.Short, topic)
		if topic.Flags != nil {
			own := flag.NewFlagSet(topic.Name, flag.ContinueOnError)
			topic.Flags(own)
			cmd.Flags().AddGoFlagSet(own)
		}
		root.AddCommand(cmd)
	}
	root.AddCommand(command("all", "Every topic, with its own flags at their defaults", all...))
	return root
}

func (o *options) check() error {
	possible := []string{bench.SQLite}
	if o.SolrURL != "" && o.KAPPHome != "" {
		possible = append(possible, bench.KAPPSolr)
	}
	if o.SolrURL != "" {
		possible = append(possible, bench.OwnSolr)
	}
	if len(o.Stores) == 0 {
		o.Stores = possible
	}
	for _, store := range o.Stores {
		if !slices.Contains(possible, store) {
			return fmt.Errorf("--stores: %q is not one of %v; Solr needs --solr, and KAPP's configsets --kapp-home",
				store, possible)
		}
	}
	if o.Titles < 1000 {
		return errors.New("--titles must be at least 1000")
	}
	return nil
}

// run prints the rows of a topic that fails too, and goes on with the next.
func run(ctx context.Context, o options, topics []bench.Topic) error {
	if err := o.check(); err != nil {
		return err
	}
	b, err := bench.New(ctx, o.Options, os.Stderr)
	if err != nil {
		return err
	}
	results := map[string][]bench.Row{}
	for _, topic := range topics {
		if ctx.Err() != nil {
			break
		}
		b.Rows = nil
		if failure := b.Scope(func() error { return topic.Run(ctx, b) }); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", topic.Name, failure))
		}
		if results[topic.Name] = b.Rows; !o.json && len(b.Rows) > 0 {
			fmt.Printf("\n## %s\n\n", topic.Short)
			bench.WriteTable(os.Stdout, b.Rows)
		}
	}
	if o.json {
		err = errors.Join(err, jsonio.WriteLine(os.Stdout, results))
	}
	return errors.Join(err, b.Close())
}
