package backup

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"volno/internal/jsonio"
)

// claimsName is the file that lists the archives which the job of a home folder has made. No path or setting
// tells two installations apart, so the job deletes only these. No archive holds the list, so no restore shares it.
const claimsName = "backup-archives.json"

type claims struct {
	// Owner keeps a copy of the home folder from taking the list for its own.
	Owner string `json:"owner"`
	// Names are oldest first.
	Names []string `json:"names"`
}

// claimsOwner tells a copy of the files by the inode of one that is never replaced, and a copy of the disk by its
// machine. It is empty for the default backup folder, which is copied along.
func (s Site) claimsOwner() string {
	if s.Config.Backup.Folder == "" {
		return ""
	}
	var lock unix.Stat_t
	_ = unix.Stat(workLock(s.Config.Home).Path(), &lock) // it is there whenever a name is claimed
	machine, _ := os.ReadFile("/etc/machine-id")         // macOS and most containers have none
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(machine, lock.Ino)))
}

// claimedNames is empty for a list that cannot be read or is another's, which only leaves archives in place.
func (s Site) claimedNames() []string {
	var list claims
	text, err := os.ReadFile(s.Config.Path(claimsName))
	if err != nil || jsonio.Unmarshal(text, &list) != nil || list.Owner != s.claimsOwner() {
		return nil
	}
	return list.Names
}

// claimName lists a new name before its file is made. Its end is random, since two jobs may run in the same second.
func (s Site) claimName() (string, error) {
	name := s.Config.Now().UTC().Format("volno-20060102-150405-") + strings.ToLower(rand.Text()[:8]) + Extension
	return name, s.saveClaims(append(s.claimedNames(), name))
}

func (s Site) releaseName(name string) error {
	return s.saveClaims(slices.DeleteFunc(s.claimedNames(), func(claimed string) bool { return claimed == name }))
}

func (s Site) saveClaims(names []string) error {
	return writeJSON(s.Config.Home, s.Config.Path(claimsName), claims{s.claimsOwner(), names})
}
