package curate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"volno/catalogue/dates"
	"volno/catalogue/mods"
	"volno/catalogue/names"
	"volno/i18n"
	"volno/index"
	"volno/people"
	"volno/workflow"
)

// ContributorEdit changes one contributor of a title, or adds one. A nil or empty field changes nothing.
type ContributorEdit struct {
	// Who is the id or the name of a contributor. Any other name, which may have dates, adds a person;
	// so does an AuthorityID alone.
	Who string
	// AuthorityID links the contributor to a record of the authority file.
	AuthorityID string
	// Roles are MARC relator codes. Someone with none holds rights.
	Roles *[]string
	// A year of zero takes the catalogue's again.
	Birth, Death *int
	Removed      *bool
}

func (e ContributorEdit) check(year int) []error {
	faults := []error{
		checkText("contributor", e.Who, maxName), checkAuthorityID(e.AuthorityID), checkLife(e.Birth, e.Death, year),
	}
	if e.Roles != nil {
		faults = append(faults, checkText("role", strings.Join(*e.Roles, " "), maxName))
	}
	if e.Who == "" && e.AuthorityID == "" {
		faults = append(faults, i18n.Errorf("contributor: say whom this is about, by a name or an id"))
	}
	return faults
}

// oldestAge is more than anyone has reached.
const oldestAge = 125

// checkLife refuses years that nobody can have.
func checkLife(birth, death *int, year int) error {
	if err := cmp.Or(
		checkYear("year_birth", birth, workflow.EarliestDeath-oldestAge, year),
		checkYear("year_death", death, workflow.EarliestDeath, year),
	); err != nil || birth == nil || death == nil {
		return err
	}
	return checkAge(*birth, *death)
}

func checkAge(birth, death int) error {
	if birth != 0 && death != 0 && (workflow.IsSlip(death, birth) || death-birth > oldestAge) {
		return i18n.Errorf("an author who was born in %d cannot have died in %d", birth, death)
	}
	return nil
}

func (e ContributorEdit) apply(t *index.Title, persons *people.Batch, known authorityRecords) error {
	var linked *index.Person
	var err error
	if e.AuthorityID != "" {
		if linked, err = known.find(e.AuthorityID); err != nil {
			return err
		}
	}
	id, err := e.find(t, linked)
	if err != nil {
		return err
	}
	if id == "" {
		if typedID, _ := mods.NKID(e.Who); linked == nil && known[typedID] != nil {
			linked = people.RecordFor(known[typedID])
		}
		if id, err = e.add(t, linked, persons); err != nil {
			return err
		}
	} else if e.Removed == nil || !*e.Removed {
		e.takeYearsFromName()
	}
	if linked != nil {
		if err := checkBlockStays(t, id, linked.ID, persons); err != nil {
			return err
		}
		id = link(t, id, linked, persons)
	}
	changeEntry(t, id, func(entry *index.Contributor, original index.Contributor) {
		set(&entry.Roles, e.Roles)
		set(&entry.Removed, e.Removed)
		setYears(entry, original, e.Birth, e.Death)
		if e.Birth != nil || e.Death != nil {
			err = checkAge(entry.BirthYear, entry.DeathYear)
		}
	})
	return err
}

func (e *ContributorEdit) takeYearsFromName() {
	if !strings.ContainsAny(e.Who, " ,") { // an id
		return
	}
	_, lived := splitDates(e.Who)
	life := dates.ParseLife(lived)
	if e.Birth == nil && life.Birth > 0 {
		e.Birth = &life.Birth
	}
	if e.Death == nil && life.Death > 0 {
		e.Death = &life.Death
	}
}

// checkBlockStays refuses to link a contributor to another record if the title would then lose their block.
func checkBlockStays(t *index.Title, id, linkedID string, persons *people.Batch) error {
	ids := []string{id}
	if link := t.Links[id]; link.IsFirm() {
		ids = append(ids, link.ID)
	}
	staysBlocked, staysClosed := workflow.BlockOn(t, linkedID, persons.Facts)
	for _, id := range ids {
		switch isBlocked, closes := workflow.BlockOn(t, id, persons.Facts); {
		case isBlocked && !staysBlocked:
			return errLiftsBlock(id, linkedID)
		case closes && !staysClosed:
			return i18n.Errorf(
				"%s is blocked, and the link would lift that: the title was opened despite the block of %s",
				id, linkedID)
		}
	}
	return nil
}

func errLiftsBlock(id, linkedID string) error {
	return i18n.Errorf("%s is blocked, and the link would lift that: block %s first or, if that is someone else, "+
		"split the titles off", id, linkedID)
}

// find returns the id of the contributor who is meant, or none if the title lacks them.
func (e ContributorEdit) find(t *index.Title, linked *index.Person) (string, error) {
	contributors, err := t.Contributors()
	if err != nil {
		return "", err
	}
	typedID, _ := mods.NKID(e.Who)
	name := names.Parse(e.Who)
	life := dates.LifeInName(e.Who)
	if e.Who == "" {
		typedID = linked.ID
		name = names.Parse(linked.Full)
	}
	var fitting []string
	for _, c := range contributors {
		knownAs := cmp.Or(c.AuthorityID, t.Links[c.ID].ID)
		if e.Who != "" && (c.ID == e.Who || c.OldID == e.Who) || typedID != "" && knownAs == typedID {
			return c.ID, nil
		}
		isOther := life.Birth != 0 && c.BirthYear != 0 && life.Birth != c.BirthYear ||
			e.Who == "" && c.AuthorityID != ""
		if !isOther && names.Fit(name, names.Parse(people.NameOf(&c))) {
			fitting = index.With(fitting, c.ID)
		}
	}
	if len(fitting) > 1 {
		return "", i18n.Errorf("%.80q fits several contributors; use one of the ids %s",
			cmp.Or(e.Who, e.AuthorityID), strings.Join(fitting, ", "))
	}
	return cmp.Or(fitting...), nil
}

