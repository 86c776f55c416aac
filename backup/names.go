package backup

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"

	"volno/internal/jsonio"
)

// claimsName is the file that lists the archives which the job of a home folder has made. No path or setting
// tells two installations apart, so the job deletes only these. No archive holds the list, so no restore shares it.
const claimsName = "backup-archives.json"

// claimedNames returns them oldest first. A list that cannot be read is empty, which only leaves archives in place.
func (s Site) claimedNames() (names []string) {
	text, err := os.ReadFile(s.Config.Path(claimsName))
	if err != nil || jsonio.Unmarshal(text, &names) != nil {
		return nil
	}
	return names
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
	return writeJSON(s.Config.Home, s.Config.Path(claimsName), names)
}
