package clone

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Inject fills the list's injection points from the sources, as Porch does. Networks among the sources also replace
// the packages' copies, and are added where a package needs one and has none. A source that is not used gets a warning.
func Inject(list *krm.List, sources []*krm.Object) krm.Results {
	in := injection{sources: krm.NewList("", sources...), used: map[*krm.Object]bool{}}
	for _, pkg := range list.Packages() {
		if !strings.HasPrefix(pkg.Dir+"/", function.BlueprintsDir+"/") {
			in.fillPoints(pkg)
			in.replaceNetworks(pkg)
			in.addSlice(pkg)
		}
	}
	for _, source := range sources {
		if !in.used[source] {
			in.results.Add(krm.Warning, source.Errorf("was not used, since no package has a place for it; annotate a %s there with %s: required",
				source.Type().Kind, nephio.InjectionPointKey))
		}
	}
	in.results.Add(krm.Error, in.sources.Err())
	in.results.Add(krm.Error, list.Err())
	return in.results.Unique()
}

type injection struct {
	sources *krm.List
	used    map[*krm.Object]bool
	results krm.Results
}

func (in *injection) fillPoints(pkg *krm.Package) {
	for _, point := range nephio.InjectionPoints(pkg.Items()) {
		source, err := in.choose(pkg, point)
		in.results.Add(krm.Error, err)
		if source == nil {
			// A plan root fills its own slice, and a point may have been filled before.
			if !point.Is(siteplan.Type()) && !nephio.IsInjected(point) {
				nephio.Inject(pkg, point, nil)
			}
			continue
		}
		in.used[source] = true
		nephio.Inject(pkg, point, source)
		if nephio.WorkloadCluster.Is(source) {
			nephio.SetContext(pkg, porch.SiteSettings(source))
		}
	}
}

// choose returns the source of the point's kind: the only one, or else the one that has its name.
func (in *injection) choose(pkg *krm.Package, point *krm.Object) (*krm.Object, error) {
	candidates := in.sources.Of(point.Type())
	if point.Is(siteplan.Type()) {
		return in.sliceFor(pkg), nil
	}
	named := slices.IndexFunc(candidates, func(o *krm.Object) bool { return o.Name() == point.Name() })
	switch {
	case named >= 0:
		return candidates[named], nil
	case len(candidates) == 0 || nephio.Network.Is(point) && len(candidates) > 1:
		return nil, nil
	case len(candidates) > 1:
		return nil, point.Errorf("could be filled from %s or from %s; inject one of them, or give one the point's name", candidates[0], candidates[1])
	}
	return candidates[0], nil
}

func (in *injection) sliceFor(pkg *krm.Package) *krm.Object {
	cluster, _ := workloadcluster.Of(pkg)
	for _, o := range in.sources.Of(siteplan.Type()) {
		forCluster := cluster.Name == "" || o.Get("spec", "cluster").Text() == cluster.Name
		if siteplan.IsSlice(o) && forCluster && o.Get("spec", "package").Text() == pkg.Name() {
			return o
		}
	}
	return nil
}

// addSlice gives a stock package, which has no point for one, its slice.
func (in *injection) addSlice(pkg *krm.Package) {
	source := in.sliceFor(pkg)
	if source != nil && !in.used[source] {
		in.used[source] = true
		in.put(pkg, source, slices.DeleteFunc(pkg.Of(siteplan.Type()), siteplan.IsPlan))
	}
}

func (in *injection) replaceNetworks(pkg *krm.Package) {
	needed := map[string]bool{}
	for _, o := range pkg.Of(nephio.Interface.Type(), nephio.DataNetwork.Type(), nephio.IPClaim.Type(), nephio.IPPrefix.Type()) {
		needed[o.Get("spec", "networkInstance", "name").Text()] = true
	}
	for _, source := range nephio.Network.In(in.sources) {
		tables := networks.TableNames(source)
		copies := slices.DeleteFunc(nephio.Network.In(pkg), func(o *krm.Object) bool {
			return o.Name() != source.Name() && !slices.ContainsFunc(networks.TableNames(o), func(t string) bool { return slices.Contains(tables, t) })
		})
		if len(copies) > 0 || slices.ContainsFunc(tables, func(t string) bool { return needed[t] }) {
			in.put(pkg, source, copies)
		}
	}
	for _, source := range nephio.NetworkConfig.In(in.sources) {
		if len(needed) > 0 && !in.used[source] {
			in.put(pkg, source, nephio.NetworkConfig.In(pkg))
		}
	}
}

// put makes source stand in the package in place of its copies.
func (in *injection) put(pkg *krm.Package, source *krm.Object, copies []*krm.Object) {
	in.used[source] = true
	if len(copies) == 0 {
		added := source.Clone().StripUpstream().SetNamespace("").SetAnnotation(krm.LocalConfig, "true")
		added.Root().Delete("status")
		added.Path = ""
		pkg.Add(added)
		return
	}
	copies[0].Get("metadata", "name").Set(krm.Str(source.Name()))
	copies[0].Get("spec").Set(source.Get("spec").Copy())
	networks.CopyAnnotations(copies[0], source)
	for _, extra := range copies[1:] {
		extra.Remove()
	}
}
