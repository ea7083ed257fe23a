package output

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Variants is output=variants: a PackageVariant for each placement, and a slice for each package that has a place for one.
type Variants struct {
	Target
	Renderer *render.Renderer

	// results takes what only Complete can tell.
	results *function.Context
	// clones has, by blueprint, a function that returns why Porch could not clone it.
	clones *sync.Map
}

// NewVariants returns the output for one run.
func NewVariants(c *function.Context, target Target, r *render.Renderer) Variants {
	return Variants{Target: target, Renderer: r, results: c, clones: &sync.Map{}}
}

// Check refuses a blueprint that Porch could not finish from a slice.
func (out Variants) Check(p *place.Placement, list *krm.List, plan *pipeline.Plan, demands []*render.Demand) error {
	if err := checkApp(p); err != nil {
		return err
	}
	if out.Renderer.Builds(plan) {
		return p.Blueprint.Kptfile.Errorf("has a %s, and Porch runs no kustomize; use output=packages, or kustomize=false if the GitOps agent builds it", plan.Kustomization())
	}
	if err := plan.CheckForPorch(); err != nil {
		return err
	}
	for i, d := range demands {
		asks := d.HasClaims() || len(d.Needs) > 0
		switch {
		case asks && i > 0:
			return p.Blueprint.Kptfile.Errorf("has claims or Dependencies in a subpackage, and Porch can inject only one slice; make that a blueprint of its own")
		case plan.HasNephio || asks && siteplan.Place(list.Packages()[0]) == nil:
			return p.Blueprint.Kptfile.Errorf("has not been through adopt, which output=variants needs; run `specialize adopt %s`", p.Blueprint.Dir)
		}
	}
	return nil
}

// preparedVariant has a slice only if the package has a place for one. A package with an injection point serves only one placement.
type preparedVariant struct {
	out     Variants
	slice   *krm.Object
	digest  string
	deploys *deployables
	// receives is true if the package has a step that acts on what package delivery puts into its context.
	receives bool
}

// Prepare checks that Porch would get the same objects, and keeps the slice with the patches that have matched.
func (out Variants) Prepare(rendered Rendered) (_ Prepared, results krm.Results) {
	patches := slices.DeleteFunc(slices.Clone(rendered.Placement.Patches), func(p patch.Patch) bool { return !slices.Contains(rendered.Matched, p.Name) })
	results.Add(krm.Error, out.checkHandWritten(rendered))
	if len(patches) > 0 {
		results.Add(krm.Error, out.checkPatches(rendered, patches))
	}
	objects := slices.DeleteFunc(deployed(rendered.List), func(o *krm.Object) bool { return isForTools(o.Type()) })
	deploys, err := out.deployablesOf(objects, rendered.Top.Dir)
	results.Add(krm.Error, err)
	prepared := preparedVariant{out: out, deploys: deploys, receives: siteplan.Place(rendered.Top) != nil}
	if rendered.Slice != nil && prepared.receives {
		prepared.slice = rendered.Slice
		cluster, _ := workloadcluster.Of(rendered.Top) // a package without one has no attachments of ours
		prepared.slice.SetAnnotation(nodelinks.RecordKey, nodelinks.Record(rendered.Attachments, cluster.Master))
		prepared.slice.Get("spec", "patches").Set(krm.SeqOf(patches, patch.Patch.Value).OrAbsent())
	}
	prepared.digest = porch.Digest(rendered.List.Items(), prepared.slice)
	return prepared, results
}

// draft is one placement's output, before the other packages of its cluster are known.
type draft struct {
	preparedVariant
	before *state.Package
	// makes holds the Namespaces that the package makes for its cluster.
	makes []string
}

func (pv preparedVariant) Put(p *place.Placement, before *state.Package) (*Entry, error) {
	before = cmp.Or(before, &state.Package{})
	entry := &Entry{Placement: p, draft: &draft{preparedVariant: pv, before: before}}
	if err := pv.out.checkVariant(p, before.Variant); err != nil || pv.slice == nil {
		return entry, err
	}
	slice := pv.slice
	slice.SetNamespace(p.Namespace).Path = p.File()
	if !p.IsGenerated() && !slices.ContainsFunc(p.Injectors, func(i porch.Injector) bool { return i.Name == slice.Name() }) {
		return nil, p.From.Errorf("spec.injectors", "does not select the package's slice; add {name: %s, kind: SitePlan}", slice.Name())
	}
	dropStale(before.Slice, slice, nodelinks.RecordKey)
	entry.update(before.Slice, slice, []string{"spec"})
	entry.draft.slice = entry.listed[0]
	return entry, krm.Release(entry.listed...)
}

// putVariant adds the variant behind its slice, so that kubectl applies the slice first. position is each old object's in the input.
func (e *Entry) putVariant(position map[*krm.Object]int) error {
	v, d := *e.Variant, e.draft
	if d.slice != nil {
		v.Injectors = append(slices.Clip(v.Injectors), porch.Injector{Name: d.slice.Name(), Kind: siteplan.Type().Kind})
	}
	v.Context, v.RemoveKeys = e.context()
	old := d.before.Variant
	if old != nil && d.slice != nil && (d.before.Slice == nil || position[old] < position[d.before.Slice]) {
		old = old.Clone() // a new object goes to the end of its file
	}
	want := v.Object()
	layout.SetNumbers(want, e.Numbers())
	dropStale(old, want, layout.NumbersKey)
	e.update(old, want, v.OwnedFields())
	return krm.Release(e.listed...)
}

// dropStale removes an annotation of ours that want no longer has. update would keep it, as it keeps people's.
func dropStale(old, want *krm.Object, key string) {
	if old != nil && old.Annotation(key) != "" && want.Annotation(key) == "" {
		old.SetAnnotation(key, "")
	}
}

// update makes want part of the output. It edits old if there is one, so that people's comments and extra fields stay.
func (e *Entry) update(old, want *krm.Object, exact []string) {
	if old != nil {
		if !old.SameAs(want) { // which spares parsing it
			old.Update(want, exact...)
		}
		want = old
	}
	e.listed = append(e.listed, want)
	e.Written = true
	e.Changed = e.Changed || want.Changed()
}

// Complete gives each entry its variant.
func (out Variants) Complete(entries []*Entry) error {
	out.shareNamespaces(entries)
	out.warnOfLimits(entries)
	// Porch makes two packages with one object without complaint, and the trouble starts only once both are published.
	for _, cluster := range byCluster(entries) {
		out.results.Fail(checkUnique(cluster))
	}
	position := map[*krm.Object]int{}
	for i, o := range out.List.Items() {
		position[o] = i
	}
	return parallel.Each(len(entries), func(i int) error {
		if !entries[i].IsGenerated() {
			return nil
		}
		return entries[i].putVariant(position)
	})
}

// Finish refuses two objects with one name, which joining names with hyphens can give.
func (out Variants) Finish(entries []*Entry, emptied []string) error {
	var errs []error
	seen := map[krm.ID]*Entry{}
	for _, e := range entries {
		for _, o := range e.listed {
			if first := seen[o.ID()]; first != nil {
				errs = append(errs, o.Errorf("is the name for both %s and %s; rename an instance", first.Dir(), e.Dir()))
			}
			seen[o.ID()] = e
		}
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	return out.replace(entries, nil, emptied)
}
