package host

import (
	"io"

	"github.com/specialize/specialize/functions/internal/explain"
	"github.com/specialize/specialize/functions/internal/review"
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

// DiffChoices returns the formats that [Diff] takes, the default first, and the words that it can fail on.
func DiffChoices() (formats, failWords []string) { return review.Formats(), review.FailWords() }

// Diff prints what changes, and returns those of the words in failOn that it has found.
func Diff(w io.Writer, d Differences, format string, failOn []string) (found []string, err error) {
	err = parallel.Guard(func() error {
		comparison := review.NewComparison(review.Folders{Packages: d.Packages, IsFleet: d.IsFleet, Site: d.Site})
		if err := d.Each(comparison.Add); err != nil {
			return err
		}
		list, err := comparison.Changes()
		if err != nil {
			return err
		}
		found = review.Found(list, failOn)
		return review.Write(w, list, format)
	})
	return found, err
}

// Explain returns the lines that answer a question about an address, a prefix or <cluster>/<package>. read gives the
// folder's objects; it may leave out the generated packages unless whole is set.
func Explain(query string, read func(whole bool) (*krm.List, error)) ([]string, error) {
	prefix, isAddress := explain.ParseAddress(query)
	list, err := read(!isAddress)
	if err != nil {
		return nil, err
	}
	if isAddress {
		return explain.Address(list, prefix)
	}
	return explain.Package(list, query)
}

// AddValues gives the packages of an overview the values that the fleet's inputs have for them.
func AddValues(list *krm.List, overview *Overview) { explain.AddValues(list, overview) }
