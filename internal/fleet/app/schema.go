package app

import (
	"encoding/json"
	"reflect"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/lib/function"
)

// Resource describes the App to editors and validators.
func Resource() function.Resource {
	return function.Resource{
		Kind: Type().Kind, Plural: "apps", Spec: reflect.TypeFor[specSchema](), Local: true,
		Help: "An App puts a chart or another blueprint on clusters, and gives it addresses, peers and values. It stays in the fleet's repository.",
	}
}

type specSchema struct {
	override.SharedSchema
	Blueprint   string                     `json:"blueprint,omitempty" help:"The chart, kustomization, package or folder under blueprints/. The default is the App's name"`
	Namespace   string                     `json:"namespace,omitempty" help:"For the objects that name none. A chart's default is the App's name"`
	ReleaseName string                     `json:"releaseName,omitempty" help:"The Helm release. The default is the App's name"`
	After       []string                   `json:"after,omitempty" help:"The packages that a site runs first. The chart sees their CRDs in .Capabilities"`
	Interfaces  map[string]interfaceSchema `json:"interfaces,omitempty" help:"The interfaces that get an address on each site"`
	Pools       map[string]poolSchema      `json:"pools,omitempty" help:"The blocks of addresses that each site gets"`
	Peers       map[string]peerSchema      `json:"peers,omitempty" help:"The packages whose addresses references may read, by name"`
	Objects     []json.RawMessage          `json:"objects,omitempty" help:"Objects that are deployed with the blueprint's. They may hold references"`
}

type interfaceSchema struct {
	override.NetworkSchema
	Network     string `json:"network" help:"A routing table of a Network"`
	NetworkName string `json:"networkName,omitempty" help:"Takes the address from the prefixes with this nephio.org/network-name. The default is the interface's name, if a prefix has it"`
	VLAN        any    `json:"vlan,omitempty" help:"false leaves the interface untagged"`
}

type poolSchema struct {
	Network      string `json:"network" help:"A routing table of a Network"`
	NetworkName  string `json:"networkName,omitempty" help:"Takes the block from the prefixes with this nephio.org/network-name"`
	PrefixLength any    `json:"prefixLength" help:"The length of the block"`
	IPFamily     string `json:"ipFamily,omitempty" help:"ipv4 or ipv6. The default is ipv4, unless the length is above 32"`
	Routed       bool   `json:"routed,omitempty" help:"false takes a block of the network's ordinary prefixes, which lies behind no interface"`
	NAT          bool   `json:"nat,omitempty" help:"The package hides the pool behind its interface's address, so ipvlan will do"`
}

type peerSchema struct {
	SameLabels  []string `json:"sameLabels,omitempty" help:"Only on the clusters that agree with this one on these labels"`
	SameCluster bool     `json:"sameCluster,omitempty" help:"Only on this cluster"`
	Optional    bool     `json:"optional,omitempty" help:"There may be none"`
}
