// Package porch holds Porch's PackageVariants and PackageVariantSets as plain values, and makes from them the packages
// that Porch would make. A generated variant speaks to its package's own steps through keys of the package context.
package porch

import (
	"crypto/sha1"
	"encoding/hex"
	"path"
	"slices"
	"strconv"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	// TopologyKey marks what was generated from an NFTopology, with its name.
	TopologyKey = "specialize.krm/topology"
	// SetKey marks a variant that was generated from a PackageVariantSet, with its name.
	SetKey = "specialize.krm/variant-set"
	// AppKey marks a variant that was generated from an App, with its name.
	AppKey = "specialize.krm/app"
	// ExpandedKey marks the Kptfile of a package that was expanded from a variant, with the variant's name.
	ExpandedKey = "specialize.krm/variant"

	approvalKey = "approval.nephio.org/policy"
)

// Variant is a PackageVariant.
type Variant struct {
	Name, Namespace string
	// Topology, Set or App names what the variant was generated from. All are empty if someone wrote it by hand.
	Topology, Set, App string
	From               diag.Origin
	Upstream           Upstream
	// Cluster and Package are the downstream repository and package.
	Cluster, Package   string
	Provides, Approval string
	Context            map[string]string
	RemoveKeys         []string
	Injectors          []Injector
	// ByRevision is true if only upstream.revision names the workspace, which Porch does not read in a variant.
	ByRevision bool
	// These come from a set's template, and matter only to Porch.
	Labels, Annotations            map[string]string
	AdoptionPolicy, DeletionPolicy string

	pipeline krm.Field
}

// Upstream names a blueprint.
type Upstream struct{ Repo, Package, Workspace string }

// Injector selects an object to inject by its name, and perhaps its group, version and kind.
type Injector struct{ Name, Group, Version, Kind string }

// VariantName returns the name that Porch gives a PackageVariantSet's variant.
func VariantName(set, repo, pkg string) string {
	const longest, kept = 63, 54
	name := set + "-" + repo + "-" + pkg
	if len(name) <= longest {
		return name
	}
	sum := sha1.Sum([]byte(name))
	name = name[:kept]
	if name[kept-1] == '.' { // no name may hold ".-"
		name = name[:kept-1] + "-"
	}
	return name + "-" + hex.EncodeToString(sum[:4])
}

// IsGenerated reports whether an object is a PackageVariant that was generated, and not written by hand.
func IsGenerated(o *krm.Object) bool {
	return nephio.PackageVariant.Is(o) && o.Annotation(TopologyKey)+o.Annotation(SetKey)+o.Annotation(AppKey) != ""
}

// IsGenerated reports whether the variant was generated, and not written by hand.
func (v *Variant) IsGenerated() bool { return v.Topology+v.Set+v.App != "" }

// HasPipeline reports whether the variant puts steps in front of its package's own.
func (v *Variant) HasPipeline() bool { return v.pipeline.Exists() }

// SetPipeline gives the variant its steps.
func (v *Variant) SetPipeline(pipeline krm.Value) {
	if !pipeline.IsZero() {
		v.pipeline = krm.NewFrom(pipeline).Root()
	}
}

// Dir returns the folder of the variant's site package.
func (v *Variant) Dir() string { return path.Join(layout.Sites, v.Cluster, v.Package) }

// File returns the file that a generated variant is written to.
func (v *Variant) File() string { return path.Join(layout.Variants, v.Cluster+".yaml") }

// SiteSettings returns a WorkloadCluster's site settings as package-context data.
func SiteSettings(cluster *krm.Object) map[string]string {
	var data map[string]string
	for key, value := range function.SiteSettings(cluster) {
		if data == nil {
			data = map[string]string{}
		}
		data[key] = value.Text()
	}
	return data
}

