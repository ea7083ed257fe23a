package siteplan

import (
	"encoding/json"
	"reflect"

	"github.com/specialize/specialize/lib/function"
)

// Resource describes the SitePlan to a cluster. [Read] walks nodes, to keep comments and positions, so a test holds it
// to the types below.
func Resource() function.Resource {
	return function.Resource{
		Kind: Type().Kind, Plural: "siteplans", Spec: reflect.TypeFor[specSchema](),
		Help: "A SitePlan says who has which VLAN, subnet, address and number in one cluster. With spec.package it is a slice: " +
			"the part of that plan which one package needs, for Porch to inject.",
	}
}

type specSchema struct {
	Cluster  string                             `json:"cluster" column:"true" help:"The name of the cluster"`
	Package  string                             `json:"package,omitempty" column:"true" help:"In a slice, the package that it was cut for"`
	VLANs    map[string]vlanSchema              `json:"vlans,omitempty" help:"VLANs, by id or by a range such as 100-199"`
	Networks map[string]networkSchema           `json:"networks,omitempty" help:"Addresses, by the name of their routing table"`
	Numbers  map[string]map[string]numberSchema `json:"numbers,omitempty" help:"Numbers, by the name of their NumberPool and then by value"`
	Peers    map[string][]json.RawMessage       `json:"peers,omitempty" help:"In a slice, the peers' objects, by the name of the Dependency that asks for them"`
	Patches  []json.RawMessage                  `json:"patches,omitempty" help:"In a slice, the patches that Overrides give the package"`
}

type holdSchema struct {
	Holder      string `json:"holder,omitempty" help:"Who has it, as <package>/<requirement>"`
	Reserved    bool   `json:"reserved,omitempty" help:"It is in use outside this fleet, and is never handed out"`
	Retired     bool   `json:"retired,omitempty" help:"Its holder is gone, and it is kept for the holder's return"`
	Description string `json:"description,omitempty" help:"A note for people, such as who uses a reserved value"`
}

type numberSchema struct {
	holdSchema
	Within []string `json:"within,omitempty" help:"The values of the NumberPool's label uniqueWithin under which the number is taken"`
}

type vlanSchema struct {
	Network string `json:"network,omitempty" help:"The network that it carries"`
	holdSchema
}

type networkSchema struct {
	Subnets     map[string]subnetSchema `json:"subnets,omitempty" help:"The cluster's subnets, by prefix"`
	Pools       map[string]poolSchema   `json:"pools,omitempty" help:"The cluster's blocks of the pool prefixes, by prefix"`
	Loopbacks   map[string]poolSchema   `json:"loopbacks,omitempty" help:"Loopbacks, by address or prefix"`
	Aggregates  map[string]blockSchema  `json:"aggregates,omitempty" help:"Blocks that are kept for this cluster, by prefix"`
	Routes      []string                `json:"routes,omitempty" help:"In a slice, the network's prefixes"`
	NamedRoutes map[string][]string     `json:"namedRoutes,omitempty" help:"In a slice with several addresses in the network, the routes that belong to each network name"`
}

type blockSchema struct {
	NetworkName string `json:"networkName,omitempty" help:"The network name that the Network's prefix has, if any"`
	holdSchema
}

type poolSchema struct {
	blockSchema
	Leases map[string]holdSchema `json:"leases,omitempty" help:"What is handed out of it, by address or prefix"`
}

type subnetSchema struct {
	poolSchema
	Gateway string `json:"gateway,omitempty" help:"The address of its gateway"`
}
