// Package bootstrap writes what each cluster needs before it can take packages: its repository, and its GitOps tool's objects.
package bootstrap

import (
	_ "embed"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const outputDir = "bootstrap"

// Function returns bootstrap.
func Function() function.Function {
	return function.New(function.Info{
		Name: "bootstrap", Summary: "Write each cluster's repository objects, and those of its GitOps tool", Doc: doc, StoresSettings: true,
		Example: "specialize bootstrap fleet -- gitURL=https://git.example.org/fleet.git gitops=flux",
	}, run)
}

func run(c *function.Call[gitops.Settings]) error {
	root := c.List.Packages()[0]
	s, err := c.Settings.ForBootstrap(root)
	if err != nil {
		return err
	}
	clusters := topology.Clusters(c.Context, root)
	owns := func(o *krm.Object) bool { return o.Annotation(gitops.OwnerKey) != "" }
	if len(clusters) == 0 && !slices.ContainsFunc(root.Items(), owns) {
		return errors.New("there is no WorkloadCluster here; run bootstrap on the folder that has the clusters")
	}
	if err := c.List.Err(); err != nil {
		return err
	}

	var packages map[string][]string
	if s.UsesPorch {
		packages = packagesByRepository(root)
	}
	var encrypted map[string]bool
	if s.GitOps == gitops.Flux && s.Units == gitops.PerSite {
		encrypted = encryptedSites(c.List)
	}
	generated := krm.Generated{Owns: owns, Exact: ownedFields(s)}
	for _, cluster := range clusters {
		site := site{Setup: s, name: cluster.Name, namespace: cluster.Namespace, isEncrypted: encrypted[cluster.Name], packages: packages[cluster.Name]}
		if err := site.check(); err != nil {
			c.Fail(cluster.From.Errorf("metadata.name", "%v", err))
		}
		for _, o := range site.objects() {
			o.Path = path.Join(outputDir, cluster.Name+".yaml")
			generated.Want = append(generated.Want, o.SetAnnotation(gitops.OwnerKey, cluster.Name))
		}
	}
	if s.UsesPorch || s.UsesGitea {
		warnOfSubstrings(c.Context, clusters)
	}
	warnOfRemovals(c.Context, root, generated.Want)
	if !s.UsesPorch {
		checkFolders(c.Context, s, root, clusters)
	}
	if s.UsesPorch && len(packages) == 0 {
		warnOfNoVariants(c.Context, s)
	}
	_, err = root.Sync(generated)
	return err
}

// encryptedSites returns the clusters whose folders have a SOPS file.
func encryptedSites(list *krm.List) map[string]bool {
	encrypted := map[string]bool{}
	for _, o := range list.Items() {
		if site, inSites := layout.InSites(o.Path); inSites && !encrypted[site.Cluster] {
			encrypted[site.Cluster] = gitops.NeedsDecryption(o)
		}
	}
	return encrypted
}

func packagesByRepository(root *krm.Package) map[string][]string {
	packages := map[string][]string{}
	for _, o := range nephio.PackageVariant.In(root) {
		v := porch.ReadVariant(o)
		if i, found := slices.BinarySearch(packages[v.Cluster], v.Package); !found {
			packages[v.Cluster] = slices.Insert(packages[v.Cluster], i, v.Package)
		}
	}
	return packages
}

// warnOfNoVariants is for repositories that Porch is to fill, when nothing here says with what.
func warnOfNoVariants(c *function.Context, s gitops.Setup) {
	if len(builtFolders(c.List)) > 0 {
		c.Warnf("the fleet has output=packages, which gives Porch nothing to put into the clusters' repositories; " +
			"run `specialize fleet` with output=variants, or set porch=false and copy each folder under sites/ yourself")
	} else if s.GitOps == gitops.Flux {
		c.Warnf("there is no PackageVariant here, so Flux builds each repository as a whole, which kustomize refuses once it has two of Porch's packages; " +
			"run `specialize fleet` with output=variants first, to get a Kustomization for each package")
	}
}

// builtFolders returns the folders under sites/ that have a kustomization.
func builtFolders(list *krm.List) map[string]bool {
	built := map[string]bool{}
	for _, o := range list.Items() {
		if path.Base(o.Path) == "kustomization.yaml" && strings.HasPrefix(o.Path, layout.Sites+"/") {
			built[path.Dir(o.Path)] = true
		}
	}
	return built
}

// warnOfSubstrings looks each name's parts up, since comparing every pair is too slow for a large fleet.
func warnOfSubstrings(c *function.Context, clusters []*topology.Cluster) {
	longer := make(map[string]string, len(clusters))
	for _, cluster := range clusters {
		longer[cluster.Name] = ""
	}
	for _, cluster := range clusters {
		name := cluster.Name
		for from := range len(name) {
			for to := from + 1; to <= len(name); to++ {
				if first, isName := longer[name[from:to]]; isName && first == "" && to-from < len(name) {
					longer[name[from:to]] = name
				}
			}
		}
	}
	for _, cluster := range clusters {
		if other := longer[cluster.Name]; other != "" {
			c.Warn(cluster.From.Errorf("metadata.name", "is a substring of cluster %s's, and Nephio's bootstrap controllers take the first kubeconfig Secret "+
				"whose name contains it; if they run, rename one", other))
		}
	}
}

// warnOfRemovals names the earlier output that goes, since a cluster keeps whatever was applied to it.
func warnOfRemovals(c *function.Context, root *krm.Package, want []*krm.Object) {
	wanted, stays := map[krm.ID]bool{}, map[string]bool{}
	for _, o := range want {
		wanted[o.ID()], stays[o.Annotation(gitops.OwnerKey)] = true, true
	}
	gone := map[string][]string{}
	for _, o := range root.Items() {
		if cluster := o.Annotation(gitops.OwnerKey); cluster != "" && !wanted[o.ID()] {
			gone[cluster] = append(gone[cluster], o.ID().String())
		}
	}
	for _, cluster := range slices.Sorted(maps.Keys(gone)) {
		slices.Sort(gone[cluster])
		why := "is gone"
		if stays[cluster] {
			why = "has other settings or packages now"
		}
		c.Warnf("cluster %s %s, and these are removed here: %s; delete them where they were applied, which can take the site's workloads away",
			cluster, why, strings.Join(slices.Compact(gone[cluster]), ", "))
	}
}

// checkFolders finds the clusters that would follow a folder which is not there. Before the first run of fleet, and
// outside a fleet, nothing can be told.
func checkFolders(c *function.Context, s gitops.Setup, root *krm.Package, clusters []*topology.Cluster) {
	built := builtFolders(c.List)
	if len(built) == 0 && len(nephio.NFTopology.In(c.List)) == 0 {
		return
	}
	isLive := map[string]bool{}
	for _, o := range root.Of(gitops.FluxType()) {
		isLive[o.Annotation(gitops.OwnerKey)] = true
	}
	for _, cluster := range clusters {
		site := path.Join(layout.Sites, cluster.Name)
		dir := path.Join(site, rootDir(s))
		switch {
		case built[site] && isLive[cluster.Name] && built[path.Join(site, layout.Flux)] != (s.Units == gitops.PerPackage):
			c.Fail(cluster.From.Errorf("", "would go to units=%s, which %s was not written for, and Flux could delete what it runs; "+
				"run `specialize fleet` first, which gives the two commits that this takes", s.Units, site))
		case !built[dir]:
			c.Warn(cluster.From.Errorf("", "will follow %s, which has no kustomization.yaml; give the cluster a package, and run `specialize fleet` with output=packages", dir))
		}
	}
}
