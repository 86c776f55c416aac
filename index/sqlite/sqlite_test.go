package sqlite_test

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"volno/index"
	"volno/index/indextest"
	"volno/index/sqlite"
	"volno/internal/progress"
)

func TestConformance(t *testing.T) { indextest.Conformance(t, indextest.SQLite) }

func openFile(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}

// A search goes another way once it has more matches than it counts.
func TestSearchAmongMany(t *testing.T) {
	ix := indextest.SQLite(t)
	titles := make([]*index.Title, 2*index.MaxTotal+100)
	for i := range titles {
		titles[i] = &index.Title{
			PID: fmt.Sprintf("%05d", len(titles)-i), IssuedYear: 1900 + i%3, Labels: []string{fmt.Sprint(i % 2)},
		}
	}
	indextest.Put(t, ix, titles...)
	for order, want := range map[index.Order]string{index.ByPID: "00102 00104", index.ByIssue: "00104 00110"} {
		search := index.Search{
			Filter: index.Filter{Label: "0"}, Order: order, After: index.Cursor{Issued: 1901, PID: "00100"}, Limit: 2,
		}
		page, err := ix.Listings().Search(t.Context(), search)
		if err != nil || page.Total != index.MaxTotal+1 || page.Items[0].PID+" "+page.Items[1].PID != want {
			t.Errorf("order %d: %+v, %v", order, page.Items[0], err)
		}
	}
}

func TestRefusesNewerFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), sqlite.FileName)
	indextest.SQLiteAt(t, path)
	execute(t, openFile(t, path), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	_, err := sqlite.Open(t.Context(), path, progress.Reporter{})
	if err == nil || !strings.Contains(err.Error(), "format 999 is newer") {
		t.Errorf("got %v", err)
	}
}

func TestLeavesAnotherKindOfFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), sqlite.FileName)
	text := strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := sqlite.Open(t.Context(), path, progress.Reporter{})
	if err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(path); string(after) != text {
		t.Error("the file changed")
	}
}

// The test runs itself as the other processes, which all find no file yet.
func TestProcessesShareOneFile(t *testing.T) {
	const processes, notes, variable = 4, 25, "VOLNO_TEST_SHARED_INDEX"
	if path := os.Getenv(variable); path != "" {
		ix := indextest.SQLiteAt(t, path)
		for written := 0; written < notes; {
			pids := []string{"uuid:1"}
			done, err := ix.ModifyTitles(t.Context(), indextest.Action(), pids, func(title *index.Draft) error {
				title.Notes = append(title.Notes, fmt.Sprint(os.Getpid(), "/", written))
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			if done[0].Written {
				written++
			}
		}
		return
	}
	path := filepath.Join(t.TempDir(), "a folder?#%20", sqlite.FileName)
	failures := make(chan error)
	for range processes {
		go func() {
			command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			command.Env = append(os.Environ(), variable+"="+path)
			output, err := command.CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w: %s", err, output)
			}
			failures <- err
		}()
	}
	for range processes {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	if got := len(indextest.Get(t, indextest.SQLiteAt(t, path), "uuid:1").Notes); got != processes*notes {
		t.Errorf("%d notes, want %d", got, processes*notes)
	}
}
