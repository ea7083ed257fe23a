package fleet

import (
	"errors"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// grant replaces the references to what the plans have settled. Peers come from the plans too, and not from rendered
// packages, so two Apps can name each other.
func (r *run) grant() error {
	for _, u := range r.units {
		for _, d := range u.demands {
			d.Grants = app.GrantsOf(d.Attached, d.Requests)
		}
	}
	units := where(r.units, func(u *unit) bool { return u.placed != nil && u.placed.WaitsForGrants() })
	if len(units) > 0 && !r.reportObstacles() {
		return nil
	}
	index := r.indexPeers()
	placements, errs := make([]*place.Placement, len(units)), make([]error, len(units))
	err := parallel.Each(len(units), func(i int) error {
		placements[i], errs[i] = units[i].placed, r.grantTo(units[i], index)
		return nil
	})
	place.ReportShared(r.Context, placements, errs)
	if !r.Failed() {
		r.fleet.CheckValuesAreRead(r.Context, r.runner, r.placements())
	}
	return err
}

// reportObstacles tells why an interface has got nothing, before the references to it fail. It reports whether all is well.
func (r *run) reportObstacles() bool {
	for _, u := range where(r.units, func(u *unit) bool { return u.placed != nil }) {
		u.results = nil
		for _, d := range u.demands {
			for _, i := range d.Attached {
				if i.Obstacle != "" {
					u.tell(krm.Error, d.Dir, "is not ready: "+i.Obstacle)
				}
			}
		}
		r.Report(u.results)
	}
	return !r.Failed()
}

func (r *run) placements() []*place.Placement {
	var placements []*place.Placement
	for _, u := range r.units {
		if u.placed != nil {
			placements = append(placements, u.placed)
		}
	}
	return placements
}

func (r *run) grantTo(u *unit, index *peerIndex) error {
	p := u.placed
	own := &app.Grants{}
	if d := u.demandAt(p.Dir()); d != nil {
		own = d.Grants
	}
	interfaces, pools := own.Scope()
	peers := map[string]any{}
	var errs []error
	if p.App != nil {
		for _, wanted := range p.App.Peers {
			found, err := index.find(p, wanted)
			scopes := []any{}
			for _, other := range found {
				scopes = append(scopes, other.scope())
				p.Content.Peers = append(p.Content.Peers, other.label)
			}
			peers[wanted.Package], errs = scopes, append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return p.Grant(map[string]map[string]any{reference.Interfaces: interfaces, reference.Pools: pools, reference.Peers: peers})
}

// checkDeployed holds a rendered package against what the plans have given it.
func (u *unit) checkDeployed(pkg *krm.Package, d *render.Demand, surveyed *audit.Package) {
	if u.placed == nil {
		return
	}
	deployed, err := d.Grants.CheckDeployed(pkg, u.placed.Unplanned())
	u.results.Add(krm.Error, err)
	if a := u.placed.App; a.Asks() && pkg.Parent == nil && err == nil {
		u.results.Add(krm.Error, a.CheckPools(deployed, nf.UsesNAT(pkg), pkg.Dir))
		u.results.Add(krm.Error, a.CheckReached(deployed, u.placed.Content.Helm.Values, pkg))
		surveyed.Attachments = deployed.NodeUses(a, surveyed.Attachments)
	}
}

// takeOverPools lets an App's pool have the entry that its package held under a DataNetwork, as upf/ue takes over
// upf/internet/ue. So a package keeps its subscribers' addresses when it moves from an NFTopology to an App.
func (r *run) takeOverPools() {
	plans := map[string]*ledger.Plan{}
	for _, plan := range r.book.Plans() {
		plans[plan.Cluster] = plan
	}
	for _, u := range r.units {
		if u.placed == nil || !u.placed.App.Asks() || plans[u.placed.Site] == nil {
			continue
		}
		requests := u.demandAt(u.placed.Dir()).Addresses
		for _, request := range requests {
			if request.Section == ledger.Pools {
				takeOverPool(plans[u.placed.Site], request, requests)
			}
		}
	}
}

func takeOverPool(plan *ledger.Plan, request *ledger.Request, all []*ledger.Request) {
	wanted := ledger.Hold{Holder: request.Holder}
	var candidates []*ledger.Entry
	for e := range plan.Entries() {
		if e.Section != ledger.Pools || e.Network != request.Network || e.Package() != wanted.Package() || e.Prefix.Addr().Is6() != request.IPv6 {
			continue
		}
		if e.Holder == request.Holder {
			return
		}
		isAskedFor := slices.ContainsFunc(all, func(other *ledger.Request) bool { return other.Holder == e.Holder })
		if path.Base(e.Holder) == wanted.Requirement() && !isAskedFor {
			candidates = append(candidates, e)
		}
	}
	if len(candidates) == 1 {
		candidates[0].Holder = request.Holder
	}
}
