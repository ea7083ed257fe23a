package topology

import (
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// scopeKey records on a tracker the scope that it was made with, so that a run which forgets the setting can say so.
const scopeKey = "specialize.krm/scope"

// SyncTrackers gives the root an NFTopoTracker for each topology that has a function, and returns them. Their status stays.
func (l Layout) SyncTrackers(c *function.Context, root *krm.Package, topologies []*Topology) ([]*krm.Object, error) {
	for _, old := range nephio.NFTopoTracker.In(root) {
		if was := old.Annotation(scopeKey); was != "" && l.Scope == "" {
			c.Warn(old.Errorf("was made with scope=%s, and this run has no scope, so links and peers now cross regions; "+
				"if that is not meant, run again with scope=%s", was, was))
		}
	}
	var want []*krm.Object
	for _, t := range topologies {
		if len(t.NFs) == 0 {
			continue
		}
		tracker := krm.New(nephio.NFTopoTracker.Type(), t.Name).SetNamespace(t.Namespace).SetAnnotation(porch.TopologyKey, t.Name)
		tracker.Path = "tracker.yaml"
		tracker.Get("spec", "nfInstances").Set(krm.SeqOf(t.NFs, func(nf *NF) krm.Value {
			return krm.Map().With("id", krm.Str(nf.ID)).With("clusterName", krm.Str(nf.Cluster.Site)).With("nfType", krm.Str(nf.Type)).
				With("nfVendor", krm.OptStr(nf.Vendor)).With("nfVersion", krm.OptStr(nf.Version)).
				With("connectivities", krm.SeqOf(nf.Neighbours, func(id string) krm.Value { return krm.Map().With("neighborName", krm.Str(id)) }).OrAbsent())
		}))
		want = append(want, tracker)
	}
	trackers, err := root.Sync(krm.Generated{Want: want, Owns: func(o *krm.Object) bool {
		return nephio.NFTopoTracker.Is(o) && o.Annotation(porch.TopologyKey) != ""
	}})
	for _, tracker := range trackers {
		tracker.SetAnnotation(scopeKey, l.Scope)
	}
	return trackers, err
}
