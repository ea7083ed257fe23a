package fleet

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/deployment"
	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/nephio"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// earlier sorts what is in a fleet's folder into the output of earlier runs and what people keep there.
type earlier struct {
	sites       map[string]*earlierSite // by the folder that the package has, or would have
	gathering   []*krm.Object           // the kustomizations and Namespaces of whole clusters
	strays      map[string]*krm.Object  // objects in no package, by their site's folder
	plans       []*krm.Object
	handWritten []*variant.Variant
	handKept    []*krm.Package
}

// earlierSite is what an earlier run wrote for one function on one cluster.
type earlierSite struct {
	from           nephio.Origin
	objects        []*krm.Object // its package
	variant, slice *krm.Object
}

func readEarlier(root *krm.Package) (*earlier, error) {
	e := &earlier{sites: map[string]*earlierSite{}, strays: map[string]*krm.Object{}}
	children := slices.DeleteFunc(slices.Clone(root.Children), func(pkg *krm.Package) bool {
		return strings.HasPrefix(pkg.Dir+"/", function.BlueprintsDir+"/")
	})
	ours := make([]bool, len(children))
	err := parallel.Each(len(children), func(i int) error {
		pkg := children[i]
		ours[i] = variant.IsExpanded(pkg) || nephio.IsGenerated(pkg) && strings.HasPrefix(pkg.Dir, variant.SitesDir+"/")
		return pkg.Kptfile.Release()
	})
	for i, pkg := range children {
		if ours[i] {
			e.sites[pkg.Dir] = &earlierSite{from: nephio.OriginOf(pkg.Kptfile), objects: pkg.Tree()}
			continue
		}
		e.handKept = append(e.handKept, pkg)
		walk(pkg, func(p *krm.Package) {
			e.plans = append(e.plans, p.Of(siteplan.Type())...)
			if siteplan.IsRoot(p.Kptfile) {
				p.Kptfile.Get("metadata", "annotations", siteplan.RootKey).Failf("makes this a plan root inside the plan root %s; "+
					"move its plans up there, and remove the annotation", root.Name())
			}
		})
	}
	for _, o := range root.Items() {
		err = errors.Join(err, e.sort(o))
	}
	return e, err
}

// sort files one of the root's own objects.
func (e *earlier) sort(o *krm.Object) error {
	site := func(cluster, name string) *earlierSite {
		dir := path.Join(variant.SitesDir, cluster, name)
		if e.sites[dir] == nil {
			e.sites[dir] = &earlierSite{from: nephio.OriginOf(o)}
		}
		return e.sites[dir]
	}
	steps := strings.Split(o.Path, "/")
	inSites := len(steps) > 2 && steps[0] == variant.SitesDir
	switch {
	case nephio.PackageVariant.Is(o) && o.Annotation(variant.TopologyKey) == "":
		e.handWritten = append(e.handWritten, variant.Read(o))
	case nephio.PackageVariant.Is(o):
		down := o.Get("spec", "downstream")
		site(down.Get("repo").Text(), down.Get("package").Text()).variant = o
		return o.Release()
	case o.Is(siteplan.Type()) && steps[0] == variant.VariantsDir && siteplan.IsSlice(o):
		site(strings.TrimSuffix(path.Base(o.Path), ".yaml"), o.Get("spec", "package").Text()).slice = o
		return o.Release()
	case o.Is(siteplan.Type()):
		e.plans = append(e.plans, o)
	case inSites && len(steps) > 3:
		e.strays[path.Join(steps[:3]...)] = o
	case inSites && steps[2] == namespacesFile && o.Is(namespaceType()):
		e.gathering = append(e.gathering, o)
	case inSites && steps[2] == kustomizationFile:
		if o.Annotation(nephio.GeneratedKey) != "true" {
			return o.Errorf("is where fleet writes the cluster's own kustomization; move it out of %s/, and refer to the cluster's folder from there", variant.SitesDir)
		}
		e.gathering = append(e.gathering, o)
		return o.Release()
	}
	return nil
}

// hint gives a site's requests the values that its earlier output has, so that an entry which has gone from the plan
// is adopted again and any change is reported. It reports whether that output has values at all.
func (s *earlierSite) hint(pkg *krm.Package, r claims.Requests) (hadValues bool, err error) {
	if s.slice != nil {
		slice := siteplan.Read(s.slice)
		ledger.Hint(slice, r.Addresses, r.VLANs)
		return !slice.IsEmpty(), s.slice.Release()
	}
	for _, o := range s.objects {
		if nephio.NFDeployment.Is(o) {
			nf := deployment.Read(o.Root())
			hintFrom(nf, pkg, r)
			hadValues, err = hadValues || len(nf.Interfaces)+len(nf.Pools) > 0, errors.Join(err, o.Release())
		}
	}
	return hadValues, err
}

func hintFrom(nf deployment.NF, pkg *krm.Package, r claims.Requests) {
	type key struct {
		holder, network string
		ipv6            bool
	}
	values, vlans := map[key]ledger.Value{}, map[string]int{}
	for _, i := range nf.Interfaces {
		vlans[i.Network] = max(vlans[i.Network], i.VLAN)
		for _, a := range i.Addresses {
			values[key{r.Package + "/" + i.Name, i.Network, a.Prefix.Addr().Is6()}] = a
		}
	}
	// An NFDeployment's pools have no names, so they can be told apart only while their number stays.
	for _, o := range nephio.DataNetwork.In(pkg) {
		had := slices.DeleteFunc(slices.Clone(nf.Pools), func(p deployment.Pool) bool { return p.DataNetwork != o.Name() })
		if pools := o.Get("spec", "pools").Items(); len(pools) == len(had) {
			for i, p := range had {
				values[key{r.Package + "/" + o.Name() + "/" + pools[i].Get("name").Text(), p.Network, p.Prefix.Addr().Is6()}] = ledger.Value{Prefix: p.Prefix}
			}
		}
	}
	for _, request := range r.Addresses {
		if value, ok := values[key{request.Holder, request.Network, request.IPv6}]; ok {
			request.Current, request.Hinted = value, true
		}
	}
	for _, request := range r.VLANs {
		if id := vlans[request.Network]; id >= ledger.FirstVLAN && id <= ledger.LastVLAN && request.Network != "" {
			request.Current, request.Hinted = ledger.IDs{First: id, Last: id}, true
		}
	}
}
