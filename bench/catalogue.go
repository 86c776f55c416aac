package bench

import (
	"crypto/md5"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"time"
	_ "time/tzdata" // for a machine without zone files

	"volno/catalogue/dates"
	"volno/catalogue/mods"
	"volno/index"
	"volno/workflow"
)

// Of each 100 titles, the first 24 are four parents, each followed by its five parts.
const (
	groupSize  = 100
	familySize = 6
	inFamilies = 4 * familySize
	// Titles come out over 200 years, and each changes its state at two new years.
	yearsSpanned = 200
	modsBytes    = 3500

	maxContributors = 3
)

// Libraries are the acronyms that hold the generated titles; the first holds most.
func Libraries() []string { return []string{"mzk", "nkp", "svkhk"} }

// Catalogue generates titles as a harvest and a full update in Year leave them.
// About 1% change at the next new year, and 4% are parents.
type Catalogue struct {
	Size int
	Year int
	// Credit, unless nil, replaces the made-up people of title i.
	Credit func(t *index.Title, i int, random *rand.Rand)

	thisYear int
}

// Catalogue returns the titles of this run, as judged this year. With Year
// lowered, it holds the same titles as they were judged then.
func (b *Bench) Catalogue() Catalogue {
	prague, _ := time.LoadLocation("Europe/Prague") // the zones are embedded
	year := time.Now().In(prague).Year()
	return Catalogue{Size: b.Titles, Year: year, thisYear: year}
}

// PID returns the pid of title i.
func PID(i int) string {
	sum := md5.Sum(fmt.Append(nil, i))
	return fmt.Sprintf("uuid:%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:])
}

// CCNB returns the national bibliography's number of title i.
func CCNB(i int) string { return fmt.Sprintf("cnb%09d", i) }

// All yields every title, with its MODS.
func (c Catalogue) All() iter.Seq[*index.Record] {
	return func(yield func(*index.Record) bool) {
		for i := 0; i < c.Size && yield(c.Record(i)); i++ {
		}
	}
}

// Record returns title i, with its MODS.
func (c Catalogue) Record(i int) *index.Record {
	r := &index.Record{Title: *c.Title(i)}
	r.MODS = modsOf(&r.Title, rand.New(rand.NewPCG(2, uint64(i))))
	r.MODSHash = fmt.Sprintf("%x", md5.Sum([]byte(r.MODS)))
	return r
}

// Title returns title i without its MODS, which is quicker.
func (c Catalogue) Title(i int) *index.Title {
	t := c.harvested(i)
	// The states were reached over the three years before this one.
	at := time.Date(c.thisYear-3, 1, 1, 0, 0, 0, 0, time.UTC).
		Add(3 * 365 * 24 * time.Hour / time.Duration(c.Size) * time.Duration(i))
	situation := workflow.Situation{Year: c.Year}
	for part := i + 1; t.IsParent() && part < min(i+familySize, c.Size); part++ {
		situation.PartWaiting = situation.PartWaiting || c.Title(part).State == index.ToControl
	}
	draft := index.NewDraft(t, index.Action{
		ID: at.Format("20060102") + "-000000-bench0", User: index.ImporterUser, Source: index.SourceHarvest,
		Now: func() time.Time { return at },
	})
	workflow.DefaultRules.Update(draft, situation)
	return draft.Finish()
}

func (c Catalogue) harvested(i int) *index.Title {
	random := rand.New(rand.NewPCG(1, uint64(i)))
	t := &index.Title{
		PID: PID(i), Title: Phrase(random, 2+random.IntN(5)), Model: index.Monograph,
		IssuedYear: c.thisYear - 1 - random.IntN(yearsSpanned), Identifiers: map[string][]string{"ccnb": {CCNB(i)}},
		Licenses: []string{"dnnto"}, PhysicalLocations: []string{"BOA001"}, LibraryLicenses: map[string][]string{},
	}
	t.RootPID, t.RootTitle, t.IssuedText = t.PID, t.Title, fmt.Sprint(t.IssuedYear)
	t.Identifiers["uuid"] = []string{strings.TrimPrefix(t.PID, "uuid:")}
	for rank, library := range Libraries() {
		if random.IntN(10) < []int{7, 3, 1}[rank] || library == "svkhk" && len(t.Libraries) == 0 {
			t.Libraries, t.LibraryLicenses[library] = append(t.Libraries, library), t.Licenses
		}
	}
	if place := i % groupSize; place < inFamilies {
		periodical := place < familySize
		if IsParent(i) {
			t.IsHierarchical = true
			t.Model = map[bool]string{true: index.Periodical, false: index.Monograph}[periodical]
		} else {
			root := c.harvested(i - place%familySize)
			t.RootPID = root.PID
			t.RootTitle = root.Title
			t.Libraries = root.Libraries
			t.LibraryLicenses = root.LibraryLicenses
			t.Model = map[bool]string{true: index.PeriodicalVolume, false: index.MonographUnit}[periodical]
		}
	}
	for n := range []int{0, 1, 1, 1, 2, maxContributors}[random.IntN(6)] {
		t.Catalogued = append(t.Catalogued, person(random, i*maxContributors+n, t.IssuedYear, c.thisYear))
	}
	if c.Credit != nil {
		c.Credit(t, i, random)
	}
	t.RefreshAuthorSearch()
	return t
}

func person(random *rand.Rand, number, issued, thisYear int) index.Contributor {
	const scatter = 48_271 // coprime with 1e8, so that no two people share an id
	p := index.Contributor{
		ID:     fmt.Sprintf("jk%08d", number*scatter%1e8),
		Family: Capital(word(random)) + "ová", Given: Capital(word(random)),
		Roles: []string{"aut"}, BirthYear: issued - 25 - random.IntN(30),
	}
	p.AuthorityID, p.Full, p.Dates = p.ID, p.Family+", "+p.Given, fmt.Sprint(p.BirthYear, "-")
	if death := issued + random.IntN(40); death < thisYear {
		p.DeathYear, p.Dates = death, fmt.Sprint(p.Dates, death)
	}
	return p
}

// SinglesBefore counts the titles before i that are neither parents nor parts, and says whether i is one too.
func SinglesBefore(i int) (count int, isSingle bool) {
	place := i%groupSize - inFamilies
	return i/groupSize*(groupSize-inFamilies) + max(place, 0), place >= 0
}

// IsParent reports whether title i is a set or a periodical.
func IsParent(i int) bool { return i%groupSize < inFamilies && i%groupSize%familySize == 0 }

// People yields the record that a harvest makes for each contributor. Nobody has two titles, which is the worst case.
func (c Catalogue) People() iter.Seq[*index.Person] {
	return func(yield func(*index.Person) bool) {
		for i := range c.Size {
			for _, p := range c.harvested(i).Catalogued {
				if !yield(p.Person()) {
					return
				}
			}
		}
	}
}

// Author returns a contributor as a harvest reads one. Without an id or a birth, the name is all there is.
func Author(name, authorityID string, birth int) index.Contributor {
	family, given, _ := strings.Cut(name, ", ")
	years := dates.Life{Birth: birth}.Range()
	return index.Contributor{
		ID: mods.PersonID(authorityID, name, years), AuthorityID: authorityID, Roles: []string{"aut"},
		Full: name, Family: family, Given: given, Dates: years, BirthYear: birth, BirthConfirmed: birth != 0,
	}
}
