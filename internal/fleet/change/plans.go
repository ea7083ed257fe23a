package change

import (
	"cmp"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/ledger"
)

// EntriesOf returns copies of the entries that have a holder, a network or a reservation. It leaves out the blocks that
// only have leases.
func EntriesOf(plans ...*ledger.Plan) []*ledger.Entry {
	var all []*ledger.Entry
	for _, plan := range plans {
		for e := range plan.Entries() {
			if e.Hold != (ledger.Hold{}) || e.Section == ledger.VLANs {
				copied := *e
				all = append(all, &copied)
			}
		}
	}
	return all
}

// valueKey is a value in one cluster's plan. A routing table plays no part, since one may be renamed.
type valueKey struct {
	cluster, pool string
	prefix        netip.Prefix
	numbers       ledger.Range
}

func valueOf(cluster string, e *ledger.Entry) valueKey {
	key := valueKey{cluster: cluster, prefix: e.Prefix, numbers: e.Range}
	if e.Section == ledger.Numbers {
		key.pool = e.Network
	}
	return key
}

// compareEntries finds the entries that are new or newly retired, and the values that were in use or reserved and that
// their cluster's plan no longer keeps.
func compareEntries(old, now []*ledger.Entry, renames Renames) List {
	type count struct{ all, live int }
	before, after := make(map[valueKey]count, len(old)), make(map[valueKey]bool, len(now))
	for _, e := range old {
		key := valueOf(renames.Packages.Of(e.Cluster), e)
		n := before[key]
		if n.all++; !e.Retired {
			n.live++
		}
		before[key] = n
	}
	var list List
	for _, e := range now {
		key := valueOf(e.Cluster, e)
		after[key] = true
		n := before[key] // two routing tables can have the same value
		switch {
		case n.all == 0 && !e.Retired:
			list = append(list, Change{Sort: Planned, Name: holderOf(e)})
		case e.Retired && n.all == n.live:
			list = append(list, Change{Sort: Retired, Name: holderOf(e)})
		}
	}
	gone := slices.DeleteFunc(slices.Clone(old), func(e *ledger.Entry) bool { return e.Retired || after[valueOf(renames.Packages.Of(e.Cluster), e)] })
	if len(gone) == 0 {
		return list
	}
	return append(list, freed(gone, now, renames)...)
}

func holderOf(e *ledger.Entry) Name {
	if e.OfSite() {
		return Name{Cluster: e.Cluster}
	}
	return Name{e.Cluster, e.Package()}
}

// freed returns a change for each of the entries whose value no other entry of its plan covers.
func freed(gone, now []*ledger.Entry, renames Renames) List {
	type value struct {
		network string
		prefix  netip.Prefix
	}
	byCluster, holders := map[string][]*ledger.Entry{}, map[value]*ledger.Entry{}
	for _, e := range now {
		byCluster[e.Cluster] = append(byCluster[e.Cluster], e)
		holders[value{e.Network, e.Prefix}] = e
	}
	var list List
	for _, e := range gone {
		if covers(byCluster[renames.Packages.Of(e.Cluster)], e) {
			continue
		}
		change := Change{Sort: Freed, Name: holderOf(e), Field: cmp.Or(e.Requirement(), e.Network, e.Section.Noun()), Old: e.String()}
		if e.OfSite() {
			change.Field = cmp.Or(e.Holder, e.Network)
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

// covers reports whether the entries of a plan keep a value from being handed out.
func covers(plan []*ledger.Entry, e *ledger.Entry) bool {
	if !e.Prefix.IsValid() {
		return slices.ContainsFunc(plan, func(kept *ledger.Entry) bool {
			return kept.Section == e.Section && (e.Section == ledger.VLANs || kept.Network == e.Network) && kept.Range.Covers(e.Range)
		})
	}
	var builder netipx.IPSetBuilder
	for _, kept := range plan {
		if kept.Prefix.Overlaps(e.Prefix) {
			builder.AddPrefix(kept.Prefix)
		}
	}
	addresses, _ := builder.IPSet() // it fails only for an invalid prefix
	return addresses.ContainsPrefix(e.Prefix)
}
