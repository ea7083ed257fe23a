package fleet

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// placeNodeNetworks finds the clusters that get the package node-network. One that has never run anything gets none.
func (r *run) placeNodeNetworks(placements []*place.Placement) {
	inUse, taken := map[string]bool{}, map[string]*place.Placement{}
	for _, p := range placements {
		inUse[p.Site] = true
		if p.Package == nodelinks.Name {
			taken[p.Cluster] = p
		}
	}
	for _, p := range r.book.Plans() {
		inUse[p.Cluster] = true
	}
	kept := map[string]*krm.Object{}
	for _, pkg := range state.Subtree(r.before.HandKept...) {
		kept[pkg.Dir] = pkg.Kptfile
		inUse[workloadcluster.SiteOf(pkg)] = true
	}
	for _, n := range r.fleet.NodeNetworks(r.Context) {
		if r.forPorch() {
			r.Fail(n.From.Errorf("", "has the site setting %s.output: nmstate, and output=variants cannot carry a package that has no blueprint; "+
				"use output=packages, or set it to external and make the interfaces that `specialize show` lists", nodelinks.Name))
			return
		}
		if other := taken[n.Cluster]; other != nil {
			r.Fail(other.From.Errorf("", "puts a package %s into cluster %s, whose site setting %[1]s.output generates one; rename it", nodelinks.Name, n.Cluster))
		}
		if o := cmp.Or(r.before.Strays[n.Dir()], kept[n.Dir()]); o != nil {
			r.Fail(o.Errorf("lies where %s must be generated; move it away", n.Dir()))
		}
		if inUse[n.Site] || r.before.Packages[n.Dir()] != nil {
			r.nodeNetworks = append(r.nodeNetworks, n)
		}
	}
}

// renderNodeNetworks makes those packages from what the clusters' other packages have turned out to need.
func (r *run) renderNodeNetworks() error {
	if len(r.nodeNetworks) == 0 {
		return nil
	}
	uses, plans := map[string][]nodelinks.Use{}, map[string]*ledger.Plan{}
	for _, u := range r.units {
		for _, p := range u.surveyed {
			uses[p.Cluster] = append(uses[p.Cluster], p.Attachments...)
		}
	}
	for _, p := range r.book.Plans() {
		plans[p.Cluster] = p
	}
	units := make([]*unit, len(r.nodeNetworks))
	err := parallel.Each(len(units), func(i int) error {
		n := r.nodeNetworks[i]
		units[i] = &unit{placed: n.Placement, before: r.before.Packages[n.Dir()]}
		links, err := r.earlierLinks(n)
		if err != nil {
			return err
		}
		links = nodelinks.Since(links, nodelinks.Needed(uses[n.Site]))
		if plan := plans[n.Site]; plan != nil {
			links = nodelinks.WithRetired(links, n.Master, plan)
		}
		return r.putPolicy(units[i], nodelinks.Policy(n.Site, links, n.NodeSelector))
	})
	r.units = append(r.units, units...)
	slices.SortStableFunc(r.units, compareUnits)
	return err
}

// compareUnits puts the hand-kept units first, and the others in the order of their clusters and packages.
func compareUnits(a, b *unit) int {
	key := func(u *unit) []string {
		if u.placed == nil {
			return nil
		}
		return []string{u.placed.Cluster, u.placed.Package}
	}
	return slices.Compare(key(a), key(b))
}

// earlierLinks returns the links that the cluster's nodes were last given, also under its former name.
func (r *run) earlierLinks(n place.NodeNetwork) ([]nodelinks.Link, error) {
	before := r.before.Of(n.Cluster, n.Package)
	if before == nil {
		return nil, nil
	}
	policies, err := before.Of(nodelinks.PolicyType())
	var links []nodelinks.Link
	for _, o := range policies {
		if nodelinks.IsPolicy(o) {
			links = append(links, nodelinks.LinksOf(o)...)
		}
	}
	if r.Settings.Reclaim.CoversCluster(n.Cluster) {
		links = nodelinks.Present(links)
	}
	return links, err
}

// putPolicy makes a unit's output from a policy, which is nil if the nodes need nothing.
func (r *run) putPolicy(u *unit, policy *krm.Object) (err error) {
	kptfile := krm.New(krm.Kptfile(), nodelinks.Name)
	kptfile.Path = path.Join(u.placed.Dir(), "Kptfile")
	list := krm.NewList(u.placed.Dir(), kptfile)
	if policy != nil {
		policy.Path = path.Join(u.placed.Dir(), "policy.yaml")
		list.Add(policy)
	}
	prepared, results := r.output.Prepare(output.Rendered{Placement: u.placed, List: list, Top: list.Packages()[0]})
	if results.Failed() {
		return errors.New(results.String())
	}
	u.entry, err = prepared.Put(u.placed, u.before)
	return err
}

// checkOverridesNetworks catches a mistyped network in an Override, which would leave its sites attached as before.
func (r *run) checkOverridesNetworks() error {
	var errs []error
	known := r.book.Networks.All()
	for _, o := range r.fleet.Overrides {
		for _, name := range o.Networks {
			if known[name] == nil {
				errs = append(errs, o.From.Errorf("spec.networks", "has %q, and the fleet has no such network (it has %s); correct the name, or take it out",
					name, diag.List(slices.Collect(maps.Keys(known)))))
			}
		}
	}
	return errors.Join(errs...)
}
