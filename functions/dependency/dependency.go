// Package dependency gives a package its peers' objects, as Configs.
package dependency

import (
	"cmp"
	_ "embed"
	"errors"

	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns dependency.
func Function() function.Function {
	info := function.Info{
		Name: "dependency", Summary: "Give each Dependency its peers' objects, as Configs", Doc: doc,
		Example: "specialize dependency core -- scope=region",
	}
	return function.New(info, func(c *function.Call[peers.Settings]) error {
		r := &resolver{Call: c}
		return nephio.ForEach(c.List, []nephio.Kind{nephio.Dependency}, r.specialize)
	})
}

type resolver struct {
	*function.Call[peers.Settings]

	// These are built for the first package that has a Dependency.
	index    *peers.Index
	sites    map[*krm.Object]*peers.Site // by Kptfile
	packages map[*peers.Site]*krm.Package
	rooted   map[*krm.Object]bool
}

func (r *resolver) survey() {
	r.sites, r.packages, r.rooted = map[*krm.Object]*peers.Site{}, map[*peers.Site]*krm.Package{}, map[*krm.Object]bool{}
	packages := r.List.Packages()
	labels := map[string]map[string]string{}
	for _, o := range nephio.WorkloadCluster.In(packages[0]) {
		labels[workloadcluster.Name(o)] = o.Labels()
	}
	var sites []*peers.Site
	for _, pkg := range packages {
		if pkg.Kptfile != nil {
			s := peers.SiteOf(pkg, labels)
			sites, r.sites[pkg.Kptfile], r.packages[s] = append(sites, s), s, pkg
		}
	}
	domains, _ := siteplan.Domains(packages)
	for _, d := range domains {
		for _, pkg := range d.Packages {
			r.rooted[pkg.Kptfile] = true
		}
	}
	r.index = peers.NewIndex(sites, topology.ReadLinks(nephio.NFTopoTracker.In(r.List)), r.Settings)
}

func (r *resolver) specialize(pkg *krm.Package, conditions nephio.Conditions) error {
	configs := nf.Children{Parent: nephio.Dependency, Kinds: []nephio.Kind{nephio.Config}, Keep: map[nephio.Ref]bool{}}
	dependencies := nf.Requirements(pkg, nephio.Dependency)
	if len(dependencies) > 0 && r.index == nil {
		r.survey()
	}
	var errs []error
	resolved, taken := krm.Map(), map[string]*krm.Object{}
	for _, o := range dependencies {
		ref := nephio.RefOf(o)
		objects, cause, err := r.resolve(pkg, o)
		errs = append(errs, err)
		conditions.Record(ref, nephio.OwnerOf(o), cause)
		if cause != "" || err != nil {
			configs.Keep[ref] = true
			continue
		}
		resolved.With(o.Name(), objects.Copy())
		errs = append(errs, checkOperator(pkg, o, objects.Items()))
		var injected []krm.Value
		for _, peer := range objects.Items() {
			config := nf.NewDeployable(nephio.Config, nf.ChildName(o, peer.Get("metadata", "name").Text()), o)
			id := config.ID()
			if first := taken[id.Name]; first != nil {
				errs = append(errs, o.Errorf("and %s would both give the Config %s; remove one, or rename the peer's object", first, id.Name))
				continue
			}
			config.Get("spec", "config").Set(peer.Copy())
			configs.Want, taken[id.Name] = append(configs.Want, config), o
			conditions.Done(nephio.RefOf(config), ref)
			injected = append(injected, krm.Map().With("name", krm.Str(id.Name)).With("namespace", krm.Str(id.Namespace)).
				With("apiVersion", krm.Str(id.APIVersion)).With("kind", krm.Str(id.Kind)))
		}
		o.Get("status").Set(krm.Map().With("injected", krm.Seq(injected...).OrAbsent()))
	}
	if r.rooted[pkg.Kptfile] {
		siteplan.SetPart(pkg, workloadcluster.SiteOf(pkg), "peers", resolved.OrAbsent)
	}
	// nfdeploy learns from its condition that a Config which has gone was ours, whoever wrote it.
	for _, o := range nephio.Config.In(pkg) {
		if owner := nephio.OwnerOf(o); owner.Is(nephio.Dependency) {
			conditions.Done(nephio.RefOf(o), owner)
		}
	}
	_, err := configs.Sync(pkg, "spec.config")
	return errors.Join(append(errs, err)...)
}

// resolve returns the list of the peers' objects: from the slice of a package that is in no plan root, and otherwise
// from the packages in the input.
func (r *resolver) resolve(pkg *krm.Package, o *krm.Object) (objects krm.Field, cause string, err error) {
	need := peers.ReadNeed(o)
	cluster, unusable := workloadcluster.Of(pkg)
	if cause := cmp.Or(nephio.CauseOf(unusable), nf.NoNamespace(o)); cause != "" {
		return objects, cause, nil
	}
	if slice := siteplan.SliceOf(pkg, cluster.Name); slice != nil && !r.rooted[pkg.Kptfile] {
		objects = slice.Get("spec", "peers", o.Name())
		if objects.Exists() {
			return objects, "", nil
		}
	}
	found, cause, err := r.index.Find(r.sites[pkg.Kptfile], need)
	if cause != "" || err != nil {
		return objects, cause, err
	}
	for _, s := range found {
		s.Take(r.packages[s], need.Types)
	}
	list, cause, err := peers.Gather(need, found)
	holder := krm.NewFrom(krm.Map())
	holder.Get("peers").Set(list)
	return holder.Get("peers"), cause, err
}
