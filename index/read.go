package index

import (
	"context"
	"fmt"
)

// TitlesByPID returns the latest state of those pids that exist.
func (ix Index) TitlesByPID(ctx context.Context, view View, pids []string) (map[string]*Title, error) {
	docs, err := ix.Get(ctx, Titles, view, pids)
	if err != nil {
		return nil, fmt.Errorf("read titles: %w", err)
	}
	titles := make(map[string]*Title, len(docs))
	for _, doc := range docs {
		title := doc.Title()
		titles[title.PID] = title
	}
	return titles, nil
}

// Title returns the latest state of one title, without its MODS, or ErrNotFound.
func (ix Index) Title(ctx context.Context, pid string) (*Title, error) {
	titles, err := ix.TitlesByPID(ctx, Record, []string{pid})
	if err != nil {
		return nil, err
	}
	if titles[pid] == nil {
		return nil, fmt.Errorf("%q: %w", pid, ErrNotFound)
	}
	return titles[pid], nil
}

// EachTitle visits the committed titles that match, in pid order.
func (ix Index) EachTitle(ctx context.Context, filter Filter, view View, visit func(*Title) error) error {
	return ix.Scan(ctx, Scan{Collection: Titles, View: view, Filter: filter}, func(page []Document) error {
		for _, doc := range page {
			if err := visit(doc.Title()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Titles reads the page's documents.
func (p Page) Titles() []*Title {
	titles := make([]*Title, len(p.Documents))
	for i, doc := range p.Documents {
		titles[i] = doc.Title()
	}
	return titles
}
