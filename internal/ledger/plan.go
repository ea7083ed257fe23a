// Package ledger decides who has which subnet, address, VLAN and number. It works on plain values: plans and requests go in,
// and the plans come out extended, with an answer for each request.
package ledger

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Origin is the object that a plan or a request was read from.
type Origin interface {
	// Errorf returns an error that names the object and the field, if one is given.
	Errorf(field, format string, args ...any) error
	// String names the object within another's message.
	String() string
}

// Plan is one cluster's part of the ledger.
type Plan struct {
	Cluster string
	Blocks  []*Block
	VLANs   []*VLAN
	Numbers []*Number
	// From is nil for a plan that this run has started.
	From Origin
}

// Hold says whose an entry is.
type Hold struct {
	// Holder is <package>/<requirement>.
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

func (h Hold) String() string {
	switch {
	case h.Reserved:
		return "reserved"
	case h.Retired:
		return "kept for the retired " + h.Holder
	}
	return "held by " + h.Holder
}

// Section is the kind of a block, and its key in a plan.
type Section string

// The sections.
const (
	Subnets    Section = "subnets"
	Pools      Section = "pools"
	Loopbacks  Section = "loopbacks"
	Aggregates Section = "aggregates"
)

// Sections returns the sections in the order that a plan has them.
func Sections() []Section { return []Section{Subnets, Pools, Loopbacks, Aggregates} }

// Role returns the label value, under nephio.org/prefix-kind, of the prefixes that the section's blocks are cut from.
func (s Section) Role() string {
	if s == Subnets {
		return "network"
	}
	return strings.TrimSuffix(string(s), "s")
}

// Noun is what messages call one of the section's blocks.
func (s Section) Noun() string {
	if s == Pools {
		return "pool block"
	}
	return strings.TrimSuffix(string(s), "s")
}

// Block is a part of a network that belongs to one cluster. It has a holder only if a claim asked for the block itself.
type Block struct {
	Network string
	Section Section
	Prefix  netip.Prefix
	Hold
	NetworkName string
	Gateway     netip.Addr
	Leases      []*Lease
	// Description is a note for people, as on every entry. It plays no part in allocation.
	Description string
}

// Lease is an address or a pool within a block.
type Lease struct {
	Prefix netip.Prefix
	Hold
	Description string
}

// Key returns a prefix as a plan writes it: a single address has no length.
func Key(p netip.Prefix) string {
	if p.IsSingleIP() {
		return p.Addr().String()
	}
	return p.String()
}

func (b *Block) field() string {
	return fmt.Sprintf("spec.networks.%s.%s[%s]", b.Network, b.Section, Key(b.Prefix))
}

// Idle reports whether the block has been in use and all its holders are gone.
func (b *Block) Idle() bool {
	live := func(l *Lease) bool { return !l.Retired }
	return (b.Retired || b.Hold == Hold{} && len(b.Leases) > 0) && !slices.ContainsFunc(b.Leases, live)
}

// entry is a lease, or a block that is held whole.
type entry struct {
	block *Block
	lease *Lease
}

func (e entry) hold() *Hold {
	if e.lease != nil {
		return &e.lease.Hold
	}
	return &e.block.Hold
}

func (e entry) prefix() netip.Prefix {
	if e.lease != nil {
		return e.lease.Prefix
	}
	return e.block.Prefix
}

func (e entry) field() string {
	if e.lease != nil {
		return e.block.field() + ".leases[" + Key(e.lease.Prefix) + "]"
	}
	return e.block.field()
}

// entries returns everything in the plan that has a holder.
func (p *Plan) entries() []entry {
	var entries []entry
	for _, b := range p.Blocks {
		if b.Holder != "" {
			entries = append(entries, entry{block: b})
		}
		for _, l := range b.Leases {
			if l.Holder != "" {
				entries = append(entries, entry{b, l})
			}
		}
	}
	return entries
}

// Sort puts the plan in the order in which it is written.
func (p *Plan) Sort() {
	order := Sections()
	slices.SortStableFunc(p.Blocks, func(a, b *Block) int {
		return cmp.Or(strings.Compare(a.Network, b.Network),
			slices.Index(order, a.Section)-slices.Index(order, b.Section), a.Prefix.Compare(b.Prefix))
	})
	for _, b := range p.Blocks {
		slices.SortStableFunc(b.Leases, func(a, b *Lease) int { return a.Prefix.Compare(b.Prefix) })
	}
	slices.SortStableFunc(p.VLANs, func(a, b *VLAN) int { return cmp.Compare(a.IDs.First, b.IDs.First) })
	slices.SortStableFunc(p.Numbers, compareNumbers)
}

// IsEmpty reports whether the plan holds nothing.
func (p *Plan) IsEmpty() bool { return len(p.Blocks)+len(p.VLANs)+len(p.Numbers) == 0 }

func (p *Plan) errorf(field, format string, args ...any) error {
	if p.From == nil {
		return fmt.Errorf("the plan of cluster %s: %s %s", p.Cluster, field, fmt.Sprintf(format, args...))
	}
	return p.From.Errorf(field, format, args...)
}

// VLAN is one id or a run of them, which belongs to a network or to a holder.
type VLAN struct {
	IDs     IDs
	Network string
	Hold
	Description string
}

func (v *VLAN) field() string { return "spec.vlans[" + v.IDs.String() + "]" }

// String says whose the VLAN is.
func (v *VLAN) String() string {
	if v.Network != "" && !v.Reserved {
		return "network " + v.Network + "'s"
	}
	return v.Hold.String()
}

// The ids that can be handed out. 802.1Q keeps 0 and 4095, and switches keep 1.
const (
	FirstVLAN = 2
	LastVLAN  = 4094
)

// IDs is an inclusive run of VLAN ids. The zero value is none.
type IDs struct{ First, Last int }

// ParseIDs reads "9", "100-199" or "100:199".
func ParseIDs(text string) (IDs, error) {
	first, last, isRun := strings.Cut(strings.Replace(text, ":", "-", 1), "-")
	if !isRun {
		last = first
	}
	a, errFirst := strconv.Atoi(strings.TrimSpace(first))
	b, errLast := strconv.Atoi(strings.TrimSpace(last))
	if errFirst != nil || errLast != nil || a < FirstVLAN || b > LastVLAN || a > b {
		return IDs{}, fmt.Errorf("%q is not a usable VLAN; write an id from %d to %d, or a range such as 100-199", text, FirstVLAN, LastVLAN)
	}
	return IDs{a, b}, nil
}

func (r IDs) String() string {
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// Len returns the number of ids.
func (r IDs) Len() int {
	if r == (IDs{}) {
		return 0
	}
	return r.Last - r.First + 1
}

// Overlaps reports whether both have an id in common.
func (r IDs) Overlaps(other IDs) bool { return r.First <= other.Last && other.First <= r.Last }
