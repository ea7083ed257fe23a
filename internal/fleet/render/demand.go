package render

import (
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Demand holds the addresses, VLANs and peers that one package asks for.
type Demand struct {
	claims.Requests
	// Dir is the package's folder.
	Dir string
	// Site is the package as other packages can find it.
	Site  *peers.Site
	Needs []peers.Need
	// Networks is the package's own copies of Networks.
	Networks networks.Copies

	// Interfaces is where the steps before `all` have left the package's Interfaces.
	Interfaces []topology.Interface

	// Attached is how they reach their networks. Grants is set once the plans are settled.
	Attached []app.GrantedInterface
	Grants   *app.Grants

	hasDeployment bool
}

// ReadDemand reads a package whose Interfaces and DataNetworks have been turned into claims. labels has the labels of each
// cluster. What is wrong becomes a fault of the object.
func ReadDemand(pkg *krm.Package, labels map[string]map[string]string) *Demand {
	d := &Demand{
		Requests: claims.Read(pkg, claims.Kinds{Addresses: true, VLANs: true}).Requests,
		Dir:      pkg.Dir, Site: peers.SiteOf(pkg, labels), Networks: networks.Read(pkg), Attached: app.InterfacesOf(pkg),
	}
	d.hasDeployment = slices.ContainsFunc(nephio.NFDeployment.In(pkg), func(o *krm.Object) bool { return !o.IsLocalConfig() })
	for _, o := range nephio.Interface.In(pkg) {
		d.Interfaces = append(d.Interfaces, topology.Interface{From: diag.OriginOf(o), Network: o.Get("spec", "networkInstance", "name").Text()})
	}
	for _, o := range nephio.Dependency.In(pkg) {
		d.Needs = append(d.Needs, peers.ReadNeed(o))
	}
	return d
}

// HasClaims reports whether the package asks the plans for anything.
func (d *Demand) HasClaims() bool { return len(d.Clusters()) > 0 }

// HasBareClaims reports whether the package asks for a value that its NFDeployment will not show.
func (d *Demand) HasBareClaims() bool {
	isBare := func(c ledger.Claimant) bool {
		from, _ := c.From.(diag.Origin)
		return !d.hasDeployment || !from.ID.Is(nephio.Interface.Type()) && !from.ID.Is(nephio.DataNetwork.Type())
	}
	return slices.ContainsFunc(d.Addresses, func(r *ledger.Request) bool { return isBare(r.Claimant) }) ||
		slices.ContainsFunc(d.VLANs, func(r *ledger.VLANRequest) bool { return isBare(r.Claimant) })
}

// IsEmpty reports whether the package asks for nothing at all.
func (d *Demand) IsEmpty() bool { return !d.HasClaims() && len(d.Needs)+len(d.Waits) == 0 }

// Summary returns a line for each thing that the package asks for. Equal demands have equal lines.
func (d *Demand) Summary() []string {
	var lines []string
	for _, r := range d.Addresses {
		lines = append(lines, fmt.Sprintln(r.Holder, r.Network, r.Section, r.IPv6, r.Whole, r.Bits, r.Static, r.Selector))
	}
	for _, r := range d.VLANs {
		lines = append(lines, fmt.Sprintln(r.Holder, r.Network, r.Static, r.Size))
	}
	for _, need := range d.Needs {
		lines = append(lines, fmt.Sprintln(need.Package, need.Types))
	}
	return lines
}
