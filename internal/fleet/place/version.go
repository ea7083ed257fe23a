package place

import (
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/source"
)

// VersionOf returns the name and the version of a placement's blueprint, or "" for what it does not have. The version is
// the one in the name of the folder or the archive, or else that of the blueprint's one chart.
func (f *Fleet) VersionOf(p *Placement) (name, version string) {
	if !p.HasBlueprint() {
		return "", ""
	}
	name = strings.TrimPrefix(p.Blueprint.Dir, layout.Blueprints+"/")
	if match := archiveName().FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	name, version, isPinned := strings.Cut(name, "@")
	if isPinned || f.disk == nil {
		return name, version
	}
	if _, known := f.versions[p.Blueprint]; !known {
		f.versions[p.Blueprint] = ""
		if chart := outermost(f.disk.Charts(p.Blueprint.Dir)); chart != "" {
			f.versions[p.Blueprint] = helm.Describe(source.Package{Disk: f.disk, Dir: chart}, ".").Get("version").Text()
		}
	}
	return name, f.versions[p.Blueprint]
}

// outermost returns the chart that all the others are subcharts of, or "".
func outermost(charts []string) string {
	found := ""
	for _, chart := range charts {
		switch {
		case found == "" || layout.Holds(chart, found):
			found = chart
		case !layout.Holds(found, chart):
			return ""
		}
	}
	return found
}
