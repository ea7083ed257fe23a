package topology

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// SiteIDLabel gives an NFDeployment the id that it has in a tracker.
const SiteIDLabel = "nephio.org/nf-site-id"

// Function is one package on one cluster. It has at least one of Tracker, Package, Variant and Slice.
type Function struct {
	// Cluster is empty for a package that has no site yet.
	ID, Name, Cluster     string
	Type, Vendor, Version string
	// Peers holds the ids that its tracker links it to.
	Peers []string

	Package                 *krm.Package
	Tracker, Variant, Slice *krm.Object
}

// Roster is what a folder holds, less its blueprints.
type Roster struct {
	// Functions is sorted by cluster and name.
	Functions []*Function
	// Packages starts with the top one.
	Packages []*krm.Package
	Trackers []*krm.Object
	// Clusters is the top package's WorkloadClusters by the name of their site.
	Clusters map[string]*krm.Object

	sites  map[*krm.Package]string
	byName map[[2]string]*Function
}

// ReadRoster reads a list. isDump tells the NFDeployments of a cluster's dump from a package's own.
func ReadRoster(list *krm.List, isDump func(*krm.Object) bool) *Roster {
	r := &Roster{Clusters: map[string]*krm.Object{}, sites: map[*krm.Package]string{}, byName: map[[2]string]*Function{}}
	r.Packages = slices.DeleteFunc(list.Packages(), func(pkg *krm.Package) bool { return strings.HasPrefix(pkg.Dir+"/", function.BlueprintsDir+"/") })
	nephio.CheckTypes(r.Packages[0].Items())
	siteOfRepo := map[string]string{}
	for _, o := range nephio.WorkloadCluster.In(r.Packages[0]) {
		if site := workloadcluster.Name(o); site != "" {
			r.Clusters[site], siteOfRepo[o.Name()] = o, site
		}
	}
	for _, pkg := range r.Packages {
		for _, tracker := range nephio.NFTopoTracker.In(pkg) {
			r.addTracker(tracker)
		}
	}
	for _, pkg := range r.Packages {
		r.addPackage(pkg, slices.DeleteFunc(nephio.NFDeployment.In(pkg), isDump))
	}
	for _, o := range nephio.PackageVariant.In(r.Packages[0]) {
		repo, name := o.Get("spec", "downstream", "repo").Text(), o.Get("spec", "downstream", "package").Text()
		r.function(cmp.Or(siteOfRepo[repo], repo), name).Variant = o
	}
	for _, o := range r.Packages[0].Of(siteplan.Type()) {
		if spec := o.Get("spec"); spec.Get("package").Text() != "" {
			r.function(spec.Get("cluster").Text(), spec.Get("package").Text()).Slice = o
		}
	}
	slices.SortStableFunc(r.Functions, func(a, b *Function) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Name, b.Name))
	})
	return r
}

// SiteOf returns the cluster that a package is for, which a subpackage takes from the one above it, or "".
func (r *Roster) SiteOf(pkg *krm.Package) string { return r.sites[pkg] }

// Sites returns the names of all clusters that the folder speaks of, sorted.
func (r *Roster) Sites() []string {
	names := slices.Collect(maps.Keys(r.Clusters))
	for _, f := range r.Functions {
		names = append(names, f.Cluster)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *Roster) function(cluster, name string) *Function {
	if f := r.byName[[2]string{cluster, name}]; f != nil {
		return f
	}
	return r.add(cluster, name)
}

func (r *Roster) add(cluster, name string) *Function {
	f := &Function{ID: ID(name, cluster), Name: name, Cluster: cluster}
	if cluster == "" {
		f.ID = name
	}
	r.Functions, r.byName[[2]string{cluster, name}] = append(r.Functions, f), f
	return f
}

func (r *Roster) addTracker(tracker *krm.Object) {
	r.Trackers = append(r.Trackers, tracker)
	for _, item := range tracker.Get("spec", "nfInstances").Items() {
		id, cluster := item.Get("id").Text(), item.Get("clusterName").Text()
		name := strings.TrimSuffix(id, ID("", cluster))
		switch first := r.byName[[2]string{cluster, name}]; {
		case id == "" || cluster == "":
			item.Failf("needs both an id and a clusterName; add them, or write the tracker again with `specialize fleet`")
		case first != nil:
			item.Get("id").Failf("%s is in %s already; remove one", id, diag.OriginOf(first.Tracker))
		default:
			f := r.add(cluster, name)
			f.ID, f.Tracker = id, tracker
			f.Type, f.Vendor, f.Version = item.Get("nfType").Text(), item.Get("nfVendor").Text(), item.Get("nfVersion").Text()
			for _, link := range item.Get("connectivities").Items() {
				f.Peers = append(f.Peers, link.Get("neighborName").Text())
			}
		}
	}
}

func (r *Roster) addPackage(pkg *krm.Package, nfs []*krm.Object) {
	isFleet := pkg.Parent == nil && (len(pkg.Children) > 0 && len(nfs) == 0 ||
		len(pkg.Of(nephio.NFTopology.Type(), nephio.NFTopoTracker.Type(), nephio.PackageVariant.Type(), function.App())) > 0)
	if isFleet {
		return
	}
	own := workloadcluster.SiteOf(pkg)
	r.sites[pkg] = cmp.Or(own, r.sites[pkg.Parent])
	if len(nfs) == 0 && (pkg.Kptfile == nil || own == "" && len(pkg.Gates())+len(nephio.Interface.In(pkg)) == 0) {
		return
	}
	name := pkg.Name()
	if name == "" && len(nfs) > 0 {
		name = nfs[0].Name()
	}
	f := r.tracked(r.sites[pkg], nfs)
	if f == nil {
		f = r.function(r.sites[pkg], cmp.Or(name, path.Base(pkg.Dir)))
	}
	if f.Package != nil {
		f = r.add(f.Cluster, f.Name)
		f.ID = pkg.Dir
	}
	f.Package = pkg
	if f.Type == "" && len(nfs) > 0 {
		f.Type = TypeOf(nfs[0].Get("spec", "provider").Text())
	}
}

// tracked returns the entry of a hand-written tracker whose id is an NFDeployment's label or name, or nil.
func (r *Roster) tracked(cluster string, nfs []*krm.Object) *Function {
	for _, nf := range nfs {
		id := cmp.Or(nf.Labels()[SiteIDLabel], nf.Name())
		if f := r.byName[[2]string{cluster, id}]; f != nil && f.ID == id && f.Package == nil {
			return f
		}
	}
	return nil
}

// TypeOf returns the type of function that a provider such as upf.free5gc.io stands for.
func TypeOf(provider string) string {
	nfType, _, _ := strings.Cut(provider, ".")
	return nfType
}
