package place

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
)

// fromApps returns a placement for each App on each cluster that it selects.
func (f *Fleet) fromApps() []*Placement {
	var placements []*Placement
	for _, a := range f.Apps {
		for _, cluster := range f.Clusters {
			if !a.Selects(cluster.Name, cluster.Labels) {
				continue
			}
			v := &porch.Variant{
				Name: porch.VariantName(a.Name, cluster.Name, a.Name), Namespace: cluster.Namespace, App: a.Name, From: a.From,
				Upstream: porch.Upstream{Repo: layout.Blueprints, Package: a.Blueprint, Workspace: mainBranch},
				Cluster:  cluster.Name, Package: a.Name, Injectors: []porch.Injector{{Name: cluster.Name}},
			}
			placements = append(placements, &Placement{Variant: new(*v), Written: v, Site: cluster.Site, App: a, After: a.After})
		}
	}
	return placements
}

// mainBranch is the revision of an App that names none.
const mainBranch = "main"

// checkApps refuses a package under after that the fleet does not have, and a cycle in after.
func (f *Fleet) checkApps(c *function.Context, packages map[string]bool) {
	after := map[string][]string{}
	for _, a := range f.Apps {
		after[a.Name] = a.After
	}
	for _, a := range f.Apps {
		for _, name := range a.After {
			if !packages[name] {
				c.Fail(a.From.Errorf("spec.after", "has %q, and the fleet has no such package (it has %s); correct the name, or take it out",
					name, diag.List(slices.Collect(maps.Keys(packages)))))
			}
		}
		// Each App of a cycle would find it, and the first by name tells.
		if cycle := pathTo(a.Name, []string{a.Name}, after, map[string]bool{}); cycle != nil && slices.Min(cycle) == a.Name {
			c.Fail(a.From.Errorf("spec.after", "leads back to the App itself (%s); take one of these out", strings.Join(cycle, " → ")))
		}
	}
}

// pathTo continues a path along after until it comes to the goal. It returns nil if it never does.
func pathTo(goal string, path []string, after map[string][]string, seen map[string]bool) []string {
	for _, next := range after[path[len(path)-1]] {
		longer := append(slices.Clip(path), next)
		if next == goal {
			return longer
		}
		if seen[next] {
			continue
		}
		seen[next] = true
		if found := pathTo(goal, longer, after, seen); found != nil {
			return found
		}
	}
	return nil
}

// requestsOf works out what a placement's App asks of the plans.
func (f *Fleet) requestsOf(p *Placement) (*app.Requests, error) {
	if !p.App.Asks() {
		return nil, nil
	}
	if f.networks == nil {
		f.networks = networks.NewSet(networks.Read(f.Root))
	}
	return p.App.RequestsOn(p.Site, f.byName[p.Cluster].CNIs, p.Values, f.networks)
}
