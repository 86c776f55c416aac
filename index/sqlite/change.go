package sqlite

import (
	"slices"

	"volno/index"
)

// row is a document as it is stored. One that is absent has version zero.
type row struct {
	parts
	id      int // of a title
	version int64
}

// titleRow is what is kept beside a title's document to find it by.
type titleRow struct {
	root, kind, words string
	releaseYear       int
	changed           int64
}

func describe(t *index.Title) *titleRow {
	title := &titleRow{root: t.RootPID, kind: kindOf(t), words: wordsOf(t), releaseYear: t.ReleaseYear, changed: noDate}
	if !t.StateDate.IsZero() {
		title.changed = t.StateDate.UnixMilli()
	}
	return title
}

// change is a write with the document that it leads to.
type change struct {
	index.Write
	after   parts
	title   *titleRow
	refusal error
}

// resolve works out the new document, given the stored one.
func (ch *change) resolve(c index.Collection, before parts) {
	var findable []byte
	if len(ch.Document) > 0 {
		ch.after, findable, ch.refusal = split(c, ch.Write, ch.Document)
	} else {
		ch.after, findable, ch.refusal = before.patched(c, ch.Write)
	}
	if ch.refusal == nil && c == index.Titles {
		ch.title = describe(parts{rest: findable}.document(0).Title())
	}
}

func (ch *change) allowedOn(stored row) bool {
	return ch.Version == index.Unconditional || ch.Version == stored.version ||
		ch.Version == index.Absent && stored.version == 0
}

func (ch *change) needsStored() bool { return len(ch.Patch) > 0 && ch.Version != index.Absent }

func (ch *change) mayChangeWords() bool {
	return len(ch.Document) > 0 || slices.ContainsFunc(ch.Patch, func(a index.Assignment) bool { return holdsWords(a.Field) })
}
