package transfer

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"volno/index"
	"volno/internal/sheet"
	"volno/workflow"
)

// contractField is a column that holds a list.
type contractField struct {
	name string
	in   func(*index.Contract) *[]string
	// whole matches one value.
	whole *regexp.Regexp
	// example shows how a value looks. Without one, any text is taken.
	example string
}

// gap is what the rules ignore in an identifier.
const gap = `[\s\p{Zs}\p{Pd}]*`

var contractFields = []contractField{
	{"ccnb", func(c *index.Contract) *[]string { return &c.CCNB }, regexp.MustCompile(`^\pL*(` + gap + `\d){1,12}\pL?$`), "cnb000123456"},
	{"issn", func(c *index.Contract) *[]string { return &c.ISSN }, regexp.MustCompile(`^(\d` + gap + `){7}[\dxX]$`), "0862-1234"},
	{"license", func(c *index.Contract) *[]string { return &c.Licenses }, regexp.MustCompile(`._.`), ""},
}

var contractLayout = layout{key: "filename", values: []string{"ccnb", "issn", "license"}, aliases: map[string]string{
	"čnb": "ccnb", "ččnb": "ccnb", "cnb": "ccnb", "licence": "license", "licences": "license", "licenses": "license",
}}

// values splits a cell at punctuation, and at spaces where those stand between whole values.
func (f contractField) values(cell string) (values []string) {
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		words := strings.Fields(part)
		spaced := slices.ContainsFunc(words, func(word string) bool { return !f.whole.MatchString(word) })
		if len(words) > 1 && (spaced || f.example != "" && f.whole.MatchString(strings.TrimSpace(part))) {
			words = []string{strings.TrimSpace(part)}
		}
		values = append(values, words...)
	}
	return values
}

// contractRows is one contract, from all the rows with its filename.
type contractRows struct {
	index.Contract
	line int
}

// ImportContracts stores a spreadsheet of contracts. It may add to a stored
// contract, but takes a value away only with Replace. An empty cell changes nothing.
func ImportContracts(ctx context.Context, ix index.Index, file io.Reader, sheetOptions sheet.Options, options Options) (Summary, error) {
	s := Summary{DryRun: options.DryRun}
	records, err := contractLayout.read(file, sheetOptions, &s)
	if err != nil {
		return s, err
	}
	var writes []index.Write
	lines := map[string]int{}
	for batch := range slices.Chunk(readContracts(records, &s), batchLines) {
		stored, err := storedContracts(ctx, ix, batch)
		if err != nil {
			return s, err
		}
		for _, contract := range batch {
			if write, changes := contract.write(stored[contract.Filename], options, &s); changes {
				writes, lines[write.Key] = append(writes, write), contract.line
			} else {
				s.Unchanged++
			}
		}
	}
	if err := s.refusal(); err != nil {
		return s, err
	}
	if options.DryRun {
		ix = ix.DryRun()
	}
	for batch := range slices.Chunk(writes, index.BatchSize) {
		var results []error
		if results, err = ix.Write(ctx, index.Contracts, batch); err != nil {
			break
		}
		for i, result := range results {
			switch {
			case result != nil:
				s.fault(lines[batch[i].Key], "%.80q: %v", batch[i].Key, result)
			case batch[i].Version == index.Absent:
				s.Added++
			default:
				s.Changed++
			}
		}
	}
	return s, errors.Join(err, ix.Commit(context.WithoutCancel(ctx), index.Contracts), s.failure())
}

func readContracts(records []record, s *Summary) (contracts []*contractRows) {
	byFilename := map[string]*contractRows{}
	listed := map[[3]string]bool{}
	for _, r := range records {
		filename := r.get("filename")
		contract := byFilename[filename]
		if contract == nil {
			contract = &contractRows{index.Contract{Filename: filename}, r.Line}
			contracts, byFilename[filename] = append(contracts, contract), contract
		}
		for _, field := range contractFields {
			for _, value := range field.values(r.get(field.name)) {
				switch key := [3]string{filename, field.name, value}; {
				case field.example != "" && !field.whole.MatchString(value):
					s.fault(r.Line, "%s: %.40q does not look like %s", field.name, value, field.example)
				case !listed[key]:
					listed[key], *field.in(&contract.Contract) = true, append(*field.in(&contract.Contract), value)
				}
			}
		}
	}
	return contracts
}

func storedContracts(ctx context.Context, ix index.Index, contracts []*contractRows) (map[string]index.Contract, error) {
	filenames := make([]string, len(contracts))
	for i, contract := range contracts {
		filenames[i] = contract.Filename
	}
	docs, err := ix.Get(ctx, index.Contracts, index.Record, filenames)
	stored := make(map[string]index.Contract, len(docs))
	for _, doc := range docs {
		contract := doc.Contract()
		stored[contract.Filename] = contract
	}
	return stored, err
}

// write returns what turns the stored contract, which may be absent, into this one.
func (c *contractRows) write(stored index.Contract, options Options, s *Summary) (write index.Write, changes bool) {
	for _, skipped := range workflow.NewContracts([]index.Contract{c.Contract}).Skipped {
		s.warn("line %d: the licence %.40q is not spelt <library>_<name>, so no title will get it", c.line, skipped.License)
	}
	write = index.Write{Key: c.Filename, Version: stored.Version}
	if stored.Version == 0 {
		if len(c.Licenses)+len(c.CCNB)+len(c.ISSN) == 0 {
			s.warn("line %d: %.80q has no values, and is left out", c.line, c.Filename) // perhaps a footer
			return write, false
		}
		if len(c.Licenses) == 0 || len(c.CCNB)+len(c.ISSN) == 0 {
			s.warn("line %d: %.80q has no effect until it has both a licence and a ccnb or issn", c.line, c.Filename)
		}
		write.Version, write.Document = index.Absent, c.Document()
		if err := write.Check(index.Contracts); err != nil {
			s.fault(c.line, "%v", err)
		}
		return write, true
	}
	for _, field := range contractFields {
		was, is := *field.in(&stored), *field.in(&c.Contract)
		if len(is) == 0 || slices.Equal(was, is) || options.SkipExisting {
			continue
		}
		sorted := slices.Sorted(slices.Values(is))
		lost := slices.IndexFunc(was, func(value string) bool { _, kept := slices.BinarySearch(sorted, value); return !kept })
		if lost >= 0 && !options.Replace {
			s.fault(c.line, "%.80q already exists, and would lose the %s %.40q: allow that with --replace", c.Filename, field.name, was[lost])
		}
		if lost >= 0 || len(is) != len(was) {
			write.Patch = append(write.Patch, index.Assignment{Field: field.name, Value: is})
		}
	}
	return write, len(write.Patch) > 0
}
