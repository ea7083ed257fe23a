package overview

import (
	"cmp"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/ledger"
)

// allocations lists what one site has: its plan's entries, and whatever else its packages hold.
func allocations(plans []*ledger.Plan, packages []*audit.Package) []Allocation {
	rows := []Allocation{}
	var vlans []*ledger.Entry
	for _, p := range plans {
		for _, b := range p.Blocks {
			rows = append(rows, ofBlock(b)...)
		}
		vlans = append(vlans, p.VLANs...)
	}
	for i, row := range rows {
		j := slices.IndexFunc(vlans, func(v *ledger.Entry) bool { return v.Network == row.Network && !v.Reserved })
		// A subnet that is listed only for its description leaves the VLAN to its addresses, which may be untagged.
		onlyDescribed := row.Function == "" && i+1 < len(rows) && rows[i+1].Subnet == row.Subnet && rows[i+1].Network == row.Network
		if j >= 0 && row.Use != Reserved && (row.Kind == AddressKind || row.Kind == SubnetKind && !onlyDescribed) {
			rows[i].VLAN = vlans[j].Range.First
		}
	}
	unplanned := Active
	if plans != nil {
		unplanned = Unplanned
	}
	for _, p := range packages {
		rows = withPackage(rows, p, unplanned)
	}
	for _, v := range vlans {
		rows = withVLAN(rows, held(Allocation{Kind: VLANKind, Network: v.Network, Description: v.Description}, v.Hold), v.Range)
	}
	for _, p := range packages {
		for _, u := range p.Uses {
			if u.Section == ledger.VLANs {
				rows = withVLAN(rows, Allocation{Kind: VLANKind, Network: u.Network, Function: p.Name, Use: unplanned}, u.Range)
			}
		}
	}
	route(rows)
	order := []Kind{SubnetKind, AddressKind, PoolKind, LoopbackKind, AggregateKind, VLANKind}
	slices.SortStableFunc(rows, func(a, b Allocation) int {
		return cmp.Or(strings.Compare(a.Network, b.Network), slices.Index(order, a.Kind)-slices.Index(order, b.Kind),
			a.Subnet.Compare(b.Subnet), a.Address.Addr().Compare(b.Address.Addr()), a.VLAN-b.VLAN)
	})
	return rows
}

func kindOf(section ledger.Section) Kind {
	return map[ledger.Section]Kind{ledger.Subnets: SubnetKind, ledger.Pools: PoolKind, ledger.Loopbacks: LoopbackKind, ledger.Aggregates: AggregateKind}[section]
}

func held(a Allocation, h ledger.Hold) Allocation {
	a.Function, a.Interface, _ = strings.Cut(h.Holder, "/")
	switch {
	case h.Reserved:
		a.Use = Reserved
	case h.Retired:
		a.Use = Retired
	default:
		a.Use = Active
	}
	return a
}

// ofBlock gives a row for each lease, and one for the block itself if it has a holder, a description or no leases.
func ofBlock(b *ledger.Entry) []Allocation {
	block := Allocation{Kind: kindOf(b.Section), Network: b.Network, Subnet: b.Prefix, Gateway: b.Gateway, Description: b.Description}
	var rows []Allocation
	if b.Holder != "" || len(b.Leases) == 0 || b.Description != "" {
		whole := held(block, b.Hold)
		if b.Idle() {
			whole.Use = Retired
		}
		if b.Section != ledger.Subnets && b.Holder != "" {
			whole.Address = b.Prefix
		}
		rows = append(rows, whole)
	}
	for _, l := range b.Leases {
		lease := held(block, l.Hold)
		lease.Description = l.Description
		lease.Address = l.Prefix
		if b.Section == ledger.Subnets {
			lease.Kind = AddressKind
			if l.Prefix.IsSingleIP() {
				lease.Address = netip.PrefixFrom(l.Prefix.Addr(), b.Prefix.Bits())
			}
		}
		rows = append(rows, lease)
	}
	return rows
}

