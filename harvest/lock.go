package harvest

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock makes the caller the home folder's only harvester, until it closes the lock or its process ends.
func Lock(home string) (io.Closer, error) {
	lock := flock.New(filepath.Join(home, "harvester.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the home folder: %w", err)
	}
	if !locked {
		return nil, fmt.Errorf("another harvester is already running on %s: stop it, or use another --home", home)
	}
	return lock, nil
}
