package console_test

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"volno/account"
	"volno/authority/authoritytest"
	"volno/curate"
	"volno/index"
	"volno/index/indextest"
	"volno/updater"
	"volno/workflow"
)

const translation = `<mods><titleInfo><title>Bouře</title></titleInfo>` +
	`<note type="statement of responsibility">z ruštiny přeloženo</note></mods>`

// stockPeople gives the site an authority file, and titles by a bare name, by two namesakes and by a person with an id.
func (s *site) stockPeople() {
	s.updater.Authority = authoritytest.Load(s.t, s.t.TempDir(),
		authoritytest.Person{ID: "jk01", Name: "Toman, Karel", Dates: "1877-1946", Note: "Básník " + markup},
		authoritytest.Person{ID: "jk02", Name: "Novák, Jan", Dates: "1850-1920", Occupations: []string{"učitelé"}},
		authoritytest.Person{ID: "jk03", Name: "Novák, Jan", Dates: "1890-1990", Occupations: []string{"lékaři"}},
		authoritytest.Person{ID: "jk04", Name: "Němcová, Božena", Dates: "1820-1862"})
	s.connect()
	toman := index.Contributor{ID: "tomankarel", Full: "Toman, Karel", Roles: []string{"aut"}}
	novak := index.Contributor{ID: "novakjan", Full: "Novák, Jan"}
	nemcova := index.Contributor{ID: "jk04", AuthorityID: "jk04", Full: "Němcová, Božena", BirthYear: 1820}
	bare := index.Contributor{ID: "nemcovabozena", Full: "Němcová, Božena"}
	var records []*index.Record
	add := func(pid, title string, age int, by index.Contributor) *index.Record {
		record := &index.Record{Title: index.Title{
			PID: pid, RootPID: pid, Title: title, RootTitle: title, IssuedYear: s.Now().Year() - age,
			Libraries: []string{"mzk"}, Catalogued: []index.Contributor{by},
		}}
		record.RefreshAuthorSearch()
		records = append(records, record)
		_, err := s.updater.Index.AddPeople(s.t.Context(), []*index.Person{by.Person()})
		must(s.t, err)
		return record
	}
	for i := range 40 {
		add(fmt.Sprint("toman", i), fmt.Sprint("Verše ", i), 90, toman)
	}
	add("hinted", "Bouře", 90, toman).MODS = translation
	add("novak1", "Počty", 100, novak)
	add("novak2", "Chirurgie", 70, novak)
	add("babicka", "Babička", 170, nemcova)
	add("bara", "Divá Bára", 170, bare)
	indextest.PutRecords(s.t, s.updater.Index, records...)
	s.update()
}

func (s *site) wantStates(want map[string]index.State) {
	s.t.Helper()
	for pid, state := range want {
		if got := indextest.Get(s.t, s.updater.Index, pid).State; got != state {
			s.t.Errorf("%s is %s, want %s", pid, got, state)
		}
	}
}

func TestAPersonWithFortyBooksIsOneConfirmation(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		queue := v.get("/console/queue?by=person").
			shows(200, "Toman, Karel", ">41<", "Confirm a death in 1946", "Novák, Jan", "Needs research")
		toman := v.get(queue.link(`td class="main"><a HREF`)).
			shows(200, "Who is this?", "1877-1946", "Básník &lt;img", "Bouře", "no translator is listed")

		// It asks nothing more, since the page said which titles open, and it leads on to the next person.
		novak := toman.form("confirm").submit().shows(200, "Opened: 40", `class="work">Novák, Jan`, "lékaři", "učitelé")
		s.wantStates(map[string]index.State{"toman39": index.NoncontrolledPublic, "hinted": index.ToControl})

		chosen := novak.form("confirm").ticking("pid", "novak1")
		chosen.submit().shows(200, "Left as they are: 1", "may be any of 2 people")
		chosen.submit("as", "jk02").shows(200, "This would open a title", "Počty").agree().shows(200, "Opened: 1")
		s.wantStates(map[string]index.State{"novak1": index.NoncontrolledPublic, "novak2": index.ToControl})
		v.save("/console/person?id=novakjan", "confirm", "died", strconv.Itoa(s.Now().Year()-71)).
			shows(200, "Opened: 1")
		s.wantStates(map[string]index.State{"novak2": index.NoncontrolledPublic})

		v.get("/console/person?id=nobody").shows(404, "Nobody has this id")
	})
}

