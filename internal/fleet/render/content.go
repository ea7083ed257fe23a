package render

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/krm"
)

// objectsOf returns the objects of a placement's App, each with the file that it goes to.
func objectsOf(p *place.Placement) []*krm.Object {
	var objects []*krm.Object
	for _, text := range p.Content.Objects {
		value, _ := krm.ValueOf(json.RawMessage(text)) // it was written from an object
		o := krm.NewFrom(value)
		o.Path = path.Join("objects", krm.FileName(strings.ToLower(o.Type().Kind)+"_"+o.Name())+".yaml")
		objects = append(objects, o)
	}
	return objects
}

// addContent puts a placement's chart and its App's objects and requirements into its package, so that patches and steps see them.
func (r *Renderer) addContent(list *krm.List, p *place.Placement, plan *pipeline.Plan) (results krm.Results) {
	top := list.Packages()[0]
	for _, o := range objectsOf(p) {
		patch.QuoteTexts(o)
		top.Add(o)
	}
	if !r.Builds(plan) { // a kustomization's patches name its objects as they are written
		defaultNamespace(list, p)
	}
	if p.Chart != "" {
		objects, err := r.renderChart(p)
		results = chartResults(p, err)
		if !results.Failed() {
			results.Add(krm.Error, helm.Add(top, p.Content.Helm.Release, objects))
		}
	}
	results.Add(krm.Error, r.addRequests(top, p))
	return results
}

func (r *Renderer) renderChart(p *place.Placement) ([]*krm.Object, error) {
	chart, err := p.LoadChart(r.Host.Driver)
	if err != nil {
		return nil, err
	}
	manifest, err := chart.Render(r.Host.Driver, p.Release())
	if err != nil {
		return nil, err
	}
	return manifest.Place(p.Content.Namespace, p.Content.Helm.Definitions)
}

// chartResults makes each of a chart's errors name the App, and the file that a faulty value has come from.
func chartResults(p *place.Placement, err error) (results krm.Results) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			results = append(results, chartResults(p, each)...)
		}
		return results
	}
	if err == nil {
		return nil
	}
	problem := &krm.Problem{Package: p.Dir(), Object: p.From.ID, Detail: err.Error()}
	if faulty, ok := errors.AsType[*helm.ValueError](err); ok && len(faulty.Path) > 0 {
		values, _ := p.Values.TraceChartValues(p.ChartLayers) // they have been merged before
		i := slices.IndexFunc(values, func(v override.ChartValue) bool {
			shared := min(len(v.Path), len(faulty.Path))
			return slices.Equal(v.Path[:shared], faulty.Path[:shared])
		})
		if i >= 0 {
			problem.Note("the value is from %s", values[i].Layer.Source())
		}
	}
	results.Add(krm.Error, problem)
	return results
}

// addRequests gives a package its App's interfaces and pools as requirements, and the cluster that they are for.
func (r *Renderer) addRequests(top *krm.Package, p *place.Placement) error {
	if p.Requests == nil {
		return nil
	}
	if len(nephio.WorkloadCluster.In(top)) == 0 {
		cluster := r.Expander.Selected(p.Variant, nephio.WorkloadCluster.Type()).SetAnnotation(krm.LocalConfig, "true")
		written := diag.OriginOf(cluster)
		cluster.Path = "cluster.yaml"
		cluster.Get("spec", "clusterName").Set(krm.Str(p.Site))
		cluster.NameFields(func(field string) string { return written.Errorf(field, "").Error() })
		top.Add(cluster)
	}
	namespace, err := namespaceOfNADs(top, p)
	p.Requests.AddTo(top, namespace, p.Content.NADs)
	return err
}

// namespaceOfNADs returns where the package's pods look for a NetworkAttachmentDefinition: in the App's namespace, unless
// all the objects lie in one other.
func namespaceOfNADs(top *krm.Package, p *place.Placement) (string, error) {
	var namespaces []string
	for _, o := range top.Tree() {
		if o.Namespace() != "" && !o.IsLocalConfig() && !slices.Contains(namespaces, o.Namespace()) {
			namespaces = append(namespaces, o.Namespace())
		}
	}
	if len(namespaces) == 1 {
		return namespaces[0], nil
	}
	if len(namespaces) > 1 && len(p.Content.NADs) > 0 && !slices.Contains(namespaces, p.Content.Namespace) {
		const fault = "does not say where the NetworkAttachmentDefinitions go, since the package has objects in %s; name the one that its pods are in"
		return "default", &krm.Problem{Package: p.Dir(), Object: p.From.ID, Field: "spec.namespace", Detail: fmt.Sprintf(fault, diag.List(namespaces))}
	}
	return cmp.Or(p.Content.Namespace, "default"), nil
}

// buildWithoutApp builds a blueprint's kustomization. What the App has added stays out of that, since a prefix would give it
// other names than references have given the package.
func buildWithoutApp(list *krm.List, p *place.Placement, plan *pipeline.Plan) krm.Results {
	top := list.Packages()[0]
	ownFiles := map[string]bool{}
	for _, o := range objectsOf(p) {
		ownFiles[path.Join(top.Dir, o.Path)] = true
	}
	var objects, nads []*krm.Object
	for _, o := range top.Items() {
		switch {
		case ownFiles[o.Path]:
			objects = append(objects, o.Clone())
		case nephio.NAD.Is(o) && nephio.OwnerOf(o).Is(nephio.Interface) && slices.Contains(p.Content.NADs, nephio.OwnerOf(o).Name()):
			nads = append(nads, o.Clone())
		default:
			continue
		}
		o.Remove()
	}
	results := plan.Kustomize(list.Packages()[0])
	list.Add(objects...)
	defaultNamespace(list, p)
	namespace, err := namespaceOfNADs(list.Packages()[0], p)
	results.Add(krm.Error, err)
	for _, o := range nads {
		o.Path = path.Join(top.Dir, namespace, path.Base(o.Path))
		list.Add(o.SetNamespace(namespace))
	}
	return results
}

// defaultNamespace gives the placement's namespace to the objects that name none.
func defaultNamespace(list *krm.List, p *place.Placement) {
	if p.Content.Namespace == "" {
		return
	}
	lacking := slices.DeleteFunc(slices.Clone(list.Items()), func(o *krm.Object) bool { return o.Namespace() != "" || isInstruction(o) })
	kubeapi.DefaultNamespace(lacking, p.Content.Namespace, p.Content.Helm.Definitions)
}

// isInstruction reports whether an object is for kustomize, or is encrypted, and so must stay as it is.
func isInstruction(o *krm.Object) bool {
	return o.Type().Group() == layout.KustomizationType().Group() || o.Get("sops").IsMap()
}

// Definitions returns the kinds that a placement's chart and its App's objects add to its cluster. What is wrong with
// them is left for Render to report.
func (r *Renderer) Definitions(p *place.Placement) []kubeapi.Definition {
	definitions := kubeapi.Definitions(objectsOf(p))
	if p.Chart != "" {
		if chart, err := p.LoadChart(r.Host.Driver); err == nil {
			definitions = append(definitions, chart.Definitions(r.Host.Driver, p.Release())...)
		}
	} else if p.HasChart() {
		if plan, results := r.plan(r.Clone(p), p); !results.Failed() {
			definitions = append(definitions, plan.ChartDefinitions()...)
		}
	}
	return definitions
}
