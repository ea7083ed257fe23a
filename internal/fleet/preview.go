package fleet

import (
	"slices"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Preview takes one placement as far as a run would, and writes no package. It returns the placement with its references
// replaced, and its objects. Both are nil where the run fails before that, and c then has the error.
func Preview(c *function.Context, settings Settings, runner pipeline.Runner, label string) (placed *place.Placement, objects []*krm.Object) {
	r := &run{Context: c, Settings: settings, runner: runner}
	place.WithBlueprints(c, func() {
		if !r.stages(r.place, r.readDemands, r.askForNumbers, r.plan, r.giveNumbers, r.grant) {
			return
		}
		i := slices.IndexFunc(r.units, func(u *unit) bool { return u.placed != nil && u.placed.Label() == label })
		if i < 0 {
			return
		}
		u := r.units[i]
		placed = u.placed
		r.units = where(r.units, func(other *unit) bool { return other.placed != nil && other.placed.Cluster == placed.Cluster })
		cut, err := r.slicesFor(u, false)
		r.Fail(err)
		if !r.stages(r.giveKinds) {
			return
		}
		list := r.open(u)
		if _, results := r.renderer.Render(list, placed, cut, nil); r.Report(results) {
			objects = slices.DeleteFunc(slices.Clone(list.Items()), (*krm.Object).IsLocalConfig)
		}
	})
	return placed, objects
}
