package kubeversion

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	admissionregistrationv1beta1 "k8s.io/api/admissionregistration/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	appsv1beta1 "k8s.io/api/apps/v1beta1"
	appsv1beta2 "k8s.io/api/apps/v1beta2"
	authenticationv1 "k8s.io/api/authentication/v1"
	authenticationv1beta1 "k8s.io/api/authentication/v1beta1"
	authorizationv1 "k8s.io/api/authorization/v1"
	authorizationv1beta1 "k8s.io/api/authorization/v1beta1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	batchv1beta1 "k8s.io/api/batch/v1beta1"
	certificatesv1 "k8s.io/api/certificates/v1"
	certificatesv1beta1 "k8s.io/api/certificates/v1beta1"
	coordinationv1 "k8s.io/api/coordination/v1"
	coordinationv1beta1 "k8s.io/api/coordination/v1beta1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	discoveryv1beta1 "k8s.io/api/discovery/v1beta1"
	eventsv1 "k8s.io/api/events/v1"
	eventsv1beta1 "k8s.io/api/events/v1beta1"
	extensionsv1beta1 "k8s.io/api/extensions/v1beta1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	flowcontrolv1beta1 "k8s.io/api/flowcontrol/v1beta1"
	flowcontrolv1beta2 "k8s.io/api/flowcontrol/v1beta2"
	flowcontrolv1beta3 "k8s.io/api/flowcontrol/v1beta3"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	nodev1 "k8s.io/api/node/v1"
	nodev1beta1 "k8s.io/api/node/v1beta1"
	policyv1 "k8s.io/api/policy/v1"
	policyv1beta1 "k8s.io/api/policy/v1beta1"
	rbacv1 "k8s.io/api/rbac/v1"
	rbacv1beta1 "k8s.io/api/rbac/v1beta1"
	resourcev1 "k8s.io/api/resource/v1"
	resourcev1beta1 "k8s.io/api/resource/v1beta1"
	resourcev1beta2 "k8s.io/api/resource/v1beta2"
	schedulingv1 "k8s.io/api/scheduling/v1"
	schedulingv1beta1 "k8s.io/api/scheduling/v1beta1"
	storagev1 "k8s.io/api/storage/v1"
	storagev1beta1 "k8s.io/api/storage/v1beta1"
	storagemigrationv1 "k8s.io/api/storagemigration/v1"
	storagemigrationv1beta1 "k8s.io/api/storagemigration/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/specialize/specialize/lib/krm"
)

// upstream is every stable and beta type of k8s.io/api.
var upstream = sync.OnceValue(func() map[krm.Type]reflect.Type {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		admissionregistrationv1.AddToScheme, admissionregistrationv1beta1.AddToScheme, appsv1.AddToScheme,
		appsv1beta1.AddToScheme, appsv1beta2.AddToScheme, authenticationv1.AddToScheme, authenticationv1beta1.AddToScheme,
		authorizationv1.AddToScheme, authorizationv1beta1.AddToScheme, autoscalingv1.AddToScheme, autoscalingv2.AddToScheme,
		batchv1.AddToScheme, batchv1beta1.AddToScheme, certificatesv1.AddToScheme, certificatesv1beta1.AddToScheme,
		coordinationv1.AddToScheme, coordinationv1beta1.AddToScheme, corev1.AddToScheme, discoveryv1.AddToScheme,
		discoveryv1beta1.AddToScheme, eventsv1.AddToScheme, eventsv1beta1.AddToScheme, extensionsv1beta1.AddToScheme,
		flowcontrolv1.AddToScheme, flowcontrolv1beta1.AddToScheme, flowcontrolv1beta2.AddToScheme,
		flowcontrolv1beta3.AddToScheme, networkingv1.AddToScheme, networkingv1beta1.AddToScheme, nodev1.AddToScheme,
		nodev1beta1.AddToScheme, policyv1.AddToScheme, policyv1beta1.AddToScheme, rbacv1.AddToScheme, rbacv1beta1.AddToScheme,
		resourcev1.AddToScheme, resourcev1beta1.AddToScheme, resourcev1beta2.AddToScheme, schedulingv1.AddToScheme,
		schedulingv1beta1.AddToScheme, storagev1.AddToScheme, storagev1beta1.AddToScheme, storagemigrationv1.AddToScheme,
		storagemigrationv1beta1.AddToScheme,
	)
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err)
	}
	types := map[krm.Type]reflect.Type{}
	for kind, goType := range scheme.AllKnownTypes() {
		if _, isObject := goType.FieldByName("ObjectMeta"); isObject {
			types[typeOf(kind)] = goType
		}
	}
	return types
})

