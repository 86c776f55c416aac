package harvest

import (
	"testing"

	"volno/curate"
	"volno/index"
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
