package ledger

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// NoCluster is the name of the plan for reservations that belong to no cluster. No cluster gets one of its VLANs,
// unless a Network or a claim asks for just that id.
const NoCluster = "reserved"

// Plan is one cluster's part of the ledger.
type Plan struct {
	Cluster                string
	Blocks, VLANs, Numbers []*Entry
	// From is nil for a plan that this run has started.
	From Origin
}

// Add puts an entry into the plan, or a lease into its block. It checks nothing.
func (p *Plan) Add(e *Entry) *Entry {
	e.Cluster = p.Cluster
	list := p.listOf(e)
	*list = append(*list, e)
	return e
}

func (p *Plan) remove(e *Entry) {
	list := p.listOf(e)
	*list = slices.DeleteFunc(*list, func(other *Entry) bool { return other == e })
}

func (p *Plan) listOf(e *Entry) *[]*Entry {
	switch {
	case e.Block != nil:
		return &e.Block.Leases
	case e.Section == VLANs:
		return &p.VLANs
	case e.Section == Numbers:
		return &p.Numbers
	}
	return &p.Blocks
}

// Entries yields every entry: each block and then its leases, the VLANs, and the numbers.
func (p *Plan) Entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		_ = walk(p.Blocks, yield) && walk(p.VLANs, yield) && walk(p.Numbers, yield)
	}
}

// walk reports whether yield has asked for more.
func walk(entries []*Entry, yield func(*Entry) bool) bool {
	for _, e := range entries {
		if !yield(e) || !walk(e.Leases, yield) {
			return false
		}
	}
	return true
}

// heldAddresses returns the blocks and leases that have a holder.
func (p *Plan) heldAddresses() []*Entry {
	var held []*Entry
	for e := range p.Entries() {
		if e.Prefix.IsValid() && e.Holder != "" {
			held = append(held, e)
		}
	}
	return held
}

// Packages returns the names of the packages that have entries, and "" if the plan has entries without a holder.
func (p *Plan) Packages() []string {
	var names []string
	for e := range p.Entries() {
		if !e.OfSite() {
			names = append(names, e.Package())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Sort puts the plan in the order in which it is written.
func (p *Plan) Sort() {
	order := Sections()
	compare := func(a, b *Entry) int {
		return cmp.Or(
			strings.Compare(a.Network, b.Network),
			slices.Index(order, a.Section)-slices.Index(order, b.Section),
			a.Prefix.Compare(b.Prefix),
			a.Range.First-b.Range.First,
		)
	}
	slices.SortStableFunc(p.Blocks, compare)
	for _, b := range p.Blocks {
		slices.SortStableFunc(b.Leases, compare)
	}
	slices.SortStableFunc(p.VLANs, func(a, b *Entry) int { return a.Range.First - b.Range.First })
	slices.SortStableFunc(p.Numbers, compare)
}

// IsEmpty reports whether the plan holds nothing.
func (p *Plan) IsEmpty() bool { return len(p.Blocks)+len(p.VLANs)+len(p.Numbers) == 0 }

func (p *Plan) errorf(field, format string, args ...any) error {
	if p.From == nil {
		return fmt.Errorf("the plan of cluster %s: %s %s", p.Cluster, field, fmt.Sprintf(format, args...))
	}
	return p.From.Errorf(field, format, args...)
}