func typeOf(kind schema.GroupVersionKind) krm.Type {
	return krm.Type{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

func TestAPIsAgreeWithUpstreamLifecycles(t *testing.T) {
	// k8s.io/api says 1.19 for these, but a server of 1.17 has them.
	late := []string{"SelfSubjectAccessReview", "LocalSubjectAccessReview", "SelfSubjectRulesReview"}
	subresources := []string{"Scale", "Eviction", "TokenRequest"}
	for kind, goType := range upstream() {
		object := reflect.New(goType).Interface()
		want := api{version: kind.APIVersion, gone: never}
		if o, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
			_, minor := o.APILifecycleIntroduced()
			want.first = release(minor)
		}
		if o, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
			_, minor := o.APILifecycleRemoved()
			want.gone = release(minor)
		}
		assert.Check(t, isBuiltIn(kind.Group()), kind)
		l, got, listed := lineageOf(kind)
		if slices.Contains(subresources, kind.Kind) || !listed && want.first <= oldestTarget && want.gone == never {
			continue
		}
		if want.isStable() && slices.Contains(late, kind.Kind) {
			want.first = got.first
		}
		// Flow control is the one group that got a beta after 1.24 and had it on by default.
		want.optIn = !want.isStable() && want.first > 24 && !strings.HasPrefix(kind.APIVersion, "flowcontrol")
		assert.Check(t, got == want, "%v: the table has %+v, and upstream %+v", kind, got, want)
		if o, ok := object.(interface {
			APILifecycleReplacement() schema.GroupVersionKind
		}); ok {
			replacement := typeOf(o.APILifecycleReplacement())
			_, found := l.newest(func(a api) bool { return a.version == replacement.APIVersion })
			assert.Check(t, found || upstream()[replacement] == nil, "%v is replaced by %v", kind, replacement)
		}
	}
}

func TestAPIsAreUpstreams(t *testing.T) {
	for _, l := range lineages() {
		for kind := range strings.FieldsSeq(l.kinds) {
			for _, a := range l.versions {
				elsewhere := slices.Contains([]string{"PodSecurityPolicy", "CustomResourceDefinition", "APIService"}, kind) ||
					strings.HasPrefix(a.version, "autoscaling/v2beta")
				assert.Check(t, elsewhere || upstream()[krm.Type{APIVersion: a.version, Kind: kind}] != nil, "%s %s", a.version, kind)
			}
		}
	}
}

// A mistyped path would never match, and so let its field through.
func TestFieldPathsAreUpstreams(t *testing.T) {
	for kind, tree := range fieldTrees().below {
		var versions []reflect.Type
		for candidate, goType := range upstream() {
			if candidate.Kind == kind {
				versions = append(versions, goType)
			}
		}
		if kind == podBranch {
			versions = append(versions, reflect.TypeFor[corev1.PodSpec]())
		}
		if kind != "CustomResourceDefinition" {
			checkPaths(t, kind, tree, versions)
		}
	}
}

func checkPaths(t *testing.T, path string, tree *fieldTree, types []reflect.Type) {
	// The first two are of autoscaling/v2beta1, and one section serves both volumes and claims.
	excused := []string{"PodSpec.workloadRef", ".object.averageValue", ".selector", ".spec.csi", "PersistentVolume.spec.dataSourceRef", "inlineVolumeSpec.dataSourceRef"}
	if len(types) == 0 {
		assert.Check(t, slices.ContainsFunc(excused, func(end string) bool { return strings.HasSuffix(path, end) }), "there is no %s", path)
		return
	}
	for key, below := range tree.below {
		var next []reflect.Type
		for _, goType := range types {
			next = append(next, typesBelow(goType, key)...)
		}
		checkPaths(t, path+"."+key, below, next)
	}
}

func typesBelow(goType reflect.Type, key string) (types []reflect.Type) {
	switch goType.Kind() {
	case reflect.Pointer:
		return typesBelow(goType.Elem(), key)
	case reflect.Slice:
		if key == eachItem {
			return []reflect.Type{goType.Elem()}
		}
	case reflect.Struct:
		for field := range goType.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == key {
				types = append(types, field.Type)
			} else if name == "" && field.Anonymous {
				types = append(types, typesBelow(field.Type, key)...)
			}
		}
	}
	return types
}