func TestAComplaintIsOneSearchAndOneConfirmation(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		found := v.get("/console/people?q=nemcova").shows(200, "Němcová, Božena", "In the authority file", "1820-1862")
		asked := v.get(found.link(`class="button" HREF>Close all`)).shows(200, "Titles: 1, and open now: 1")
		blocked := asked.form("block").submit("why", "the heirs").shows(200, "Closed: 2", "Blocked by curator")
		s.wantStates(map[string]index.State{"babicka": index.ControlledBlocked, "bara": index.ControlledBlocked})
		v.get("/console/reports/statement?person=jk04").shows(200, "Babička", "someone who counts is blocked")

		undo := blocked.form("undo").submit("action", regexp.MustCompile(`name="action" value="([^"]+)`).
			FindStringSubmatch(blocked.html)[1])
		undo.shows(200, "This would open titles to the public: 2").agree()
		s.wantStates(map[string]index.State{"babicka": index.NoncontrolledPublic, "bara": index.NoncontrolledPublic})
	})
}

func TestCorrectingAPerson(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		const nemcova = "/console/person?id=jk04"
		stale := v.get(nemcova).shows(200, "died 1862 (the authority file)").form("years")
		stale.submit("death", "1825").shows(400, "born in 1820 cannot have died in 1825", `value="1825"`)
		stale.submit("birth", "1900", "death", "1980").shows(200, "Closed: 2", "died 1980 (a curator)")
		stale.submit("death", "1863").shows(409, "Someone else changed this", `value="1900"`, `value="1863"`, "“1980”")
		v.save(nemcova, "years", "birth", "", "death", "").shows(200, "Opened: 2")

		v.save("/console/person?id=nemcovabozena", "merge", "into", "jk04").shows(200, "Titles: 2")
		v.get(nemcova).form("some").ticking("pid", "bara").submit("do", "split").agree().shows(200, "Titles: 1")
		v.save("/console/person?id=novakjan", "link", "link", "jk99").shows(400, "has no person with the id")
		v.save("/console/person?id=tomankarel", "link", "do", "refuse").shows(200, "Found not to be: jk01")
	})
}

func TestChangingATitlesContributors(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stockPeople()
	v := s.visitAs(account.Curator)
	const page = "/console/title?pid=babicka"
	v.get(page).shows(200, "http://reader.test/mzk/babicka", "https://aut.nkp.cz/jk04", "Born 1820")
	v.save(page, "add", "who", "Kašpar, Adolf, 1877-1990", "role", "ill").shows(200, "Closed: 1", "illustrator")
	v.save(page, "contributor0", "role", "prt").shows(200, "Opened: 1", "the role holds no rights")
	v.save(page, "contributor0", "role", "ill").shows(200, "Closed: 1")
	v.save(page, "contributor0", "do", "remove").shows(200, "Opened: 1", "a curator removed this person")
	v.save(page, "add", "who", "Nikdo", "link", "Wikipedia").shows(400, "is no id", `value="Nikdo"`)
	v.save("/console/title?pid=toman1", "contributor0", "do", "accept").shows(200, "is jk01 in the authority file")

	v.decide("babicka", "CONTROLLED_BLOCKED", "by mistake").shows(200, "Closed: 1")
	v.decide("babicka", "AUTOMATIC", "sorry").shows(200, "Opened: 1", "Opened by the rules").lacks("Hand it back")
}

