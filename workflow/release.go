package workflow

import (
	"cmp"

	"volno/index"
)

// Rule names where a release year starts from.
type Rule string

const (
	Volume    Rule = "volume"
	Official  Rule = "official"
	Anonymous Rule = "anonymous"
	Author    Rule = "author"
	Presumed  Rule = "presumed"
)

// A year before these is taken for a slip, or for one of another calendar.
const (
	EarliestIssue = 1450
	EarliestDeath = 1000
)

// Release is the first year in which a title may be open, and how it came
// about. A year of zero is unknown, or does not apply.
type Release struct {
	Rule Rule
	Year int

	// The inputs. Death is the curator's for the title, and Firm and Guessed are the latest of everyone who counts.
	Issued, Death, Firm, Guessed int
	// The years that follow from each input. Year is the latest of them.
	FromIssued, FromDeath, FromFirm, FromGuess int

	// LatestBirth is that of the youngest who counts.
	LatestBirth int
	// IsUnchecked says that someone who counts is Life.IsUnchecked.
	IsUnchecked bool
	// AllHaveDied says that someone counts, and that all who do have a firm death.
	AllHaveDied bool
	// LikelyDeath is set if everyone who counts has a firm death or a single namesake who is dead. It is the last.
	LikelyDeath int
	// EarliestNamesake is the latest Life.EarliestNamesake.
	EarliestNamesake int
	// Block is set if someone who counts is blocked.
	Block Block
	// Unreadable is why the contributors could not be read.
	Unreadable string
}

// Term is a wait that must be over before the title opens: Year + Plus = Result.
type Term struct {
	From   Start `json:"from"`
	Year   int   `json:"year"`
	Plus   int   `json:"plus"`
	Result int   `json:"result"`
}

// Start is what a term runs from.
type Start string

const (
	FromIssue Start = "issued"
	FromDeath Start = "death"
	FromFirm  Start = "firm"
	FromGuess Start = "guessed"
)

// Terms returns the waits that apply.
func (r Release) Terms() []Term {
	terms := []Term{}
	add := func(from Start, year, result int) {
		if result != 0 {
			terms = append(terms, Term{from, year, result - year, result})
		}
	}
	add(FromIssue, r.Issued, r.FromIssued)
	add(FromDeath, r.Death, r.FromDeath)
	add(FromFirm, r.Firm, r.FromFirm)
	add(FromGuess, r.Guessed, r.FromGuess)
	return terms
}

// Due reports whether the title may be open in year.
func (r Release) Due(year int) bool { return r.Year != 0 && r.Year <= year }

// IsDecidedBy reports whether the release year follows from the life of someone who counts.
func (r Release) IsDecidedBy(life Life) bool {
	return r.Year != 0 && (r.Year == r.FromFirm && life.Firm().Year == r.Firm ||
		r.Year == r.FromGuess && life.Guess == r.Guessed ||
		r.Year == r.FromIssued && r.Rule == Presumed && life.IsUnchecked)
}

// lastKnown returns the latest year in which someone who counts died or is known to have lived.
func (r Release) lastKnown() int { return max(r.Death, r.Firm) }

// FreeFrom returns the first year in which no death or firm year keeps the title closed.
func (r Release) FreeFrom() int { return max(r.FromDeath, r.FromFirm) }

func (r Release) isProtected(year int) bool { return r.FreeFrom() > year }

// Issued returns the year of issue that counts, or zero if it is unknown.
func Issued(catalogued, corrected int) int {
	year := catalogued
	if corrected > 0 {
		year = corrected
	}
	if year < EarliestIssue {
		return 0
	}
	return year
}

// IsSlip reports whether a year cannot be the last death on a title whose youngest contributor was born in birth.
func IsSlip(death, birth int) bool {
	return death < EarliestDeath || death < after(birth, YoungestAuthor)
}

