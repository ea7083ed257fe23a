// Package nf reads a network function's package: its requirements, such as Interfaces, the objects that are generated
// from them, and the NFDeployment that holds what they were given.
package nf

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// Requirements returns a package's objects of a kind, sorted by name. A name that is missing or used twice is a fault.
func Requirements(pkg *krm.Package, kind nephio.Kind) []*krm.Object {
	objects := kind.In(pkg)
	for i, o := range objects {
		if name := o.Name(); name == "" || strings.ContainsAny(name, "/ \t\n") {
			o.Get("metadata", "name").Failf("%q is not usable; give it a name without slashes or spaces", name)
		} else if i > 0 && objects[i-1].Name() == name {
			o.Get("metadata", "name").Failf("is also that of the %s in %s; rename or remove one", kind.Type().Kind, cmp.Or(objects[i-1].Path, "the same package"))
		}
	}
	return objects
}

// forOf returns the network function that an object is for.
func forOf(o *krm.Object) nephio.Ref {
	return nephio.Ref(cmp.Or(o.Annotation(nephio.ForKey), o.Annotation(nephio.OwnerKey)))
}

// ChildName joins the name of the parent's network function and the given parts.
func ChildName(parent *krm.Object, parts ...string) string {
	if nf := forOf(parent).Name(); nf != "" {
		parts = append([]string{nf}, parts...)
	}
	return strings.Join(parts, "-")
}

// NewClaim returns a claim with the annotations that tie it to its parent.
func NewClaim(kind nephio.Kind, name string, parent *krm.Object, spec krm.Value) *krm.Object {
	annotations := krm.Map().With(krm.LocalConfig, krm.OptStr(parent.Annotation(krm.LocalConfig))).
		With(nephio.ForKey, krm.OptStr(string(forOf(parent)))).With(nephio.OwnerKey, krm.Str(string(nephio.RefOf(parent))))
	claim := krm.New(kind.Type(), name)
	claim.Get("metadata", "annotations").Set(annotations)
	claim.Get("spec").Set(spec)
	return claim
}

// NoNamespace returns the cause for a parent that does not say where its NAD or Configs go, or "".
func NoNamespace(parent *krm.Object) string {
	if namespace := parent.Get("metadata", "annotations", nephio.NamespaceKey); namespace.Text() == "" {
		return nephio.CauseOf(namespace.Errorf("is missing; set it to the namespace of the NFDeployment"))
	}
	return ""
}

// NewDeployable returns a NAD or a Config in the namespace that its parent asks for.
func NewDeployable(kind nephio.Kind, name string, parent *krm.Object) *krm.Object {
	namespace := parent.Get("metadata", "annotations", nephio.NamespaceKey)
	if text := namespace.Text(); len(content.IsDNS1123Label(text)) > 0 {
		namespace.Failf("%q cannot be a namespace; use at most 63 lower-case letters, digits and hyphens", text)
	}
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		parent.Root().Failf("would give a %s the name %q, which Kubernetes refuses; use lower-case letters, digits, hyphens and dots",
			kind.Type().Kind, name)
	}
	return krm.New(kind.Type(), name).SetNamespace(namespace.Text()).SetAnnotation(nephio.OwnerKey, string(nephio.RefOf(parent)))
}

// Selector returns the selector of a generated IPClaim.
func Selector(family, cluster, networkName string) krm.Value {
	return krm.Map().With("matchLabels", krm.Map().With(nephio.AddressFamilyKey, krm.Str(family)).
		With(nephio.ClusterNameKey, krm.Str(cluster)).With(nephio.NetworkNameKey, krm.OptStr(networkName)))
}

// Children is one function's part of a package's generated objects.
type Children struct {
	// Parent is the kind that owns them, and Kinds is what they are.
	Parent nephio.Kind
	Kinds  []nephio.Kind
	Want   []*krm.Object
	// Keep holds the parents that are not ready, whose children stay as they are.
	Keep map[nephio.Ref]bool
}

// Sync makes the package hold the wanted children and no others. A wanted child's spec is wholly the function's.
func (c Children) Sync(pkg *krm.Package, exact string) ([]*krm.Object, error) {
	have, err := pkg.Sync(krm.Generated{Want: c.Want, Exact: []string{exact}, Owns: c.owns})
	for _, o := range have {
		o.SetAnnotation(nephio.DeleteKey, "")
	}
	return have, err
}

func (c Children) owns(o *krm.Object) bool {
	return slices.ContainsFunc(c.Kinds, func(k nephio.Kind) bool { return k.Is(o) }) && c.managesFor(nephio.OwnerOf(o))
}

func (c Children) managesFor(owner nephio.Ref) bool { return owner.Is(c.Parent) && !c.Keep[owner] }

// ByOwner returns the children that the package has now, each owner's sorted by name.
func (c Children) ByOwner(pkg *krm.Package) map[nephio.Ref][]*krm.Object {
	types := make([]krm.Type, len(c.Kinds))
	for i, k := range c.Kinds {
		types[i] = k.Type()
	}
	byOwner := map[nephio.Ref][]*krm.Object{}
	for _, o := range pkg.Of(types...) {
		if owner := nephio.OwnerOf(o); c.managesFor(owner) {
			byOwner[owner] = append(byOwner[owner], o)
		}
	}
	return byOwner
}

// SyncClaims is Sync for claims and their conditions. A claim that is new, or whose spec has changed, has no status and
// a False condition.
func (c Children) SyncClaims(pkg *krm.Package, conditions nephio.Conditions) error {
	before := map[nephio.Ref]*krm.Object{}
	for _, kind := range c.Kinds {
		for _, o := range kind.In(pkg) {
			before[nephio.RefOf(o)] = o
		}
	}
	fresh, wanted := make([]bool, len(c.Want)), make(map[nephio.Ref]bool, len(c.Want))
	for i, w := range c.Want {
		old := before[nephio.RefOf(w)]
		fresh[i] = old == nil || !old.Get("spec").Equal(w.Get("spec").Copy()) || old.Annotation(nephio.VLANClaimNameKey) != w.Annotation(nephio.VLANClaimNameKey)
		wanted[nephio.RefOf(w)] = true
	}
	have, err := c.Sync(pkg, "spec")
	for i, o := range have {
		ref, owner := nephio.RefOf(o), nephio.OwnerOf(o)
		if fresh[i] {
			o.Get("status").Set(krm.Map())
		}
		if _, known := conditions.Get(string(ref)); fresh[i] || !known {
			conditions.Wait(ref, owner, nephio.Pending(ref))
		}
	}
	c.DeleteConditions(conditions, wanted)
	return err
}

// DeleteConditions removes the conditions of children that are neither wanted nor kept.
func (c Children) DeleteConditions(conditions nephio.Conditions, wanted map[nephio.Ref]bool) {
	conditions.Delete(func(condition krm.Condition) bool {
		object, owner := nephio.Ref(condition.Type), nephio.Ref(condition.Reason)
		return !wanted[object] && !c.Keep[owner] && owner.Is(c.Parent) && slices.ContainsFunc(c.Kinds, object.Is)
	})
}

// Refs returns the references to the objects.
func Refs(objects []*krm.Object) []nephio.Ref {
	refs := make([]nephio.Ref, len(objects))
	for i, o := range objects {
		refs[i] = nephio.RefOf(o)
	}
	return refs
}

// EnsureStatus gives a requirement that has no status an empty one, as Nephio does.
func EnsureStatus(o *krm.Object) {
	if !o.Get("status").Exists() {
		o.Get("status").Set(krm.Map())
	}
}
