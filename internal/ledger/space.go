package ledger

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// space holds the free addresses of a network or a block, as sorted ranges. Allocating from the low end, which is nearly
// all that happens, costs a binary search.
type space struct{ free []netipx.IPRange }

func newSpace(prefixes ...netip.Prefix) *space {
	s := &space{}
	for _, p := range prefixes {
		s.free = append(s.free, netipx.RangeOfPrefix(p))
	}
	return s
}

// everywhere returns a space in which every address of both families is free.
func everywhere() *space {
	return newSpace(netip.PrefixFrom(netip.IPv4Unspecified(), 0), netip.PrefixFrom(netip.IPv6Unspecified(), 0))
}

// from returns the index of the first range that does not end before the address.
func (s *space) from(a netip.Addr) int {
	i, _ := slices.BinarySearchFunc(s.free, a, func(r netipx.IPRange, a netip.Addr) int { return r.To().Compare(a) })
	return i
}

func (s *space) isFree(p netip.Prefix) bool {
	i := s.from(p.Addr())
	return i < len(s.free) && s.free[i].Contains(p.Addr()) && s.free[i].Contains(netipx.PrefixLastIP(p))
}

// take removes whatever is free of a prefix.
func (s *space) take(p netip.Prefix) {
	first, last := p.Addr(), netipx.PrefixLastIP(p)
	i := s.from(first)
	j := i
	var rest []netipx.IPRange
	for ; j < len(s.free) && s.free[j].From().Compare(last) <= 0; j++ {
		if r := s.free[j]; r.From().Less(first) {
			rest = append(rest, netipx.IPRangeFrom(r.From(), first.Prev()))
		}
		if r := s.free[j]; last.Less(r.To()) {
			rest = append(rest, netipx.IPRangeFrom(last.Next(), r.To()))
		}
	}
	s.free = slices.Replace(s.free, i, j, rest...)
}

// lowest returns the lowest free prefix of a length within the given range.
func (s *space) lowest(within netipx.IPRange, bits int) (netip.Prefix, bool) {
	for _, r := range s.free[s.from(within.From()):] {
		start := r.From()
		if start.Less(within.From()) {
			start = within.From()
		}
		if within.To().Less(start) {
			break
		}
		p := netip.PrefixFrom(start, bits).Masked()
		if p.Addr() != start {
			p = netip.PrefixFrom(netipx.PrefixLastIP(p).Next(), bits)
		}
		if last := netipx.PrefixLastIP(p); p.IsValid() && r.Contains(last) && within.Contains(last) {
			return p, true
		}
	}
	return netip.Prefix{}, false
}

// Single returns the prefix that holds just one address.
func Single(a netip.Addr) netip.Prefix { return netip.PrefixFrom(a, a.BitLen()) }

// Covers reports whether inner lies within outer.
func Covers(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

// hasEnds reports whether a subnet's first and last address are kept from hosts, as they are in all but a /31 or /127.
func hasEnds(subnet netip.Prefix) bool { return subnet.Addr().BitLen()-subnet.Bits() > 1 }

// isHost reports whether a host in the subnet may have the address.
func isHost(subnet netip.Prefix, a netip.Addr) bool {
	return subnet.Contains(a) && (!hasEnds(subnet) || a != subnet.Addr() && a != netipx.PrefixLastIP(subnet))
}

func firstHost(subnet netip.Prefix) netip.Addr {
	if hasEnds(subnet) {
		return subnet.Addr().Next()
	}
	return subnet.Addr()
}

// spaceIn returns what a block has for leases before any is made.
func spaceIn(b *Entry) *space {
	s := newSpace(b.Prefix)
	if b.Section == Subnets && hasEnds(b.Prefix) {
		s.take(Single(b.Prefix.Addr()))
		s.take(Single(netipx.PrefixLastIP(b.Prefix)))
	}
	if b.Gateway.IsValid() {
		s.take(Single(b.Gateway))
	}
	return s
}

// freeOf returns the parts of a prefix that are free.
func (s *space) freeOf(p netip.Prefix) []netip.Prefix {
	first, last := p.Addr(), netipx.PrefixLastIP(p)
	var pieces []netip.Prefix
	for _, r := range s.free[s.from(first):] {
		if last.Less(r.From()) {
			break
		}
		from := slices.MaxFunc([]netip.Addr{r.From(), first}, netip.Addr.Compare)
		to := slices.MinFunc([]netip.Addr{r.To(), last}, netip.Addr.Compare)
		pieces = netipx.IPRangeFrom(from, to).AppendPrefixes(pieces)
	}
	return pieces
}

// spaceOf returns what no cluster has taken of a network.
func (s *settlement) spaceOf(network string) *space {
	if s.spaces[network] == nil {
		s.spaces[network] = everywhere()
	}
	return s.spaces[network]
}

// parentSpace returns the space that a block is taken from: the cluster's innermost aggregate around it, or the network.
func (s *site) parentSpace(b *Entry) *space {
	var parent *Entry
	for _, a := range s.aggregates {
		isAround := a != b && a.Network == b.Network && s.inside[a] != nil && !a.Reserved && Covers(a.Prefix, b.Prefix)
		if isAround && (parent == nil || a.Prefix.Bits() > parent.Prefix.Bits()) {
			parent = a
		}
	}
	if parent != nil {
		return s.inside[parent]
	}
	return s.spaceOf(b.Network)
}

// place takes a block's addresses.
func (s *site) place(b *Entry) {
	s.parentSpace(b).take(b.Prefix)
	if b.Section == Aggregates {
		s.inside[b] = newSpace(b.Prefix)
		for _, other := range s.overlapping(b) {
			if other.Cluster == s.Cluster && Covers(b.Prefix, other.Prefix) {
				s.inside[b].take(other.Prefix)
			}
		}
	}
	s.index.add(s.scopeOf(b), b)
}

// freeIn returns what a block has left for leases.
func (s *site) freeIn(b *Entry) *space {
	if s.inside[b] == nil {
		s.inside[b] = spaceIn(b)
		for _, l := range b.Leases {
			s.inside[b].take(l.Prefix)
		}
	}
	return s.inside[b]
}
