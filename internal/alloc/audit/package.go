// Package audit reads which values packages hold, and finds those that collide or disagree with their plan.
package audit

import (
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Package holds the values of one package.
type Package struct {
	// Cluster is empty if the package does not say.
	Name, Cluster string
	// Uses has its addresses, pools and VLANs. A holder ends in the name of the interface, the data network or the claim.
	Uses []*ledger.Entry
	// Attachments is what its NADs do with the nodes' network.
	Attachments []nodelinks.Use
	// Faults is where the package disagrees with itself.
	Faults []error

	deployments []diag.Origin
	// numbers holds the numbers that a generated package's kptfile records.
	numbers []layout.Number
	kptfile diag.Origin
}

// use returns a value that an object shows as an entry of the package. The label is the interface, data network or claim.
func (p *Package) use(from ledger.Origin, label string, e *ledger.Entry) *ledger.Entry {
	e.Cluster, e.Holder, e.From = p.Cluster, p.Name+"/"+label, from
	return e
}

func poolEntry(network string, prefix netip.Prefix) *ledger.Entry {
	return &ledger.Entry{Section: ledger.Pools, Network: network, Prefix: prefix}
}

func vlanEntry(network string, id int) *ledger.Entry {
	return &ledger.Entry{Section: ledger.VLANs, Network: network, Range: ledger.One(id)}
}

// Of reads a package's NFDeployments, NADs, rails and claims.
func Of(pkg *krm.Package) *Package {
	all := cni.ReadAll(pkg)
	p := &Package{Name: pkg.Name(), Cluster: workloadcluster.SiteOf(pkg), Attachments: nodelinks.UsesIn(pkg, all)}
	for _, b := range networks.RailBlocks(pkg.Of(networks.RailPoolType())) {
		p.Uses = append(p.Uses, p.use(diag.OriginOf(b.Pool), b.Pool.Name(), poolEntry(b.Network, b.Prefix)))
	}
	nads := map[string]*cni.NAD{}
	for i, nad := range all {
		nads[nad.Name()] = &all[i]
	}
	for _, o := range nephio.NFDeployment.In(pkg) {
		deployment := nf.ReadDeployment(o.Root())
		for _, i := range deployment.Interfaces {
			if nad := nads[o.Name()+"-"+i.Name]; nad != nil {
				p.checkNAD(nad, deployment.From, i)
			}
		}
		p.checkPools(deployment)
		p.Uses, p.deployments = append(p.Uses, p.usesOf(deployment)...), append(p.deployments, deployment.From)
	}
	if layout.IsGenerated(pkg) && len(p.Uses) == 0 {
		p.addGranted(pkg, all)
	}
	if layout.IsGenerated(pkg) {
		p.numbers, p.kptfile = layout.NumbersOf(pkg.Kptfile), diag.OriginOf(pkg.Kptfile)
	}
	if pkg.Kptfile != nil {
		p.addClaims(claims.Read(pkg, claims.Kinds{Addresses: true, VLANs: true}).Requests, len(pkg.NotReady()) == 0)
	}
	return p
}

// checkPools refuses a pool in a network that the function is not attached to, since nothing could be routed to it.
func (p *Package) checkPools(deployment nf.Deployment) {
	for _, pool := range deployment.Pools {
		attached := slices.ContainsFunc(deployment.Interfaces, func(i nf.Interface) bool { return i.Network == pool.Network })
		if !attached && len(deployment.Interfaces) > 0 && pool.Network != nephio.DefaultNetwork {
			p.Faults = append(p.Faults, deployment.From.Errorf("spec.networkInstances", "has the pool %s of %s in network %s, where the function has no interface; "+
				"put the DataNetwork in the network of the Interface that carries it", pool.Prefix, pool.DataNetwork, pool.Network))
		}
	}
}

// UsesOf reads the values of one NFDeployment. Their holders name no package.
func UsesOf(o *krm.Object) []*ledger.Entry { return new(Package).usesOf(nf.ReadDeployment(o.Root())) }

func (p *Package) usesOf(deployment nf.Deployment) []*ledger.Entry {
	var uses []*ledger.Entry
	for _, i := range deployment.Interfaces {
		if i.Network == "" || i.Network == nephio.DefaultNetwork {
			continue
		}
		for _, address := range i.Addresses {
			uses = append(uses, p.use(deployment.From, i.Name, ledger.Address(i.Network, address)))
		}
		if i.VLAN != 0 {
			uses = append(uses, p.use(deployment.From, i.Name, vlanEntry(i.Network, i.VLAN)))
		}
	}
	for _, pool := range deployment.Pools {
		uses = append(uses, p.use(deployment.From, pool.DataNetwork, poolEntry(pool.Network, pool.Prefix)))
	}
	return uses
}

// addClaims adds the values that only a claim has. In a ready package, a claim must agree with the NFDeployment.
func (p *Package) addClaims(requests claims.Requests, ready bool) {
	type key struct {
		holder, network string
		ipv6, vlan      bool
	}
	keyOf := func(e *ledger.Entry) key {
		return key{e.Holder, e.Network, e.Prefix.Addr().Is6(), e.Section == ledger.VLANs}
	}
	deployed, pools := map[key]*ledger.Entry{}, map[netip.Prefix]bool{}
	for _, u := range p.Uses {
		if u.Section == ledger.Pools {
			pools[u.Prefix] = true
		} else {
			deployed[keyOf(u)] = u
		}
	}
	add := func(u *ledger.Entry) {
		switch twin := deployed[keyOf(u)]; {
		case u.Section == ledger.Pools && pools[u.Prefix], twin != nil && twin.String() == u.String():
		case twin != nil && ready:
			p.Faults = append(p.Faults, twin.From.Errorf("", "has %s on %s, and the claim of %s has %s; render the package", twin, u.Requirement(), u.From, u))
		default:
			p.Uses = append(p.Uses, u)
		}
	}
	for _, r := range requests.Addresses {
		// Other claims' blocks may have leases within them.
		mayHaveLeases := r.Whole || r.Section != ledger.Subnets && r.Static.IsValid()
		if r.Current.Prefix.IsValid() && !r.IsGateway && !mayHaveLeases && r.Cluster == p.Cluster {
			add(r.Entry(r.Current))
		}
	}
	for _, r := range requests.VLANs {
		if origin, _ := r.From.(diag.Origin); r.Current.Count == 1 && r.Network != "" && r.Cluster == p.Cluster {
			add(p.use(r.From, origin.ID.Name, r.Entry(r.Current)))
		}
	}
}

// checkNAD holds a NAD against the interface that it is for.
func (p *Package) checkNAD(nad *cni.NAD, deployment diag.Origin, i nf.Interface) {
	field, definition := nad.Get("spec", "config"), nad.Definition
	if nad.Unreadable != nil {
		p.Faults = append(p.Faults, field.Errorf("is not a CNI configuration: %v; render the package", nad.Unreadable))
		return
	}
	if !nephio.OwnerOf(nad.Object).Is(nephio.Interface) && len(definition.Addresses) == 0 || definition.Plugin == "" {
		return
	}
	var have, want []string
	for _, a := range definition.Addresses {
		address, _ := parse.Prefix(a.Address)
		have = append(have, address.String())
		gateway, _ := parse.Address(a.Gateway)
		for _, own := range i.Addresses {
			if own.Prefix == address && own.Gateway.IsValid() && gateway.IsValid() && own.Gateway != gateway {
				p.Faults = append(p.Faults, field.Errorf("has the gateway %s, and %s has %s on %s; render the package", gateway, deployment, own.Gateway, i.Name))
			}
		}
	}
	for _, a := range i.Addresses {
		want = append(want, a.Prefix.String())
	}
	slices.Sort(have)
	slices.Sort(want)
	if !slices.Equal(have, want) {
		p.Faults = append(p.Faults, field.Errorf("has the addresses %v, and %s has %v on %s; render the package", have, deployment, want, i.Name))
	} else if i.VLAN != 0 && definition.VLAN != i.VLAN && definition.Plugin != cni.IBSRIOV {
		p.Faults = append(p.Faults, field.Errorf("has VLAN %d, and %s has VLAN %d on %s; render the package", definition.VLAN, deployment, i.VLAN, i.Name))
	}
}

// OfSlice reads the slice of a package that exists only in Porch.
func OfSlice(o *krm.Object) *Package { return ofSlice(o, siteplan.Read(o)) }

func ofSlice(o *krm.Object, slice *ledger.Plan) *Package {
	from := diag.OriginOf(o)
	p := &Package{Name: o.Get("spec", "package").Text(), Cluster: slice.Cluster}
	for e := range slice.Entries() {
		switch {
		case e.Block != nil:
			e.From = from
			p.Uses = append(p.Uses, e)
		case e.Section == ledger.VLANs && e.Network != "":
			p.Uses = append(p.Uses, p.use(from, e.Network, vlanEntry(e.Network, e.Range.First)))
		}
	}
	return p
}
