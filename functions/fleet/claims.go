package fleet

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// gatherClaims is the first pass: it learns what each package asks for.
func (r *run) gatherClaims() error {
	r.progress.total = 2 * len(r.units)
	var sites []*peers.Site
	r.wanted = map[string][]krm.Type{}
	r.pass(r.units, r.readClaims, func(u *unit) {
		for _, p := range u.parts {
			r.book.Networks.Add(p.networks)
			r.book.Add(p.Requests)
			p.networks, sites = networks.Copies{}, append(sites, p.site)
			for _, need := range p.needs {
				for _, t := range need.Types {
					if !slices.Contains(r.wanted[need.Package], t) {
						r.wanted[need.Package] = append(r.wanted[need.Package], t)
					}
				}
			}
		}
	})
	r.index = peers.NewIndex(sites, r.links, r.Settings.peerSettings)
	return nil
}

func (r *run) readClaims(u *unit) (err error) {
	list := r.open(u)
	plan, results := r.begin(u, list)
	for _, name := range []string{"interface", "dnn"} {
		if f, _ := r.runner.Function(name); !results.Failed() {
			results = f.Run(list, function.Input{})
		}
	}
	if u.keepIfFailed(results) {
		return nil
	}
	for _, pkg := range list.Packages() {
		p := &part{
			Requests: claims.Read(pkg, claims.Half{Addresses: true, VLANs: true}).Requests,
			dir:      pkg.Dir, site: peers.SiteOf(pkg, r.labels), networks: networks.Read(pkg),
		}
		p.site.Provides += "," + u.provides[pkg.Dir]
		if p.site.Cluster == "" && u.variant != nil {
			p.site.Cluster, p.site.Labels = u.site, r.labels[u.site]
		}
		for _, o := range nephioapi.Dependency.In(pkg) {
			p.needs = append(p.needs, peers.ReadNeed(o))
		}
		if u.earlier != nil && pkg.Parent == nil {
			u.hadValues, err = u.earlier.hint(pkg, p.Requests)
		}
		u.parts = append(u.parts, p)
	}
	if u.variant != nil && r.forPorch() {
		err = errors.Join(err, r.checkAdopted(u, list, plan))
	}
	return errors.Join(err, list.Err())
}

// allocate settles every claim in the fleet, and writes the plans.
func (r *run) allocate() error {
	planned := map[string]bool{}
	for _, p := range r.book.Plans() {
		planned[p.Cluster] = true
	}
	for from, to := range r.Settings.Renames {
		if planned[from] {
			planned[to] = true
		}
	}
	asks := func(p *part) bool { return len(p.Clusters()) > 0 }
	for _, u := range r.units {
		if u.earlier == nil || !u.hadValues || planned[u.site] || slices.Contains(r.Settings.Reallocate, u.site) || !slices.ContainsFunc(u.parts, asks) {
			continue
		}
		if was := u.earlier.cluster(); planned[was] {
			r.Fail(u.earlier.from.Errorf("", "was generated for cluster %s, and its WorkloadCluster's spec.clusterName is now %s; "+
				"correct that, or run once with rename=%s:%s", was, u.site, was, u.site))
		} else {
			r.Fail(u.earlier.from.Errorf("", "was generated for cluster %s, which has no plan; restore %s from git, or run once with reallocate=%s",
				u.site, siteplan.File(u.site), u.site))
		}
		planned[u.site] = true
	}
	r.own = claims.Read(r.root, claims.Half{Addresses: true, VLANs: true})
	if r.book.Add(r.own.Requests); r.Failed() {
		return nil
	}
	outcome, err := r.book.Settle(r.Context, r.Settings.Repairs)
	if err != nil {
		return err
	}
	r.summary.allocated, r.summary.retired = outcome.Added, outcome.Retired
	r.own.Answer(planner.OnlyLooksUp)
	return nil
}
