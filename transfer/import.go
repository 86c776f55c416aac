package transfer

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"sync"

	"volno/index"
	"volno/internal/progress"
)

// Options are those of an import of titles, authors or contracts.
type Options struct {
	// Replace lets the file overwrite documents that are stored, and SkipExisting
	// leaves them out. With neither, such a document is a fault.
	Replace, SkipExisting bool
	DryRun                bool
	Progress              progress.Reporter
}

// maxFaults stops the reading of a file that is wrong throughout.
const maxFaults = 100

var errTooManyFaults = errors.New("too many faults")

// Import stores each line of a JSON Lines file as one whole document. It reads
// the file twice, so that a file with a fault in any line changes nothing.
func Import(ctx context.Context, ix index.Index, c index.Collection, file io.ReaderAt, options Options) (Summary, error) {
	im := &importer{ix: ix, collection: c, file: file, options: options, seed: maphash.MakeSeed()}
	if err := im.pass(ctx, "checking", im.check); err != nil {
		return im.summary, err
	}
	if err := im.findRepeatedKeys(ctx); err != nil {
		return im.summary, err
	}
	im.summary.DryRun = options.DryRun
	if len(im.summary.Faults) > 0 || options.DryRun {
		return im.summary, im.summary.refusal()
	}

	im.summary.Added, im.summary.Changed, im.summary.Unchanged = 0, 0, 0
	err := im.pass(ctx, "importing", im.write)
	if err = errors.Join(err, ix.Commit(context.WithoutCancel(ctx), c), im.summary.failure()); err != nil && !options.Replace {
		err = fmt.Errorf("%w; to go on from here, run it again with --skip-existing", err)
	}
	return im.summary, err
}

type importer struct {
	ix         index.Index
	collection index.Collection
	file       io.ReaderAt
	options    Options
	seed       maphash.Seed

	mu      sync.Mutex
	summary Summary
	// hashes stand for the keys, at eight bytes each.
	hashes []uint64
}

// pass visits the file's batches, and adds up what each reports.
func (im *importer) pass(ctx context.Context, what string, visit func(context.Context, []line, *Summary) error) error {
	meter := im.options.Progress.Start(what, im.summary.Read)
	defer meter.Finish()
	err := eachBatch(ctx, im.file, func(ctx context.Context, lines []line) error {
		var part Summary
		err := visit(ctx, lines, &part)
		meter.Add(len(lines))
		im.mu.Lock()
		defer im.mu.Unlock()
		s := &im.summary
		s.Read, s.Added, s.Changed, s.Unchanged = s.Read+part.Read, s.Added+part.Added, s.Changed+part.Changed, s.Unchanged+part.Unchanged
		if s.Faults = append(s.Faults, part.Faults...); len(s.Faults) > maxFaults {
			return errTooManyFaults
		}
		return err
	})
	if errors.Is(err, errTooManyFaults) {
		im.summary.sortFaults()
		im.summary.Faults = im.summary.Faults[:maxFaults]
		im.summary.warn("stopped after %d faults", maxFaults)
		return nil
	}
	return err
}

func (im *importer) check(ctx context.Context, lines []line, s *Summary) error {
	s.Read = len(lines)
	var keys []string
	var numbers []int
	var hashes []uint64
	c := checker{collection: im.collection}
	for _, l := range lines {
		if key, err := c.check(l.text); err != nil {
			s.fault(l.number, "%v", err)
		} else {
			keys, numbers, hashes = append(keys, key), append(numbers, l.number), append(hashes, maphash.String(im.seed, key))
		}
	}
	im.mu.Lock()
	im.hashes = append(im.hashes, hashes...)
	im.mu.Unlock()

	stored, err := im.stored(ctx, keys)
	for i, key := range keys {
		if stored[key] && !im.options.Replace && !im.options.SkipExisting {
			s.fault(numbers[i], "%.80q already exists: overwrite it with --replace, or keep it with --skip-existing", key)
		} else {
			im.count(s, stored[key])
		}
	}
	return err
}

func (im *importer) count(s *Summary, stored bool) {
	switch {
	case !stored:
		s.Added++
	case im.options.Replace:
		s.Changed++
	default:
		s.Unchanged++
	}
}

func (im *importer) stored(ctx context.Context, keys []string) (map[string]bool, error) {
	view := index.Record
	if im.collection == index.Titles {
		view = index.RuleInputs
	}
	docs, err := im.ix.Get(ctx, im.collection, view, keys)
	stored := make(map[string]bool, len(docs))
	for _, doc := range docs {
		stored[keyOf(im.collection, doc)] = true
	}
	return stored, err
}

// findRepeatedKeys reads the file again only if two hashes are equal.
func (im *importer) findRepeatedKeys(ctx context.Context) error {
	slices.Sort(im.hashes)
	repeated := map[uint64]bool{}
	for i := 1; i < len(im.hashes); i++ {
		if im.hashes[i] == im.hashes[i-1] {
			repeated[im.hashes[i]] = true
		}
	}
	if im.hashes = nil; len(repeated) == 0 || len(im.summary.Faults) >= maxFaults {
		return nil
	}
	seenAt := map[string]int{}
	return im.pass(ctx, "checking", func(_ context.Context, lines []line, s *Summary) error {
		im.mu.Lock()
		defer im.mu.Unlock()
		for _, l := range lines {
			key := keyOf(im.collection, l.text)
			if other := seenAt[key]; other != 0 {
				s.fault(max(l.number, other), "%.80q is also on line %d", key, min(l.number, other))
			} else if repeated[maphash.String(im.seed, key)] {
				seenAt[key] = l.number
			}
		}
		return nil
	})
}

func (im *importer) write(ctx context.Context, lines []line, s *Summary) (err error) {
	keys := make([]string, len(lines))
	for i, l := range lines {
		keys[i] = keyOf(im.collection, l.text)
	}
	var stored map[string]bool
	version := index.Absent
	if im.options.Replace {
		version = index.Unconditional
	}
	if im.options.Replace || im.options.SkipExisting {
		if stored, err = im.stored(ctx, keys); err != nil {
			return err
		}
	}
	var writes []index.Write
	var numbers []int
	for i, l := range lines {
		if stored[keys[i]] && !im.options.Replace {
			s.Unchanged++
		} else {
			writes, numbers = append(writes, index.Write{Key: keys[i], Version: version, Document: l.text}), append(numbers, l.number)
		}
	}
	results, err := im.ix.Write(ctx, im.collection, writes)
	for i, result := range results {
		if result != nil {
			s.fault(numbers[i], "%.80q: %v", writes[i].Key, result)
		} else {
			im.count(s, stored[writes[i].Key])
		}
	}
	return err
}
