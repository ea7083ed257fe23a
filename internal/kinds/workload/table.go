package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// Settings is the setting by which a user adds kinds, for a function to embed in its own.
type Settings struct {
	Kinds Table `key:"kinds" site:"true" help:"Further kinds of workload, each as KIND.GROUP=PATH to its pod's spec, such as TFJob.kubeflow.org=spec.tfReplicaSpecs.*.template.spec"`
}

// Table is the built-in kinds and those that a user has added. The zero value has only the built-in ones.
type Table struct{ added []Kind }

// UnmarshalText reads KIND.GROUP=PATH pairs with commas between them. A kind that has pods in several places repeats.
func (t *Table) UnmarshalText(text []byte) error {
	for pair := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == '\n' }) {
		name, path, _ := strings.Cut(strings.TrimSpace(pair), "=")
		kind, group, _ := strings.Cut(strings.TrimSpace(name), ".")
		path = strings.ReplaceAll(strings.TrimSpace(path), eachItem, "."+eachItem)
		steps := strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
		if kind == "" || group == "" || strings.Contains(group, "/") || len(steps) == 0 {
			return fmt.Errorf("%q does not add a kind; write KIND.GROUP=PATH, as in TFJob.kubeflow.org=spec.tfReplicaSpecs.*.template.spec, "+
				"with * for a map's values and [] for a list's items", pair)
		}
		r := role{path: strings.Join(steps, "."), fromSetting: true}
		if len(steps) > 1 {
			r.count = replicas
		}
		at := slices.IndexFunc(t.added, func(k Kind) bool { return k.Name == kind && k.Group == group })
		if at < 0 {
			at = len(t.added)
			t.added = append(t.added, Kind{Group: group, Name: kind, MultiNode: true})
		}
		t.added[at].roles = append(t.added[at].roles, r)
	}
	return nil
}

// Find returns the row of a type, or nil. A user's row wins over a built-in one.
func (t Table) Find(of krm.Type) *Kind {
	for _, kinds := range [...][]Kind{t.added, builtIn[:]} {
		for i := range kinds {
			if kinds[i].Is(of) {
				return &kinds[i]
			}
		}
	}
	return nil
}

// Pods returns an object's pod templates. An object of an unknown kind has none.
func (t Table) Pods(o *krm.Object) []Pod {
	if k := t.Find(o.Type()); k != nil {
		return k.Pods(o)
	}
	return nil
}

// CheckTypes records a fault for each object whose type is a likely typo of a workload's. It would be passed over
// without a word.
func (t Table) CheckTypes(objects []*krm.Object) {
	meant := map[krm.Type]*Kind{}
	for _, o := range objects {
		have := o.Type()
		if _, seen := meant[have]; !seen {
			meant[have] = t.meantBy(have)
		}
		k := meant[have]
		switch {
		case k == nil:
		case k.Name != have.Kind:
			o.Get("kind").Failf("is %q, which %s does not have; write %s", have.Kind, cmp.Or(k.Group, "Kubernetes"), k.Name)
		default:
			o.Get("apiVersion").Failf("is %q, which has no %s; write %s/ and the version", have.APIVersion, k.Name, k.Group)
		}
	}
}

func (t Table) meantBy(have krm.Type) *Kind {
	if t.Find(have) != nil {
		return nil
	}
	for _, k := range slices.Concat(t.added, builtIn[:]) {
		wrongKind := k.Group == have.Group() && diag.IsLikelyTypo(have.Kind, k.Name)
		wrongGroup := k.Name == have.Kind && strings.Contains(k.Group, ".") && (have.APIVersion == k.Group || diag.IsLikelyTypo(have.Group(), k.Group))
		if wrongKind || wrongGroup {
			return &k
		}
	}
	return nil
}

// Annotated returns the objects that reach the cluster and have one of the annotations, in an order that does not depend
// on the input's.
func Annotated(objects []*krm.Object, keys ...string) []*krm.Object {
	var found []*krm.Object
	for _, o := range objects {
		has := func(key string) bool { return o.Annotation(key) != "" }
		if slices.ContainsFunc(keys, has) && !o.IsLocalConfig() {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, ByName)
	return found
}

// NeedsName returns the error for a workload that has no name yet, and needs an object of some kind that is named after it.
func NeedsName(o *krm.Object, kind string) error {
	return o.Get("metadata", "name").Errorf("is missing, and the workload needs a %s of its own that is named after it; "+
		"give it a name, or a generateName and submit it with `specialize fit`", kind)
}

// ByName orders workloads by name, namespace and type.
func ByName(a, b *krm.Object) int {
	x, y := a.ID(), b.ID()
	return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.APIVersion, y.APIVersion))
}