func TestChangingManyTitles(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		bulk := v.get("/console/titles?q=verse").form("bulk")
		bulk.submit("death", "1946").shows(400, "Tick some titles", `value="1946"`)
		bulk.submit("scope", "all").shows(400, "Choose a state, or enter")
		bulk.submit("scope", "all", "addLabel", workflow.HeldLabel).shows(400, "by the rules")
		bulk.ticking("pid", "toman1", "toman2").submit("addLabel", "vzácné").agree().shows(200, "Titles changed: 2")
		v.get("/console/titles?label=vzácné").shows(200, "Found: 2<")

		asked := bulk.submit("scope", "all", "death", "1946").shows(200, "open titles to the public: 40")
		v.decide("toman0", "CONTROLLED_BLOCKED", "meanwhile")
		done := asked.agree().shows(200, "have changed since you were asked", "public: 39").agree().
			shows(200, "Opened: 39")

		changes := v.get(done.link(`HREF>Show the changes`)).shows(200, "Verše", "Opened", "curator", "– → 1946")
		v.save("/console/title?pid=toman1", "inputs", "note", "checked")
		action := changes.link(`class="time" HREF`)
		changes.form("undo").submit("action", action[strings.Index(action, "=")+1:]).
			shows(200, "closing: 38", "Left as they are: 1", "Curator changed it").agree()
		s.wantStates(map[string]index.State{"toman1": index.NoncontrolledPublic, "toman2": index.ToControl})

		v.get("/console/changes?kind=closed&user=curator").shows(200, "by undoing an action")
		v.get("/console/changes?user=nobody").shows(200, "No title has such a change")
		v.get("/console/changes?from=2027-02-01&to=2027-01-01").shows(400, "before the first")
		v.get(v.get("/console/changes").link(`HREF rel="next"`)).shows(200, "Previous page")
		v.get("/console/reports/work").shows(200, "All libraries", "curator", ">40<", ">1<", ">39<", ">38<", "mzk")
	})
}

func TestADecisionMadeSinceThePreviewIsNotOverwrittenUnasked(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stockPeople()
	v := s.visitAs(account.Curator)
	bulk := v.get("/console/titles?q=verse").form("bulk").ticking("pid", "toman1", "toman2")
	asked := bulk.submit("state", "CONTROLLED_PUBLIC", "reason", "all free")
	v.decide("toman1", "CONTROLLED_BLOCKED", "the heirs' letter")
	asked.agree().shows(200, "have changed since you were asked")
	s.wantStates(map[string]index.State{"toman1": index.ControlledBlocked})
}

// upload sends a table from the upload page.
func (v *visitor) upload(kind, content string) reply {
	return v.get("/console/upload").form("upload").with("kind", kind).upload("a.csv", content)
}

func TestUploads(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		v.upload("edits", "pid,last_year_death\ntoman1,soon\n").shows(400, "Nothing was saved", "Line 2")
		v.upload("edits", "").shows(400, "empty")
		asked := v.upload("edits", "pid,last_year_death\ntoman1,1946\n").
			shows(200, "This would open a title", "Rows read: 1")
		s.wantStates(map[string]index.State{"toman1": index.ToControl})
		asked.agree().shows(200, "Opened: 1", `id="undo"`)
		v.upload("people", "id;confirm\ntomankarel;ano\n").shows(200, "public: 39", "no translator").agree()
		v.upload("contracts", "filename,ccnb,license\na.pdf,cnb1,mzk_a\n").shows(200, "Contracts that would change: 1").
			agree().shows(200, `id="undo"`)

		thief := asked.forms()[1]
		thief.visitor = s.visitAs(account.Admin)
		thief.submit().shows(400, "Choose the file again")
	})
}

