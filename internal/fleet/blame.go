package fleet

import (
	"cmp"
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
	placed := map[string]*place.Placement{}
	for _, u := range r.units {
		if u.placed != nil {
			placed[u.placed.Dir()] = u.placed
		}
	}
	var findings []*finding
	known := map[findingKey]*finding{}
	for _, result := range results.Unique() {
		site, _ := layout.InSites(cmp.Or(result.File, result.Package))
		f := &finding{Result: result, first: placed[site.Dir()]}
		if f.first == nil {
			findings = append(findings, f)
			continue
		}
		f.notePatches(site.Rest)
		if !f.Placed && f.File != "" {
			f.original = r.original(f.first, site.Rest, f.Object.Type)
		}
		key := f.key()
		if same := known[key]; same != nil {
			same.Sites = append(append(same.Sites, f.first.Label()), f.Sites...)
			continue
		}
		known[key] = f
		findings = append(findings, f)
	}
	blamed := make(krm.Results, len(findings))
	for i, f := range findings {
		blamed[i] = f.result()
	}
	return blamed
}

// finding is a result, with the sites that share it.
type finding struct {
	krm.Result
	// first is the placement that the result is about. It is nil for a result about no site.
	first *place.Placement
	// original is the object that people have written, if the result is about a copy of one.
	original *krm.Object
}

// findingKey is equal for results that differ only in their site.
type findingKey struct {
	severity krm.Severity
	original *krm.Object
	message  string
	// overrides holds those that the message names, since people name an Override after its site.
	overrides string
}

func (f *finding) key() findingKey {
	if f.original != nil {
		return findingKey{severity: f.Severity, original: f.original, message: f.Local()}
	}
	alone := f.Problem
	alone.Sites = nil
	message := alone.Within(f.first.Dir())
	key := findingKey{severity: f.Severity, message: strings.NewReplacer(f.first.Dir(), "\x00", f.first.Site, "\x01").Replace(message)}
	for _, o := range f.first.Overrides {
		if name := o.From.ID.String(); strings.Contains(message, name) {
			key.overrides += name + "\n"
		}
	}
	return key
}

// result names the blueprint's file where several sites share the finding, or the site has no file that shows it.
func (f *finding) result() krm.Result {
	if f.first == nil {
		return f.Result
	}
	result := f.Result
	result.Package = cmp.Or(result.Package, f.first.Dir())
	result.Sites = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(f.Sites))), func(site string) bool { return site == f.first.Label() })
	isStep := strings.HasPrefix(f.Field, "pipeline") // which a site's Kptfile does not have
	if f.original != nil && (len(result.Sites) > 0 || isStep || isNeverWritten(f.original)) {
		result.Package, result.File = "", f.original.Path
		result.Sites = slices.Insert(result.Sites, 0, f.first.Label())
	}
	return result
}

// notePatches says in an error about a field of a blueprint's object which patches have changed that object, since the
// blueprint's file may not show the fault.
func (f *finding) notePatches(file string) {
	if f.Severity != krm.Error || f.Field == "" || len(f.first.Patches) == 0 {
		return
	}
	for _, o := range blueprintObjects(f.first, file, f.Object.Type) {
		places := patch.PlacesFor(o, f.first.Patches)
		if o.Name() == f.Object.Name && len(places) > 0 && !strings.Contains(f.Detail, places[0]) {
			f.Note("the object is patched by %s", diag.Some(places, ", "))
		}
	}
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
