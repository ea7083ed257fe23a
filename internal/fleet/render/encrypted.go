package render

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// restoreEncrypted gives a rendered package its blueprint's encrypted documents as they were, since any change breaks
// their MAC. They go without the labels and annotations that a step gives to everything. Any other change is an error.
func (r *Renderer) restoreEncrypted(list *krm.List, blueprint *krm.Package) error {
	type key struct{ blueprint *krm.Package }
	originals := driver.Remember(r.memory, key{blueprint}, func() []*krm.Object {
		return slices.DeleteFunc(pipeline.Clones(blueprint.Tree()), func(o *krm.Object) bool { return !secret.IsEncrypted(o) })
	})
	if len(originals) == 0 {
		return nil
	}
	var errs []error
	restored := pipeline.Clones(originals)
	stays := map[*krm.Object]bool{}
	for _, o := range list.Items() {
		if !secret.IsEncrypted(o) {
			continue
		}
		i := slices.IndexFunc(restored, func(original *krm.Object) bool { return original.ID() == o.ID() })
		if i < 0 {
			errs = append(errs, o.Errorf("is encrypted, and the pipeline has changed its name or namespace, so SOPS would refuse it; "+
				"encrypt it with the name and the namespace that it has on the site"))
			continue
		}
		for _, c := range krm.DiffFields(restored[i].Root(), o.Root()) {
			if c.Path[0].Key != "metadata" {
				errs = append(errs, o.Errorf("is encrypted, and the pipeline has changed its %s, so SOPS would refuse it; keep the step away from it with exclude", c.Path))
			}
		}
		o.Remove()
		stays[restored[i]] = true
	}
	for _, o := range restored {
		if stays[o] {
			o.Path = path.Join(list.Dir, strings.TrimPrefix(o.Path, blueprint.Dir))
			list.Add(o)
		}
	}
	return errors.Join(errs...)
}
