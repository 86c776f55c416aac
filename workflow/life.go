package workflow

import (
	"strings"
	"unicode"

	"volno/index"
)

// YoungestAuthor is the age below which nobody is taken to have worked on a book.
const YoungestAuthor = 10

// Source is where a year comes from.
type Source string

const (
	FromCurator Source = "curator"
	// FromRecord is the title's own record, and FromPerson that of the person.
	FromRecord       Source = "record"
	FromPerson       Source = "person"
	FromAuthority    Source = "authority"
	FromBibliography Source = "bibliography"
)

// Fact is a year of someone's life. A Year of zero is unknown, and one before Christ is negative.
type Fact struct {
	Year   int    `json:"year"`
	Source Source `json:"source"`
}

// offer keeps the latest year, except that a curator's replaces any other.
func (f *Fact) offer(year int, source Source, byCurator bool) {
	if byCurator {
		source = FromCurator
	}
	isCurators := f.Source == FromCurator
	if year != 0 && (byCurator && !isCurators || byCurator == isCurators && (f.Year == 0 || year > f.Year)) {
		*f = Fact{year, source}
	}
}

// Life is what is known, and what is guessed, of one contributor.
type Life struct {
	Birth, Death, Alive Fact
	// Guess is the last year that someone with no known death may have lived to.
	Guess int
	// Namesakes counts those who could be meant. If that is one and they are dead, NamesakeDeath is when they died.
	Namesakes, NamesakeDeath int
	// EarliestNamesake is a year that every namesake is known to have lived to.
	EarliestNamesake int
	// IsUnchecked says that the person has no year, and was not looked for in an authority file.
	IsUnchecked bool
	Block       Block
}

// Block names a blocked person, and the curator who blocked them.
type Block struct{ PersonID, By string }

// Firm returns the latest year in which the person died or is known to have lived.
func (l *Life) Firm() Fact {
	firm := l.Death
	if firm.Source != FromCurator {
		for _, other := range [...]Fact{l.Alive, l.Birth} {
			if other.Year != 0 && (firm.Year == 0 || other.Year > firm.Year) {
				firm = other
			}
		}
	}
	return firm
}

// offerDeath is Fact.offer for a death. One before the tenth birthday is a slip, which must not end the guessing.
func (l *Life) offerDeath(year int, source Source, byCurator bool) {
	if l.Birth.Year > 0 && year < l.Birth.Year+YoungestAuthor {
		l.Alive.offer(year, source, false)
	} else {
		l.Death.offer(year, source, byCurator)
	}
}

// Life gathers the years of someone who is credited in a book. Issued is zero if it is unknown.
func (r Rules) Life(c *index.Credit, issued int, people People) Life {
	var life Life
	var own [3]index.PersonFacts
	var shared index.PersonFacts
	for i, id := range [...]string{c.FormerID, c.PersonID, c.KnownAs} {
		record, block := people.find(id)
		if life.Block.By == "" {
			life.Block = block
		}
		isShared := c.IsBare && id == c.PersonID || id == c.FormerID && IsOnlyAName(id)
		if !isShared {
			own[i] = record
		} else if record.BirthYear > 0 || record.DeathYear > 0 {
			shared = record
		}
	}
	life.addYears(c, own[:])

	life.IsUnchecked = life.Firm().Year == 0 && !c.Link.Checked
	if life.Death.Year == 0 {
		life.Guess = r.endOfLife(life.Birth.Year)
		r.addNamesakes(&life, c.Link, issued, people)
		r.addSharedRecord(&life, &shared, issued)
	} else if c.DeathByCurator && shared.DeathYear > life.Death.Year && IsPlausible(shared.BirthYear, issued) {
		life.Guess = shared.DeathYear // the title's year may be KAPP's copy of one that was corrected since
	}
	return life
}

// IsOnlyAName reports whether an id has no year or number, so that namesakes share its record.
func IsOnlyAName(id string) bool { return !strings.ContainsFunc(id, unicode.IsDigit) }

// addYears takes the births first, since they tell which deaths are slips.
func (l *Life) addYears(c *index.Credit, records []index.PersonFacts) {
	own := FromRecord
	if c.FromBibliography {
		own = FromBibliography
	}
	var link index.Link
	if c.Link.IsFirm() {
		link = c.Link
	}
	linked := FromAuthority
	if !link.Checked {
		linked = FromBibliography
	}
	l.Birth.offer(c.BirthYear, own, c.BirthByCurator)
	l.Birth.offer(link.BirthYear, linked, false)
	for i := range records {
		l.Birth.offer(records[i].BirthYear, FromPerson, records[i].BirthByCurator)
	}
	l.Alive.offer(c.AliveYear, own, false)
	l.Alive.offer(link.AliveYear, linked, false)
	l.offerDeath(c.DeathYear, own, c.DeathByCurator)
	l.offerDeath(link.DeathYear, linked, false)
	for i := range records {
		// KAPP copies a record into titles, and does not always correct the copies with it.
		correctsCopy := records[i].IsEdited && c.DeathByCurator && l.Death.Source == FromCurator
		l.offerDeath(records[i].DeathYear, FromPerson, records[i].DeathByCurator || correctsCopy)
	}
}

