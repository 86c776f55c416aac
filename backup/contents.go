package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	sqlite3 "modernc.org/sqlite/lib"

	"volno/account"
	"volno/authority"
	"volno/config"
	"volno/database"
	"volno/harvest"
	"volno/harvest/ledger"
	"volno/index/journal"
	"volno/index/sqlite"
	"volno/internal/sqlitefile"
	"volno/publish"
	"volno/task"
)

// What this package keeps in a home folder.
const (
	backupWork       = ".backup"
	restoreWork      = ".restore"
	replacedPrefix   = "before-restore-"
	restoredSettings = "restored-settings"
)

var (
	// bookkeeping says what the index holds, so it is copied before the index, and never outlasts a restore.
	bookkeeping = []string{harvest.CheckpointFolder, ledger.FileName}
	// ownNames are archived whatever their size, and in this order. A link among them is followed.
	ownNames = slices.Concat(bookkeeping,
		[]string{publish.FolderName, journal.FolderName, database.FileName, task.FileName, account.PasswordFileName},
		[]string{sqlite.FileName})
)

// Any other file or folder is archived if it is within these bounds. Beyond them it is an export, a log or Solr's.
const (
	maxOtherBytes = 64 << 20
	maxOtherFiles = 10_000
)

// isDisposable reports whether a path in a home folder can be made or fetched again, or is archived in another way.
func isDisposable(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	names := []string{
		backupWork, restoreWork, restoredSettings, statusName, claimsName, config.DefaultBackupFolder, "outlook",
	}
	if slices.Contains(slices.Concat(names, config.FileNames, authority.Names), top) ||
		strings.HasPrefix(top, replacedPrefix) || strings.HasPrefix(top, sqlite.FileName+".") {
		return true
	}
	suffixes := []string{".db-wal", ".db-shm", ".db-journal", ".lock", Extension, partialSuffix}
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// isDatabase goes by the name, since reading a file's start would drop the locks that this process has on it.
func isDatabase(name string) bool { return strings.HasSuffix(name, ".db") }

// contents are the files of a home folder that go into an archive, in the order in which they are copied.
type contents struct {
	home    string
	files   []File
	leftOut []LeftOut
}

// listHome passes over the skipped paths.
func listHome(home string, skipped ...string) (*contents, error) {
	entries, err := os.ReadDir(home)
	if err != nil {
		return nil, err
	}
	place := func(entry fs.DirEntry) int { return slices.Index(ownNames, entry.Name()) }
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(place(a), place(b)) })
	var skippedFiles []fs.FileInfo
	for _, path := range skipped {
		if info, err := os.Stat(path); err == nil {
			skippedFiles = append(skippedFiles, info)
		}
	}

	c := &contents{home: home}
	for _, entry := range entries {
		name := entry.Name()
		isOwn := place(entry) >= 0
		if isDisposable(name) {
			continue
		}
		if !isOwn && entry.Type() == fs.ModeSymlink {
			c.leaveOut(name, "it is a link")
			continue
		}
		files, err := c.list(name, isOwn, skippedFiles)
		switch {
		case err == nil:
			c.files = append(c.files, files...)
		case isOwn:
			return nil, err
		default:
			c.leaveOut(name, err.Error())
		}
	}
	return c, nil
}

func (c *contents) leaveOut(name, why string) { c.leftOut = append(c.leftOut, LeftOut{name, why}) }

var errTooLarge = fmt.Errorf("it is not Volno's, and has over %d MiB or %d files", maxOtherBytes>>20, maxOtherFiles)

// list returns the files at or under one name.
func (c *contents) list(top string, isOwn bool, skipped []fs.FileInfo) (files []File, err error) {
	if !utf8.ValidString(top) {
		return nil, errors.New("its name is not UTF-8")
	}
	var total int64
	err = fs.WalkDir(os.DirFS(c.home), top, func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) && (name != top || !isOwn) { // a temporary file
			return nil
		} else if err != nil {
			return err
		}
		isSkipped := isDisposable(name) ||
			slices.ContainsFunc(skipped, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
		switch {
		case isSkipped && entry.IsDir():
			return fs.SkipDir
		case isSkipped || entry.IsDir():
		case !info.Mode().IsRegular() || !utf8.ValidString(name):
			c.leaveOut(name, "it is no regular file, or its name is not UTF-8")
		default:
			files = append(files, File{name, info.Size()})
			total += info.Size()
		}
		if !isOwn && (total > maxOtherBytes || len(files) > maxOtherFiles) {
			return errTooLarge
		}
		return nil
	})
	return files, err
}

// copyTo makes a home folder of the files, while Volno runs.
func (c *contents) copyTo(ctx context.Context, folder string) error {
	for _, file := range c.files {
		top, _, _ := strings.Cut(file.Name, "/")
		to := filepath.Join(folder, file.Name)
		err := copyFile(ctx, filepath.Join(c.home, file.Name), to)
		switch isOwn := slices.Contains(ownNames, top); {
		case err == nil, errors.Is(err, fs.ErrNotExist) && file.Name != sqlite.FileName:
		case !isOwn && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sqlitefile.ErrDamaged)):
			c.leaveOut(file.Name, err.Error())
			_ = os.Remove(to) // there may be a part of it
		default:
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return nil
}

// copyFile keeps the permissions, and takes one committed state of a database.
func copyFile(ctx context.Context, from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	isPlain := !isDatabase(from) || info.Size() == 0
	if !isPlain {
		err = sqlitefile.Snapshot(ctx, from, to)
		isPlain = sqlitefile.HasCode(err, sqlite3.SQLITE_NOTADB) && !slices.Contains(ownNames, filepath.Base(from))
	}
	if isPlain {
		err = copyBytes(ctx, from, to)
	}
	if err != nil {
		return err
	}
	return os.Chmod(to, info.Mode().Perm()|0o600)
}

func copyBytes(ctx context.Context, from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, cancellable{ctx, in})
	return errors.Join(err, out.Close())
}
