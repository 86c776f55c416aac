package sqlite_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"volno/index"
	"volno/index/document"
	"volno/index/indextest"
	"volno/index/sqlite"
	"volno/internal/progress"
)

// oldIndex writes the tables of format 1 that hold documents, and leaves the file open.
func oldIndex(t *testing.T, titles []string) (path string, db *sql.DB) {
	path = filepath.Join(t.TempDir(), sqlite.FileName)
	db = openFile(t, path)
	execute(t, db, `PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
		CREATE TABLE goose_db_version (id INTEGER PRIMARY KEY, version_id, is_applied,
			tstamp TIMESTAMP DEFAULT (datetime()));
		INSERT INTO goose_db_version (version_id, is_applied) VALUES (0, 1), (1, 1);
		CREATE TABLE titles (id INTEGER PRIMARY KEY, common BLOB, inputs BLOB DEFAULT x'', listed BLOB DEFAULT x'');
		CREATE TABLE details (id INTEGER PRIMARY KEY, rest BLOB DEFAULT x'', mods BLOB DEFAULT x'');
		CREATE TABLE documents (collection, members BLOB);
		INSERT INTO documents VALUES ('authors', '"id":"a","note":"kept",'), ('contracts', '"filename":"c",')`)
	for _, doc := range titles {
		members := []byte(doc[1:len(doc)-1] + ",")
		execute(t, db, `INSERT INTO titles (common) VALUES (?); INSERT INTO details DEFAULT VALUES`, members)
	}
	return path, db
}

func anyDocuments(count int) (docs []string) {
	for i := range count {
		docs = append(docs, indextest.AnyDocument(fmt.Sprintf("p%05d", i)).Example(i))
	}
	return docs
}

func TestConversionKeepsEveryDocument(t *testing.T) {
	docs := anyDocuments(1100)
	path, db := oldIndex(t, docs)
	if _, err := sqlite.Open(t.Context(), path, progress.Reporter{}); !strings.Contains(fmt.Sprint(err),
		"stop the older") {
		t.Fatalf("while the old file is in use: %v", err)
	}
	db.Close()
	if err := os.WriteFile(path+".new", []byte("left by a conversion that was killed"), 0o600); err != nil {
		t.Fatal(err)
	}

	ix := indextest.SQLiteAt(t, path)
	read := 0
	err := ix.Records().Scan(t.Context(), index.Filter{}, func(page []*index.Record) error {
		for _, record := range page {
			indextest.SameJSON(t, string(document.Titles.Encode(record).Append(nil)), docs[read])
			read++
		}
		return nil
	})
	people, _ := ix.People().Get(t.Context(), []string{"a"})
	contracts, _ := ix.AllContracts(t.Context())
	if err != nil || read != len(docs) || !strings.Contains(people["a"].Extra, "kept") || len(contracts) != 1 {
		t.Errorf("%d titles, %v, %v, %v", read, people, contracts, err)
	}
	if left, _ := filepath.Glob(path + ".new*"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFailedConversionLeavesTheOldFile(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, test := range map[string]struct {
		ctx    context.Context
		damage string
	}{
		"cancelled":   {cancelled, `SELECT 1`},
		"missing row": {t.Context(), `DELETE FROM details WHERE id = 3`},
		"repeated pid": {
			t.Context(), `UPDATE titles SET common = (SELECT common FROM titles WHERE id = 1) WHERE id = 2`,
		},
		"cut document": {t.Context(), `UPDATE titles SET common = '"pid":"x","title":"cu' WHERE id = 2`},
	} {
		path, db := oldIndex(t, anyDocuments(5))
		execute(t, db, test.damage)
		db.Close()
		before, _ := os.ReadFile(path)
		_, err := sqlite.Open(test.ctx, path, progress.Reporter{})
		after, _ := os.ReadFile(path)
		if left, _ := filepath.Glob(path + ".new*"); err == nil || !bytes.Equal(before, after) || len(left) > 0 {
			t.Errorf("%s: %v, left %v", name, err, left)
		}
	}
}
