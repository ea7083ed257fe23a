package output

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/functions/internal/demand"
	"github.com/specialize/specialize/functions/internal/earlier"
	"github.com/specialize/specialize/functions/internal/nodelinks"
	"github.com/specialize/specialize/functions/internal/patch"
	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/placement"
	"github.com/specialize/specialize/functions/internal/renderer"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// Variants is output=variants: a PackageVariant for each placement, and a slice for each package that has a place for one.
type Variants struct {
	Target
	Renderer *renderer.Renderer
}

// Check refuses a blueprint that Porch could not finish from a slice.
func (out Variants) Check(p *placement.Placement, list *krm.List, plan *pipeline.Plan, demands []*demand.Demand) error {
	if out.Renderer.Builds(plan) {
		return p.Blueprint.Kptfile.Errorf("has a %s, and Porch runs no kustomize; use output=packages with kustomize=true", plan.Kustomization())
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

// preparedVariant has a slice only if the package has a place for one. Such a package serves only one placement.
type preparedVariant struct{ slice *krm.Object }

// Prepare checks that Porch would get the same objects, and keeps the slice with the patches that have matched.
func (out Variants) Prepare(rendered Rendered) (_ Prepared, results krm.Results) {
	patches := slices.DeleteFunc(slices.Clone(rendered.Placement.Patches), func(p patch.Patch) bool { return !slices.Contains(rendered.Matched, p.Name) })
	results.Add(krm.Error, out.checkHandWritten(rendered))
	if len(patches) > 0 {
		results.Add(krm.Error, out.checkPatches(rendered, patches))
	}
	if rendered.Slice == nil || siteplan.Place(rendered.Top) == nil {
		return preparedVariant{}, results
	}
	cluster, _ := workloadcluster.Of(rendered.Top) // a package without one has no attachments of ours
	rendered.Slice.SetAnnotation(nodelinks.RecordKey, nodelinks.Record(nodelinks.UsesIn(rendered.Top), cluster.Master))
	rendered.Slice.Get("spec", "patches").Set(krm.SeqOf(patches, patch.Patch.Value).OrAbsent())
	return preparedVariant{rendered.Slice}, results
}

func (pv preparedVariant) Put(p *placement.Placement, before *earlier.Package) (*Entry, error) {
	v, slice := *p.Variant, pv.slice
	if before == nil {
		before = &earlier.Package{}
	}
	if slice != nil {
		slice.SetNamespace(v.Namespace).Path = v.File()
		if !v.IsGenerated() && !slices.ContainsFunc(v.Injectors, func(i variant.Injector) bool { return i.Name == slice.Name() }) {
			return nil, v.From.Errorf("spec.injectors", "does not select the package's slice; add {name: %s, kind: SitePlan}", slice.Name())
		}
		digest := sha256.Sum256(slice.Get("spec").JSON())
		v.Injectors = append(slices.Clip(v.Injectors), variant.Injector{Name: slice.Name(), Kind: siteplan.Type().Kind})
		v.Context = map[string]string{variant.DigestKey: hex.EncodeToString(digest[:8])}
		maps.Copy(v.Context, p.Context)
	}
	entry := &Entry{Placement: p}
	if v.IsGenerated() {
		entry.update(before.Variant, v.Object(), v.OwnedFields())
	}
	if slice != nil {
		if before.Slice != nil && before.Slice.Annotation(nodelinks.RecordKey) != "" {
			before.Slice.SetAnnotation(nodelinks.RecordKey, slice.Annotation(nodelinks.RecordKey))
		}
		entry.update(before.Slice, slice, []string{"spec"})
	}
	return entry, releaseAll(entry.listed)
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
