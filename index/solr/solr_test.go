package solr_test

import (
	"bytes"
	"maps"
	"regexp"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
)

func conforms(t *testing.T, sets solrtest.Configsets, options solr.Options) {
	cores := solrtest.NewWith(t, sets)
	options.CorePrefix = cores.Prefix
	store, err := solr.New(cores.URL, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() }) // it cannot fail
	indextest.Conformance(t, func(t testing.TB) index.Index {
		cores.Empty(t)
		return index.New(store)
	})
}

func TestConformanceOnKAPPSchemas(t *testing.T) { conforms(t, solrtest.KAPP(t), solr.Options{}) }

// Here most events are read again, as when there are too many to hold.
func TestConformanceOnOwnSchemas(t *testing.T) {
	conforms(t, solr.OwnConfigset, solr.Options{MaxHeldEvents: 2})
}

func TestConformanceOnLeanSchemas(t *testing.T) { conforms(t, lean(t), solr.Options{}) }

// An installation's schema may have no docValues, and single values where KAPP's sample has lists.
func lean(t *testing.T) solrtest.Configsets {
	return edited(solrtest.KAPP(t),
		`(<(?:field|dynamicField) [^>]*) docValues="true"`, `$1`,
		`(name="int" class="solr.IntPointField") docValues="true"`, `$1`,
		`(name="(?:biblio_mods|biblio_mods_md5|authors_kapp)"[^>]*) multiValued="true"`, `$1`)
}

// edited applies pairs of a pattern and its replacement to the files of the titles.
func edited(sets solrtest.Configsets, edits ...string) solrtest.Configsets {
	return func(c index.Collection) solr.Configset {
		set := maps.Clone(sets(c))
		for i := 0; c == index.Titles && i < len(edits); i += 2 {
			changed := false
			for name, text := range set {
				set[name] = regexp.MustCompile(edits[i]).ReplaceAll(text, []byte(edits[i+1]))
				changed = changed || !bytes.Equal(set[name], text)
			}
			if !changed {
				panic("nothing matches " + edits[i])
			}
		}
		return set
	}
}
