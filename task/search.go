package task

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// ListLimit is the most tasks that List and Due return.
const ListLimit = 50

// List returns the nearest tasks by date, never nil. A search is a date as
// DD.MM.YYYY, or else a part of the title or comment, whatever its case and accents.
func (s *Store) List(ctx context.Context, search string) ([]Task, error) {
	page, err := s.Page(ctx, search, 0, ListLimit)
	return page.Tasks, err
}

// Page is a part of a list.
type Page struct {
	Tasks []Task
	// More says that another page follows.
	More bool
}

// Page returns at most limit of the tasks that List searches, after the first skip.
func (s *Store) Page(ctx context.Context, search string, skip, limit int) (Page, error) {
	search = strings.TrimSpace(search)
	if search == "" {
		return s.nearest(ctx, skip, limit, nil, "")
	}
	if date, err := time.Parse("2.1.2006", strings.ReplaceAll(search, ". ", ".")); err == nil {
		return s.nearest(ctx, skip, limit, nil, " WHERE date = $1", date.Format(DateLayout))
	}
	// Matched here, because SQLite folds only ASCII and PostgreSQL only by its locale.
	folder := transform.Chain(cases.Fold(), norm.NFD, runes.Remove(runes.In(unicode.Mn)), norm.NFC)
	fold := func(text string) string {
		folded, _, _ := transform.String(folder, text) // none of these fails
		return folded
	}
	search = fold(search)
	return s.nearest(ctx, skip, limit, func(t Task) bool {
		return strings.Contains(fold(t.Title), search) || strings.Contains(fold(t.Comment), search)
	}, "")
}

// Due returns the nearest tasks dated today or earlier.
func (s *Store) Due(ctx context.Context) ([]Task, error) {
	page, err := s.nearest(ctx, 0, ListLimit, nil, " WHERE date <= $1", s.now().Format(DateLayout))
	return page.Tasks, err
}

// CountDue counts all the tasks of which Due returns a page.
func (s *Store) CountDue(ctx context.Context) (count int, err error) {
	err = s.read.QueryRowContext(ctx, "SELECT count(*) FROM scheduler WHERE date <= $1", s.now().Format(DateLayout)).
		Scan(&count)
	return count, err
}

// nearest returns a page of the tasks that pass both where and keep, which may be nil.
func (s *Store) nearest(
	ctx context.Context, skip, limit int, keep func(Task) bool, where string, args ...any,
) (Page, error) {
	query := selectTasks + where + " ORDER BY date, id"
	if keep == nil {
		query += fmt.Sprint(" LIMIT ", limit+1, " OFFSET ", skip)
		skip = 0
	}
	rows, err := s.read.QueryContext(ctx, query, args...)
	if err != nil {
		return Page{}, fmt.Errorf("list tasks: %w", err)
	}
	defer rows.Close()
	page := Page{Tasks: []Task{}}
	for !page.More && rows.Next() {
		t, err := scanTask(rows)
		switch {
		case err != nil:
			return Page{}, fmt.Errorf("list tasks: %w", err)
		case keep != nil && !keep(t):
		case skip > 0:
			skip--
		case len(page.Tasks) == limit:
			page.More = true
		default:
			page.Tasks = append(page.Tasks, t)
		}
	}
	return page, rows.Err()
}
