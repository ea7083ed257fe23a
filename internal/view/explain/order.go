package explain

import (
	"github.com/specialize/specialize/internal/fleet/order"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// orderOf returns the packages that one waits for, and those that wait for it. It reads their objects from sites/.
func orderOf(list *krm.List, placed *place.Placement, placements []*place.Placement) []string {
	objects := map[string][]*krm.Object{}
	for _, o := range list.Items() {
		if site, inSites := layout.InSites(o.Path); inSites && site.Cluster == placed.Cluster && !o.IsLocalConfig() {
			objects[site.Package] = append(objects[site.Package], o)
		}
	}
	var packages []order.Package
	for _, p := range placements {
		if p.Cluster == placed.Cluster {
			packages = append(packages, order.Package{Name: p.Package, After: p.After, Summary: order.Summarize(objects[p.Package])})
		}
	}
	graph := order.Of(packages)
	var rows []string
	for _, edge := range graph[placed.Package] {
		rows = append(rows, "after "+edge.Package+"\t"+edge.String())
	}
	for _, p := range packages {
		for _, edge := range graph[p.Name] {
			if edge.Package == placed.Package {
				rows = append(rows, "before "+p.Name+"\t"+edge.String())
			}
		}
	}
	return rows
}
