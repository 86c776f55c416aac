package sqlite

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"volno/index"
)

// Filters and counts do not use SQL indexes, which step too slowly to count a
// million titles and make every write touch more pages. They read 20 packed
// bytes for each title: its traits.
const (
	traitsSize = 20
	// blockTitles makes four blocks of traits fill one page.
	blockTitles = 200
	noDate      = math.MinInt64
)

type traits struct {
	kind        int // zero where there is no title
	releaseYear int
	changed     int64 // state_date in Unix milliseconds, or noDate
	root        int   // the id of the title that root_pid names; zero if there is none
}

func traitsAt(block []byte, slot int) traits {
	packed := block[slot*traitsSize:][:traitsSize]
	return traits{
		kind:        int(binary.LittleEndian.Uint32(packed)),
		releaseYear: int(int32(binary.LittleEndian.Uint32(packed[4:]))),
		changed:     int64(binary.LittleEndian.Uint64(packed[8:])),
		root:        int(binary.LittleEndian.Uint32(packed[16:])),
	}
}

func (t traits) putAt(block []byte, slot int) {
	packed := block[slot*traitsSize:]
	binary.LittleEndian.PutUint32(packed, uint32(t.kind))
	binary.LittleEndian.PutUint32(packed[4:], uint32(t.releaseYear))
	binary.LittleEndian.PutUint64(packed[8:], uint64(t.changed))
	binary.LittleEndian.PutUint32(packed[16:], uint32(t.root))
}

// traitFields are those that describe reads, besides the words.
var traitFields = setOf("root_pid", "state", "state_reason", "state_date", "model", "is_hierarchical",
	"digital_library", "assigned_licenses", "labels", "release_year")

// kind holds the fields in which titles differ little: a million have a few hundred kinds.
type kind struct {
	State     index.State `json:"state"`
	Model     string      `json:"model,omitempty"`
	Parent    bool        `json:"parent,omitzero"`
	Withdrawn bool        `json:"withdrawn,omitzero"`
	Libraries []string    `json:"libraries,omitempty"`
	Licenses  []string    `json:"licenses,omitempty"`
	Labels    []string    `json:"labels,omitempty"`
}

// kindOf returns the title's kind as it is stored.
func kindOf(t *index.Title) string {
	set := func(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
	k := kind{t.CurrentState(), t.Model, t.IsParent(), t.IsWithdrawn(), set(t.Libraries), set(t.AssignedLicenses), set(t.Labels)}
	text, _ := json.Marshal(&k, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(text)
}

// passes reports whether the kind meets those conditions of f that a kind decides.
func (k *kind) passes(f index.Filter) bool {
	holds := func(license string) bool { return slices.Contains(k.Licenses, license) }
	return (len(f.States) == 0 || slices.Contains(f.States, k.State)) &&
		!slices.Contains(f.NotStates, k.State) &&
		(len(f.Models) == 0 || slices.Contains(f.Models, k.Model)) &&
		!slices.Contains(f.NotModels, k.Model) &&
		(!f.Withdrawn || k.Withdrawn) &&
		(f.Library == "" || slices.Contains(k.Libraries, f.Library)) &&
		(f.Label == "" || slices.Contains(k.Labels, f.Label)) &&
		(len(f.Licenses) == 0 || slices.ContainsFunc(f.Licenses, holds)) &&
		(!f.NoParents || !k.Parent) &&
		(len(f.AnyOf) == 0 || slices.ContainsFunc(f.AnyOf, k.passes))
}

// readKinds returns every kind at the place of its id.
func readKinds(ctx context.Context, q querier) ([]kind, error) {
	var list []byte
	err := eachRow(ctx, q, `SELECT '[{}' || coalesce(group_concat(',' || kind, '' ORDER BY id), '') || ']' FROM kinds`, nil, []any{&list}, func() {})
	if err != nil {
		return nil, err
	}
	var kinds []kind
	return kinds, json.Unmarshal(list, &kinds)
}
