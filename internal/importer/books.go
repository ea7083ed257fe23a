package importer

import (
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// books holds the fleet's plans while rows are entered into them.
type books struct {
	*sites
	ledger   *ledger.Editor
	networks map[string]*ledger.Network
	pools    map[string]*ledger.Pool
	// stored has the plans that were there before the import, by cluster.
	stored map[string]*krm.Object
	names  *names
	// demand is nil until a table needs it.
	demand *demand
}

func openBooks(r *run, s *sites) *books {
	b := &books{
		sites:    s,
		networks: networksIn(r.packages).All(),
		pools:    networks.ReadNumberPools(r.packages[0]),
		stored:   map[string]*krm.Object{},
	}
	in := ledger.Input{Networks: b.networks, Pools: b.pools, Labels: map[string]map[string]string{}}
	for name, cluster := range s.clusters {
		in.Labels[name] = cluster.Labels()
	}
	for _, o := range plansIn(r.packages) {
		plan := siteplan.Read(o)
		in.Plans = append(in.Plans, plan)
		b.stored[plan.Cluster] = o
	}
	b.ledger = ledger.NewEditor(in)
	b.ledger.Replace = r.Replace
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

// enter puts the value of a cell into its plan. If the ledger refuses it, the cell fails.
func (b *books) enter(at sheet.Cell, e *ledger.Entry) outcome {
	e.From = at.Row()
	block := e.Home()
	namesGateway := block.Gateway.IsValid()
	effect, err := b.ledger.Enter(e)
	if err != nil {
		at.Failf("%v", err)
		return failed
	}
	if !namesGateway && block.Gateway.IsValid() {
		b.doubt("no row names the gateway of a new subnet, so it is the first address; if not, correct it in the plan", at)
	}
	return known + outcome(effect)
}

// blocksAround returns the blocks of a network that cover a prefix, the narrowest first.
func (b *books) blocksAround(network string, prefix netip.Prefix) []*ledger.Entry {
	return slices.DeleteFunc(b.ledger.Around(network, prefix), func(e *ledger.Entry) bool { return e.Block != nil })
}

// leasesAround does the same for leases.
func (b *books) leasesAround(network string, prefix netip.Prefix) []*ledger.Entry {
	return slices.DeleteFunc(b.ledger.Around(network, prefix), func(e *ledger.Entry) bool { return e.Block == nil })
}

// write puts the changed plans into their objects, and then holds all plans to the checks of a fleet run.
func (b *books) write() error {
	root := b.packages[0]
	for _, p := range b.ledger.Changed() {
		if o := b.stored[p.Cluster]; o != nil {
			siteplan.Update(o, p)
		} else {
			root.Add(siteplan.New(p))
		}
	}
	book, err := alloc.Open(root, plansIn(b.packages), claims.Kinds{})
	if err != nil {
		return err
	}
	book.Networks = networksIn(b.packages)
	return book.Check()
}
