package ledger

import (
	"net/netip"
	"slices"
)

func (s *site) matchAddresses() {
	entries := s.entries()
	byHolder := make(map[string][]entry, len(entries))
	for _, e := range entries {
		byHolder[e.hold().Holder] = append(byHolder[e.hold().Holder], e)
	}
	// Blocks that are held come first, since selectors see their claims' labels.
	for _, r := range s.requests {
		for _, e := range byHolder[r.Holder] {
			if e.lease == nil && r.isFor(e) && (!r.Static.IsValid() || r.key(r.Static) == e.prefix()) {
				s.labels[e.block] = r.Labels
			}
		}
	}
	used := make(map[entry]bool, len(entries))
	for _, r := range s.requests {
		r.answer = s.entryFor(r, byHolder[r.Holder])
		used[r.answer] = true
	}
	var orphans []entry
	for _, e := range entries {
		if (used[e] || !slices.Contains(s.Unseen[s.Cluster], e.hold().Package())) && s.setRetired(e.hold(), !used[e]) {
			orphans = append(orphans, e)
		}
	}
	s.warnOfOrphans(orphans)
}

// entryFor picks among the entries of a request's holder: the live one that still fits, or else a retired one.
func (s *site) entryFor(r *Request, entries []entry) entry {
	var found, unfit entry
	for _, e := range entries {
		switch {
		case !r.isFor(e):
		case r.Static.IsValid() && r.key(r.Static) != e.prefix(), !r.Static.IsValid() && !s.suits(r, e):
			if !e.hold().Retired {
				unfit = e
			}
		case found.block == nil || found.hold().Retired && !e.hold().Retired:
			found = e
		case !e.hold().Retired:
			s.refuse(s.errorf, e.field(), "is a second value for %s, beside %s; delete the one that is not meant", r.Holder, Key(found.prefix()))
		}
	}
	if unfit.block == nil || r.Static.IsValid() {
		return found
	}
	// Either the request has changed, and its old entry is retired, or someone has pinned a value that it cannot have.
	switch current := r.Current.Prefix; {
	case current.IsValid() && r.key(current) != unfit.prefix():
		s.refuse(s.errorf, unfit.field(), "is not in a prefix that %s selects (%s); pin another value", r.From, r.Selector)
	case !current.IsValid():
		s.warn(r.From.Errorf("", "no longer selects %s, which is retired; it gets another value", Key(unfit.prefix())))
	default:
		r.Hinted = true
	}
	return found
}

// suits reports whether a dynamic request may keep an entry. One that lies in no prefix at all suits, to be reported
// for that.
func (s *site) suits(r *Request, e entry) bool {
	if e.lease != nil && s.isChosenBlock(r, e.block) {
		return true
	}
	placed := false
	for _, source := range s.sources(r.Network, e.block.Section) {
		if Covers(source.Prefix.Prefix, e.block.Prefix) && (e.block.NetworkName == "" || e.block.NetworkName == source.Name()) {
			if placed = true; source.selectedBy(r) {
				return true
			}
		}
	}
	return !placed
}

// isChosenBlock reports whether a block is held by a claim whose labels the request selects. As in Nephio, such a block
// has only the labels that its claim gives it.
func (s *site) isChosenBlock(r *Request, b *Block) bool {
	own := s.labels[b]
	return len(own) > 0 && r.selects(seen{own: own, role: b.Section.Role(), ipv6: b.Prefix.Addr().Is6()})
}

// source is a prefix that a cluster's blocks of some section may be cut from.
type source struct {
	Prefix
	role      string
	aggregate *Block // set if it is one of the cluster's own
}

func (src source) selectedBy(r *Request) bool {
	return src.Addr().Is6() == r.IPv6 && r.selects(seen{own: src.Labels, cluster: r.Cluster, role: src.role, ipv6: r.IPv6})
}

// sources returns the cluster's aggregates that can serve a section, and then the network's prefixes that can.
func (s *site) sources(network string, section Section) []source {
	var sources []source
	n := s.Networks[network]
	if n == nil {
		return nil
	}
	for _, b := range s.Blocks {
		if b.Section != Aggregates || b.Network != network {
			continue
		}
		own := Prefix{Prefix: b.Prefix, Labels: s.labels[b]}
		role := own.Role()
		if outer, ok := n.innermost(b.Prefix); ok && own.Labels[roleLabel] == "" {
			role = outer.Role()
		}
		if role == section.Role() {
			sources = append(sources, source{own, role, b})
		}
	}
	for _, p := range n.Prefixes {
		if p.Role() == section.Role() {
			sources = append(sources, source{Prefix: p, role: p.Role()})
		}
	}
	return sources
}

// innermost returns the longest of the network's prefixes that covers p.
func (n *Network) innermost(p netip.Prefix) (found Prefix, ok bool) {
	for _, candidate := range n.Prefixes {
		if Covers(candidate.Prefix, p) && (!ok || candidate.Bits() > found.Bits()) {
			found, ok = candidate, true
		}
	}
	return found, ok
}
