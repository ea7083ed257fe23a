// Package ledger decides who has which subnet, address, VLAN and number. It works on plain values and knows no YAML.
//
// An [Entry] is one value and its holder, and a [Plan] is the entries of one cluster. [Settle] answers requests from
// the plans and extends them. An [Editor] enters values that a person has chosen. Both follow the rules in check.go.
package ledger

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Origin is the object or the row that something was read from.
type Origin interface {
	// Errorf returns an error that names the object and the field, if one is given.
	Errorf(field, format string, args ...any) error
	// String names the object within another message.
	String() string
}

// Entry is one value and who holds it. The value is a block, a lease within a block, VLAN ids or numbers.
type Entry struct {
	Cluster string
	Section Section
	// Network is the routing table, or the NumberPool of a number. A VLAN that has a network is shared by all who join it.
	Network string
	// Prefix is the addresses that a block or a lease takes. One address is a /32 or a /128.
	Prefix netip.Prefix
	// Range is the VLAN ids or the numbers.
	Range Range
	// Hold is empty for a block that only has leases.
	Hold
	// Description is a note for people. It plays no part in allocation.
	Description string
	// From is the object or the row that shows the value. It is nil if only the plan does.
	From Origin

	// Block is the block that a lease lies in, and is nil for every other entry.
	Block *Entry
	// Leases, Gateway and NetworkName belong to a block.
	Leases      []*Entry
	Gateway     netip.Addr
	NetworkName string
	// Within belongs to a number that is unique within a label. It has the label's values under which the number has been used.
	Within []string
}

// Hold says whose an entry is.
type Hold struct {
	// Holder is <package>/<requirement>. A number that a whole site shares has only the name of its value.
	Holder string
	// Reserved is true for a value that is in use outside the fleet.
	Reserved bool
	// Retired is true while the holder is gone. The entry waits for its return.
	Retired bool
}

// Package returns the name of the holder's package.
func (h Hold) Package() string {
	name, _, _ := strings.Cut(h.Holder, "/")
	return name
}

// Requirement returns the holder without its package, such as n3.
func (h Hold) Requirement() string {
	_, name, _ := strings.Cut(h.Holder, "/")
	return name
}

// Section is the kind of an entry, and its key in a plan.
type Section string

// The sections. A lease has the section of its block.
const (
	Subnets    Section = "subnets"
	Pools      Section = "pools"
	Loopbacks  Section = "loopbacks"
	Aggregates Section = "aggregates"
	VLANs      Section = "vlans"
	Numbers    Section = "numbers"
)

// Sections returns the sections that hold blocks, in the order of a plan.
func Sections() []Section { return []Section{Subnets, Pools, Loopbacks, Aggregates} }

// Role returns the value of the label nephio.org/prefix-kind on the prefixes that the section's blocks are cut from.
func (s Section) Role() string {
	if s == Subnets {
		return "network"
	}
	return strings.TrimSuffix(string(s), "s")
}

// Noun is what messages call one of the section's entries.
func (s Section) Noun() string {
	switch s {
	case Pools:
		return "pool block"
	case VLANs:
		return "VLAN"
	}
	return strings.TrimSuffix(string(s), "s")
}

// Value is an address or a block as a package shows it. An address has its subnet's length.
type Value struct {
	Prefix  netip.Prefix
	Gateway netip.Addr
}

func (v Value) String() string {
	if v.Gateway.IsValid() {
		return v.Prefix.String() + " via " + v.Gateway.String()
	}
	return v.Prefix.String()
}

// Address returns the entry for an interface's address: a lease in its subnet, or a loopback if it has no subnet.
func Address(network string, v Value) *Entry {
	block := &Entry{Section: Subnets, Network: network, Prefix: v.Prefix.Masked(), Gateway: v.Gateway}
	if v.Prefix.IsSingleIP() {
		block.Section = Loopbacks
		return block
	}
	return block.NewLease(Single(v.Prefix.Addr()), Hold{})
}

// NewLease returns a lease in the block. [Plan.Add] enters it.
func (e *Entry) NewLease(prefix netip.Prefix, hold Hold) *Entry {
	return &Entry{Cluster: e.Cluster, Section: e.Section, Network: e.Network, Prefix: prefix, Hold: hold, Block: e}
}

// HeldBy returns a copy of the entry for the same requirement of another package or cluster.
func (e *Entry) HeldBy(cluster, pkg string) *Entry {
	moved := *e
	moved.Cluster, moved.Holder = cluster, pkg+"/"+e.Requirement()
	return &moved
}

// IsAddress reports whether the entry is a lease in a subnet.
func (e *Entry) IsAddress() bool { return e.Section == Subnets && e.Block != nil }

// OfSite reports whether the entry is a number that belongs to the whole site, and to no one package.
func (e *Entry) OfSite() bool { return e.Section == Numbers && !strings.Contains(e.Holder, "/") }

