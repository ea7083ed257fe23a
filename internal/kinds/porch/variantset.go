package porch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func repositoryType() krm.Type {
	return krm.Type{APIVersion: "config.porch.kpt.dev/v1alpha1", Kind: "Repository"}
}

// ExpandSets returns the variants of the root's sets. The root's objects stand for those of
// Porch's cluster. A set or a target that lacks its blueprint or its cluster is skipped, and given to lacks.
func ExpandSets(c *function.Context, root *krm.Package, blueprints Blueprints, lacks func(error)) (variants []*Variant) {
	sets := nephio.PackageVariantSet.In(root)
	if sets == nil {
		return nil
	}
	e := &expander{Context: c, root: root, lacks: lacks, repositories: map[string]metadata{}, programs: map[string]cel.Program{}}
	// A cluster stands for the Repository of its name, unless the fleet has that too.
	for _, o := range slices.Concat(nephio.WorkloadCluster.In(root), root.Of(repositoryType())) {
		e.repositories[o.Name()] = metadataOf(o)
	}
	for _, set := range sets {
		upstream := set.Get("spec", "upstream")
		name := upstream.Get("package").Text()
		switch want := nephio.PackageVariantSet.Type(); {
		case set.Type() != want:
			lacks(set.Get("apiVersion").Errorf("is %s, which Porch no longer expands; write it as %s", set.Type().APIVersion, want.APIVersion))
		case name != "" && blueprints.Find(ReadUpstream(upstream)) == nil:
			lacks(upstream.Get("package").Errorf("is %s, and %s", name, blueprints.Lacks(name)))
		default:
			variants = append(variants, e.expand(set)...)
		}
	}
	return variants
}

type expander struct {
	*function.Context
	root         *krm.Package
	lacks        func(error)
	repositories map[string]metadata
	programs     map[string]cel.Program
}

// downstream is one package that a target asks for, before its template is applied.
type downstream struct {
	repo, pkg string
	// object is nil for a repository that the target names.
	object *metadata
}

func (e *expander) expand(set *krm.Object) []*Variant {
	spec := set.Get("spec")
	model := Variant{Set: set.Name(), Namespace: set.Namespace(), From: diag.OriginOf(set), Upstream: readUpstream(spec.Get("upstream"))}
	model.Provides = set.Annotation(layout.ProvidesKey)
	if !layout.IsName(model.Set) {
		set.Get("metadata", "name").Failf("%q %s", model.Set, layout.NameRule)
	}
	validate(spec)
	if set.Err() != nil {
		return nil
	}
	byDir := map[string]*Variant{} // of two targets for one package the later counts, as in Porch
	for _, target := range spec.Get("targets").Items() {
		var absent []string
		for _, d := range e.unroll(target, model) {
			v := model
			if e.apply(target.Get("template"), d, &v) {
				byDir[v.Dir()] = &v
			} else {
				absent = append(absent, v.Cluster)
			}
			if set.Err() != nil { // which most other clusters would repeat
				return nil
			}
		}
		if absent != nil {
			e.lacks(target.Errorf("names %s, and the fleet has no such WorkloadCluster or Repository; add it, or correct the name", diag.List(absent)))
		}
	}
	return slices.SortedFunc(maps.Values(byDir), func(a, b *Variant) int { return strings.Compare(a.Dir(), b.Dir()) })
}

func readUpstream(field krm.Field) Upstream {
	field.Only("repo", "package", "revision", "workspaceName")
	required(field.Get("repo"), field.Get("package"))
	upstream := ReadUpstream(field)
	if !layout.IsName(upstream.Workspace) {
		field.Get("workspaceName").Failf("%q is not a usable workspace name; name the blueprint's workspace, such as v1 or main", upstream.Workspace)
	}
	return upstream
}

// unroll returns what one of the three kinds of target stands for.
func (e *expander) unroll(target krm.Field, model Variant) []downstream {
	var all []downstream
	for _, repository := range target.Get("repositories").Items() {
		names := repository.Get("packageNames").Strings()
		if names == nil {
			names = []string{model.Upstream.Package}
		}
		for _, name := range names {
			all = append(all, downstream{repo: repository.Get("name").Text(), pkg: name})
		}
	}
	if all != nil {
		return all
	}
	candidates, selector := e.candidates(target)
	known := parse.Labels{}
	for _, m := range candidates {
		known.Add(m.name, m.labels)
		inNamespace := m.namespace == "" || model.Namespace == "" || m.namespace == model.Namespace
		if inNamespace && selector.Matches(labels.Set(m.labels)) {
			all = append(all, downstream{repo: m.name, pkg: model.Upstream.Package, object: &m})
		}
	}
	name := target.Get("objectSelector", "name")
	isAnother := func(d downstream) bool { return d.repo != name.Text() }
	switch typo := known.MistypedKey(selector); {
	case typo != "":
		e.Fail(target.Errorf("%s", typo))
	case name.Exists() && slices.ContainsFunc(all, isAnother):
		e.Fail(name.Errorf("is ignored by Porch, so the target selects other objects too; select by a label, or list the cluster under repositories"))
	case all == nil:
		e.Warn(target.Errorf("(%s) matches nothing, so it puts %s nowhere; check the labels and the kind", cmp.Or(selector.String(), "any labels"), model.Upstream.Package))
	}
	return all
}

