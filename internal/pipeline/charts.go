package pipeline

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// ChartSteps returns how many steps render a Helm chart.
func (p *Plan) ChartSteps() int {
	return len(slices.DeleteFunc(slices.Concat(p.before, p.after), func(s step) bool { return s.means != byHelm }))
}

// WithoutCharts returns a plan without the steps that render a chart.
func (p *Plan) WithoutCharts() *Plan {
	short := *p
	short.before = slices.DeleteFunc(slices.Clone(p.before), func(s step) bool { return s.means == byHelm })
	return &short
}

func (p *Plan) runChart(s step, list *krm.List, config *krm.Object) krm.Results {
	pkg := list.Packages()[0]
	files := p.filesOf(pkg)
	if s.validator { // whose edits are thrown away
		pkg = krm.NewList(list.Dir, Clones(list.Items())...).Packages()[0]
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