func TestCzechDownloadsCanBeImportedAgain(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stockPeople()
	v := s.visitAs(account.Curator)
	v.language = "cs"
	table := v.get("/console/titles.csv?q=pocty").shows(200, "Úmrtí posledního autora", "čeká na kurátora").
		lacks("TO_CONTROL", "last_year_death", "presumed").html
	v.upload("edits", "pid;Úmrtí posledního autora\ntoman1;brzy\n").shows(400, "Řádek 2", "není čtyřmístný rok")
	v.upload("edits", table).agree().shows(200, "Nebylo co měnit")
	v.upload("edits", strings.Replace(table, "čeká na kurátora", "Zveřejněno kurátorem", 1)).agree()
	s.wantStates(map[string]index.State{"novak1": index.ControlledPublic})

	queue := v.get("/console/queue.csv?by=person&group=confirm").shows(200, "Vyřídí titulů", "tomankarel").html
	v.upload("people", filledIn(t, queue, "tomankarel", "Potvrdit", "ano")).agree().shows(200, "Zveřejněno: 40")
	for _, name := range []string{"queue", "forecast", "changes", "reports/work", "reports/public-domain"} {
		v.get("/console/"+name+".csv").shows(200).lacks("_", "needs ", "presumed", "console")
	}
}

// filledIn returns a downloaded table with some cells of one row set, each named by its heading.
func filledIn(t *testing.T, table, key string, headingsAndCells ...string) string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(table, "\uFEFF"))).ReadAll()
	must(t, err)
	row := slices.IndexFunc(rows, func(row []string) bool { return row[0] == key })
	for pair := range slices.Chunk(headingsAndCells, 2) {
		column := slices.Index(rows[0], pair[0])
		if row < 0 || column < 0 {
			t.Fatalf("no cell for %s under %s:\n%s", key, pair[0], table)
		}
		rows[row][column] = pair[1]
	}
	var text strings.Builder
	must(t, csv.NewWriter(&text).WriteAll(rows))
	return text.String()
}

func TestTheQueueIsFilledInAndSentBack(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		s.stockPeople()
		v := s.visitAs(account.Curator)
		titles := v.get("/console/queue.csv").html
		people := v.get("/console/queue.csv?by=person").html
		v.upload("edits", people).shows(400, "No header", "one of people by id")
		v.upload("edits", v.get("/console/forecast.csv").html).
			shows(400, "needs one of the columns").lacks("unknown column")

		v.upload("edits", filledIn(t, titles, "toman1", "last_year_death", "1990")).lacks("not one that is").agree()
		v.upload("edits", filledIn(t, titles, "toman1", "last_year_death", "1946")).shows(400, "curator set it to 1990")
		s.wantStates(map[string]index.State{"toman1": index.NoncontrolledPrivate})

		// A correction in a column that is only for reading must not be passed over.
		v.upload("people", filledIn(t, people, "tomankarel", "likely_death", "1990", "confirm", "yes")).
			shows(400, "put the year into year_death")
		v.upload("edits", filledIn(t, titles, "toman2", "date_issued_year", "1999")).
			shows(200, "1999", "date_issued_year_kapp")

		died := strconv.Itoa(s.Now().Year() - 71)
		v.upload("people", filledIn(t, people, "novakjan", "year_death", died, "confirm", "yes")).agree()
		s.wantStates(map[string]index.State{"novak1": index.NoncontrolledPublic, "novak2": index.NoncontrolledPublic})
		v.upload("people", filledIn(t, people, "novakjan", "year_death", "1940")).shows(400, "since the export")
	})
}

func TestADeathSavedForANameCanBeConfirmed(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stockPeople()
	died := strconv.Itoa(s.Now().Year() - 71)
	saved := s.visitAs(account.Curator).save("/console/person?id=novakjan", "years", "death", died).
		shows(200, `value="novakjan"`, "Someone else, who died in "+died).lacks("on every title")
	saved.form("confirm").submit("as", "novakjan").agree()
	s.wantStates(map[string]index.State{"novak1": index.NoncontrolledPublic, "novak2": index.NoncontrolledPublic})
}

func TestHeldOpeningsNeedAnAdmin(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stockPeople()
	s.updater.Rules.PublicYear = 80
	s.updater.MaxEarlyOpenings = 10
	if _, err := s.updater.FullUpdate(t.Context(), updater.FullOptions{}); err == nil {
		t.Fatal("the update opened them")
	}
	curator := s.visitAs(account.Curator)
	curator.get("/console/held").shows(200, "Found: 41<", "An admin can approve", "Its release year was")
	curator.post("/console/held", nil).shows(403)
	s.visitAs(account.Admin).get("/console/held").form("approve").submit().shows(200, "public: 41").
		agree().shows(200, "Opened: 41", "No opening is held")
}

