// Package host is the command line's door to the engine. It holds no logic of its own.
//
// Deprecated: only the product needs this package. Other programs should call specialize.Main, or read the output of
// `specialize show --format json`. The names that it has keep working.
package host

import (
	"github.com/specialize/specialize/functions/internal/clone"
	"github.com/specialize/specialize/functions/internal/importer"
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

// ImportOptions is what the command line adds to the tables of an [Import].
type ImportOptions = importer.Options

// Import enters CSV tables into the fleet that the list holds. If a result is an error, the list must be dropped.
func Import(list *krm.List, tables []krm.File, options ImportOptions) krm.Results {
	return importer.Run(list, tables, options)
}

// Survey reads a fleet or a single package, and changes nothing. It fails only for what it cannot read.
func Survey(list *krm.List) (*Overview, error) { return snapshot.Take(list) }
