package fleet

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/fleet/output"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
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
	u.results = append(u.results, krm.Result{Severity: severity, Message: "package " + dir + " " + text, File: path.Join(dir, "Kptfile")})
}

// locateResults gives the results that name no file the placement's Kptfile, so that their site is known.
func (u *unit) locateResults() {
	for i := range u.results {
		if u.results[i].File == "" && u.placed != nil {
			u.results[i].File = path.Join(u.placed.Dir(), "Kptfile")
		}
	}
}

// resultsOfModel returns the model's results as they would be for this unit.
func (u *unit) resultsOfModel() krm.Results {
	from, to := u.model.placed.Dir(), u.placed.Dir()
	results := slices.Clone(u.model.results)
	for i := range results {
		results[i].File = strings.Replace(results[i].File, from, to, 1)
		results[i].Message = strings.ReplaceAll(results[i].Message, from, to)
	}
	return results
}

// open returns a copy of the unit's objects, as they are before rendering.
func (r *run) open(u *unit) *krm.List {
	if u.kept != nil {
		return krm.NewList(u.kept.Dir, pipeline.Clones(u.kept.Tree())...)
	}
	return r.renderer.Clone(u.placed)
}

// predecessorOf returns a placement's earlier output, which a rename may have left under another name, or nil.
func (r *run) predecessorOf(p *place.Placement) *state.Package {
	if before := r.before.Packages[p.Dir()]; before != nil {
		return before
	}
	former := r.renderer.Host.Renamed
	return r.before.Packages[path.Join(layout.Sites, cmp.Or(former[p.Cluster], p.Cluster), cmp.Or(former[p.Package], p.Package))]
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
