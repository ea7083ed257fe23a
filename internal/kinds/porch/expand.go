package porch

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Expander makes site packages. After Prepare, many goroutines may call Expand.
type Expander struct {
	// candidates is the root's objects that injectors may select, by name.
	candidates map[string][]*krm.Object
	trees      map[*krm.Package][]*krm.Object
	points     map[*krm.Package][]krm.Type
}

// NewExpander takes the objects of a fleet's root for those of Porch's cluster.
func NewExpander(root *krm.Package) *Expander {
	e := &Expander{candidates: map[string][]*krm.Object{}, trees: map[*krm.Package][]*krm.Object{}, points: map[*krm.Package][]krm.Type{}}
	for _, o := range root.Items() {
		isPlan := o.Is(siteplan.Type()) && (strings.HasPrefix(o.Path, layout.Plans+"/") || !strings.HasPrefix(o.Path, layout.Variants+"/") && siteplan.IsPlan(o))
		if !isPlan && !strings.HasPrefix(o.Path, layout.Sites+"/") {
			e.candidates[o.Name()] = append(e.candidates[o.Name()], o)
		}
	}
	return e
}

// Prepare parses what the calls of Expand for a variant will share with those for others.
func (e *Expander) Prepare(v *Variant, blueprint *krm.Package) error {
	if e.trees[blueprint] == nil {
		objects := blueprint.Tree()
		templates := make([]*krm.Object, len(objects))
		err := parallel.Each(len(objects), func(i int) (err error) {
			templates[i], err = krm.NewTemplate(objects[i].Clone().StripUpstream())
			return err
		})
		if err != nil {
			return err
		}
		e.trees[blueprint] = templates
		for _, point := range nephio.InjectionPoints(objects) {
			e.points[blueprint] = append(e.points[blueprint], point.Type())
		}
	}
	for _, injector := range v.Injectors {
		for _, o := range e.candidates[injector.Name] {
			if slices.ContainsFunc(e.points[blueprint], o.Is) || nephio.WorkloadCluster.Is(o) {
				o.Pack() // a fleet has thousands, and their trees would slow every collection
			}
		}
	}
	return nil
}

// Expand follows Porch: it clones the blueprint, sets the package context, puts the variant's pipeline in front of the
// package's own, and fills the injection points. It does not render. A slice's point is filled only if fillSlice is set.
func (e *Expander) Expand(v *Variant, blueprint *krm.Package, fillSlice bool) *krm.List {
	dir := v.Dir()
	objects := make([]*krm.Object, len(e.trees[blueprint]))
	for i, o := range e.trees[blueprint] {
		objects[i] = o.Clone()
		objects[i].Path = dir + o.Path[len(blueprint.Dir):]
	}
	list := krm.NewList(dir, objects...)
	top := list.Packages()[0]
	nephio.RenamePackage(top, v.Package)
	top.Kptfile.SetAnnotation(siteplan.RootKey, "").SetAnnotation(ExpandedKey, v.Name)
	if v.Provides != "" {
		top.Kptfile.SetAnnotation(layout.ProvidesKey, v.Provides)
	}
	context := top.EnsureContext()
	v.prependPipeline(top.Kptfile)

	seen := map[string]*krm.Object{}
	for _, point := range nephio.InjectionPoints(list.Items()) {
		id := point.Type().Kind + "." + point.Name()
		if seen[id] != nil {
			point.Root().Failf("is an injection point with the kind and name of %s, which Porch refuses; rename one", seen[id].Path)
		}
		seen[id] = point
		if point.Is(siteplan.Type()) && !fillSlice {
			continue
		}
		source := e.Selected(v, point.Type())
		if source != nil || !point.Is(siteplan.Type()) { // the plan root fills a slice's point when it renders
			nephio.Inject(top, point, source)
		}
	}
	if !v.IsGenerated() {
		if cluster := e.Selected(v, nephio.WorkloadCluster.Type()); cluster != nil {
			nephio.SetContext(top, SiteSettings(cluster))
		}
	}
	nephio.SetContext(top, v.Context)
	for _, key := range v.RemoveKeys {
		context.Get("data").Delete(key)
	}
	return list
}

// Selected returns a copy of the object of a type that the first fitting injector names, or nil.
func (e *Expander) Selected(v *Variant, t krm.Type) *krm.Object {
	fits := func(want, have string) bool { return want == "" || want == have }
	for _, injector := range v.Injectors {
		if !fits(injector.Kind, t.Kind) || !fits(injector.Group, t.Group()) || !fits(injector.Version, path.Base(t.APIVersion)) {
			continue
		}
		for _, o := range e.candidates[injector.Name] {
			if o.Type() == t && (fits(o.Namespace(), v.Namespace) || v.Namespace == "") {
				return o.Clone()
			}
		}
	}
	return nil
}

func (v *Variant) prependPipeline(kptfile *krm.Object) {
	if !v.pipeline.Exists() {
		return
	}
	for _, list := range []string{"mutators", "validators"} {
		var steps []krm.Value
		for i, item := range v.pipeline.Get(list).Items() {
			step := krm.NewFrom(item.Copy())
			step.Get("name").Set(krm.Str(fmt.Sprintf("PackageVariant.%s.%s.%d", v.Name, item.Get("name").Text(), i)))
			steps = append(steps, step.Root().Copy())
		}
		if steps == nil {
			continue
		}
		own := kptfile.Get("pipeline", list)
		for _, item := range own.Items() {
			steps = append(steps, item.Copy())
		}
		own.Set(krm.Seq(steps...))
	}
}

// IsExpanded reports whether a package is one that Expand made, in the place where it put it.
func IsExpanded(pkg *krm.Package) bool {
	return strings.HasPrefix(pkg.Dir, layout.Sites+"/") && pkg.Kptfile.Annotation(ExpandedKey) != ""
}
