// Package variant is Porch's PackageVariant as a plain value, and the site package that Porch would make from it.
package variant

import (
	"crypto/sha1"
	"encoding/hex"
	"path"
	"slices"
	"strconv"

	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/functions/internal/parse"
	"github.com/specialize/specialize/internal/folders"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	// TopologyKey marks what was generated from an NFTopology, with its name.
	TopologyKey = "specialize.krm/topology"
	// ExpandedKey marks the Kptfile of a package that was expanded from a variant, with the variant's name.
	ExpandedKey = "specialize.krm/variant"
	// DigestKey is the package-context key that holds the slice's digest. Porch does not watch what it has injected, but
	// it does render again when a variant changes.
	DigestKey = "slice-digest"

	approvalKey = "approval.nephio.org/policy"
)

// Variant is a PackageVariant.
type Variant struct {
	Name, Namespace string
	// Topology is empty for a variant that someone wrote by hand.
	Topology string
	From     origin.Origin
	Upstream Upstream
	// Cluster and Package are the downstream repository and package.
	Cluster, Package   string
	Provides, Approval string
	Context            map[string]string
	RemoveKeys         []string
	Injectors          []Injector

	pipeline krm.Field
}

// Upstream names a blueprint.
type Upstream struct{ Repo, Package, Workspace string }

// Injector selects an object to inject by its name, and perhaps its group, version and kind.
type Injector struct{ Name, Group, Version, Kind string }

// Name returns the name that Porch gives a PackageVariantSet's variant.
func Name(set, repo, pkg string) string {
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
	return nephioapi.PackageVariant.Is(o) && o.Annotation(TopologyKey) != ""
}

// IsGenerated reports whether the variant was generated, and not written by hand.
func (v *Variant) IsGenerated() bool { return v.Topology != "" }

// HasPipeline reports whether the variant puts steps in front of its package's own.
func (v *Variant) HasPipeline() bool { return v.pipeline.Exists() }

// Dir returns the folder of the variant's site package.
func (v *Variant) Dir() string { return path.Join(folders.Sites, v.Cluster, v.Package) }

// File returns the file that a generated variant is written to.
func (v *Variant) File() string { return path.Join(folders.Variants, v.Cluster+".yaml") }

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

// Read reads a PackageVariant. What is wrong with it becomes a fault of the object.
func Read(o *krm.Object) *Variant {
	spec := o.Get("spec")
	up, down := spec.Get("upstream"), spec.Get("downstream")
	v := &Variant{
		Name: o.Name(), Namespace: o.Namespace(), Topology: o.Annotation(TopologyKey), From: origin.Of(o), Provides: o.Annotation(generated.ProvidesKey),
		Upstream: Upstream{up.Get("repo").Text(), up.Get("package").Text(), up.Get("workspaceName").Text()},
		Cluster:  down.Get("repo").Text(), Package: down.Get("package").Text(),
		Context: spec.Get("packageContext", "data").StringMap(), RemoveKeys: spec.Get("packageContext", "removeKeys").Strings(),
		pipeline: spec.Get("pipeline"),
	}
	if revision := up.Get("revision").Text(); v.Upstream.Workspace == "" && revision != "" {
		if v.Upstream.Workspace = revision; !up.Get("revision").IsString() {
			v.Upstream.Workspace = "v" + strconv.Itoa(up.Get("revision").Int())
		}
	}
	if v.Upstream.Package == "" {
		up.Get("package").Failf("is missing; name the blueprint")
	}
	for _, key := range []string{"repo", "package"} {
		if !parse.IsName(down.Get(key).Text()) {
			down.Get(key).Failf("%q %s", down.Get(key).Text(), parse.NameRule)
		}
	}
	for _, key := range []string{"name", "package-path"} {
		if _, set := v.Context[key]; set || slices.Contains(v.RemoveKeys, key) {
			spec.Get("packageContext").Failf("changes the key %s, which Porch reserves; take it out", key)
		}
	}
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

// WarnOfSets says that the root's PackageVariantSets, which only Porch fans out, give no package.
func WarnOfSets(c *function.Context, root *krm.Package) {
	for _, o := range root.Of(krm.Type{APIVersion: "config.porch.kpt.dev/v1alpha2", Kind: "PackageVariantSet"}) {
		c.Warn(o.Errorf("is not expanded, and gives no package; say the same with an NFTopology's instance, or with a PackageVariant for each cluster"))
	}
}

// Object returns a generated variant as a PackageVariant, with its Path within the root.
func (v *Variant) Object() *krm.Object {
	o := krm.New(nephioapi.PackageVariant.Type(), v.Name).SetNamespace(v.Namespace).
		SetAnnotation(generated.ProvidesKey, v.Provides).SetAnnotation(TopologyKey, v.Topology)
	o.Path = v.File()
	o.Get("spec").Set(krm.Map().
		With("upstream", krm.Map().With("repo", krm.Str(v.Upstream.Repo)).With("package", krm.Str(v.Upstream.Package)).
			With("workspaceName", krm.Str(v.Upstream.Workspace))).
		With("downstream", krm.Map().With("repo", krm.Str(v.Cluster)).With("package", krm.Str(v.Package))).
		With("annotations", krm.Map().With(approvalKey, krm.OptStr(v.Approval)).OrAbsent()).
		With("packageContext", krm.Map().With("data", krm.StrMap(v.Context).OrAbsent()).OrAbsent()).
		With("injectors", krm.SeqOf(v.Injectors, func(i Injector) krm.Value {
			return krm.Map().With("name", krm.Str(i.Name)).With("kind", krm.OptStr(i.Kind))
		})))
	return o
}

// OwnedFields returns the paths in a generated PackageVariant that hold nothing but what Object puts there.
func OwnedFields() []string {
	return []string{"spec.upstream", "spec.annotations", "spec.packageContext"}
}
