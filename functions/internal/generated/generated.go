// Package generated recognises the site packages that fleet has generated.
package generated

import "github.com/specialize/specialize/lib/krm"

// The annotations on the Kptfile of a site package that fleet has generated.
const (
	Key         = "specialize.krm/generated"
	ProvidesKey = "specialize.krm/provides"
)

// Is reports whether fleet wrote the package. It is finished, and has no requirements left to work from.
func Is(pkg *krm.Package) bool {
	return pkg.Kptfile != nil && pkg.Kptfile.Annotation(Key) == "true"
}
