package ledger

import (
	"fmt"
	"net/netip"
	"slices"
)

// networkSpace is what all clusters have taken of one network.
type networkSpace struct {
	*space
	placed []placed
	// held holds those of placed that are not reserved.
	held []placed
}

type placed struct {
	site  *site
	block *Block
}

func (p placed) String() string {
	what := fmt.Sprintf("%s %s of cluster %s", p.block.Section.Noun(), Key(p.block.Prefix), p.site.Cluster)
	if p.block.Reserved {
		what = "the reserved " + what
	}
	if p.site.From != nil {
		what += " (" + p.site.From.String() + ")"
	}
	return what
}

func (s *settlement) spaceOf(network string) *networkSpace {
	if s.spaces[network] == nil {
		s.spaces[network] = &networkSpace{space: everywhere()}
	}
	return s.spaces[network]
}

// parentSpace returns the space that a block is taken from: the cluster's innermost aggregate around it, or the network.
func (s *site) parentSpace(b *Block) *space {
	var parent *Block
	for _, a := range s.aggregates {
		if a != b && a.Network == b.Network && s.inside[a] != nil && !a.Reserved &&
			Covers(a.Prefix, b.Prefix) && (parent == nil || a.Prefix.Bits() > parent.Prefix.Bits()) {
			parent = a
		}
	}
	if parent != nil {
		return s.inside[parent]
	}
	return s.spaceOf(b.Network).space
}

// obstacle returns a block that is in the way of b. Reservations may overlap each other, and an aggregate may be put
// around what its own cluster has.
func (s *site) obstacle(b *Block) (placed, bool) {
	if s.parentSpace(b).isFree(b.Prefix) {
		return placed{}, false
	}
	others := s.spaceOf(b.Network).placed
	if b.Reserved {
		others = s.spaceOf(b.Network).held
	}
	for _, other := range others {
		o := other.block
		nested := other.site == s && (o.Section == Aggregates && !o.Reserved && Covers(o.Prefix, b.Prefix) ||
			b.Section == Aggregates && !b.Reserved && Covers(b.Prefix, o.Prefix))
		if o.Prefix.Overlaps(b.Prefix) && !nested {
			return other, true
		}
	}
	return placed{}, false
}

// place takes a block's addresses.
func (s *site) place(b *Block) {
	s.parentSpace(b).take(b.Prefix)
	n := s.spaceOf(b.Network)
	if b.Section == Aggregates {
		s.inside[b] = newSpace(b.Prefix)
		for _, other := range n.placed {
			if other.site == s && Covers(b.Prefix, other.block.Prefix) {
				s.inside[b].take(other.block.Prefix)
			}
		}
	}
	n.placed = append(n.placed, placed{s, b})
	if !b.Reserved {
		n.held = append(n.held, placed{s, b})
	}
}

// freeIn returns what a block has left for leases.
func (s *site) freeIn(b *Block) *space {
	if s.inside[b] == nil {
		s.inside[b] = spaceIn(b)
		for _, l := range b.Leases {
			s.inside[b].take(l.Prefix)
		}
	}
	return s.inside[b]
}

func (s *site) checkBlocks() {
	s.listAggregates()
	blocks, dropped := slices.Clone(s.Blocks), map[entry]bool{}
	// In address order, a block comes after any that it lies in.
	slices.SortStableFunc(blocks, func(a, b *Block) int { return a.Prefix.Compare(b.Prefix) })
	for _, b := range blocks {
		fault := s.misplaced(b)
		if fault == "" {
			if other, blocked := s.obstacle(b); blocked {
				fault = fmt.Sprintf("overlaps %s; change one of the two", other)
			}
		}
		if fault != "" {
			s.refuse(s.errorf, b.field(), "%s", fault)
			dropped[entry{block: b}] = true
			continue
		}
		s.place(b)
		s.checkLeases(b, dropped)
	}
	if len(dropped) == 0 {
		return
	}
	s.Blocks = slices.DeleteFunc(s.Blocks, func(b *Block) bool { return dropped[entry{block: b}] })
	s.listAggregates()
	for _, r := range s.requests {
		if dropped[r.answer] || dropped[entry{block: r.answer.block}] {
			r.answer = entry{}
		}
	}
}

