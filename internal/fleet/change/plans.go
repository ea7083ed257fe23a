package change

import (
	"cmp"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/ledger"
)

// entriesOf returns the entries that have a holder, a network or a reservation. It leaves out the blocks that only have leases.
func entriesOf(plans []*ledger.Plan) []*ledger.Entry {
	var all []*ledger.Entry
	for _, plan := range plans {
		for e := range plan.Entries() {
			if e.Hold != (ledger.Hold{}) || e.Section == ledger.VLANs {
				all = append(all, e)
			}
		}
	}
	return all
}

// comparePlans finds the values that were in use or reserved, and that their cluster's plan no longer keeps.
func comparePlans(old, now []*ledger.Plan, renames Renames) List {
	type value struct {
		network string
		prefix  netip.Prefix
	}
	kept, holders := map[string]*keptValues{}, map[value]*ledger.Entry{}
	for _, e := range entriesOf(now) {
		if kept[e.Cluster] == nil {
			kept[e.Cluster] = &keptValues{}
		}
		kept[e.Cluster].add(e)
		holders[value{e.Network, e.Prefix}] = e
	}
	var list List
	for _, e := range entriesOf(old) {
		if e.Retired || kept[renames.Packages.Of(e.Cluster)].keeps(e) {
			continue
		}
		change := Change{Sort: Freed, Name: Name{e.Cluster, e.Package()}, Field: cmp.Or(e.Requirement(), e.Network, e.Section.Noun()), Old: e.String()}
		if e.OfSite() {
			change.Name.Package, change.Field = "", cmp.Or(e.Holder, e.Network)
		}
		if e.Prefix.IsValid() {
			change.Old = e.Key()
			if heir := holders[value{e.Network, e.Prefix}]; heir != nil {
				change.New = Name{heir.Cluster, heir.Holder}.String()
			}
		}
		list = append(list, change)
	}
	return list
}

// keptValues is all that one cluster's plan keeps from being handed out. Networks play no part, since one may be renamed.
type keptValues struct {
	builder   netipx.IPSetBuilder
	addresses *netipx.IPSet
	// ranges has the VLANs and the numbers.
	ranges []*ledger.Entry
}

func (k *keptValues) add(e *ledger.Entry) {
	if e.Prefix.IsValid() {
		k.builder.AddPrefix(e.Prefix)
	} else {
		k.ranges = append(k.ranges, e)
	}
}

func (k *keptValues) keeps(e *ledger.Entry) bool {
	if k == nil {
		return false
	}
	if !e.Prefix.IsValid() {
		return slices.ContainsFunc(k.ranges, func(kept *ledger.Entry) bool {
			return kept.Section == e.Section && (e.Section == ledger.VLANs || kept.Network == e.Network) && kept.Range.Covers(e.Range)
		})
	}
	if k.addresses == nil {
		k.addresses, _ = k.builder.IPSet() // it fails only for an invalid prefix
	}
	return k.addresses.ContainsPrefix(e.Prefix)
}
