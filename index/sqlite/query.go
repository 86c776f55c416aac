package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// querier is a pool of connections or one transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow scans every row of a query into the pointers, and calls visit after each.
func eachRow(ctx context.Context, q querier, query string, args, into []any, visit func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Every query is short, and watching a context costs each row a lock.
	rows, err := q.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// eachID runs a query whose rows are lists of ids made by group_concat. The
// driver hands over one long text many times faster than as many rows.
func eachID(ctx context.Context, q querier, query string, args []any, visit func(id int)) error {
	var list sql.RawBytes
	return eachRow(ctx, q, query, args, []any{&list}, func() {
		id := 0
		for i, c := range list {
			if c != ',' {
				id = id*10 + int(c-'0')
			}
			if c == ',' || i == len(list)-1 {
				visit(id)
				id = 0
			}
		}
	})
}

func lastID(ctx context.Context, q querier) (id int, err error) {
	err = eachRow(ctx, q, `SELECT coalesce(max(id), 0) FROM titles`, nil, []any{&id}, func() {})
	return id, err
}

// textList and idList make one argument for json_each, which takes any number of values.
func textList(values []string) string {
	list, _ := json.Marshal(values, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(list)
}

func idList(ids []int) string {
	list := append(make([]byte, 0, 8*len(ids)+2), '[')
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, int64(id), 10)
	}
	return string(append(list, ']'))
}

// snapshot runs read on one unchanging state of the index.
func (s *Store) snapshot(ctx context.Context, read func(*sql.Tx) error) error {
	tx, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // it wrote nothing
	return s.explain(read(tx))
}

// transact runs write with the file's one write lock. It waits for the lock in
// short tries, as SQLite's own waiting cannot be cancelled and backs off so far
// that a busy neighbour starves it.
func (s *Store) transact(ctx context.Context, write func(*sql.Tx) error) error {
	for start := time.Now(); ; {
		conn, err := s.writer.Conn(ctx)
		if err == nil {
			err = transactOn(context.WithoutCancel(ctx), conn, write)
		}
		var failure *sqlite.Error
		if !errors.As(err, &failure) || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Since(start) > lockPatience {
			return s.explain(err)
		}
	}
}

func transactOn(ctx context.Context, conn *sql.Conn, write func(*sql.Tx) error) error {
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := write(tx); err != nil {
		_ = tx.Rollback() // after some errors SQLite has rolled back by itself
		return err
	}
	return tx.Commit()
}

// statements prepares each statement of a transaction once.
type statements struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

func newStatements(tx *sql.Tx) statements { return statements{tx, map[string]*sql.Stmt{}} }

func (s statements) exec(query string, args ...any) error {
	statement := s.prepared[query]
	if statement == nil {
		var err error
		if statement, err = s.tx.Prepare(query); err != nil {
			return err
		}
		s.prepared[query] = statement // the transaction closes it
	}
	_, err := statement.Exec(args...)
	return err
}
