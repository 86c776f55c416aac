package lastauthor

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"volno/index"
)

// directory finds, in one pass over the authors, the best for each mention. It
// holds the mentions and not the authors, so its size does not depend on those.
type directory struct {
	seed   maphash.Seed
	byName map[string]*wantedName
	// near holds each name under its spellings, and dated each search under its words with its years.
	near  map[uint64][]*wantedName
	dated map[uint64][]*search
	// offers counts the authors so far, so that none meets a search twice.
	offers int
	keys   []uint64
}

type wantedName struct {
	name     name
	letters  letterSet
	searches []*search
	offered  int
}

// search is for one name with one life.
type search struct {
	*wantedName
	life    Life
	offered int
	contest[*index.Author]
}

func newDirectory() *directory {
	return &directory{
		seed: maphash.MakeSeed(), byName: map[string]*wantedName{},
		near: map[uint64][]*wantedName{}, dated: map[uint64][]*search{},
	}
}

// want adds a mention, before any author is offered.
func (d *directory) want(m mention) {
	n := nameOf(m.full(), "", "")
	wanted := d.byName[strings.Join(n, " ")]
	if wanted == nil {
		wanted = &wantedName{name: n, letters: lettersOf(n)}
		d.byName[strings.Join(n, " ")] = wanted
		for _, key := range d.spellings(n) {
			d.near[key] = append(d.near[key], wanted)
		}
	}
	if wanted.searchFor(m.life) == nil {
		s := &search{wantedName: wanted, life: m.life}
		wanted.searches = append(wanted.searches, s)
		for _, key := range d.datedWords(n, m.life) {
			d.dated[key] = append(d.dated[key], s)
		}
	}
}

// lookUp returns the search for a mention, or nil if it was not wanted.
func (d *directory) lookUp(n name, life Life) *search {
	if wanted := d.byName[strings.Join(n, " ")]; wanted != nil {
		return wanted.searchFor(life)
	}
	return nil
}

func (w *wantedName) searchFor(life Life) *search {
	if i := slices.IndexFunc(w.searches, func(s *search) bool { return s.life == life }); i >= 0 {
		return w.searches[i]
	}
	return nil
}

// offer shows an author to the searches for a name within one typo, and to those with a word and a year in common.
func (d *directory) offer(author *index.Author) {
	d.offers++
	n, life := nameOf(author.Full, author.Family, author.Given), Life{Birth: author.BirthYear, Death: author.DeathYear}
	try := func(s *search) {
		if s.offered != d.offers {
			s.offered = d.offers
			if f, ok := compare(s.name, s.life, n, life); ok {
				s.offer(author, f)
			}
		}
	}
	for _, key := range d.spellings(n) {
		for _, wanted := range d.near[key] {
			if wanted.offered != d.offers {
				wanted.offered = d.offers
				for _, s := range wanted.searches {
					try(s)
				}
			}
		}
	}
	letters, allowed := lettersOf(n), int(float64(n.length())*(1-minSimilarity)/minSimilarity)
	for _, key := range d.datedWords(n, life) {
		for _, s := range d.dated[key] {
			if s.letters.leastEdits(letters) <= allowed {
				try(s)
			}
		}
	}
}

// spellings returns a key for the name, and one for each way to drop a letter
// from it. Names within one typo share a key, and a sum forgets the words' order.
func (d *directory) spellings(n name) []uint64 {
	var whole uint64
	for _, word := range n {
		whole += maphash.String(d.seed, word)
	}
	d.keys = append(d.keys[:0], whole)
	shorter := make([]byte, 0, 64)
	for _, word := range n {
		others := whole - maphash.String(d.seed, word)
		for i, letter := range word {
			shorter = append(append(shorter[:0], word[:i]...), word[i+utf8.RuneLen(letter):]...)
			d.keys = append(d.keys, others+maphash.Bytes(d.seed, shorter))
		}
	}
	return d.keys
}

func (d *directory) datedWords(n name, life Life) []uint64 {
	d.keys = d.keys[:0]
	for _, word := range n {
		if life.Birth != 0 {
			d.keys = append(d.keys, maphash.String(d.seed, word)+uint64(2*life.Birth))
		}
		if life.Death != 0 {
			d.keys = append(d.keys, maphash.String(d.seed, word)+uint64(2*life.Death+1))
		}
	}
	return d.keys
}

// letterSet rules out most pairs of names at almost no cost.
type letterSet uint32

func lettersOf(n name) (set letterSet) {
	for _, word := range n {
		for _, letter := range word {
			set |= 1 << (letter % 32)
		}
	}
	return set
}

func (s letterSet) leastEdits(other letterSet) int {
	return max(bits.OnesCount32(uint32(s&^other)), bits.OnesCount32(uint32(other&^s)))
}
