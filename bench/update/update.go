// Package update times the full update and the recalculation, on Solr beside
// KAPP's pattern of requests, and the feed on the same index.
package update

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"slices"
	"time"

	"volno/bench"
	"volno/index"
	"volno/index/document"
	"volno/internal/jsonio"
	"volno/updater"
)

type options struct {
	baseline           bool
	contracts, volumes int
}

// Topic is the entry point.
func Topic() bench.Topic {
	var o options
	return bench.Topic{
		Name: "update", Short: "The full update, recalculations and the feed",
		Flags: func(flags *flag.FlagSet) {
			flags.BoolVar(&o.baseline, "baseline", true, "also time KAPP's pattern of requests on each Solr")
			flags.IntVar(&o.contracts, "contracts", 5000, "how many contracts")
			flags.IntVar(&o.volumes, "volumes", 2000, "volumes of the large periodical")
		},
		Run: func(ctx context.Context, b *bench.Bench) error {
			changes := newYearChanges(b.Catalogue())
			return b.OnEachStore(ctx, func(site *bench.Site) error {
				m := &measurement{b, site, o, b.Catalogue(), changes}
				for _, step := range []func(context.Context) error{
					m.fill, m.quietDay, m.newYear, m.endpoint, m.withContracts,
				} {
					if err := step(ctx); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

type measurement struct {
	bench *bench.Bench
	site  *bench.Site
	options
	catalogue bench.Catalogue
	changes   []change
}

// change is a title as it was last year, with the patch that this year brings.
type change struct {
	before *index.Record
	patch  document.Members
}

func newYearChanges(now bench.Catalogue) (changes []change) {
	then := now
	then.Year--
	for i := range now.Size {
		was := &index.Record{Title: *then.Title(i)}
		is := &index.Record{Title: *now.Title(i)}
		if was.State != is.State || !slices.Equal(was.Labels, is.Labels) {
			was.StateDate = time.Time{} // so that the patch sets it
			changes = append(changes, change{then.Record(i), document.Titles.Diff(was, is)})
		}
	}
	return changes
}

func (m *measurement) row(target, work string, args ...any) bench.Row {
	return bench.Row{Work: fmt.Sprintf(work, args...), On: m.site.Store, Target: target}
}

func (m *measurement) fill(ctx context.Context) error {
	m.bench.Logf("%s: storing %s titles", m.site.Store, bench.Number(m.catalogue.Size))
	if err := m.site.PutTitles(ctx, m.catalogue.All()); err != nil {
		return err
	}
	if err := bench.Put(ctx, m.site, document.People, m.catalogue.People()); err != nil {
		return err
	}
	_, err := m.fullUpdate(ctx, 0) // both sides are timed on a warm server
	return err
}

// rewind puts titles back as they were last year.
func (m *measurement) rewind(ctx context.Context, changes []change) error {
	return m.site.PutTitles(ctx, func(yield func(*index.Record) bool) {
		for i := 0; i < len(changes) && yield(changes[i].before); i++ {
		}
	})
}

// fullUpdate fails unless the run saw the whole catalogue and wrote as many titles as it should.
func (m *measurement) fullUpdate(ctx context.Context, wantWritten int) (bench.Usage, error) {
	var output bytes.Buffer
	home := m.site.With()
	home.Stdout = &output
	usage, err := home.Run(ctx, "updater-once", "--json")
	if err != nil {
		return usage, err
	}
	var summary updater.Summary
	if err := jsonio.Unmarshal(output.Bytes(), &summary); err != nil {
		return usage, err
	}
	if summary.Seen < m.catalogue.Size || summary.Written != wantWritten {
		return usage, fmt.Errorf("the update should see %d titles and write %d: %s",
			m.catalogue.Size, wantWritten, &output)
	}
	return usage, nil
}

func (m *measurement) quietDay(ctx context.Context) error {
	target := "7×"
	if m.site.Cores == nil {
		target = "333,000 titles/s"
	}
	return m.compareFullUpdates(ctx,
		m.row(target, "Full update of %s titles, nothing changes", bench.Number(m.catalogue.Size)), nil)
}

func (m *measurement) newYear(ctx context.Context) error {
	row := m.row(m.onSolr("15×"), "The same at the new year, %s change", bench.Number(len(m.changes)))
	return m.compareFullUpdates(ctx, row, m.changes)
}

func (m *measurement) onSolr(target string) string {
	if m.site.Cores == nil {
		return ""
	}
	return target
}

func (m *measurement) compareFullUpdates(ctx context.Context, row bench.Row, changes []change) error {
	baseline, err := m.timeKAPP(ctx, changes, func(k kapp) (bench.Usage, error) {
		return k.fullUpdate(ctx, m.catalogue.Size, changes)
	})
	if err != nil {
		return err
	}
	volno, err := m.bench.Median(func() (bench.Usage, error) {
		if err := m.rewind(ctx, changes); err != nil {
			return bench.Usage{}, err
		}
		return m.fullUpdate(ctx, len(changes))
	})
	if err != nil {
		return err
	}
	m.bench.Add(row.TookFor(volno, m.catalogue.Size, "titles").Against(baseline.Wall, volno.Wall))
	if m.site.Cores == nil || len(changes) > 0 {
		return nil
	}
	bare, err := m.bench.Median(func() (bench.Usage, error) { return bareRead(ctx, m.titlesCore(), m.catalogue.Size) })
	if err == nil {
		row = m.row("", "Bare requests for the titles alone, not parsed")
		m.bench.Add(row.Took(bare).Against(baseline.Wall, bare.Wall))
	}
	return err
}

func (m *measurement) titlesCore() string {
	return m.site.Cores.URL + "/" + m.site.Cores.Prefix + string(index.Titles)
}

// timeKAPP measures once: a pattern is thousands of requests, which even each other out.
func (m *measurement) timeKAPP(
	ctx context.Context, changes []change, pattern func(kapp) (bench.Usage, error),
) (bench.Usage, error) {
	if !m.baseline || m.site.Cores == nil {
		return bench.Usage{}, nil
	}
	if err := m.rewind(ctx, changes); err != nil {
		return bench.Usage{}, err
	}
	return pattern(kapp{m.titlesCore()})
}

// withContracts comes after the other updates, as its licences stay.
func (m *measurement) withContracts(ctx context.Context) error {
	const titlesEach = 4
	licensed := 0
	err := bench.Put(ctx, m.site, document.Contracts, func(yield func(*index.Contract) bool) {
		for i := range m.contracts {
			contract := index.Contract{Filename: fmt.Sprintf("contract-%05d.pdf", i)}
			for _, library := range bench.Libraries() {
				contract.Licenses = append(contract.Licenses, library+"_contract")
			}
			for title := i * titlesEach; title < (i+1)*titlesEach; title++ {
				if contract.CCNB = append(contract.CCNB, bench.CCNB(title)); title < m.catalogue.Size {
					licensed++
				}
			}
			if !yield(&contract) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	first, err := m.fullUpdate(ctx, licensed)
	if err != nil {
		return err
	}
	m.bench.Add(m.row("", "Full update with %s new contracts, %s titles licensed",
		bench.Number(m.contracts), bench.Number(licensed)).Took(first))
	again, err := m.bench.Median(func() (bench.Usage, error) { return m.fullUpdate(ctx, 0) })
	if err == nil {
		m.bench.Add(m.row("", "The same on the next day").TookFor(again, m.catalogue.Size, "titles"))
	}
	return err
}
