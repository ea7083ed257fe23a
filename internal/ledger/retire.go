package ledger

import (
	"cmp"
	"net/netip"
	"slices"
)

// A value that leaves use is retired, however it leaves. Where its entry is still in the plan, matching does that. This
// file is for the values that a person or a repair has taken out of the plan while a site still runs on them.

// Former is a value that a package had in the last run's output.
type Former struct {
	Cluster, Holder, Network string
	Section                  Section
	// Value is an address with its subnet's length, or a block. It is zero for a VLAN.
	Value
	IsBlock bool
	VLAN    int
}

// supersededSuffix ends the holder of a retired value that the holder has had a later one for. On its return the holder
// gets the later one.
const supersededSuffix = "/former"

// gatherFormer gives each site the values that its packages had: those that they show themselves, and those of the input.
func (s *settlement) gatherFormer() {
	for _, r := range s.Requests {
		if r.Current.Prefix.IsValid() && !r.IsGateway {
			site := s.sites[r.Cluster]
			site.former = append(site.former, &Former{
				Cluster: r.Cluster, Holder: r.Holder, Network: r.Network, Section: r.Section, Value: r.Current, IsBlock: !r.wantsAddress(),
			})
		}
	}
	for _, r := range s.VLANRequests {
		if r.Current.Len() == 1 {
			site := s.sites[r.Cluster]
			site.former = append(site.former, &Former{Cluster: r.Cluster, Holder: r.Holder, Network: r.Network, VLAN: r.Current.First})
		}
	}
	for _, f := range s.Former {
		site := s.siteOf(&Plan{Cluster: f.Cluster})
		site.former = append(site.former, f)
	}
}

// retireFormer enters, as retired, whatever part of a former value no entry has.
func (s *settlement) retireFormer() {
	known := map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			known[b.Network] = true
		}
	}
	for _, site := range s.inOrder {
		answered := make(map[Former]bool, len(site.requests))
		for _, r := range site.requests {
			value, _ := r.Answer()
			answered[Former{Network: r.Network, Value: value}] = true
		}
		var freed []netip.Prefix
		for _, f := range site.former {
			switch {
			case answered[Former{Network: f.Network, Value: f.Value}] && f.VLAN == 0:
			case s.Reclaim.Covers(site.Cluster, Hold{Holder: f.Holder}.Package()):
				if f.IsBlock {
					freed = append(freed, f.Prefix)
				} else if f.VLAN == 0 {
					freed = append(freed, netip.PrefixFrom(f.Prefix.Addr(), f.Prefix.Addr().BitLen()))
				}
			case f.VLAN != 0:
				site.retireVLAN(f)
			case !s.WithAddresses || s.Networks[f.Network] == nil && !known[f.Network]: // an address that its author typed
			case f.IsBlock:
				site.retireBlock(f)
			default:
				site.retireAddress(f)
			}
		}
		s.noteFreed(site, freed)
	}
	s.blockStrays()
}

func (s *site) retireVLAN(f *Former) {
	ids := IDs{f.VLAN, f.VLAN}
	if !s.WithVLANs || f.VLAN < FirstVLAN || f.VLAN > LastVLAN || slices.ContainsFunc(s.VLANs, func(v *VLAN) bool { return v.IDs.Overlaps(ids) }) {
		return
	}
	v := &VLAN{IDs: ids, Network: f.Network}
	if f.Network == "" {
		v.Holder = f.Holder
	} else if s.Networks[f.Network] == nil {
		return
	}
	s.setRetired(&v.Hold, true)
	s.VLANs = append(s.VLANs, v)
}

// retireAddress retires what is left of the address's subnet, and then the address and its gateway within their subnets.
func (s *site) retireAddress(f *Former) {
	subnet := f.Prefix.Masked()
	for _, b := range s.retirePieces(f, subnet, "") {
		if b.Prefix == subnet && isHost(subnet, f.Gateway) {
			b.Gateway = f.Gateway
			delete(s.inside, b)
		}
	}
	s.retireWithin(f, single(f.Prefix.Addr()), f.Holder)
	if f.Gateway.IsValid() {
		s.retireWithin(f, single(f.Gateway), Hold{Holder: f.Holder}.Package()+"/gateway"+supersededSuffix)
	}
}

