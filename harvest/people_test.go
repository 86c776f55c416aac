package harvest

import (
	"fmt"
	"testing"

	"volno/authority"
	"volno/authority/authoritytest"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
	"volno/people/peopletest"
)

func bookBy(pid string, names ...string) standin.Item {
	item := book(pid, "")
	item.MODS = peopletest.MODS("1900", names...)
	return item
}

func TestFirstStateSeesPeople(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		authoritytest.Load(t, r.Home, peopletest.Persons...)
		r.Authority = authoritytest.Load(t, r.Home, authoritytest.Book{CCNB: "cnb1", Credits: []authority.Credit{
			{Name: "Wirth, Zdeněk", ID: peopletest.Wirth.ID},
		}})
		indextest.PutPeople(t, r.Index, &index.Person{ID: "hartjan", DeathYear: 1970},
			&index.Person{ID: peopletest.Capek.ID, BlockedBy: "jana"})
		listed := book("listed", "")
		listed.MODS = standin.Record{Issued: "1900", CCNB: "cnb1"}.MODS()
		r.library("mzk", nil, bookBy("namesake", "Wirth, Z."), bookBy("record", "Hart, Jan"), listed,
			bookBy("blocked", "Čapek, Karel|1890-"), bookBy("free", "Novák, Jan"))
		r.harvest()
		for pid, want := range map[string]string{
			"namesake": "TO_CONTROL 2032 importer", "record": "TO_CONTROL 2041 importer",
			"listed": "NONCONTROLLED_PRIVATE 2032 importer", "blocked": "CONTROLLED_BLOCKED 2010 jana",
			"free": "NONCONTROLLED_PUBLIC 2010 importer",
		} {
			title := r.title(pid)
			r.want(pid, want, title.State, title.ReleaseYear, title.StateUser)
		}
		found, err := r.Index.FindPeople(t.Context(), "wirth", 5)
		r.want("records of the name", "2 <nil>", len(found), err)
	})
}

func TestACorrectedRecordReachesItsPersonAndACuratorsEntry(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		library := r.library("mzk", nil, bookBy("a", "Wirth, Z.|1878-1991|"+peopletest.Wirth.ID, "Hart, Jan|1870-1916"))
		r.harvest()
		_, err := r.Index.ModifyTitles(t.Context(), indextest.Action(), []string{"a"}, func(t *index.Draft) error {
			t.Curate("hartjan18701916").Roles = []string{"trl"}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		library.Put(justEdited(bookBy("a", "Wirth, Z.|1878-1961|"+peopletest.Wirth.ID, "Hart, Jan|1870-1966")))
		r.harvest()
		credits := r.title("a").Inputs().Credits
		r.want("the curator's entry", "2 [trl] 1966 false",
			len(credits), credits[0].Roles, credits[0].DeathYear, credits[0].DeathByCurator)
		records, err := r.Index.People().Get(t.Context(), []string{peopletest.Wirth.ID})
		r.want("the record", "1961 <nil>", records[peopletest.Wirth.ID].DeathYear, err)
	})
}

func TestARecordKeepsAYearUntilNoTitleGivesIt(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		id := peopletest.Wirth.ID
		late, early, undated := "Wirth, Z.|1878-1991|"+id, "Wirth, Z.|1878-1931|"+id, "Wirth, Z.||"+id
		library := r.library("mzk", nil, bookBy("a", late), bookBy("b", late), bookBy("c", late), bookBy("d", undated))
		for _, step := range []struct {
			edits map[string]string
			death string
		}{
			{nil, "1991"},
			{map[string]string{"a": undated}, "1991"},
			{map[string]string{"b": early, "c": "Wirth, Zdeněk|1878-1991|" + id}, "1991"},
			{map[string]string{"c": undated}, "1931"},
		} {
			for pid, author := range step.edits {
				library.Put(justEdited(bookBy(pid, author)))
			}
			r.harvest()
			records, err := r.Index.People().Get(t.Context(), []string{id})
			r.want(fmt.Sprint("the death after ", step.edits), step.death+" <nil>", records[id].DeathYear, err)
		}
	})
}
