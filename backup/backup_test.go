package backup

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"volno/config"
	"volno/database"
	"volno/harvest"
	"volno/harvest/ledger"
	"volno/index"
	"volno/index/indextest"
	"volno/index/sqlite"
	"volno/internal/jsonio"
	"volno/internal/progress"
	"volno/internal/sqlitefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSite(t *testing.T) Site { return Site{Config: config.Default(t.TempDir())} }

// withIndex closes the index afterwards, as a restore needs it.
func withIndex(t *testing.T, s Site, use func(index.Index)) {
	t.Helper()
	store, err := sqlite.Open(t.Context(), s.Config.Path(sqlite.FileName), progress.Reporter{})
	must(t, err)
	defer store.Close()
	use(index.New(store))
}

func siteWith(t *testing.T, pids ...string) Site {
	s := newSite(t)
	withIndex(t, s, func(ix index.Index) {
		for _, pid := range pids {
			indextest.Put(t, ix, &index.Title{PID: pid})
		}
	})
	return s
}

func writeFiles(t *testing.T, s Site, text string, names ...string) {
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(s.Config.Path(name)), 0o700))
		must(t, os.WriteFile(s.Config.Path(name), []byte(text), 0o600))
	}
}

func archiveOf(t *testing.T, s Site) []byte {
	t.Helper()
	var archive bytes.Buffer
	_, err := s.Write(t.Context(), &archive)
	must(t, err)
	return archive.Bytes()
}

// craft packs a manifest and entries that need not agree. A regular entry holds one byte.
func craft(t *testing.T, manifest Manifest, entries ...tar.Header) *bytes.Buffer {
	var archive bytes.Buffer
	compressor, err := zstd.NewWriter(&archive)
	must(t, err)
	out := tar.NewWriter(compressor)
	text, err := jsonio.Marshal(manifest)
	must(t, errors.Join(err, out.WriteHeader(&tar.Header{Name: manifestName, Size: int64(len(text))})))
	_, err = out.Write(text)
	for _, entry := range entries {
		must(t, errors.Join(err, out.WriteHeader(&entry)))
		_, err = out.Write([]byte("x")[:entry.Size])
	}
	must(t, errors.Join(err, out.Close(), compressor.Close()))
	return &archive
}

func TestArchiveCannotReachOutsideItsPlace(t *testing.T) {
	outer := t.TempDir()
	listing := func(names ...string) (m Manifest) {
		for _, name := range names {
			m.Files = append(m.Files, File{name, 1})
		}
		return m
	}
	file := func(name string) tar.Header { return tar.Header{Name: name, Size: 1, Typeflag: tar.TypeReg} }
	archives := map[string]*bytes.Buffer{
		"unlisted": craft(t, Manifest{}, file("home/../../../../escaped")),
		"another":  craft(t, listing("home/a"), file("../../../escaped")),
		"twice":    craft(t, listing("home/a", "home/a"), file("home/a"), file("home/a")),
		"missing":  craft(t, listing("home/a", "home/b"), file("home/a")),
		"config":   craft(t, Manifest{Config: "../../../../escaped"}),
		"newer":    craft(t, Manifest{Format: archiveFormat + 1}),
		"no index": craft(t, listing("home/index.db"), file("home/index.db")),
	}
	for _, kind := range []byte{tar.TypeSymlink, tar.TypeLink} {
		archives["link "+string(kind)] = craft(t, Manifest{Files: []File{{"home/a", 0}, {"home/a/escaped", 1}}},
			tar.Header{Name: "home/a", Typeflag: kind, Linkname: outer}, file("home/a/escaped"))
	}
	for _, name := range []string{
		"../escaped", "home/../../../../escaped", filepath.Join(outer, "escaped"), "home/", "home/./a", "other/a",
		"home/index.db-wal", "home/.restore/pending.json", "home/config.yaml", "settings/a/b",
	} {
		archives[name] = craft(t, listing(name))
	}
	for name, archive := range archives {
		site := Site{Config: config.Default(filepath.Join(outer, "home"))}
		_, err := site.Restore(t.Context(), archive, RestoreOptions{Replace: true})
		if left, _ := os.ReadDir(outer); err == nil || len(left) > 0 {
			t.Errorf("%s: got %v, and left %v", name, err, left)
		}
	}
}

