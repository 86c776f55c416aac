package harvest

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"volno/authority"
	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/kramerius/standin"
	"volno/people"
	"volno/people/peopletest"
	"volno/workflow"
)

// life is the truth about someone. The authority file has two records of them, and neither has the death.
type life struct {
	// spellings are all alike: a name that is respelt beyond recognition is another person's.
	spellings    []string
	birth, death int
	ids          []string
}

var lives = []*life{
	{[]string{"Hartman, Jan", "Hartman, Jan Josef", "Hartman, J."}, 1850, 1961, []string{"jk01000011", "jk01000012"}},
	{[]string{"Malý, Petr", "Malý, Petr Pavel", "Malý, P."}, 1855, 1940, []string{"jk01000021", "jk01000022"}},
	{[]string{"Veselá, Lada", "Veselá, Lada Eva", "Veselá, L."}, 1852, 1935, []string{"jk01000031", "jk01000032"}},
}

func (l *life) hasID(id string) bool {
	family, _, _ := strings.Cut(l.spellings[0], ",")
	return slices.Contains(l.ids, id) || strings.HasPrefix(id, peopletest.Contributors(family)[0].ID)
}

// naming is how a library's record gives someone.
type naming struct{ name, dates, id, role string }

func (n naming) String() string   { return strings.Join([]string{n.name, n.dates, n.id, n.role}, "|") }
func (n naming) personID() string { return peopletest.Contributors(n.String())[0].ID }
func (n naming) counts() bool     { return n.role == "aut" }

type record map[*life]naming

type modelTitle struct {
	pid, issued string
	// records are all that the library has had, and the last is today's.
	records []record
	// listed is the bibliography's.
	listed record
	// despite are the ids that it showed as blocked when a curator opened it.
	despite []string
}

func (m *modelTitle) record() record { return m.records[len(m.records)-1] }

func (m *modelTitle) names(l *life) bool  { return m.record()[l].name != "" || m.listed[l].name != "" }
func (m *modelTitle) counts(l *life) bool { return m.record()[l].counts() || m.listed[l].counts() }

// agrees is false for someone whom a title may name twice, with rights under only one of their records.
func (m *modelTitle) agrees(l *life) bool {
	return m.record()[l].role == "" || m.listed[l].role == "" || m.record()[l].role == m.listed[l].role
}

// finding is a death or a block that a curator entered in a record. It binds the titles that have named it since.
type finding struct {
	of      *life
	id      string
	isBlock bool
	binds   map[*modelTitle]bool
}

// world is a library, its curators and the authority file, beside what the test knows to be true.
type world struct {
	*rig
	rt       *rapid.T
	shelf    *standin.Library
	titles   []*modelTitle
	findings []*finding
	merged   map[*life]bool
	// last is the curator's latest action, and forget takes it out of the model.
	last   string
	forget func()
}

// The defaults make a short run that is always the same. For a search, try -rapid.seed=0 -rapid.checks=1000.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.steps": "20"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

func TestNoRecataloguingOpensWhatCuratorsFoundProtected(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := &world{rig: newRig(t, indextest.SQLite(t)), rt: rt, merged: map[*life]bool{}}
		w.shelf = w.library("mzk", largePages)
		w.Authority = authoritytest.Open(t, w.Home)
		for i, issued := range []string{"1900", "1900", "1930"} { // the last opens only on a confirmation
			l := w.someone()
			w.titles = append(w.titles, &modelTitle{pid: fmt.Sprint(i), issued: issued, listed: record{}})
			w.catalogue(w.titles[i], record{l: w.naming(l)})
		}
		w.harvest()
		steps := []func(){
			w.rename, w.rename, w.rename, w.rename, w.add, w.addInKAPP, w.drop, w.goBack,
			w.loadAuthority, w.loadBibliography, w.loadBibliography, w.loadBibliography,
			w.setDeath, w.setDeath, w.confirm, w.link, w.merge, w.block, w.block, w.unblock, w.decide, w.decide, w.undo,
			w.check,
		}
		rt.Repeat(map[string]func(*rapid.T){"step": func(*rapid.T) {
			pick(w, steps...)()
			w.bind()
		}})
		w.check()
		w.harvest() // of what only KAPP has seen
		w.check()
		w.wantNoWrite("a second harvest", w.harvestAgain)
	})
}

