package diff

import (
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/layout"
)

// deliveries returns a change for each cluster whose objects stay as they are, and whose GitOps tool is told something else.
func (c *Comparison) deliveries(others change.List) change.List {
	clusters := map[string]bool{}
	for _, o := range slices.Concat(c.old, c.now) {
		site, inSites := layout.InSites(o.File)
		if inSites && (site.Package == layout.Flux || site.Package == layout.Kustomization && o.Get("patches").Exists()) {
			clusters[site.Cluster] = true
		}
	}
	for _, other := range others {
		delete(clusters, other.Name.Cluster)
	}
	var list change.List
	for _, cluster := range slices.Sorted(maps.Keys(clusters)) {
		list = append(list, change.Change{Sort: change.Edited, Name: change.Name{Cluster: cluster}, Field: "delivery"})
	}
	return list
}
