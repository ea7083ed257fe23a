package fleet

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/krm"
)

// blame makes the results about sites lead to what people have written, and tells a fault that sites share once.
func (r *run) blame(results krm.Results) krm.Results {
	placed := placements{}
	for _, u := range r.units {
		if u.placed != nil {
			placed[u.placed.Dir()] = u.placed
		}
	}
	results = slices.Clone(results.Unique())
	for i, result := range results {
		if p := placed.of(result); p != nil {
			results[i] = namePatchFiles(r.namePatches(blameValue(result, p), p), p)
		}
	}
	return foldSites(r.blameBlueprints(results, placed), placed)
}

// placements holds placements by their folders.
type placements map[string]*place.Placement

// of returns the placement that a result is about, or nil.
func (ps placements) of(result krm.Result) *place.Placement {
	site, inSites := layout.InSites(result.File)
	if !inSites {
		return nil
	}
	return ps[site.Dir()]
}

// blameValue makes a result about a key of the package context, which is never written, name where the value is from.
// It goes by the text, since that is all that a condition holds.
func blameValue(result krm.Result, p *place.Placement) krm.Result {
	if p.Values == nil || !strings.Contains(result.Message, krm.ContextName) {
		return result
	}
	context := krm.New(krm.ConfigMap(), krm.ContextName)
	for _, key := range slices.Sorted(maps.Keys(p.Context)) {
		before, after, found := strings.Cut(result.Message, context.Get("data", key).Errorf("").Error()+" ")
		place := p.Values.Place(key)
		if !found || place == "" {
			continue
		}
		if before == result.File+": " {
			before = "package " + p.Dir() + ": "
		}
		result.Message = before + place + " " + after
	}
	return result
}

// namePatches adds to an error about a field of a blueprint's object which patches have changed that object, since the
// blueprint's file may not show the fault.
func (r *run) namePatches(result krm.Result, p *place.Placement) krm.Result {
	if result.Severity != krm.Error || result.Field == "" || len(p.Patches) == 0 {
		return result
	}
	site, _ := layout.InSites(result.File)
	for _, o := range blueprintObjects(p, site.Rest, result.Object.Type) {
		names := patch.NamesFor(o, p.Patches)
		if o.Name() == result.Object.Name && len(names) > 0 && !strings.Contains(result.Message, names[0]) {
			result.Message += " (the object is patched by " + diag.Some(names, ", ") + ")"
		}
	}
	return result
}

// namePatchFiles says in which file each patch that a result names was written. A patch's own name leaves the file out,
// so that moving an Override changes no slice.
func namePatchFiles(result krm.Result, p *place.Placement) krm.Result {
	for _, o := range p.Overrides {
		const field = ": spec.patches["
		result.Message = strings.ReplaceAll(result.Message, o.From.ID.String()+field, o.From.String()+field)
	}
	return result
}

// finding is a result about a clone, as it is about the blueprint's object.
type finding struct {
	severity krm.Severity
	original *krm.Object
	detail   string
}

// blameBlueprints makes a result name the blueprint's file, where it is the same for several sites or the clone is
// never written to disk. It then stands once for all those sites.
func (r *run) blameBlueprints(results krm.Results, placed placements) krm.Results {
	findings, sites := make([]finding, len(results)), map[finding][]string{}
	for i, result := range results {
		site, inSites := layout.InSites(result.File)
		detail, plain := strings.CutPrefix(result.Message, result.File+": ")
		if !plain || !inSites {
			continue
		}
		if o := r.original(placed[site.Dir()], site.Rest, result.Object.Type); o != nil {
			findings[i] = finding{result.Severity, o, detail}
			sites[findings[i]] = append(sites[findings[i]], site.Name())
		}
	}
	for i, f := range findings {
		isStep := f.original != nil && strings.HasPrefix(results[i].Field, "pipeline") // which a site's Kptfile does not have
		if len(sites[f]) > 1 || isStep || f.original != nil && isNeverWritten(f.original) {
			results[i].File, results[i].Message = f.original.Path, fmt.Sprintf("%s, for %s: %s", f.original.Path, diag.Some(sites[f], ", "), f.detail)
		}
	}
	return results.Unique()
}

// isNeverWritten reports whether a site's package has no file that is a copy of the object's.
func isNeverWritten(o *krm.Object) bool {
	return o.IsLocalConfig() && !o.Is(krm.Kptfile()) || !layout.Holds(layout.Blueprints, o.Path)
}

// original returns an object of the type in a file of a blueprint, unless injection fills it from elsewhere. For an
// injected ConfigMap, such as a capture, it returns the fleet's own.
func (r *run) original(p *place.Placement, file string, t krm.Type) *krm.Object {
	objects := blueprintObjects(p, file, t)
	if i := slices.IndexFunc(objects, func(o *krm.Object) bool { return o.Annotation(nephio.InjectionPointKey) == "" }); i >= 0 {
		return objects[i]
	}
	if len(objects) > 0 && t.Is(krm.ConfigMap()) {
		return r.renderer.Expander.Selected(p.Variant, t)
	}
	return nil
}

// blueprintObjects returns the objects of a type in one file of a placement's blueprint.
func blueprintObjects(p *place.Placement, file string, t krm.Type) []*krm.Object {
	if p == nil || p.Blueprint == nil {
		return nil
	}
	file = path.Join(p.Blueprint.Dir, file)
	return slices.DeleteFunc(slices.Clone(p.Blueprint.Tree()), func(o *krm.Object) bool { return o.Path != file || !o.Is(t) })
}
