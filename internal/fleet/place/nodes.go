package place

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/function"
)

// NodeNetwork is the package that gives a cluster's nodes their interfaces. It has no blueprint, since it follows from
// the cluster's other packages.
type NodeNetwork struct {
	*Placement
	// Master is the cluster's masterInterface.
	Master       string
	NodeSelector map[string]string
}

// NodeNetworks returns one for each cluster whose site setting node-network.output is nmstate.
func (f *Fleet) NodeNetworks(c *function.Context) []NodeNetwork {
	isSetting := func(key string) bool { return strings.HasPrefix(key, nodelinks.Name+".") }
	var siteWide []*override.Override
	for _, o := range f.Overrides {
		if o.Packages == nil {
			siteWide = append(siteWide, o)
		} else if slices.ContainsFunc(o.Keys(), isSetting) {
			c.Fail(o.From.Errorf("spec.packages", "is given with a setting of %s, which holds for a whole cluster; "+
				"move the setting to an Override without packages", nodelinks.Name))
		}
	}
	var found []NodeNetwork
	var errs sharedErrors
	index := override.NewIndex(siteWide)
	for _, cluster := range f.Clusters {
		v := &porch.Variant{Cluster: cluster.Name, Package: nodelinks.Name, From: cluster.From}
		p := &Placement{Variant: v, Written: v, Site: cluster.Site, Overrides: index.For(cluster.Name, cluster.Labels)}
		settings, err := p.nodeSettings(cluster)
		selector, faulty := settings.Selector()
		errs.add(p, errors.Join(err, faulty))
		if settings.Output == nodelinks.NMState {
			found = append(found, NodeNetwork{Placement: p, Master: cluster.Master, NodeSelector: selector})
		}
	}
	errs.report(c)
	return found
}

func (p *Placement) nodeSettings(cluster *topology.Cluster) (settings nodelinks.Settings, err error) {
	p.Values, err = override.Merge(override.Inputs{
		Package: p.Package, Cluster: p.Site, Labels: cluster.Labels, ClusterAnnotations: cluster.Annotations, Overrides: p.Overrides,
		Annotations: override.Layer{Source: cluster.From.String(), Data: cluster.Settings},
	})
	errs := []error{err}
	for _, v := range p.Values.All() {
		key, ours := strings.CutPrefix(v.Key, nodelinks.Name+".")
		if !ours {
			continue
		}
		text, err := p.Values.Text(v)
		errs = append(errs, err)
		if err := settings.Set(key, text); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", v.Source, err))
		}
	}
	return settings, errors.Join(errs...)
}
