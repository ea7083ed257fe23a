package networks

import (
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/lib/krm"
)

// RailKey marks all that the function rails writes, with the routing table of the rail's block.
const RailKey = "specialize.krm/rail-of"

// IsRailClaim reports whether an object is the claim of a rail.
func IsRailClaim(o *krm.Object) bool { return o.Annotation(RailKey) != "" && nephio.IPClaim.Is(o) }

// RailPoolType returns the type of nv-ipam's pools.
func RailPoolType() krm.Type {
	return krm.Type{APIVersion: "nv-ipam.nvidia.com/v1alpha1", Kind: "IPPool"}
}

// RailBlock holds the addresses of one rail, as a package deploys them.
type RailBlock struct {
	Pool    *krm.Object
	Network string
	Prefix  netip.Prefix
}

// RailBlocks returns the blocks of those pools that the function rails wrote.
func RailBlocks(pools []*krm.Object) []RailBlock {
	var blocks []RailBlock
	for _, o := range pools {
		if network := o.Annotation(RailKey); network != "" {
			prefix := parse.Field(o.Get("spec", "subnet"), parse.Prefix)
			blocks = append(blocks, RailBlock{Pool: o, Network: network, Prefix: prefix})
		}
	}
	return slices.DeleteFunc(blocks, func(b RailBlock) bool { return !b.Prefix.IsValid() })
}
