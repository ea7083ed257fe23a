// Package gitops knows what Flux, Argo CD and Config Sync each need of a site.
//
// A package's own files depend on its objects and on the tool, and on nothing else: see [Tool.Adapt]. All that depends on
// the site's other packages or on the other settings lies in the cluster's own files: see [Fleet.Complete].
package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	// OwnerKey marks an object that bootstrap has written, with its cluster's name.
	OwnerKey = "specialize.krm/bootstrap"
	// ApplyToKey is the label that says which cluster such an object is for.
	ApplyToKey = "specialize.krm/apply-to"
)

// The values of ApplyToKey.
const (
	Management = "management"
	Workload   = "workload"
)

// ApplicationType returns the type by which Argo CD follows a site.
func ApplicationType() krm.Type {
	return krm.Type{APIVersion: "argoproj.io/v1alpha1", Kind: "Application"}
}

// RootSyncType returns the type by which Config Sync follows a site.
func RootSyncType() krm.Type {
	return krm.Type{APIVersion: "configsync.gke.io/v1beta1", Kind: "RootSync"}
}

// FluxType returns the type by which Flux follows a folder.
func FluxType() krm.Type {
	return krm.Type{APIVersion: "kustomize.toolkit.fluxcd.io/v1", Kind: "Kustomization"}
}

// bootstrapped is what earlier runs say of the tool. The objects of bootstrap win over the sites.
type bootstrapped struct {
	tool      Tool
	units     Units
	onCluster bool
	// hasShapedSites is true if fleet has written the sites for a tool.
	hasShapedSites bool
	// roots holds Flux's Kustomization for each cluster.
	roots map[string]*krm.Object
}

func readBootstrapped(root *krm.Package) bootstrapped {
	b := bootstrapped{roots: map[string]*krm.Object{}}
	for _, o := range root.Of(layout.KustomizationType()) {
		if tool := Tool(o.Annotation(toolKey)); keepMarks[tool] != nil {
			b.tool, b.hasShapedSites = tool, true
		}
	}
	var follower *krm.Object
	for _, o := range root.Of(ApplicationType(), RootSyncType(), FluxType()) {
		switch cluster := o.Annotation(OwnerKey); {
		case cluster == "":
		case o.Is(FluxType()) && o.Name() == cluster:
			b.roots[cluster], follower = o, o
		case follower == nil:
			follower = o
		}
	}
	switch {
	case follower == nil:
		return b
	case follower.Is(RootSyncType()):
		b.tool = ConfigSync
		return b
	case follower.Is(ApplicationType()):
		b.tool = Argo
	default:
		b.tool, b.units = Flux, unitsOf(follower)
	}
	b.onCluster = follower.Labels()[ApplyToKey] == Workload
	return b
}

func unitsOf(root *krm.Object) Units {
	if path.Base(root.Get("spec", "path").Text()) == layout.Flux {
		return PerPackage
	}
	return PerSite
}

// readStored returns the fleet's stored Bootstrap, or nil. It reads it as bootstrap itself does.
func readStored(root *krm.Package, earlier bootstrapped) (*Setup, error) {
	objects := root.Of(krm.Type{APIVersion: function.APIVersion, Kind: "Bootstrap"})
	var from *krm.Object
	for _, o := range objects {
		if o.Get("metadata", "annotations", "specialize.krm/default").Bool() {
			from = o
		}
	}
	if from == nil {
		return nil, nil
	}
	var setup Setup
	results := function.New(function.Info{Name: "bootstrap", StoresSettings: true}, func(c *function.Call[Settings]) (err error) {
		if setup, err = c.Settings.resolve(earlier, true); err != nil {
			return from.Errorf("%v", strings.ReplaceAll(err.Error(), "\n", "; "))
		}
		return nil
	}).Run(krm.NewList("", objects...), function.Input{})
	var errs []error
	for _, result := range results {
		if result.Severity == krm.Error {
			errs = append(errs, &result.Problem)
		}
	}
	return &setup, errors.Join(errs...)
}

const howToStore = "put the settings into a Bootstrap at the top of the fleet, with the annotation specialize.krm/default: \"true\""

// ForBootstrap checks the settings of a run of bootstrap. They must agree with the stored ones wherever fleet acts on those.
func (s Settings) ForBootstrap(root *krm.Package) (Setup, error) {
	if s.GitURL == "" {
		return Setup{}, fmt.Errorf("the setting gitURL is missing; give the repository, such as %s, with %s in it if each cluster has its own", exampleURL, placeholder)
	}
	earlier := readBootstrapped(root)
	stored, _ := readStored(root, earlier) // the given settings may mend its faults, and fleet reports them
	setup, err := s.resolve(earlier, stored != nil && stored.GitOps == Flux)
	switch {
	case err != nil:
		return setup, err
	case stored != nil && stored.namesTool && stored.GitOps != setup.GitOps:
		return setup, fmt.Errorf("the setting gitops is %s, and fleet writes the sites for %s, as the stored Bootstrap says; change it there", setup.GitOps, stored.GitOps)
	case (setup.Units == PerPackage || !setup.Prune) && (stored == nil || stored.forFleet() != setup.forFleet()):
		return setup, errors.New("with units=package or prune=false, fleet writes a part of what Flux reads, and would not know the settings of this run; " +
			howToStore + ", and run fleet")
	}
	return setup, nil
}

// forFleet returns the settings that shape what fleet writes for Flux.
func (r Setup) forFleet() Setup {
	return Setup{
		Settings:   Settings{Units: r.Units, Prune: r.Prune, Dir: r.Dir, Namespace: r.Namespace, KubeconfigSecret: r.KubeconfigSecret},
		PerCluster: r.PerCluster, OnCluster: r.OnCluster,
	}
}

// Fleet is how a fleet's sites are delivered. Its methods may run for several clusters at once.
type Fleet struct {
	Setup
	bootstrapped bootstrapped
	// namespaces has the namespace of each WorkloadCluster.
	namespaces map[string]string
	earlier    map[string]*earlierSite
}

// Read takes the tool from the stored Bootstrap. Once that has shaped the sites, the tool stays even without it.
func Read(root *krm.Package, clusters []*topology.Cluster) (*Fleet, error) {
	f := &Fleet{bootstrapped: readBootstrapped(root), namespaces: map[string]string{}, earlier: readEarlierSites(root)}
	for _, cluster := range clusters {
		f.namespaces[cluster.Name] = cluster.Namespace
	}
	stored, err := readStored(root, f.bootstrapped)
	switch {
	case stored != nil:
		f.Setup = *stored
	case f.bootstrapped.units == PerPackage:
		err = errors.New("the clusters follow a Flux Kustomization for each package, and the Bootstrap that those are made from is gone; " + howToStore)
	case f.bootstrapped.hasShapedSites:
		f.Settings = Settings{GitOps: f.bootstrapped.tool, Units: PerSite, Prune: true}
	}
	return f, err
}

// Folder returns what a cluster follows within its repository, or "" for all of it.
func (r Setup) Folder(cluster string) string {
	if r.PerCluster {
		return ""
	}
	return path.Join(r.Dir, layout.Sites, cluster)
}

// ManagementNamespace returns where a cluster's objects go on the management cluster, given its WorkloadCluster's namespace.
func (r Setup) ManagementNamespace(clusterNamespace string) string {
	return cmp.Or(r.Namespace, clusterNamespace, "default")
}
