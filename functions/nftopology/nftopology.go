// Package nftopology turns NFTopologies into PackageVariants and NFTopoTrackers.
package nftopology

import (
	_ "embed"
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Scope string          `key:"scope" help:"A label of the WorkloadClusters: links stay within the clusters that agree on it. A run without it keeps the last one; scope= ends it"`
	Prune layout.Coverage `key:"prune" once:"true" type:"names" help:"Allow variants to go: all with true, or <cluster>, <cluster>/<package> or */<package>"`
	topology.Settings
}

// Function returns nf-topology.
func Function() function.Function {
	return function.New(function.Info{
		Name: "nf-topology", Summary: "Turn an NFTopology and the clusters into PackageVariants, and a tracker with their links", Doc: doc, SeesBlueprints: true,
		Example: "specialize nf-topology fleet",
	}, run)
}

func run(c *function.Call[settings]) error {
	fleet := place.Read(c.Context, c.List.Packages(), place.Settings{Settings: c.Settings.Settings, Scope: c.Settings.Scope, NeedsNoBlueprints: true})
	root, all := fleet.Root, fleet.FromTopologies(c.Context)
	if len(fleet.Overrides) > 0 { // which may name the packages of other variants too
		for _, o := range slices.DeleteFunc(nephio.PackageVariant.In(root), porch.IsGenerated) {
			all = append(all, porch.ReadVariant(o))
		}
	}
	placements := slices.DeleteFunc(fleet.Place(c.Context, all), func(p *place.Placement) bool { return p.Topology == "" })
	fleet.LookUpNumbers(c.Context, placements)
	if c.Failed() || c.List.Err() != nil {
		return nil //nolint:nilerr // the runner reports the list's faults
	}

	variants := krm.Generated{Owns: func(o *krm.Object) bool {
		return nephio.PackageVariant.Is(o) && o.Annotation(porch.TopologyKey) != ""
	}}
	wanted := map[string]*porch.Variant{}
	for _, p := range placements {
		if first := wanted[p.Name]; first != nil && first.Dir() != p.Dir() {
			c.Fail(p.From.Errorf("", "gives %s and %s the one PackageVariant name %s; rename an instance", first.Dir(), p.Dir(), p.Name))
		}
		if len(p.Patches) > 0 {
			c.Warnf("a variant carries the values of Overrides, but not their patches; expand adds those, and for Porch use `fleet -- output=variants`")
		}
		variants.Want, variants.Exact = append(variants.Want, p.Object()), p.OwnedFields()
		wanted[p.Name] = p.Variant
	}
	for _, o := range nephio.PackageVariant.In(root) {
		cluster, pkg := o.Get("spec", "downstream", "repo").Text(), o.Get("spec", "downstream", "package").Text()
		if variants.Owns(o) && wanted[o.Name()] == nil && !c.Settings.Prune.Covers(cluster, pkg) {
			c.Fail(o.Errorf("would be removed, and Porch would delete its package, since the topology no longer puts %s on cluster %s; "+
				"check the labels and the selectors, and if it is meant run once with --prune=%[2]s/%[1]s", pkg, cluster))
		}
	}
	_, err := root.Sync(variants)
	_, trackerErr := fleet.SyncTrackers()
	return errors.Join(err, trackerErr)
}
