package importer

import (
	"cmp"
	"fmt"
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
	table *table
	row   sheet.Row
	kind  overview.Kind
	// Entry has no value yet.
	ledger.Entry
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
	a := allocation{table: t, row: row, kind: kind}
	a.Section, a.Network, a.Description = sections[kind], plain(row.Get("network")), plain(row.Get("description"))
	a.Holder = strings.Trim(plain(row.Get("function"))+"/"+plain(row.Get("interface")), "/")
	a.Reserved, a.Retired = use == overview.Reserved, use == overview.Retired
	if !hasKind || !hasUse {
		return a, false
	}
	_, isAddress := sections[kind]
	if n := b.networkNamed(a.Network); n != nil && kind != numberKind {
		a.Network = n.Name
	}
	switch {
	case a.Network == "" && kind != overview.VLANKind:
		row.Get("network").Failf("is empty; name the network, or the NumberPool of a number")
	case a.Network != "" && !a.Retired && b.networks[a.Network] == nil && (kind != numberKind || b.pools[a.Network] == nil):
		if kind == numberKind || !b.failsAsTypo(row.Get("network"), a.Network, func(*ledger.Network) bool { return true }) {
			b.doubt("skipped rows of a network or a NumberPool that the fleet does not have", row.Get("network"))
		}
		t.count(row, foreign)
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
	a.Cluster = cell.Text()
	if a.Reserved && cmp.Or(a.Cluster, ledger.NoCluster) == ledger.NoCluster {
		a.Cluster = ledger.NoCluster
		return true
	}
	cluster := b.clusters[a.Cluster]
	master := a.row.Get("master_interface")
	switch {
	case cluster != nil:
		if master.Text() != "" && plain(master) != cluster.Get("spec", "masterInterface").Text() {
			b.doubt("the site's WorkloadCluster has another master interface, which only a table of sites changes", master)
		}
	case !layout.IsName(a.Cluster) || a.Holder != "" && !a.Retired:
		cell.Failf("%q is not a site of the fleet; correct it, or import a table of sites that has it", a.Cluster)
		return false
	case b.stored[a.Cluster] == nil:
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
	if a.Section == ledger.Subnets {
		a.Gateway = gateway
	}
	at := a.row.Get("address")
	if !address.IsValid() && a.kind != overview.AddressKind {
		at = a.row.Get("subnet")
	}
	read := b.asBlock
	if a.kind == overview.AddressKind {
		read = asAddress
	}
	e, ok := sheet.Require(at, func(string) (*ledger.Entry, error) { return read(a.Entry, subnet, address) })
	if !ok {
		return failed
	}
	return b.enter(at, e)
}

func parseVLANs(text string) (ledger.Range, error) { return ledger.ParseVLANs(wholeNumber(text)) }

func parseNumbers(text string) (ledger.Range, error) { return ledger.ParseNumbers(wholeNumber(text)) }

// wholeNumber makes 3 of 3.0, which pandas writes in a column that has empty cells.
func wholeNumber(text string) string { return strings.TrimSuffix(text, ".0") }

// importVLANOfNetwork enters the VLAN that an address or a block is reached by.
func (b *books) importVLANOfNetwork(a allocation) outcome {
	cell := a.row.Get("vlan")
	ids, _ := sheet.Parse(cell, parseVLANs)
	if ids.Count == 0 {
		return failed
	}
	vlan := &ledger.Entry{Cluster: a.Cluster, Section: ledger.VLANs, Network: a.Network, Range: ids, Hold: ledger.Hold{Retired: a.Retired}}
	if a.Reserved {
		// Others' addresses may be on the network's own VLAN.
		if slices.ContainsFunc(b.ledger.Plan(a.Cluster).VLANs, func(v *ledger.Entry) bool { return v.Range == ids && v.Network == a.Network }) {
			return known
		}
		if a.kind != overview.AddressKind {
			vlan.Network, vlan.Reserved = "", true
		}
	}
	return b.enter(cell, vlan)
}

func (b *books) importVLAN(a allocation) outcome {
	if a.Network != "" {
		a.Holder = "" // All functions in a network share its VLAN.
	}
	a.Section = ledger.VLANs
	return b.importRange(a.row.Get("vlan"), parseVLANs, a.Entry)
}

func (b *books) importNumber(a allocation) outcome {
	a.Section = ledger.Numbers
	return b.importRange(a.row.Get("number"), parseNumbers, a.Entry)
}

func (b *books) importRange(at sheet.Cell, read func(string) (ledger.Range, error), e ledger.Entry) outcome {
	value, ok := sheet.Require(at, read)
	if !ok {
		return failed
	}
	e.Range = value
	return b.enter(at, &e)
}
