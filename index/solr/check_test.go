package solr_test

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"volno/index"
	"volno/index/indextest"
	"volno/index/solr"
	"volno/index/solr/solrtest"
)

func findings(t *testing.T, cores *solrtest.Cores, libraries ...string) []string {
	t.Helper()
	found, err := indextest.Store(cores.Index).(*solr.Store).Check(t.Context(), libraries)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range found {
		lines = append(lines,
			fmt.Sprintf("%v %v %v %.10s", strings.TrimPrefix(f.Core, cores.Prefix), f.Field, f.Fatal, f.Problem))
	}
	return slices.Sorted(slices.Values(lines))
}

func TestCheckPassesGoodSchemas(t *testing.T) {
	for _, sets := range []solrtest.Configsets{solr.OwnConfigset, solrtest.KAPP(t), lean(t)} {
		if got := findings(t, solrtest.NewWith(t, sets), "mzk"); got != nil {
			t.Error(got)
		}
	}
}

func TestCheckNamesEachFault(t *testing.T) {
	cores := solrtest.NewWith(t, edited(solr.OwnConfigset,
		`<dynamicField name="\*"[^>]*>`, ``,
		`<field name="release_year"[^>]*>`, `<field name="shelf" type="text" stored="false"/>`,
		`<dynamicField name="licenses_\*"`, `<field name="licenses_mzk"`,
		`name="contracts" type="strings"`, `name="contracts" type="string"`,
		`name="state_reason"`, `$0 stored="false"`,
		`name="(is_hierarchical|root_pid)"`, `$0 indexed="false" docValues="false"`))
	want := []string{
		"titles contracts true holds a li", "titles is_hierarchical false cannot be ",
		"titles licenses__notes true is missing", "titles licenses_nkp true is missing",
		"titles release_year true is missing", "titles root_pid true cannot be ", "titles shelf false is neither",
		"titles state_reason true cannot be ",
	}
	if diff := cmp.Diff(want, findings(t, cores, "mzk", "nkp")); diff != "" {
		t.Error(diff)
	}
}

func TestUnsearchableParentFlag(t *testing.T) {
	ix := solrtest.NewWith(t,
		edited(solr.OwnConfigset, `name="is_hierarchical"`, `$0 indexed="false" docValues="false"`)).Index
	indextest.Put(t, ix, &index.Title{PID: "book"},
		&index.Title{PID: "set", IsHierarchical: true, State: index.ParentClosed})
	page, err := ix.Titles().Search(t.Context(), index.Search{Filter: index.Filter{NoParents: true}, Limit: 5})
	if err != nil || page.Total != 1 || page.Items[0].PID != "book" {
		t.Errorf("got %v, %v", page.Items, err)
	}
}

func TestNoWriteWithoutUpdateLog(t *testing.T) {
	if solrtest.NewWith(t, solr.OwnConfigset).Cloud {
		return // it starts no such core
	}
	cores := solrtest.NewWith(t, edited(solr.OwnConfigset, `<updateLog/>`, ``))
	_, err := indextest.Store(cores.Index).
		WriteTitles(t.Context(), []index.Write[index.Title]{{After: &index.Title{PID: "a"}}})
	if err == nil || !strings.Contains(err.Error(), "updateLog") {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff([]string{"titles  true solrconfig"}, findings(t, cores)); diff != "" {
		t.Error(diff)
	}
}

// KAPP's web application needs its own fields too, and the same sources for its search.
func TestOwnSchemasCoverKAPPs(t *testing.T) {
	declarations := func(set solr.Configset) (lines []string) {
		var schema struct {
			Elements []struct {
				XMLName xml.Name
				Name    string `xml:"name,attr"`
				Type    string `xml:"type,attr"`
				Multi   bool   `xml:"multiValued,attr"`
				Source  string `xml:"source,attr"`
				Dest    string `xml:"dest,attr"`
			} `xml:",any"`
		}
		if err := xml.Unmarshal(set["schema.xml"], &schema); err != nil {
			t.Fatal(err)
		}
		for _, e := range schema.Elements {
			if e.Type == "strings" || e.Type == "kept" || e.Name == "biblio_mods" {
				e.Type, e.Multi = "string", true
			}
			if e.XMLName.Local != "fieldType" {
				lines = append(lines, fmt.Sprint(e))
			}
		}
		return lines
	}
	for _, c := range index.Collections {
		own := declarations(solr.OwnConfigset(c))
		for _, line := range declarations(solrtest.KAPP(t)(c)) {
			if !slices.Contains(own, line) {
				t.Errorf("%v lacks %v", c, line)
			}
		}
	}
}