func TestPublicDomainDay(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	lada := index.Contributor{ID: "lada", Full: "Lada, Josef", DeathYear: s.Now().Year() - 70}
	_, err := s.updater.Index.AddPeople(t.Context(), []*index.Person{lada.Person()})
	must(t, err)
	by := []index.Contributor{lada}
	indextest.Put(t, s.updater.Index,
		&index.Title{PID: "a", Title: "Mikeš", IssuedYear: 1934, DeathYear: lada.DeathYear, Catalogued: by},
		&index.Title{PID: "b", Title: "Bubáci", IssuedYear: s.Now().Year() - 80, Catalogued: by},
		&index.Title{PID: "c", Title: "Kalendář", IssuedYear: s.Now().Year() - 109})
	s.update()
	v := s.visitAs(account.Viewer)
	v.get("/console/reports/public-domain").
		shows(200, "Lada, Josef", "Mikeš", "confirms the death: 1", "Titles that name nobody", "Kalendář")
	v.get("/console/reports/public-domain.csv").shows(200, "Lada", "Mikeš", "Kalendář", "Lada")
	v.get("/console/reports/statement?pid=a").
		shows(200, "Copyright statement: Mikeš", "may not open before", "no legal advice")
}

func TestAFormThatIsSentTwiceActsOnce(t *testing.T) {
	s := newSite(t, indextest.SQLite(t))
	s.stock()
	v := s.visitAs(account.Admin)
	twice := func(f filled) {
		var clicks sync.WaitGroup
		for range 2 {
			clicks.Go(func() { f.submit().shows(200).lacks("Someone else") })
		}
		clicks.Wait()
		f.submit().shows(200).lacks("Someone else")
	}
	twice(v.get("/console/title?pid=uuid:next").form("inputs").with("note", "once"))
	twice(v.get("/console/tasks").form("tasks").with("title", "Renew", "repeat", "y"))
	tasks, err := s.Tasks.List(t.Context(), "")
	if err != nil || len(tasks) != 1 {
		t.Errorf("the tasks are %v, %v", tasks, err)
	}
	for _, path := range []string{"/", "/console/titles", "/console/title?pid=uuid:confirm", "/console/jobs",
		"/console/tasks"} {
		for _, f := range v.get(path).forms() {
			if !f.values.Has("once") && f.action != "/console/preferences" {
				t.Errorf("%s: the form for %s can act twice", path, f.action)
			}
		}
	}
}

func TestNextInTheQueueMeetsEachTitleOnceWhileTheyMove(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		var titles []*index.Title
		for i := range 6 {
			titles = append(titles, &index.Title{
				PID: fmt.Sprint("t", i), IssuedYear: s.Now().Year() - 100 + i,
				Catalogued: []index.Contributor{{ID: fmt.Sprint(i), BirthYear: 1850}},
			})
		}
		indextest.Put(t, ix, titles...)
		s.update()
		v := s.visitAs(account.Curator)
		page := v.get(v.get("/console/queue").link(`td class="main"><a HREF`))
		var met []string
		for strings.HasPrefix(page.path, "/console/title?") {
			address, _ := url.Parse(page.path)
			if met = append(met, address.Query().Get("pid")); len(met) == 2 {
				// One moves up to be confirmed, and one that was met moves to the end.
				_, err := s.services.Curate.Edit(t.Context(), s.services.Curate.Begin(index.SourceConsole, "eva"),
					[]curate.Edit{
						{PID: "t4", Contributors: []curate.ContributorEdit{{Who: "4", Death: new(1930)}}},
						{PID: "t0", CorrectedYear: new(s.Now().Year() - 60)},
					})
				must(t, err)
			}
			page = v.get(page.link(`id="next" HREF`))
		}
		if page.shows(200, "That was the last one"); strings.Join(met, " ") != "t0 t1 t4 t2 t3 t5" {
			t.Errorf("met %v", met)
		}
	})
}

