package ledger

import (
	"fmt"
	"net/netip"
	"slices"
)

// This file has the rules that every entry must follow, whether a plan, a package or a table brings it.

// conflicts reports whether two entries that overlap may not do so. Reservations may overlap each other, a lease lies
// in its block, and an aggregate may lie around what its own cluster has.
func conflicts(a, b *Entry) bool {
	surrounds := func(outer, inner *Entry) bool {
		return outer.Section == Aggregates && !outer.Reserved && outer.Cluster == inner.Cluster && Covers(outer.Prefix, inner.Prefix)
	}
	bothReserved := a.Reserved && b.Reserved
	return a != b && a.Block == b.Block && !bothReserved && !surrounds(a, b) && !surrounds(b, a)
}

// scopeOf returns the scope of a block, a lease or a number of this cluster.
func (s *site) scopeOf(e *Entry) scope {
	if e.Section != Numbers {
		return scope{network: e.Network}
	}
	return s.groupIn(e.Network)
}

// overlapping returns the placed entries that have a part of e's value, among those that e must differ from.
func (s *site) overlapping(e *Entry) []*Entry {
	if e.Section == VLANs {
		return filter(s.VLANs, func(v *Entry) bool { return v.Range.Overlaps(e.Range) })
	}
	own := s.scopeOf(e)
	found := s.index.overlapping(own, e)
	switch {
	case own.anyGroup:
		return filter(found, func(n *Entry) bool { return n.Cluster == s.Cluster })
	case e.Section == Numbers:
		ungrouped := s.index.overlapping(scope{pool: own.pool, anyGroup: true}, e)
		return append(found, filter(ungrouped, func(n *Entry) bool { return n.Reserved })...)
	}
	return found
}

// obstacle returns a placed entry that is in the way of e, or nil.
func (s *site) obstacle(e *Entry) *Entry {
	e.Cluster = s.Cluster
	return find(s.overlapping(e), func(other *Entry) bool { return conflicts(e, other) })
}

// describe names an entry in a message about another, with its holder and the place where it is written.
func (s *settlement) describe(e *Entry) string {
	text := e.Key()
	if e.Block == nil {
		text = e.Section.Noun() + " " + text
	}
	if e.Reserved {
		text = "the reserved " + text
	}
	if e.Cluster != NoCluster {
		text += " of cluster " + e.Cluster
	}
	if e.From != nil {
		text += " (" + e.From.String() + ")"
	} else if plan := s.sites[e.Cluster]; plan.From != nil {
		text += " (" + plan.From.String() + ")"
	}
	if e.owner() != "" {
		text += ", which is " + e.Whose()
	}
	if e.Description != "" {
		text += fmt.Sprintf(", described as %q", e.Description)
	}
	return text
}

// misplaced says why a block cannot be where it is, or returns "". It gives a block without a holder the network name
// of its prefix.
func (s *site) misplaced(b *Entry) string {
	n := s.Networks[b.Network]
	switch {
	case b.Reserved || b.Idle() || n == nil && len(s.Unseen[s.Cluster]) > 0:
		return ""
	case n == nil:
		return "is in a network that the plan root does not know; add that Network, or correct the name"
	}
	_, inNetwork := n.innermost(b.Prefix)
	if inNetwork && b.Section == Aggregates {
		return ""
	}
	hasName := func(src source) bool { return b.NetworkName == "" || b.Holder != "" || src.Name() == b.NetworkName }
	if homes := filter(s.sourcesAround(b.Network, b.Section, b.Prefix), hasName); len(homes) > 0 {
		if b.Holder == "" {
			b.NetworkName = narrowest(homes).Name()
		}
		return ""
	}
	sources := s.sources(b.Network, b.Section)
	sameFamily := func(src source) bool { return src.Addr().Is6() == b.Prefix.Addr().Is6() }
	if inNetwork && b.Holder != "" && !slices.ContainsFunc(sources, sameFamily) {
		return "" // A claim may name its own block where the network sets no space aside for the purpose.
	}
	if b.Section == Aggregates {
		sources = append(sources, prefixSources(n.Prefixes, Sections()...)...)
	}
	purpose := "of role " + b.Section.Role()
	if b.NetworkName != "" {
		purpose += " and name " + b.NetworkName
	}
	return fmt.Sprintf("is outside network %s's prefixes %s %v; correct it, add such a prefix to the Network",
		b.Network, purpose, filter(sources, hasName))
}