func pick[T any](w *world, from ...T) T {
	return from[rapid.IntRange(0, len(from)-1).Draw(w.rt, "pick")]
}

func (w *world) someone() *life { return pick(w, lives...) }

func (w *world) naming(l *life) naming {
	born := fmt.Sprint(l.birth, "-")
	return naming{
		pick(w, l.spellings...), pick(w, born, "", born, "", fmt.Sprint(born, l.death)),
		pick(w, "", "", l.ids[0], l.ids[1]), pick(w, "aut", "aut", "aut", "aut", "prt"),
	}
}

// named picks a title and one of its people.
func (w *world) named() (*modelTitle, *life) {
	m := pick(w, w.titles...)
	return m, pick(w, slices.DeleteFunc(slices.Clone(lives), func(l *life) bool { return m.record()[l].name == "" })...)
}

func (w *world) catalogue(m *modelTitle, now record) {
	var names []string
	for _, l := range lives {
		if n, found := now[l]; found {
			names = append(names, n.String())
		}
	}
	w.rt.Logf("> title %s of %s names %q", m.pid, m.issued, names)
	m.records = append(m.records, now)
	item := book(m.pid, "")
	item.MODS = strings.Replace(peopletest.MODS(m.issued, names...),
		"</mods>", `<identifier type="ccnb">cnb`+m.pid+"</identifier></mods>", 1)
	w.shelf.Put(justEdited(item))
}

func (w *world) recatalogue(m *modelTitle, change func(record)) {
	now := maps.Clone(m.record())
	if change(now); len(now) > 0 {
		w.catalogue(m, now)
		w.harvest()
	}
}

func (w *world) harvestAgain() {
	for _, m := range w.titles {
		w.catalogue(m, m.record())
	}
	w.harvest()
}

func (w *world) rename() {
	m, l := w.named()
	w.recatalogue(m, func(r record) { r[l] = w.naming(l) })
}

func (w *world) add() {
	l := w.someone()
	w.recatalogue(pick(w, w.titles...), func(r record) { r[l] = w.naming(l) })
}

// addInKAPP is its harvester, which only adds names, and leaves no entry in the history.
func (w *world) addInKAPP() {
	m, l := pick(w, w.titles...), w.someone()
	if m.names(l) {
		return
	}
	now := maps.Clone(m.record())
	now[l] = w.naming(l)
	w.catalogue(m, now)
	w.rt.Log("> KAPP harvests that")
	t := w.title(m.pid)
	t.Catalogued = append(t.Catalogued, peopletest.Contributors(now[l].String())...)
	t.RefreshAuthorSearch()
	indextest.Put(w.t, w.Index, t)
}

func (w *world) drop() {
	m, l := w.named()
	w.recatalogue(m, func(r record) { delete(r, l) })
}

func (w *world) goBack() {
	m := pick(w, w.titles...)
	w.catalogue(m, pick(w, m.records...))
	w.harvest()
}

func (w *world) loadAuthority() {
	if l := w.someone(); pick(w, false, true) {
		w.merged[l] = true
	}
	var persons []authoritytest.Person
	for _, l := range lives {
		for i, id := range l.ids {
			person := authoritytest.Person{ID: id, Name: l.spellings[i], Dates: fmt.Sprint(l.birth, "-")}
			if i > 0 && w.merged[l] {
				person.MergedInto = l.ids[0]
				w.rt.Logf("> the file merges %s", id)
			}
			persons = append(persons, person)
		}
	}
	w.rt.Log("> the authority file is loaded")
	authoritytest.Load(w.t, w.Home, persons...)
}

