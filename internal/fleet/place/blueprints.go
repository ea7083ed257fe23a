package place

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// lentKey marks a Kptfile that stands in for one which a blueprint does not have.
const lentKey = "specialize.krm/lent"

// WithBlueprints calls do while c.List has a Kptfile for each blueprint that needs none: a chart, and a folder that an App names.
func WithBlueprints(c *function.Context, do func()) {
	whole := c.List
	defer func() { c.List = whole }()
	var kptfiles []*krm.Object
	for _, dir := range bareBlueprints(c) {
		kptfiles = append(kptfiles, lentKptfile(dir))
	}
	if kptfiles == nil {
		do()
		return
	}
	whole.View(whole.Dir, slices.Concat(whole.Items(), kptfiles), func(view *krm.List) {
		c.List = view
		do()
	})
}

func lentKptfile(dir string) *krm.Object {
	o := krm.New(krm.Kptfile(), path.Base(dir)).SetAnnotation(krm.LocalConfig, "true").SetAnnotation(lentKey, "true")
	o.Path = path.Join(dir, "Kptfile")
	return o
}

// bareBlueprints returns the folders and archives that are blueprints and have no Kptfile.
func bareBlueprints(c *function.Context) []string {
	var files, charts []string
	if disk := c.Host.Driver.Folder; disk != nil {
		files, charts = slices.Clip(disk.Sources(layout.Blueprints)), disk.Charts(layout.Blueprints)
	}
	named := map[string]bool{}
	for _, o := range c.List.Items() {
		if layout.Holds(layout.Blueprints, o.Path) {
			files = append(files, o.Path)
		} else if o.Is(app.Type()) {
			named[path.Join(layout.Blueprints, app.BlueprintOf(o))] = true
		}
	}
	hasKptfile, bare := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if path.Base(file) == "Kptfile" {
			hasKptfile[path.Dir(file)] = true
		}
		for dir := path.Dir(file); dir != layout.Blueprints && dir != "."; dir = path.Dir(dir) {
			if name, _, _ := strings.Cut(path.Base(dir), "@"); named[path.Join(path.Dir(dir), name)] || named[dir] {
				bare[dir] = true
			}
		}
	}
	archives := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Ext(file) != ".tgz" })
	for _, chart := range slices.Concat(charts, archives) {
		isPart := false
		for dir := path.Dir(chart); dir != "."; dir = path.Dir(dir) {
			isPart = isPart || hasKptfile[dir] || bare[dir]
		}
		bare[chart] = bare[chart] || !isPart && chart != layout.Blueprints
	}
	maps.DeleteFunc(bare, func(dir string, isBare bool) bool { return !isBare || hasKptfile[dir] })
	return slices.Sorted(maps.Keys(bare))
}

