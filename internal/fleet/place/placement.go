// Package place is the engine's first stage. It works out which package runs on which cluster, and with what.
package place

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Placement is one package on one cluster.
type Placement struct {
	// Variant has the revision and the context that the Overrides have given it. Written is how it was before.
	*porch.Variant
	Written *porch.Variant
	// Site is the cluster's spec.clusterName, which plans and packages go by.
	Site      string
	Blueprint *krm.Package
	// Overrides holds the Overrides that cover it, in the order in which they apply.
	Overrides []*override.Override
	Values    *override.Values
	Patches   []patch.Patch

	// App is nil unless an App has placed the package, and Requests unless that has interfaces or pools.
	App      *app.App
	Requests *app.Requests
	// After names the packages that the site runs first. A site need not have them all.
	After []string
	// Chart is the path of the blueprint if that is a Helm chart. ChartLayers is also for a chart that a step renders.
	Chart       string
	ChartLayers []*override.ChartLayer
	Content     Content

	hasChartStep bool
}

// Label returns <cluster>/<package>, which is how messages and settings name a placement.
func (p *Placement) Label() string { return p.Cluster + "/" + p.Package }

// Settings holds the settings of a function that places packages.
type Settings struct {
	topology.Settings
	// Scope is a label of the clusters. Links stay within the clusters that agree on it.
	Scope string
	// NeedsNoBlueprints is true for a function that renders nothing, and so can do without what a PackageVariantSet needs.
	NeedsNoBlueprints bool
	// RendersApps is true for fleet. For any other function, Place leaves the Apps out.
	RendersApps bool
	// OnlyCluster limits Place to one cluster. It then makes none of the checks that need all the placements.
	OnlyCluster string
}

// Fleet is what a root package says about its clusters and what they run.
type Fleet struct {
	Root     *krm.Package
	Clusters []*topology.Cluster
	Apps     []*app.App
	// Overrides starts with those that the Apps are.
	Overrides []*override.Override
	// Disabled holds the placements that Place has left out for an Override's enabled: false.
	Disabled []*Placement
	// Topologies is filled in by FromTopologies.
	Topologies []*topology.Topology

	pools                          map[string]*ledger.Pool
	layout                         topology.Layout
	byName                         map[string]*topology.Cluster
	needsNoBlueprints, rendersApps bool
	onlyCluster                    string
	disk                           driver.Folder
	// noBlueprint is the empty blueprint of an App that has only objects.
	noBlueprint *krm.Package

	// These remember what has been read.
	networks   *networks.Set
	charts     map[*krm.Package]bool
	versions   map[*krm.Package]string
	chartFiles map[string]chartFile
}

// Read reads the clusters and the blueprints. Like the methods of Fleet, it reports errors to c, or as faults of objects.
func Read(c *function.Context, packages []*krm.Package, settings Settings) *Fleet {
	f := &Fleet{Root: packages[0], Clusters: topology.Clusters(c, packages[0]), byName: map[string]*topology.Cluster{}}
	f.needsNoBlueprints, f.rendersApps, f.disk = settings.NeedsNoBlueprints, settings.RendersApps, c.Host.Driver.Folder
	f.charts, f.versions, f.chartFiles = map[*krm.Package]bool{}, map[*krm.Package]string{}, map[string]chartFile{}
	f.noBlueprint, f.onlyCluster = emptyBlueprint(), settings.OnlyCluster
	f.layout = topology.Layout{Settings: settings.Settings, Scope: settings.Scope, Clusters: f.Clusters, Blueprints: blueprintsIn(c, packages), Labels: parse.Labels{}}
	if !c.IsGiven("scope") {
		f.layout.Scope = topology.EarlierScope(f.Root)
	}
	for _, cluster := range f.Clusters {
		f.byName[cluster.Name] = cluster
		f.layout.Labels.Add(cluster.Name, cluster.Labels)
	}
	f.Apps = app.Read(c.List, f.Root)
	for _, a := range f.Apps {
		f.Overrides = append(f.Overrides, a.Override)
	}
	f.Overrides, f.pools = append(f.Overrides, override.Read(c.List, f.Root)...), networks.ReadNumberPools(f.Root)
	for _, o := range f.Overrides {
		if o.Selector != nil {
			c.Fail(f.CheckSelector(o.From, o.Selector))
		}
	}
	for _, pkg := range packages[1:] {
		for _, o := range pkg.Of(app.Type(), override.Type()) {
			o.Root().Failf("lies in the package %s, and only the top package's %ss count; move it up there", pkg.Dir, o.Type().Kind)
		}
	}
	return f
}

// Scope returns the run's scope, which is the earlier run's unless one is given.
func (f *Fleet) Scope() string { return f.layout.Scope }