// leaseFault says why a lease cannot be in its block beside the given other leases, or returns "".
func leaseFault(l *Entry, others []*Entry) string {
	b := l.Block
	switch {
	case !Covers(b.Prefix, l.Prefix):
		return fmt.Sprintf("is outside its %s %s", b.Section.Noun(), b.Prefix)
	case l.Reserved:
	case l.Prefix.Contains(b.gateway()):
		return "is the gateway of subnet " + b.Prefix.String()
	case b.Section == Subnets && !isHost(b.Prefix, l.Prefix.Addr()):
		return "is the first or last address of subnet " + b.Prefix.String() + ", which no host may have"
	}
	for _, other := range others {
		if other.Prefix.Overlaps(l.Prefix) && conflicts(l, other) {
			return fmt.Sprintf("overlaps %s, which is %s", other.Key(), other.Whose())
		}
	}
	return ""
}

// check holds the plans against the networks and each other.
func (s *settlement) check() {
	if s.WithAddresses {
		s.yieldToPins()
	}
	for _, site := range s.inOrder {
		site.placeReservedNumbers()
	}
	for _, site := range s.movableLast() {
		if s.WithAddresses {
			site.checkReservations()
			site.checkBlocks()
		}
		if s.WithVLANs {
			site.checkOwner()
			site.checkVLANs()
		}
		site.checkNumbers()
	}
	for _, site := range s.inOrder {
		site.keepNumbersInFormerGroups()
	}
}

// checkBlocks places the cluster's blocks. Those that cannot stay are errors, or are dropped if the cluster is movable.
func (s *site) checkBlocks() {
	s.listAggregates()
	blocks, dropped := slices.Clone(s.Blocks), map[*Entry]bool{}
	// In address order, a block comes after any that it lies in.
	slices.SortStableFunc(blocks, func(a, b *Entry) int { return a.Prefix.Compare(b.Prefix) })
	for _, b := range blocks {
		if fault := s.misplaced(b); fault != "" {
			s.refuse(s.errorf, b.field(), "%s", fault)
			dropped[b] = true
		} else if other := s.obstacle(b); other != nil {
			s.refuseOverlap(b, other, "overlaps "+s.describe(other))
			dropped[b] = true
		} else {
			s.place(b)
			s.checkLeases(b, dropped)
		}
	}
	if len(dropped) == 0 {
		return
	}
	s.Blocks = slices.DeleteFunc(s.Blocks, func(b *Entry) bool { return dropped[b] })
	s.listAggregates()
	for _, r := range s.requests {
		if r.answer != nil && (dropped[r.answer] || dropped[r.answer.Block]) {
			r.answer = nil
		}
	}
}

func (s *site) checkLeases(b *Entry, dropped map[*Entry]bool) {
	if b.Section == Subnets && b.Gateway.IsValid() && !isHost(b.Prefix, b.Gateway) {
		s.refuse(s.errorf, b.field()+".gateway", "%s is not a host address of the subnet; correct it", b.Gateway)
		b.Gateway = netip.Addr{}
	}
	b.Gateway = b.gateway()
	if len(b.Leases) == 0 {
		return
	}
	kept, free := make([]*Entry, 0, len(b.Leases)), spaceIn(b)
	for _, l := range b.Leases {
		if !free.isFree(l.Prefix) {
			if fault := leaseFault(l, kept); fault != "" {
				s.refuse(s.errorf, l.field(), "%s; change it", fault)
				dropped[l] = true
				continue
			}
		}
		free.take(l.Prefix)
		kept = append(kept, l)
	}
	b.Leases = kept
}

// filter returns a new slice of the items that keep accepts.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}
