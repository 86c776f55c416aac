package survey

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"volno/authority/standin"
	"volno/bench"
	"volno/catalogue/dates"
	"volno/index"
	"volno/index/document"
)

type book struct {
	title, author, authorityID string
	issued, birth, death       int
}

func readBooks(path string) (books []book, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	year := func(cell string) int {
		n, _ := strconv.Atoi(strings.TrimSpace(cell)) // it may be empty
		return n
	}
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		cells := strings.Split(line, "\t")
		if len(cells) != 6 {
			return nil, fmt.Errorf("%s: line %d has %d cells, not 6", path, i+1, len(cells))
		}
		if i > 0 {
			books = append(books, book{cells[1], cells[2], cells[3], year(cells[0]), year(cells[4]), year(cells[5])})
		}
	}
	if len(books) == 0 {
		return nil, fmt.Errorf("%s has no books", path)
	}
	return books, nil
}

// library is a catalogue of the books. The larger it is, the more titles each author has.
type library struct {
	catalogue bench.Catalogue
	books     []book
	// authors has one book of each, first of those who wrote most.
	authors []book
}

func newLibrary(catalogue bench.Catalogue, books []book) *library {
	l := &library{catalogue: catalogue, books: books}
	l.catalogue.Credit = l.credit
	written := map[string]int{}
	for _, b := range books {
		if written[b.authorityID]++; written[b.authorityID] == 1 {
			l.authors = append(l.authors, b)
		}
	}
	slices.SortStableFunc(l.authors, func(a, b book) int { return written[b.authorityID] - written[a.authorityID] })
	return l
}

// credit gives a fifth of the titles an id, a quarter a birth, and the rest a bare name.
func (l *library) credit(t *index.Title, i int, random *rand.Rand) {
	b := l.books[i%len(l.books)]
	t.IssuedYear = b.issued
	t.IssuedText = strconv.Itoa(b.issued)
	if t.Title = b.title; !t.IsPart() {
		t.RootTitle = b.title
	}
	author := bench.Author(b.author, "", 0)
	if draw := random.IntN(20); draw < 4 {
		author = bench.Author(b.author, b.authorityID, 0)
	} else if draw < 9 {
		author = bench.Author(b.author, "", b.birth)
	}
	t.Catalogued = []index.Contributor{author}
	t.LastAuthorCells = []string{b.author}
}

// bareID is the id of the record that the titles with only an author's name share.
func bareID(b book) string { return bench.Author(b.author, "", 0).ID }

// single returns the pid of the nth title that is neither a parent nor a part.
func single(n int) string { return bench.PID(99 - n) }

// fill stores the titles as a harvest leaves them, and times loading the authority file.
func (s *survey) fill() {
	s.bench.Logf("%s: storing %s titles", s.site.Store, bench.Number(s.catalogue.Size))
	persons := map[string]*index.Person{}
	var records []standin.Person
	for _, a := range s.authors {
		life := dates.Life{Birth: a.birth, Death: a.death}
		records = append(records, standin.Person{ID: a.authorityID, Name: a.author, Dates: life.Range()})
		identified := bench.Author(a.author, a.authorityID, 0)
		persons[identified.ID] = identified.Person()
	}
	titles := func(yield func(*index.Record) bool) {
		for title := range s.catalogue.All() {
			if persons[title.Catalogued[0].ID] = title.Catalogued[0].Person(); !yield(title) {
				return
			}
		}
	}
	var instances []string
	for _, library := range bench.Libraries() { // nothing here asks a library
		instances = append(instances, fmt.Sprintf(`{"acronym":%q,"url":"http://library.invalid/"}`, library))
	}
	s.site.Home = s.site.With("VOLNO_INSTANCES=[" + strings.Join(instances, ",") + "]")
	file := s.site.Path("authors.xml.gz")
	if s.ok(s.site.PutTitles(s.ctx, titles)) && s.ok(bench.Put(s.ctx, s.site, document.People, maps.Values(persons))) &&
		s.ok(standin.WriteFile(file, records...)) {
		s.volno("authority load FILE --approve-openings", file)
	}
}
