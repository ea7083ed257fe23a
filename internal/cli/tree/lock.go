package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Lock takes a folder for this process until the returned function is called or the process ends. If another run has
// it, Lock calls waiting and then waits its turn.
func Lock(dir string, waiting func()) (unlock func() error, err error) {
	// Locking the folder itself leaves no file behind, and works where the folder is read-only.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // which cannot lock a folder
		lock = flock.New(filepath.Join(dir, ".specialize.lock"))
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		err = lock.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return lock.Unlock, nil
}
