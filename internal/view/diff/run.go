package diff

import (
	"io"

	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Differences holds the two folders of `specialize diff`, as far as they differ.
type Differences struct {
	// Packages has each folder with a Kptfile, on either side.
	Packages map[string]bool
	IsFleet  bool
	// Each calls visit for every file that differs, perhaps from many goroutines. The text of a missing file is nil.
	Each func(visit func(file string, old, now []byte)) error
	// Site returns the files of a cluster's folder on the newer side.
	Site func(cluster string) ([]krm.File, error)
}

// Choices returns the formats that [Run] takes, the default first, and the words that it can fail on.
func Choices() (formats, failWords []string) { return Formats(), FailWords() }

// Run prints what changes, and returns those of the words in failOn that it has found.
func Run(w io.Writer, d Differences, format string, failOn []string) (found []string, err error) {
	err = parallel.Guard(func() error {
		comparison := NewComparison(Folders{Packages: d.Packages, IsFleet: d.IsFleet, Site: d.Site})
		if err := d.Each(comparison.Add); err != nil {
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
