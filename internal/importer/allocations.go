package importer

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/view/overview"
)

// This file reads the table that `show --format csv` writes.

// numberKind is the kind of a row that holds a number. Its network is the NumberPool.
const numberKind overview.Kind = "number"

// allocation is one row, with the cells that rows of every kind have.
type allocation struct {
	table            *table
	row              sheet.Row
	kind             overview.Kind
	cluster, network string
	ledger.Hold
	description string
}

var sections = map[overview.Kind]ledger.Section{
	overview.AddressKind: ledger.Subnets, overview.SubnetKind: ledger.Subnets, overview.PoolKind: ledger.Pools,
	overview.LoopbackKind: ledger.Loopbacks, overview.AggregateKind: ledger.Aggregates,
}

func (b *books) importAllocations() {
	var rows []allocation
	for _, t := range b.tablesOf(allocationTable) {
		for _, row := range t.Rows {
			if a, ok := b.readAllocation(t, row); ok {
				rows = append(rows, a)
			}
		}
	}
	// Aggregates come before the blocks within them. A VLAN is retired only if no row has it in use, so those rows come last.
	rank := func(a allocation) int {
		switch {
		case a.kind == overview.AggregateKind:
			return 0
		case a.Retired:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(rows, func(x, y allocation) int { return rank(x) - rank(y) })
	for _, a := range rows {
		switch a.kind {
		case numberKind:
			a.table.count(a.row, b.importNumber(a))
		case overview.VLANKind:
			a.table.count(a.row, b.importVLAN(a))
		default:
			a.table.count(a.row, max(b.importAddresses(a), b.importVLANOfNetwork(a)))
		}
	}
}

// oneOf returns a reader of a word from a list, in any case.
func oneOf[T ~string](words ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if word := T(strings.ToLower(text)); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("is %q; use one of %v", text, words)
	}
}

// plain takes off the quotes by which show keeps a spreadsheet from reading text as a formula.
func plain(cell sheet.Cell) string {
	parts := strings.Split(cell.Text(), ";")
	for i, part := range parts {
		if rest, quoted := strings.CutPrefix(part, "'"); quoted && strings.IndexAny(strings.TrimLeft(rest, ` "`), "=+-@") == 0 {
			parts[i] = rest
		}
	}
	return strings.Join(parts, ";")
}

func (b *books) readAllocation(t *table, row sheet.Row) (allocation, bool) {
	kind, hasKind := sheet.Require(row.Get("kind"), oneOf(overview.AddressKind, overview.SubnetKind, overview.PoolKind,
		overview.LoopbackKind, overview.AggregateKind, overview.VLANKind, numberKind))
	use, hasUse := sheet.Parse(row.Get("use"), oneOf(overview.Active, overview.Reserved, overview.Retired, overview.Unplanned))
	a := allocation{table: t, row: row, kind: kind, network: plain(row.Get("network")), description: plain(row.Get("description"))}
	a.Holder = strings.Trim(plain(row.Get("function"))+"/"+plain(row.Get("interface")), "/")
	a.Reserved, a.Retired = use == overview.Reserved, use == overview.Retired
	if !hasKind || !hasUse {
		return a, false
	}
	_, isAddress := sections[kind]
	if n := b.networkNamed(a.network); n != nil && kind != numberKind {
		a.network = n.Name
	}
	switch {
	case a.network == "" && kind != overview.VLANKind:
		row.Get("network").Failf("is empty; name the network, or the NumberPool of a number")
	case a.network != "" && !a.Retired && b.networks[a.network] == nil && (kind != numberKind || b.pools[a.network] == nil):
		b.doubt("skipped rows of a network or a NumberPool that the fleet does not have", row.Get("network"))
		t.count(row, foreign)
	case a.Reserved && a.Holder != "":
		row.Get("use").Failf("is reserved, and so the row can have no holder; say who uses it in a column description")
	case isAddress && a.Holder != "" && !strings.Contains(a.Holder, "/"):
		row.Get("interface").Failf("%q is half a holder; give both the function and its interface, such as upf and n3", a.Holder)
	default:
		if isAddress && a.Holder != "" && !a.Retired && !b.names.isHolder(a.Holder) {
			b.doubtName("pinned values for a function or an interface that the fleet does not have, which its next run retires; check the names", a.Holder, row)
		}
		return a, b.readCluster(&a)
	}
	return a, false
}

// readCluster accepts a cluster that is gone, since its plan outlives it. One with a live holder must exist.
func (b *books) readCluster(a *allocation) bool {
	cell := a.row.Get("site")
	a.cluster = cell.Text()
	if a.Reserved && cmp.Or(a.cluster, ledger.NoCluster) == ledger.NoCluster {
		a.cluster = ledger.NoCluster
		return true
	}
	cluster := b.clusters[a.cluster]
	master := a.row.Get("master_interface")
	switch {
	case cluster != nil:
		if master.Text() != "" && plain(master) != cluster.Get("spec", "masterInterface").Text() {
			b.doubt("the site's WorkloadCluster has another master interface, which only a table of sites changes", master)
		}
	case !layout.IsName(a.cluster) || a.Holder != "" && !a.Retired:
		cell.Failf("%q is not a site of the fleet; correct it, or import a table of sites that has it", a.cluster)
		return false
	case b.plans[a.cluster] == nil:
		b.doubt("entered rows of a site that the fleet has no WorkloadCluster for", cell)
	}
	return true
}

func (b *books) importAddresses(a allocation) outcome {
	subnet, hasSubnet := sheet.Parse(a.row.Get("subnet"), parse.Block)
	gateway, hasGateway := sheet.Parse(a.row.Get("gateway"), parse.Address)
	address, hasAddress := sheet.Parse(a.row.Get("address"), parse.Prefix)
	_, hasHop := sheet.Parse(a.row.Get("next_hop"), parse.Address)
	if !hasSubnet || !hasGateway || !hasAddress || !hasHop {
		return failed
	}
	e := entry{
		at: a.row.Get("address"), cluster: a.cluster, network: a.network, section: sections[a.kind],
		block: subnet, lease: address, Hold: a.Hold, description: a.description,
	}
	if e.section == ledger.Subnets {
		e.gateway = gateway
	}
	if !address.IsValid() && a.kind != overview.AddressKind {
		e.at = a.row.Get("subnet")
	}
	fault := ""
	switch {
	case e.at.Text() == "":
		fault = "is empty; fill it in, or delete the row"
	case a.kind == overview.AddressKind:
		fault = e.asAddress()
	default:
		fault = b.asBlock(&e)
	}
	if fault == "" && e.lease.IsValid() && e.Holder == "" && !e.Reserved {
		fault = "does not say whose it is; give it a function and an interface, or the use reserved"
	}
	if fault != "" {
		e.at.Failf("%s", fault)
		return failed
	}
	return b.enter(e)
}

// asAddress reads the lease of an entry as an address with its subnet's length, or as a reserved run of addresses.
func (e *entry) asAddress() (fault string) {
	e.block = cmp.Or(e.block, e.lease.Masked())
	switch {
	case e.block.IsSingleIP():
		return "has no subnet; write the address with its subnet's length, such as 192.0.2.2/24"
	case e.lease.Bits() == e.block.Bits():
		e.lease = single(e.lease.Addr())
	case !e.lease.IsSingleIP() && (!e.Reserved || e.lease != e.lease.Masked()):
		return fmt.Sprintf("%s has another length than its subnet %s; correct one of the two", e.lease, e.block)
	}
	return ""
}

// asBlock works out whether an entry is a whole block, or a lease in one.
func (b *books) asBlock(e *entry) (fault string) {
	switch {
	case e.lease != e.lease.Masked():
		return fmt.Sprintf("%s has host bits set; write %s", e.lease, e.lease.Masked())
	case e.section == ledger.Subnets && cmp.Or(e.block, e.lease).IsSingleIP():
		return "is an address; give the row the kind address"
	case !e.block.IsValid():
		e.block = b.ownBlockAround(e)
	}
	takesLeases := e.section == ledger.Pools || e.section == ledger.Loopbacks
	if e.lease.IsValid() && e.lease != e.block && !takesLeases {
		return fmt.Sprintf("%s is not the row's subnet %s; leave it empty, or give the row the kind address", e.lease, e.block)
	}
	// A DataNetwork's pool is a lease even if it fills its block. A claim for a prefix holds the block itself.
	isLease := e.section == ledger.Pools && (strings.Count(e.Holder, "/") > 1 || e.Reserved)
	if had, has := b.live[seat{e.cluster, e.Holder, e.network, e.section, e.block.Addr().Is6(), false}]; has && takesLeases {
		isLease = had.lease != nil
	}
	if e.lease == e.block && !isLease {
		e.lease = netip.Prefix{}
	}
	return ""
}

// ownBlockAround returns the cluster's block that the entry's lease lies in, or else the lease itself.
func (b *books) ownBlockAround(e *entry) netip.Prefix {
	for _, other := range b.indexOf(e.network).blocks.around(e.lease) {
		if other.plan.Cluster == e.cluster && other.block.Section == e.section && !other.block.Reserved {
			return other.block.Prefix
		}
	}
	return e.lease
}

func parseVLANs(text string) (ledger.IDs, error) { return ledger.ParseIDs(wholeNumber(text)) }

// wholeNumber makes 3 of 3.0, which pandas writes in a column that has empty cells.
func wholeNumber(text string) string { return strings.TrimSuffix(text, ".0") }

// importVLANOfNetwork enters the VLAN that an address or a block is reached by.
func (b *books) importVLANOfNetwork(a allocation) outcome {
	cell := a.row.Get("vlan")
	ids, _ := sheet.Parse(cell, parseVLANs)
	if ids.Len() == 0 {
		return failed
	}
	want := ledger.VLAN{IDs: ids, Network: a.network, Hold: ledger.Hold{Retired: a.Retired}}
	if a.Reserved {
		// Others' addresses may be on the network's own VLAN.
		if slices.ContainsFunc(b.planOf(a.cluster).VLANs, func(v *ledger.VLAN) bool { return v.IDs == ids && v.Network == a.network }) {
			return known
		}
		if a.kind != overview.AddressKind {
			want = ledger.VLAN{IDs: ids, Hold: a.Hold}
		}
	}
	return b.enterVLAN(cell, a.cluster, want)
}

func (b *books) importVLAN(a allocation) outcome {
	cell := a.row.Get("vlan")
	ids, ok := sheet.Require(cell, parseVLANs)
	if !ok {
		return failed
	}
	if a.network != "" {
		a.Holder = "" // all functions in a network share its VLAN
	} else if a.Holder == "" && !a.Reserved {
		cell.Failf("does not say whose it is; give it a network, a function, or the use reserved")
		return failed
	}
	return b.enterVLAN(cell, a.cluster, ledger.VLAN{IDs: ids, Network: a.network, Hold: a.Hold, Description: a.description})
}

func (b *books) importNumber(a allocation) outcome {
	cell := a.row.Get("number")
	numbers, ok := sheet.Require(cell, ledger.ParseRange)
	switch {
	case !ok:
	case a.Holder == "" && !a.Reserved:
		cell.Failf("does not say whose it is; name its value under interface, or give it the use reserved")
	case numbers.Len() > 1 && !a.Reserved:
		cell.Failf("gives %s a range; give it one number", a.Holder)
	default:
		return b.enterNumber(cell, a.cluster, &ledger.Number{Pool: a.network, Range: numbers, Hold: a.Hold, Description: a.description})
	}
	return failed
}
