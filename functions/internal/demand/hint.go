package demand

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/deployment"
	"github.com/specialize/specialize/functions/internal/earlier"
	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/rails"
	"github.com/specialize/specialize/lib/krm"
)

// Hint gives the requests the values that the package's earlier output has. So an entry that has gone from the plan is
// adopted again, and any change is reported. Hint reports whether that output has values at all.
func (d *Demand) Hint(pkg *krm.Package, before *earlier.Package) (hadValues bool, err error) {
	if before.Slice != nil {
		ledger.Hint(before.Granted, d.Addresses, d.VLANs)
		return !before.Granted.IsEmpty(), nil
	}
	deployments, err := before.Of(nephioapi.NFDeployment.Type())
	for _, o := range deployments {
		nf := deployment.Read(o.Root())
		hintFrom(nf, pkg, d.Requests)
		hadValues = hadValues || len(nf.Interfaces)+len(nf.Pools) > 0
		err = errors.Join(err, o.Err())
	}
	if !slices.ContainsFunc(pkg.Items(), rails.IsClaim) {
		return hadValues, err
	}
	pools, poolErr := before.Of(rails.PoolType())
	blocks := rails.Blocks(pools)
	hintFromRails(blocks, d.Requests)
	return hadValues || len(blocks) > 0, errors.Join(err, poolErr)
}

func hintFromRails(blocks []rails.Block, r claims.Requests) {
	for _, b := range blocks {
		for _, request := range r.Addresses {
			if request.Holder == r.Package+"/"+b.Pool.Name() && request.Network == b.Network && request.IPv6 == b.Prefix.Addr().Is6() {
				request.Current, request.Hinted = ledger.Value{Prefix: b.Prefix}, true
			}
		}
	}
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
	for _, o := range nephioapi.DataNetwork.In(pkg) {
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