// loadBibliography adds someone to a book, gives them otherwise, or drops them.
func (w *world) loadBibliography() {
	changed, l := pick(w, w.titles...), w.someone()
	if changed.listed[l] = w.naming(l); pick(w, false, false, false, true) {
		delete(changed.listed, l)
	}
	w.rt.Logf("> the bibliography has %q for %s in title %s", changed.listed[l], l.spellings[0], changed.pid)
	var books []authoritytest.Book
	for _, m := range w.titles {
		book := authoritytest.Book{CCNB: "cnb" + m.pid}
		for _, l := range lives {
			if n, found := m.listed[l]; found {
				book.Credits = append(book.Credits,
					authority.Credit{Name: n.name, Dates: n.dates, ID: n.id, Roles: []string{n.role}})
			}
		}
		books = append(books, book)
	}
	other := authoritytest.Book{CCNB: "cnb9", Credits: []authority.Credit{{Name: "Jiný, Josef"}}} // none may be empty
	authoritytest.Load(w.t, w.Home, append(books, other)...)
}

// act makes a change as a curator, and reports whether it was accepted.
func (w *world) act(change func(*curate.Service, index.Action) error) bool {
	service := curate.New(w.updater())
	action := service.Begin(index.SourceConsole, "jana")
	err := change(service, action)
	if errors.Is(err, curate.ErrRefused) || errors.Is(err, curate.ErrNoAction) {
		w.rt.Log("> refused")
		return false
	} else if err != nil {
		w.rt.Fatal(err)
	}
	found := slices.Clone(w.findings)
	despite := map[*modelTitle][]string{}
	for _, m := range w.titles {
		despite[m] = slices.Clone(m.despite)
	}
	w.last = action.ID
	w.forget = func() {
		w.findings = slices.DeleteFunc(w.findings, func(f *finding) bool { return !slices.Contains(found, f) })
		for m, before := range despite {
			m.despite = before
		}
	}
	return true
}

func (w *world) editPerson(what string, edit curate.PersonEdit) bool {
	w.rt.Logf("> %s %s %s", what, edit.ID, edit.Link+edit.MergeInto)
	return w.act(func(s *curate.Service, action index.Action) error {
		_, err := s.EditPeople(w.t.Context(), action, []curate.PersonEdit{edit})
		return err
	})
}

// someRecord picks a person, and the id that a title has for them.
func (w *world) someRecord() (*life, string) {
	id := pick(w, w.title(pick(w, w.titles...).pid).Inputs().Credits...).PersonID
	return lives[slices.IndexFunc(lives, func(l *life) bool { return l.hasID(id) })], id
}

// shown returns the ids that a title has for someone. A link replaces the library's, and an old record adds to it.
func (w *world) shown(m *modelTitle, l *life) (ids []string) {
	for _, c := range w.title(m.pid).Inputs().Credits {
		if l.hasID(c.PersonID) {
			ids = append(ids, c.PersonID)
		}
	}
	return ids
}

func (w *world) find(l *life, id string, isBlock bool) {
	w.findings = append(w.findings, &finding{l, id, isBlock, map[*modelTitle]bool{}})
}

func (w *world) setDeath() {
	if l, id := w.someRecord(); w.editPerson("set the death of", curate.PersonEdit{ID: id, Death: &l.death}) {
		w.find(l, id, false)
	}
}

func (w *world) confirm() {
	l, id := w.someRecord()
	if w.editPerson("confirm", curate.PersonEdit{ID: id, Death: &l.death, Confirm: true}) {
		w.find(l, id, false)
	}
}

func (w *world) link() {
	l, id := w.someRecord()
	if w.editPerson("link", curate.PersonEdit{ID: id, Link: pick(w, l.ids...)}) && slices.Contains(l.ids, id) {
		// To replace an authority id is to say that it was someone else's, and so was that death.
		w.findings = slices.DeleteFunc(w.findings, func(f *finding) bool { return !f.isBlock && f.id == id })
	}
}

func (w *world) merge() {
	l, id := w.someRecord()
	ids := []string{id, w.naming(l).personID()}
	i := pick(w, 0, 1)
	w.editPerson("merge", curate.PersonEdit{ID: ids[i], MergeInto: ids[1-i]})
}

func (w *world) block() {
	l, id := w.someRecord()
	if !w.editPerson("block", curate.PersonEdit{ID: id, Blocked: new(true)}) {
		return
	}
	w.find(l, id, true)
	for _, m := range w.titles {
		if m.counts(l) && slices.Contains(w.shown(m, l), id) {
			m.despite = index.Without(m.despite, id)
		}
	}
}

