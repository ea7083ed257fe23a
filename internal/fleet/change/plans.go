package change

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/ledger"
)

// planned is one entry of a plan, of any sort.
type planned struct {
	cluster string
	ledger.Hold
	// An address or a block has a network and a prefix. A VLAN or a number has a unit, such as "VLAN", and a range.
	network string
	prefix  netip.Prefix
	unit    string
	numbers ledger.Range
}

func (p planned) value() string {
	if p.prefix.IsValid() {
		return ledger.Key(p.prefix)
	}
	return p.unit + " " + p.numbers.String()
}

func entriesOf(plans []*ledger.Plan) []planned {
	var all []planned
	for _, plan := range plans {
		for _, b := range plan.Blocks {
			if b.Hold != (ledger.Hold{}) {
				all = append(all, planned{cluster: plan.Cluster, Hold: b.Hold, network: b.Network, prefix: b.Prefix})
			}
			for _, l := range b.Leases {
				all = append(all, planned{cluster: plan.Cluster, Hold: l.Hold, network: b.Network, prefix: l.Prefix})
			}
		}
		for _, v := range plan.VLANs {
			ids := ledger.Range{First: int64(v.IDs.First), Last: int64(v.IDs.Last)}
			all = append(all, planned{cluster: plan.Cluster, Hold: v.Hold, network: v.Network, unit: "VLAN", numbers: ids})
		}
		for _, n := range plan.Numbers {
			hold := n.Hold
			if n.OfSite() && !n.Reserved {
				hold.Holder = "/" + n.Holder // it belongs to no package
			}
			all = append(all, planned{cluster: plan.Cluster, Hold: hold, unit: n.Pool, numbers: n.Range})
		}
	}
	return all
}

// comparePlans finds the values that were in use or reserved, and that their cluster's plan no longer keeps.
func comparePlans(old, now []*ledger.Plan, renames Renames) List {
	type value struct{ network, text string }
	kept, holders := map[string]*keptValues{}, map[value]planned{}
	for _, e := range entriesOf(now) {
		if kept[e.cluster] == nil {
			kept[e.cluster] = &keptValues{}
		}
		kept[e.cluster].add(e)
		holders[value{e.network, e.value()}] = e
	}
	var list List
	for _, e := range entriesOf(old) {
		if e.Retired {
			continue
		}
		name := renames.successor(Name{e.cluster, e.Package()})
		_, label, _ := strings.Cut(e.Holder, "/")
		if kept[name.Cluster].keeps(e) {
			continue
		}
		change := Change{Sort: Freed, Name: Name{e.cluster, e.Package()}, Field: cmp.Or(label, e.network, e.unit), Old: e.value()}
		if heir, taken := holders[value{e.network, e.value()}]; taken && e.prefix.IsValid() {
			change.New = Name{heir.cluster, heir.Holder}.String()
		}
		list = append(list, change)
	}
	return list
}

// keptValues is all that one cluster's plan keeps from being handed out. Networks play no part, since one may be renamed.
type keptValues struct {
	builder   netipx.IPSetBuilder
	addresses *netipx.IPSet
	ranges    map[string][]ledger.Range
}

func (k *keptValues) add(e planned) {
	if e.prefix.IsValid() {
		k.builder.AddPrefix(e.prefix)
		return
	}
	if k.ranges == nil {
		k.ranges = map[string][]ledger.Range{}
	}
	k.ranges[e.unit] = append(k.ranges[e.unit], e.numbers)
}

func (k *keptValues) keeps(e planned) bool {
	if k == nil {
		return false
	}
	if !e.prefix.IsValid() {
		return slices.ContainsFunc(k.ranges[e.unit], func(r ledger.Range) bool { return r.First <= e.numbers.First && e.numbers.Last <= r.Last })
	}
	if k.addresses == nil {
		k.addresses, _ = k.builder.IPSet() // it fails only for an invalid prefix
	}
	return k.addresses.ContainsPrefix(e.prefix)
}
