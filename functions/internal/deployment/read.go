package deployment

import (
	"net/netip"

	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// NF is what a finished NFDeployment says about its networks, as plain values.
type NF struct {
	From       nephio.Origin
	Provider   string
	Interfaces []Interface
	Pools      []Pool
}

// Interface is an entry of spec.interfaces. Network is empty if no network instance lists it.
type Interface struct {
	Name, Network string
	Addresses     []ledger.Value
	VLAN          int
}

// Pool is a prefix of a data network.
type Pool struct {
	DataNetwork, Network string
	Prefix               netip.Prefix
}

// Read reads an NFDeployment, or the copy of one that a Config holds.
func Read(nf krm.Field) NF {
	spec := nf.Get("spec")
	read := NF{From: nephio.OriginOf(nf.Object()), Provider: spec.Get("provider").Text()}
	networkOf := map[string]string{}
	for _, instance := range spec.Get("networkInstances").Items() {
		network := instance.Get("name").Text()
		for _, name := range instance.Get("interfaces").Strings() {
			networkOf[name] = network
		}
		for _, dataNetwork := range instance.Get("dataNetworks").Items() {
			for _, pool := range dataNetwork.Get("pool").Items() {
				if prefix := nephio.Parsed(pool.Get("prefix"), nephio.ParsePrefix); prefix.IsValid() {
					read.Pools = append(read.Pools, Pool{dataNetwork.Get("name").Text(), network, prefix})
				}
			}
		}
	}
	for _, item := range spec.Get("interfaces").Items() {
		i := Interface{Name: item.Get("name").Text(), VLAN: item.Get("vlanID").Int()}
		i.Network = networkOf[i.Name]
		for _, family := range []krm.Field{item.Get("ipv4"), item.Get("ipv6")} {
			if prefix := nephio.Parsed(family.Get("address"), nephio.ParsePrefix); prefix.IsValid() {
				i.Addresses = append(i.Addresses, ledger.Value{Prefix: prefix, Gateway: nephio.Parsed(family.Get("gateway"), nephio.ParseAddress)})
			}
		}
		read.Interfaces = append(read.Interfaces, i)
	}
	return read
}
