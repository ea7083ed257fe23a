package fleet

import (
	"cmp"
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/lib/krm"
)

// render is the second pass, which finishes the units that need no peers and takes from all what others need of them,
// and the third, which finishes the rest.
func (r *run) render() error {
	var generated, later, kept []*unit
	for _, u := range r.units {
		for _, p := range u.parts {
			planner.WarnOfOverlaps(r.Context, p.Requests)
		}
		switch {
		case u.kept != nil:
			kept = append(kept, u)
		case u.hasNeeds():
			later = append(later, u)
		default:
			generated = append(generated, u)
		}
	}
	early := slices.DeleteFunc(slices.Concat(later, kept), func(u *unit) bool {
		return !slices.ContainsFunc(u.parts, func(p *part) bool { return len(r.askedOf(p)) > 0 })
	})
	r.progress.total += len(early) - len(kept)
	finish := func(u *unit) error { return r.finish(u, r.open(u)) }
	if r.pass(generated, finish, nil); !r.Failed() {
		r.pass(early, r.offer, nil)
	}
	if !r.Failed() {
		r.pass(later, finish, nil)
	}
	for _, u := range kept {
		if !r.Failed() {
			r.List.View(u.kept.Dir, u.kept.Tree(), func(view *krm.List) { r.Fail(r.finish(u, view)) })
			r.Report(u.results)
		}
	}
	return nil
}

// askedOf returns the types that some Dependency asks of a package.
func (r *run) askedOf(p *part) []krm.Type {
	var types []krm.Type
	for _, name := range p.site.Names() {
		types = append(types, r.wanted[name]...)
	}
	return types
}

// offer renders a unit without its peers, for the sake of those that need it.
func (r *run) offer(u *unit) error {
	list := r.open(u)
	_, results, err := r.renderWithSlices(u, list, false)
	if err == nil && !u.keepIfFailed(results) {
		r.takeOffers(u, list.Packages())
	}
	return errors.Join(err, list.Err())
}

func (r *run) takeOffers(u *unit, packages []*krm.Package) {
	for _, pkg := range packages {
		if p := u.partAt(pkg.Dir); p != nil {
			p.site.Take(pkg, r.askedOf(p))
		}
	}
}

// finish renders a unit for good, and makes its output.
func (r *run) finish(u *unit, list *krm.List) error {
	slice, results, err := r.renderWithSlices(u, list, true)
	if u.results = append(u.results, results...); err != nil || results.Failed() {
		return err
	}
	packages := list.Packages()
	if !u.hasNeeds() {
		r.takeOffers(u, packages)
	}
	for _, pkg := range packages {
		for _, cause := range pkg.NotReady() {
			severity := map[bool]krm.Severity{false: krm.Error, true: krm.Warning}[u.kept != nil]
			u.results.Add(severity, errors.New("package "+pkg.Dir+" is not ready: "+cause))
		}
		if p := u.partAt(pkg.Dir); p != nil {
			p.surveyed, p.Requests = survey.Of(pkg), claims.Requests{}
			p.surveyed.Cluster = cmp.Or(p.surveyed.Cluster, u.site)
		}
	}
	if err := list.Err(); err != nil || u.kept != nil || u.results.Failed() {
		return err
	}
	if r.forPorch() {
		return u.writeVariant(slice, siteplan.Place(packages[0]) != nil)
	}
	return u.writePackage(list, packages[0])
}

// renderWithSlices gives each package its slice and runs the pipelines. It returns the top package's slice.
func (r *run) renderWithSlices(u *unit, list *krm.List, withPeers bool) (top *krm.Object, results krm.Results, err error) {
	var lent []*krm.Object
	for _, pkg := range list.Packages() {
		p := u.partAt(pkg.Dir)
		if p == nil || p.site.Cluster == "" || len(p.Waits) > 0 {
			continue
		}
		slice := r.book.Slice(p.site.Cluster, p.Requests)
		if withPeers {
			err = errors.Join(err, r.addPeers(u, p, slice))
		}
		if place := siteplan.Place(pkg); place != nil {
			siteplan.Give(pkg, place, slice)
		} else {
			pkg.Add(slice.SetAnnotation(krm.LocalConfig, "true"))
			lent = append(lent, slice)
		}
		if pkg.Parent == nil {
			top = slice
		}
	}
	if err != nil {
		return nil, nil, err
	}
	plan, results := r.begin(u, list)
	if !results.Failed() {
		results = append(results, plan.Finish()...)
	}
	for _, slice := range lent {
		slice.Remove()
	}
	return top, results, nil
}

func (r *run) addPeers(u *unit, p *part, slice *krm.Object) error {
	var errs []error
	var all [][]*peers.Site
	for _, need := range p.needs {
		found, cause, err := r.index.Find(p.site, need)
		var objects krm.Value
		if err == nil && cause == "" {
			objects, cause, err = peers.Gather(need, found)
		}
		switch {
		case err != nil:
			errs = append(errs, err)
		case cause != "" && u.kept != nil:
			u.results.Add(krm.Warning, errors.New("package "+p.dir+" has no peers: "+cause))
		case cause != "":
			errs = append(errs, errors.New("package "+p.dir+" is not ready: "+cause))
		default:
			slice.Get("spec", "peers", need.From.ID.Name).Set(objects)
		}
		all = append(all, found)
	}
	u.results.Add(krm.Warning, r.index.Overlooked(p.site, p.needs, all))
	return errors.Join(errs...)
}

// audit holds what was rendered against the plans.
func (r *run) audit() error {
	var surveyed []*survey.Package
	for _, u := range r.units {
		for _, p := range u.parts {
			if p.surveyed != nil {
				surveyed = append(surveyed, p.surveyed)
			}
		}
		u.parts = nil
	}
	if len(r.earlier.handKept) > 0 {
		r.Warn(survey.Twins(surveyed))
	}
	return survey.Check(surveyed, r.book.Plans())
}
