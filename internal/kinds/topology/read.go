package topology

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// current returns a package's objects of a topology kind, those of the prototypes' group included.
func current(c *function.Context, pkg *krm.Package, kind nephio.Kind) []*krm.Object {
	legacy := krm.Type{APIVersion: "req.nephio.org/v1alpha1", Kind: kind.Type().Kind}
	objects := pkg.Of(kind.Type(), legacy)
	for i, o := range objects {
		if o.Is(legacy) {
			c.Warn(o.Get("apiVersion").Errorf("is the legacy %s, and is read as the current form; change it to %s, with nfInterfaces for nfAttachments",
				o.Type().APIVersion, kind.Type().APIVersion))
		}
		if i > 0 && objects[i-1].Name() == o.Name() {
			o.Get("metadata", "name").Failf("is also that of %s; rename or remove one", diag.OriginOf(objects[i-1]))
		}
	}
	return objects
}

// Cluster is a WorkloadCluster of the fleet.
type Cluster struct {
	// Name is its metadata.name, which Porch fans out by, and Site its spec.clusterName, which packages go by.
	Name, Site, Namespace string
	// Master is its spec.masterInterface.
	Master              string
	CNIs                []string
	Labels, Annotations map[string]string
	Settings            map[string]string
	From                diag.Origin
}

// Clusters reads the WorkloadClusters of a fleet's root, sorted by name.
func Clusters(c *function.Context, root *krm.Package) []*Cluster {
	nephio.CheckTypes(root.Items())
	var clusters []*Cluster
	byName, bySite := map[string]*Cluster{}, map[string]*Cluster{}
	for _, o := range nephio.WorkloadCluster.In(root) {
		workloadcluster.Check(o)
		cluster := &Cluster{
			Name: o.Name(), Site: cmp.Or(workloadcluster.Name(o), o.Name()), Namespace: o.Namespace(), Labels: o.Labels(), From: diag.OriginOf(o),
			Settings: porch.SiteSettings(o), Master: o.Get("spec", "masterInterface").Text(), CNIs: o.Get("spec", "cnis").Strings(),
			Annotations: o.Get("metadata", "annotations").StringMap(),
		}
		switch {
		case !layout.IsName(cluster.Name):
			o.Get("metadata", "name").Failf("%q %s", cluster.Name, layout.NameRule)
		case byName[cluster.Name] != nil:
			o.Get("metadata", "name").Failf("is also that of %s; rename or remove one", byName[cluster.Name].From)
		case bySite[cluster.Site] != nil:
			o.Get("spec", "clusterName").Failf("%s is also that of %s; give each cluster its own", cluster.Site, bySite[cluster.Site].From)
		case cluster.Site != cluster.Name:
			c.Warn(o.Get("spec", "clusterName").Errorf("is %s, and differs from metadata.name, which names the cluster's repository and folder; "+
				"make them the same", cluster.Site))
		}
		byName[cluster.Name], bySite[cluster.Site], clusters = cluster, cluster, append(clusters, cluster)
	}
	return clusters
}

type class struct {
	vendor, version, provides string
	upstream                  porch.Upstream
}

func readClass(o *krm.Object) class {
	spec := o.Get("spec")
	ref := spec.Get("packageRef")
	c := class{
		vendor: spec.Get("vendor").Text(), version: spec.Get("version").Text(), provides: o.Annotation(layout.ProvidesKey),
		upstream: porch.Upstream{Repo: ref.Get("repository").Text(), Package: ref.Get("packageName").Text(), Workspace: ref.Get("revision").Text()},
	}
	for _, key := range []string{"repository", "packageName"} {
		if ref.Get(key).Text() == "" {
			ref.Get(key).Failf("is missing; say which blueprint the class stands for")
		}
	}
	// Porch finds an upstream by its workspace name alone, and falls back to main without a word.
	if !layout.IsName(c.upstream.Workspace) {
		ref.Get("revision").Failf("%q is not a usable workspace name; name the blueprint's workspace, such as v1 or main", c.upstream.Workspace)
	}
	return c
}

// instance is an entry of an NFTopology.
type instance struct {
	krm.Field
	name, nfType, className string
	selector                labels.Selector
	capacity, networks      map[string]string
}

func readInstance(f krm.Field) instance {
	f.Only("name", "clusterSelector", "nfTemplate")
	template, selector := f.Get("nfTemplate"), f.Get("clusterSelector")
	template.Only("nfType", "className", "capacity", "nfInterfaces", "nfAttachments")
	in := instance{
		Field: f, name: f.Get("name").Text(), nfType: template.Get("nfType").Text(), className: template.Get("className").Text(),
		selector: parse.Selector(selector), capacity: nf.ReadCapacity(template.Get("capacity")), networks: map[string]string{},
	}
	if !layout.IsName(in.name) {
		f.Get("name").Failf("%q %s", in.name, layout.NameRule)
	}
	if in.nfType == "" {
		template.Get("nfType").Failf("is missing; give the function's type, such as upf")
	}
	if !selector.Present() {
		selector.Failf("is missing; select clusters by their labels, or write {} for all of them")
	}
	for _, item := range append(template.Get("nfInterfaces").Items(), template.Get("nfAttachments").Items()...) {
		item.Only("name", "networkInstanceName")
		name, network := item.Get("name").Text(), item.Get("networkInstanceName").Text()
		if _, twice := in.networks[name]; twice || name == "" || network == "" || strings.ContainsAny(name+network, ",=") {
			item.Failf("needs a name of its own and a networkInstanceName, without commas or equals signs; correct it")
		}
		in.networks[name] = network
	}
	return in
}

// pairs writes a map as a setting takes it: key=value,….
func pairs(m map[string]string) string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		list = append(list, key+"="+m[key])
	}
	return strings.Join(list, ",")
}
