package host

import "github.com/specialize/specialize/functions/internal/snapshot"

// The parts of a snapshot. Their JSON form is what `specialize show` prints, which docs/show.md describes.
type (
	// Overview is what a folder says about its sites.
	Overview = snapshot.Overview
	// Site is a cluster.
	Site = snapshot.Site
	// Function is one package on one site.
	Function = snapshot.Function
	// State is how a package is doing.
	State = snapshot.State
	// Allocation is one address, block or VLAN of a site.
	Allocation = snapshot.Allocation
	// Number is a site's number from a NumberPool.
	Number = snapshot.Number
	// Kind is what an allocation is.
	Kind = snapshot.Kind
	// Use says whether an allocation is needed.
	Use = snapshot.Use
	// Network is a routing table.
	Network = snapshot.Network
	// Space is a group of prefixes with one role, such as subnets or pools.
	Space = snapshot.Space
	// Fabric holds the HyperNodes of one site.
	Fabric = snapshot.Fabric
	// HyperNode is a HyperNode with everything below it.
	HyperNode = snapshot.HyperNode
)

// The states of a package.
const (
	NotReady    = snapshot.NotReady
	Stalled     = snapshot.Stalled
	Missing     = snapshot.Missing
	Unknown     = snapshot.Unknown
	Outdated    = snapshot.Outdated
	Progressing = snapshot.Progressing
	Ready       = snapshot.Ready
)

// The kinds of allocation.
const (
	AddressKind   = snapshot.AddressKind
	SubnetKind    = snapshot.SubnetKind
	PoolKind      = snapshot.PoolKind
	LoopbackKind  = snapshot.LoopbackKind
	AggregateKind = snapshot.AggregateKind
	VLANKind      = snapshot.VLANKind
)

// The uses of an allocation.
const (
	Active    = snapshot.Active
	Reserved  = snapshot.Reserved
	Retired   = snapshot.Retired
	Unplanned = snapshot.Unplanned
)

// States returns the states, the worst first.
func States() []State { return snapshot.States() }
