package fleet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/lib/parallel"
)

// checkMoves refuses a run after which Flux could delete an object that is meant to stay.
func (r *run) checkMoves() error {
	if r.delivery.GitOps != gitops.Flux || r.forPorch() || r.Host.Preview {
		return nil
	}
	before, now := map[string]map[string]*state.Package{}, map[string][]*output.Entry{}
	for dir, p := range r.before.Packages {
		name := change.NameOf(dir)
		if before[name.Cluster] == nil {
			before[name.Cluster] = map[string]*state.Package{}
		}
		before[name.Cluster][name.Package] = p
	}
	for _, e := range r.entries() {
		now[e.Cluster] = append(now[e.Cluster], e)
	}
	clusters := slices.Sorted(maps.Keys(now))
	errs := make([]error, len(clusters))
	err := parallel.Each(len(clusters), func(i int) error {
		former := clusters[i]
		if before[former] == nil {
			former = cmp.Or(r.before.FormerNames[former], former)
		}
		errs[i] = r.checkMovesOfSite(former, before[former], now[clusters[i]])
		return nil
	})
	// The way out is the same for all sites, so one error is enough.
	return cmp.Or(err, cmp.Or(errs...))
}

// checkMovesOfSite takes the site's earlier packages by name, and reads only those that can have lost an object.
func (r *run) checkMovesOfSite(former string, before map[string]*state.Package, entries []*output.Entry) error {
	changed, all := r.delivery.Moves(former, entries[0].Cluster)
	if !changed {
		return nil
	}
	var old, now []gitops.Deployed
	before = maps.Clone(before)
	for _, e := range entries {
		if !e.Changed && !all {
			delete(before, e.Package)
			continue
		}
		for _, o := range e.Deploys() {
			now = append(now, gitops.Deployed{Object: o, Cluster: e.Cluster, Package: e.Package})
		}
	}
	for name, p := range before {
		objects, err := p.Deployed(&r.documents)
		if err != nil {
			return err
		}
		for _, o := range objects {
			old = append(old, gitops.Deployed{Object: o, Cluster: former, Package: name})
		}
	}
	return r.delivery.CheckMoves(old, now)
}
