package workflow

import (
	"slices"
	"strings"
	"unicode"

	"volno/index"
)

// Contracts finds the contracts of a title by its identifiers.
type Contracts struct {
	byIdentifier map[string][]*index.Contract
	// Skipped are the licences that name no library, and so are never added.
	Skipped []SkippedLicense
}

// SkippedLicense is a contract's licence that is not spelt <acronym>_<name>.
type SkippedLicense struct {
	Contract string `json:"contract"`
	License  string `json:"license"`
}

// NewContracts prepares contracts for matching.
func NewContracts(contracts []index.Contract) *Contracts {
	c := &Contracts{byIdentifier: map[string][]*index.Contract{}}
	for i := range contracts {
		contract := &contracts[i]
		for _, identifier := range slices.Concat(contract.CCNB, contract.ISSN) {
			if key := identifierKey(identifier); key != "" {
				c.byIdentifier[key] = append(c.byIdentifier[key], contract)
			}
		}
		for _, license := range contract.Licenses {
			if strings.Index(strings.TrimSpace(license), "_") < 1 {
				c.Skipped = append(c.Skipped, SkippedLicense{contract.Filename, license})
			}
		}
	}
	return c
}

// Empty reports whether no title can match.
func (c *Contracts) Empty() bool { return c == nil || len(c.byIdentifier) == 0 }

// Matching returns the contracts that list one of the title's identifiers.
func (c *Contracts) Matching(t *index.Title) []*index.Contract {
	if c.Empty() {
		return nil
	}
	var matching []*index.Contract
	for _, kind := range []string{"ccnb", "issn"} {
		for _, identifier := range t.Identifiers[kind] {
			for _, contract := range c.byIdentifier[identifierKey(identifier)] {
				if !slices.Contains(matching, contract) {
					matching = append(matching, contract)
				}
			}
		}
	}
	return matching
}

func (c *Contracts) newLicenses(t *index.Title) []string {
	var licenses []string
	for _, contract := range c.Matching(t) {
		for _, license := range contract.Licenses {
			license = strings.TrimSpace(license)
			if isFor(license, t.Libraries) && !slices.Contains(t.AssignedLicenses, license) {
				licenses = index.With(licenses, license)
			}
		}
	}
	return licenses
}

// isFor reports whether a licence is named for one of the libraries. An
// acronym may itself hold an underscore, so the name is not simply split.
func isFor(license string, libraries []string) bool {
	return slices.ContainsFunc(libraries, func(acronym string) bool {
		n := len(acronym)
		return n > 0 && len(license) > n && license[n] == '_' && strings.EqualFold(license[:n], acronym)
	})
}

func identifierKey(identifier string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Dash, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, identifier)
}
