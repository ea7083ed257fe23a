package importer

import (
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/ledger"
)

// entry is what a row says about a block, or about a lease in a block.
type entry struct {
	// at is the cell with the value, which messages name.
	at               sheet.Cell
	cluster, network string
	section          ledger.Section
	block            netip.Prefix
	gateway          netip.Addr
	// lease is not valid for a row about the block itself.
	lease netip.Prefix
	ledger.Hold
	description string
}

// enter puts an entry into its plan, or records why it cannot be there.
func (b *books) enter(e entry) outcome {
	home, result := b.blockFor(e)
	if result == failed {
		return failed
	}
	target, got := home, known
	switch {
	case e.lease.IsValid():
		target, got = b.leaseIn(home, e)
	case e.Holder != "":
		got = b.holdBlock(home, e)
	}
	if got == failed {
		return failed
	}
	b.confirm(target.hold(), e.at)
	return home.plan.note(max(result, got, b.describe(target.description(), e.description)))
}

// note marks the plan as changed if a row has changed it.
func (p *plan) note(o outcome) outcome {
	p.changed = p.changed || o > known
	return o
}

// confirm remembers the first row that speaks of an entry. No other row may then replace the entry.
func (b *books) confirm(hold *ledger.Hold, at sheet.Cell) {
	if _, has := b.sources[hold]; !has {
		b.sources[hold] = at.Row()
	}
}

// describe keeps what people have written, unless it is to be replaced.
func (b *books) describe(description *string, text string) outcome {
	if text == "" || text == *description || *description != "" && !b.Replace {
		return known
	}
	*description = text
	return changed
}

// mayReplace reports whether a row may change an entry. If not, it fails the row, whose conflict is given.
func (b *books) mayReplace(at sheet.Cell, hold *ledger.Hold, conflict string) bool {
	_, imported := b.sources[hold]
	switch {
	case imported:
		at.Failf("%s; correct one of the two rows", conflict)
	case !b.Replace:
		at.Failf("%s; correct the row, or run with --replace to change the plan", conflict)
	}
	return b.Replace && !imported
}

func (b *books) clash(at sheet.Cell, value netip.Prefix, other placed) {
	remedy := "correct one of the two"
	if other.hold().Retired || other.lease == nil && other.block.Idle() {
		remedy = "correct the row, or first free the retired entry with `specialize fleet -- reclaim=true`"
	}
	at.Failf("%s overlaps %s; %s", ledger.Key(value), b.name(other), remedy)
}

// blockFor finds or adds the block that an entry is, or lies in.
func (b *books) blockFor(e entry) (placed, outcome) {
	p, index := b.planOf(e.cluster), b.indexOf(e.network)
	block := &ledger.Block{Network: e.network, Section: e.section, Prefix: e.block, Gateway: e.gateway}
	block.Reserved = e.Reserved && !e.lease.IsValid()
	if e.gateway.IsValid() && !block.HasHost(e.gateway) {
		e.at.Row().Get("gateway").Failf("%s is not a host address of the subnet %s; correct one of the two", e.gateway, e.block)
		return placed{}, failed
	}
	around := index.blocks.around(e.block)
	for _, other := range around {
		if other.plan == p && other.block.Prefix == e.block && other.block.Section == e.section && other.block.Reserved == block.Reserved {
			return other, b.setGateway(other, e)
		}
	}

	home := placed{plan: p, block: block}
	for _, other := range append(around, index.blocks.inside(e.block)...) {
		isOwnReservation := other.block.Reserved && other.block.Prefix == e.block && (other.plan == p || other.plan.Cluster == ledger.NoCluster)
		switch {
		case block.Reserved && other.block.Reserved, nests(home, other), nests(other, home):
		case !isOwnReservation:
			b.clash(e.at, e.block, other)
			return placed{}, failed
		case !b.mayReplace(e.at, other.hold(), e.at.Text()+" needs "+b.name(other)):
			return placed{}, failed
		default:
			other.plan.Blocks = slices.DeleteFunc(other.plan.Blocks, func(old *ledger.Block) bool { return old == other.block })
			other.plan.changed = true
			index.blocks.remove(other)
		}
	}
	if !block.Reserved && !b.settle(home, around, e) {
		return placed{}, failed
	}
	p.Blocks = append(p.Blocks, block)
	b.place(home)
	b.confirm(home.hold(), e.at)
	return home, added
}

// nests reports whether outer is an aggregate, and inner is a block of the same cluster within it.
func nests(outer, inner placed) bool {
	return outer.plan == inner.plan && outer.block.Section == ledger.Aggregates && !outer.block.Reserved &&
		ledger.Covers(outer.block.Prefix, inner.block.Prefix)
}

