// Package nftopology turns NFTopologies into PackageVariants and NFTopoTrackers.
package nftopology

import (
	_ "embed"
	"errors"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Scope string `key:"scope" help:"A label of the WorkloadClusters: links stay within the clusters that agree on it"`
	topology.Settings
}

// Function returns nf-topology.
func Function() function.Function {
	return function.New(function.Info{
		Name: "nf-topology", Summary: "Turn an NFTopology and the clusters into PackageVariants, and a tracker with their links", Doc: doc, SeesBlueprints: true,
	}, run)
}

func run(c *function.Call[settings]) error {
	packages := c.List.Packages()
	root := packages[0]
	layout := topology.Layout{
		Settings: c.Settings.Settings, Scope: c.Settings.Scope, Clusters: topology.Clusters(c.Context, root), Blueprints: variant.BlueprintsIn(packages),
	}
	topologies := layout.Topologies(c.Context, root)

	variants := krm.Generated{Exact: variant.OwnedFields(), Owns: func(o *krm.Object) bool {
		return nephioapi.PackageVariant.Is(o) && o.Annotation(variant.TopologyKey) != ""
	}}
	wanted := map[string]*variant.Variant{}
	for _, t := range topologies {
		for _, nf := range t.NFs {
			v := nf.Variant
			if first := wanted[v.Name]; first != nil && first.Dir() != v.Dir() {
				c.Fail(v.From.Errorf("", "gives %s and %s the one PackageVariant name %s; rename an instance", first.Dir(), v.Dir(), v.Name))
			}
			variants.Want, wanted[v.Name] = append(variants.Want, v.Object()), v
		}
	}
	for _, o := range nephioapi.PackageVariant.In(root) {
		if variants.Owns(o) && wanted[o.Name()] == nil {
			down := o.Get("spec", "downstream")
			c.Warn(o.Errorf("is removed, since the topology no longer puts %s on cluster %s; Porch will delete that package",
				down.Get("package").Text(), down.Get("repo").Text()))
		}
	}
	_, err := root.Sync(variants)
	_, trackerErr := layout.SyncTrackers(c.Context, root, topologies)
	return errors.Join(err, trackerErr)
}
