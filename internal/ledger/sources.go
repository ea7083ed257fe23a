package ledger

import (
	"net/netip"
	"slices"
)

// source is a prefix that a cluster's blocks of some section may be cut from.
type source struct {
	Prefix
	role      string
	aggregate *Entry // set if it is one of the cluster's own
}

func (src source) selectedBy(r *Request) bool {
	return src.Addr().Is6() == r.IPv6 && r.selects(prefixLabels{own: src.Labels, cluster: r.Cluster, role: src.role, ipv6: r.IPv6})
}

// listAggregates finds the cluster's aggregates among its blocks, of which there may be very many. Call it after
// blocks have been removed.
func (s *site) listAggregates() {
	s.aggregates = filter(s.Blocks, func(b *Entry) bool { return b.Section == Aggregates })
}

// sources returns the cluster's aggregates that can serve a section, and then all the network's prefixes that can.
func (s *site) sources(network string, section Section) []source {
	n := s.Networks[network]
	if n == nil {
		return nil
	}
	return append(s.aggregateSources(n, section), prefixSources(n.Prefixes, section)...)
}

// sourcesAround returns the sources that cover a prefix. Its cost does not grow with the number of prefixes.
func (s *site) sourcesAround(network string, section Section, p netip.Prefix) []source {
	n := s.Networks[network]
	if n == nil {
		return nil
	}
	own := slices.DeleteFunc(s.aggregateSources(n, section), func(src source) bool { return !Covers(src.Prefix.Prefix, p) })
	return append(own, prefixSources(n.Around(p), section)...)
}

func (s *site) aggregateSources(n *Network, section Section) []source {
	var sources []source
	for _, b := range s.aggregates {
		if b.Network != n.Name || b.Reserved {
			continue
		}
		own := Prefix{Prefix: b.Prefix, Labels: s.labels[b]}
		outer, ok := n.innermost(b.Prefix)
		if b.Holder == "" {
			own.Labels = outer.Labels // No claim gives labels to an aggregate that a person has typed.
		}
		role := own.Role()
		if ok && own.Labels[roleLabel] == "" {
			role = outer.Role()
		}
		if role == section.Role() {
			sources = append(sources, source{own, role, b})
		}
	}
	return sources
}

func prefixSources(prefixes []Prefix, sections ...Section) []source {
	var sources []source
	for _, p := range prefixes {
		if slices.ContainsFunc(sections, func(s Section) bool { return s.Role() == p.Role() }) {
			sources = append(sources, source{Prefix: p, role: p.Role()})
		}
	}
	return sources
}

// selected returns the sources that a request selects.
func selected(r *Request, sources []source) []source {
	return slices.DeleteFunc(sources, func(src source) bool { return !src.selectedBy(r) })
}

func narrowest(sources []source) source {
	return slices.MaxFunc(sources, func(a, b source) int { return a.Bits() - b.Bits() })
}

// named returns the sources that have a network name.
func named(name string, sources []source) []source {
	return slices.DeleteFunc(sources, func(src source) bool { return src.Name() != name })
}
