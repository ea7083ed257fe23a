package fleet

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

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
