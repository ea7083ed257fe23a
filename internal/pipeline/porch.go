package pipeline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// CheckForPorch returns an error for a step that Porch could not run as this package does.
func (p *Plan) CheckForPorch() error {
	packages := p.packages()
	for _, s := range slices.Concat(p.before, p.after) {
		f := p.functions[s.Function]
		switch {
		case s.means == byExec:
			return p.errorf(s, "is a command, which Porch never runs; make it an image, or use output=packages")
		case s.means == byHelm:
			return p.errorf(s, "renders a chart in the blueprint, and Porch gives a step no files; use output=packages")
		case f.ValueKeys == nil || packages[s.kptfile] == nil:
			continue
		}
		pkg := packages[s.kptfile]
		keys := strings.Join(overriddenKeys(f, pkg), ", ")
		if keys == "" {
			continue
		}
		if image := s.Get("image").Text(); image != "" && !strings.HasPrefix(path.Base(image), function.ImagePrefix) {
			if p.isFromVariant(s) {
				return p.errorf(s, "would not see an Override's value for %s under Porch; use the image %s there", keys, f.Image())
			}
			return p.errorf(s, "would not see an Override's value for %s under Porch; run `specialize adopt %s`", keys, p.Blueprint.Dir)
		}
		if context := pkg.Context(); context == nil || pkg.Parent != nil || !selects(s.Field, context) {
			return p.errorf(s, "would not see an Override's value for %s under Porch, since it does not get the top package's context; "+
				"move the step to the top Kptfile, and let it select the ConfigMap kptfile.kpt.dev", keys)
		}
	}
	return nil
}

// overriddenKeys returns the sorted keys that a function reads in a package, and that an Override gives a value.
func overriddenKeys(f function.Function, pkg *krm.Package) []string {
	keys := slices.Sorted(maps.Keys(function.OverriddenValues(pkg)))
	if len(keys) == 0 {
		return nil
	}
	read := f.ValueKeys(pkg)
	return slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(read, key) })
}
