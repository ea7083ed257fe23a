// Package app reads Apps, which say what runs where. It turns an App's interfaces and pools into the requirements that
// a network function has, and what the plans answer into what references read.
package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Type returns the type of an App.
func Type() krm.Type { return function.App() }

// App is a package, the clusters that run it, and what it asks of the plans.
type App struct {
	// Override holds the clusters, the values and the patches.
	*override.Override
	Name      string
	Blueprint string
	// Namespace and ReleaseName are empty unless the App gives them.
	Namespace, ReleaseName string
	// After holds the names of the packages that a site runs first.
	After      []string
	Interfaces []Interface
	Pools      []Pool
	Peers      []Peer
	Objects    []krm.Field
	// NamesBlueprint is false if Blueprint is only the App's own name.
	NamesBlueprint bool
}

// Interface is one of an App's interfaces.
type Interface struct {
	Name string
	// Spec may hold references.
	Spec krm.Field
}

// Network returns the name of the interface's network, as it is written.
func (i Interface) Network() string { return i.Spec.Get("network").Text() }

// Pool is a block of addresses that an App asks for.
type Pool struct {
	Name string
	// Spec may hold references.
	Spec krm.Field
	// Routed is true for a block that is routed to the App's interface, and false for one that lies on the network itself.
	Routed bool
	// NAT is true if the App hides the pool behind its interface's address.
	NAT bool
}

// Network returns the name of the pool's network, as it is written.
func (p Pool) Network() string { return p.Spec.Get("network").Text() }

// Peer says which of the packages with one name an App reads.
type Peer struct {
	Package               string
	SameLabels            []string
	SameCluster, Optional bool
}

// Read reads the root's Apps, sorted by name. What is wrong becomes a fault of the object.
func Read(list *krm.List, root *krm.Package) []*App {
	objects := root.Of(Type())
	apps := make([]*App, len(objects))
	for i, o := range objects {
		if i > 0 && objects[i-1].Name() == o.Name() {
			o.Get("metadata", "name").Failf("is also that of %s; keep one, and say what differs between clusters in an Override", diag.OriginOf(objects[i-1]))
		}
		apps[i] = read(list, o)
	}
	return apps
}

func read(list *krm.List, o *krm.Object) *App {
	spec := o.Get("spec")
	a := &App{
		Override: override.ReadApp(list, o, "blueprint", "namespace", "releaseName", "after", "interfaces", "pools", "peers", "objects"),
		Name:     o.Name(), Blueprint: BlueprintOf(o), NamesBlueprint: spec.Get("blueprint").Text() != "",
		Namespace: spec.Get("namespace").Text(), ReleaseName: spec.Get("releaseName").Text(),
		After: spec.Get("after").Strings(), Objects: spec.Get("objects").Items(),
	}
	if a.Name != "" && !layout.IsName(a.Name) {
		o.Get("metadata", "name").Failf("%q %s", a.Name, layout.NameRule)
	}
	if slices.Contains([]string{layout.Notes, layout.Kustomization, layout.Namespaces}, a.Name) {
		o.Get("metadata", "name").Failf("is %s, which a site's folder has for itself; give the App another name", a.Name)
	}
	if o.Namespace() != "" && o.Namespace() != a.Namespace {
		o.Get("metadata", "namespace").Failf("has no effect, since an App is not deployed; write spec.namespace")
	}
	if a.Namespace != "" && len(content.IsDNS1123Label(a.Namespace)) > 0 {
		spec.Get("namespace").Failf("%q cannot be a namespace; use at most 63 lower-case letters, digits and hyphens", a.Namespace)
	}
	for name, field := range spec.Get("interfaces").Entries() {
		a.Interfaces = append(a.Interfaces, readInterface(name, field))
	}
	for name, field := range spec.Get("pools").Entries() {
		a.Pools = append(a.Pools, a.readPool(name, field))
	}
	for name, field := range spec.Get("peers").Entries() {
		a.Peers = append(a.Peers, readPeer(name, field))
	}
	for _, item := range a.Objects {
		checkObject(item)
	}
	return a
}

func readInterface(name string, field krm.Field) Interface {
	field.Only(append(nf.AttachmentKeys(), "network", "networkName", "vlan")...)
	checkRequirement(name, field)
	if network := field.Get("network"); network.Text() == nephio.DefaultNetwork {
		network.Failf("is the pod network, which every pod has without asking; take the interface out")
	}
	return Interface{Name: name, Spec: field}
}

func (a *App) readPool(name string, field krm.Field) Pool {
	field.Only("network", "networkName", "prefixLength", "ipFamily", "routed", "nat")
	checkRequirement(name, field)
	routed := field.Get("routed")
	p := Pool{Name: name, Spec: field, Routed: !routed.Exists() || routed.Bool(), NAT: field.Get("nat").Bool()}
	if !field.Get("prefixLength").Exists() {
		field.Get("prefixLength").Failf("is missing; give the length of the block, such as 24")
	}
	if slices.ContainsFunc(a.Interfaces, func(i Interface) bool { return i.Name == name }) {
		field.Failf("has the name of one of the App's interfaces; rename one")
	}
	return p
}

func checkRequirement(name string, field krm.Field) {
	if len(content.IsDNS1123Label(strings.ReplaceAll(strings.ToLower(name), "_", "-"))) > 0 {
		field.Failf("cannot be a name in a plan; use letters, digits and hyphens")
	}
	if field.Get("network").Text() == "" {
		field.Get("network").Failf("is missing; name a network, as in {network: ran}")
	}
}

func readPeer(name string, field krm.Field) Peer {
	field.Only("sameLabels", "sameCluster", "optional")
	return Peer{Package: name, SameLabels: field.Get("sameLabels").Strings(), SameCluster: field.Get("sameCluster").Bool(), Optional: field.Get("optional").Bool()}
}

func checkObject(item krm.Field) {
	if !item.IsMap() {
		item.Failf("must be an object, with an apiVersion, a kind and a name; if it is a block of text, take off the |")
		return
	}
	for _, field := range []krm.Field{item.Get("apiVersion"), item.Get("kind"), item.Get("metadata", "name")} {
		if field.Text() == "" {
			field.Failf("is missing; each object needs an apiVersion, a kind and a name")
		}
	}
}

// Asks reports whether the App asks the plans for anything.
func (a *App) Asks() bool { return a != nil && len(a.Interfaces)+len(a.Pools) > 0 }

// BlueprintOf returns the name of the blueprint that an App asks for.
func BlueprintOf(o *krm.Object) string {
	name := cmp.Or(o.Get("spec", "blueprint").Text(), o.Name())
	return strings.TrimPrefix(path.Clean(name), layout.Blueprints+"/")
}