// withPackage adds the values that only the package has. It alone knows which of its interfaces are tagged.
func withPackage(rows []Allocation, p *audit.Package, unplanned Use) []Allocation {
	for _, u := range p.Uses {
		if u.Section == ledger.VLANs {
			continue
		}
		i := slices.IndexFunc(rows, func(a Allocation) bool {
			return a.Network == u.Network && a.Address == u.Value().Prefix && a.Function == p.Name
		})
		if i < 0 {
			row := held(Allocation{Kind: kindOf(u.Section), Network: u.Network, Gateway: u.Value().Gateway, Address: u.Value().Prefix}, u.Hold)
			row.Use = unplanned
			if u.IsAddress() {
				row.Kind, row.Subnet = AddressKind, u.Block.Prefix
			}
			i, rows = len(rows), append(rows, row)
		}
		if rows[i].Kind == AddressKind {
			rows[i].VLAN = 0
			for _, tag := range p.Uses {
				// A slice names a VLAN after its network.
				if tag.Section == ledger.VLANs && tag.Network == u.Network && (tag.Holder == u.Holder || tag.Requirement() == u.Network) {
					rows[i].VLAN = tag.Range.First
				}
			}
		}
	}
	return rows
}

// withVLAN adds a row for VLANs that no other row shows, or that have a description.
func withVLAN(rows []Allocation, row Allocation, ids ledger.Range) []Allocation {
	row.VLAN = ids.First
	if ids.Count > 1 {
		row.LastVLAN = ids.Last()
	}
	if row.Description == "" && slices.ContainsFunc(rows, func(a Allocation) bool { return a.VLAN == row.VLAN && a.Network == row.Network }) {
		return rows
	}
	return append(rows, row)
}

// route gives each pool its next hop, if its function has just one address of that family in the pool's network.
func route(rows []Allocation) {
	type key struct {
		function, network string
		use               Use
		ipv6              bool
	}
	keyOf := func(a Allocation) key { return key{a.Function, a.Network, a.Use, a.Address.Addr().Is6()} }
	addresses := map[key][]int{}
	for i, a := range rows {
		if a.Kind == AddressKind {
			addresses[keyOf(a)] = append(addresses[keyOf(a)], i)
		}
	}
	for i, pool := range rows {
		hops := addresses[keyOf(pool)]
		if pool.Kind == PoolKind && pool.Function != "" && len(hops) == 1 {
			rows[i].NextHop, rows[i].VLAN = rows[hops[0]].Address.Addr(), rows[hops[0]].VLAN
		}
	}
}

// networks says how full each network is that is defined or in use.
func (s *surveyor) networks(sites []Site) []Network {
	defined := s.book.Networks.All()
	members := map[string]int{}
	for name := range defined {
		members[name] = 0
	}
	live, retired := map[string][]netip.Prefix{}, map[string][]netip.Prefix{}
	for _, site := range sites {
		for i, a := range site.Allocations {
			if a.Network != "" && (i == 0 || site.Allocations[i-1].Network != a.Network) {
				members[a.Network]++
			}
			if block := cmp.Or(a.Subnet, a.Address.Masked()); block.IsValid() && a.Use == Retired {
				retired[a.Network] = append(retired[a.Network], block)
			} else if block.IsValid() {
				live[a.Network] = append(live[a.Network], block)
			}
		}
	}
	networks := make([]Network, 0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		n := Network{Name: name, Sites: members[name], Spaces: []Space{}}
		if definition := defined[name]; definition != nil {
			for _, u := range definition.Usage(s.book.Networks.Lengths(), live[name], retired[name]) {
				n.Spaces = append(n.Spaces, Space{
					Kind: kindOf(u.Section), Name: u.Name, Prefixes: u.Prefixes, Length: u.Bits,
					Total: u.Total, Used: new(big.Int).Sub(u.Total, u.Free), Retired: u.Reclaimable, Free: u.Free,
				})
			}
		}
		networks = append(networks, n)
	}
	return networks
}
