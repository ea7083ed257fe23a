package review

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/changes"
	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/internal/folders"
	"github.com/specialize/specialize/lib/krm"
)

// clusterFiles stands for a package with the files that lie directly in a cluster's folder.
const clusterFiles = folders.Namespaces

// side is one of the two snapshots while it is put together.
type side struct {
	*changes.Snapshot
	// anchored has the packages whose Kptfile or variant differs. If the other side has none, the package is not there.
	anchored map[changes.Name]bool
	read     *krm.List
	// byCluster has the objects that differ. It is filled in when it is first needed.
	byCluster map[string][]*krm.Object
}

func (c *Comparison) side(differing []located) *side {
	s := &side{Snapshot: changes.NewSnapshot(), anchored: map[changes.Name]bool{}, read: krm.NewList("")}
	slices.SortStableFunc(differing, func(a, b located) int { return strings.Compare(a.file, b.file) })
	all := map[*changes.Package][]*krm.Object{}
	for _, d := range differing {
		objects, _ := d.Objects() // Changes has seen that they parse
		s.read.Add(objects...)
		for _, o := range objects {
			if siteplan.IsPlan(o) {
				s.Plans = append(s.Plans, siteplan.Read(o))
			} else if name, ok := c.packageOf(d.file, o); ok {
				p := s.add(name, d.file, o)
				all[p] = append(all[p], o)
			}
		}
	}
	for p, objects := range all {
		p.Uses = survey.HeldBy(objects).Uses
	}
	return s
}

// packageOf returns the package that an object is part of. A fleet's inputs are part of none.
func (c *Comparison) packageOf(file string, o *krm.Object) (changes.Name, bool) {
	site, inSites := folders.InSites(file)
	switch {
	case inSites && site.Rest == "":
		return changes.Name{Cluster: site.Cluster, Package: clusterFiles}, true
	case inSites: // the cluster's own file deploys the Namespaces
		return changes.NameOf(site.Dir()), c.folders.Packages[site.Dir()] && !o.Is(generated.Namespace())
	case nephioapi.PackageVariant.Is(o) && folders.Holds(folders.Variants, file):
		down := o.Get("spec", "downstream")
		return changes.Name{Cluster: down.Get("repo").Text(), Package: down.Get("package").Text()}, true
	case siteplan.IsSlice(o) && folders.Holds(folders.Variants, file):
		return changes.Name{Cluster: strings.TrimSuffix(path.Base(file), ".yaml"), Package: o.Get("spec", "package").Text()}, true
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if c.folders.Packages[dir] {
			return changes.Name{Package: dir}, true
		}
	}
	return changes.Name{Package: "."}, !c.folders.IsFleet
}

func (s *side) add(name changes.Name, file string, o *krm.Object) *changes.Package {
	p := s.Packages[name]
	if p == nil {
		p = &changes.Package{Name: name}
		s.Add(p)
	}
	forPorch := folders.Holds(folders.Variants, file)
	p.HasVariant, p.HasFiles = forPorch, !forPorch
	isOwnKptfile := o.Is(krm.Kptfile()) && (name.Cluster == "" || path.Dir(file) == path.Join(folders.Sites, name.String()))
	if isOwnKptfile || forPorch && nephioapi.PackageVariant.Is(o) || name.Package == clusterFiles && o.Is(generated.Kustomization()) {
		s.anchored[name] = true
	}
	if isOwnKptfile || nephioapi.PackageVariant.Is(o) {
		p.Numbers = generated.NumbersOf(o)
	}
	if !o.Is(krm.Kptfile()) && !o.IsLocalConfig() {
		p.Objects = append(p.Objects, o)
	}
	if o.Is(generated.Definition()) {
		p.Definitions = append(p.Definitions, o)
	}
	return p
}

// addUnchangedOf adds the packages of which only the other side has something that differs, and which are on both sides.
func (s *side) addUnchangedOf(other *side) {
	for name, p := range other.Packages {
		if s.Packages[name] == nil && !other.anchored[name] {
			s.Add(&changes.Package{Name: name, HasFiles: p.HasFiles, HasVariant: p.HasVariant})
		}
	}
}

func (s *side) has(cluster string, match func(krm.ID) bool) bool {
	if s.byCluster == nil {
		s.byCluster = map[string][]*krm.Object{}
		for name, p := range s.Packages {
			s.byCluster[name.Cluster] = append(s.byCluster[name.Cluster], p.Objects...)
		}
	}
	return slices.ContainsFunc(s.byCluster[cluster], func(o *krm.Object) bool { return match(o.ID()) })
}
