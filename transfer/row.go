package transfer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"volno/i18n"
	"volno/index"
)

// rowReader reads the cells of a row that may come from an export, for a title or a person.
type rowReader struct {
	record record
	// given holds what the row puts in the fields that take one value.
	given []given
	// stale holds the cells that nobody touched since the export, and that are no longer true.
	stale  []given
	faults []error
}

type given struct {
	field string
	value any
	line  int
}

// readCell returns the field's new value, or nil to leave it as it is.
func readCell[T comparable](r *rowReader, field string, stored T, parse func(string) (T, error)) *T {
	if value := readGiven(r, field, stored, parse); value != nil && *value != stored {
		return value
	}
	return nil
}

// readGiven returns what someone put in a cell, even if it is stored already. It is nil for a cell of an export.
func readGiven[T comparable](r *rowReader, field string, stored T, parse func(string) (T, error)) *T {
	cell := r.record.get(field)
	if cell == "" {
		return nil
	}
	value, err := parse(cell)
	if err != nil {
		if !isExported(cell, stored) {
			r.faults = append(r.faults, i18n.Errorf("%s: %w", field, err))
		}
		return nil
	}
	if r.wasExported(setting(field, value)) {
		if value != stored {
			r.stale = append(r.stale, given{field, value, r.record.Line})
		}
		return nil
	}
	r.given = append(r.given, given{field, value, r.record.Line})
	return &value
}

// wasExported allows for a value with spaces, as another register's id may be.
func (r *rowReader) wasExported(setting string) bool {
	return strings.Contains(" "+strings.Join(strings.Fields(r.record.get(exportedInputs)), " ")+" ", " "+setting+" ")
}

// isExported reports whether the cell only repeats a stored value, such as an old typo.
func isExported[T comparable](cell string, stored T) bool {
	var unset T
	return stored != unset && cell == fmt.Sprint(stored)
}

func (r *rowReader) warnOfStale(s *Summary) {
	for _, cell := range r.stale {
		s.warn(i18n.Text(
			"line %d: %s has changed since the export, and is not set back to %v; to do that, empty the row's %s",
			r.record.Line, cell.field, cell.value, exportedInputs))
	}
}

// follow checks the row against what earlier ones gave the same title or person, and adds that to
// its own. Neither may win silently.
func (r *rowReader) follow(earlier []given) {
	for _, mine := range r.given {
		i := slices.IndexFunc(earlier, func(theirs given) bool { return theirs.field == mine.field })
		if i < 0 {
			earlier = append(earlier, mine)
		} else if theirs := earlier[i]; mine.value != theirs.value {
			r.faults = append(r.faults, i18n.Errorf("%s: %v, but line %d gives the same one %v",
				mine.field, mine.value, theirs.line, theirs.value))
		}
	}
	r.given = earlier
}

// changedSince returns the fields whose stored values are neither those of the export
// nor those of the row. Stored lists them as the export would now.
func (r *rowReader) changedSince(stored string) (fields []index.Field) {
	exported := strings.Fields(r.record.get(exportedInputs))
	now := strings.Fields(stored)
	for _, changed := range slices.Concat(index.MissingFrom(exported, now), index.MissingFrom(now, exported)) {
		field, _, _ := strings.Cut(changed, "=")
		isSet := slices.ContainsFunc(now, func(s string) bool { return strings.HasPrefix(s, field+"=") })
		isRows := slices.ContainsFunc(r.given, func(g given) bool {
			return g.field == field && (slices.Contains(now, setting(field, g.value)) || g.value == false && !isSet)
		})
		if !isRows && !slices.Contains(fields, index.Field(field)) {
			fields = append(fields, index.Field(field))
		}
	}
	return fields
}

func (r *rowReader) gives(field index.Field) bool {
	return slices.ContainsFunc(r.given, func(g given) bool { return g.field == string(field) })
}

// laterChange is the fault of a row that would overwrite what someone did to a field after the export.
func laterChange(field index.Field, history []index.HistoryEntry, column string) error {
	what := i18n.Text("it was changed")
	for _, entry := range slices.Backward(history) {
		change, found := entry.Change(field)
		if field == index.FieldState && entry.SetsState() {
			change.To = entry.State
		} else if !found {
			continue
		}
		what = i18n.Text("%s set it to %v", entry.User, change.To)
		if change.To == nil {
			what = i18n.Text("%s cleared it", entry.User)
		}
		what = i18n.Text("%s on %s (%.200s)", what, entry.Date.Format(time.DateOnly), entry.Reason)
		break
	}
	return i18n.Errorf("%s: since the export, %s; to go ahead all the same, empty the row's %s", field, what, column)
}
