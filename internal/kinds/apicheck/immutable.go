package apicheck

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// immutableFields has, by group and kind, the fields that an update may not change. [allowChanges] has the exceptions.
var immutableFields = map[string]string{
	"apps/Deployment":  "spec.selector spec.strategy.type",
	"apps/DaemonSet":   "spec.selector",
	"apps/ReplicaSet":  "spec.selector",
	"apps/StatefulSet": "spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy spec.updateStrategy.type",
	"batch/Job": "spec.selector spec.template spec.completions spec.completionMode spec.podFailurePolicy spec.successPolicy " +
		"spec.backoffLimitPerIndex spec.managedBy",

	"/Pod":                   "spec",
	"/Service":               "spec.clusterIP spec.ipFamilies spec.loadBalancerClass spec.healthCheckNodePort",
	"/PersistentVolumeClaim": "spec",
	"/PersistentVolume":      "spec",
	"/ConfigMap":             "immutable data binaryData",
	"/Secret":                "type immutable data",
	"/ResourceQuota":         "spec.scopes",

	"rbac.authorization.k8s.io/RoleBinding":         "roleRef",
	"rbac.authorization.k8s.io/ClusterRoleBinding":  "roleRef",
	"storage.k8s.io/StorageClass":                   "provisioner parameters reclaimPolicy volumeBindingMode",
	"storage.k8s.io/VolumeAttributesClass":          "driverName parameters",
	"storage.k8s.io/CSIDriver":                      "spec.attachRequired spec.volumeLifecycleModes",
	"scheduling.k8s.io/PriorityClass":               "value preemptionPolicy",
	"node.k8s.io/RuntimeClass":                      "handler",
	"networking.k8s.io/IngressClass":                "spec.controller",
	"discovery.k8s.io/EndpointSlice":                "addressType",
	"resource.k8s.io/ResourceClaim":                 "spec",
	"resource.k8s.io/ResourceClaimTemplate":         "spec",
	"apiextensions.k8s.io/CustomResourceDefinition": "spec.scope spec.names.kind spec.versions",
}

// Immutable returns the fields that keep a server from taking an object in the place of its earlier form. definitions
// holds the CRDs of its cluster, whose rules say that for custom resources.
func (c *Checker) Immutable(old, now *krm.Object, definitions []*krm.Object) []string {
	type key struct{ old, now, definition *krm.Object }
	if old.Type() != now.Type() || now.Annotation(UncheckedKey) == "true" {
		return nil // the fields of two versions cannot be compared
	}
	definition := c.DefinitionOf(now.Type(), definitions)
	return driver.Remember(&c.memory, key{old, now, definition}, func() []string {
		if definition != nil {
			return c.schemaOf(definition, now.Type()).brokenTransitions(old.Clone(), now.Clone())
		}
		return changedImmutables(old, now)
	})
}

func changedImmutables(old, now *krm.Object) []string {
	paths := strings.Fields(immutableFields[now.Type().Group()+"/"+now.Type().Kind])
	if len(paths) == 0 || !isStable(now.Type()) {
		return nil
	}
	old, now = old.Clone(), now.Clone()
	if changedAt(paths, old, now) == nil || secret.IsEncrypted(old) || secret.IsEncrypted(now) {
		return nil
	}
	before, after := newOf(old.Type()), newOf(now.Type())
	if after == nil || !isReadable(decode(old.Root(), before)) || !isReadable(decode(now.Root(), after)) {
		return nil // the server has never taken the earlier one, or will not take this one
	}
	allowChanges(before, after)
	return changedAt(paths, normalized(before), normalized(after))
}

// changedAt returns the first field that differs at or below each path.
func changedAt(paths []string, old, now *krm.Object) []string {
	var changed []string
	for _, path := range paths {
		keys := strings.Split(path, ".")
		if path == "data" && krm.DiffFields(old.Get("stringData"), now.Get("stringData")) != nil {
			changed = append(changed, "stringData")
		}
		if changes := krm.DiffFields(old.Get(keys...), now.Get(keys...)); changes != nil {
			below := changes[0].Path.String()
			if below != "" && below[0] != '[' {
				below = "." + below
			}
			changed = append(changed, path+below)
		}
	}
	return changed
}

