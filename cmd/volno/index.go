package main

import (
	"context"
	"errors"

	"volno/index"
)

// openIndex returns the process's one index: Solr if it is configured, else the embedded file.
func (a *app) openIndex(context.Context) (index.Index, error) {
	return a.index.get(func() (index.Index, error) { return index.Index{}, errors.ErrUnsupported })
}