func (w *world) unblock() {
	if l, id := w.someRecord(); w.editPerson("unblock", curate.PersonEdit{ID: id, Blocked: new(false)}) {
		w.findings = slices.DeleteFunc(w.findings, func(f *finding) bool { return f.isBlock && f.of == l })
	}
}

func (w *world) decide() {
	m := pick(w, w.titles...)
	state := pick(w, index.ControlledPublic, index.ControlledPublic, index.ControlledPrivate, index.ControlledBlocked,
		curate.Automatic)
	w.rt.Logf("> decide %s as %s", m.pid, state)
	before := w.title(m.pid)
	w.act(func(s *curate.Service, action index.Action) error {
		results, err := s.Edit(w.t.Context(), action, []curate.Edit{{PID: m.pid, State: state}})
		return errors.Join(err, s.OutcomeOf(action, results).Err())
	})
	if state != index.ControlledPublic {
		m.despite = nil
	} else if slices.Contains(before.Labels, workflow.BlockLabel) {
		m.despite = slices.Concat(m.despite, w.Rules.Standing(before).Blocked)
	}
}

func (w *world) undo() {
	if w.last == "" {
		return
	}
	w.rt.Log("> undo")
	w.forget()
	w.act(func(s *curate.Service, action index.Action) error {
		_, err := s.Undo(w.t.Context(), action, w.last, "")
		return err
	})
	w.last = ""
}

// bind lets a finding follow its person through a title's records, for as long as those name them.
func (w *world) bind() {
	for _, f := range w.findings {
		for _, m := range w.titles {
			f.binds[m] = m.names(f.of) && (f.binds[m] || slices.Contains(w.shown(m, f.of), f.id))
		}
	}
}

func (w *world) check() {
	w.rt.Log("> full update")
	w.update()
	w.wantNoWrite("a second update", w.update)
	for _, m := range w.titles {
		if t := w.title(m.pid); t.IsPublic() {
			if fault := w.whyClosed(m, t); fault != "" {
				w.rt.Fatalf("title %s is %s, though %s\n%v", m.pid, t.State, fault, t.Inputs().Credits)
			}
		}
	}
}

// whyClosed says why a title must not be public, if so. A curator who opens one answers for its years.
func (w *world) whyClosed(m *modelTitle, t *index.Title) string {
	isAutomatic := workflow.IsAutomatic(t.State)
	for _, f := range w.findings {
		switch {
		case !f.binds[m] || !m.counts(f.of) || !m.agrees(f.of):
		case f.isBlock && (isAutomatic || !slices.ContainsFunc(m.despite, f.of.hasID)):
			return f.id + " is blocked"
		case !f.isBlock && isAutomatic && f.of.death+w.Rules.AuthorDeadEnoughYear >= w.Now().Year():
			return f.id + " died too late"
		}
	}
	persons := people.Directory{Index: w.Index}.Batch(w.t.Context())
	for _, l := range lives {
		isDead := func(c index.Credit) bool {
			return l.hasID(c.PersonID) && w.Rules.Life(&c, 0, persons.Facts).Death.Year != 0
		}
		if isAutomatic && t.DeathYear != 0 && m.counts(l) && !slices.ContainsFunc(t.Inputs().Credits, isDead) {
			return "its confirmation does not cover " + l.spellings[0]
		}
	}
	return ""
}

func (w *world) wantNoWrite(what string, run func()) {
	versions := func() map[string]int64 {
		found := map[string]int64{}
		for _, t := range indextest.All(w.t, w.Index) {
			found[t.PID] = t.Version
		}
		err := w.Index.People().All(w.t.Context(), index.Each(func(p *index.Person) error {
			found[p.ID] = p.Version
			return nil
		}))
		if err != nil {
			w.rt.Fatal(err)
		}
		return found
	}
	before := versions()
	run()
	if diff := cmp.Diff(before, versions()); diff != "" {
		w.rt.Fatalf("%s wrote:\n%s", what, diff)
	}
}
