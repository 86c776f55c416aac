package authority

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"volno/internal/progress"
)

// ErrShrunk means that the sources hold less than half of the data in use. Options.AllowShrink overrides it.
var ErrShrunk = errors.New("most of its records are missing")

// Options may all be left out.
type Options struct {
	Progress  progress.Reporter
	Log       *slog.Logger
	UserAgent string
	// OnlyIfChanged makes conditional requests, and does not read sources that gave the data in use.
	OnlyIfChanged bool
	// AllowShrink accepts sources that hold less than half of the data in use.
	AllowShrink bool
	// IdleTimeout is how long a server may send nothing. Zero means two minutes.
	IdleTimeout time.Duration
	// Backoff is the first wait between the attempts of a download. Zero means a second.
	Backoff time.Duration
	// Now is time.Now if it is nil.
	Now func() time.Time
}

// Load reads files and http(s) addresses of MARCXML, gzipped or not. The sources of one kind
// together replace the old data of that kind, or else leave it whole. It waits for any other load.
//
// One kind can be replaced while the other fails, so read the summary even if there is an error.
func Load(ctx context.Context, home string, sources []string, options Options) (Summary, error) {
	if len(sources) == 0 {
		return Summary{}, errors.New("there is no file or address to load")
	}
	l := newLoader(home, options)
	return l.withLock(ctx, func() (Summary, error) { return l.load(ctx, sources) })
}

type loader struct {
	Options
	home, folder string
	// state may be used only under the lock.
	state *state
}

func newLoader(home string, options Options) *loader {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.IdleTimeout = cmp.Or(options.IdleTimeout, 2*time.Minute)
	options.Backoff = cmp.Or(options.Backoff, time.Second)
	if options.Now == nil {
		options.Now = time.Now
	}
	return &loader{Options: options, home: home, folder: filepath.Join(home, loaderFolder)}
}

func (l *loader) now() time.Time { return l.Now().UTC() }

// withLock runs work as the home folder's only loader, and stores the state that it leaves.
func (l *loader) withLock(ctx context.Context, work func() (Summary, error)) (Summary, error) {
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return Summary{}, err
	}
	lock := flock.New(filepath.Join(l.folder, lockName))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		l.Log.Info("waiting for another load of the authority file or the bibliography")
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return Summary{}, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	l.state = readState(l.home)
	if err := l.removeLeftovers(); err != nil {
		return Summary{}, err
	}
	summary, err := work()
	return summary, errors.Join(err, l.state.write(l.home), l.removeLeftovers())
}

// removeLeftovers removes unfinished files, and the copies of sources that are forgotten.
func (l *loader) removeLeftovers() error {
	keep := map[string]bool{stateName: true, lockName: true}
	for _, known := range l.state.Sources {
		keep[known.SHA256] = true
	}
	entries, err := os.ReadDir(l.folder)
	for _, entry := range entries {
		if !keep[entry.Name()] && ownFile.MatchString(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(l.folder, entry.Name())))
		}
	}
	return err
}

func (l *loader) load(ctx context.Context, addresses []string) (Summary, error) {
	inUse := map[Kind]dataset{People: loadedDataset(l.home, People), Books: loadedDataset(l.home, Books)}
	byKind := map[Kind][]*source{}
	for _, s := range newSources(addresses) {
		s.sourceState = l.state.Sources[s.key]
		isCurrent := slices.Contains(inUse[s.Kind].hashes, s.SHA256)
		l.fetch(ctx, s, l.OnlyIfChanged && (isCurrent || l.hasCopy(s)))
		if s.err != nil && s.Kind == unknownKind { // it may be a part of either data set
			return Summary{}, l.record(ctx, unknownKind, fmt.Errorf("nothing was loaded: %w", s.err))
		}
		byKind[s.Kind] = append(byKind[s.Kind], s)
	}
	delete(l.state.Checks, unknownKind)

	loaded := map[Kind]*KindSummary{}
	var failures error
	for _, kind := range kinds {
		if len(byKind[kind]) == 0 {
			continue
		}
		summary, err := l.loadKind(ctx, kind, byKind[kind], inUse[kind])
		if err == nil {
			loaded[kind] = summary
			err = l.forgetOtherSources(kind, byKind[kind])
		} else if inUse[kind].version() == "" {
			err = fmt.Errorf("the %s was not loaded: %w", kind.title(), err)
		} else {
			err = fmt.Errorf("the old %s stays in use: %w", kind.title(), err)
		}
		failures = errors.Join(failures, l.record(ctx, kind, err))
	}
	return Summary{People: loaded[People], Books: loaded[Books]}, cmp.Or(context.Cause(ctx), failures)
}

// record notes how an attempt ended, and returns its error. One that was interrupted does not count.
func (l *loader) record(ctx context.Context, kind Kind, err error) error {
	switch {
	case err == nil:
		l.state.Checks[kind] = check{At: l.now()}
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		l.state.Checks[kind] = check{At: l.now(), Failure: err.Error()}
	}
	return err
}

func (l *loader) loadKind(ctx context.Context, kind Kind, sources []*source, old dataset) (*KindSummary, error) {
	summary := &KindSummary{EntriesBefore: old.entries}
	var hashes []string
	for _, s := range sources {
		if s.err != nil {
			return nil, s.err
		}
		summary.Sources = append(summary.Sources, s.name)
		hashes = append(hashes, s.SHA256)
	}
	summary.Changed = !slices.Equal(hashes, old.hashes)
	if l.OnlyIfChanged && !summary.Changed {
		summary.Records = old.records
		summary.Entries = old.entries
		return summary, nil
	}
	for _, s := range sources {
		if s.path == "" { // it is unchanged, but was not kept
			if l.fetch(ctx, s, false); s.err != nil {
				return nil, s.err
			}
		}
	}

	path, err := filepath.Abs(filepath.Join(l.folder, string(kind)+unfinishedSuffix))
	if err != nil {
		return nil, err
	}
	if err := l.build(ctx, path, sources, summary); err != nil {
		return nil, err
	}
	switch {
	case summary.Entries == 0:
		return nil, fmt.Errorf("its %d records hold no %s", summary.Records, kind.entries())
	case summary.Entries*2 < old.entries && !l.AllowShrink:
		return nil, fmt.Errorf("%w in the new one, which has %d %s against %d",
			ErrShrunk, summary.Entries, kind.entries(), old.entries)
	}
	if summary.Changed { // a later load may bring back the version that is marked, when titles are linked to this one
		if err := ForgetLinked(l.home); err != nil {
			return nil, err
		}
	}
	if err := os.Rename(path, kind.path(l.home)); err != nil {
		return nil, err
	}
	l.Log.Info("loaded the "+kind.title(), "records", summary.Records, kind.entries(), summary.Entries)
	return summary, nil
}

// forgetOtherSources leaves what a later load of these sources needs. Their copies
// are kept only if there are several, of which one may change while the others do not.
func (l *loader) forgetOtherSources(kind Kind, sources []*source) error {
	maps.DeleteFunc(l.state.Sources, func(key string, known sourceState) bool {
		return known.Kind == kind && !slices.ContainsFunc(sources, func(s *source) bool { return s.key == key })
	})
	if len(sources) == 1 && sources[0].path == l.copyPath(sources[0]) {
		return os.Remove(sources[0].path)
	}
	return nil
}
