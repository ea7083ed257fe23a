package apicheck

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// builtInTypes has the Go type of each kind of object that Kubernetes itself serves.
var builtInTypes = sync.OnceValue(func() map[krm.Type]reflect.Type {
	all := maps.Clone(scheme.Scheme.AllKnownTypes())
	all[apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")] = reflect.TypeFor[apiextensionsv1.CustomResourceDefinition]()
	all[apiextensionsv1beta1.SchemeGroupVersion.WithKind("CustomResourceDefinition")] = reflect.TypeFor[apiextensionsv1beta1.CustomResourceDefinition]()
	types := map[krm.Type]reflect.Type{}
	for kind, goType := range all {
		if reflect.PointerTo(goType).Implements(reflect.TypeFor[metav1.Object]()) {
			types[krm.Type{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}] = goType
		}
	}
	return types
})

var builtInGroups = sync.OnceValue(func() map[string]bool {
	groups := map[string]bool{}
	for t := range builtInTypes() {
		groups[t.Group()] = true
	}
	return groups
})

// isBuiltIn reports whether only Kubernetes itself could serve a type. The group of a CRD always has a dot.
func isBuiltIn(t krm.Type) bool {
	return builtInGroups()[t.Group()] || !strings.Contains(t.Group(), ".")
}

// newOf returns a pointer to an empty object of a built-in type, or nil.
func newOf(t krm.Type) metav1.Object {
	goType := builtInTypes()[t]
	if goType == nil {
		return nil
	}
	return reflect.New(goType).Interface().(metav1.Object)
}

// removable is an alpha or beta type of k8s.io/api.
type removable interface{ APILifecycleRemoved() (major, minor int) }

func checkBuiltIn(o *krm.Object) []Fault {
	typed := newOf(o.Type())
	if typed == nil {
		return checkUnknownType(o)
	}
	faults := decode(o.Root(), typed)
	if !isReadable(faults) {
		return faults // the rules would take what could not be read as missing
	}
	if old, ok := typed.(removable); ok {
		_, minor := old.APILifecycleRemoved()
		faults = append(faults, Fault{Field: "apiVersion", Since: minor, Detail: fmt.Sprintf(
			"is %s, which Kubernetes has removed in 1.%d; write a later version, or add the step kube-version to convert it", o.Type().APIVersion, minor)})
	}
	return append(faults, faultsOf(o, append(checkName(o.ID()), brokenRules(typed)...))...)
}

func brokenRules(typed metav1.Object) (errs field.ErrorList) {
	checkRules(reflect.ValueOf(typed), nil, &errs)
	return errs
}

// checkUnknownType lets pass only an alpha or beta version of a built-in group, since k8s.io/api drops those that have ended.
func checkUnknownType(o *krm.Object) []Fault {
	t := o.Type()
	if builtInGroups()[t.Group()] && !isStable(t) {
		return checkMetadata(o)
	}
	var meant []string
	for known := range builtInTypes() {
		if isStable(known) && diag.IsLikelyTypo(t.Kind, known.Kind) {
			meant = append(meant, known.Kind+" of "+known.APIVersion)
		}
	}
	advice := "check its apiVersion and kind"
	if meant != nil {
		advice = "write " + slices.Min(meant)
	}
	return []Fault{{Field: "kind", IsUnknown: true, Detail: fmt.Sprintf("is %s of %s, which Kubernetes does not have; %s", t.Kind, t.APIVersion, advice)}}
}

func isStable(t krm.Type) bool {
	version, _ := schema.ParseGroupVersion(t.APIVersion) // a malformed one has no version, and so is reported
	return !strings.Contains(version.Version, "alpha") && !strings.Contains(version.Version, "beta")
}

// checkMetadata checks what all objects have in common.
func checkMetadata(o *krm.Object) []Fault {
	var metadata metav1.ObjectMeta
	if faults := decode(o.Get("metadata"), &metadata); faults != nil {
		return faults
	}
	return faultsOf(o, append(checkName(o.ID()), checkObjectMeta(&metadata, field.NewPath("metadata"))...))
}

func checkObjectMeta(m *metav1.ObjectMeta, at *field.Path) field.ErrorList {
	return append(metavalidation.ValidateLabels(m.Labels, at.Child("labels")), apivalidation.ValidateAnnotations(m.Annotations, at.Child("annotations"))...)
}

func checkName(id krm.ID) field.ErrorList {
	at := field.NewPath("metadata")
	if id.Name == "" {
		return field.ErrorList{field.Required(at.Child("name"), "")}
	}
	errs := invalid(at.Child("name"), id.Name, nameRule(id))
	if id.Namespace != "" {
		errs = append(errs, invalid(at.Child("namespace"), id.Namespace, validation.IsDNS1123Label)...)
	}
	return errs
}

// nameRule returns what checks the name of an object.
func nameRule(id krm.ID) func(string) []string {
	switch id.Group() + "/" + id.Kind {
	case "/Namespace", "/Service", "apps/StatefulSet":
		return validation.IsDNS1123Label
	case "batch/Job": // the name becomes the value of a label
		return subdomainOfAtMost(validation.LabelValueMaxLength)
	case "batch/CronJob": // the names of its Jobs are 11 characters longer
		return subdomainOfAtMost(validation.LabelValueMaxLength - 11)
	case "/Event", "policy/PodDisruptionBudget", "networking.k8s.io/IPAddress", "storage.k8s.io/CSIDriver", "apiregistration.k8s.io/APIService":
		return content.IsPathSegmentName
	}
	// An aggregated server can have rules of its own, and its names often have a colon.
	isAggregated := !isBuiltIn(id.Type) && strings.Contains(id.Name, ":")
	if isAggregated || id.Group() == "rbac.authorization.k8s.io" || id.Group() == "certificates.k8s.io" {
		return content.IsPathSegmentName
	}
	return validation.IsDNS1123Subdomain
}

func subdomainOfAtMost(length int) func(string) []string {
	return func(name string) []string {
		if len(name) > length {
			return []string{validation.MaxLenError(length)}
		}
		return validation.IsDNS1123Subdomain(name)
	}
}

// invalid returns an error if one of Kubernetes' checks has something against a value.
func invalid[T any](at *field.Path, value T, check func(T) []string) field.ErrorList {
	if reasons := check(value); len(reasons) > 0 {
		return field.ErrorList{field.Invalid(at, value, reasons[0])}
	}
	return nil
}