// misplaced says why a block cannot be where it is, or returns "". It gives one that can its network name.
func (s *site) misplaced(b *Block) string {
	n := s.Networks[b.Network]
	switch {
	case b.Reserved || b.Idle() || n == nil && len(s.Unseen[s.Cluster]) > 0:
		return ""
	case n == nil:
		return "is in a network that the plan root does not know; add that Network, or correct the name"
	}
	if _, inside := n.innermost(b.Prefix); inside && b.Section == Aggregates {
		return ""
	}
	otherName := func(src source) bool { return b.NetworkName != "" && b.Holder == "" && src.Name() != b.NetworkName }
	if homes := slices.DeleteFunc(s.sourcesAround(b.Network, b.Section, b.Prefix), otherName); len(homes) > 0 {
		if b.Holder == "" {
			b.NetworkName = slices.MaxFunc(homes, func(a, b source) int { return a.Bits() - b.Bits() }).Name()
		}
		return ""
	}
	sources := s.sources(b.Network, b.Section)
	sameFamily := func(src source) bool { return src.Addr().Is6() == b.Prefix.Addr().Is6() }
	if _, inside := n.innermost(b.Prefix); inside && b.Holder != "" && !slices.ContainsFunc(sources, sameFamily) {
		return "" // a claim may name its own block where the network sets no space aside for the purpose
	}
	var allowed []string
	for _, src := range slices.DeleteFunc(sources, otherName) {
		allowed = append(allowed, src.String())
	}
	if b.Section == Aggregates {
		for _, p := range n.Prefixes {
			allowed = append(allowed, p.String())
		}
	}
	purpose := "of role " + b.Section.Role()
	if b.NetworkName != "" {
		purpose += " and name " + b.NetworkName
	}
	return fmt.Sprintf("is outside network %s's prefixes %s %v; correct it, add such a prefix to the Network", b.Network, purpose, allowed)
}

func (s *site) checkLeases(b *Block, dropped map[entry]bool) {
	if b.Section == Subnets && b.Gateway.IsValid() && !isHost(b.Prefix, b.Gateway) {
		s.refuse(s.errorf, b.field()+".gateway", "%s is not a host address of the subnet; correct it", b.Gateway)
		b.Gateway = netip.Addr{}
	}
	if b.Section == Subnets && !b.Gateway.IsValid() && b.Hold == (Hold{}) {
		b.Gateway = firstHost(b.Prefix)
	}
	if len(b.Leases) == 0 {
		return
	}
	leases, free := b.Leases, spaceIn(b)
	b.Leases = make([]*Lease, 0, len(leases))
	for _, l := range leases {
		if !free.isFree(l.Prefix) {
			if fault := leaseFault(b, l); fault != "" {
				s.refuse(s.errorf, entry{b, l}.field(), "%s; change it", fault)
				dropped[entry{b, l}] = true
				continue
			}
		}
		free.take(l.Prefix)
		b.Leases = append(b.Leases, l)
	}
}

// leaseFault says why a block cannot take a lease, or returns "".
func leaseFault(b *Block, l *Lease) string {
	switch {
	case !Covers(b.Prefix, l.Prefix):
		return fmt.Sprintf("is outside its %s %s", b.Section.Noun(), b.Prefix)
	case l.Reserved:
	case l.Prefix.Contains(b.Gateway):
		return "is the gateway of subnet " + b.Prefix.String()
	case b.Section == Subnets && !isHost(b.Prefix, l.Prefix.Addr()):
		return "is the first or last address of subnet " + b.Prefix.String() + ", which no host may have"
	}
	for _, other := range b.Leases {
		if other != l && other.Prefix.Overlaps(l.Prefix) && (!other.Reserved || !l.Reserved) {
			return fmt.Sprintf("overlaps %s, which is %s", Key(other.Prefix), other.Hold)
		}
	}
	return ""
}