func TestSearchingAsPeopleType(t *testing.T) {
	const pid = "uuid:5d279cf0-0595-11e3-9923-005056827e52"
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		indextest.Put(t, ix,
			&index.Title{PID: pid, Title: "Válka s mloky", IssuedYear: 1936, AuthorNames: []string{"Čapek, Karel"},
				Identifiers: map[string][]string{"isbn": {"80-7203-123-X (váz.)"}}},
			&index.Title{PID: "uuid:rur", Title: "R.U.R.", IssuedYear: 1920, AuthorNames: []string{"Čapek, Karel"}},
			&index.Title{PID: "uuid:spaced", Title: "T. G. M. a jeho doba"})
		v := newSite(t, ix).visitAs(account.Viewer)
		for typed, title := range map[string]string{
			"ISBN 80-7203-123-X": "Válka", "isbn: 80-7203-123-x": "Válka", strings.ToUpper(pid): "Válka",
			"https://www.digitalniknihovna.cz/mzk/view/" + pid + "?page=uuid:00000000-0000-0000-0000-000000000000": "Válka",
			"https://kramerius.test/search/i.jsp?pid=" + url.QueryEscape(pid):                                      "Válka",
			"capek 1936": "Válka", "RUR": "R.U.R.", "r.u.r.": "R.U.R.", "TGM": "T. G. M.",
		} {
			v.get("/console/titles?q="+url.QueryEscape(typed)).shows(200, "Found: 1<", title)
		}
	})
}

func TestAPeriodicalListsItsVolumesInOrder(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		titles := []*index.Title{{PID: "lumir", RootPID: "lumir", Title: "Lumír", Model: index.Periodical,
			IssuedYear: 1873}}
		for i := 1; i <= 81; i++ {
			titles = append(titles, &index.Title{
				PID: fmt.Sprint("uuid:", i*37%83), RootPID: "lumir", Title: fmt.Sprint("Ročník ", i, "."),
				Model: index.PeriodicalVolume, IssuedYear: 1870 + i/20,
			})
		}
		indextest.Put(t, ix, titles...)
		s := newSite(t, ix)
		s.update()
		v := s.visitAs(account.Viewer)
		first := v.get("/console/title?pid=lumir").shows(200, "Parts: 81", "k 1.", "k 9.", "k 10.", "k 50.").
			lacks("k 51.", "Release year</dt>")
		v.get(first.link(`HREF rel="next"`)).shows(200, "Found: 81<", "k 51.", "k 81.")
		v.get("/console/titles?sort=title&reverse=1").shows(200, "k 81.", "k 80.")
		v.get("/console/titles?sort=release&reverse=1").shows(200, ">1984<", ">1983<", ">1982<")
		v.get("/console/titles?sort=issued&reverse=1").shows(200, ">1874<", ">1873<")
		v.get("/console/titles?year=1983").shows(200, "Found: 20<")
	})
}

var figure = regexp.MustCompile(`href="(/console/[^"]+)"[^>]*><strong>(\d+)</strong>`)

func TestEveryFigureEqualsItsList(t *testing.T) {
	indextest.OnEachStore(t, func(t *testing.T, ix index.Index) {
		s := newSite(t, ix)
		indextest.Put(t, ix, &index.Title{PID: "odd", State: "LOST"},
			&index.Title{PID: "review", State: index.ForReview})
		s.stock()
		v := s.visitAs(account.Viewer)
		for _, path := range []string{"/", "/console/queue", "/console/forecast"} {
			sum := 0
			for _, card := range figure.FindAllStringSubmatch(v.get(path).html, -1) {
				rows := strings.Count(v.get(card[1]).html, `<td class="main">`)
				if sum += rows; fmt.Sprint(rows) != card[2] {
					t.Errorf("%s says %s, and %s lists %d", path, card[2], card[1], rows)
				}
			}
			if path == "/" && sum != 8 {
				t.Errorf("the overview's cards add up to %d of 8", sum)
			}
		}
	})
}
