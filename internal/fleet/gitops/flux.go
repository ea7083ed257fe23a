package gitops

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/fleet/hooks"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// PackagesDir holds, in a cluster's folder, the Kustomization of each package.
const PackagesDir = layout.Flux + "/packages"

// inherited lists the fields that people add to a site's root Kustomization, and that its packages need too.
var inherited = []string{"serviceAccountName", "decryption", "postBuild", "images", "commonMetadata", "force", "timeout", "retryInterval"}

// FluxNamespace returns where Flux's objects for a cluster go, given its WorkloadCluster's namespace.
func (r Setup) FluxNamespace(clusterNamespace string) string {
	if r.OnCluster {
		return cmp.Or(r.Namespace, "flux-system")
	}
	return r.ManagementNamespace(clusterNamespace)
}

// FluxSpec returns the spec of a Kustomization that applies a folder of the repository to the cluster that Flux runs on.
func FluxSpec(cluster, folder string) krm.Value {
	return krm.Map().With("interval", krm.Str("60s")).With("path", krm.Str("./"+folder)).With("prune", krm.Bool(true)).
		With("sourceRef", krm.Map().With("kind", krm.Str("GitRepository")).With("name", krm.Str(cluster)))
}

// WorkloadSpec is FluxSpec for a folder that goes to the workload cluster.
func (r Setup) WorkloadSpec(cluster, folder string) krm.Value {
	if r.OnCluster {
		return FluxSpec(cluster, folder)
	}
	return FluxSpec(cluster, folder).With("kubeConfig", secretRef(r.KubeconfigSecret, cluster, krm.Map()))
}

// Decryption returns a Kustomization's spec.decryption.
func (r Setup) Decryption(cluster string) krm.Value {
	return secretRef(r.SOPSSecret, cluster, krm.Map().With("provider", krm.Str("sops")))
}

func secretRef(pattern, cluster string, into krm.Value) krm.Value {
	return into.With("secretRef", krm.Map().With("name", krm.OptStr(Fill(pattern, cluster))).OrAbsent())
}

// PackagesName returns the name of the Kustomization that applies PackagesDir on a management cluster. The root cannot,
// since it applies to the workload cluster.
func PackagesName(cluster string) string { return shortened(cluster + ".packages") }

// unitName returns the name of the Kustomization for one stage of a package. Flux makes a label's value of it.
func unitName(cluster, pkg string, stage hooks.Stage) string {
	name := topology.ID(pkg, cluster)
	if stage.Phase != hooks.Main {
		name += "." + stage.Name()
	}
	return shortened(name)
}

// isSplitNow reports whether this run is the first to give a live site a Kustomization for each package.
func (f *Fleet) isSplitNow(cluster string) bool {
	root := f.bootstrapped.roots[cluster]
	return f.Units == PerPackage && root != nil && unitsOf(root) == PerSite && !f.earlierOf(cluster).perPackage
}

func (f *Fleet) completeForFlux(site Site, whole *krm.Object, namespaces []*krm.Object) ([]*krm.Object, error) {
	earlier := f.earlierOf(site.Cluster)
	// A site that has been split follows this kustomization until somebody applies its new root, and we cannot know when.
	isSplit := f.isSplitNow(site.Cluster) || f.Units == PerPackage && earlier.split
	if isSplit || !f.Prune {
		setPatches(whole, keepAll())
	}
	if isSplit {
		whole.SetAnnotation(splitKey, "true")
	}
	if !f.Prune {
		whole.SetAnnotation(allKeptKey, "true")
	}
	if f.Units == PerSite {
		return []*krm.Object{whole}, nil
	}

	files := []*krm.Object{whole}
	var inRoot, inPackages []string
	for _, o := range namespaces {
		own := o.Clone()
		own.Path, inRoot = path.Join(layout.Flux, layout.Namespaces), []string{layout.Namespaces}
		files = append(files, own)
	}
	if f.OnCluster && len(site.Packages) > 0 {
		inRoot = append(inRoot, path.Base(PackagesDir))
	}
	const file = "kustomizations.yaml"
	units, err := f.units(site)
	for _, o := range units {
		o.Path, inPackages = path.Join(PackagesDir, file), []string{file}
	}
	lists := []*krm.Object{Kustomization(site.Cluster, layout.Flux, inRoot), Kustomization(site.Cluster, PackagesDir, inPackages)}
	return slices.Concat(files, units, lists), err
}

