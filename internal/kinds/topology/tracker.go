package topology

import (
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// scopeKey records the scope that the output was made with: on each tracker or, if there is none, on the root's Kptfile.
const scopeKey = "specialize.krm/scope"

// EarlierScope returns the scope of the last run.
func EarlierScope(root *krm.Package) string {
	for _, o := range root.Of(nephio.NFTopoTracker.Type(), krm.Kptfile()) {
		if scope := o.Annotation(scopeKey); scope != "" {
			return scope
		}
	}
	return ""
}

// SyncTrackers gives the root an NFTopoTracker for each topology that has a function, and returns them. Their status stays.
func (l Layout) SyncTrackers(root *krm.Package, topologies []*Topology) ([]*krm.Object, error) {
	var want []*krm.Object
	for _, t := range topologies {
		if len(t.NFs) == 0 {
			continue
		}
		tracker := krm.New(nephio.NFTopoTracker.Type(), t.Name).SetNamespace(t.Namespace).SetAnnotation(porch.TopologyKey, t.Name)
		tracker.Path = layout.Tracker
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
	if root.Kptfile != nil && (len(trackers) == 0 || root.Kptfile.Annotation(scopeKey) != "") {
		root.Kptfile.SetAnnotation(scopeKey, l.Scope)
	}
	return trackers, err
}
