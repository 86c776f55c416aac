package report

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"volno/i18n"
	"volno/index"
	"volno/index/document"
	"volno/internal/sheet"
	"volno/workflow"
)

// WriteChanges writes the entries of all histories that match as one table, oldest first.
func (r *Reports) WriteChanges(ctx context.Context, w sheet.Writer, filter index.EventFilter) error {
	err := w.Table("Changes", []sheet.Column{
		{Name: "date", Width: 20}, {Name: "effect"}, {Name: "pid", Width: 44}, {Name: "title", Width: 40},
		{Name: "state", Width: 26}, {Name: "user", Width: 20}, {Name: "source", Width: 12}, {Name: "action", Width: 24},
		{Name: "reason", Width: 120}, {Name: "changes", Width: 200},
	})
	if err != nil {
		return err
	}
	zone := r.now().Location()
	return r.index.Events(ctx, filter, func(e *index.Event) error {
		var date any
		if !e.Date.IsZero() {
			date = e.Date.In(zone).Format(time.DateTime)
		}
		var reasons []i18n.Message
		for _, reason := range index.Distinct([]string{e.Reason, e.StateReason}) {
			reasons = append(reasons, ReasonWords(reason))
		}
		return w.Row(date, e.Effect, e.PID, e.Title, e.State, e.User, e.Source, e.Action,
			i18n.Join(reasons, "; "), changesCell(e.Changes))
	})
}

// changesCell names the fields as an export does, unless it is translated.
type changesCell []index.Change

func (c changesCell) String() string {
	changes := make([]string, len(c))
	for i, change := range c {
		changes[i] = i18n.Text("%s: %s", change.Field, valuesOf(change)).String()
	}
	return strings.Join(changes, "; ")
}

func (c changesCell) Words() i18n.Message {
	changes := make([]i18n.Message, len(c))
	for i, change := range c {
		changes[i] = ChangeWords(change)
	}
	return i18n.Join(changes, "; ")
}

// WriteChangesJSON is WriteChanges as a JSON array, whose entries are spelt as in an export.
func (r *Reports) WriteChangesJSON(ctx context.Context, out io.Writer, filter index.EventFilter) error {
	return writeJSONList(out, "", "", func(add func(any) error) error {
		return r.index.Events(ctx, filter, func(e *index.Event) error {
			members := document.Members{document.Text("pid", e.PID), document.Text("title", e.Title)}
			if e.Effect != index.NoEffect {
				members = append(members, document.Text("effect", string(e.Effect)))
			}
			return add(slices.Concat(members, document.EncodeEntry(&e.HistoryEntry)))
		})
	})
}

// ReasonWords translates a stored reason that Volno wrote. Anyone else's words stay as they are.
func ReasonWords(text string) i18n.Message {
	if reason, ok := workflow.ParseReason(text); ok {
		return reason.Message()
	}
	for _, standard := range index.StandardReasons {
		if text == standard.Format {
			return standard
		}
	}
	for _, standard := range []i18n.Message{index.ReasonConfirmed, index.ReasonUnconfirmed} {
		if rest, found := strings.CutPrefix(text, standard.Format+": "); found {
			return i18n.Text("%s: %s", standard, rest)
		}
	}
	return i18n.Verbatim(text)
}

// ChangeWords says what changed, and from what.
func ChangeWords(change index.Change) i18n.Message {
	values := valuesOf(change)
	if change.Field == index.FieldState {
		name := func(value any) i18n.Message {
			state, _ := value.(string)
			return StateName(index.State(state).OrImported())
		}
		values = i18n.Text("%s → %s", name(change.From), name(change.To))
	}
	return i18n.Text("%s: %s", fieldName(change.Field), values)
}

func valuesOf(change index.Change) i18n.Message {
	return i18n.Text("%s → %s", valueWords(change.From), valueWords(change.To))
}

func valueWords(value any) i18n.Message {
	switch value := value.(type) {
	case bool:
		if value {
			return i18n.Text("yes")
		}
		return i18n.Text("no")
	case int:
		return i18n.Text("%d", value)
	case string:
		return i18n.Verbatim(value)
	case []string:
		if len(value) > 0 {
			return i18n.Verbatim(strings.Join(value, ", "))
		}
	case index.Contributor:
		return contributorWords(value)
	case index.PersonLink:
		return linkWords(value)
	}
	return i18n.Verbatim("–")
}

func contributorWords(c index.Contributor) i18n.Message {
	if c.Damage != "" {
		return i18n.Verbatim(c.Extra)
	}
	words := []i18n.Message{i18n.Verbatim(c.Name())}
	add := func(isSet bool, fact i18n.Message) {
		if isSet {
			words = append(words, fact)
		}
	}
	add(c.AuthorityID != "", i18n.Verbatim(c.AuthorityID))
	add(c.BirthYear != 0, i18n.Text("born %d", c.BirthYear))
	add(c.DeathYear != 0, i18n.Text("died %d", c.DeathYear))
	add(c.AliveYear != 0, i18n.Text("still alive in %d", c.AliveYear))
	add(len(c.Roles) > 0, RoleNames(c.Roles))
	add(c.IsLast, i18n.Text("last to die"))
	add(c.Removed, i18n.Text("removed"))
	return i18n.Join(words, ", ")
}
