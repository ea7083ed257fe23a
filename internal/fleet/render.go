package fleet

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/krm"
)

// render is the second pass, which finishes the units that need no peers and takes from all what others need of them,
// and the third, which finishes the rest.
func (r *run) render() error {
	r.findModels() // again, since the inputs are complete only now
	var first, later, kept []*unit
	for _, u := range r.units {
		u.copies = nil // its copies come after it, and those that need a render of their own now drop out
		for _, d := range u.demands {
			alloc.WarnOfOverlaps(r.Context, d.Requests)
		}
		switch {
		case u.kept != nil:
			kept = append(kept, u)
		case u.needsPeers():
			later = append(later, u)
		case u.model != nil && !r.isAskedFor(u):
			u.model.copies = append(u.model.copies, u)
		default:
			first = append(first, u)
		}
	}
	early := where(slices.Concat(later, kept), r.isAskedFor)
	r.progress.total += len(early) - len(kept)

	finish := func(u *unit) error { return r.finish(u, r.open(u)) }
	r.pass(first, finish)
	var copies []*unit
	for _, u := range first {
		copies = append(copies, u.copies...)
	}
	r.pass(copies, r.finishCopy)
	if !r.Failed() {
		r.pass(early, r.offer)
	}
	if !r.Failed() {
		r.pass(later, finish)
	}
	for _, u := range kept {
		if !r.Failed() {
			u.results = nil
			r.List.View(u.kept.Dir, u.kept.Tree(), func(view *krm.List) { r.Fail(r.finish(u, view)) })
			r.Report(u.results)
		}
	}
	return nil
}

// checkPatches reports the patches that have not matched where they must.
func (r *run) checkPatches() error {
	var placements []*place.Placement
	matched := map[*place.Placement][]string{}
	units := slices.Clone(r.units)
	for _, s := range r.unchangedSites() {
		units = append(units, s.units...)
	}
	slices.SortStableFunc(units, compareUnits)
	for _, u := range units {
		if u.placed != nil && len(u.placed.Patches) > 0 {
			placements = append(placements, u.placed)
			matched[u.placed] = u.matched
		}
	}
	r.fleet.CheckPatches(r.Context, placements, matched)
	return nil
}

// finish renders a unit for good, and makes its output.
func (r *run) finish(u *unit, list *krm.List) error {
	cut, err := r.slicesFor(u, true)
	if err != nil || u.results.Failed() {
		return err
	}
	plan, results := r.renderer.Render(list, u.placed, cut, r.earlier(u))
	u.results = append(u.results, results...)
	if results.Failed() {
		return nil
	}
	files, err := r.addSiteFiles(u.placed, list)
	if err != nil {
		return err
	}
	packages := list.Packages()
	if !u.needsPeers() {
		r.takeOffers(u, plan)
	}
	top := u.demandAt(packages[0].Dir)
	hasBareClaims := top != nil && top.HasBareClaims()
	for _, pkg := range packages {
		u.inspect(pkg)
	}
	if err := list.Err(); err != nil || u.kept != nil || u.results.Failed() {
		return err
	}

	u.matched = patch.Matched(packages[0])
	u.queues = queues.Read(workload.Table{}, list.Items())
	rendered := output.Rendered{
		Placement: u.placed, List: list, Top: packages[0], Slice: cut[packages[0].Dir], Matched: u.matched, HasBareClaims: hasBareClaims,
		Verbatim: files,
	}
	if top != nil {
		rendered.Attachments = u.surveyed[0].Attachments // the top package was inspected first
	}
	prepared, results := r.output.Prepare(rendered)
	u.results = append(u.results, results...)
	if results.Failed() {
		return nil
	}
	if u.copies != nil {
		u.prepared = prepared
	}
	u.entry, err = prepared.Put(u.placed, u.before)
	return err
}

// finishCopy makes a unit's output from its model's.
func (r *run) finishCopy(u *unit) (err error) {
	u.matched = u.model.matched
	u.queues = u.model.queues.Moved(u.model.placed.Dir(), u.placed.Dir())
	if u.model.prepared != nil {
		u.entry, err = u.model.prepared.Put(u.placed, u.before)
	}
	return err
}

// inspect reports why a rendered package is not ready, and notes the values that it holds.
func (u *unit) inspect(pkg *krm.Package) {
	severity := krm.Error
	if u.kept != nil {
		severity = krm.Warning
	}
	for _, cause := range pkg.NotReady() {
		u.tell(severity, pkg.Dir, "is not ready: "+cause)
	}
	d := u.demandAt(pkg.Dir)
	if d == nil {
		return
	}
	surveyed := audit.Of(pkg)
	if surveyed.Cluster == "" && u.placed != nil {
		surveyed.Cluster = u.placed.Site
	}
	u.checkDeployed(pkg, d, surveyed)
	u.surveyed = append(u.surveyed, surveyed)
	d.Requests = claims.Requests{}
}

// slicesFor returns the slice of each of the unit's packages, by its folder.
func (r *run) slicesFor(u *unit, withPeers bool) (map[string]*krm.Object, error) {
	var errs []error
	cut := map[string]*krm.Object{}
	for _, d := range u.demands {
		if d.Site.Cluster == "" || len(d.Waits) > 0 {
			continue
		}
		var numbers []*ledger.NumberRequest
		if u.placed != nil && d.Dir == u.placed.Dir() {
			numbers = u.numbers
		}
		cut[d.Dir] = r.book.Slice(d.Site.Cluster, d.Requests, numbers...)
		if withPeers {
			errs = append(errs, r.addPeers(u, d, cut[d.Dir]))
		}
	}
	return cut, errors.Join(errs...)
}