// candidates returns the objects that a target's selector chooses from.
func (e *expander) candidates(target krm.Field) ([]metadata, labels.Selector) {
	repositories := func() []metadata {
		return slices.SortedFunc(maps.Values(e.repositories), func(a, b metadata) int { return strings.Compare(a.name, b.name) })
	}
	field := target.Get("objectSelector")
	if !field.Exists() {
		return repositories(), parse.Selector(target.Get("repositorySelector"))
	}
	selector := parse.SelectorWithin(field)
	t := krm.Type{APIVersion: field.Get("apiVersion").Text(), Kind: field.Get("kind").Text()}
	if t.Is(repositoryType()) {
		return repositories(), selector
	}
	var found []metadata
	for _, o := range e.root.Of(t) {
		if !layout.Holds(layout.Sites, o.Path) && !layout.Holds(layout.Facts, o.Path) {
			found = append(found, metadataOf(o))
		}
	}
	for _, meant := range []krm.Type{nephio.WorkloadCluster.Type(), repositoryType()} {
		if found == nil && !t.Is(meant) && diag.IsLikelyTypo(t.Kind, meant.Kind) {
			e.Fail(field.Errorf("is for %s of %s, and the fleet has none; write %s of %s", t.Kind, t.APIVersion, meant.Kind, meant.APIVersion))
		}
	}
	return found, selector
}

// apply fills in a variant from a template, and reports whether its repository is there.
func (e *expander) apply(template krm.Field, d downstream, v *Variant) bool {
	upstream := metadata{name: v.Upstream.Repo + "." + strings.ReplaceAll(v.Upstream.Package, "/", ".") + "." + v.Upstream.Workspace, namespace: v.Namespace}
	s := &scope{programs: e.programs, subject: d.repo, inputs: map[string]any{
		"repoDefault": d.repo, "packageDefault": d.pkg, "upstream": upstream.input(), "target": map[string]string{"repo": d.repo, "package": d.pkg},
	}}
	if d.object != nil {
		s.inputs["target"] = d.object.input()
	}
	v.Cluster = cmp.Or(s.either(template.Get("downstream"), "repo"), d.repo)
	repository, known := e.repositories[v.Cluster]
	if !known {
		return false
	}
	s.inputs["repository"] = repository.input()
	v.Namespace = cmp.Or(v.Namespace, repository.namespace)
	v.Package = cmp.Or(s.either(template.Get("downstream"), "package"), d.pkg)
	if !layout.IsName(v.Package) {
		template.Get("downstream").Failf("gives the package %q, which %s", v.Package, layout.NameRule)
	}
	if !layout.IsName(v.Cluster) {
		template.Get("downstream").Failf("gives the repository %q, which %s", v.Cluster, layout.NameRule)
	}
	v.Name = VariantName(v.Set, v.Cluster, v.Package)
	v.AdoptionPolicy, v.DeletionPolicy = template.Get("adoptionPolicy").Text(), template.Get("deletionPolicy").Text()
	v.Labels = s.overlay(template.Get("labels"), template.Get("labelExprs"))
	v.Annotations = s.overlay(template.Get("annotations"), template.Get("annotationExprs"))
	s.fillContext(template.Get("packageContext"), v)
	for _, item := range template.Get("injectors").Items() {
		v.Injectors = append(v.Injectors, Injector{
			Name: s.either(item, "name"), Group: item.Get("group").Text(), Version: item.Get("version").Text(), Kind: item.Get("kind").Text(),
		})
	}
	v.SetPipeline(s.pipeline(template.Get("pipeline")))
	return true
}

func (s *scope) fillContext(context krm.Field, v *Variant) {
	v.Context = s.overlay(context.Get("data"), context.Get("dataExprs"))
	v.RemoveKeys = context.Get("removeKeys").Strings()
	for _, expression := range context.Get("removeKeyExprs").Items() {
		v.RemoveKeys = append(v.RemoveKeys, s.evaluate(expression))
	}
	slices.Sort(v.RemoveKeys)
	v.RemoveKeys = slices.Compact(v.RemoveKeys)
	v.CheckContext(context)
}

func (s *scope) pipeline(template krm.Field) krm.Value {
	pipeline := krm.Map()
	for list, steps := range template.Entries() {
		pipeline.With(list, krm.SeqOf(steps.Items(), func(item krm.Field) krm.Value {
			step := krm.NewFrom(item.Copy()).Root()
			step.Delete("configMapExprs")
			step.Get("configMap").Set(krm.StrMap(s.overlay(item.Get("configMap"), item.Get("configMapExprs"))).OrAbsent())
			return step.Copy()
		}).OrAbsent())
	}
	return pipeline.OrAbsent()
}
