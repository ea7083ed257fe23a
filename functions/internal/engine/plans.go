package engine

import (
	"slices"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/siteplan"
)

// plan settles every claim in the fleet, and writes the plans.
func (r *run) plan() error {
	r.checkPlansAreThere()
	own := claims.Read(r.fleet.Root, claims.Half{Addresses: true, VLANs: true})
	r.book.Add(own.Requests)
	if r.Failed() {
		return nil
	}
	outcome, err := r.book.Settle(r.Context, r.Settings.Repairs)
	if err != nil {
		return err
	}
	r.summary.allocated, r.summary.retired = outcome.Added, outcome.Retired
	own.Answer(planner.OnlyLooksUp)
	return nil
}

// checkPlansAreThere refuses to allocate anew for a site that has been generated and has lost its plan.
func (r *run) checkPlansAreThere() {
	planned := map[string]bool{}
	for _, p := range r.book.Plans() {
		planned[p.Cluster] = true
	}
	for from, to := range r.Settings.Renames {
		if planned[from] {
			planned[to] = true
		}
	}
	for _, u := range r.units {
		if !u.hadValues || planned[u.placed.Site] || slices.Contains(r.Settings.Reallocate, u.placed.Site) {
			continue
		}
		site := u.placed.Site
		if was := u.before.Cluster(); planned[was] {
			r.Fail(u.before.From.Errorf("", "was generated for cluster %s, and its WorkloadCluster's spec.clusterName is now %s; "+
				"correct that, or run once with rename=%s:%s", was, site, was, site))
		} else {
			r.Fail(u.before.From.Errorf("", "was generated for cluster %s, which has no plan; restore %s from git, or run once with reallocate=%s",
				site, siteplan.File(site), site))
		}
		planned[site] = true
	}
}