func TestStoreOfANewerVolnoIsRefusedBeforeAnyChange(t *testing.T) {
	from := siteWith(t, "a")
	work := t.TempDir()
	staged := filepath.Join(work, homeFolder, sqlite.FileName)
	must(t, copyFile(t.Context(), from.Config.Path(sqlite.FileName), staged))
	db := sqlitefile.Connect(staged, 1, "immediate")
	_, err := db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	must(t, errors.Join(err, db.Close()))
	files, err := listFiles(work)
	var archive bytes.Buffer
	must(t, errors.Join(err, writeArchive(t.Context(), &archive, work, &Manifest{Files: files})))

	to := newSite(t)
	_, err = to.Restore(t.Context(), &archive, RestoreOptions{})
	if left, _ := os.ReadDir(to.Config.Home); !errors.Is(err, sqlitefile.ErrNewer) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

// filesIn lists each file with its text, and a database by its name alone.
func filesIn(t *testing.T, folder string) string {
	var all []string
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case strings.HasPrefix(name, replacedPrefix):
			return fs.SkipDir
		case isDatabase(name):
			all = append(all, name)
		case !entry.IsDir() && !strings.HasSuffix(name, ".lock"):
			text, _ := os.ReadFile(filepath.Join(folder, name))
			all = append(all, name+"="+string(text))
		}
		return err
	}))
	return strings.Join(all, " ")
}

func TestMovesGoOnFromAnyPoint(t *testing.T) {
	from := siteWith(t, "a")
	writeFiles(t, from, "old", "scripts/first", "token", "undo/1.jsonl")
	archive := archiveOf(t, from)

	for done, isLast := 0, false; !isLast; done++ {
		to := newSite(t)
		writeFiles(t, to, "new", "scripts/later", "token", "undo/2.jsonl", "timestamps/mzk/timestamp", "harvest.db-wal",
			"own")
		in, err := openArchive(bytes.NewReader(archive))
		must(t, err)
		r := &restore{Site: to, RestoreOptions: RestoreOptions{Replace: true}, manifest: &in.Manifest}
		r.summary.Created = in.Created
		r.work = to.Config.Path(restoreWork, "work")
		must(t, os.MkdirAll(r.work, 0o700))
		planned, err := r.prepare(t.Context(), in)
		in.close()
		must(t, errors.Join(err, r.markPending(&planned)))

		var steps []func() error
		for _, name := range planned.Out {
			steps = append(steps, func() error { return r.setAside(name, planned.Aside) })
		}
		for _, name := range planned.In {
			steps = append(steps, func() error { return r.setAside(name, planned.Aside) },
				func() error { return r.rename(r.staged(name), to.Config.Path(name)) })
		}
		for _, step := range steps[:done] {
			must(t, step())
		}
		isLast = done == len(steps)

		if _, err := UseHome(to.Config.Home); !strings.Contains(fmt.Sprint(err), "was interrupted") {
			t.Errorf("after %d steps: %v", done, err)
		}
		_, err = to.Restore(t.Context(), bytes.NewReader(archive), RestoreOptions{})
		must(t, err)
		const want = "index.db own=new scripts/first=old token=old undo/1.jsonl=old undo/2.jsonl=new"
		const wantAside = "harvest.db-wal=new scripts/later=new timestamps/mzk/timestamp=new token=new"
		got, aside := filesIn(t, to.Config.Home), filesIn(t, to.Config.Path(planned.Aside))
		if got != want || aside != wantAside {
			t.Errorf("after %d steps: %s; aside: %s", done, got, aside)
		}
	}
}

