package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// dueAfter lets a daily run start a little earlier than the last one did.
const dueAfter = 20 * time.Hour

// Rotate is the job: it adds an archive to the backup folder, and then deletes all but the last few.
func (s Site) Rotate(ctx context.Context) (Summary, error) {
	folder := s.Config.BackupFolder()
	var removeErr error
	summary, err := s.attempt(ctx, func() (Summary, error) {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return Summary{}, err
		}
		if s.Config.Backup.Folder == "" {
			giveToOwner(s.Config.Home, folder)
		}
		s.removePartials()
		name, err := s.claimName()
		if err != nil {
			return Summary{}, err
		}
		summary, err := s.createFile(ctx, filepath.Join(folder, name))
		if err != nil {
			return summary, errors.Join(err, s.releaseName(name))
		}
		giveToOwner(folder, summary.File)
		removeErr = s.removeOld(&summary)
		return summary, nil
	})
	return summary, errors.Join(err, removeErr)
}

// IsDue reports whether a day has passed since the job's last archive, so that restarts push out no older ones.
func (s Site) IsDue() bool {
	now := s.Config.Now()
	return !slices.ContainsFunc(s.ownArchives(), func(a ownArchive) bool {
		return !a.Created.After(now) && now.Sub(a.Created) < dueAfter
	})
}

type ownArchive struct {
	path string
	Manifest
}

// ownArchives leaves out any that cannot be read, and those of the home folder that this one is a copy of.
func (s Site) ownArchives() (archives []ownArchive) {
	for _, name := range s.claimedNames() {
		path := filepath.Join(s.Config.BackupFolder(), name)
		if manifest, err := readManifestOf(path); err == nil && manifest.Home == s.Config.Home {
			archives = append(archives, ownArchive{path, manifest})
		}
	}
	return archives
}

// removePartials deletes what killed runs have left.
func (s Site) removePartials() {
	for _, name := range s.claimedNames() {
		_ = os.Remove(filepath.Join(s.Config.BackupFolder(), name+partialSuffix)) // the next run tries again
	}
}

// removeOld spares an archive with more titles than the newest, since Volno deletes no title, and
// one from before the index lost history. Either may be the only copy of what was lost.
func (s Site) removeOld(newest *Summary) error {
	manifest, err := readManifestOf(newest.File)
	if err != nil {
		return err
	}
	older := slices.DeleteFunc(s.ownArchives(), func(a ownArchive) bool { return a.path == newest.File })
	for _, archive := range older[:max(0, len(older)-(s.Config.Backup.Keep-1))] {
		if archive.Titles > newest.Titles {
			newest.Warnings = append(newest.Warnings,
				fmt.Sprintf("%s is kept: it holds %d titles, and the index only %d",
					archive.path, archive.Titles, newest.Titles))
			continue
		}
		if manifest.IsOtherIndex && !archive.IsOtherIndex {
			newest.Warnings = append(newest.Warnings, archive.path+" is kept: it may hold what the index has lost")
			continue
		}
		if err := os.Remove(archive.path); err != nil {
			return err
		}
		newest.Removed = append(newest.Removed, archive.path)
		if err := s.releaseName(filepath.Base(archive.path)); err != nil {
			return err
		}
	}
	return nil
}
