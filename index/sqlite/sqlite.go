// Package sqlite keeps the index in one SQLite file, which several processes
// on one machine may use at once.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"volno/index"
	"volno/internal/sqlitefile"
)

// FileName is the index's name in the home folder.
const FileName = "index.db"

// lockPatience is how long to wait for another process that is writing.
const lockPatience = 2 * time.Minute

//go:embed migrations/*.sql
var migrations embed.FS

// Store is the embedded index. Its writes are visible at once.
type Store struct {
	path string
	// writer has one connection, so that the writers of a process queue in memory.
	writer  *sql.DB
	readers *sql.DB
	log     *checkpointer
	// recentPIDs is how many new pids gather before they move to the main table.
	recentPIDs int
}

var _ index.Store = (*Store)(nil)

// Open opens the index at path, creating it or bringing its format up to date.
func Open(ctx context.Context, path string) (*Store, error) {
	store, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open index %s: %w", path, err)
	}
	return store, nil
}

func open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// A title is larger than the usual page, and larger pages halve the time of an import.
	if err := sqlitefile.Migrate(ctx, path, migrations, 16384); err != nil {
		return nil, err
	}
	// The write-ahead log lies beside the real file.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	return &Store{
		path: path,
		writer: sqlitefile.Connect(path, 1, "immediate", "busy_timeout(20)", "synchronous(NORMAL)",
			"cache_size(-12000)", "wal_autocheckpoint(8000)", "journal_size_limit(268435456)"),
		readers:    sqlitefile.Connect(path, 8, "deferred", "busy_timeout(30000)", "query_only(1)", "temp_store(MEMORY)"),
		log:        &checkpointer{db: sqlitefile.Connect(path, 1, "deferred", "busy_timeout(30000)", "synchronous(NORMAL)")},
		recentPIDs: 30_000,
	}, nil
}

// Commit flushes the write-ahead log. Single writes skip that wait: they
// survive the end of the process without it, though not a power cut.
func (s *Store) Commit(context.Context, index.Collection) error {
	log, err := os.Open(s.path + "-wal") // SQLite holds no lock on it that closing would drop
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = errors.Join(log.Sync(), log.Close())
	}
	return s.explain(err)
}

// Ping checks that the file can be read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := lastID(ctx, s.readers)
	return s.explain(err)
}

// Close waits for the calls in progress.
func (s *Store) Close() error { return errors.Join(s.log.close(), s.readers.Close(), s.writer.Close()) }

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("index %s: %w", s.path, err)
}