// ReadVariant reads a PackageVariant. What is wrong with it becomes a fault of the object.
func ReadVariant(o *krm.Object) *Variant {
	spec := o.Get("spec")
	up, down := spec.Get("upstream"), spec.Get("downstream")
	v := &Variant{
		Name: o.Name(), Namespace: o.Namespace(), Topology: o.Annotation(TopologyKey), Set: o.Annotation(SetKey), App: o.Annotation(AppKey),
		From: diag.OriginOf(o), Provides: o.Annotation(layout.ProvidesKey),
		Upstream: ReadUpstream(up),
		Cluster:  down.Get("repo").Text(), Package: down.Get("package").Text(),
		Context: spec.Get("packageContext", "data").StringMap(), RemoveKeys: spec.Get("packageContext", "removeKeys").Strings(),
		pipeline: spec.Get("pipeline"),
	}
	v.ByRevision = up.Get("workspaceName").Text() == "" && v.Upstream.Workspace != "" && v.Upstream.Workspace != "main"
	if v.Upstream.Package == "" {
		up.Get("package").Failf("is missing; name the blueprint")
	}
	for _, key := range []string{"repo", "package"} {
		if !layout.IsName(down.Get(key).Text()) {
			down.Get(key).Failf("%q %s", down.Get(key).Text(), layout.NameRule)
		}
	}
	v.CheckContext(spec.Get("packageContext"))
	for _, item := range spec.Get("injectors").Items() {
		v.Injectors = append(v.Injectors, Injector{item.Get("name").Text(), item.Get("group").Text(), item.Get("version").Text(), item.Get("kind").Text()})
	}
	for _, list := range []string{"mutators", "validators"} {
		for _, step := range v.pipeline.Get(list).Items() {
			step.Get("name").Text() // so that Expand, which may run in parallel, meets no fault
		}
	}
	return v
}

// ReadUpstream reads the upstream of a variant or a set. The revision 2 stands for the workspace v2.
func ReadUpstream(field krm.Field) Upstream {
	up := Upstream{Repo: field.Get("repo").Text(), Package: field.Get("package").Text(), Workspace: field.Get("workspaceName").Text()}
	switch revision := field.Get("revision"); {
	case up.Workspace != "" || revision.Text() == "":
	case revision.IsString():
		up.Workspace = revision.Text()
	case revision.Int() < 0: // Porch's number for the main branch
		up.Workspace = "main"
	default:
		up.Workspace = "v" + strconv.Itoa(revision.Int())
	}
	return up
}

// CheckContext records a fault of the field that the variant's context was read from, if it has a key that is Porch's.
func (v *Variant) CheckContext(field krm.Field) {
	for _, key := range ContextKeys() {
		if _, set := v.Context[key]; set || slices.Contains(v.RemoveKeys, key) {
			field.Failf("changes the key %s, which Porch reserves; take it out", key)
		}
	}
}

// Object returns a generated variant as a PackageVariant, with its Path within the root.
func (v *Variant) Object() *krm.Object {
	o := krm.New(nephio.PackageVariant.Type(), v.Name).SetNamespace(v.Namespace).
		SetAnnotation(layout.ProvidesKey, v.Provides).SetAnnotation(TopologyKey, v.Topology).SetAnnotation(SetKey, v.Set).SetAnnotation(AppKey, v.App)
	o.Path = v.File()
	o.Get("spec").Set(krm.Map().
		With("upstream", krm.Map().With("repo", krm.Str(v.Upstream.Repo)).With("package", krm.Str(v.Upstream.Package)).
			With("workspaceName", krm.Str(v.Upstream.Workspace))).
		With("downstream", krm.Map().With("repo", krm.Str(v.Cluster)).With("package", krm.Str(v.Package))).
		With("adoptionPolicy", krm.OptStr(v.AdoptionPolicy)).
		With("deletionPolicy", krm.OptStr(v.DeletionPolicy)).
		With("labels", krm.StrMap(v.Labels).OrAbsent()).
		With("annotations", krm.StrMap(v.Annotations).With(approvalKey, krm.OptStr(v.Approval)).OrAbsent()).
		With("packageContext", krm.Map().With("data", krm.StrMap(v.Context).OrAbsent()).
			With("removeKeys", krm.SeqOf(v.RemoveKeys, krm.Str).OrAbsent()).OrAbsent()).
		With("pipeline", v.pipeline.Copy()).
		With("injectors", krm.SeqOf(v.Injectors, func(i Injector) krm.Value {
			return krm.Map().With("name", krm.Str(i.Name)).With("group", krm.OptStr(i.Group)).
				With("version", krm.OptStr(i.Version)).With("kind", krm.OptStr(i.Kind))
		}).OrAbsent()))
	return o
}

// OwnedFields returns the paths in a generated PackageVariant that hold nothing but what Object puts there. A set's
// template can say all that a variant can, and a topology cannot, so people may add to a topology's variants.
func (v *Variant) OwnedFields() []string {
	if v.Set != "" {
		return []string{"spec"}
	}
	return []string{"spec.upstream", "spec.annotations", "spec.packageContext"}
}
