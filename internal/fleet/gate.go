package fleet

import (
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// gate compares the folder with the result, and lets through only the changes that the settings allow.
func (r *run) gate() error {
	old, now, err := r.snapshots()
	if err != nil {
		return err
	}
	r.changes = change.Compare(old, now, change.Renames{Packages: r.Settings.Rename, Networks: r.Settings.RenameNetwork})
	gate := change.Gate{Old: old, New: now, Prune: r.Settings.Prune, Output: r.Settings.Output, OutputIsGiven: r.IsGiven("output"), Scope: r.Settings.Scope}
	r.Report(gate.Judge(r.changes))
	return nil
}

// snapshots describes the generated packages as the run found them, and as it would leave them.
func (r *run) snapshots() (old, now *change.Snapshot, err error) {
	old, now = change.NewSnapshot(), change.NewSnapshot()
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
	now.Deploys = func(cluster string, match func(krm.ID) bool) bool {
		return slices.ContainsFunc(entries[cluster], func(e *output.Entry) bool {
			return slices.ContainsFunc(e.Deploys(), func(o diag.Origin) bool { return match(o.ID) })
		})
	}

	dirs := slices.Sorted(maps.Keys(r.before.Packages))
	described := make([]*change.Package, len(dirs))
	var pool state.DocumentPool
	err = parallel.Each(len(dirs), func(i int) (err error) {
		before := r.before.Packages[dirs[i]]
		p := &change.Package{Name: change.NameOf(dirs[i]), From: before.From, HasFiles: before.HasFiles(), HasVariant: before.Variant != nil}
		p.Numbers = before.Numbers
		if before.Held != nil {
			p.Uses = before.Held.Uses
		}
		if after := now.Packages[p.Name]; !r.forPorch() && (after == nil || after.Changed) {
			p.Definitions, err = before.Definitions(&pool)
		}
		described[i] = p
		return err
	})
	for _, p := range described {
		old.Add(p)
	}
	return old, now, err
}

func (r *run) describe(u *unit) *change.Package {
	p := &change.Package{
		Name: change.Name{Cluster: u.placed.Cluster, Package: u.placed.Package}, From: u.placed.From,
		HasFiles: !r.forPorch(), HasVariant: r.forPorch(), Changed: u.entry.Changed, Numbers: u.placed.Numbers(),
	}
	for _, surveyed := range u.surveyed {
		p.Uses = append(p.Uses, surveyed.Uses...)
	}
	// Links end at the edge of a topology, so a former neighbour in another one was not lost through a label or a network.
	id := topology.ID(u.placed.Package, u.placed.Site)
	if r.links.Has(id) && len(r.links.Neighbours(id)) == 0 {
		p.LostPeers = slices.DeleteFunc(slices.Clone(r.oldLinks.Neighbours(id)), func(other string) bool {
			return r.links.Topology(other) != r.links.Topology(id)
		})
		cluster := r.fleet.Cluster(u.placed.Cluster)
		p.Cluster, p.Region = cluster.From, cluster.Labels[r.Settings.Scope]
	}
	return p
}
