// Package overview describes what a folder deploys and plans, as plain values. It is the model behind show, diff and explain.
package overview

import (
	"math/big"
	"net/netip"

	"github.com/specialize/specialize/internal/kinds/health"
)

// Overview is what a folder says about its sites, as plain values. Its JSON form is what `specialize show` prints.
type Overview struct {
	Name string `json:"name"`
	// Observed is true if the states come from dumps of the clusters, and not from the packages alone.
	Observed bool      `json:"observed"`
	Sites    []Site    `json:"sites"`
	Networks []Network `json:"networks"`
	Fabrics  []Fabric  `json:"fabrics"`
	// Warnings is what audit would refuse, and what the dumps hold that was not counted.
	Warnings []string `json:"warnings"`
}

// Site is a cluster. The one with no name has the packages that have no site yet.
type Site struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels,omitempty"`
	// NetBoxName is the site's name in NetBox, where that is another.
	NetBoxName string `json:"netBoxName,omitempty"`
	// MasterInterface is the nodes' interface that carries the site's VLANs.
	MasterInterface string `json:"masterInterface,omitempty"`
	// State is the worst of its functions', or empty if it has none.
	State       State        `json:"state,omitempty"`
	Functions   []Function   `json:"functions"`
	Allocations []Allocation `json:"allocations"`
	Numbers     []Number     `json:"numbers,omitempty"`
	// Attachments is how its pods reach their networks, and NodeInterfaces is what that needs on its nodes.
	Attachments    []Attachment    `json:"attachments,omitempty"`
	NodeInterfaces []NodeInterface `json:"nodeInterfaces,omitempty"`
}

// Function is one package on one site.
type Function struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	Vendor  string `json:"vendor,omitempty"`
	Version string `json:"version,omitempty"`
	// Blueprint and BlueprintVersion are what the fleet's inputs now make it from. The version is the revision that the
	// blueprint's folder is named after, or else that of its chart. [Take] leaves both empty.
	Blueprint        string `json:"blueprint,omitempty"`
	BlueprintVersion string `json:"blueprintVersion,omitempty"`
	// Path is its package's folder, or its variant's file.
	Path  string `json:"path,omitempty"`
	State State  `json:"state"`
	// Values is what the fleet's inputs now give its package context. [Take] leaves it empty.
	Values map[string]string `json:"values,omitempty"`
	// Reasons is why it is not ready.
	Reasons []string `json:"reasons,omitempty"`
	// Peers holds the ids of the functions that it is linked to, holds a copy of, or is copied by.
	Peers []string `json:"peers,omitempty"`
}

// State is how a function is doing.
type State string

// The states. NotReady is said of a package. Ready is said of one too, unless the clusters were observed.
const (
	NotReady    State = "not ready"
	Stalled           = State(health.Stalled)
	Missing           = State(health.Missing)
	Unknown           = State(health.Unknown)
	Outdated          = State(health.Outdated)
	Progressing       = State(health.Progressing)
	Ready             = State(health.Ready)
)

// States returns the states, the worst first.
func States() []State {
	return []State{NotReady, Stalled, Missing, Unknown, Outdated, Progressing, Ready}
}

// Allocation is one address, block or VLAN of a site, with all that a switch needs to know of it.
type Allocation struct {
	Kind    Kind   `json:"kind"`
	Network string `json:"network,omitempty"`
	// VLAN is 0 for untagged traffic. LastVLAN is set for a run of ids.
	VLAN     int `json:"vlan,omitempty"`
	LastVLAN int `json:"lastVLAN,omitempty"`
	// Subnet is the site's block that the value lies in, if it is known.
	Subnet  netip.Prefix `json:"subnet,omitzero"`
	Gateway netip.Addr   `json:"gateway,omitzero"`
	// Address has its subnet's length. For a pool, a loopback or a run of reserved addresses it is that prefix.
	Address netip.Prefix `json:"address,omitzero"`
	// NextHop is the address of a pool's function in the pool's network, which the pool is routed to.
	NextHop   netip.Addr `json:"nextHop,omitzero"`
	Function  string     `json:"function,omitempty"`
	Interface string     `json:"interface,omitempty"`
	Use       Use        `json:"use"`
	// Description is that of its entry in the plan.
	Description string `json:"description,omitempty"`
}

// Kind is what an allocation is.
type Kind string

// The kinds. A subnet or a VLAN is listed by itself only where no address shows it.
const (
	AddressKind   Kind = "address"
	SubnetKind    Kind = "subnet"
	PoolKind      Kind = "pool"
	LoopbackKind  Kind = "loopback"
	AggregateKind Kind = "aggregate"
	VLANKind      Kind = "vlan"
)

// Use says whether an allocation is needed.
type Use string

// The uses. Unplanned is a package's value that its cluster's plan does not have.
const (
	Active    Use = "active"
	Reserved  Use = "reserved"
	Retired   Use = "retired"
	Unplanned Use = "unplanned"
)

// Network is a routing table.
type Network struct {
	Name string `json:"name"`
	// Sites is the number of sites that have something in it.
	Sites int `json:"sites"`
	// Spaces is empty if the folder does not have the Network.
	Spaces []Space `json:"spaces"`
}

// Space is a group of a network's prefixes with one role, such as subnets or pools, and says how full they are.
type Space struct {
	Kind     Kind           `json:"kind"`
	Name     string         `json:"name,omitempty"`
	Prefixes []netip.Prefix `json:"prefixes"`
	// Length is that of the blocks which are counted. Retired is among Used.
	Length  int      `json:"length"`
	Total   *big.Int `json:"total"`
	Used    *big.Int `json:"used"`
	Retired *big.Int `json:"retired"`
	Free    *big.Int `json:"free"`
}

// Fabric holds the HyperNodes of one site, or of one package that has no site.
type Fabric struct {
	Name  string      `json:"name"`
	Roots []HyperNode `json:"roots"`
}

// HyperNode is one with everything below it.
type HyperNode struct {
	Name     string `json:"name"`
	Tier     int    `json:"tier"`
	TierName string `json:"tierName,omitempty"`
	// Nodes is its members by name, and Selectors describes those by pattern or by labels.
	Nodes     []string    `json:"nodes,omitempty"`
	Selectors []string    `json:"selectors,omitempty"`
	Children  []HyperNode `json:"children,omitempty"`
	// Switches has all the switches that it stands for, such as a leaf of each rail, if a capture names several.
	Switches []string `json:"switches,omitempty"`
	// NodeCount is the number of Nodes here and below.
	NodeCount int `json:"nodeCount"`
	// Fault is set in place of all but Name for a member that does not exist, or is in the tree already.
	Fault string `json:"fault,omitempty"`
}
