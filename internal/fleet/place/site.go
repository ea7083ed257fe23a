package place

import (
	"slices"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/topology"
)

// ValuesOf returns the values that hold for every package on a cluster.
func (f *Fleet) ValuesOf(cluster *topology.Cluster) (*override.Values, error) {
	overrides := override.NewIndex(f.Overrides).For(cluster.Name, cluster.Labels)
	return override.Merge(override.Inputs{
		Cluster: cluster.Site, Labels: cluster.Labels, ClusterAnnotations: cluster.Annotations,
		Overrides:   slices.DeleteFunc(overrides, func(o *override.Override) bool { return o.Packages != nil }),
		Annotations: override.Layer{Source: cluster.From.String(), Data: cluster.Settings},
	})
}
