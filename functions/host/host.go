// Package host is the command line's door to the engine. It holds no logic of its own.
//
// Deprecated: only the product needs this package. Other programs should call specialize.Main, or read the output of
// `specialize show --format json`. The names that it has keep working.
package host

import (
	"github.com/specialize/specialize/functions/internal/clone"
	"github.com/specialize/specialize/functions/internal/observed"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/snapshot"
	"github.com/specialize/specialize/functions/internal/supply"
	"github.com/specialize/specialize/lib/krm"
)

// ObservedDir is the folder whose files [Survey] wants as the list's attachments.
const ObservedDir = observed.Dir

// IsPlanRoot reports whether a Kptfile makes its package the one that allocates for everything below it.
func IsPlanRoot(kptfile *krm.Object) bool { return siteplan.IsRoot(kptfile) }

// Clone turns the list into a clone with the given name, to be written over existing.
func Clone(list *krm.List, name string, existing *krm.List) krm.Results {
	return clone.Make(list, name, existing)
}

// Inject fills the list's injection points from the sources, as Porch does.
func Inject(list *krm.List, sources []*krm.Object) krm.Results { return supply.Inject(list, sources) }

// Survey reads a fleet or a single package, and changes nothing. It fails only for what it cannot read.
func Survey(list *krm.List) (*Overview, error) { return snapshot.Take(list) }
