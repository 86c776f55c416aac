package workflow

import (
	"fmt"
	"strings"
)

// Reason names the ground, the rule and its years, as stored in state_reason.
func (d Decision) Reason() string {
	switch d.Ground {
	case PartWaiting, NoPartWaiting:
		return "parent: " + string(d.Ground)
	case OtherModel:
		return "this model never opens automatically; " + d.Release.String()
	case NoReleaseYear:
		return d.Release.String()
	default:
		return string(d.Ground) + "; " + d.Release.String()
	}
}

// String gives the rule, the release year and the sums behind it.
func (r Release) String() string {
	if r.Year == 0 {
		return fmt.Sprintf("%s rule, no release year: %s", r.Rule, r.Working())
	}
	return fmt.Sprintf("%s rule, release year %d (%s)", r.Rule, r.Year, r.Working())
}

// Working gives the sums behind the release year, or why there is none.
func (r Release) Working() string {
	switch {
	case r.Unreadable != nil:
		return "the contributors cannot be read"
	case r.Year == 0:
		return "the year of issue is unknown"
	}
	var sums []string
	sum := func(input string, year, result int) {
		if result != 0 {
			sums = append(sums, fmt.Sprintf("%s %d + %d", input, year, result-year))
		}
	}
	sum("issued", r.Issued, r.FromIssued)
	sum("death", r.Death, r.FromDeath)
	if r.FromCatalogue > max(r.FromIssued, r.FromDeath) {
		sum("catalogued", r.Catalogued, r.FromCatalogue)
	}
	return strings.Join(sums, ", ")
}
