package kramerius

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"volno/config"
	"volno/index"
)

// dialect is what differs between the versions of the API.
type dialect struct {
	sortKey, model, changed, fields, modsPath string
}

func dialectOf(instance config.Instance) dialect {
	if instance.APIVersion == "v5" {
		return dialect{
			sortKey: "PID", model: "fedora.model", changed: "modified_date", modsPath: "/item/%s/streams/BIBLIO_MODS",
			fields: "PID,fedora.model,root_pid,root_title,parent_pid,dc.title,dnnt-labels,dostupnost,modified_date",
		}
	}
	v7 := dialect{
		sortKey: "pid", model: "model", changed: "indexed", modsPath: "/items/%s/metadata/mods",
		fields: "pid,model,root.pid,root.title,own_parent.pid,own_parent.model,own_parent.title," +
			"title.search,titles.search,licenses,licenses_of_ancestors,accessibility,indexed,modified",
	}
	if instance.SolrCloud {
		v7.sortKey = "compositeId"
	}
	return v7
}

// Models are those that a harvest lists.
var Models = []string{index.Monograph, index.MonographUnit, index.Periodical, index.PeriodicalVolume}

// Entry is what the listing says of one title.
type Entry struct {
	PID, Model, Title string
	// RootPID is the library's root, except that of a Nested title it is the set.
	RootPID, RootTitle string
	// Nested says that the title's set is itself inside another title, as in a convolute. Unless the
	// library has listed the set's title, RootTitle is then that of the outermost one.
	Nested bool
	// Ancestors are the other titles that the library names as its root or parent. Their licences pass to it.
	Ancestors []string
	// Grant has the flag as the library lists it, whether or not it counts there: see Info.HeedsFlag.
	Grant index.Grant
	// Modified changes with the MODS. It is only ever compared for equality.
	Modified string
	// Indexed is when the library last indexed the title, or zero.
	Indexed time.Time
	// Asked is when its page was asked for, by our clock.
	Asked time.Time
	// path has the pids from the library's root down to its own, between slashes. A listing leaves it out.
	path string
}

// Parent returns the pid of the title that this one is directly in, or "".
func (e Entry) Parent() string {
	if len(e.Ancestors) == 0 {
		return ""
	}
	return e.Ancestors[len(e.Ancestors)-1]
}

// document holds the fields of both versions.
type document struct {
	PID              values `json:"pid"`
	Model            values `json:"model"`
	RootPID          values `json:"root.pid"`
	RootTitle        values `json:"root.title"`
	ParentPID        values `json:"own_parent.pid"`
	Path             values `json:"own_pid_path"`
	ParentModel      values `json:"own_parent.model"`
	ParentTitle      values `json:"own_parent.title"`
	Title            values `json:"title.search"`
	Titles           values `json:"titles.search"`
	Licenses         values `json:"licenses"`
	AncestorLicenses values `json:"licenses_of_ancestors"`
	Accessibility    values `json:"accessibility"`
	Indexed          values `json:"indexed"`
	Modified         values `json:"modified"`

	PID5       values `json:"PID"`
	Model5     values `json:"fedora.model"`
	RootPID5   values `json:"root_pid"`
	RootTitle5 values `json:"root_title"`
	// ParentPIDs5 has one for each path to the title, and is the title's own pid if it is a root.
	ParentPIDs5   values `json:"parent_pid"`
	Title5        values `json:"dc.title"`
	Labels5       values `json:"dnnt-labels"`
	Availability5 values `json:"dostupnost"`
	Modified5     values `json:"modified_date"`
}

func (d document) entry() Entry {
	e := Entry{
		PID: first(d.PID, d.PID5), Model: first(d.Model, d.Model5), RootTitle: first(d.RootTitle, d.RootTitle5),
		Title:    first(d.Title, d.Titles, d.Title5),
		Modified: first(d.Modified, d.Modified5, d.Indexed),
		path:     first(d.Path),
	}
	e.RootPID = cmp.Or(first(d.RootPID, d.RootPID5), e.PID)
	d.place(&e)
	e.Indexed, _ = time.Parse(time.RFC3339, first(d.Indexed, d.Modified5))
	own := slices.Concat(d.Licenses, d.Labels5)
	switch first(d.Availability5) {
	case "public":
		own = append(own, index.LicensePublic)
	case "private":
		own = append(own, index.LicenseOnsite)
	}
	e.Grant = index.Grant{
		Own: index.SortedSet(own), Inherited: index.SortedSet(d.AncestorLicenses),
		Flag: first(d.Accessibility) == "public",
	}
	return e
}

// place makes a title the part of its parent, where that is not the library's root.
func (d document) place(e *Entry) {
	parents := index.Without(slices.Concat(d.ParentPID, d.ParentPIDs5), e.PID)
	e.Ancestors = index.Without(index.Distinct(append([]string{e.RootPID}, parents...)), e.PID)
	isHarvested := len(d.ParentModel) == 0 || slices.Contains(Models, d.ParentModel[0])
	if len(parents) > 0 && !slices.Contains(parents, e.RootPID) && isHarvested {
		e.RootPID = parents[0]
		e.RootTitle = cmp.Or(first(d.ParentTitle), e.RootTitle)
		e.Nested = true
	}
}

// values are the texts of a field, which one library's schema has alone and another's in a list.
type values []string

func (v *values) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var field any
	if err := json.UnmarshalDecode(decoder, &field); err != nil {
		return err
	}
	list, isList := field.([]any)
	if !isList {
		list = []any{field}
	}
	for _, element := range list {
		if text, _ := element.(string); strings.TrimSpace(text) != "" {
			*v = append(*v, strings.TrimSpace(text))
		}
	}
	return nil
}

func first(fields ...values) string {
	for _, field := range fields {
		if len(field) > 0 {
			return field[0]
		}
	}
	return ""
}