// settle gives a new block its network name and its gateway, and reports whether its network has a place for it.
func (b *books) settle(home placed, around []placed, e entry) bool {
	block := home.block
	var prefixes []ledger.Prefix
	if n := b.networks[e.network]; n != nil {
		prefixes = n.Around(block.Prefix)
	}
	isWhole := !e.lease.IsValid() && e.Holder != ""
	fits := e.Retired || isWhole && len(prefixes) > 0 || slices.ContainsFunc(around, func(other placed) bool { return nests(other, home) })
	for _, p := range prefixes {
		if p.Role() == e.section.Role() {
			fits, block.NetworkName = true, p.Name()
		}
	}
	if !fits {
		e.at.Failf("the %s %s is outside network %s's prefixes of role %s; correct it, or add such a prefix to the Network",
			e.section.Noun(), ledger.Key(block.Prefix), e.network, e.section.Role())
		return false
	}
	if e.section == ledger.Subnets && !block.Gateway.IsValid() && !isWhole {
		block.Gateway = block.DefaultGateway()
		b.doubt("no row names the gateway of a new subnet, so it is the first address; if not, correct it in the plan", e.at)
	}
	return true
}

func (b *books) setGateway(home placed, e entry) outcome {
	block := home.block
	old := block.Gateway
	if !old.IsValid() && block.Hold == (ledger.Hold{}) {
		old = block.DefaultGateway()
	}
	if !e.gateway.IsValid() || e.gateway == old {
		if e.gateway.IsValid() {
			b.confirm(home.hold(), e.at)
		}
		return known
	}
	for _, other := range b.indexOf(e.network).leases.around(single(e.gateway)) {
		if !other.hold().Reserved {
			b.clash(e.at, single(e.gateway), other)
			return failed
		}
	}
	conflict := "has the gateway " + e.gateway.String() + ", and it is " + old.String() + " for " + b.name(home)
	if old.IsValid() && !b.mayReplace(e.at, home.hold(), conflict) {
		return failed
	}
	block.Gateway = e.gateway
	b.confirm(home.hold(), e.at)
	return home.plan.note(changed)
}

func single(a netip.Addr) netip.Prefix { return netip.PrefixFrom(a, a.BitLen()) }

// holdBlock gives a whole block to the entry's holder.
func (b *books) holdBlock(home placed, e entry) outcome {
	if holder := home.block.Holder; holder != "" && holder != e.Holder {
		b.clash(e.at, e.block, home)
		return failed
	}
	return b.give(home, e)
}

// leaseIn finds or adds the entry's lease.
func (b *books) leaseIn(home placed, e entry) (placed, outcome) {
	lease := placed{home.plan, home.block, &ledger.Lease{Prefix: e.lease, Hold: ledger.Hold{Reserved: e.Reserved}}}
	withGateway := *home.block
	if !withGateway.Gateway.IsValid() && withGateway.Section == ledger.Subnets && withGateway.Holder == "" {
		withGateway.Gateway = withGateway.DefaultGateway()
	}
	if fault := withGateway.Refuses(lease.lease); fault != "" {
		e.at.Failf("%s %s; correct it, or the subnet and its gateway", ledger.Key(e.lease), fault)
		return lease, failed
	}
	isNew := true
	for _, other := range b.indexOf(e.network).leases.overlapping(e.lease) {
		isSame := other.block == home.block && other.prefix() == e.lease
		switch hold := other.hold(); {
		case isSame && hold.Holder == e.Holder:
			lease, isNew = other, false
		case hold.Reserved && e.Reserved:
		case !isSame || !hold.Reserved:
			b.clash(e.at, e.lease, other)
			return lease, failed
		case !b.mayReplace(e.at, hold, e.Holder+" needs "+b.name(other)):
			return lease, failed
		default:
			lease, isNew = other, false
			other.lease.Description = ""
		}
	}
	result := known
	if !e.Reserved {
		result = b.give(lease, e)
	}
	if result == failed || !isNew {
		return lease, result
	}
	home.block.Leases = append(home.block.Leases, lease.lease)
	b.place(lease)
	return lease, added
}

// give makes a block or a lease the holder's, and retires the value that the holder has had in its place. Whether a
// holder is gone is for a fleet run to say, so a row does not change that for an entry which the holder has already.
func (b *books) give(p placed, e entry) outcome {
	hold, at := p.hold(), p.seat()
	at.holder = e.Holder
	old, hasOne := b.live[at]
	isDisplaced := hasOne && old != p && !e.Retired
	if hold.Holder == e.Holder && !isDisplaced {
		return known
	}
	if isDisplaced {
		if !b.mayReplace(e.at, old.hold(), ledger.Key(p.prefix())+" would take the place of "+b.name(old)) {
			return failed
		}
		old.hold().Retired = true
	}
	*hold = e.Hold
	if !e.Retired {
		b.live[at] = p
	}
	return changed
}
