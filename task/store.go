package task

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"volno/database"
)

// Store keeps the tasks. It caches nothing, because other programs write the table too.
type Store struct {
	read, write *sql.DB
	close       func() error
	now         func() time.Time
}

// Open returns the tasks that go with db: its own table on PostgreSQL, and else
// the file scheduler.db in home. The day of now, in its zone, is today.
func Open(ctx context.Context, db *database.DB, home string, now func() time.Time) (*Store, error) {
	if db.Dialect == database.Postgres {
		return &Store{read: db.Read, write: db.Write, close: func() error { return nil }, now: now}, nil
	}
	return openFile(ctx, home, now)
}

// Close releases what Open opened. It leaves the job store open.
func (s *Store) Close() error { return s.close() }

// Another program may have made the table, and left columns NULL.
const selectTasks = `
	SELECT id, coalesce(date, ''), coalesce(title, ''), coalesce(comment, ''), coalesce(repeat, '') FROM scheduler`

func scanTask(row interface{ Scan(...any) error }) (t Task, err error) {
	err = row.Scan(&t.ID, &t.Date, &t.Title, &t.Comment, &t.Repeat)
	return t, err
}

// Add stores a new task and returns its id.
func (s *Store) Add(ctx context.Context, t Task) (id string, err error) {
	if t, err = t.normalized(s.now()); err != nil {
		return "", err
	}
	err = s.write.QueryRowContext(ctx,
		"INSERT INTO scheduler (date, title, comment, repeat) VALUES ($1, $2, $3, $4) RETURNING id",
		t.Date, t.Title, t.Comment, t.Repeat).Scan(&id)
	return id, err
}

// Get returns one task.
func (s *Store) Get(ctx context.Context, id string) (Task, error) {
	key, err := parseID(id)
	if err != nil {
		return Task{}, err
	}
	t, err := scanTask(s.read.QueryRowContext(ctx, selectTasks+" WHERE id = $1", key))
	if errors.Is(err, sql.ErrNoRows) {
		return Task{}, ErrNotFound
	}
	return t, err
}

// Update replaces the task that has t's id.
func (s *Store) Update(ctx context.Context, t Task) error {
	if _, err := parseID(t.ID); err != nil {
		return err
	}
	t, err := t.normalized(s.now())
	if err != nil {
		return err
	}
	return s.execByID(ctx, "UPDATE scheduler SET date = $2, title = $3, comment = $4, repeat = $5 WHERE id = $1",
		t.ID, t.Date, t.Title, t.Comment, t.Repeat)
}

// Edit replaces a task that is still as it was, and else fails with ErrChanged.
// A date that stays is kept even if it is past, so a comment does not postpone an overdue task.
func (s *Store) Edit(ctx context.Context, was, edited Task) error {
	t, err := edited.normalized(s.now())
	if err != nil {
		return err
	}
	if edited.Date == was.Date && was.Date != "" {
		t.Date = was.Date
	}
	err = s.execByID(ctx, `
		UPDATE scheduler SET date = $2, title = $3, comment = $4, repeat = $5
		WHERE id = $1 AND coalesce(date, '') = $6 AND coalesce(title, '') = $7
			AND coalesce(comment, '') = $8 AND coalesce(repeat, '') = $9`,
		was.ID, t.Date, t.Title, t.Comment, t.Repeat, was.Date, was.Title, was.Comment, was.Repeat)
	if errors.Is(err, ErrNotFound) {
		return ErrChanged
	}
	return err
}

// Delete removes a task.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.execByID(ctx, "DELETE FROM scheduler WHERE id = $1", id)
}

// Done moves a task to the next date of its rule, or deletes it if it has none.
func (s *Store) Done(ctx context.Context, id string) error {
	return s.done(ctx, id, func(Task) bool { return true })
}

// DoneOn is Done for a task that still has this date, and else fails with ErrChanged.
// So two people who finish the same task do not finish its next time too.
func (s *Store) DoneOn(ctx context.Context, id, date string) error {
	return s.done(ctx, id, func(t Task) bool { return t.Date == date })
}

func (s *Store) done(ctx context.Context, id string, isMeant func(Task) bool) error {
	const unchanged = " WHERE id = $1 AND coalesce(date, '') = $2 AND coalesce(repeat, '') = $3"
	for {
		t, err := s.Get(ctx, id)
		if err != nil {
			return err
		}
		if !isMeant(t) {
			return ErrChanged
		}
		statement := "DELETE FROM scheduler"
		args := []any{t.Date, t.Repeat}
		if strings.TrimSpace(t.Repeat) != "" {
			next, err := NextDate(s.now(), t.Date, t.Repeat)
			if err != nil {
				return err
			}
			statement = "UPDATE scheduler SET date = $4"
			args = append(args, next)
		}
		// If someone edited the task meanwhile, decide again.
		if err := s.execByID(ctx, statement+unchanged, id, args...); !errors.Is(err, ErrNotFound) {
			return err
		}
	}
}

// execByID runs a statement whose first parameter is a task's id.
func (s *Store) execByID(ctx context.Context, statement, id string, args ...any) error {
	key, err := parseID(id)
	if err != nil {
		return err
	}
	changed, err := database.Exec(ctx, s.write, statement, append([]any{key}, args...)...)
	if err != nil {
		return fmt.Errorf("write task: %w", err)
	}
	if !changed {
		return ErrNotFound
	}
	return nil
}
