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
)

func TestConformance(t *testing.T) {
	indextest.Conformance(t, func(t testing.TB) index.Index {
		ix := indextest.SQLite(t)
		ix.Store.(*sqlite.Store).MovePIDsEvery(200)
		return ix
	})
}

func TestRefusesNewerFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), sqlite.FileName)
	indextest.SQLiteAt(t, path)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`); err != nil {
		t.Fatal(err)
	}
	if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "format 999 is newer") {
		t.Errorf("got %v", err)
	}
}

func TestLeavesAnotherKindOfFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), sqlite.FileName)
	text := strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), path) {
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
			done, err := ix.ModifyTitles(t.Context(), []string{"uuid:1"}, func(title *index.Title) error {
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
