package nf

import (
	"net/netip"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Deployment is what a finished NFDeployment says about its networks, as plain values.
type Deployment struct {
	From       diag.Origin
	Name       string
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

// ReadDeployment reads an NFDeployment, or the copy of one that a Config holds.
func ReadDeployment(nf krm.Field) Deployment {
	spec := nf.Get("spec")
	read := Deployment{From: diag.OriginOf(nf.Object()), Name: nf.Get("metadata", "name").Text(), Provider: spec.Get("provider").Text()}
	networkOf := map[string]string{}
	for _, instance := range spec.Get("networkInstances").Items() {
		network := instance.Get("name").Text()
		for _, name := range instance.Get("interfaces").Strings() {
			networkOf[name] = network
		}
		for _, dataNetwork := range instance.Get("dataNetworks").Items() {
			for _, pool := range dataNetwork.Get("pool").Items() {
				if prefix := parse.Field(pool.Get("prefix"), parse.Prefix); prefix.IsValid() {
					read.Pools = append(read.Pools, Pool{dataNetwork.Get("name").Text(), network, prefix})
				}
			}
		}
	}
	for _, item := range spec.Get("interfaces").Items() {
		i := Interface{Name: item.Get("name").Text(), VLAN: item.Get("vlanID").Int()}
		i.Network = networkOf[i.Name]
		for _, family := range []krm.Field{item.Get("ipv4"), item.Get("ipv6")} {
			if prefix := parse.Field(family.Get("address"), parse.Prefix); prefix.IsValid() {
				i.Addresses = append(i.Addresses, ledger.Value{Prefix: prefix, Gateway: parse.Field(family.Get("gateway"), parse.Address)})
			}
		}
		read.Interfaces = append(read.Interfaces, i)
	}
	return read
}
