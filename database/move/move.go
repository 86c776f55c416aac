// Package move copies an embedded job store into PostgreSQL.
package move

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"volno/database"
	"volno/scheduler"
	"volno/task"
)

// Copied counts the rows of one table.
type Copied struct {
	Table string `json:"table"`
	Rows  int64  `json:"rows"`
}

// ToPostgres copies everything, ids included, in one transaction. It refuses
// while either store is in use, and a database that holds anything of a user's.
func ToPostgres(ctx context.Context, home, url string) ([]Copied, error) {
	if _, err := os.Stat(filepath.Join(home, database.FileName)); err != nil {
		return nil, fmt.Errorf("no embedded store to move: %w", err)
	}
	from, err := open(ctx, home, "")
	if err != nil {
		return nil, err
	}
	defer from.Close()
	to, err := open(ctx, home, url)
	if err != nil {
		return nil, err
	}
	defer to.Close()

	var copied []Copied
	// The write lock gives one consistent view of the source.
	err = from.InTx(ctx, func(source *sql.Tx) error {
		conn, err := to.Write.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		target, err := conn.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer target.Rollback() //nolint:errcheck // a no-op after Commit
		if copied, err = copyAll(ctx, source, conn, target); err != nil {
			return err
		}
		tasks, err := task.Copy(ctx, home, target)
		if err != nil {
			return fmt.Errorf("copy tasks: %w", err)
		}
		copied = append(copied, Copied{"tasks", int64(tasks)})
		// River's jobs stay behind, so a scheduler dispatches these anew.
		_, err = target.ExecContext(ctx, "UPDATE executions SET dispatch_id = 0 WHERE phase IS NOT NULL")
		if err != nil {
			return err
		}
		return target.Commit()
	})
	return copied, err
}

func open(ctx context.Context, home, url string) (*database.DB, error) {
	db, err := database.Open(ctx, home, url)
	if err != nil {
		return nil, err
	}
	service, err := scheduler.New(db, scheduler.Options{})
	var workers []scheduler.Worker
	if err == nil {
		workers, err = service.Workers(ctx)
	}
	if i := slices.IndexFunc(workers, func(w scheduler.Worker) bool { return w.Status == scheduler.Online }); i >= 0 {
		err = fmt.Errorf("%q is still working on %s: stop it first "+
			"(one that was killed counts as stopped after 20 seconds)", workers[i].Name, db)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func copyAll(ctx context.Context, source *sql.Tx, conn *sql.Conn, target *sql.Tx) ([]Copied, error) {
	// In the order they were made, which puts a table after those it refers to.
	var names string
	err := source.QueryRowContext(ctx, `SELECT group_concat(name, ', ' ORDER BY rowid) FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'river%' AND name NOT LIKE 'sqlite%' AND name <> 'volno_migrations'`).
		Scan(&names)
	if err != nil {
		return nil, err
	}
	if err := clearUnused(ctx, target, names); err != nil {
		return nil, err
	}
	var copied []Copied
	for table := range strings.SplitSeq(names, ", ") {
		rows, err := copyTable(ctx, source, conn, table)
		if err == nil {
			err = continueIDs(ctx, source, target, table)
		}
		if err != nil {
			return nil, fmt.Errorf("copy %s: %w", table, err)
		}
		copied = append(copied, Copied{table, rows})
	}
	return copied, nil
}

// clearUnused removes what merely starting a scheduler leaves: built-in jobs, admin and the like.
func clearUnused(ctx context.Context, target *sql.Tx, tables string) error {
	lock := "SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE " + tables
	if _, err := target.ExecContext(ctx, lock); err != nil {
		return err
	}
	var used bool
	err := target.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM executions) OR EXISTS (SELECT FROM scheduler)
		OR EXISTS (SELECT FROM jobs WHERE home_of IS NULL OR updated_at > created_at)
		OR EXISTS (SELECT FROM accounts WHERE name <> 'admin') OR EXISTS (SELECT FROM api_tokens)`).Scan(&used)
	if err != nil {
		return err
	}
	if used {
		return errors.New(
			"the PostgreSQL database already holds jobs, executions, tasks, accounts or tokens: move into an empty one")
	}
	_, err = target.ExecContext(ctx, "TRUNCATE "+tables)
	return err
}

// continueIDs keeps PostgreSQL from giving out an id again, even that of a deleted row.
func continueIDs(ctx context.Context, source, target *sql.Tx, table string) error {
	var last int64
	err := source.QueryRowContext(ctx, "SELECT seq FROM sqlite_sequence WHERE name = $1 AND seq > 0", table).Scan(&last)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = target.ExecContext(ctx, "SELECT setval(pg_get_serial_sequence($1, 'id'), $2)", table, last)
	return err
}
