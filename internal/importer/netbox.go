package importer

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/gaissmai/bart"

	"github.com/specialize/specialize/internal/ledger"
)

// export is NetBox's prefixes and IP addresses, from all the files of one import.
type export struct {
	*books
	prefixes, addresses []*record
	// outer finds the prefix that an address lies in, by network.
	outer    map[*ledger.Network]*bart.Table[*record]
	gateways map[subnet]*record
}

type subnet struct {
	network *ledger.Network
	prefix  netip.Prefix
}

// importNetBox enters the fleet's own values first. What is left is then reserved around them.
func (b *books) importNetBox() {
	x := &export{books: b, outer: map[*ledger.Network]*bart.Table[*record]{}, gateways: map[subnet]*record{}}
	for _, network := range b.networks {
		x.outer[network] = &bart.Table[*record]{}
	}
	for _, t := range b.tables {
		if t.sort == prefixTable || t.sort == addressTable {
			x.read(t)
		}
	}
	var others []*record
	for _, r := range slices.Concat(x.prefixes, x.addresses) {
		if x.findSite(r) {
			r.table.count(r.at.Row(), x.pin(r))
		} else {
			others = append(others, r)
		}
	}
	for _, r := range others {
		r.table.count(r.at.Row(), x.reserve(r))
	}
	for _, t := range b.tablesOf(rangeTable) {
		x.importRanges(t)
	}
	b.importNetBoxVLANs(x.prefixes)
}

func (x *export) read(t *table) {
	for _, row := range t.Rows {
		switch r := x.readRecord(t, row); {
		case r == nil:
		case r.isAddress():
			x.addresses = append(x.addresses, r)
			if at := (subnet{r.network, r.value.Masked()}); r.isGateway && x.gateways[at] == nil {
				x.gateways[at] = r
			}
		default:
			x.prefixes = append(x.prefixes, r)
			x.outer[r.network].Insert(r.value, r)
		}
	}
}

// findSite reports whether a row has both a holder and a site. An IP address has the site of the prefix around it.
func (x *export) findSite(r *record) bool {
	if r.holder == "" {
		return false
	}
	if r.otherSite == "" {
		for _, outer := range x.outer[r.network].Supernets(r.span()) {
			r.site = cmp.Or(r.site, outer.site)
			if r.site == "" && outer.otherSite != "" {
				r.otherSite = outer.otherSite
				break
			}
		}
	}
	for _, other := range x.blocksAround(r.network.Name, r.span()) {
		if r.site == "" && r.otherSite == "" && other.Cluster != ledger.NoCluster {
			r.site = other.Cluster
		}
	}
	if r.site == "" {
		x.doubt("reserved values that name a holder and none of the fleet's sites; to pin one, start its description with <site>/<holder>", r.at)
		r.description, r.holder = strings.TrimSpace(r.holder+" "+r.description), ""
	}
	return r.site != ""
}

// sectionOf returns the section that suits the network's prefix which a row lies in.
func sectionOf(r *record) ledger.Section {
	around := r.network.Around(r.span())
	for _, section := range ledger.Sections() {
		if len(around) > 0 && around[len(around)-1].Role() == section.Role() {
			return section
		}
	}
	return ledger.Subnets
}

func (x *export) pin(r *record) outcome {
	base := ledger.Entry{Cluster: r.site, Network: r.network.Name, Section: sectionOf(r), Description: r.description}
	base.Hold = ledger.Hold{Holder: r.holder, Retired: r.isRetired}
	e, err := x.asBlock(base, netip.Prefix{}, r.span())
	if base.Section == ledger.Subnets && r.isAddress() {
		block := r.value.Masked()
		if r.value.IsSingleIP() {
			block = x.ownBlockAround(base, r.value)
		}
		if gateway := x.gateways[subnet{r.network, block}]; gateway != nil {
			base.Gateway = gateway.value.Addr()
		}
		e, err = asAddress(base, block, r.value)
	}
	if err != nil {
		r.at.Failf("%v", err)
		return failed
	}
	return x.enter(r.at, e)
}

