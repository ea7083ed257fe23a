package render

import (
	"slices"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Hint gives the requests the values that the package's earlier output has. So an entry that has gone from the plan is
// adopted again, and any change is reported. Hint reports whether that output has values at all.
func (d *Demand) Hint(pkg *krm.Package, before *state.Package) (hadValues bool, err error) {
	held, err := before.ReadValues()
	if held.Granted != nil {
		ledger.Hint(held.Granted, d.Addresses, d.VLANs)
	}
	for _, deployment := range held.Deployments {
		hintFrom(deployment, pkg, d.Requests)
	}
	for _, request := range d.Addresses {
		request.Watched = request.Section != ledger.Aggregates && !request.Whole
	}
	for _, request := range d.VLANs {
		request.Watched = request.Network != ""
	}
	return len(held.Uses) > 0 || held.Granted != nil && !held.Granted.IsEmpty(), err
}

func hintFrom(deployment nf.Deployment, pkg *krm.Package, r claims.Requests) {
	type key struct {
		holder, network string
		ipv6            bool
	}
	values, vlans := map[key]ledger.Value{}, map[string]int{}
	for _, i := range deployment.Interfaces {
		vlans[i.Network] = max(vlans[i.Network], i.VLAN)
		for _, a := range i.Addresses {
			values[key{r.Package + "/" + i.Name, i.Network, a.Prefix.Addr().Is6()}] = a
		}
	}
	// An NFDeployment's pools have no names, so they can be told apart only while their number stays.
	for _, o := range nephio.DataNetwork.In(pkg) {
		had := slices.DeleteFunc(slices.Clone(deployment.Pools), func(p nf.Pool) bool { return p.DataNetwork != o.Name() })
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
			request.Current, request.Hinted = ledger.One(id), true
		}
	}
}
