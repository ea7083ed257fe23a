package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/brief"
	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/functions/internal/placement"
	"github.com/specialize/specialize/internal/folders"
	"github.com/specialize/specialize/lib/krm"
)

// finding is a result about a clone, as it is about the blueprint's object.
type finding struct {
	severity krm.Severity
	original *krm.Object
	detail   string
}

// blameBlueprints makes a result name the blueprint's file, where it is the same for several sites or the clone is
// never written to disk. It then stands once for all those sites.
func (r *run) blameBlueprints(results krm.Results) krm.Results {
	placed := map[string]*placement.Placement{}
	for _, u := range r.units {
		if u.placed != nil {
			placed[u.placed.Dir()] = u.placed
		}
	}
	results = results.Unique()
	findings, sites := make([]finding, len(results)), map[finding][]string{}
	for i, result := range results {
		site, inSites := folders.InSites(result.File)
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
			results[i].File, results[i].Message = f.original.Path, fmt.Sprintf("%s, for %s: %s", f.original.Path, brief.Some(sites[f], ", "), f.detail)
		}
	}
	return results.Unique()
}

// isNeverWritten reports whether a site's package has no file that is a copy of the object's.
func isNeverWritten(o *krm.Object) bool {
	return o.IsLocalConfig() && !o.Is(krm.Kptfile()) || !folders.Holds(folders.Blueprints, o.Path)
}

// original returns an object of the type in a file of a blueprint, unless injection fills it from elsewhere. For an
// injected ConfigMap, such as a capture, it returns the fleet's own.
func (r *run) original(p *placement.Placement, file string, t krm.Type) *krm.Object {
	if p == nil || p.Blueprint == nil {
		return nil
	}
	file = path.Join(p.Blueprint.Dir, file)
	objects := slices.DeleteFunc(slices.Clone(p.Blueprint.Tree()), func(o *krm.Object) bool { return o.Path != file || !o.Is(t) })
	if i := slices.IndexFunc(objects, func(o *krm.Object) bool { return o.Annotation(inject.PointKey) == "" }); i >= 0 {
		return objects[i]
	}
	if len(objects) > 0 && t.Is(krm.ConfigMap()) {
		return r.renderer.Expander.Selected(p.Variant, t)
	}
	return nil
}
