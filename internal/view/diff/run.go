package diff

import (
	"io"

	"github.com/specialize/specialize/lib/parallel"
)

// Run prints what changes, and returns those of the words in failOn that it has found. each calls visit for every file
// that differs, perhaps from many goroutines. The text of a missing file is nil.
func Run(w io.Writer, folders Folders, each func(visit func(file string, old, now []byte)) error, format string, failOn []string) (found []string, err error) {
	err = parallel.Guard(func() error {
		comparison := NewComparison(folders)
		if err := each(comparison.Add); err != nil {
			return err
		}
		list, err := comparison.Changes()
		if err != nil {
			return err
		}
		found = Found(list, failOn)
		return Write(w, list, format)
	})
	return found, err
}
