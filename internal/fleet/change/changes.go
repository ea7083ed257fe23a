// Package change compares two snapshots of a fleet, and gives one list of typed changes. The gate of a run, its closing
// summary and `specialize diff` all read that list.
package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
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
	Plans    []*ledger.Plan
	// Deploys reports whether a cluster has an object that matches. It is needed only in the newer snapshot.
	Deploys func(cluster string, match func(krm.ID) bool) bool
}

// NewSnapshot returns an empty snapshot.
func NewSnapshot() *Snapshot { return &Snapshot{Packages: map[Name]*Package{}} }

// Add adds a package.
func (s *Snapshot) Add(p *Package) { s.Packages[p.Name] = p }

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
	// Definitions is its CustomResourceDefinitions.
	Definitions []*krm.Object
	// Objects holds the objects that differ from the other snapshot's, if the edits are wanted one by one. Otherwise Changed says
	// whether there are any.
	Objects []*krm.Object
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
	// Added is a new package.
	Added Sort = "added"
	// Edited is a field that changes, or an object that is added to a package or removed from it.
	Edited Sort = "edited"
	// Follows is an edit to a package's copy of a peer.
	Follows Sort = "follows"
)

// Sorts returns the sorts, the most dangerous first.
func Sorts() []Sort {
	return []Sort{Orphaned, Removed, Switched, Renamed, Recreated, Moved, Freed, CutOff, Ignored, Added, Edited, Follows}
}

// Change is one thing that differs.
type Change struct {
	Sort Sort
	// Name is the package, and Was its former name if it is renamed.
	Name, Was Name
	// Object is set for a change to one object. Field is a path in it, or the holder of a value.
	Object krm.ID
	Field  string
	// Old and New are empty where there is nothing.
	Old, New string
	// Command is what somebody must run once the change has reached the cluster.
	Command string
}

// List is changes, the most dangerous first.
type List []Change

// Sort puts the most dangerous first, and keeps the order within a sort.
func (l List) Sort() {
	order := Sorts()
	slices.SortStableFunc(l, func(a, b Change) int { return slices.Index(order, a.Sort) - slices.Index(order, b.Sort) })
}

// Of returns the changes of one sort.
func (l List) Of(sort Sort) List {
	return slices.DeleteFunc(slices.Clone(l), func(c Change) bool { return c.Sort != sort })
}

// Renames holds the settings rename and renameNetwork.
type Renames struct{ Packages, Networks ledger.Renames }

func (r Renames) successor(name Name) Name {
	name.Cluster, name.Package = r.Packages.Successor(name.Cluster, name.Package)
	return name
}
