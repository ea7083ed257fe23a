package variant

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Blueprints is the packages under blueprints/, by their folder below it.
type Blueprints map[string]*krm.Package

// BlueprintsIn picks the blueprints from a fleet's packages.
func BlueprintsIn(packages []*krm.Package) Blueprints {
	blueprints := Blueprints{}
	for _, pkg := range packages {
		if name, ok := strings.CutPrefix(pkg.Dir, function.BlueprintsDir+"/"); ok {
			blueprints[name] = pkg
		}
	}
	return blueprints
}

// Find returns <package>@<workspace> if there is one, else <package>, else nil.
func (b Blueprints) Find(up Upstream) *krm.Package {
	if pinned := b[up.Package+"@"+up.Workspace]; pinned != nil {
		return pinned
	}
	return b[up.Package]
}

// Expander makes site packages. After Prepare, many goroutines may call Expand.
type Expander struct {
	Blueprints Blueprints
	// candidates is the root's objects that injectors may select, by name.
	candidates map[string][]*krm.Object
	trees      map[*krm.Package][]*krm.Object
	points     map[*krm.Package][]krm.Type
}

// NewExpander takes the objects of a fleet's root for those of Porch's cluster.
func NewExpander(root *krm.Package, blueprints Blueprints) *Expander {
	e := &Expander{Blueprints: blueprints, candidates: map[string][]*krm.Object{}, trees: map[*krm.Package][]*krm.Object{}, points: map[*krm.Package][]krm.Type{}}
	for _, o := range root.Items() {
		isPlan := o.Is(siteplan.Type()) && (strings.HasPrefix(o.Path, siteplan.Dir+"/") || !strings.HasPrefix(o.Path, VariantsDir+"/") && siteplan.IsPlan(o))
		if !isPlan && !strings.HasPrefix(o.Path, SitesDir+"/") {
			e.candidates[o.Name()] = append(e.candidates[o.Name()], o)
		}
	}
	return e
}

// Prepare checks that each variant has a blueprint and a folder of its own, and parses what Expand will share.
func (e *Expander) Prepare(c *function.Context, variants []*Variant) {
	byDir := map[string]*Variant{}
	for _, v := range variants {
		if first := byDir[v.Dir()]; first != nil {
			c.Fail(v.From.Errorf("", "puts a package %s into cluster %s, and so does %s; rename or remove one", v.Package, v.Cluster, first.From))
		}
		byDir[v.Dir()] = v
		blueprint := e.Blueprints.Find(v.Upstream)
		if blueprint == nil {
			c.Fail(v.From.Errorf("", "needs the blueprint %s for %s, and %s/ has only %v; put the package, with its Kptfile, into %s/%s",
				v.Upstream.Package, v.Package, function.BlueprintsDir, slices.Sorted(maps.Keys(e.Blueprints)), function.BlueprintsDir, v.Upstream.Package))
			continue
		}
		if e.trees[blueprint] == nil {
			for _, o := range blueprint.Tree() {
				template, err := o.Clone().StripUpstream().Template()
				if c.Fail(err); err == nil {
					e.trees[blueprint] = append(e.trees[blueprint], template)
				}
			}
			for _, point := range inject.Points(blueprint.Tree()) {
				e.points[blueprint] = append(e.points[blueprint], point.Type())
			}
		}
		for _, injector := range v.Injectors {
			for _, o := range e.candidates[injector.Name] {
				if slices.ContainsFunc(e.points[blueprint], o.Is) || nephioapi.WorkloadCluster.Is(o) {
					o.Shrink() // a fleet has thousands, and their trees would slow every collection
				}
			}
		}
	}
}

// Expand follows Porch: it clones the blueprint, sets the package context, puts the variant's pipeline in front of the
// package's own, and fills the injection points. It does not render. A slice's point is filled only if fillSlice is set.
func (e *Expander) Expand(v *Variant, fillSlice bool) *krm.List {
	blueprint, dir := e.Blueprints.Find(v.Upstream), v.Dir()
	objects := make([]*krm.Object, len(e.trees[blueprint]))
	for i, o := range e.trees[blueprint] {
		objects[i] = o.Clone()
		objects[i].Path = dir + o.Path[len(blueprint.Dir):]
	}
	list := krm.NewList(dir, objects...)
	top := list.Packages()[0]
	inject.Rename(top, v.Package)
	top.Kptfile.SetAnnotation(siteplan.RootKey, "").SetAnnotation(ExpandedKey, v.Name)
	if v.Provides != "" {
		top.Kptfile.SetAnnotation(generated.ProvidesKey, v.Provides)
	}
	context := top.EnsureContext()
	v.prependPipeline(top.Kptfile)

	seen := map[string]*krm.Object{}
	for _, point := range inject.Points(list.Items()) {
		id := point.Type().Kind + "." + point.Name()
		if seen[id] != nil {
			point.Root().Failf("is an injection point with the kind and name of %s, which Porch refuses; rename one", seen[id].Path)
		}
		if seen[id] = point; point.Is(siteplan.Type()) && !fillSlice {
			continue
		}
		source := e.Selected(v, point.Type())
		if source != nil || !point.Is(siteplan.Type()) { // the plan root fills a slice's point when it renders
			inject.Fill(top, point, source)
		}
	}
	if v.Topology == "" {
		if cluster := e.Selected(v, nephioapi.WorkloadCluster.Type()); cluster != nil {
			inject.SetContext(top, SiteSettings(cluster))
		}
	}
	inject.SetContext(top, v.Context)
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
	return strings.HasPrefix(pkg.Dir, SitesDir+"/") && pkg.Kptfile.Annotation(ExpandedKey) != ""
}
