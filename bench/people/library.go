package people

import (
	"fmt"
	"math/rand/v2"

	"volno/authority/standin"
	"volno/bench"
	benchauthority "volno/bench/authority"
	"volno/index"
)

// library is a catalogue whose people are those of an authority file.
type library struct {
	catalogue  bench.Catalogue
	population benchauthority.Population
	// prolific bears the file's commonest name, as so many namesakes do.
	prolific  standin.Person
	namesakes int
	// titlesEach is how many titles identify the prolific person, and how many give only their name.
	titlesEach int
}

func newLibrary(catalogue bench.Catalogue, population benchauthority.Population, titlesEach int) *library {
	l := &library{catalogue: catalogue, population: population, titlesEach: titlesEach}
	l.catalogue.Credit = l.credit
	l.prolific = standin.Person{ID: "xx9999999", Birth: catalogue.Year - 145}
	bearers := map[string]int{}
	for i := range population.Persons() {
		name := population.Person(i).Name
		if bearers[name]++; bearers[name] > l.namesakes {
			l.namesakes = bearers[name]
			l.prolific.Name = name
		}
	}
	l.prolific.Dates = fmt.Sprint(l.prolific.Birth, "-")
	return l
}

// credit names a fifth of the people by their id, a quarter with their birth, and the rest by a bare name.
func (l *library) credit(t *index.Title, i int, random *rand.Rand) {
	if turn, isProlific := l.turnOf(i); isProlific {
		t.IssuedYear = l.catalogue.Year - 111 - random.IntN(10)
		t.IssuedText = fmt.Sprint(t.IssuedYear)
		if t.Catalogued = []index.Contributor{withID(l.prolific)}; turn%2 == 1 {
			t.Catalogued[0] = bareName(l.prolific)
		}
		return
	}
	for j := range t.Catalogued {
		switch person, draw := l.author(random, t.IssuedYear), random.IntN(20); {
		case draw < 4:
			t.Catalogued[j] = withID(person)
		case draw < 9:
			t.Catalogued[j] = bench.Author(person.Name, "", person.Birth)
		default:
			t.Catalogued[j] = bareName(person)
		}
	}
}

// turnOf spreads the prolific person's titles evenly over those that are neither parents nor parts.
func (l *library) turnOf(i int) (turn int, isProlific bool) {
	position, isSingle := bench.SinglesBefore(i)
	singles, _ := bench.SinglesBefore(l.catalogue.Size)
	step := singles / (2 * l.titlesEach)
	return position / step, isSingle && position%step == 0 && position/step < 2*l.titlesEach
}

// author draws someone who was grown up in a year, or whose birth is unknown.
func (l *library) author(random *rand.Rand, issued int) standin.Person {
	for {
		if person := l.population.Author(random); person.Birth+20 <= issued && person.Name != l.prolific.Name {
			return person
		}
	}
}

func withID(p standin.Person) index.Contributor   { return bench.Author(p.Name, p.ID, 0) }
func bareName(p standin.Person) index.Contributor { return bench.Author(p.Name, "", 0) }