// archiveName matches the name that `helm pull` gives an archive.
var archiveName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)(?:-(v?\d+(?:\.\d+)+(?:[-+].*)?))?\.tgz$`) })

// blueprintsIn returns the blueprints by name. A chart's archive is known as <name>@<version>, like a folder.
func blueprintsIn(c *function.Context, packages []*krm.Package) porch.Blueprints {
	blueprints := porch.BlueprintsIn(packages)
	for _, file := range slices.Sorted(maps.Keys(blueprints)) {
		match := archiveName().FindStringSubmatch(file)
		if match == nil {
			continue
		}
		name := strings.TrimSuffix(match[1]+"@"+match[2], "@")
		if other := blueprints[name]; other != nil {
			c.Fail(fmt.Errorf("%s and %s are both the blueprint %s; remove one", other.Dir, blueprints[file].Dir, name))
		}
		blueprints[name] = blueprints[file]
		delete(blueprints, file)
	}
	return blueprints
}

// pinned returns a revision of a blueprint, or nil. A chart's version may or may not start with a v, and a chart in a folder
// without a revision is the version that it says it is.
func (f *Fleet) pinned(name, revision string) *krm.Package {
	plain, blueprints := strings.TrimPrefix(revision, "v"), f.layout.Blueprints
	if found := blueprints[name+"@"+revision]; found != nil {
		return found
	}
	for _, found := range []*krm.Package{blueprints[name+"@"+plain], blueprints[name+"@v"+plain]} {
		if f.chartOf(found) != "" {
			return found
		}
	}
	if found := blueprints[name]; f.chartOf(found) != "" && strings.TrimPrefix(f.versionOf(found), "v") == plain {
		return found
	}
	return nil
}

func (f *Fleet) versionOf(chart *krm.Package) string {
	if _, known := f.versions[chart]; !known {
		f.versions[chart] = helm.Describe(source.Package{Disk: f.disk, Dir: chart.Dir}, ".").Get("version").Text()
	}
	return f.versions[chart]
}

// blueprintOfApp returns the blueprint of an App that names no revision: the folder without one, or the only version there is.
func (f *Fleet) blueprintOfApp(a *app.App) (*krm.Package, error) {
	blueprints := f.layout.Blueprints
	if found := blueprints[a.Blueprint]; found != nil {
		return found, nil
	}
	var revisions []string
	for name := range blueprints {
		if revision, ok := strings.CutPrefix(name, a.Blueprint+"@"); ok && !strings.Contains(revision, "/") {
			revisions = append(revisions, revision)
		}
	}
	switch {
	case len(revisions) == 1:
		return blueprints[a.Blueprint+"@"+revisions[0]], nil
	case len(revisions) > 1:
		return nil, a.From.Errorf("spec.revision", "is missing, and %s/ has %s in the versions %s; name the one that sites run unless an Override says otherwise",
			layout.Blueprints, a.Blueprint, diag.List(revisions))
	case len(a.Objects) > 0 && !a.NamesBlueprint:
		return f.noBlueprint, nil
	case f.disk == nil:
		return nil, a.From.Errorf("", "needs the blueprint %s, and a chart's files do not come through a pipe; run `specialize fleet DIR`", a.Blueprint)
	}
	return nil, a.From.Errorf("", "needs the blueprint %s, which %s/ does not have; correct spec.blueprint, or bring it in with `specialize add`%s",
		a.Blueprint, layout.Blueprints, f.knownBlueprints())
}

// knownBlueprints ends a message with what there is under blueprints/.
func (f *Fleet) knownBlueprints() string {
	if f.disk == nil {
		return ""
	}
	var names []string
	for _, file := range f.disk.Sources(layout.Blueprints) {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, layout.Blueprints+"/"), "/")
		if !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return " (there is " + diag.List(names) + ")"
}

// chartOf returns the path of the chart that a blueprint is, or "" if it is none or its own steps may render it.
func (f *Fleet) chartOf(blueprint *krm.Package) string {
	if blueprint == nil || f.disk == nil {
		return ""
	}
	if _, known := f.charts[blueprint]; !known {
		mayRender := func(step krm.Field) bool {
			function := pipeline.Identify(step).Function
			return function == helm.Image || function == "" && step.Get("exec").Exists()
		}
		isChart := path.Ext(blueprint.Dir) == ".tgz" || slices.Contains(f.disk.Charts(blueprint.Dir), blueprint.Dir)
		f.charts[blueprint] = isChart && !slices.ContainsFunc(blueprint.Kptfile.Get("pipeline", "mutators").Items(), mayRender)
	}
	if f.charts[blueprint] {
		return blueprint.Dir
	}
	return ""
}

// hasChartStep reports whether a blueprint's pipelines render a chart.
func hasChartStep(blueprint *krm.Package) bool {
	if blueprint == nil {
		return false
	}
	isChart := func(step krm.Field) bool { return pipeline.Identify(step).Function == helm.Image }
	return slices.ContainsFunc(blueprint.Kptfile.Get("pipeline", "mutators").Items(), isChart) || slices.ContainsFunc(blueprint.Children, hasChartStep)
}

// noBlueprintName is that of the blueprint of an App that has only objects.
const noBlueprintName = "(none)"

func emptyBlueprint() *krm.Package {
	dir := path.Join(layout.Blueprints, noBlueprintName)
	return krm.NewList(dir, lentKptfile(dir)).Packages()[0]
}

// HasBlueprint reports whether something under blueprints/ goes into the package.
func (p *Placement) HasBlueprint() bool {
	return p.Blueprint != nil && path.Base(p.Blueprint.Dir) != noBlueprintName
}

// IsLent reports whether a blueprint has no Kptfile of its own.
func IsLent(blueprint *krm.Package) bool { return blueprint.Kptfile.Annotation(lentKey) == "true" }
