package importer

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/gaissmai/bart"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// books is the fleet's plans while rows are entered into them.
type books struct {
	*sites
	networks map[string]*ledger.Network
	pools    map[string]*ledger.Pool
	plans    map[string]*plan
	names    *names
	// indexes is by network.
	indexes map[string]*index
	// live has the value that each holder has now.
	live    map[seat]placed
	numbers map[numberScope]*numberIndex
	// sources has the row that entered or confirmed an entry.
	sources map[*ledger.Hold]sheet.Row
}

// plan is one cluster's plan.
type plan struct {
	*ledger.Plan
	// object is nil for a new plan.
	object  *krm.Object
	changed bool
}

// placed is a block or a lease, with the plan that has it.
type placed struct {
	plan  *plan
	block *ledger.Block
	lease *ledger.Lease
}

func (p placed) hold() *ledger.Hold {
	if p.lease != nil {
		return &p.lease.Hold
	}
	return &p.block.Hold
}

func (p placed) prefix() netip.Prefix {
	if p.lease != nil {
		return p.lease.Prefix
	}
	return p.block.Prefix
}

func (p placed) description() *string {
	if p.lease != nil {
		return &p.lease.Description
	}
	return &p.block.Description
}

// seat is what a holder has one value for.
type seat struct {
	cluster, holder, network string
	section                  ledger.Section
	ipv6, wholeSubnet        bool
}

func (p placed) seat() seat {
	b := p.block
	return seat{p.plan.Cluster, p.hold().Holder, b.Network, b.Section, b.Prefix.Addr().Is6(), p.lease == nil && b.Section == ledger.Subnets}
}

// index finds the entries of one network by their addresses.
type index struct{ blocks, leases prefixes }

type prefixes struct{ bart.Table[[]placed] }

func (t *prefixes) add(p placed) {
	same, _ := t.Get(p.prefix())
	t.Insert(p.prefix(), append(same, p))
}

func (t *prefixes) remove(p placed) {
	same, _ := t.Get(p.prefix())
	t.Insert(p.prefix(), slices.DeleteFunc(same, func(other placed) bool { return other == p }))
}

// around returns the entries that cover a prefix, the narrowest first.
func (t *prefixes) around(prefix netip.Prefix) []placed {
	var found []placed
	for _, same := range t.Supernets(prefix) {
		found = append(found, same...)
	}
	return found
}

// inside returns the entries that lie within a prefix, and are narrower.
func (t *prefixes) inside(prefix netip.Prefix) []placed {
	var found []placed
	for key, same := range t.Subnets(prefix) {
		if key != prefix {
			found = append(found, same...)
		}
	}
	return found
}

func (t *prefixes) overlapping(prefix netip.Prefix) []placed {
	return append(t.around(prefix), t.inside(prefix)...)
}

func openBooks(r *run, s *sites) *books {
	root := r.packages[0]
	b := &books{
		sites: s, networks: networksIn(r.packages).All(), pools: networks.ReadNumberPools(root), plans: map[string]*plan{}, indexes: map[string]*index{},
		live: map[seat]placed{}, numbers: map[numberScope]*numberIndex{}, sources: map[*ledger.Hold]sheet.Row{},
	}
	for _, o := range plansIn(r.packages) {
		p := &plan{Plan: siteplan.Read(o), object: o}
		b.plans[p.Cluster] = p
		for _, block := range p.Blocks {
			b.place(placed{plan: p, block: block})
			for _, lease := range block.Leases {
				b.place(placed{p, block, lease})
			}
		}
		for _, n := range p.Numbers {
			b.numbersOf(p.Cluster, n.Pool).add(p, n)
		}
	}
	b.names = b.readNames()
	return b
}

func networksIn(packages []*krm.Package) *networks.Set {
	set := networks.NewSet(networks.Read(packages[0]))
	for _, pkg := range packages[1:] {
		set.Add(networks.Read(pkg))
	}
	return set
}

func plansIn(packages []*krm.Package) []*krm.Object {
	var plans []*krm.Object
	for _, pkg := range packages {
		plans = append(plans, slices.DeleteFunc(pkg.Of(siteplan.Type()), siteplan.IsSlice)...)
	}
	return plans
}

func (b *books) planOf(cluster string) *plan {
	if b.plans[cluster] == nil {
		b.plans[cluster] = &plan{Plan: &ledger.Plan{Cluster: cluster}}
	}
	return b.plans[cluster]
}

func (b *books) indexOf(network string) *index {
	if b.indexes[network] == nil {
		b.indexes[network] = &index{}
	}
	return b.indexes[network]
}

// place makes an entry of a plan known to the indexes.
func (b *books) place(p placed) {
	if p.lease != nil {
		b.indexOf(p.block.Network).leases.add(p)
	} else {
		b.indexOf(p.block.Network).blocks.add(p)
	}
	if hold := p.hold(); hold.Holder != "" && !hold.Retired {
		b.live[p.seat()] = p
	}
}

// name describes an entry for a message, with its holder and where it is written.
func (b *books) name(p placed) string {
	what := ledger.Key(p.prefix())
	if p.lease == nil {
		what = "the " + p.block.Section.Noun() + " " + what
	}
	if hold := *p.hold(); hold != (ledger.Hold{}) {
		what += ", which is " + hold.String()
	}
	return what + b.whereIs(p.plan, p.hold(), *p.description())
}

func (b *books) whereIs(p *plan, hold *ledger.Hold, description string) string {
	where := " in cluster " + p.Cluster
	if p.Cluster == ledger.NoCluster {
		where = ""
	}
	if description != "" {
		where += fmt.Sprintf(" as %q", description)
	}
	if row, imported := b.sources[hold]; imported {
		return where + " (" + row.String() + ")"
	}
	return where + " (" + p.file() + ")"
}

func (p *plan) file() string {
	if p.object == nil {
		return siteplan.File(p.Cluster)
	}
	return p.object.Path
}

// write puts the changed plans into their objects, and then holds all plans to the checks of a fleet run.
func (b *books) write() error {
	root := b.packages[0]
	for _, cluster := range slices.Sorted(maps.Keys(b.plans)) {
		p := b.plans[cluster]
		if !p.changed {
			continue
		}
		p.Sort()
		if p.object == nil {
			root.Add(siteplan.New(p.Plan))
		} else {
			siteplan.Update(p.object, p.Plan)
		}
	}
	book, err := alloc.Open(root, plansIn(b.packages), claims.Kinds{})
	if err != nil {
		return err
	}
	book.Networks = networksIn(b.packages)
	return book.Check()
}
