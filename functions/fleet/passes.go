package fleet

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/nephio"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// unit is a package tree that is rendered as one: a variant's, or one that people keep by hand.
type unit struct {
	variant *variant.Variant
	site    string
	earlier *earlierSite

	kept     *krm.Package
	provides map[string]string // by folder, where a kept package stands in for an instance

	parts     []*part // one for each of its packages
	hadValues bool
	results   krm.Results
	output    output
}

// part is the plain values that are kept of a package between passes.
type part struct {
	claims.Requests
	dir      string
	site     *peers.Site
	needs    []peers.Need
	networks networks.Copies
	surveyed *survey.Package
}

func (u *unit) holds(pkg *krm.Package) bool {
	return u.kept != nil && strings.HasPrefix(pkg.Dir+"/", u.kept.Dir+"/")
}

func (u *unit) provide(pkg *krm.Package, names string) {
	if u.provides == nil {
		u.provides = map[string]string{}
	}
	u.provides[pkg.Dir] = names
}

func (u *unit) hasNeeds() bool {
	return slices.ContainsFunc(u.parts, func(p *part) bool { return len(p.needs) > 0 })
}

func (u *unit) partAt(dir string) *part {
	if i := slices.IndexFunc(u.parts, func(p *part) bool { return p.dir == dir }); i >= 0 {
		return u.parts[i]
	}
	return nil
}

type progress struct {
	done  atomic.Int64
	total int
}

// pass calls do for each unit, on every core, and then `then` for each in order. It works in batches, so that what do
// leaves for `then` is soon garbage, and so that a fault in a blueprint is not found once for every site.
func (r *run) pass(units []*unit, do func(*unit) error, then func(*unit)) {
	const batch = 256
	for some := range slices.Chunk(units, batch) {
		r.Fail(parallel.Each(len(some), func(i int) error {
			some[i].results.Add(krm.Error, do(some[i]))
			if done := r.progress.done.Add(1); r.Host.Progress != nil {
				r.Host.Progress(int(done), r.progress.total)
			}
			return nil
		}))
		for _, u := range some {
			if r.Report(u.results) && then != nil {
				then(u)
			}
			u.results = nil
		}
		if r.Failed() {
			return
		}
	}
}

// open returns a copy of the unit's objects, as they are before rendering.
func (r *run) open(u *unit) *krm.List {
	if u.kept != nil {
		return krm.NewList(u.kept.Dir, pipeline.Clones(u.kept.Tree())...)
	}
	return r.expander.Expand(u.variant, false)
}

// begin runs the steps before `all`. Only the last pass keeps their warnings.
func (r *run) begin(u *unit, list *krm.List) (*pipeline.Plan, krm.Results) {
	var results krm.Results
	plan, err := r.runner.Plan(list)
	if results.Add(krm.Error, errors.Join(err, list.Err())); results.Failed() {
		return nil, results
	}
	// A fleet specializes a package even if its author has left the step out.
	if plan.HasAll = true; u.earlier != nil {
		plan.Host.Previous = u.earlier.objects
	}
	return plan, plan.Before()
}

// keepIfFailed reports whether the results have failed, and then makes them the unit's.
func (u *unit) keepIfFailed(results krm.Results) bool {
	if results.Failed() {
		u.results = results
	}
	return results.Failed()
}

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
		for _, o := range nephio.Dependency.In(pkg) {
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
			p.surveyed = survey.Of(pkg)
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
	}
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
	return survey.Check(surveyed, r.book.Plans())
}