func TestJobKeepsTheLastFewAndWhatHoldsMore(t *testing.T) {
	s := siteWith(t, "a", "b")
	s.Config.Backup = config.Backup{Folder: t.TempDir(), Keep: 2}
	var claimed []string
	for day := range 8 {
		claimed = append(claimed, fmt.Sprint("volno-2020010", day, Extension))
	}
	writeFiles(t, s, "", "backup.lock")
	must(t, s.saveClaims(claimed))
	name := func(day int) string { return filepath.Join(s.Config.Backup.Folder, claimed[day]) }
	for day, manifest := range map[int]Manifest{
		1: {Home: "another"}, 2: {Home: s.Config.Home, Titles: 3},
		3: {Home: s.Config.Home, Titles: 2}, 4: {Home: s.Config.Home, Titles: 1}, 5: {Home: s.Config.Home, Titles: 2},
	} {
		must(t, os.WriteFile(name(day), craft(t, manifest).Bytes(), 0o600))
	}
	must(t, os.WriteFile(name(6), []byte("no archive"), 0o600))
	must(t, os.WriteFile(name(7)+partialSuffix, nil, 0o600))
	must(t, os.WriteFile(name(7)+"-of-another"+partialSuffix, nil, 0o600))
	if !s.IsDue() {
		t.Error("no backup is due")
	}

	summary, err := s.Rotate(t.Context())
	must(t, err)
	left, _ := filepath.Glob(filepath.Join(s.Config.Backup.Folder, "*"))
	want := []string{name(1), name(2), name(5), name(6), name(7) + "-of-another" + partialSuffix, summary.File}
	if fmt.Sprint(left) != fmt.Sprint(want) || len(summary.Warnings) != 1 || s.IsDue() {
		t.Errorf("left %v, with %+v", left, summary)
	}
}

// Two containers have the same home path. The second is new, or a copy of the first, or restored from it.
func TestJobDeletesNoArchiveOfAnotherInstallation(t *testing.T) {
	for name, setUp := range map[string]func(t *testing.T, s Site, archive string){
		"new": func(t *testing.T, s Site, _ string) {
			must(t, os.CopyFS(s.Config.Home, os.DirFS(siteWith(t, "b").Config.Home)))
		},
		"copied": func(t *testing.T, s Site, _ string) {
			must(t, os.CopyFS(s.Config.Home, os.DirFS(s.Config.Home+"-first")))
		},
		"restored": func(t *testing.T, s Site, archive string) {
			file, err := os.Open(archive)
			must(t, err)
			defer file.Close()
			_, err = s.Restore(t.Context(), file, RestoreOptions{})
			must(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := siteWith(t, "a")
			s.Config.Backup = config.Backup{Folder: t.TempDir(), Keep: 1}
			rotate := func() string {
				summary, err := s.Rotate(t.Context())
				must(t, err)
				return summary.File
			}
			want := func(files ...string) {
				t.Helper()
				left, _ := filepath.Glob(filepath.Join(s.Config.Backup.Folder, "*"))
				if slices.Sort(files); !slices.Equal(left, files) {
					t.Fatalf("left %q, want %q", left, files)
				}
			}
			ofFirst := rotate()
			first := s.Config.Home + "-first"
			must(t, os.Rename(s.Config.Home, first))
			setUp(t, s, ofFirst)
			if !s.IsDue() {
				t.Error("the other's archive passes for its own")
			}
			rotate()
			ofSecond := rotate()
			want(ofFirst, ofSecond)

			must(t, errors.Join(os.RemoveAll(s.Config.Home), os.Rename(first, s.Config.Home)))
			want(rotate(), ofSecond)
		})
	}
}

