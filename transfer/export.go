package transfer

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
	"volno/internal/progress"
)

// Export writes each committed document that matches as one line of JSON, in
// order of key, and returns how many. The filter applies to titles only.
func Export(ctx context.Context, ix index.Index, c index.Collection, filter index.Filter, out io.Writer, reporter progress.Reporter) (int, error) {
	meter := reporter.Start("exporting", 0)
	defer meter.Finish()
	// These mean something only inside the store that made them.
	withoutBookkeeping := index.Patch{{Field: "_version_"}, {Field: "_root_"}}
	buffered := bufio.NewWriterSize(out, 256<<10)
	count := 0
	err := ix.Scan(ctx, index.Scan{Collection: c, View: index.Whole, Filter: filter}, func(page []index.Document) error {
		for _, doc := range page {
			text, err := withoutBookkeeping.ApplyTo(doc)
			if err == nil && bytes.ContainsAny(text, "\n") { // Solr indents its lists
				err = (*jsontext.Value)(&text).Compact()
			}
			if err != nil {
				return fmt.Errorf("%s %.80q: %w", c.Key(), keyOf(c, doc), err)
			}
			if _, err := buffered.Write(append(text, '\n')); err != nil {
				return err
			}
			count++
		}
		meter.Add(len(page))
		return nil
	})
	if err != nil {
		return count, fmt.Errorf("export %s: %w", c, err)
	}
	return count, buffered.Flush()
}
