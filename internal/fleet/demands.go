package fleet

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// readDemands is the first pass. It learns what each package asks for.
func (r *run) readDemands() error {
	r.progress.total = 2 * len(r.units)
	r.keys = render.NewKeys(r.runner)
	r.findModels()
	r.pass(where(r.units, func(u *unit) bool { return u.model == nil }), r.readDemand)
	r.pass(where(r.units, func(u *unit) bool { return u.model != nil }), r.copyDemand)
	if r.Failed() {
		return nil
	}
	var sites []*peers.Site
	functions := map[*porch.Variant]*topology.NF{}
	for _, t := range r.fleet.Topologies {
		for _, nf := range t.NFs {
			functions[nf.Variant] = nf
		}
	}
	r.wanted = map[string][]krm.Type{}
	for _, u := range r.units {
		for _, d := range u.demands {
			r.book.Networks.Add(d.Networks)
			r.book.Add(d.Requests)
			if u.placed != nil && d.Dir == u.placed.Dir() && functions[u.placed.Written] != nil {
				r.Fail(functions[u.placed.Written].CheckLinks(d.Interfaces))
			}
			d.Networks, d.Interfaces = networks.Copies{}, nil
			if u.placed != nil {
				d.Site.Blueprint = u.placed.Upstream.Package
			}
			sites = append(sites, d.Site)
			r.noteWanted(d.Needs)
		}
	}
	r.index = peers.NewIndex(sites, r.links, r.Settings.peerSettings)
	return nil
}

// findModels lets the first of the placements with equal inputs do the work for the others.
func (r *run) findModels() {
	keys, models := r.keys, map[render.Key]*unit{}
	for _, u := range r.units {
		u.model, u.copies = nil, nil
		if u.placed == nil || slices.ContainsFunc(u.demands, func(d *render.Demand) bool { return !d.IsEmpty() }) {
			continue
		}
		u.isPlain = keys.IsPlain(u.placed) && !r.forPorch() // that output checks each package in this pass
		key, shareable := keys.Of(u.placed)
		if !shareable {
			continue
		}
		u.model = models[key]
		if u.model == nil {
			models[key] = u
		} else {
			u.model.copies = append(u.model.copies, u)
		}
	}
}

func (r *run) noteWanted(needs []peers.Need) {
	for _, need := range needs {
		for _, t := range need.Types {
			if !slices.Contains(r.wanted[need.Package], t) {
				r.wanted[need.Package] = append(r.wanted[need.Package], t)
			}
		}
	}
}

func (r *run) readDemand(u *unit) (err error) {
	if u.isPlain {
		provides := cmp.Or(u.placed.Provides, u.placed.Blueprint.Kptfile.Annotation(layout.ProvidesKey))
		u.demands = append(u.demands, r.emptyDemand(u, u.placed.Dir(), u.placed.Package, provides))
		return nil
	}
	list := r.open(u)
	plan, results := r.renderer.Begin(list, u.placed, u.before)
	if u.keepIfFailed(results) {
		return nil
	}
	results = plan.Claim(func(pkg *krm.Package) {
		d := render.ReadDemand(pkg, r.labels)
		if u.placed != nil && u.placed.Requests != nil {
			u.placed.Requests.Own(d.Requests)
		}
		d.Site.Provides += "," + u.provides[pkg.Dir]
		if d.Site.Cluster == "" && u.placed != nil {
			d.Site.Cluster, d.Site.Labels = u.placed.Site, r.labels[u.placed.Site]
		}
		if u.before != nil && pkg.Parent == nil && d.HasClaims() {
			u.hadValues, err = d.Hint(pkg, u.before)
		}
		u.demands = append(u.demands, d)
	})
	if u.keepIfFailed(results) {
		return nil
	}
	if u.placed != nil {
		err = errors.Join(err, r.output.Check(u.placed, list, plan, u.demands))
	}
	return errors.Join(err, list.Err())
}

// copyDemand takes over what the model has found. If a step has given that a claim, each site needs a render of its own.
func (r *run) copyDemand(u *unit) error {
	if u.model.results.Failed() { // which name this unit too
		return nil
	}
	if slices.ContainsFunc(u.model.demands, func(d *render.Demand) bool { return !d.IsEmpty() }) {
		u.model = nil
		return r.readDemand(u)
	}
	for _, d := range u.model.demands {
		dir := u.placed.Dir() + strings.TrimPrefix(d.Dir, u.model.placed.Dir())
		u.demands = append(u.demands, r.emptyDemand(u, dir, d.Package, d.Site.Provides))
	}
	return nil
}

func (r *run) emptyDemand(u *unit, dir, name, provides string) *render.Demand {
	site := &peers.Site{Name: name, Provides: provides, Cluster: u.placed.Site, Labels: r.labels[u.placed.Site]}
	return &render.Demand{Requests: claims.Requests{Package: name}, Dir: dir, Site: site}
}
