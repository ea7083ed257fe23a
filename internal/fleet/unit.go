package fleet

import (
	"slices"
	"sync/atomic"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// unit is a package tree that is rendered as one: a placement's, or one that people keep by hand.
type unit struct {
	placed *place.Placement
	before *state.Package
	// model is another unit with equal inputs, whose work this one takes over. copies is the reverse.
	model  *unit
	copies []*unit
	// isPlain is true if the package can ask for nothing, so that the first pass need not open it.
	isPlain bool

	kept     *krm.Package
	provides map[string]string // by folder, where a kept package stands in for a placement

	demands   []*render.Demand // one for each of its packages
	numbers   []*ledger.NumberRequest
	hadValues bool
	results   krm.Results
	surveyed  []*audit.Package
	prepared  output.Prepared // kept only for its copies
	matched   []string        // the names of the patches that have matched
	queues    queues.Summary
	entry     *output.Entry
}

func (u *unit) needsPeers() bool {
	return slices.ContainsFunc(u.demands, func(d *render.Demand) bool { return len(d.Needs) > 0 })
}

func (u *unit) demandAt(dir string) *render.Demand {
	if i := slices.IndexFunc(u.demands, func(d *render.Demand) bool { return d.Dir == dir }); i >= 0 {
		return u.demands[i]
	}
	return nil
}

// keepIfFailed reports whether the results have failed, and then makes them the unit's.
func (u *unit) keepIfFailed(results krm.Results) bool {
	if results.Failed() {
		u.results = results
	}
	return results.Failed()
}

// tell adds a result about one of the unit's packages as a whole.
func (u *unit) tell(severity krm.Severity, dir, text string) {
	u.results.Add(severity, &krm.Problem{Package: dir, Detail: "package " + dir + " " + text, Placed: true})
}

// locateResults says in each result which package it is about, and for which copies that package stands too.
func (u *unit) locateResults() {
	if u.placed == nil {
		return
	}
	for i := range u.results {
		result := &u.results[i]
		if result.Package == "" && (result.File == "" || layout.Holds(u.placed.Dir(), result.File)) {
			result.Package = u.placed.Dir()
		}
		for _, other := range u.copies {
			if result.Package != "" {
				result.Sites = append(result.Sites, other.placed.Label())
			}
		}
	}
}

// open returns a copy of the unit's objects, as they are before rendering.
func (r *run) open(u *unit) *krm.List {
	if u.kept != nil {
		return krm.NewList(u.kept.Dir, pipeline.Clones(u.kept.Tree())...)
	}
	return r.renderer.Clone(u.placed)
}

// earlier returns what was last written for a unit, also under a former name, or nil.
func (r *run) earlier(u *unit) *state.Package {
	if u.placed == nil {
		return nil
	}
	return r.before.Of(u.placed.Cluster, u.placed.Package)
}

// where returns the units for which keep is true.
func where(units []*unit, keep func(*unit) bool) []*unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !keep(u) })
}

type progress struct {
	done  atomic.Int64
	total int
}

// pass calls do for each unit, on every core, and reports the results in the order of the units. It goes on after a
// failure, so that a fault which many sites share is told with their true number.
func (r *run) pass(units []*unit, do func(*unit) error) {
	r.Fail(parallel.Each(len(units), func(i int) error {
		u := units[i]
		u.results = nil
		u.results.Add(krm.Error, do(u))
		u.locateResults()
		done := r.progress.done.Add(1)
		if r.Host.Progress != nil {
			r.Host.Progress(int(done), r.progress.total)
		}
		return nil
	}))
	for _, u := range units {
		r.Report(u.results)
	}
}
