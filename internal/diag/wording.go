// Package diag builds the messages that users read: what is wrong, with which object, on which sites, and the way out.
package diag

import (
	"errors"
	"fmt"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// Some gives the first five items, and the number of the rest.
func Some(items []string, separator string) string { return krm.Abridge(items, 5, separator) }

// List gives up to twenty names and the number of the rest, the same whatever order they came in.
func List(names []string) string {
	return krm.Abridge(slices.Compact(slices.Sorted(slices.Values(names))), 20, ", ")
}

// Count gives "1 host" or "2 hosts", for a noun whose plural takes an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Faults gathers errors. Past a number that anyone would read, it only counts them.
type Faults struct {
	errs []error
	more int
}

// Addf records an error.
func (f *Faults) Addf(format string, args ...any) {
	const kept = 20
	if len(f.errs) < kept {
		f.errs = append(f.errs, fmt.Errorf(format, args...))
	} else {
		f.more++
	}
}

// Err joins the errors, and is nil if there are none.
func (f *Faults) Err() error {
	if f.more > 0 {
		return errors.Join(errors.Join(f.errs...), fmt.Errorf("and %s like those above", Count(f.more, "more error")))
	}
	return errors.Join(f.errs...)
}
