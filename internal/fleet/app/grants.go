package app

import (
	"errors"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Grants is what the plans have given one package, of an App or of any other kind.
type Grants struct {
	Interfaces []GrantedInterface
	Pools      []GrantedPool
	// Others holds what the package's own IPClaims have got.
	Others []netip.Prefix
}

// GrantedInterface is an interface with its VLAN and its addresses, of which IPv4 comes first.
type GrantedInterface struct {
	Name, Network string
	cni.Attachment
	// NAD is the name that its NetworkAttachmentDefinition has, or would have.
	NAD       string
	Addresses []ledger.Value
	// Obstacle says why the cluster cannot have the interface, which then gets nothing.
	Obstacle string

	tagged bool
}

// GrantedPool is a block of addresses.
type GrantedPool struct {
	Name, Network string
	Prefix        netip.Prefix
}

// InterfacesOf returns a package's interfaces as they are before the plans are settled.
func InterfacesOf(pkg *krm.Package) []GrantedInterface {
	var interfaces []GrantedInterface
	for _, a := range nf.Attachments(pkg) {
		if a.OnPodNetwork() {
			continue
		}
		cluster, unusable := workloadcluster.Of(pkg)
		interfaces = append(interfaces, GrantedInterface{
			Name: a.Name(), Network: a.Network, Attachment: a.Link(cluster.Master), NAD: a.NAD().Name(), tagged: a.Tagged && a.CNI != cni.IBSRIOV,
			Obstacle: a.Obstacle(cluster, unusable),
		})
	}
	return interfaces
}

// GrantsOf returns the answers to a package's settled requests.
func GrantsOf(interfaces []GrantedInterface, requests claims.Requests) *Grants {
	g := &Grants{Interfaces: slices.Clone(interfaces)}
	for _, r := range requests.Addresses {
		value, answered := r.Answer()
		name := r.Holder[strings.LastIndexByte(r.Holder, '/')+1:]
		i := slices.IndexFunc(g.Interfaces, func(i GrantedInterface) bool { return r.Holder == requests.Package+"/"+i.Name })
		switch {
		case !answered:
		case r.Section == ledger.Pools || r.Whole:
			g.Pools = append(g.Pools, GrantedPool{Name: name, Network: r.Network, Prefix: value.Prefix.Masked()})
		case i >= 0:
			g.Interfaces[i].Addresses = append(g.Interfaces[i].Addresses, value)
		default:
			g.Others = append(g.Others, value.Prefix)
		}
	}
	for n := range g.Interfaces {
		i := &g.Interfaces[n]
		slices.SortFunc(i.Addresses, func(a, b ledger.Value) int { return a.Prefix.Addr().Compare(b.Prefix.Addr()) })
		for _, r := range requests.VLANs {
			if ids, answered := r.Answer(); answered && i.tagged && r.Network == i.Network {
				i.VLAN = ids.First
			}
		}
	}
	return g
}

// Scope returns the interfaces and the pools as references read them.
func (g *Grants) Scope() (interfaces, pools map[string]any) {
	interfaces, pools = map[string]any{}, map[string]any{}
	for _, i := range g.Interfaces {
		interfaces[i.Name] = i.scope()
	}
	for _, p := range g.Pools {
		pools[p.Name] = map[string]any{"prefix": p.Prefix.String(), "first": p.Prefix.Addr().String(), "last": netipx.PrefixLastIP(p.Prefix).String()}
	}
	return interfaces, pools
}

// scope leaves out what the interface does not have, so that a reference to it fails. The VLAN of an untagged one is 0.
func (i GrantedInterface) scope() map[string]any {
	fields := map[string]any{}
	if len(i.Addresses) > 0 {
		fields = addressScope(i.Addresses[0])
	}
	for _, address := range i.Addresses {
		family := "ipv4"
		if address.Prefix.Addr().Is6() {
			family = "ipv6"
		}
		fields[family] = addressScope(address)
	}
	fields["vlan"] = int64(i.VLAN)
	if i.MTU != 0 {
		fields["mtu"] = int64(i.MTU)
	}
	for key, text := range map[string]string{"cni": string(i.Plugin), "resourceName": i.Resource, "link": i.nodeLink(), "nad": i.NAD} {
		if text != "" {
			fields[key] = text
		}
	}
	return fields
}

// nodeLink returns the nodes' interface that a NetworkAttachmentDefinition names.
func (i GrantedInterface) nodeLink() string {
	if i.Plugin == cni.Bridge {
		return cni.BridgeName(i.VLAN)
	}
	return i.Link()
}

func addressScope(address ledger.Value) map[string]any {
	fields := map[string]any{
		"ip": address.Prefix.Addr().String(), "address": address.Prefix.String(),
		"prefixLength": int64(address.Prefix.Bits()), "subnet": address.Prefix.Masked().String(),
	}
	if address.Gateway.IsValid() {
		fields["gateway"] = address.Gateway.String()
	}
	return fields
}

// CheckPools refuses a routed pool that no packet could reach. nat is true if the site says that all its pools are hidden,
// and dir is the package's folder.
func (a *App) CheckPools(g *Grants, nat bool, dir string) error {
	var errs []error
	for _, pool := range g.Pools {
		n := slices.IndexFunc(a.Pools, func(p Pool) bool { return p.Name == pool.Name })
		if n < 0 || !a.Pools[n].Routed {
			continue
		}
		field := Origin{app: a, field: "spec.pools." + pool.Name, dir: dir}
		carrier := slices.IndexFunc(g.Interfaces, func(i GrantedInterface) bool {
			sameFamily := func(v ledger.Value) bool { return v.Prefix.Addr().Is6() == pool.Prefix.Addr().Is6() }
			return i.Network == pool.Network && slices.ContainsFunc(i.Addresses, sameFamily)
		})
		switch {
		case nat || a.Pools[n].NAT:
		case carrier < 0:
			errs = append(errs, field.Errorf("", "is routed to the App's interface on network %s, and there is none with an address of its family; "+
				"add one, or write routed: false for a block that lies on the network itself", pool.Network))
		case g.Interfaces[carrier].Plugin == cni.IPVlan:
			errs = append(errs, field.Errorf("", "lies behind %s, which is ipvlan, and ipvlan gives a pod only the packets for its own address; "+
				"use macvlan, or write nat: true if the package hides the pool behind NAT", g.Interfaces[carrier].Name))
		}
	}
	return errors.Join(errs...)
}