func TestStatusTellsARunningBackupFromAKilledOne(t *testing.T) {
	s := siteWith(t, "a")
	home := s.Config.Home
	var whileRunning []byte
	_, err := s.attempt(t.Context(), func() (_ Summary, err error) {
		if status, err := ReadStatus(home); err != nil || !status.Running || status.Failure != "" {
			t.Errorf("while it runs: %+v, %v", status, err)
		}
		whileRunning, err = os.ReadFile(s.Config.Path(statusName))
		return Summary{}, err
	})
	must(t, err)
	writeFiles(t, s, string(whileRunning), statusName)
	if status, err := ReadStatus(home); err != nil || status.Running || status.Failure == "" {
		t.Errorf("after a kill: %+v, %v", status, err)
	}
}

func TestHomeWithAllItsDataInPostgreSQLNamesPgDump(t *testing.T) {
	s := newSite(t)
	s.Config.Scheduler.Database = "postgres://db.invalid/volno"
	if _, err := s.Rotate(t.Context()); !strings.Contains(fmt.Sprint(err), "pg_dump") {
		t.Errorf("got %v", err)
	}
}

func TestSchedulersHomeIsRestoredWithoutTouchingAnIndex(t *testing.T) {
	from := newSite(t)
	jobs, err := database.Open(t.Context(), from.Config.Home, "")
	must(t, err)
	must(t, jobs.Close())
	to := siteWith(t, "a")
	writeFiles(t, to, "kept", "timestamps/mzk/timestamp")
	_, err = to.Restore(t.Context(), bytes.NewReader(archiveOf(t, from)), RestoreOptions{})
	if got := filesIn(t, to.Config.Home); err != nil || got != "index.db jobs.db timestamps/mzk/timestamp=kept" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnIndexThatLacksHistoryPushesOutNoGoodArchive(t *testing.T) {
	s := siteWith(t, "uuid:a")
	s.Config.Backup.Keep = 1
	first, err := s.Rotate(t.Context())
	must(t, err)
	good := first.File
	book, err := ledger.Open(t.Context(), s.Config.Home)
	must(t, err)
	must(t, book.SaveSamples(t.Context(), []ledger.Sample{{PID: "uuid:a", Entry: time.Now()}}))
	must(t, book.Close())

	summary, err := s.Rotate(t.Context())
	must(t, err)
	if !exists(good) || !strings.Contains(fmt.Sprint(summary.Warnings), good+" is kept") {
		t.Errorf("got %+v", summary)
	}
	if _, err := s.Create(t.Context(), good); !errors.Is(err, harvest.ErrOtherIndex) {
		t.Errorf("got %v", err)
	}
	_, err = s.Create(t.Context(), summary.File)
	must(t, err)
}

func TestRestoreLeavesTheArchivesAndTheConfigFileInTheirFolder(t *testing.T) {
	s := siteWith(t, "uuid:a")
	s.Config.Backup.Folder = s.Config.Path("site", "archives")
	s.Config.File = s.Config.Path("site", "volno.yaml")
	writeFiles(t, s, "", "site/volno.yaml")
	writeFiles(t, s, "old", "site/notes", "site/linked/notes")
	made, err := s.Rotate(t.Context())
	must(t, err)
	archive, err := os.ReadFile(made.File)
	must(t, err)
	writeFiles(t, s, "new", "site/notes", "site/linked/notes")
	outside := filepath.Join(t.TempDir(), "linked")
	must(t, os.Rename(s.Config.Path("site", "linked"), outside))
	must(t, os.Symlink(outside, s.Config.Path("site", "linked")))

	restored, err := s.Restore(t.Context(), bytes.NewReader(archive), RestoreOptions{Replace: true})
	must(t, err)
	for path, want := range map[string]string{
		made.File: string(archive), s.Config.File: "",
		s.Config.Path("site/notes"): "old", s.Config.Path("site/linked/notes"): "old",
		filepath.Join(restored.Replaced, "site/notes"): "new", filepath.Join(outside, "notes"): "new",
	} {
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s: got %.20q, %v", path, got, err)
		}
	}
}
