package fleet

import (
	"slices"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// giveKinds tells each chart which custom kinds the packages before it define, and each package with a namespace which
// kinds of its site have none.
func (r *run) giveKinds() error {
	byCluster := map[string][]*place.Placement{}
	for _, p := range r.placements() {
		byCluster[p.Cluster] = append(byCluster[p.Cluster], p)
	}
	needsKinds := func(p *place.Placement) bool { return p.HasChart() || p.Content.Namespace != "" }
	var sites []*siteKinds
	ofBlueprint := map[*krm.Package][]kubeapi.Definition{}
	for _, placements := range byCluster {
		if !slices.ContainsFunc(placements, needsKinds) {
			continue
		}
		sites = append(sites, &siteKinds{run: r, placements: placements, ofBlueprint: ofBlueprint, defined: map[string][]kubeapi.Definition{}})
		for _, p := range placements {
			if _, known := ofBlueprint[p.Blueprint]; !known {
				ofBlueprint[p.Blueprint] = kubeapi.Definitions(p.Blueprint.Tree())
			}
		}
	}
	return parallel.Each(len(sites), func(i int) error {
		var clusterWide []kubeapi.Definition
		for _, p := range sites[i].placements {
			clusterWide = append(clusterWide, sites[i].definedBy(p)...)
		}
		clusterWide = slices.DeleteFunc(clusterWide, func(d kubeapi.Definition) bool { return d.Scope != kubeapi.ClusterWide })
		for _, p := range sites[i].placements {
			if needsKinds(p) {
				p.Content.Helm.Definitions = clusterWide
			}
		}
		return nil
	})
}

// siteKinds works out what the packages of one cluster define.
type siteKinds struct {
	*run
	placements  []*place.Placement
	ofBlueprint map[*krm.Package][]kubeapi.Definition
	defined     map[string][]kubeapi.Definition // by package
}

// definedBy first settles what a package's chart sees, since that can decide which definitions it gives.
func (s *siteKinds) definedBy(p *place.Placement) []kubeapi.Definition {
	if definitions, known := s.defined[p.Package]; known {
		return definitions
	}
	var served []string
	for _, before := range s.placements {
		if !slices.Contains(p.After, before.Package) {
			continue
		}
		for _, definition := range s.definedBy(before) {
			served = append(served, definition.Served()...)
		}
		served = append(served, before.Content.Helm.APIVersions...)
	}
	slices.Sort(served)
	p.Content.Helm.APIVersions = slices.Compact(served)
	s.defined[p.Package] = slices.Concat(s.ofBlueprint[p.Blueprint], s.renderer.Definitions(p))
	return s.defined[p.Package]
}
