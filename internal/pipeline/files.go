package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/kustomize"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/krm"
)

// inlineConfig is the name that kpt gives the ConfigMap which it makes of a step's configMap.
const inlineConfig = "function-input"

// inlineFieldName gives the name that a field of that ConfigMap has in the step.
func inlineFieldName(field string) string {
	if key, isData := strings.CutPrefix(field, "data"); isData {
		return "configMap" + key
	}
	return ""
}

// filesOf returns the files that a package was read from.
func (p *Plan) filesOf(pkg *krm.Package) source.Package {
	dir := pkg.Dir
	if p.Blueprint != nil {
		dir = p.Blueprint.Dir + strings.TrimPrefix(dir, p.list.Dir)
	}
	return source.Package{Disk: p.Host.Driver.Folder, Dir: dir}
}

// configOf returns a copy of a step's functionConfig, with the edits of the steps before it, or nil if it has none.
func (p *Plan) configOf(s step, pkg *krm.Package) (*krm.Object, error) {
	inline, file := s.Get("configMap"), s.Get("configPath")
	switch {
	case inline.Exists() && file.Exists():
		return nil, s.Errorf("has both a configMap and a configPath; keep one")
	case inline.Exists():
		config := krm.New(krm.ConfigMap(), inlineConfig)
		config.Path = pkg.Kptfile.Path
		config.Get("data").Set(inline.Copy())
		return config, nil
	case !file.Exists():
		return nil, nil
	}
	name := path.Join(pkg.Dir, file.Text())
	found := slices.DeleteFunc(slices.Clone(pkg.Items()), func(o *krm.Object) bool { return o.Path != name })
	if len(found) == 1 {
		return found[0].Clone(), nil
	}
	// kpt reads the file itself, so it may be one that .krmignore lists, or hold a List.
	if files := p.filesOf(pkg); files.Has(file.Text()) {
		data, err := files.Read(file.Text())
		if err != nil {
			return nil, file.Errorf("cannot be read: %v", err)
		}
		config, err := krm.ParseData(data)
		if err == nil && config.Type().Kind != "" {
			config.Path = name
			return config, nil
		}
	}
	return nil, file.Errorf("%q holds %d objects of this package; name a file that holds the one functionConfig", file.Text(), len(found))
}

// CheckCharts returns an error if the package has a Helm chart that no step renders, since a site would go without it.
func (p *Plan) CheckCharts() error {
	top := p.list.Packages()[0]
	files := p.filesOf(top)
	charts := files.Charts()
	if len(charts) == 0 || p.IsChart {
		return nil
	}
	// Which chart a step renders may differ by site, and a command may run Helm itself.
	mayRender := func(s step) bool { return s.means == byHelm || s.means == byExec }
	if slices.ContainsFunc(slices.Concat(p.before, p.after), mayRender) {
		return nil
	}
	return top.Kptfile.Get("pipeline").Errorf("has no step that renders the Helm chart in %s; add the image %s%s with a RenderHelmChart, "+
		"or list the chart in .krmignore", path.Join(files.Dir, charts[0]), catalogRegistry, helm.Image)
}

// Kustomization returns the name of the kustomization at the top of the list, or "".
func (p *Plan) Kustomization() string {
	if p.IsChart {
		return ""
	}
	top := p.list.Packages()[0]
	return kustomize.In(top, p.filesOf(top))
}

// Kustomized returns the topmost packages that have a kustomization at their top.
func (p *Plan) Kustomized() []*krm.Package {
	var found []*krm.Package
	var visit func(*krm.Package)
	visit = func(pkg *krm.Package) {
		if pkg.Kptfile != nil && kustomize.In(pkg, p.filesOf(pkg)) != "" {
			found = append(found, pkg)
			return
		}
		for _, child := range pkg.Children {
			visit(child)
		}
	}
	visit(p.list.Packages()[0])
	return found
}

// Kustomize builds the kustomization at the top of a package. Call it after Finish.
func (p *Plan) Kustomize(pkg *krm.Package) (results krm.Results) {
	files := p.filesOf(pkg)
	name := kustomize.In(pkg, files)
	used, built := kustomize.Build(pkg, files)
	for _, r := range built {
		format := "ends with %s, and %s"
		if r.Severity == krm.Error {
			format = "ends with %s, and it cannot be built: %s"
		}
		results.Add(r.Severity, pkg.Kptfile.Get("pipeline").Errorf(format, name, r.Message()))
	}
	if files.Disk != nil && p.Blueprint == nil {
		for _, file := range used {
			files.Disk.Consume(path.Join(files.Dir, file))
		}
	}
	return results
}
