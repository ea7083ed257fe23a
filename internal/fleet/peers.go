package fleet

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// askedOf returns the types that some Dependency asks of a package.
func (r *run) askedOf(d *render.Demand) []krm.Type {
	var types []krm.Type
	for _, name := range d.Site.Names() {
		types = append(types, r.wanted[name]...)
	}
	return types
}

func (r *run) isAskedFor(u *unit) bool {
	return slices.ContainsFunc(u.demands, func(d *render.Demand) bool { return len(r.askedOf(d)) > 0 })
}

// offer renders a unit without its peers, for the sake of those that need it.
func (r *run) offer(u *unit) error {
	cut, err := r.slicesFor(u, false)
	if err != nil {
		return err
	}
	list := r.open(u)
	plan, results := r.renderer.Render(list, u.placed, cut, u.before)
	if !u.keepIfFailed(results) {
		r.takeOffers(u, plan)
	}
	return list.Err()
}

func (r *run) takeOffers(u *unit, plan *pipeline.Plan) {
	plan.AsAllSees(func(pkg *krm.Package) {
		if d := u.demandAt(pkg.Dir); d != nil {
			d.Site.Take(pkg, r.askedOf(d))
		}
	})
}

// addPeers puts into a slice the objects that the package's Dependencies ask for.
func (r *run) addPeers(u *unit, d *render.Demand, slice *krm.Object) error {
	var errs []error
	var all [][]*peers.Site
	for _, need := range d.Needs {
		found, cause, err := r.index.Find(d.Site, need)
		var objects krm.Value
		if err == nil && cause == "" {
			objects, cause, err = peers.Gather(need, found)
		}
		switch {
		case err != nil:
			errs = append(errs, err)
		case cause != "" && u.kept != nil:
			u.tell(krm.Warning, d.Dir, "has no peers: "+cause)
		case cause != "":
			u.tell(krm.Error, d.Dir, "is not ready: "+cause)
		default:
			slice.Get("spec", "peers", need.From.ID.Name).Set(objects)
		}
		all = append(all, found)
	}
	if isSurelyMeant, err := r.index.Overlooked(d.Site, d.Needs, all); isSurelyMeant {
		u.results.Add(krm.Error, err)
	} else {
		u.results.Add(krm.Warning, err)
	}
	return errors.Join(errs...)
}
