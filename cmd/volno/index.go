package main

import (
	"context"

	"volno/index"
	"volno/index/solr"
	"volno/index/sqlite"
)

// openIndex returns the process's one index: Solr if it is configured, else the embedded file.
func (a *app) openIndex(ctx context.Context) (index.Index, error) {
	return a.index.get(func() (index.Index, error) {
		store, err := a.openStore(ctx)
		if err != nil {
			return index.Index{}, err
		}
		a.closeAtExit(store)
		return index.Index{Store: store}, nil
	})
}

func (a *app) openStore(ctx context.Context) (index.Store, error) {
	if a.config.Solr.URL != "" {
		return a.solrStore()
	}
	return sqlite.Open(ctx, a.config.Path(sqlite.FileName))
}

func (a *app) solrStore() (*solr.Store, error) {
	return solr.New(a.config.Solr.URL, solr.Options{CorePrefix: a.config.Solr.CorePrefix, Log: a.log})
}