// Release works out the title's release year, whatever its state.
func (r Rules) Release(t *index.Inputs, people People) Release {
	release := Release{Issued: Issued(t.IssuedYear, t.CorrectedYear), Unreadable: t.CreditsDamage}
	r.addLives(&release, t.Credits, people)
	if !IsSlip(t.DeathYear, release.LatestBirth) {
		release.Death = t.DeathYear
	}

	var wait int
	release.Rule, wait = r.rule(t, &release)
	release.FromIssued = after(release.Issued, wait)
	if release.Rule != Official {
		release.FromDeath = after(release.Death, r.term())
		release.FromFirm = after(release.Firm, r.term())
	}
	if release.Rule == Presumed {
		release.FromGuess = after(release.Guessed, r.term())
	}
	if release.Unreadable == "" && (release.Issued != 0 || release.Rule == Author) {
		release.Year = max(release.FromIssued, release.FromDeath, release.FromFirm, release.FromGuess)
	}
	return release
}

func (r Rules) addLives(release *Release, credits []index.Credit, people People) {
	allDead, allFirm := true, true
	for i := range credits {
		if !MayHoldRights(&credits[i]) {
			continue
		}
		life := r.Life(&credits[i], release.Issued, people)
		release.Firm = max(release.Firm, life.Firm().Year)
		release.Guessed = max(release.Guessed, life.Guess)
		release.LatestBirth = max(release.LatestBirth, life.Birth.Year)
		release.IsUnchecked = release.IsUnchecked || life.IsUnchecked
		release.EarliestNamesake = max(release.EarliestNamesake, life.EarliestNamesake)
		if release.Block.By == "" {
			release.Block = life.Block
		}
		death := cmp.Or(life.Death.Year, life.NamesakeDeath)
		release.LikelyDeath = max(release.LikelyDeath, death, EarliestDeath) // an earlier one would pass for a slip
		allDead = allDead && death != 0
		allFirm = allFirm && life.Death.Year != 0
		release.AllHaveDied = allFirm
	}
	if !allDead {
		release.LikelyDeath = 0
	}
}

// rule returns the first rule that applies, and the years it waits after the issue.
func (r Rules) rule(t *index.Inputs, release *Release) (rule Rule, wait int) {
	switch {
	case t.Model == index.PeriodicalVolume:
		return Volume, r.PublicYear
	case t.IsOfficial:
		return Official, 0
	case t.IsAnonymous || t.IsPseudonymous || t.IsCollective:
		return Anonymous, r.term()
	case release.Death != 0:
		return Author, r.onsiteTerm()
	case release.IsUnchecked:
		return Presumed, r.UncheckedYear
	default:
		return Presumed, r.PublicYear
	}
}

// Confirmation is the death year for a curator to enter, and the release year that it gives.
type Confirmation struct {
	DeathYear   int `json:"last_year_death"`
	ReleaseYear int `json:"release_year"`
}

// Confirmation returns what a presumed title lacks, if everyone who counts is likely dead.
func (r Rules) Confirmation(release Release) (Confirmation, bool) {
	if release.Rule != Presumed || release.LikelyDeath == 0 {
		return Confirmation{}, false
	}
	death := max(release.LikelyDeath, release.Firm)
	year := max(death+r.term(), after(release.Issued, r.onsiteTerm()))
	return Confirmation{death, year}, !IsSlip(death, release.LatestBirth)
}

// OnlyNeedsConfirming reports whether a title that is not due in year would open by
// the next if a curator confirmed the last death.
func (r Rules) OnlyNeedsConfirming(release Release, year int) bool {
	confirmation, ok := r.Confirmation(release)
	return ok && !release.Due(year) && confirmation.ReleaseYear <= year+1
}

// isWorthResearch reports whether a curator's research could open the title by next 1 January.
func (r Rules) isWorthResearch(release *Release, year int) bool {
	isYoung := release.Issued+r.PublicYear > year
	return release.Rule == Presumed && max(release.Issued+r.onsiteTerm(), release.FromFirm) <= year+1 &&
		(!isYoung || after(release.EarliestNamesake, r.term()) <= year+1)
}

func after(year, wait int) int {
	if year == 0 {
		return 0
	}
	return year + wait
}