// Home returns the block that a lease lies in. For any other entry it returns the entry itself.
func (e *Entry) Home() *Entry {
	if e.Block != nil {
		return e.Block
	}
	return e
}

// Idle reports whether the entry has been in use and all its holders are gone.
func (e *Entry) Idle() bool {
	wasUsed := e.Retired || e.Hold == Hold{} && len(e.Leases) > 0
	return wasUsed && !slices.ContainsFunc(e.Leases, func(l *Entry) bool { return !l.Retired })
}

// Value returns an address or a block as a package shows it.
func (e *Entry) Value() Value {
	if e.IsAddress() {
		return Value{netip.PrefixFrom(e.Prefix.Addr(), e.Block.Prefix.Bits()), e.Block.Gateway}
	}
	return Value{e.Prefix, e.Gateway}
}

// String returns the value as a package shows it, such as "10.3.0.2/24 via 10.3.0.1", "VLAN 3" or "cell-ids 7".
func (e *Entry) String() string {
	switch e.Section {
	case VLANs:
		return "VLAN " + e.Key()
	case Numbers:
		return e.Network + " " + e.Key()
	}
	return e.Value().String()
}

// Key returns the value as a plan writes it.
func (e *Entry) Key() string {
	if e.Prefix.IsValid() {
		return Key(e.Prefix)
	}
	return e.Range.String()
}

// Key returns a prefix as a plan writes it: a single address has no length.
func Key(p netip.Prefix) string {
	if p.IsSingleIP() {
		return p.Addr().String()
	}
	return p.String()
}

// Whose completes the sentence "the value is ...".
func (e *Entry) Whose() string {
	switch {
	case e.Reserved:
		return "reserved"
	case e.Section == VLANs && e.Network != "":
		return "network " + e.Network + "'s"
	case e.Retired:
		return strings.TrimSpace("kept for the retired " + e.Holder)
	}
	return "held by " + e.Holder
}

// Validate says what is wrong with an entry in itself, whatever else the plans hold.
func (e *Entry) Validate() error {
	isShared := e.Section == VLANs && e.Network != ""
	isBlock := e.Prefix.IsValid() && e.Block == nil
	switch {
	case e.Reserved && (e.Holder != "" || e.Retired):
		return errors.New("is reserved, and so can have no holder and cannot be retired; keep one, and say who uses it in its description")
	case e.Section == Subnets && isBlock && e.Prefix.IsSingleIP():
		return errors.New("is an address; write it under the leases of its subnet")
	case e.Reserved:
	case e.Section == VLANs && e.owner() == "":
		return errors.New("does not say whose it is; give it a network or a holder, or mark it as reserved")
	case !isBlock && e.owner() == "":
		return errors.New("does not say whose it is; give it a holder, or mark it as reserved")
	case isShared && e.Holder != "":
		return errors.New("has both a network and a holder; keep one")
	case isShared && e.Range.Count > 1:
		return fmt.Errorf("gives %s a range; give it one id", e.owner())
	case e.Section == Numbers && e.Range.Count > 1:
		return fmt.Errorf("gives %s a range; give it one number", e.owner())
	case e.IsAddress() && !e.Prefix.IsSingleIP():
		return errors.New("is a block, and a holder in a subnet has one address; write that address")
	}
	return nil
}

// owner names the holder, or the network of a shared VLAN. It is empty if the entry has neither.
func (e *Entry) owner() string {
	if e.Section == VLANs && e.Network != "" && !e.Reserved {
		return "network " + e.Network
	}
	return e.Holder
}

// gateway returns a subnet's gateway. Where a person has named none, it is the first address.
func (e *Entry) gateway() netip.Addr {
	if e.Section == Subnets && !e.Gateway.IsValid() && e.Hold == (Hold{}) {
		return firstHost(e.Prefix)
	}
	return e.Gateway
}

// field returns the entry's place in its SitePlan.
func (e *Entry) field() string {
	switch {
	case e.Block != nil:
		return fmt.Sprintf("%s.leases[%s]", e.Block.field(), e.Key())
	case e.Section == VLANs:
		return fmt.Sprintf("spec.vlans[%s]", e.Key())
	case e.Section == Numbers:
		return fmt.Sprintf("spec.numbers.%s[%s]", e.Network, e.Key())
	}
	return fmt.Sprintf("spec.networks.%s.%s[%s]", e.Network, e.Section, e.Key())
}

// slotKey identifies one allocation. A slot has at most one entry that is not retired.
type slotKey struct {
	cluster, holder, network string
	section                  Section
	ipv6, isAddress          bool
}

func (e *Entry) slot() slotKey {
	return slotKey{e.Cluster, e.Holder, e.Network, e.Section, e.Prefix.Addr().Is6(), e.IsAddress()}
}
