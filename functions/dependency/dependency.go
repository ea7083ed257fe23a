// Package dependency gives a package its peers' objects, as Configs.
package dependency

import (
	"cmp"
	_ "embed"
	"errors"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/topology"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns dependency.
func Function() function.Function {
	info := function.Info{Name: "dependency", Summary: "Give each Dependency its peers' objects, as Configs", Doc: doc}
	return function.New(info, func(c *function.Call[peers.Settings]) error {
		r := &resolver{Call: c}
		return readiness.ForEach(c.List, []nephioapi.Kind{nephioapi.Dependency}, r.specialize)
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
	for _, o := range nephioapi.WorkloadCluster.In(packages[0]) {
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
	r.index = peers.NewIndex(sites, topology.ReadLinks(nephioapi.NFTopoTracker.In(r.List)), r.Settings)
}

func (r *resolver) specialize(pkg *krm.Package, conditions readiness.Conditions) error {
	configs := requirements.Children{Parent: nephioapi.Dependency, Kinds: []nephioapi.Kind{nephioapi.Config}, Keep: map[nephioapi.Ref]bool{}}
	dependencies := requirements.Of(pkg, nephioapi.Dependency)
	if len(dependencies) > 0 && r.index == nil {
		r.survey()
	}
	var errs []error
	resolved, taken := krm.Map(), map[string]*krm.Object{}
	for _, o := range dependencies {
		ref := nephioapi.RefOf(o)
		objects, cause, err := r.resolve(pkg, o)
		errs = append(errs, err)
		conditions.Record(ref, nephioapi.OwnerOf(o), cause)
		if cause != "" || err != nil {
			configs.Keep[ref] = true
			continue
		}
		resolved.With(o.Name(), objects.Copy())
		errs = append(errs, checkOperator(pkg, o, objects.Items()))
		var injected []krm.Value
		for _, peer := range objects.Items() {
			config := requirements.NewDeployable(nephioapi.Config, requirements.ChildName(o, peer.Get("metadata", "name").Text()), o)
			id := config.ID()
			if first := taken[id.Name]; first != nil {
				errs = append(errs, o.Errorf("and %s would both give the Config %s; remove one, or rename the peer's object", first, id.Name))
				continue
			}
			config.Get("spec", "config").Set(peer.Copy())
			configs.Want, taken[id.Name] = append(configs.Want, config), o
			conditions.Done(nephioapi.RefOf(config), ref)
			injected = append(injected, krm.Map().With("name", krm.Str(id.Name)).With("namespace", krm.Str(id.Namespace)).
				With("apiVersion", krm.Str(id.APIVersion)).With("kind", krm.Str(id.Kind)))
		}
		o.Get("status").Set(krm.Map().With("injected", krm.Seq(injected...).OrAbsent()))
	}
	if r.rooted[pkg.Kptfile] {
		siteplan.SetPart(pkg, workloadcluster.SiteOf(pkg), "peers", resolved.OrAbsent)
	}
	// nfdeploy learns from its condition that a Config which has gone was ours, whoever wrote it.
	for _, o := range nephioapi.Config.In(pkg) {
		if owner := nephioapi.OwnerOf(o); owner.Is(nephioapi.Dependency) {
			conditions.Done(nephioapi.RefOf(o), owner)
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
	if cause := cmp.Or(readiness.CauseOf(unusable), requirements.NoNamespace(o)); cause != "" {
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
