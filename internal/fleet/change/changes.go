// Package change compares two snapshots of a fleet, and gives one list of typed changes to its packages, objects and plans. The gate of a run, its closing
// summary and `specialize diff` all read that list.
package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Name is one package on one cluster. A package that people keep by hand has its folder as Package, and no Cluster.
type Name struct{ Cluster, Package string }

// NameOf returns the name of the package in a folder under sites/.
func NameOf(dir string) Name {
	site, _ := layout.InSites(dir)
	return Name{site.Cluster, site.Package}
}

func (n Name) String() string { return strings.Trim(n.Cluster+"/"+n.Package, "/") }

func compareNames(a, b Name) int {
	return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Package, b.Package))
}

// Snapshot is what a folder deploys and plans. It may leave out whatever is known to be the same in the other snapshot.
type Snapshot struct {
	Packages map[Name]*Package
	// Entries is those of the plans, from [EntriesOf].
	Entries []*ledger.Entry
	// Site returns all objects of a kind that a cluster deploys, and Tool is the GitOps tool that applies them, if that is
	// known. They are needed only in the newer snapshot.
	Site func(cluster, kind string) []*krm.Object
	Tool gitops.Tool
}

// NewSnapshot returns an empty snapshot.
func NewSnapshot() *Snapshot { return &Snapshot{Packages: map[Name]*Package{}} }

// Add adds a package.
func (s *Snapshot) Add(p *Package) { s.Packages[p.Name] = p }

// Names returns the names of the clusters and of the packages.
func (s *Snapshot) Names() (clusters, packages map[string]bool) {
	clusters, packages = map[string]bool{}, map[string]bool{}
	for name := range s.Packages {
		clusters[name.Cluster], packages[name.Package] = true, true
	}
	return clusters, packages
}

func (s *Snapshot) sorted() []*Package {
	return slices.SortedFunc(maps.Values(s.Packages), func(a, b *Package) int { return compareNames(a.Name, b.Name) })
}

// Package is one package of a snapshot.
type Package struct {
	Name Name
	From diag.Origin
	// HasFiles is true for output=packages, and HasVariant for output=variants.
	HasFiles, HasVariant bool
	Uses                 []*ledger.Entry
	Numbers              []layout.Number
	// Objects holds the objects whose bytes differ from the other snapshot's.
	Objects []state.Object
	// Changed is true if any of its files differs, whether or not an object does.
	Changed bool
	// LostPeers holds the former neighbours of a function that has none left. Its cluster then is in Cluster, and the value
	// of that cluster's scope label in Region.
	LostPeers []string
	Cluster   diag.Origin
	Region    string
}

// Sort is what a change is.
type Sort string

// The sorts, the most dangerous first.
const (
	// Orphaned is a CustomResourceDefinition that goes while objects of it stay. Kubernetes deletes those with it.
	Orphaned Sort = "orphaned"
	// Deleted is an object that leaves its cluster and takes data with it.
	Deleted Sort = "deleted"
	// Immutable is an edit that the API server refuses, so that the object must be replaced.
	Immutable Sort = "immutable"
	// Removed is a package that goes.
	Removed Sort = "removed"
	// Switched is a package that goes from one output to the other.
	Switched Sort = "switched"
	// Renamed is a package that has another name or cluster, and keeps its values.
	Renamed Sort = "renamed"
	// Recreated is an object that comes back under another name or namespace.
	Recreated Sort = "recreated"
	// Moved is a holder that gets another value.
	Moved Sort = "moved"
	// Freed is a value that leaves the plans without being retired, so that the next site can get it.
	Freed Sort = "freed"
	// CutOff is a function that loses all its peers while they stay.
	CutOff Sort = "cut-off"
	// Ignored is a change that a function's operator is known not to follow.
	Ignored Sort = "ignored"
	// NeedsRestart is a change to a NetworkAttachmentDefinition, which a pod reads only as it starts.
	NeedsRestart Sort = "needs-restart"
	// Added is a new package.
	Added Sort = "added"
	// Edited is a package, an object or a field that changes, or an object that is added to a package or removed from it.
	Edited Sort = "edited"
	// Follows is an edit to a package's copy of a peer.
	Follows Sort = "follows"
	// WithPackage is an object that goes with its package.
	WithPackage Sort = "with-package"
	// Planned is a new entry of a plan, and Retired one whose holder has gone.
	Planned Sort = "planned"
	Retired Sort = "retired"
)

// Sorts returns the sorts, the most dangerous first.
func Sorts() []Sort {
	return []Sort{
		Orphaned, Deleted, Immutable, Removed, Switched, Renamed, Recreated, Moved, Freed, CutOff, Ignored, NeedsRestart,
		Added, Edited, Follows, WithPackage, Planned, Retired,
	}
}

// Change is one thing that differs.
type Change struct {
	Sort Sort
	// Name is the package, and Was its former name if it is renamed.
	Name, Was Name
	// Object is set for a change to one object. Field is a path in it, or the holder of a value.
	Object krm.ID
	Field  string
	// File is the object's, relative to its package. Before and After are the object itself, and are nil where it is missing.
	File          string
	Before, After *krm.Object
	// Old and New are empty where there is nothing.
	Old, New string
	// Command is what somebody must run once the change has reached the cluster.
	Command string
}

// List is changes, the most dangerous first.
type List []Change

// Sort puts the most dangerous first, and keeps the order within a sort.
func (l List) Sort() {
	sorted := make(List, 0, len(l))
	for _, sort := range Sorts() {
		sorted = append(sorted, l.Of(sort)...)
	}
	copy(l, sorted)
}

// Of returns the changes of one sort.
func (l List) Of(sort Sort) List {
	var found List
	for i := range l {
		if l[i].Sort == sort {
			found = append(found, l[i])
		}
	}
	return found
}

// Renames holds the settings rename and renameNetwork.
type Renames struct{ Packages, Networks ledger.Renames }

func (r Renames) successor(name Name) Name {
	name.Cluster, name.Package = r.Packages.Successor(name.Cluster, name.Package)
	return name
}
