package index_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"volno/index"
	"volno/index/indextest"
)

func addNote(text string) func(*index.Title) error {
	return func(t *index.Title) error {
		t.Notes = append(t.Notes, text)
		return nil
	}
}

func modifyOne(t *testing.T, ix index.Index, decide func(*index.Title) error) index.Modification {
	t.Helper()
	done, err := ix.ModifyTitles(t.Context(), []string{"p", "p"}, decide)
	if err != nil || len(done) != 1 {
		t.Fatalf("got %v, %v", done, err)
	}
	return done[0]
}

func TestConflictMeansANewRead(t *testing.T) {
	for rivals, want := range map[int][]string{
		0: {"mine"},
		2: {"rival", "rival", "mine"},
		3: {"rival", "rival", "rival"},
	} {
		indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
			left := rivals
			m := modifyOne(t, ix, func(title *index.Title) error {
				if left--; left >= 0 {
					modifyOne(t, ix, addNote("rival"))
				}
				return addNote("mine")(title)
			})
			if gaveUp := rivals == 3; m.Conflicts != rivals || m.Written == gaveUp || errors.Is(m.Err, index.ErrConflict) != gaveUp {
				t.Errorf("after %d rivals: %+v", rivals, m)
			}
			if got := indextest.Get(t, ix, "p").Notes; !slices.Equal(got, want) {
				t.Errorf("after %d rivals the notes are %v", rivals, got)
			}
		})
	}
}

// repeating sends each write twice, as a store does when a reply is lost.
type repeating struct{ index.Store }

func (r repeating) Write(ctx context.Context, c index.Collection, writes []index.Write) ([]error, error) {
	if _, err := r.Store.Write(ctx, c, writes); err != nil {
		return nil, err
	}
	return r.Store.Write(ctx, c, writes)
}

func TestWriteWithALostReplyCountsOnce(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		for _, note := range []string{"new", "changed"} {
			if m := modifyOne(t, index.Index{Store: repeating{ix.Store}}, addNote(note)); !m.Written || m.Conflicts != 0 {
				t.Errorf("%s: %+v", note, m)
			}
		}
		if got := indextest.Get(t, ix, "p").Notes; !slices.Equal(got, []string{"new", "changed"}) {
			t.Errorf("notes: %v", got)
		}
	})
}

func TestDamagedTitleIsNeverWritten(t *testing.T) {
	ix := indextest.SQLite(t)
	indextest.PutJSON(t, ix, index.Titles, `{"pid":"p","last_year_death":"soon"}`)
	if m := modifyOne(t, ix, addNote("x")); m.Written || m.Err == nil {
		t.Errorf("got %+v", m)
	}
}

func TestAddAuthorsOverwritesNone(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.PutJSON(t, ix, index.Authors, `{"id":"a","full":"Edited"}`)
		added, err := ix.AddAuthors(t.Context(), []index.Author{{ID: "a", Full: "Harvested"}, {ID: "b"}, {ID: "b"}})
		if added != 1 || err != nil {
			t.Fatalf("added %d, %v", added, err)
		}
		docs, err := ix.Get(t.Context(), index.Authors, index.Record, []string{"a"})
		if err != nil {
			t.Fatal(err)
		}
		if author, _ := docs[0].Author(); author.Full != "Edited" {
			t.Errorf("got %+v", author)
		}
	})
}
