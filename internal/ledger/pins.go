package ledger

import "net/netip"

// This file has the rules that a single entry must follow, for code that enters values on people's behalf.

// DefaultGateway returns the gateway of a subnet whose entry names none.
func (b *Block) DefaultGateway() netip.Addr { return firstHost(b.Prefix) }

// HasHost reports whether a host in the subnet may have the address.
func (b *Block) HasHost(a netip.Addr) bool { return isHost(b.Prefix, a) }

// Refuses says why the block could not take a lease even if it had no others, or returns "".
func (b *Block) Refuses(l *Lease) string {
	empty := *b
	empty.Leases = nil
	return leaseFault(&empty, l)
}

// Around returns the network's prefixes that cover p, the widest first.
func (n *Network) Around(p netip.Prefix) []Prefix { return n.around(p) }

// Overlaps reports whether p has an address in common with one of the network's prefixes.
func (n *Network) Overlaps(p netip.Prefix) bool { return len(n.around(p))+len(n.within(p)) > 0 }