// units returns a Kustomization for each stage of each package.
func (f *Fleet) units(site Site) ([]*krm.Object, error) {
	graph := site.graph()
	last, isAwaited := map[string]string{}, map[string]bool{}
	for _, p := range site.Packages {
		stages := p.Summary.Stages()
		last[p.Name] = unitName(site.Cluster, p.Name, stages[len(stages)-1])
		for _, edge := range graph[p.Name] {
			isAwaited[edge.Package] = true
		}
	}
	// Each waits for the root too, so that it takes a commit only with the Namespaces and the dependsOn of that commit.
	roots := []string{site.Cluster}
	if !f.OnCluster {
		roots = append(roots, PackagesName(site.Cluster))
	}
	var units []*krm.Object
	for _, p := range site.Packages {
		var waitsFor []string
		for _, edge := range graph[p.Name] {
			waitsFor = append(waitsFor, last[edge.Package])
		}
		stages := p.Summary.Stages()
		for _, stage := range stages {
			unit := f.unit(site.Cluster, p, stage, slices.Concat(roots, waitsFor), isAwaited[p.Name] || len(stages) > 1)
			units, waitsFor = append(units, unit), []string{unit.Name()}
		}
	}
	if len(units) == 0 {
		return nil, nil
	}
	return units, f.checkFluxStays(site.Cluster, units[0])
}

// unit returns one Kustomization. Without wait, Flux calls it ready as soon as it is applied.
func (f *Fleet) unit(cluster string, p SitePackage, stage hooks.Stage, dependsOn []string, wait bool) *krm.Object {
	o := krm.New(FluxType(), unitName(cluster, p.Name, stage)).SetNamespace(f.FluxNamespace(f.namespaces[cluster]))
	spec := f.WorkloadSpec(cluster, path.Join(f.Folder(cluster), p.Name, stage.Dir())).
		With("dependsOn", krm.SeqOf(dependsOn, func(name string) krm.Value { return krm.Map().With("name", krm.Str(name)) }))
	if wait {
		spec = spec.With("wait", krm.Bool(true)).With("timeout", krm.Str("3m")).With("retryInterval", krm.Str("15s"))
	}
	if p.Summary.Encrypted != "" {
		spec = spec.With("decryption", f.Decryption(cluster))
	}
	o.Get("spec").Set(spec)
	if root := f.bootstrapped.roots[cluster]; root != nil {
		for _, key := range inherited {
			if field := root.Get("spec", key); field.Exists() {
				o.Get("spec", key).Set(field.Copy())
			}
		}
		for _, patch := range root.Get("spec", "patches").Items() {
			o.Get("spec", "patches").Append(patch.Copy())
		}
	}
	if !f.Prune {
		o.Get("spec", "patches").Append(keepAll())
	}
	return o
}

// checkFluxStays refuses settings under which the live root would delete the packages' Kustomizations, or send them to
// another cluster.
func (f *Fleet) checkFluxStays(cluster string, unit *krm.Object) error {
	was := f.earlierOf(cluster).child
	if was == nil || f.bootstrapped.roots[cluster] == nil {
		return nil
	}
	if was.Namespace() == unit.Namespace() && was.Get("spec", "kubeConfig").Exists() != f.OnCluster {
		return nil
	}
	return fmt.Errorf("the Flux Kustomizations of cluster %s would go to another namespace or cluster, and take its workloads away; "+
		"undo the change to the Bootstrap's namespace or standalone, or go to units: site first", cluster)
}
