// Package survey times each command, page, form and route once, on a catalogue of real books, to find the slowest.
// What needs a library (harvests, publishing, the feed), and remote workers, have topics of their own.
package survey

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"volno/bench"
)

// groups are in the order of a run: those that change most titles come last.
var groups = []struct {
	name string
	run  func(*survey)
}{
	{"setup", (*survey).setup}, {"reports", (*survey).reports}, {"pages", (*survey).pages},
	{"forms", (*survey).forms}, {"edits", (*survey).edits}, {"scheduler", (*survey).scheduler},
	{"files", (*survey).files}, {"approvals", (*survey).approvals},
}

// Topic is the entry point.
func Topic() bench.Topic {
	var table, only string
	return bench.Topic{
		Name: "survey", Short: "Each command, page, form and route, on real books",
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&table, "books", "", "`file` of books, which are repeated up to --titles: "+
				"a header, then a year, title, author, authority id, birth and death a line, separated by tabs")
			flags.StringVar(&only, "only", "",
				"some of setup, reports, pages, forms, edits, scheduler, files and approvals, with commas")
		},
		Run: func(ctx context.Context, b *bench.Bench) error {
			if table == "" {
				b.Logf("the survey is left out: it needs --books")
				return nil
			}
			books, err := readBooks(table)
			if err != nil {
				return err
			}
			return b.OnEachStore(ctx, func(site *bench.Site) error {
				s := &survey{ctx: ctx, bench: b, site: site, library: newLibrary(b.Catalogue(), books)}
				return s.run(only)
			})
		},
	}
}

// survey goes on after a step that fails, and keeps the error.
type survey struct {
	ctx   context.Context
	bench *bench.Bench
	site  *bench.Site
	*library
	err error
}

func (s *survey) run(only string) error {
	if s.fill(); s.err != nil {
		return s.err
	}
	for _, group := range groups {
		if only == "" || slices.Contains(strings.Split(only, ","), group.name) {
			s.ok(s.bench.Scope(func() error {
				group.run(s)
				return s.ctx.Err()
			}))
		}
	}
	return s.err
}

func (s *survey) ok(err error) bool {
	if err != nil {
		s.bench.Logf("failed: %v", err)
		s.err = errors.Join(s.err, err)
	}
	return err == nil
}

// record adds a row for some work, unless it failed.
func (s *survey) record(work string, usage bench.Usage, err error) {
	if err != nil {
		s.ok(fmt.Errorf("%s: %w", work, err))
		return
	}
	s.bench.Add(bench.Row{Work: work, On: s.site.Store}.Took(usage))
}