func (s *site) retireBlock(f *Former) {
	if f.Section != Subnets && f.Section != Aggregates {
		s.retireWithin(f, f.Prefix.Masked(), f.Holder)
	}
	s.retirePieces(f, f.Prefix.Masked(), f.Holder)
}

// retirePieces adds a retired block for each part of the prefix that no cluster has, and returns them.
func (s *site) retirePieces(f *Former, prefix netip.Prefix, holder string) []*Block {
	var added []*Block
	for _, piece := range s.parentSpace(&Block{Network: f.Network, Prefix: prefix}).freeOf(prefix) {
		if f.Section == Subnets && piece.IsSingleIP() {
			continue // a plan cannot say that
		}
		b := &Block{Network: f.Network, Section: f.Section, Prefix: piece, Hold: Hold{Holder: holder}}
		s.setRetired(&b.Hold, true)
		s.Blocks = append(s.Blocks, b)
		s.place(b)
		added = append(added, b)
	}
	return added
}

// retireWithin adds a retired lease for each part of the prefix that is free within one of the cluster's blocks.
func (s *site) retireWithin(f *Former, prefix netip.Prefix, holder string) {
	for _, b := range s.Blocks {
		isWhole := b.Holder != "" && b.Prefix == prefix
		if b.Network != f.Network || b.Section != f.Section || b.Reserved || isWhole || !b.Prefix.Overlaps(prefix) {
			continue
		}
		for _, piece := range s.freeIn(b).freeOf(prefix) {
			l := &Lease{Prefix: piece, Hold: Hold{Holder: holder}}
			s.setRetired(&l.Hold, true)
			s.freeIn(b).take(piece)
			b.Leases = append(b.Leases, l)
		}
	}
}

// blockStrays keeps every network from handing out a retired block that lies outside its own network's prefixes. That
// prefix may have gone to another network, where the addresses would meet their old holder.
func (s *settlement) blockStrays() {
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			if !b.Idle() || s.hasPrefixFor(b.Network, b.Prefix) {
				continue
			}
			for name := range s.Networks {
				s.spaceOf(name).take(b.Prefix)
			}
		}
	}
}

func (s *settlement) hasPrefixFor(network string, prefix netip.Prefix) bool {
	n := s.Networks[network]
	if n == nil {
		return false
	}
	_, inside := n.innermost(prefix)
	return inside
}

// supersede marks the values that were retired before the given entries of the same holder were.
func supersede(orphans []entry, byHolder map[string][]entry) {
	isOrphan := make(map[entry]bool, len(orphans))
	for _, e := range orphans {
		isOrphan[e] = true
	}
	for _, e := range orphans {
		holder := e.hold().Holder
		for _, older := range byHolder[holder] {
			alike := older.block.Network == e.block.Network && older.block.Section == e.block.Section && older.prefix().Addr().Is6() == e.prefix().Addr().Is6()
			if alike && !isOrphan[older] && older.hold().Retired {
				older.hold().Holder = holder + supersededSuffix
			}
		}
	}
}

// supersedeVLANs is supersede for a VLAN that has just been retired.
func supersedeVLANs(orphan *VLAN, retiredBefore []*VLAN) {
	for _, older := range retiredBefore {
		if older.Retired && older.Network == orphan.Network && older.Holder == orphan.Holder {
			older.Holder, older.Network = cmp.Or(older.Holder, older.Network)+supersededSuffix, ""
		}
	}
}

// revive takes the mark off a retired subnet in which a holder has an address again.
func (s *site) revive() {
	for _, b := range s.Blocks {
		if b.Retired && b.Holder == "" && !b.Idle() {
			b.Retired = false
		}
	}
}
