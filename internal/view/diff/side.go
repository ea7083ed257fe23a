package diff

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// clusterFiles stands for a package with the files that lie directly in a cluster's folder.
const clusterFiles = layout.Namespaces

// side is one of the two snapshots while it is put together.
type side struct {
	*change.Snapshot
	// anchored has the packages whose Kptfile or variant differs. If the other side has none, the package is not there.
	anchored map[change.Name]bool
	read     *krm.List
	// byCluster has the objects that differ.
	byCluster map[string][]state.Object
}

func (c *Comparison) side(differing []state.Object) *side {
	s := &side{Snapshot: change.NewSnapshot(), anchored: map[change.Name]bool{}, read: krm.NewList(""), byCluster: map[string][]state.Object{}}
	slices.SortStableFunc(differing, func(a, b state.Object) int { return strings.Compare(a.File, b.File) })
	all, seen := map[*change.Package][]*krm.Object{}, map[*krm.Object]bool{}
	for _, o := range differing {
		if !seen[o.Object] {
			seen[o.Object] = true
			s.read.Add(o.Object)
		}
		if siteplan.IsPlan(o.Object) {
			s.Entries = append(s.Entries, change.EntriesOf(siteplan.Read(o.Object))...)
		} else if name, ok := c.packageOf(o.File, o.Object); ok {
			p := s.add(name, o.File, o.Object)
			all[p] = append(all[p], o.Object)
		}
	}
	for p, objects := range all {
		p.Uses = audit.HeldBy(objects).Uses
		s.byCluster[p.Name.Cluster] = append(s.byCluster[p.Name.Cluster], p.Objects...)
	}
	return s
}

// packageOf returns the package that an object is part of. A fleet's inputs are part of none.
func (c *Comparison) packageOf(file string, o *krm.Object) (change.Name, bool) {
	site, inSites := layout.InSites(file)
	switch {
	case inSites && site.Rest == "":
		return change.Name{Cluster: site.Cluster, Package: clusterFiles}, true
	case inSites: // the cluster's own file deploys the Namespaces
		return change.NameOf(site.Dir()), c.folders.Packages[site.Dir()] && !o.Is(layout.NamespaceType())
	case nephio.PackageVariant.Is(o) && layout.Holds(layout.Variants, file):
		down := o.Get("spec", "downstream")
		return change.Name{Cluster: down.Get("repo").Text(), Package: down.Get("package").Text()}, true
	case siteplan.IsSlice(o) && layout.Holds(layout.Variants, file):
		return change.Name{Cluster: strings.TrimSuffix(path.Base(file), ".yaml"), Package: o.Get("spec", "package").Text()}, true
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if c.folders.Packages[dir] {
			return change.Name{Package: dir}, true
		}
	}
	return change.Name{Package: "."}, !c.folders.IsFleet
}

func (s *side) add(name change.Name, file string, o *krm.Object) *change.Package {
	p := s.Packages[name]
	if p == nil {
		p = &change.Package{Name: name}
		s.Add(p)
	}
	forPorch := layout.Holds(layout.Variants, file)
	p.HasVariant, p.HasFiles = forPorch, !forPorch
	isOwnKptfile := o.Is(krm.Kptfile()) && (name.Cluster == "" || path.Dir(file) == path.Join(layout.Sites, name.String()))
	if isOwnKptfile || forPorch && nephio.PackageVariant.Is(o) || name.Package == clusterFiles && o.Is(layout.KustomizationType()) {
		s.anchored[name] = true
	}
	if isOwnKptfile || nephio.PackageVariant.Is(o) {
		p.Numbers = layout.NumbersOf(o)
	}
	if !o.Is(krm.Kptfile()) && !o.IsLocalConfig() {
		p.Objects = append(p.Objects, state.Object{Object: o})
	}
	return p
}

// addUnchangedOf adds the packages of which only the other side has something that differs, and which are on both sides.
func (s *side) addUnchangedOf(other *side) {
	for name, p := range other.Packages {
		if s.Packages[name] == nil && !other.anchored[name] {
			s.Add(&change.Package{Name: name, HasFiles: p.HasFiles, HasVariant: p.HasVariant})
		}
	}
}