// add gives the title a new contributor, and returns their id.
func (e ContributorEdit) add(t *index.Title, linked *index.Person, persons *people.Batch) (string, error) {
	// To add a misspelt name as removed, or as a printer, would leave the one who was meant counting.
	if e.Removed != nil && *e.Removed || e.Roles != nil && !workflow.MayHoldRights(&index.Credit{Roles: *e.Roles}) {
		return "", i18n.Errorf("the title has no contributor %.80q", cmp.Or(e.Who, e.AuthorityID))
	}
	name, lived := splitDates(e.Who)
	life := dates.ParseLife(lived)
	entry := index.Contributor{
		Full: name, Dates: lived, BirthYear: life.Birth, DeathYear: life.Death, AliveYear: life.Alive,
		BirthConfirmed: life.Birth != 0, DeathConfirmed: life.Death != 0,
	}
	record := persons.Record(e.Who)
	if _, isID := mods.NKID(e.Who); isID || record != nil {
		if linked = cmp.Or(linked, record); linked == nil {
			return "", errNoPerson(e.Who)
		}
		entry = index.Contributor{Identified: linked.AuthorityID == ""}
	}
	entry.ID = mods.PersonID("", entry.Full, entry.Dates)
	if linked != nil {
		entry.ID = linked.ID
		entry.AuthorityID = linked.AuthorityID
		entry.Full = cmp.Or(linked.Full, entry.Full)
		entry.Dates = cmp.Or(entry.Dates, linked.Dates)
	}
	if entry.ID == "" {
		return "", i18n.Errorf("%.80q is no name", e.Who)
	}
	if err := checkAge(entry.BirthYear, entry.DeathYear); err != nil && entry.DeathYear >= workflow.EarliestDeath {
		return "", err
	}
	t.Curated = append(t.Curated, entry)
	persons.Add(&index.Person{ID: entry.ID, AuthorityID: entry.AuthorityID, Full: entry.Full, Dates: entry.Dates})
	return entry.ID, nil
}

// link makes a contributor the person with a record, and returns the id that they then have.
func link(t *index.Title, id string, person *index.Person, persons *people.Batch) string {
	contributors, _ := t.Contributors()
	changeEntry(t, id, func(entry *index.Contributor, original index.Contributor) {
		if entry.ID != person.ID {
			entry.OldID = original.ID
			entry.ID = person.ID
			for _, c := range contributors { // the entry now replaces theirs too
				if c.ID == person.ID && people.MayHoldRights(&c) && !people.MayHoldRights(entry) {
					entry.Roles = c.Roles
					entry.Removed = false
				}
			}
		}
		entry.AuthorityID = person.AuthorityID
		entry.Identified = person.AuthorityID == ""
		birth := dates.ParseLife(person.Dates).Birth
		if birth != 0 && entry.BirthYear != 0 && birth != entry.BirthYear {
			dropYears(entry)
		}
		record := *person
		record.Full = cmp.Or(record.Full, entry.Full)
		persons.Add(&record)
	})
	return person.ID
}

// dropYears takes from an entry the years of someone else.
func dropYears(entry *index.Contributor) {
	entry.Dates = ""
	entry.AliveYear = 0
	setYears(entry, index.Contributor{}, new(0), new(0))
}

// changeEntry changes a curator's entry for a contributor, and keeps none that only repeats the catalogue's.
func changeEntry(t *index.Title, id string, change func(entry *index.Contributor, original index.Contributor)) {
	had := len(t.Curated)
	entry := t.Curate(id)
	if entry == nil {
		return
	}
	before := *entry
	original, _ := t.Replaced(*entry)
	change(entry, original)
	if len(t.Curated) > had && entry.Equal(before) {
		t.Curated = slices.Clip(t.Curated[:had])
	}
}

func setYears(entry *index.Contributor, original index.Contributor, birth, death *int) {
	if birth != nil {
		entry.BirthYear = cmp.Or(*birth, original.BirthYear)
		entry.BirthConfirmed = entry.BirthYear != 0
	}
	if death != nil {
		entry.DeathYear = cmp.Or(*death, original.DeathYear)
		entry.DeathConfirmed = entry.DeathYear != 0
	}
}

// splitDates takes apart a text such as "Čapek, Karel, 1890-1938" or "Karel Čapek (1890-1938)".
func splitDates(text string) (name, lived string) {
	digit := strings.IndexFunc(text, unicode.IsDigit)
	if digit < 0 {
		return text, ""
	}
	start := strings.LastIndexAny(text[:digit], ",(")
	if start < 0 || strings.Count(text[:start], " ") == 0 {
		start = digit
	}
	return strings.Trim(text[:start], ", "), strings.Trim(text[start:], ",() ")
}

// ParseRoles reads a list of roles as people type it.
func ParseRoles(text string) []string {
	return index.Distinct(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;/|", r)
	}))
}