// reserve keeps a row's addresses from being handed out, unless they are the fleet's own.
func (x *export) reserve(r *record) outcome {
	network, span := r.network.Name, r.span()
	e := ledger.Entry{
		Cluster: cmp.Or(r.site, ledger.NoCluster), Network: network, Section: sectionOf(r), Prefix: span,
		Hold: ledger.Hold{Reserved: true}, Description: cmp.Or(r.description, r.otherSite),
	}
	limit := 0
	for _, block := range x.blocksAround(network, span) {
		isSame := block.Prefix == span
		switch {
		case block.Reserved && (isSame || r.isAddress()):
			return known
		case block.Reserved:
		case isSame && !r.isAddress() && len(x.leasesAround(network, span)) == 0, isSame && block.Section == ledger.Loopbacks:
			return x.compare(r, block)
		case block.Section != ledger.Aggregates:
			return x.reserveIn(block, r, e)
		case limit == 0:
			// Only its own cluster may have anything within an aggregate.
			e.Cluster, limit = block.Cluster, block.Prefix.Bits()
		}
	}
	if holdsAny(x.ledger.Inside(network, span)) {
		return x.skipOuter(r)
	}
	if r.isAddress() {
		// An address in use shows that its subnet is, unless that is all of a network's prefix or has the fleet's own entries.
		wide := r.value.Masked()
		if wide.Bits() > limit && !fillsPrefix(r.network, wide) &&
			!holdsAny(x.ledger.Around(network, wide), ledger.Aggregates) && !holdsAny(x.ledger.Inside(network, wide), ledger.Aggregates) {
			e.Prefix = wide
		}
	} else if fillsPrefix(r.network, span) {
		x.doubt("reserved all of a prefix of a Network; if that is the fleet's own space, make it a container in NetBox and delete the entry", r.at)
	}
	if e.Prefix.IsSingleIP() && e.Section == ledger.Subnets {
		e.Section = ledger.Loopbacks // A plan keeps lone addresses there.
	}
	return x.enter(r.at, &e)
}

// fillsPrefix reports whether p is as wide as the network's prefix around it, or wider.
func fillsPrefix(n *ledger.Network, p netip.Prefix) bool {
	around := n.Around(p)
	return len(around) == 0 || around[0].Prefix == p
}

// holdsAny reports whether one of the entries is the fleet's own, outside the given sections.
func holdsAny(entries []*ledger.Entry, except ...ledger.Section) bool {
	return slices.ContainsFunc(entries, func(e *ledger.Entry) bool { return !e.Reserved && !slices.Contains(except, e.Section) })
}

func (x *export) skipOuter(r *record) outcome {
	if !fillsPrefix(r.network, r.span()) {
		x.doubt("skipped prefixes around the fleet's own entries, so the rest of each can still be handed out", r.at)
	}
	return enclosing
}

// reserveIn reserves a part of one of the fleet's blocks.
func (x *export) reserveIn(block *ledger.Entry, r *record, e ledger.Entry) outcome {
	span := r.span()
	if x.gateways[subnet{r.network, block.Prefix}] == r && block.Section == ledger.Subnets {
		return x.enter(r.at, &ledger.Entry{Cluster: block.Cluster, Section: block.Section, Network: block.Network, Prefix: block.Prefix, Gateway: span.Addr()})
	}
	if span == ledger.Single(block.Gateway) {
		return known
	}
	for _, lease := range x.leasesAround(e.Network, span) {
		if lease.Prefix == span && !lease.Reserved {
			return x.compare(r, lease)
		}
	}
	if holdsAny(x.ledger.Inside(e.Network, span)) {
		return x.skipOuter(r)
	}
	e.Cluster, e.Section = block.Cluster, block.Section
	return x.enter(r.at, within(e, block.Prefix, span))
}

// compare judges a row that names no holder, and has exactly a value of the fleet. It may describe that very entry, or
// show that somebody else has the value too.
func (x *export) compare(r *record, own *ledger.Entry) outcome {
	isOthers := r.otherSite != "" || r.site != "" && r.site != own.Cluster
	mentions := func(name string) bool { return name != "" && strings.Contains(loose(r.description), loose(name)) }
	isStrange := r.site == "" && r.description != "" && r.description != own.Description &&
		!mentions(own.Cluster) && !mentions(own.Package())
	switch {
	case isOthers:
		r.at.Failf("NetBox has it at the site %q, and the fleet has %s; correct one of the two", cmp.Or(r.otherSite, r.site), x.ledger.Describe(own))
		return failed
	case isStrange && own.Holder != "":
		r.at.Failf("NetBox has it for %q, and the fleet has %s; correct one of the two, or if they are the same, start the description with %s",
			r.description, x.ledger.Describe(own), own.Holder)
		return failed
	case isStrange:
		x.doubt("took prefixes without a site for the fleet's own blocks, which have the same addresses; check that nobody else uses them", r.at)
	}
	return known
}
