package fleet

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/brief"
	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/functions/internal/variant"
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
	variants := map[string]*variant.Variant{}
	for _, u := range r.units {
		if u.variant != nil {
			variants[u.variant.Dir()] = u.variant
		}
	}
	results = results.Unique()
	findings, sites := make([]finding, len(results)), map[finding][]string{}
	for i, result := range results {
		steps := strings.SplitN(result.File, "/", 4) // sites, the cluster, the package, the file
		detail, plain := strings.CutPrefix(result.Message, result.File+": ")
		if !plain || len(steps) < 4 {
			continue
		}
		if o := r.original(variants[path.Join(steps[:3]...)], steps[3], result.Object.Type); o != nil {
			findings[i] = finding{result.Severity, o, detail}
			sites[findings[i]] = append(sites[findings[i]], path.Join(steps[1:3]...))
		}
	}
	for i, f := range findings {
		if len(sites[f]) > 1 || f.original != nil && f.original.IsLocalConfig() && !f.original.Is(krm.Kptfile()) {
			results[i].File, results[i].Message = f.original.Path, fmt.Sprintf("%s, for %s: %s", f.original.Path, brief.Some(sites[f], ", "), f.detail)
		}
	}
	return results.Unique()
}

// original returns an object of the type in a file of the variant's blueprint, unless injection fills it from elsewhere.
func (r *run) original(v *variant.Variant, file string, t krm.Type) *krm.Object {
	if v == nil || r.expander.Blueprints.Find(v.Upstream) == nil {
		return nil
	}
	blueprint := r.expander.Blueprints.Find(v.Upstream)
	objects, file := blueprint.Tree(), path.Join(blueprint.Dir, file)
	if i := slices.IndexFunc(objects, func(o *krm.Object) bool { return o.Path == file && o.Is(t) && o.Annotation(inject.PointKey) == "" }); i >= 0 {
		return objects[i]
	}
	return nil
}
