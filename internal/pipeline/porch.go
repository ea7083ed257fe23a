package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/catalog/applysetters"
	"github.com/specialize/specialize/lib/function"
)

// CheckForPorch returns an error for a step that Porch could not run as this package does.
func (p *Plan) CheckForPorch() error {
	packages := p.packages()
	for _, s := range slices.Concat(p.before, p.after) {
		switch {
		case s.means == byExec:
			return p.errorf(s, "is a command, which Porch never runs; make it an image, or use output=packages")
		case s.means == byHelm:
			return p.errorf(s, "renders a chart in the blueprint, and Porch gives a step no files; use output=packages")
		case s.Function != applysetters.Name || packages[s.kptfile] == nil:
			continue
		}
		pkg := packages[s.kptfile]
		keys := strings.Join(applysetters.Overridden(pkg), ", ")
		if keys == "" {
			continue
		}
		if image := s.Get("image").Text(); image != "" && !strings.HasPrefix(path.Base(image), function.ImagePrefix) {
			if p.isFromVariant(s) {
				return p.errorf(s, "would not see an Override's value for %s under Porch; use the image %s%s there", keys, function.ImagePrefix, applysetters.Name)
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
