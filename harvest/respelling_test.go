package harvest

import (
	"strings"
	"testing"

	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
	"volno/people/peopletest"
)

func TestARespeltNameKeepsWhatCuratorsFoundOut(t *testing.T) {
	cases := map[string]struct{ before, now, want string }{
		"blocked, and given a death": {"Hart, Jan|1840-", "Hart, Jan|1840-1920", "CONTROLLED_BLOCKED 2"},
		"blocked, and given an id":   {"Malý, Petr", "Malý, Petr|1840-1920|jk09999999", "CONTROLLED_BLOCKED 2"},
		"blocked, but no author":     {"Hart, Jan|1840-", "Velký, Josef|1840-1920", "NONCONTROLLED_PUBLIC 1"},
		"dead, and respelt":          {"Horák, Jan|1850-", "Horak, Jan Josef|1850-", "NONCONTROLLED_PRIVATE 2"},
		"dead, as the record says":   {"Horák, Jan|1850-", "Horák, Jan|1850-1961", "NONCONTROLLED_PRIVATE 1"},
		"only respelt":               {"Starý, Jan|1840-", "Starý, Jan|1840-1920", "NONCONTROLLED_PUBLIC 1"},
	}
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", largePages)
		for pid, c := range cases {
			library.Put(bookBy(pid, c.before))
		}
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: "hartjan1840", Blocked: new(true)},
			curate.PersonEdit{ID: "malypetr", Blocked: new(true)},
			curate.PersonEdit{ID: "horakjan1850", Death: new(1961)})
		for pid, c := range cases {
			library.Put(justEdited(bookBy(pid, c.now)))
		}
		r.harvest()
		r.update()
		for pid, c := range cases {
			r.want(pid, c.want, r.title(pid).State, len(r.title(pid).Inputs().Credits))
		}

		r.editPeople(curate.PersonEdit{ID: "hartjan1840", Blocked: new(false)})
		r.want("unblocked", string(index.NoncontrolledPublic), r.title("blocked, and given a death").State)
	})
}

// withNamePart adds to the name of a book's author something that KAPP leaves out of their id.
func withNamePart(item standin.Item, part string) standin.Item {
	item.MODS = strings.Replace(item.MODS, "</name>", part+"</name>", 1)
	return item
}

func TestARespeltNameKeepsWhatWasEnteredUnderKAPPsID(t *testing.T) {
	const junior = `<namePart type="termsOfAddress">ml.</namePart>`
	onEachStore(t, func(t *testing.T, r *rig) {
		indextest.PutPeople(t, r.Index,
			&index.Person{ID: "horakjan1850", Full: "Horák, Jan", DeathYear: 1961, ModifiedBy: []string{"petr"}})
		library := r.library("mzk", nil, withNamePart(bookBy("1", "Horák, Jan|1850-"), junior))
		r.harvest()
		r.want("at first", "2032", r.title("1").ReleaseYear)
		library.Put(justEdited(bookBy("1", "Horák, Jan Josef|1850-")))
		r.harvest()
		r.update()
		r.want("respelt", "2032 NONCONTROLLED_PRIVATE", r.title("1").ReleaseYear, r.title("1").State)
	})
}

func TestAnOldRecordDoesNotHideWhatTheCatalogueNowSays(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		indextest.PutPeople(t, r.Index,
			&index.Person{ID: "horakjan", Full: "Horák, Jan", DeathYear: 1930, ModifiedBy: []string{"petr"}})
		library := r.library("mzk", nil, bookBy("1", "Horák, Jan"))
		r.harvest()
		const dated = "<displayForm>Horák, Jan, 1880-</displayForm>"
		library.Put(justEdited(withNamePart(bookBy("1", "Horák, Jan"), dated)))
		r.harvest()
		r.update()
		title := r.title("1")
		r.want("born in 1880", "2051 false", title.ReleaseYear, title.IsPublic())
	})
}

func TestARespeltNameKeepsADeathThatALinkOrAMergeGaveIt(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Authority = authoritytest.Load(t, r.Home, peopletest.Persons...)
		library := r.library("mzk", largePages, bookBy("linked", "Virt, Zdenko|činný 1900"),
			bookBy("merged", "Horák, Jan|1850-"), bookBy("other", "Horák, Johann|1850-1961"))
		r.harvest()
		r.editPeople(curate.PersonEdit{ID: "virtzdenkocinny1900", Link: peopletest.Wirth.ID},
			curate.PersonEdit{ID: "horakjan1850", MergeInto: "horakjohann18501961"})
		library.Put(justEdited(bookBy("linked", "Virt, Z.|činný 1900")))
		library.Put(justEdited(bookBy("merged", "Horák, Jan Josef|1850-")))
		r.harvest()
		r.update()
		for _, pid := range []string{"linked", "merged"} {
			r.want(pid, "2032 NONCONTROLLED_PRIVATE", r.title(pid).ReleaseYear, r.title(pid).State)
		}
	})
}
