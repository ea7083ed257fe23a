package ledger

import (
	"math/big"
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// Usage is how full those of a network's prefixes are that serve one sort of block.
type Usage struct {
	Section Section
	// Name is the prefixes' nephio.org/network-name.
	Name     string
	Prefixes []netip.Prefix
	// Bits is the length of the blocks that are counted. One that is taken in part is not free.
	Bits int
	// Reclaimable is how many more would be free without the retired entries.
	Total, Free, Reclaimable *big.Int
}

// Usage counts the blocks that the network has room for, given what is held in it and what is only kept for retired holders.
func (n *Network) Usage(lengths Lengths, held, retired []netip.Prefix) []Usage {
	var usages []Usage
	for _, section := range []Section{Subnets, Pools, Loopbacks} {
		for _, p := range n.Prefixes {
			if p.Role() != section.Role() {
				continue
			}
			i := slices.IndexFunc(usages, func(u Usage) bool {
				return u.Section == section && u.Name == p.Name() && u.Prefixes[0].Addr().Is6() == p.Addr().Is6()
			})
			if i < 0 {
				i, usages = len(usages), append(usages, Usage{Section: section, Name: p.Name(), Bits: lengths.In(n).Of(section, p.Addr().Is6())})
			}
			usages[i].Prefixes = append(usages[i].Prefixes, p.Prefix)
		}
	}
	for i := range usages {
		u := &usages[i]
		var room netipx.IPSetBuilder
		// The prefixes are sorted, so one comes after any that it lies in, and takes its space from that.
		for _, p := range n.Prefixes {
			if _, counted := slices.BinarySearchFunc(u.Prefixes, p.Prefix, netip.Prefix.Compare); counted {
				room.AddPrefix(p.Prefix)
			} else {
				room.RemovePrefix(p.Prefix)
			}
		}
		u.Total = blocksLeft(&room, nil, u.Bits)
		unheld := blocksLeft(&room, held, u.Bits)
		u.Free = blocksLeft(&room, retired, u.Bits)
		u.Reclaimable = unheld.Sub(unheld, u.Free)
	}
	return usages
}

// blocksLeft takes prefixes out of room, and counts the blocks of a length that still fit.
func blocksLeft(room *netipx.IPSetBuilder, taken []netip.Prefix, bits int) *big.Int {
	for _, p := range taken {
		room.RemovePrefix(p)
	}
	left, _ := room.IPSet() // it fails only for an invalid prefix, which takes no room
	count := new(big.Int)
	for _, p := range left.Prefixes() {
		if p.Bits() <= bits {
			count.Add(count, new(big.Int).Lsh(big.NewInt(1), uint(bits-p.Bits())))
		}
	}
	return count
}