// CheckSelector refuses a spec.clusterSelector with a mistyped label.
func (f *Fleet) CheckSelector(from diag.Origin, selector labels.Selector) error {
	if typo := cmp.Or(f.layout.Labels.MistypedKey(selector), f.layout.Labels.MistypedValue(selector)); typo != "" {
		return from.Errorf("spec.clusterSelector", "%s", typo)
	}
	return nil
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
func (f *Fleet) FromTopologies(c *function.Context) []*porch.Variant {
	f.Topologies = f.layout.Topologies(c, f.Root)
	var variants []*porch.Variant
	for _, t := range f.Topologies {
		for _, nf := range t.NFs {
			variants = append(variants, nf.Variant)
		}
	}
	return variants
}

// Place returns a placement for each of the variants, each target of the root's PackageVariantSets and each cluster of its
// Apps, sorted by cluster and package. It also links the functions of the topologies. A missing blueprint is left nil.
func (f *Fleet) Place(c *function.Context, variants []*porch.Variant) []*Placement {
	variants = f.withSets(c, variants)
	if c.List.Err() != nil {
		return nil
	}
	placements := make([]*Placement, len(variants))
	for i, v := range variants {
		own := *v
		placements[i] = &Placement{Variant: &own, Written: v, Site: v.Cluster}
		if cluster := f.byName[v.Cluster]; cluster != nil {
			placements[i].Site = cluster.Site
		}
	}
	placements = append(placements, f.fromApps()...)
	slices.SortStableFunc(placements, func(a, b *Placement) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Package, b.Package))
	})
	if f.onlyCluster != "" {
		return f.applyOverrides(c, slices.DeleteFunc(placements, func(p *Placement) bool { return p.Cluster != f.onlyCluster }))
	}
	placements = f.applyOverrides(c, placements)
	f.link(c, placements)
	return placements
}

// withSets adds the variants of the PackageVariantSets, less those whose package another variant makes already.
func (f *Fleet) withSets(c *function.Context, variants []*porch.Variant) []*porch.Variant {
	lacks := c.Fail
	if f.needsNoBlueprints {
		lacks = c.Note
	}
	fromSets := porch.ExpandSets(c, f.Root, f.layout.Blueprints, lacks)
	if fromSets == nil {
		return variants
	}
	filled := make(map[string]*porch.Variant, len(variants))
	for _, v := range variants {
		filled[v.Dir()] = v
	}
	var sets []diag.Origin
	skipped := map[diag.Origin][]string{}
	for _, v := range fromSets {
		switch other := filled[v.Dir()]; {
		case other == nil:
			variants = append(variants, v)
		case other.Set != v.Set && other.Upstream.Package != v.Upstream.Package:
			c.Fail(v.From.Errorf("", "gives %s/%s the blueprint %s, and %s gives it %s; keep one of the two, or rename a package",
				v.Cluster, v.Package, v.Upstream.Package, other.From, other.Upstream.Package))
		case other.Set != v.Set: // the set's own output, which expand reads, is no rival
			sets = append(sets, v.From)
			skipped[v.From] = append(skipped[v.From], fmt.Sprintf("%s/%s (%s)", v.Cluster, v.Package, other.From.ID))
		}
	}
	for _, set := range slices.Compact(sets) {
		c.Warn(set.Errorf("", "is skipped where something else gives the package already: %s; keep one of the two", diag.Some(skipped[set], ", ")))
	}
	return variants
}

// link joins the functions of each topology by the networks that their placements have ended up with.
func (f *Fleet) link(c *function.Context, placements []*Placement) {
	wirings := map[*porch.Variant]topology.Wiring{}
	for _, p := range placements {
		if p.Topology == "" {
			continue
		}
		w := topology.Wiring{Blueprint: p.Blueprint, Networks: p.Values.Pairs(override.NetworksKey), Capacity: p.Values.Pairs(override.CapacityKey)}
		if len(p.Patches) > 0 {
			w.Patched = patch.Preview(topology.Wired(p.Blueprint), p.Patches)
		}
		wirings[p.Written] = w
	}
	disabled := map[*porch.Variant]bool{}
	for _, p := range f.Disabled {
		disabled[p.Written] = true
	}
	for _, t := range f.Topologies {
		t.NFs = slices.DeleteFunc(t.NFs, func(nf *topology.NF) bool { return disabled[nf.Variant] })
		t.Link(c, wirings)
	}
}

// SyncTrackers gives the root an NFTopoTracker for each topology, and returns them.
func (f *Fleet) SyncTrackers() ([]*krm.Object, error) {
	return f.layout.SyncTrackers(f.Root, f.Topologies)
}

// Cluster returns the cluster with the given metadata.name, or nil.
func (f *Fleet) Cluster(name string) *topology.Cluster { return f.byName[name] }
