package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/functions/internal/pipeline"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/krm"
)

// digestKey is the package-context key that holds the slice's digest. Porch does not watch what it has injected, but
// it does render again when a variant changes.
const digestKey = "slice-digest"

// checkAdopted refuses a blueprint that Porch could not finish from a slice.
func (r *run) checkAdopted(u *unit, list *krm.List, plan *pipeline.Plan) error {
	blueprint := r.expander.Blueprints.Find(u.variant.Upstream)
	for i, p := range u.parts {
		asks := len(p.Clusters())+len(p.needs) > 0
		switch {
		case asks && i > 0:
			return blueprint.Kptfile.Errorf("has claims or Dependencies in a subpackage, and Porch can inject only one slice; make that a blueprint of its own")
		case plan.HasNephio || asks && siteplan.Place(list.Packages()[0]) == nil:
			return blueprint.Kptfile.Errorf("has not been through adopt, which output=variants needs; run `specialize adopt %s`", blueprint.Dir)
		}
	}
	return nil
}

// writeVariant is output=variants. The slice is written only for a package that has a place for it.
func (u *unit) writeVariant(slice *krm.Object, wantsSlice bool) error {
	v, old := *u.variant, u.earlier
	if old == nil {
		old = &earlierSite{}
	}
	if !wantsSlice {
		slice = nil
	}
	if slice != nil {
		slice.SetNamespace(v.Namespace).Path = v.File()
		if v.Topology == "" && !slices.ContainsFunc(v.Injectors, func(i variant.Injector) bool { return i.Name == slice.Name() }) {
			return v.From.Errorf("spec.injectors", "does not select the package's slice; add {name: %s, kind: SitePlan}", slice.Name())
		}
		digest := sha256.Sum256(slice.Get("spec").JSON())
		v.Injectors = append(slices.Clip(v.Injectors), variant.Injector{Name: slice.Name(), Kind: siteplan.Type().Kind})
		v.Context = map[string]string{digestKey: hex.EncodeToString(digest[:8])}
		maps.Copy(v.Context, u.variant.Context)
	}
	var generated *krm.Object
	if v.Topology != "" {
		generated = v.Object()
	}
	return errors.Join(u.update(old.variant, generated, variant.OwnedFields()), u.update(old.slice, slice, []string{"spec"}))
}

// update makes want, if there is one, part of the output: by editing old, so that people's comments and extra fields stay.
func (u *unit) update(old, want *krm.Object, exact []string) error {
	if want == nil {
		return nil
	}
	if old != nil {
		if !old.SameAs(want) { // which spares parsing it
			old.Update(want, exact...)
		}
		want = old
	}
	u.output.objects, u.output.changed = append(u.output.objects, want), u.output.changed || want.Changed()
	return want.Release()
}

// checkNames refuses two objects with one name, which joining names with hyphens can give.
func checkNames(units []*unit) error {
	var errs []error
	seen := map[krm.ID]*unit{}
	for _, u := range units {
		for _, o := range u.output.objects {
			if first := seen[o.ID()]; first != nil {
				errs = append(errs, o.Errorf("is the name for both %s and %s; rename an instance", first.variant.Dir(), u.variant.Dir()))
			}
			seen[o.ID()] = u
		}
	}
	return errors.Join(errs...)
}
