package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

// Keys of advisory locks: "volno" in ASCII, then a number.
const (
	exclusiveLock int64 = 0x766f6c6e6f_01
	migrationLock int64 = 0x766f6c6e6f_02
)

// Five processes at their fullest stay within PostgreSQL's default of 100 connections.
const (
	postgresWriters = 8
	postgresReaders = 6
)

// sessionSettings make the server end the transaction of a process that froze
// or lost its network, which would otherwise keep its locks from all the others.
// The TCP settings cover one that is cut off in the middle of a statement.
const sessionSettings = `SET idle_in_transaction_session_timeout = '5s'; SET tcp_user_timeout = '10s';
	SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;` + plannerSettings

// plannerSettings keep a plan that was made, and kept, while a table was small
// from scanning all of it once it has grown.
const plannerSettings = "SET enable_seqscan = off; SET jit = off"

// genericPlans is for writes, which take longer to plan than to run.
const genericPlans = "; SET plan_cache_mode = force_generic_plan"

// errBadURL leaves out the parser's message, which quotes the URL.
var errBadURL = errors.New("scheduler.database is not a PostgreSQL URL such as " +
	"postgres://user:password@host/database (percent-encode special characters in the password)")

func openPostgres(ctx context.Context, url string) (*DB, error) {
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, errBadURL
	}
	config, err := pgxpool.ParseConfig(url)
	// With an unencoded @ or / in the password, pieces of it land in other fields.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") {
		return nil, errBadURL
	}
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = 5 * time.Second
	}
	config.MinConns = 0
	config.MaxConns = 1
	listeners, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	db := &DB{
		Dialect: Postgres,
		name:    "postgres://" + net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port))) + "/" + conn.Database,
		Write:   postgresPool(conn, postgresWriters, sessionSettings+genericPlans),
		Read:    postgresPool(conn, postgresReaders, sessionSettings),
		release: listeners.Close,
	}
	db.river = riverdatabasesql.NewWithPgxListener(db.Write, listeners)
	if err := db.migrateLocked(ctx, conn); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", db, err)
	}
	return db, nil
}

func postgresPool(config *pgx.ConnConfig, size int, settings string) *sql.DB {
	pool := stdlib.OpenDB(*config.Copy(), stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		return err
	}))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(time.Minute)
	return pool
}

// underAdvisoryLock waits for the lock with a short timeout and retries, so that a process which
// freezes while it waits leaves the queue instead of being given the lock.
func (db *DB) underAdvisoryLock(ctx context.Context, do func(*sql.Tx) error) error {
	const lock = "SELECT set_config('lock_timeout', '500ms', true), pg_advisory_xact_lock($1), " +
		"set_config('lock_timeout', '0', true)"
	const lockNotAvailable = "55P03"
	for {
		err := db.InTx(ctx, func(tx *sql.Tx) error {
			if _, err := tx.ExecContext(ctx, lock, exclusiveLock); err != nil {
				return fmt.Errorf("lock the store: %w", err)
			}
			return do(tx)
		})
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != lockNotAvailable {
			return err
		}
	}
}

// migrateLocked locks only when there is something to do, so that a process
// frozen while starting keeps no other from starting.
func (db *DB) migrateLocked(ctx context.Context, config *pgx.ConnConfig) error {
	if db.isCurrent(ctx) {
		return nil
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx)) // releases the lock
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
		return err
	}
	return db.migrate(ctx)
}

// IsUnreachable reports whether err says that the server is not there yet, which waiting may put right.
// A wrong password, database or certificate is no such error.
func IsUnreachable(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const connectionException, operatorIntervention, tooManyConnections = "08", "57", "53300"
		return strings.HasPrefix(refusal.Code, connectionException) ||
			strings.HasPrefix(refusal.Code, operatorIntervention) || refusal.Code == tooManyConnections
	}
	_, network := errors.AsType[*net.OpError](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	// A proxy in front of a server that is down accepts the connection and closes it.
	hungUp := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn)
	return network || unknownHost || hungUp || errors.Is(err, context.DeadlineExceeded)
}
