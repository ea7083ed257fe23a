package ledger

import (
	"cmp"
	"net/netip"
	"slices"
)

// The labels that a prefix has without saying so, and the one that names its purpose.
const (
	clusterLabel = "nephio.org/cluster-name"
	familyLabel  = "nephio.org/address-family"
	roleLabel    = "nephio.org/prefix-kind"
	nameLabel    = "nephio.org/network-name"
)

// Network is a routing table: one address space.
type Network struct {
	Name string
	// Prefixes is sorted by address.
	Prefixes []Prefix
	// VLANs holds the ids that the network's VLAN is taken from, if it says so.
	VLANs Range
	// Subnet4 and Subnet6 are the lengths of its new subnets, if it says so.
	Subnet4, Subnet6 int
	// MatchLabels is the label keys on which a prefix must agree with a cluster to serve it.
	MatchLabels []string
}

// Prefix is address space that blocks may be cut from.
type Prefix struct {
	netip.Prefix
	// Text is the prefix as it was written, which routes keep.
	Text   string
	Labels map[string]string
}

// Role returns what the prefix is for: network, pool or loopback.
func (p Prefix) Role() string {
	if role := p.Labels[roleLabel]; role != "" && role != Aggregates.Role() {
		return role
	}
	return Subnets.Role()
}

// Name returns the prefix's nephio.org/network-name.
func (p Prefix) Name() string { return p.Labels[nameLabel] }

func (n *Network) search(p netip.Prefix) (int, bool) {
	return slices.BinarySearchFunc(n.Prefixes, p, func(own Prefix, p netip.Prefix) int { return own.Compare(p) })
}

// Around returns the network's prefixes that cover p, the widest first.
func (n *Network) Around(p netip.Prefix) []Prefix {
	var found []Prefix
	for bits := range p.Bits() + 1 {
		outer := netip.PrefixFrom(p.Addr(), bits).Masked()
		i, ok := n.search(outer)
		if i == len(n.Prefixes) || !Covers(outer, n.Prefixes[i].Prefix) {
			break // any other prefix around p would lie inside outer, and the network has none there
		}
		if ok {
			found = append(found, n.Prefixes[i])
		}
	}
	return found
}

// innermost returns the longest of the network's prefixes that covers p.
func (n *Network) innermost(p netip.Prefix) (Prefix, bool) {
	around := n.Around(p)
	if len(around) == 0 {
		return Prefix{}, false
	}
	return around[len(around)-1], true
}

// within returns the network's prefixes that lie inside p, and are not p itself.
func (n *Network) within(p netip.Prefix) []Prefix {
	first, isOwn := n.search(p)
	if isOwn {
		first++
	}
	end := first
	for end < len(n.Prefixes) && Covers(p, n.Prefixes[end].Prefix) {
		end++
	}
	return n.Prefixes[first:end]
}

// Overlaps reports whether p has an address in common with one of the network's prefixes.
func (n *Network) Overlaps(p netip.Prefix) bool { return len(n.Around(p))+len(n.within(p)) > 0 }

// Lengths is the length of a new subnet and of a new pool block in each family.
type Lengths struct{ Subnet4, Subnet6, Pool4, Pool6 int }

// DefaultLengths returns those of Nephio's NetworkConfig.
func DefaultLengths() Lengths { return Lengths{Subnet4: 24, Subnet6: 64, Pool4: 16, Pool6: 48} }

// In returns the lengths that hold in a network, whose own win.
func (l Lengths) In(n *Network) Lengths {
	l.Subnet4, l.Subnet6 = cmp.Or(n.Subnet4, l.Subnet4), cmp.Or(n.Subnet6, l.Subnet6)
	return l
}

// Of returns the length of a section's new blocks.
func (l Lengths) Of(section Section, ipv6 bool) int {
	v4, v6 := 32, 128
	switch section {
	case Subnets:
		v4, v6 = l.Subnet4, l.Subnet6
	case Pools:
		v4, v6 = l.Pool4, l.Pool6
	}
	if ipv6 {
		return v6
	}
	return v4
}
