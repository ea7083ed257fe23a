// Package placement is the engine's first stage. It works out which package runs on which cluster, and with what.
package placement

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Placement is one package on one cluster.
type Placement struct {
	*variant.Variant
	// Site is the cluster's spec.clusterName, which plans and packages go by.
	Site      string
	Blueprint *krm.Package
}

// Settings is those of a function that places packages.
type Settings struct {
	topology.Settings
	// Scope is a label of the clusters. Links stay within the clusters that agree on it.
	Scope string
}

// Fleet is what a root package says about its clusters and what they run.
type Fleet struct {
	Root     *krm.Package
	Clusters []*topology.Cluster
	// Topologies is filled in by FromTopologies.
	Topologies []*topology.Topology

	layout topology.Layout
	byName map[string]*topology.Cluster
}

// Read reads the clusters and the blueprints. Like the methods of Fleet, it reports errors to c, or as faults of objects.
func Read(c *function.Context, packages []*krm.Package, settings Settings) *Fleet {
	f := &Fleet{Root: packages[0], Clusters: topology.Clusters(c, packages[0]), byName: map[string]*topology.Cluster{}}
	f.layout = topology.Layout{Settings: settings.Settings, Scope: settings.Scope, Clusters: f.Clusters, Blueprints: variant.BlueprintsIn(packages)}
	for _, cluster := range f.Clusters {
		f.byName[cluster.Name] = cluster
	}
	return f
}

// Labels returns the labels of each cluster by the name of its site.
func (f *Fleet) Labels() map[string]map[string]string {
	labels := make(map[string]map[string]string, len(f.Clusters))
	for _, cluster := range f.Clusters {
		labels[cluster.Site] = cluster.Labels
	}
	return labels
}

// FromTopologies returns a variant for each instance of an NFTopology on each cluster that it selects.
func (f *Fleet) FromTopologies(c *function.Context) []*variant.Variant {
	f.Topologies = f.layout.Topologies(c, f.Root)
	var variants []*variant.Variant
	for _, t := range f.Topologies {
		for _, nf := range t.NFs {
			variants = append(variants, nf.Variant)
		}
	}
	return variants
}

// Place returns a placement for each variant, sorted by cluster and package. A missing blueprint is left nil.
func (f *Fleet) Place(c *function.Context, variants []*variant.Variant) []*Placement {
	variant.WarnOfSets(c, f.Root)
	placements := make([]*Placement, len(variants))
	for i, v := range variants {
		p := &Placement{Variant: v, Site: v.Cluster, Blueprint: f.layout.Blueprints.Find(v.Upstream)}
		if cluster := f.byName[v.Cluster]; cluster != nil {
			p.Site = cluster.Site
		}
		placements[i] = p
	}
	slices.SortStableFunc(placements, func(a, b *Placement) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Package, b.Package))
	})
	return placements
}

// SyncTrackers gives the root an NFTopoTracker for each topology, and returns them.
func (f *Fleet) SyncTrackers(c *function.Context) ([]*krm.Object, error) {
	return f.layout.SyncTrackers(c, f.Root, f.Topologies)
}
