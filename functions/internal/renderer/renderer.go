// Package renderer is the engine's render stage. It makes a finished package from one placement, its grants and its peers.
// Each package is rendered alone with its slice, just as Porch would render it.
package renderer

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/earlier"
	"github.com/specialize/specialize/functions/internal/patch"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/placement"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Renderer clones blueprints and runs their pipelines. Many goroutines may use it.
type Renderer struct {
	Runner   pipeline.Runner
	Expander *variant.Expander
	// Host is given to every step.
	Host function.Host
}

// New returns a renderer for placements that all have a blueprint.
func New(c *function.Context, runner pipeline.Runner, root *krm.Package, placements []*placement.Placement) *Renderer {
	r := &Renderer{Runner: runner, Expander: variant.NewExpander(root), Host: function.Host{Driver: c.Host.Driver, RequireReady: c.Host.RequireReady}}
	for _, p := range placements {
		if p.Blueprint != nil {
			c.Fail(r.Expander.Prepare(p.Variant, p.Blueprint))
		}
	}
	return r
}

// Clone returns the placement's package as it is before rendering, with no slice. Its patches are all optional, since
// the engine can tell better than a single package where they have not matched.
func (r *Renderer) Clone(p *placement.Placement) *krm.List {
	list := r.Expander.Expand(p.Variant, p.Blueprint, false)
	patches := slices.Clone(p.Patches)
	for i := range patches {
		patches[i].Optional = true
	}
	if len(patches) > 0 {
		patch.Give(list.Packages()[0], patches)
	}
	return list
}

// Expand returns the placement's package for somebody else to render. It has its slice, if the variant selects one.
func (r *Renderer) Expand(p *placement.Placement) *krm.List {
	list := r.Expander.Expand(p.Variant, p.Blueprint, true)
	if top := list.Packages()[0]; len(p.Patches) > 0 && !patch.InSlice(top).Exists() {
		patch.Give(top, p.Patches)
	}
	return list
}

// Begin runs the steps before `all`. before is the package's earlier output, or nil.
func (r *Renderer) Begin(list *krm.List, before *earlier.Package) (*pipeline.Plan, krm.Results) {
	var results krm.Results
	plan, err := r.Runner.Plan(list)
	results.Add(krm.Error, errors.Join(err, list.Err()))
	if results.Failed() {
		return nil, results
	}
	plan.Host = r.Host
	plan.HasAll = true // a fleet specializes a package even if its author has left the step out
	if before != nil {
		plan.Host.Driver.Earlier = before
	}
	if before != nil && plan.ReadsPrevious() {
		plan.Host.Previous, err = before.Objects()
		results.Add(krm.Error, err)
	}
	if results.Failed() {
		return nil, results
	}
	return plan, plan.Before()
}

// Render gives each package its slice, from those given by folder, and runs the pipelines.
func (r *Renderer) Render(list *krm.List, cut map[string]*krm.Object, before *earlier.Package) krm.Results {
	var lent []*krm.Object
	for _, pkg := range list.Packages() {
		slice := cut[pkg.Dir]
		if slice == nil {
			continue
		}
		if place := siteplan.Place(pkg); place != nil {
			siteplan.Give(pkg, place, slice)
		} else {
			pkg.Add(slice.SetAnnotation(krm.LocalConfig, "true"))
			lent = append(lent, slice)
		}
	}
	plan, results := r.Begin(list, before)
	if !results.Failed() {
		results = append(results, plan.Finish()...)
	}
	for _, slice := range lent {
		slice.Remove()
	}
	return results
}
