// Package topology works out which function runs on which cluster, and which of them are linked.
package topology

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Topology is an NFTopology, laid out over the clusters.
type Topology struct {
	Name, Namespace string
	// NFs is sorted by id.
	NFs []*NF

	from diag.Origin
}

// NF is one instance on one cluster.
type NF struct {
	ID, Type, Vendor, Version string
	Cluster                   *Cluster
	Variant                   *porch.Variant
	Neighbours                []string

	plainType, region string
	networks          map[string]string // by the plain name of the interface
	maxConnections    int
}

// Settings holds the settings of a function that lays out topologies.
type Settings struct {
	Approval string `key:"approval" enum:"always|initial|none" default:"always" help:"The approval.nephio.org/policy that a PackageVariant asks for"`
}

// Layout is what the topologies are laid out from.
type Layout struct {
	Settings
	Scope      string
	Clusters   []*Cluster
	Blueprints porch.Blueprints
	Labels     parse.Labels
}

// Topologies lays out the root's NFTopologies, sorted by name. Errors are reported to c, or become faults of objects.
func (l Layout) Topologies(c *function.Context, root *krm.Package) []*Topology {
	classes := map[string]class{}
	for _, o := range current(c, root, nephio.NFClass) {
		classes[o.Name()] = readClass(o)
	}
	var topologies []*Topology
	owners := map[[2]string]instance{} // by cluster and package
	for _, o := range current(c, root, nephio.NFTopology) {
		t := &Topology{Name: o.Name(), Namespace: o.Namespace(), from: diag.OriginOf(o)}
		if !layout.IsName(t.Name) {
			o.Get("metadata", "name").Failf("%q %s", t.Name, layout.NameRule)
		}
		o.Get("spec").Only("nfInstances")
		named := map[string]instance{}
		for _, item := range o.Get("spec", "nfInstances").Items() {
			in := readInstance(item)
			class, known := classes[in.className]
			if first, twice := named[in.name]; twice {
				item.Get("name").Failf("%q is also the name of %s; rename one", in.name, first.Path())
				continue
			}
			named[in.name] = in
			if !known {
				item.Get("nfTemplate", "className").Failf("%q of instance %s is not among the NFClasses %v; correct it, or add that class",
					in.className, in.name, slices.Sorted(maps.Keys(classes)))
			} else {
				t.NFs = append(t.NFs, l.place(c, t, in, class, owners)...)
			}
		}
		slices.SortFunc(t.NFs, func(a, b *NF) int { return strings.Compare(a.ID, b.ID) })
		topologies = append(topologies, t)
	}
	return topologies
}

// place returns the instance's functions: one for each cluster that it selects.
func (l Layout) place(c *function.Context, t *Topology, in instance, class class, owners map[[2]string]instance) []*NF {
	from := diag.OriginOf(in.Object())
	own := map[string]string{nf.CapacityKey: pairs(in.capacity), "interface.networks": pairs(in.networks)}
	maps.DeleteFunc(own, func(_, value string) bool { return value == "" })
	var nfs []*NF
	for _, cluster := range l.Clusters {
		// Porch looks for clusters in the variants' own namespace.
		if cluster.Namespace != "" && t.Namespace != "" && cluster.Namespace != t.Namespace || !in.selector.Matches(labels.Set(cluster.Labels)) {
			continue
		}
		key := [2]string{cluster.Name, in.name}
		if first, twice := owners[key]; twice {
			in.Get("name").Failf("puts a package %s into cluster %s, and so does %s; rename one", in.name, cluster.Name, diag.OriginOf(first.Object()))
		}
		owners[key] = in
		region, labelled := cluster.Labels[l.Scope]
		if l.Scope != "" && !labelled {
			c.Fail(cluster.From.Errorf("metadata.labels", "has no %s, which scope names; label the cluster", l.Scope))
		}
		nf := NF{Type: in.nfType, plainType: plain(in.nfType), Vendor: class.vendor, Version: class.version}
		nf.ID, nf.Cluster, nf.region = ID(in.name, cluster.Site), cluster, region
		nf.Variant = &porch.Variant{
			Name: porch.VariantName(t.Name+"-"+in.name, cluster.Name, in.name), Namespace: cmp.Or(t.Namespace, cluster.Namespace), Topology: t.Name, From: from,
			Upstream: class.upstream, Cluster: cluster.Name, Package: in.name, Provides: class.provides,
			Context: own, Injectors: []porch.Injector{{Name: cluster.Name}},
		}
		if l.Approval != "none" {
			nf.Variant.Approval = l.Approval
		}
		nfs = append(nfs, &nf)
	}
	if typo := l.Labels.MistypedKey(in.selector); typo != "" {
		c.Fail(in.Get("clusterSelector").Errorf("%s", typo))
	} else if nfs == nil {
		c.Warn(in.Get("clusterSelector").Errorf("(%s) matches no cluster, so %s runs nowhere; check the labels", in.selector, in.name))
	}
	return nfs
}

// Wiring is what decides a function's links: its blueprint, and the networks and the capacity that go over the blueprint's.
type Wiring struct {
	// Blueprint is nil if the folder does not have it.
	Blueprint *krm.Package
	// Patched holds the blueprint's [Wired] objects, if the function's patches change them.
	Patched            *krm.List
	Networks, Capacity map[string]string
}

// Link fills in the functions' neighbours, from the wiring of each one's variant.
func (t *Topology) Link(c *function.Context, wirings map[*porch.Variant]Wiring) {
	stock := map[*krm.Package]NF{}
	for _, nf := range t.NFs {
		w := wirings[nf.Variant]
		if _, known := stock[w.Blueprint]; !known {
			stock[w.Blueprint] = wiredBy(Wired(w.Blueprint))
		}
		own := stock[w.Blueprint]
		if w.Patched != nil {
			own = wiredBy(w.Patched.Items())
		}
		nf.networks, nf.maxConnections = maps.Clone(own.networks), own.maxConnections
		for name, network := range w.Networks {
			nf.networks[plain(name)] = network
		}
		if text, stated := w.Capacity["maxNFConnections"]; stated {
			nf.maxConnections, _ = strconv.Atoi(text) // nfdeploy reports one that is no number
		}
	}
	if err := link(t.NFs); err != nil {
		c.Fail(t.from.Errorf("", "%v", err))
	}
	for _, nf := range t.NFs {
		if nf.maxConnections > 0 && len(nf.Neighbours) > nf.maxConnections {
			c.Warn(t.from.Errorf("", "%s has %d peers, and its maxNFConnections is %d; raise that in the instance's capacity, or narrow the links with scope=<label>",
				nf.ID, len(nf.Neighbours), nf.maxConnections))
		}
	}
}

// Wired returns the objects of a blueprint, which may be nil, that decide a function's links.
func Wired(blueprint *krm.Package) []*krm.Object {
	if blueprint == nil {
		return nil
	}
	return blueprint.Of(nephio.Interface.Type(), nephio.Capacity.Type())
}

func wiredBy(objects []*krm.Object) NF {
	nf := NF{networks: map[string]string{}}
	for _, o := range objects {
		if nephio.Interface.Is(o) {
			nf.networks[plain(o.Name())] = o.Get("spec", "networkInstance", "name").Text()
		} else {
			nf.maxConnections = o.Get("spec", "maxNFConnections").Int()
		}
	}
	return nf
}
