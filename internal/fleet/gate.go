package fleet

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/gate"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// checkObjects refuses what a cluster's API server would.
func (r *run) checkObjects() error {
	var sites [][]gate.Deployed
	entries := r.entries()
	for i, e := range entries {
		if i == 0 || entries[i-1].Cluster != e.Cluster {
			sites = append(sites, nil)
		}
		deployed := gate.Deployed{Dir: e.Dir(), Version: e.Context["kube-version.target"], Objects: e.Deploys()}
		if cluster := r.fleet.Cluster(e.Cluster); cluster != nil {
			deployed.Version = cmp.Or(deployed.Version, cluster.Settings["kube-version.target"])
		}
		sites[len(sites)-1] = append(sites[len(sites)-1], deployed)
	}
	results := make([]krm.Results, len(sites))
	err := parallel.Each(len(sites), func(i int) error {
		results[i] = gate.CheckSite(&r.api, sites[i])
		return nil
	})
	r.Report(slices.Concat(results...))
	return err
}

// gate compares the folder with the result, and lets through only the changes that the settings allow.
func (r *run) gate() error {
	old, now, err := r.snapshots()
	if err != nil {
		return err
	}
	r.changes, err = change.Compare(old, now, change.Renames{Packages: r.Settings.Rename, Networks: r.Settings.RenameNetwork}, &r.api)
	r.addRemovedFromPlans(old)
	r.Report(gate.Gate{
		Old: old, New: now, Prune: r.Settings.Prune, Recreate: r.Settings.Recreate, Scope: r.Settings.Scope,
		Output: r.Settings.Output, OutputIsGiven: r.IsGiven("output"), IsPreview: r.Host.Preview,
	}.Judge(r.changes))
	return err
}

// addRemovedFromPlans is for the clusters whose output somebody has deleted. Their plans still say which functions ran.
func (r *run) addRemovedFromPlans(old *change.Snapshot) {
	hasOutput, _ := old.Names()
	runs := map[change.Name]bool{}
	for _, u := range r.units {
		for _, d := range u.surveyed {
			runs[change.Name{Cluster: d.Cluster, Package: d.Name}] = true
		}
		if u.placed != nil {
			runs[change.Name{Cluster: u.placed.Site, Package: u.placed.Package}] = true
			hasOutput[u.placed.Site] = hasOutput[u.placed.Site] || u.before != nil
		}
	}
	for _, c := range r.changes.Of(change.Retired) {
		isRoots := c.Name.Package == "" || c.Name.Package == r.fleet.Root.Name()
		if !hasOutput[c.Name.Cluster] && !runs[c.Name] && !isRoots && old.Packages[c.Name] == nil {
			old.Add(&change.Package{Name: c.Name, From: diag.Origin{File: path.Join(layout.Sites, c.Name.String())}})
			r.changes = append(r.changes, change.Change{Sort: change.Removed, Name: c.Name})
		}
	}
}

// snapshots describes the generated packages and the plans as the run found them, and as it would leave them.
func (r *run) snapshots() (old, now *change.Snapshot, err error) {
	old, now = change.NewSnapshot(), change.NewSnapshot()
	old.Entries, now.Entries = r.oldEntries, change.EntriesOf(r.book.Plans()...)
	now.Tool = r.delivery.GitOps
	entries := map[string][]*output.Entry{}
	for _, u := range r.units {
		if u.entry == nil {
			continue
		}
		entries[u.placed.Cluster] = append(entries[u.placed.Cluster], u.entry)
		if u.entry.Written || u.before != nil {
			now.Add(r.describe(u))
		}
	}
	now.Site = func(cluster, kind string) []*krm.Object { return objectsOfKind(entries[cluster], kind) }

	dirs := slices.Sorted(maps.Keys(r.before.Packages))
	described := make([]*change.Package, len(dirs))
	err = parallel.Each(len(dirs), func(i int) (err error) {
		before := r.before.Packages[dirs[i]]
		p := &change.Package{Name: change.NameOf(dirs[i]), From: before.From, HasFiles: before.HasFiles(), HasVariant: before.Variant != nil}
		p.Numbers, described[i] = before.Numbers, p
		if before.Held != nil {
			p.Uses = before.Held.Uses
		}
		after := now.Packages[p.Name]
		if r.forPorch() || after != nil && !after.Changed {
			return nil
		}
		p.Objects, err = before.Deployed(&r.documents)
		if after != nil {
			p.Objects, after.Objects = state.Differing(p.Objects, after.Objects)
		}
		return err
	})
	for _, p := range slices.DeleteFunc(described, func(p *change.Package) bool { return p == nil }) {
		old.Add(p)
	}
	return old, now, err
}

func objectsOfKind(entries []*output.Entry, kind string) []*krm.Object {
	if kind == layout.NamespaceType().Kind {
		return output.Namespaces(entries)
	}
	var objects []*krm.Object
	for _, e := range entries {
		for _, o := range e.Deploys() {
			if o.Type().Kind == kind {
				objects = append(objects, o.Object)
			}
		}
	}
	return objects
}

func (r *run) describe(u *unit) *change.Package {
	p := &change.Package{
		Name: change.Name{Cluster: u.placed.Cluster, Package: u.placed.Package}, From: u.placed.From,
		HasFiles: !r.forPorch(), HasVariant: r.forPorch(), Changed: u.entry.Changed, Numbers: u.placed.Numbers(),
	}
	if !r.forPorch() && len(r.before.Packages) > 0 && (p.Changed || u.before == nil) {
		p.Objects = u.entry.Deploys()
	}
	for _, surveyed := range u.surveyed {
		p.Uses = append(p.Uses, surveyed.Uses...)
	}
	p.LostPeers = r.lostPeers(u.placed)
	if len(p.LostPeers) > 0 {
		cluster := r.fleet.Cluster(u.placed.Cluster)
		p.Cluster, p.Region = cluster.From, cluster.Labels[r.Settings.Scope]
	}
	return p
}

// lostPeers returns the former neighbours of a function that the run leaves with none.
func (r *run) lostPeers(p *place.Placement) []string {
	id := topology.ID(p.Package, p.Site)
	if !r.links.Has(id) || len(r.links.Neighbours(id)) > 0 {
		return nil
	}
	// Links end at the edge of a topology, so a former neighbour in another one was not lost through a label or a network.
	return slices.DeleteFunc(slices.Clone(r.oldLinks.Neighbours(id)), func(other string) bool {
		return r.links.Topology(other) != r.links.Topology(id)
	})
}
