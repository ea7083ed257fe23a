package fleet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/parallel"
)

// plan settles every claim in the fleet, and writes the plans.
func (r *run) plan() error {
	r.checkPlansAreThere()
	r.takeOverPools()
	own := claims.Read(r.fleet.Root, claims.Kinds{Addresses: true, VLANs: true})
	r.book.Add(own.Requests)
	err := r.addFormerValues()
	if err != nil || r.Failed() {
		return err
	}
	r.oldEntries = change.EntriesOf(r.book.Plans()...)
	_, err = r.book.Settle(r.Context, r.repairs())
	if err != nil {
		return err
	}
	own.Answer(alloc.OnlyLooksUp)
	return nil
}

// addFormerValues tells the ledger what the earlier output holds, so that no value can leave use without being retired.
func (r *run) addFormerValues() error {
	placed, planned := map[string]*place.Placement{}, map[change.Name]bool{}
	for _, u := range r.units {
		if u.placed != nil {
			placed[u.placed.Dir()] = u.placed
		}
	}
	for _, plan := range r.book.Plans() {
		for _, name := range plan.Packages() {
			planned[change.Name{Cluster: plan.Cluster, Package: name}] = true
		}
	}
	dirs := slices.Sorted(maps.Keys(r.before.Packages))
	names := make([]change.Name, len(dirs))
	err := parallel.Each(len(dirs), func(i int) (err error) {
		before, p := r.before.Packages[dirs[i]], placed[dirs[i]]
		names[i] = change.NameOf(dirs[i])
		if p != nil {
			names[i].Cluster = p.Site
		} else {
			names[i].Cluster = cmp.Or(before.Cluster(), names[i].Cluster)
		}
		if p == nil || planned[names[i]] { // those with claims have been read, and add-ons have no values
			_, err = before.ReadValues()
		}
		return err
	})
	for i, dir := range dirs {
		if held := r.before.Packages[dir].Held; held != nil {
			for _, use := range held.Uses {
				r.book.AddFormer(use.HeldBy(names[i].Cluster, names[i].Package))
			}
		}
	}
	return err
}

// repairs returns the repairs less the renames that only concern packages without plan entries, such as add-ons.
func (r *run) repairs() ledger.Repairs {
	repairs := r.Settings.Repairs
	if len(repairs.Rename) == 0 {
		return repairs
	}
	generated, planned := map[string]bool{}, map[string]bool{}
	note := func(known map[string]bool, name change.Name) {
		known[name.Cluster], known[name.Package], known[name.String()] = true, true, true
	}
	for dir := range r.before.Packages {
		note(generated, change.NameOf(dir))
	}
	for _, plan := range r.book.Plans() {
		for _, name := range append(plan.Packages(), "") {
			note(planned, change.Name{Cluster: plan.Cluster, Package: name})
		}
	}
	repairs.Rename = slices.DeleteFunc(slices.Clone(repairs.Rename), func(rename ledger.Rename) bool {
		from, to := rename.Old(), rename.To
		return !planned[from] && !planned[to] && (generated[from] || generated[to])
	})
	return repairs
}

// checkPlansAreThere refuses to allocate anew for a site that has been generated and has lost its plan.
func (r *run) checkPlansAreThere() {
	planned := map[string]bool{}
	for _, p := range r.book.Plans() {
		planned[p.Cluster] = true
	}
	for _, rename := range r.Settings.Rename {
		if planned[rename.Old()] {
			planned[rename.To] = true
		}
	}
	for _, u := range r.units {
		if !u.hadValues || planned[u.placed.Site] || slices.Contains(r.Settings.Reallocate, u.placed.Site) {
			continue
		}
		site := u.placed.Site
		if was := u.before.Cluster(); planned[was] {
			r.Fail(u.before.From.Errorf("", "was generated for cluster %s, and its WorkloadCluster's spec.clusterName is now %s; "+
				"correct that, or run once with --rename=%s:%s", was, site, was, site))
		} else {
			r.Fail(u.before.From.Errorf("", "was generated for cluster %s, which has no plan; restore %s from git, or run once with --reallocate=%s",
				site, siteplan.File(site), site))
		}
		planned[site] = true
	}
}
