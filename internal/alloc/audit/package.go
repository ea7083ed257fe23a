// Package audit reads which values packages hold, and finds those that collide or disagree with their plan.
package audit

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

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
	Uses          []Use
	// Attachments is what its NADs do with the nodes' network.
	Attachments []nodelinks.Use
	// Faults is where the package disagrees with itself.
	Faults []error

	deployments []diag.Origin
	// numbers holds the numbers that a generated package's kptfile records.
	numbers []layout.Number
	kptfile diag.Origin
}

// Use is one address, block or VLAN in a network.
type Use struct {
	From diag.Origin
	// Label is the interface, the data network, or the claim's holder.
	Label, Network string
	// Value is an address with its subnet's length, or with Block set a pool or another whole block.
	ledger.Value
	Block bool
	VLAN  int
}

func (u Use) String() string {
	switch {
	case u.VLAN != 0:
		return "VLAN " + strconv.Itoa(u.VLAN)
	case u.Block:
		return u.Prefix.String()
	}
	return u.Value.String()
}

// Of reads a package's NFDeployments, NADs, rails and claims.
func Of(pkg *krm.Package) *Package {
	all := cni.ReadAll(pkg)
	p := &Package{Name: pkg.Name(), Cluster: workloadcluster.SiteOf(pkg), Attachments: nodelinks.UsesIn(pkg, all)}
	for _, b := range networks.RailBlocks(pkg.Of(networks.RailPoolType())) {
		p.Uses = append(p.Uses, Use{From: diag.OriginOf(b.Pool), Label: b.Pool.Name(), Network: b.Network, Value: ledger.Value{Prefix: b.Prefix}, Block: true})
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
		p.Uses, p.deployments = append(p.Uses, usesOf(deployment)...), append(p.deployments, deployment.From)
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

// UsesOf reads the values of one NFDeployment.
func UsesOf(o *krm.Object) []Use { return usesOf(nf.ReadDeployment(o.Root())) }

func usesOf(deployment nf.Deployment) []Use {
	var uses []Use
	for _, i := range deployment.Interfaces {
		if i.Network == "" || i.Network == nephio.DefaultNetwork {
			continue
		}
		for _, address := range i.Addresses {
			uses = append(uses, Use{From: deployment.From, Label: i.Name, Network: i.Network, Value: address})
		}
		if i.VLAN != 0 {
			uses = append(uses, Use{From: deployment.From, Label: i.Name, Network: i.Network, VLAN: i.VLAN})
		}
	}
	for _, pool := range deployment.Pools {
		uses = append(uses, Use{From: deployment.From, Label: pool.DataNetwork, Network: pool.Network, Value: ledger.Value{Prefix: pool.Prefix}, Block: true})
	}
	return uses
}

// addClaims adds the values that only a claim has. In a ready package, a claim must agree with the NFDeployment.
func (p *Package) addClaims(requests claims.Requests, ready bool) {
	type key struct {
		label, network string
		ipv6, vlan     bool
	}
	deployed, blocks := map[key]Use{}, map[netip.Prefix]bool{}
	for _, u := range p.Uses {
		if u.Block {
			blocks[u.Prefix] = true
		} else {
			deployed[key{u.Label, u.Network, u.Prefix.Addr().Is6(), u.VLAN != 0}] = u
		}
	}
	add := func(u Use, from ledger.Origin) {
		u.From, _ = from.(diag.Origin)
		switch twin, known := deployed[key{u.Label, u.Network, u.Prefix.Addr().Is6(), u.VLAN != 0}]; {
		case u.Block && blocks[u.Prefix], known && twin.String() == u.String():
		case known && ready:
			p.Faults = append(p.Faults, twin.From.Errorf("", "has %s on %s, and the claim of %s has %s; render the package", twin, u.Label, u.From, u))
		default:
			p.Uses = append(p.Uses, u)
		}
	}
	for _, r := range requests.Addresses {
		// Other claims' blocks may have leases within them.
		if r.Current.Prefix.IsValid() && !r.IsGateway && !r.Whole && r.Cluster == p.Cluster && (r.Section == ledger.Subnets || !r.Static.IsValid()) {
			add(Use{Label: strings.TrimPrefix(r.Holder, p.Name+"/"), Network: r.Network, Value: r.Current, Block: r.Section == ledger.Pools}, r.From)
		}
	}
	for _, r := range requests.VLANs {
		if origin, _ := r.From.(diag.Origin); r.Current.Len() == 1 && r.Network != "" && r.Cluster == p.Cluster {
			add(Use{Label: origin.ID.Name, Network: r.Network, VLAN: r.Current.First}, r.From)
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
	for _, b := range slice.Blocks {
		for _, l := range b.Leases {
			u := Use{From: from, Label: strings.TrimPrefix(l.Holder, p.Name+"/"), Network: b.Network, Value: ledger.Value{Prefix: l.Prefix}, Block: b.Section == ledger.Pools}
			if b.Section == ledger.Subnets {
				u.Value = ledger.Value{Prefix: netip.PrefixFrom(l.Prefix.Addr(), b.Prefix.Bits()), Gateway: b.Gateway}
			}
			p.Uses = append(p.Uses, u)
		}
	}
	for _, v := range slice.VLANs {
		if v.Network != "" {
			p.Uses = append(p.Uses, Use{From: from, Label: v.Network, Network: v.Network, VLAN: v.IDs.First})
		}
	}
	return p
}
