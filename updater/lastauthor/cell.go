package lastauthor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"volno/updater"
)

// mention is one person as a cell names them.
type mention struct {
	family, given string
	life          Life
	// loose says that the words may not be a name, unless someone known has it.
	loose bool
}

func (m mention) full() string { return strings.TrimSuffix(m.family+", "+m.given, ", ") }

// reading is what one cell says.
type reading struct {
	people []mention
	// open says that there may be others, or that the curator was not sure.
	open bool
}

const maxPeople = 50

var errNobody = errors.New("it names nobody")

// cellReader reads cells in the year thisYear.
type cellReader struct {
	lived    func(dates string) Life
	thisYear int
}

func (r cellReader) read(cell string) (result reading, err error) {
	if len(cell) > updater.MaxText {
		return reading{}, fmt.Errorf("it is longer than %d bytes", updater.MaxText)
	}
	if cell = strings.TrimSpace(cell); strings.HasPrefix(strings.TrimLeft(cell, "[ \r\n\t"), "{") {
		result, err = r.readJSON(cell)
	} else {
		result, err = r.readText(cell, false)
	}
	for _, person := range result.people {
		err = cmp.Or(err, r.check(person))
	}
	switch {
	case err != nil:
		return reading{}, err
	case len(result.people) == 0:
		return reading{}, errNobody
	case len(result.people) > maxPeople:
		return reading{}, fmt.Errorf("it names more than %d people", maxPeople)
	}
	return result, nil
}

// check refuses years that cannot be a life: they are a slip, or years of something else.
func (r cellReader) check(m mention) error {
	l := m.life
	if span := l.Death - l.Birth; max(l.Birth, l.Death, l.Alive) > r.thisYear || l.Birth != 0 && l.Death != 0 && (span < shortestLife || span > longestLife) {
		return fmt.Errorf("the years of %q cannot be a life", m.full())
	}
	return nil
}

type jsonPerson struct {
	Name                 string
	BirthYear, DeathYear json.RawMessage
}

// readJSON takes an object, or a list of them.
func (r cellReader) readJSON(cell string) (result reading, err error) {
	var people []jsonPerson
	if cell[0] != '[' {
		cell = "[" + cell + "]"
	}
	if err := json.Unmarshal([]byte(cell), &people); err != nil {
		return reading{}, fmt.Errorf("it is not JSON: %w", err)
	}
	for _, person := range people {
		named, err := r.readJSONPerson(person)
		if err != nil {
			return reading{}, err
		}
		result.people, result.open = append(result.people, named.people...), result.open || named.open
	}
	return result, nil
}

func (r cellReader) readJSONPerson(person jsonPerson) (reading, error) {
	birth, death := jsonYear(person.BirthYear), jsonYear(person.DeathYear)
	named, err := r.readText(person.Name, true)
	switch {
	case err != nil:
		return reading{}, err
	case len(named.people) == 0:
		return reading{}, errNobody
	case birth == "" && death == "":
		return named, nil
	case len(named.people) > 1:
		return reading{}, errors.New("it gives one life to several names")
	}
	died := r.lived("† " + death)
	life, inName := Life{r.lived("* " + birth).Birth, died.Death, died.Alive}, named.people[0].life
	if _, agree := agreement(life, inName); !agree {
		return reading{}, errors.New("the years in its name differ from the others")
	}
	if death != "" && died == (Life{}) {
		named.open = true // "žije"
	}
	named.people[0].life = life.or(inName)
	return named, nil
}

// jsonYear returns a number or a string as text, and nothing for what stands for unknown.
func jsonYear(value json.RawMessage) string {
	text := strings.TrimSuffix(strings.Trim(string(value), `" `), ".0")
	if text == "null" || text == "-1" || strings.Trim(text, "0?-") == "" {
		return ""
	}
	return text
}
