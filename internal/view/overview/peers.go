package overview

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// heldPeers returns, for each function, the ids of those that it holds a copy of or that hold a copy of it. A tracker
// knows only the links within one topology, and nothing of variants. A copy is known by an address that it has.
// An App's package lists its peers.
func (s *surveyor) heldPeers() map[*topology.Function][]string {
	type address struct {
		network string
		prefix  netip.Prefix
	}
	owners := map[address]*topology.Function{}
	for i, f := range s.Functions {
		for _, use := range s.values[i].Uses {
			owners[address{use.Network, use.Value().Prefix}] = f
		}
	}
	held := make([][]*topology.Function, len(s.Functions))
	_ = parallel.Each(len(held), func(i int) error { // what cannot be read is a fault of its object
		for _, copied := range copiesIn(s.Functions[i]) {
			for _, in := range nf.ReadDeployment(copied).Interfaces {
				for _, a := range in.Addresses {
					held[i] = append(held[i], owners[address{in.Network, a.Prefix}])
				}
			}
		}
		return nil
	})
	byLabel := map[string]*topology.Function{}
	for _, f := range s.Functions {
		byLabel[f.Cluster+"/"+f.Name] = f
	}
	for i, f := range s.Functions {
		if f.Package != nil && layout.IsGenerated(f.Package) {
			for label := range strings.SplitSeq(f.Package.Kptfile.Annotation(layout.PeersKey), ",") {
				held[i] = append(held[i], byLabel[label])
			}
		}
	}
	peers := map[*topology.Function][]string{}
	for i, f := range s.Functions {
		for _, other := range slices.Compact(held[i]) {
			if other != nil && other != f {
				peers[f] = append(peers[f], other.ID)
				peers[other] = append(peers[other], f.ID)
			}
		}
	}
	return peers
}

// copiesIn returns the copies of other functions' NFDeployments that a function's package or slice holds.
func copiesIn(f *topology.Function) []krm.Field {
	var copies []krm.Field
	if f.Package != nil {
		for _, o := range nephio.Config.In(f.Package) {
			copies = append(copies, o.Get("spec", "config"))
		}
	} else if f.Slice != nil {
		for _, objects := range f.Slice.Get("spec", "peers").Entries() {
			copies = append(copies, objects.Items()...)
		}
	}
	return slices.DeleteFunc(copies, func(copied krm.Field) bool {
		return !copied.IsMap() || copied.Get("kind").Text() != nephio.NFDeployment.Type().Kind
	})
}
