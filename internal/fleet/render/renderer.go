// Package render runs one placement's steps: first to learn its demand, and then with its grants and peers, to make the
// finished package. Each package is rendered alone with its slice, just as Porch would render it.
package render

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Renderer clones blueprints and runs their pipelines. Many goroutines may use it.
type Renderer struct {
	Runner   pipeline.Runner
	Expander *porch.Expander
	// Host is given to every step.
	Host function.Host
	// Facts, if set, returns what reads the files about a cluster.
	Facts func(cluster string) func(name string) (krm.File, error)
	// Kustomize is true if the kustomization at the top of a blueprint is built after its pipeline.
	Kustomize bool

	memory *driver.Memory
}

// New returns a renderer for placements that all have a blueprint.
func New(c *function.Context, runner pipeline.Runner, root *krm.Package, placements []*place.Placement) *Renderer {
	r := &Renderer{Runner: runner, Expander: porch.NewExpander(root), Host: function.Host{Driver: c.Host.Driver, RequireReady: c.Host.RequireReady}}
	r.memory = &driver.Memory{}
	for _, p := range placements {
		if p.Blueprint != nil {
			c.Fail(r.Expander.Prepare(p.Variant, p.Blueprint))
		}
	}
	return r
}

// Clone returns the placement's package as it is before rendering, with no slice.
func (r *Renderer) Clone(p *place.Placement) *krm.List {
	list := r.Expander.Expand(p.Variant, p.Blueprint, false)
	top := list.Packages()[0]
	if len(p.Patches) > 0 {
		patch.Lend(top, p.Patches)
	}
	if context := top.Context(); context != nil && p.Values != nil {
		// The context is never written, so a fault in it names the place that gave the value.
		context.NameFields(func(field string) string {
			for key := range p.Context {
				if context.Get("data", key).Path() == field {
					return p.Values.Place(key)
				}
			}
			return ""
		})
	}
	return list
}

// Expand returns the placement's package for somebody else to render. It has its slice, if the variant selects one.
func (r *Renderer) Expand(p *place.Placement) *krm.List {
	list := r.Expander.Expand(p.Variant, p.Blueprint, true)
	if top := list.Packages()[0]; len(p.Patches) > 0 && !patch.InSlice(top).Exists() {
		patch.Give(top, p.Patches)
	}
	return list
}

// Begin runs those of the steps before `all` that can change what the package claims. p is nil for a package that is kept
// by hand. before is its earlier output, or nil.
func (r *Renderer) Begin(list *krm.List, p *place.Placement, before *state.Package) (*pipeline.Plan, krm.Results) {
	plan, results := r.plan(list, p)
	if p != nil {
		results.Add(krm.Error, r.addRequests(list.Packages()[0], p))
	}
	if results.Failed() {
		return nil, results
	}
	short := plan.ForClaims()
	if p != nil && p.WaitsForGrants() {
		short = short.BeforeCharts()
	}
	return plan, runBefore(short, before)
}

func (r *Renderer) plan(list *krm.List, p *place.Placement) (*pipeline.Plan, krm.Results) {
	var results krm.Results
	plan, err := r.Runner.Plan(list)
	results.Add(krm.Error, errors.Join(err, list.Err()))
	if results.Failed() {
		return nil, results
	}
	plan.Host = r.Host
	plan.HasAll = true // a fleet specializes a package even if its author has left the step out
	if p != nil {
		plan.Blueprint, plan.Charts, plan.IsChart = p.Blueprint, p.Content.Helm, p.Chart != ""
		results.Add(krm.Error, plan.CheckCharts())
	}
	if p != nil && p.HasPipeline() {
		plan.Variant = p.From
	}
	if p != nil && r.Facts != nil {
		plan.Host.Facts = r.Facts(p.Cluster)
	}
	return plan, results
}

// runBefore runs the steps before `all`. It parses the earlier output only if some step can read it.
func runBefore(plan *pipeline.Plan, before *state.Package) (results krm.Results) {
	if before != nil && plan.ReadsPrevious() {
		objects, err := before.Objects()
		if err != nil {
			results.Add(krm.Error, err)
			return results
		}
		plan.Host.Previous = slices.Concat(objects, before.Notes)
	}
	return plan.Before()
}

// Render gives each package its slice, from those given by folder, and runs the pipelines.
func (r *Renderer) Render(list *krm.List, p *place.Placement, cut map[string]*krm.Object, before *state.Package) (*pipeline.Plan, krm.Results) {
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
	plan, results := r.plan(list, p)
	if p != nil && !results.Failed() {
		results = r.addContent(list, p, plan)
	}
	if !results.Failed() {
		results = append(results, runBefore(plan, before)...)
	}
	if !results.Failed() {
		results = append(results, plan.Finish()...)
	}
	if p != nil && !results.Failed() {
		results.Add(krm.Error, plan.Unanswered())
	}
	for _, slice := range lent {
		slice.Remove()
	}
	if p == nil || results.Failed() {
		return plan, results
	}
	if r.Builds(plan) {
		results = append(results, buildWithoutApp(list, p, plan)...)
	}
	defaultNamespace(list, p)
	if p.Blueprint != nil {
		results.Add(krm.Error, r.restoreEncrypted(list, p.Blueprint))
	}
	return plan, results
}

// Builds reports whether a blueprint's kustomization is built.
func (r *Renderer) Builds(plan *pipeline.Plan) bool { return r.Kustomize && plan.Kustomization() != "" }
