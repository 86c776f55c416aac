package survey

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"

	"volno/bench"
	"volno/kramerius/standin"
)

var (
	placeholder = regexp.MustCompile(`^[A-Z]+$`)
	actionID    = regexp.MustCompile(`\d{8}-\d{6}-\w{6}`)
)

// volno times a command line, in which each word in capitals stands for the next value. It returns the output.
func (s *survey) volno(line string, values ...any) string {
	return s.volnoIn(s.site.Home, line, values...)
}

func (s *survey) volnoIn(home *bench.Home, line string, values ...any) string {
	args := strings.Fields(line)
	for i, arg := range args {
		if placeholder.MatchString(arg) {
			args[i] = fmt.Sprint(values[0])
			values = values[1:]
		}
	}
	var output bytes.Buffer
	home = home.With()
	home.Stdout = &output
	usage, err := home.Run(s.ctx, args...)
	s.record("`"+line+"`", usage, err)
	return output.String()
}

// setup times the first commands that a new user runs.
func (s *survey) setup() {
	home, err := s.bench.NewHome()
	if !s.ok(err) {
		return
	}
	library := httptest.NewServer(&standin.Library{})
	defer library.Close()
	s.volnoIn(home, "version")
	s.volnoIn(home, "demo")
	s.volnoIn(home, "init ADDRESS --acronym mzk", library.URL)
	s.volnoIn(home, "solr install --solr-home FOLDER", home.Path("solr"))
}

// reports times the commands that only read.
func (s *survey) reports() {
	author := s.authors[0]
	for _, line := range []string{
		"alerts", "updater-once", "updater-once --dry-run", "authority status", "queue", "queue --by-person",
		"forecast", "forecast --totals", "changes --since 7d", "changes --since 7d --closed", "publish --dry-run",
	} {
		s.volno(line)
	}
	s.volno("explain PID", single(0))
	s.volno("explain PERIODICAL", bench.PID(0))
	s.volno("people search NAME", author.author)
	s.volno("people show ID", author.authorityID)
	if s.site.Cores != nil {
		s.volno("solr check")
	}
}

// edits times a curator's commands, on the authors who have most titles.
func (s *survey) edits() {
	first, second, third := s.authors[0], s.authors[1], s.authors[2]
	action := actionID.FindString(s.volno("people set ID --death YEAR", first.authorityID, first.birth+99))
	s.volno("changes --action ACTION", action)
	s.volno("undo ACTION", action)
	s.volno("people block ID --reason WHY", first.authorityID, "a complaint")
	s.volno("people unblock ID", first.authorityID)
	s.volno("people confirm ID", bareID(first))
	s.volno("people link ID AUTHORITY", bareID(second), second.authorityID)
	s.volno("people merge ID INTO", bareID(third), third.authorityID)
	s.volno("people add PID NAME --role trl", single(1), "Hart, Jan")
	s.volno("people split ID --title PID", bench.Author("Hart, Jan", "", 0).ID, single(1))
	s.volno("people remove PID NAME", single(1), "Hart, Jan")

	action = actionID.FindString(s.volno("import edits TENTH", s.editsFile("from a file")))
	s.volno("undo IMPORT", action)
	dead := slices.DeleteFunc(slices.Clone(s.authors), func(b book) bool { return b.death == 0 })
	s.volno("import people HUNDRED", s.table("people.csv", "id;year_death", min(100, len(dead)), func(i int) string {
		return fmt.Sprint(dead[i].authorityID, ";", dead[i].death)
	}))
	s.volno("import contracts HUNDREDTH", s.table("contracts.csv", "filename;license;ccnb", s.catalogue.Size/100,
		func(i int) string { return fmt.Sprintf("%d.pdf;mzk_contract;%s", i, bench.CCNB(i)) }))
}

// editsFile gives a tenth of the titles a note.
func (s *survey) editsFile(note string) string {
	return s.table("edits.csv", "pid;note", s.catalogue.Size/10, func(i int) string {
		return bench.PID(10*i) + ";" + note
	})
}

func (s *survey) table(name, header string, rows int, row func(int) string) (path string) {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	s.ok(os.WriteFile(s.site.Path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return s.site.Path(name)
}

// files times what reads or writes the whole index.
func (s *survey) files() {
	newSite := func() *bench.Home {
		if s.site.Cores == nil { // a restore needs the home folder to itself
			home, err := s.bench.NewHome()
			s.ok(err)
			return home
		}
		site, err := s.bench.NewSite(s.ctx, s.site.Store)
		if !s.ok(err) {
			return nil
		}
		return site.Home
	}
	imported, restored := newSite(), newSite()
	if imported == nil || restored == nil {
		return
	}
	for _, collection := range []string{"titles", "authors", "contracts"} {
		file := s.site.Path(collection + ".jsonl")
		s.volno("export "+collection+" --output FILE", file)
		s.volnoIn(imported, "import "+collection+" FILE", file)
		s.ok(os.Remove(file))
	}
	s.volno("export titles --output CSV", s.site.Path("titles.csv"))
	s.volno("export titles --output XLSX", s.site.Path("titles.xlsx"))
	archive := s.site.Path("volno.tar.zst")
	s.volno("backup FILE", archive)
	s.volno("check")
	s.volnoIn(restored, "restore FILE", archive)
	s.volnoIn(restored, "restore FILE --replace", archive)
	s.volno("last-author")
}
