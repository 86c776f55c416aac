package database

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// FileName is the embedded store's file in the home folder.
const FileName = "jobs.db"

const sqliteReaders = 4

func openSQLite(ctx context.Context, home string) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(home, FileName))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, fmt.Errorf("open job store: %w", err)
	}
	// Switching a new file to WAL ignores the busy timeout, so openers take turns.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	defer lock.Close()

	// The file holds password hashes, and SQLite would let everyone read it.
	// An existing one is left unopened: closing it would drop this process's locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	db := &DB{
		Dialect: SQLite,
		name:    path,
		Write:   sqlitePool(path, 1, "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(1)", "journal_size_limit(16777216)"),
		Read:    sqlitePool(path, sqliteReaders, "query_only(1)"),
	}
	db.river = riversqlite.New(db.Write)
	if err := db.migrate(ctx); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func sqlitePool(path string, size int, pragmas ...string) *sql.DB {
	query := url.Values{"_pragma": append(pragmas, "busy_timeout(30000)", "temp_store(MEMORY)")}
	if size == 1 {
		// A transaction that starts as a reader cannot wait for the write lock.
		query.Set("_txlock", "immediate")
	}
	source := url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}
	pool := sql.OpenDB(cachingConnector{source.String()})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}
