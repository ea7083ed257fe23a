package pipeline

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// BeforeCharts returns a plan that ends before the first step that renders a chart, for a chart whose values are not known
// yet. The later steps may need its objects, so only those stay that claim by their settings alone.
func (p *Plan) BeforeCharts() *Plan {
	short, sawChart := *p, false
	short.before = slices.DeleteFunc(slices.Clone(p.before), func(s step) bool {
		sawChart = sawChart || s.means == byHelm
		return sawChart && p.functions[s.Function].Claims != function.ClaimsBySettings
	})
	return &short
}

// ChartDefinitions returns the kinds that the steps' charts define.
func (p *Plan) ChartDefinitions() (definitions []kubeapi.Definition) {
	packages := p.packages()
	for _, s := range slices.Concat(p.before, p.after) {
		pkg := packages[s.kptfile]
		if s.means != byHelm || pkg == nil {
			continue
		}
		if config, err := p.configOf(s, pkg); err == nil {
			definitions = append(definitions, helm.Step{Driver: p.Host.Driver, Files: p.filesOf(pkg), Package: pkg, Site: p.Charts}.Definitions(config)...)
		}
	}
	return definitions
}

func (p *Plan) runChart(s step, list *krm.List, config *krm.Object) krm.Results {
	pkg := list.Packages()[0]
	files := p.filesOf(pkg)
	if s.validator { // whose edits are thrown away
		pkg = krm.NewList(list.Dir, Clones(list.Items())...).Packages()[0]
	}
	isOther := func(other step) bool {
		return other.means == byHelm && other.Path()+other.kptfile.Path != s.Path()+s.kptfile.Path
	}
	if p.Charts.IsForOneRelease() && slices.ContainsFunc(slices.Concat(p.before, p.after), isOther) {
		var results krm.Results
		results.Add(krm.Error, helm.ErrManyReleases)
		return results
	}
	installed, results := helm.Step{Driver: p.Host.Driver, Files: files, Package: pkg, Site: p.Charts}.Run(config)
	p.Installed = append(p.Installed, installed...)
	return results
}

// keepOtherNamespaces is called before set-namespace, and what it returns after it. That step is meant to move a release,
// and not what the chart has put elsewhere on purpose, such as a RoleBinding in kube-system.
func (p *Plan) keepOtherNamespaces() (restore func()) {
	type written struct {
		field krm.Field
		name  string
	}
	var kept []written
	for _, release := range p.Installed {
		// A chart with nothing in the release's namespace takes its own from a value, and is moved as a whole.
		isSplit := slices.ContainsFunc(release.Objects, func(o *krm.Object) bool { return o.Namespace() == release.Namespace })
		for _, o := range release.Objects {
			for _, field := range namespaceFields(o) {
				name := field.Text()
				if name != "" && name != release.Namespace && (isSplit || strings.HasPrefix(name, "kube-")) {
					kept = append(kept, written{field, name})
				}
			}
		}
	}
	return func() {
		for _, w := range kept {
			w.field.Set(krm.Str(w.name))
		}
	}
}

func namespaceFields(o *krm.Object) []krm.Field {
	fields := []krm.Field{o.Get("metadata", "namespace")}
	if strings.HasSuffix(o.Type().Kind, "RoleBinding") {
		for _, subject := range o.Get("subjects").Items() {
			fields = append(fields, subject.Get("namespace"))
		}
	}
	return fields
}

// movesEverything reports whether a step is set-namespace, and has not been told which objects to move.
func (s step) movesEverything(in function.Input) bool {
	const matcher = "namespaceMatcher"
	if s.Function != "set-namespace" || s.narrows() || in.Args[matcher] != "" {
		return false
	}
	return in.Config == nil || !in.Config.Get(matcher).Exists()
}