// allowChanges makes the two objects equal in what may change within their immutable fields.
func allowChanges(old, now metav1.Object) {
	switch now := now.(type) {
	case *appsv1.Deployment:
		// Server-side apply leaves the defaults of a rolling update in place, and the server refuses them beside another type.
		was, is := old.(*appsv1.Deployment).Spec.Strategy, &now.Spec.Strategy
		if was.RollingUpdate != nil || is.Type != appsv1.RecreateDeploymentStrategyType {
			is.Type = was.Type
		}
	case *appsv1.StatefulSet:
		// Likewise, but it has those defaults only where the type is left out too.
		was, is := old.(*appsv1.StatefulSet).Spec.UpdateStrategy, &now.Spec.UpdateStrategy
		if was != (appsv1.StatefulSetUpdateStrategy{}) || is.Type != appsv1.OnDeleteStatefulSetStrategyType {
			is.Type = was.Type
		}
	case *batchv1.Job:
		allowJobChanges(&old.(*batchv1.Job).Spec, &now.Spec)
	case *corev1.Pod:
		was, is := &old.(*corev1.Pod).Spec, &now.Spec
		for _, pod := range []*corev1.PodSpec{was, is} {
			for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
				for i := range containers {
					containers[i].Image = ""
				}
			}
		}
		if len(is.Tolerations) > len(was.Tolerations) {
			is.Tolerations = was.Tolerations
		}
		is.ActiveDeadlineSeconds, is.SchedulingGates = was.ActiveDeadlineSeconds, was.SchedulingGates
	case *corev1.Service:
		allowServiceChanges(&old.(*corev1.Service).Spec, &now.Spec)
	case *corev1.PersistentVolumeClaim:
		was, is := &old.(*corev1.PersistentVolumeClaim).Spec, &now.Spec
		if is.Resources.Requests.Storage().Cmp(*was.Resources.Requests.Storage()) > 0 {
			is.Resources.Requests = was.Resources.Requests
		}
		was.VolumeName, is.VolumeAttributesClassName = cmp.Or(was.VolumeName, is.VolumeName), was.VolumeAttributesClassName
	case *corev1.PersistentVolume:
		was := &old.(*corev1.PersistentVolume).Spec
		was.NodeAffinity = cmp.Or(was.NodeAffinity, now.Spec.NodeAffinity)
		for _, s := range []*corev1.PersistentVolumeSpec{was, &now.Spec} {
			*s = corev1.PersistentVolumeSpec{PersistentVolumeSource: s.PersistentVolumeSource, VolumeMode: s.VolumeMode, NodeAffinity: s.NodeAffinity}
		}
	case *corev1.ConfigMap:
		if was := old.(*corev1.ConfigMap); !ptr.Deref(was.Immutable, false) {
			*now = *was
		}
	case *corev1.Secret:
		allowSecretChanges(old.(*corev1.Secret), now)
	case *apiextensionsv1.CustomResourceDefinition:
		// Only the version in which objects have been stored must stay.
		was := old.(*apiextensionsv1.CustomResourceDefinition)
		lost := slices.DeleteFunc(was.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return !v.Storage || slices.ContainsFunc(now.Spec.Versions, func(kept apiextensionsv1.CustomResourceDefinitionVersion) bool { return kept.Name == v.Name })
		})
		was.Spec.Versions, now.Spec.Versions = lost, nil
	}
}

func allowJobChanges(was, is *batchv1.JobSpec) {
	if ptr.Deref(is.CompletionMode, "") == batchv1.IndexedCompletion && ptr.Equal(is.Completions, is.Parallelism) {
		is.Completions = was.Completions
	}
	if was.Completions == nil && was.Parallelism == nil { // so the server has put in 1, and keeps it
		was.Completions = ptr.To[int32](1)
		is.Completions = cmp.Or(is.Completions, was.Completions)
	}
	if ptr.Deref(was.Suspend, false) { // a queue may still say where its pods go
		from, to := &was.Template.Spec, &is.Template.Spec
		to.NodeSelector, to.Affinity, to.Tolerations, to.SchedulingGates = from.NodeSelector, from.Affinity, from.Tolerations, from.SchedulingGates
		is.Template.ObjectMeta = was.Template.ObjectMeta
	}
}

// allowServiceChanges knows that the server keeps what it has allocated, where an update leaves it out.
func allowServiceChanges(was, is *corev1.ServiceSpec) {
	if was.Type == corev1.ServiceTypeExternalName || is.Type == corev1.ServiceTypeExternalName {
		*is = *was
	}
	if is.ClusterIP == "" && was.ClusterIP != corev1.ClusterIPNone {
		is.ClusterIP = was.ClusterIP
	}
	if len(was.IPFamilies) == 0 || len(is.IPFamilies) == 0 || was.IPFamilies[0] == is.IPFamilies[0] || is.ClusterIP == corev1.ClusterIPNone {
		is.IPFamilies = was.IPFamilies
	}
	if was.Type != corev1.ServiceTypeLoadBalancer || is.Type != was.Type {
		is.LoadBalancerClass = was.LoadBalancerClass
	}
	if was.HealthCheckNodePort == 0 || is.HealthCheckNodePort == 0 {
		is.HealthCheckNodePort = was.HealthCheckNodePort
	}
}

func allowSecretChanges(was, is *corev1.Secret) {
	for _, s := range []*corev1.Secret{was, is} {
		data := map[string][]byte{}
		maps.Copy(data, s.Data)
		for key, text := range s.StringData {
			data[key] = []byte(text)
		}
		s.Data, s.StringData = data, nil
	}
	if !ptr.Deref(was.Immutable, false) {
		is.Data, is.Immutable = was.Data, was.Immutable
	}
}
