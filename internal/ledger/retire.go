package ledger

import (
	"cmp"
	"net/netip"
	"slices"
)

// A value that leaves use is retired, however it leaves. Where its entry is still in the plan, matching does that. Most
// of this file is for the values that a person or a repair has taken out of the plan while a site still runs on them.

// supersededSuffix ends the holder of a retired value if the holder has had a later one. On its return the holder gets
// the later one.
const supersededSuffix = "/former"

// setRetired marks or unmarks an entry. It counts and reports one that is newly retired.
func (s *settlement) setRetired(e *Entry, retired bool) (newly bool) {
	newly = retired && !e.Retired
	if newly {
		s.Retired++
	}
	e.Retired = retired
	return newly
}

// supersede marks the retired entries that are older than the given ones, which have just been retired in the same slots.
func (s *site) supersede(orphans []*Entry) {
	if len(orphans) == 0 {
		return
	}
	isOrphan, slots := map[*Entry]bool{}, map[slotKey]bool{}
	for _, e := range orphans {
		isOrphan[e], slots[e.slot()] = true, true
	}
	for e := range s.Entries() {
		if e.Retired && !isOrphan[e] && slots[e.slot()] {
			e.Holder = cmp.Or(e.Holder, e.Network) + supersededSuffix
			if e.Section == VLANs {
				e.Network = ""
			}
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

// gatherFormer gives each site the values that its packages had: those that the requests show, and those of the input.
func (s *settlement) gatherFormer() {
	add := func(cluster string, e *Entry) {
		site := s.siteOf(cluster)
		site.former = append(site.former, e)
	}
	for _, r := range s.Requests {
		if r.Current.Prefix.IsValid() && !r.IsGateway {
			add(r.Cluster, r.Entry(r.Current))
		}
	}
	for _, r := range s.VLANRequests {
		if r.Current.Count == 1 {
			add(r.Cluster, r.Entry(r.Current))
		}
	}
	for _, e := range s.Former {
		add(e.Cluster, e)
	}
}

// hasHad reports whether the site's packages have had an entry's value. If not, a person has just typed it.
func (s *site) hasHad(e *Entry) bool {
	return slices.ContainsFunc(s.former, func(f *Entry) bool { return f.Prefix == e.Prefix && f.Range == e.Range })
}

// retireFormer enters, as retired, whatever part of a former value no entry has.
func (s *settlement) retireFormer() {
	type key struct {
		network string
		value   Value
	}
	planned := map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			planned[b.Network] = true
		}
	}
	for _, site := range s.inOrder {
		answered := make(map[key]bool, len(site.requests))
		for _, r := range site.requests {
			if value, ok := r.Answer(); ok {
				answered[key{r.Network, value}] = true
			}
		}
		var freed []*Entry
		for _, f := range site.former {
			switch {
			case answered[key{f.Network, f.Value()}]:
			case s.Reclaim.Covers(site.Cluster, f.Package()):
				freed = append(freed, f)
			case f.Section == VLANs:
				site.retireVLAN(f)
			case !s.WithAddresses || s.Networks[f.Network] == nil && !planned[f.Network]:
				// The package's author has typed this address, in a network that is none of ours.
			case f.IsAddress():
				site.retireAddress(f)
			default:
				site.retireBlock(f)
			}
		}
		site.noteFreed(freed)
	}
	s.blockStrays()
}

func (s *site) retireVLAN(f *Entry) {
	isUsable := Between(FirstVLAN, LastVLAN).Covers(f.Range) && (f.Network == "" || s.Networks[f.Network] != nil)
	if !s.WithVLANs || !isUsable || len(s.overlapping(f)) > 0 {
		return
	}
	v := s.Add(&Entry{Section: VLANs, Range: f.Range, Network: f.Network})
	if f.Network == "" {
		v.Holder = f.Holder
	}
	s.setRetired(v, true)
}

// retireAddress retires what is left of the address's subnet, and then the address and its gateway within their subnets.
func (s *site) retireAddress(f *Entry) {
	subnet, gateway := f.Block.Prefix, f.Block.Gateway
	for _, b := range s.retirePieces(f, subnet, "") {
		if b.Prefix == subnet && isHost(subnet, gateway) {
			b.Gateway = gateway
			delete(s.inside, b)
		}
	}
	s.retireWithin(f, f.Prefix, f.Holder)
	if gateway.IsValid() {
		s.retireWithin(f, Single(gateway), f.Package()+"/gateway"+supersededSuffix)
	}
}

func (s *site) retireBlock(f *Entry) {
	if f.Section != Subnets && f.Section != Aggregates {
		s.retireWithin(f, f.Prefix.Masked(), f.Holder)
	}
	s.retirePieces(f, f.Prefix.Masked(), f.Holder)
}

// retirePieces adds a retired block for each part of the prefix that no cluster has, and returns them.
func (s *site) retirePieces(f *Entry, prefix netip.Prefix, holder string) []*Entry {
	var added []*Entry
	for _, piece := range s.parentSpace(&Entry{Network: f.Network, Prefix: prefix}).freeOf(prefix) {
		if f.Section == Subnets && piece.IsSingleIP() {
			continue // A plan cannot have a subnet of one address.
		}
		b := s.Add(&Entry{Network: f.Network, Section: f.Section, Prefix: piece, Hold: Hold{Holder: holder}})
		s.setRetired(b, true)
		s.place(b)
		added = append(added, b)
	}
	return added
}

// retireWithin adds a retired lease for each part of the prefix that is free within one of the cluster's blocks.
func (s *site) retireWithin(f *Entry, prefix netip.Prefix, holder string) {
	for _, b := range s.Blocks {
		isHeldWhole := b.Holder != "" && b.Prefix == prefix
		if b.Network != f.Network || b.Section != f.Section || b.Reserved || isHeldWhole || !b.Prefix.Overlaps(prefix) {
			continue
		}
		for _, piece := range s.freeIn(b).freeOf(prefix) {
			s.freeIn(b).take(piece)
			s.setRetired(s.Add(b.NewLease(piece, Hold{Holder: holder})), true)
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
	return n != nil && len(n.Around(prefix)) > 0
}
