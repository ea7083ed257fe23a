// Package override reads Overrides, which hold all that differs between sites, and works out what they give one package.
package override

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Type returns the type of an Override.
func Type() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "Override"} }

// Rank orders Overrides by how narrowly they choose their clusters. A later rank wins.
type Rank int

// The ranks.
const (
	EveryCluster Rank = iota
	BySelector
	ByName
)

// Override is what some packages on some clusters get beyond their blueprint.
type Override struct {
	From     diag.Origin
	Rank     Rank
	Priority int
	// Clusters is set for the rank ByName, and Selector for BySelector.
	Clusters []string
	Selector labels.Selector
	// Packages is nil for every package.
	Packages []string
	Revision string
	Patches  []patch.Patch
	// Networks is the names under spec.networks.
	Networks []string

	values []*Value
}

// Covers reports whether the Override is for the package, on the clusters that it selects.
func (o *Override) Covers(pkg string) bool {
	return o.Packages == nil || slices.Contains(o.Packages, pkg)
}

// Keys returns the keys that the Override's values have in a package context.
func (o *Override) Keys() []string {
	keys := make([]string, len(o.values))
	for i, v := range o.values {
		keys[i], _ = contextKey(v.Key)
	}
	return keys
}

// compare puts Overrides in the order in which they apply.
func compare(a, b *Override) int {
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Priority, b.Priority), strings.Compare(a.From.ID.Name, b.From.ID.Name))
}

// Ties reports whether neither Override wins over the other.
func (o *Override) Ties(other *Override) bool {
	return o.Rank == other.Rank && o.Priority == other.Priority
}

// Read reads the root's Overrides, in the order in which they apply. What is wrong becomes a fault of the object.
func Read(root *krm.Package) []*Override {
	objects := root.Of(Type())
	overrides := make([]*Override, len(objects))
	for i, o := range objects {
		if i > 0 && objects[i-1].Name() == o.Name() {
			o.Get("metadata", "name").Failf("is also that of %s; rename or remove one", diag.OriginOf(objects[i-1]))
		}
		overrides[i] = read(o)
	}
	slices.SortStableFunc(overrides, compare)
	return overrides
}

func read(o *krm.Object) *Override {
	if version := o.Get("apiVersion"); version.Text() != function.APIVersion {
		version.Failf("is %s, and this release reads only %s; use a later release", version.Text(), function.APIVersion)
	}
	if o.Name() == "" {
		o.Get("metadata", "name").Failf("is missing; give the Override a name")
	}
	o.Root().Only("apiVersion", "kind", "metadata", "spec")
	spec := o.Get("spec")
	spec.Only("clusterSelector", "clusters", "packages", "priority", "revision", "values", "numbers", "patches", "networks")
	read := &Override{From: diag.OriginOf(o), Priority: spec.Get("priority").Int(), Revision: spec.Get("revision").Text()}
	read.readClusters(spec)
	// A list whose items are all commented out is null. It must select nothing, and not everything.
	if packages := spec.Get("packages"); packages.Present() {
		read.Packages = append([]string{}, packages.Strings()...)
	}
	if read.Revision != "" && read.Packages == nil {
		spec.Get("revision").Failf("needs spec.packages, since a revision belongs to one blueprint; name the packages")
	}
	read.values = readValues(read, spec.Get("values"))
	read.readNumbers(spec.Get("numbers"))
	read.readNetworks(spec.Get("networks"))
	for _, item := range spec.Get("patches").Items() {
		read.Patches = append(read.Patches, patch.Read(item))
	}
	return read
}

func (o *Override) readClusters(spec krm.Field) {
	names, selector := spec.Get("clusters"), spec.Get("clusterSelector")
	switch {
	case names.Present() && selector.Present():
		names.Failf("is given together with clusterSelector; keep one")
	case names.Present():
		o.Rank, o.Clusters = ByName, names.Strings()
	case selector.Present():
		o.Rank, o.Selector = BySelector, parse.Selector(selector)
		if o.Selector.Empty() && (!selector.Exists() || selector.Len() > 0) {
			selector.Failf("has no labels; give it some, or remove it to select every cluster")
		}
	}
}
