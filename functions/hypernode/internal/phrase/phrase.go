// Package phrase keeps messages about thousands of hosts short, and the same whatever order the hosts came in.
package phrase

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// List gives the first few of the names in sorted order, and the number of the rest.
func List(names []string) string {
	const shown = 20
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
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