// MaxMerges bounds a chain of merged records, which another program could close into a loop.
const MaxMerges = 8

// find returns what a person's record and those that it is merged into say together. With no record, that has no ID.
func (people People) find(id string) (record index.PersonFacts, block Block) {
	var birth, death Fact
	for next, hops := id, 0; people != nil && next != "" && hops < MaxMerges; hops++ {
		found := people(next)
		if found == nil {
			break
		}
		if found.BlockedBy != "" {
			block = Block{id, found.BlockedBy}
		}
		birth.offer(max(found.BirthYear, 0), FromPerson, found.BirthByCurator)
		death.offer(max(found.DeathYear, 0), FromPerson, found.DeathByCurator)
		record = index.PersonFacts{
			ID: next, IsEdited: record.IsEdited || found.IsEdited,
			BirthYear: birth.Year, BirthByCurator: birth.Source == FromCurator,
			DeathYear: death.Year, DeathByCurator: death.Source == FromCurator,
		}
		next = found.MergedInto
	}
	return record, block
}

func (r Rules) endOfLife(birth int) int {
	if r.LifespanYears == 0 {
		return 0
	}
	return after(birth, r.LifespanYears)
}

// IsPlausible reports whether someone born in a year could have worked on a book. Either year may be unknown.
func IsPlausible(birth, issued int) bool {
	return birth == 0 || issued == 0 || birth+YoungestAuthor <= issued
}

func (r Rules) addNamesakes(life *Life, link index.Link, issued int, people People) {
	isByName := link.By == index.ByName
	if isByName {
		link = withRecordOfNamesake(link, people)
	}
	n := link.Namesakes
	if life.Guess = max(life.Guess, n.LatestYear, r.endOfLife(n.LatestBirth)); !isByName {
		return
	}
	life.Namesakes = n.Count
	if n.Issued == 0 || issued != 0 && issued <= n.Issued {
		life.NamesakeDeath = link.DeathYear
		life.EarliestNamesake = n.EarliestYear
		return
	}
	// The issue has moved later since the link was made, so younger namesakes may fit.
	youngest := n.LatestOfAll
	if issued != 0 {
		youngest = min(youngest, issued-YoungestAuthor+max(r.LifespanYears, DefaultRules.LifespanYears))
	}
	life.Guess = max(life.Guess, youngest)
}

// withRecordOfNamesake gives a single namesake the years that they have in the index, as from a curator.
func withRecordOfNamesake(link index.Link, people People) index.Link {
	record, _ := people.find(link.ID)
	if record.BirthYear == 0 && record.DeathYear == 0 {
		return link
	}
	var life Life
	link.By = index.ByID
	life.addYears(&index.Credit{Link: link}, []index.PersonFacts{record})
	link.DeathYear = life.Death.Year
	link.Namesakes.LatestYear = max(life.Firm().Year, 0)
	link.Namesakes.EarliestYear = link.Namesakes.LatestYear
	if link.Namesakes.LatestBirth = 0; link.DeathYear == 0 {
		link.Namesakes.LatestBirth = life.Birth.Year
	}
	return link
}

// addSharedRecord counts the record that all who bear a name share as one more namesake.
func (r Rules) addSharedRecord(life *Life, record *index.PersonFacts, issued int) {
	if record.ID == "" || !IsPlausible(record.BirthYear, issued) {
		return
	}
	death := record.DeathYear
	lived := max(death, record.BirthYear)
	if death < after(record.BirthYear, YoungestAuthor) {
		death = 0
	}
	if life.Guess = max(life.Guess, death); death == 0 {
		life.Guess = max(life.Guess, r.endOfLife(record.BirthYear))
	}
	switch {
	case life.Namesakes == 0:
		life.Namesakes = 1
		life.NamesakeDeath = death
		life.EarliestNamesake = lived
	case death == 0 || death != life.NamesakeDeath: // else it is the one of the authority file
		life.Namesakes++
		life.NamesakeDeath = 0
		life.EarliestNamesake = min(life.EarliestNamesake, lived)
	}
}
