package apicheck

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The server's rules for the values of built-in kinds are in no module that can be imported. These tables have the ones
// that an ordinary slip breaks, and the end-to-end tests hold them against a real server.

// rule is what the values of one Go type must keep to. Its lists are words with spaces between them.
type rule struct {
	// choices is all that a string may be.
	choices string
	// required has the keys that must be set.
	required string
	formats  formats
	// oneOf has keys of which exactly one must be set.
	oneOf string
	check func(value any, at *field.Path) field.ErrorList
}

// by makes a typed function a rule's check.
func by[T any](check func(*T, *field.Path) field.ErrorList) func(any, *field.Path) field.ErrorList {
	return func(value any, at *field.Path) field.ErrorList { return check(value.(*T), at) }
}

var rules = sync.OnceValue(func() map[reflect.Type]rule {
	all := map[reflect.Type]rule{}
	for _, table := range tables() {
		for _, row := range table {
			all[reflect.TypeOf(row.example)] = row.rule
		}
	}
	return all
})

func tables() [][]typeRule {
	return [][]typeRule{choices(), requirements(), podRules(), workloadRules(), kindRules(), definitionRules()}
}

// typeRule is a row of the tables. Each type has one.
type typeRule struct {
	example any
	rule    rule
}

func choices() []typeRule {
	return []typeRule{
		{corev1.PullPolicy(""), rule{choices: "Always IfNotPresent Never"}},
		{corev1.RestartPolicy(""), rule{choices: "Always OnFailure Never"}},
		{corev1.DNSPolicy(""), rule{choices: "ClusterFirstWithHostNet ClusterFirst Default None"}},
		{corev1.Protocol(""), rule{choices: "TCP UDP SCTP"}},
		{corev1.URIScheme(""), rule{choices: "HTTP HTTPS"}},
		{corev1.TerminationMessagePolicy(""), rule{choices: "File FallbackToLogsOnError"}},
		{corev1.MountPropagationMode(""), rule{choices: "None HostToContainer Bidirectional"}},
		{corev1.SeccompProfileType(""), rule{choices: "RuntimeDefault Localhost Unconfined"}},
		{corev1.PodFSGroupChangePolicy(""), rule{choices: "OnRootMismatch Always"}},
		{corev1.TolerationOperator(""), rule{choices: "Equal Exists Lt Gt"}},
		{corev1.TaintEffect(""), rule{choices: "NoSchedule PreferNoSchedule NoExecute"}},
		{corev1.NodeSelectorOperator(""), rule{choices: "In NotIn Exists DoesNotExist Gt Lt"}},
		{corev1.UnsatisfiableConstraintAction(""), rule{choices: "DoNotSchedule ScheduleAnyway"}},
		{corev1.PreemptionPolicy(""), rule{choices: "PreemptLowerPriority Never"}},
		{corev1.ServiceType(""), rule{choices: "ClusterIP NodePort LoadBalancer ExternalName"}},
		{corev1.ServiceAffinity(""), rule{choices: "ClientIP None"}},
		{corev1.ServiceExternalTrafficPolicy(""), rule{choices: "Cluster Local"}},
		{corev1.ServiceInternalTrafficPolicy(""), rule{choices: "Cluster Local"}},
		{corev1.IPFamily(""), rule{choices: "IPv4 IPv6"}},
		{corev1.IPFamilyPolicy(""), rule{choices: "SingleStack PreferDualStack RequireDualStack"}},
		{corev1.PersistentVolumeAccessMode(""), rule{choices: "ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod"}},
		{corev1.PersistentVolumeMode(""), rule{choices: "Block Filesystem"}},
		{corev1.PersistentVolumeReclaimPolicy(""), rule{choices: "Retain Delete Recycle"}},
		{appsv1.DeploymentStrategyType(""), rule{choices: "Recreate RollingUpdate"}},
		{appsv1.DaemonSetUpdateStrategyType(""), rule{choices: "RollingUpdate OnDelete"}},
		{appsv1.StatefulSetUpdateStrategyType(""), rule{choices: "RollingUpdate OnDelete Recreate"}},
		{appsv1.PodManagementPolicyType(""), rule{choices: "OrderedReady Parallel"}},
		{batchv1.ConcurrencyPolicy(""), rule{choices: "Allow Forbid Replace"}},
		{batchv1.CompletionMode(""), rule{choices: "NonIndexed Indexed"}},
		{networkingv1.PathType(""), rule{choices: "Exact Prefix ImplementationSpecific"}},
		{networkingv1.PolicyType(""), rule{choices: "Ingress Egress"}},
		{storagev1.VolumeBindingMode(""), rule{choices: "Immediate WaitForFirstConsumer"}},
		{autoscalingv2.MetricSourceType(""), rule{choices: "Object Pods Resource ContainerResource External"}},
		{autoscalingv2.MetricTargetType(""), rule{choices: "Utilization Value AverageValue"}},
		{admissionv1.FailurePolicyType(""), rule{choices: "Ignore Fail"}},
		{apiextensionsv1.ResourceScope(""), rule{choices: "Cluster Namespaced"}},
	}
}

func requirements() []typeRule {
	const webhook = "name clientConfig sideEffects admissionReviewVersions"
	return []typeRule{
		{corev1.Pod{}, rule{required: "spec"}},
		{corev1.PersistentVolumeClaim{}, rule{required: "spec"}},
		{corev1.PersistentVolume{}, rule{required: "spec"}},
		{corev1.PersistentVolumeSpec{}, rule{required: "capacity accessModes"}},
		{corev1.Service{}, rule{required: "spec"}},
		{appsv1.Deployment{}, rule{required: "spec"}},
		{appsv1.DaemonSet{}, rule{required: "spec"}},
		{appsv1.StatefulSet{}, rule{required: "spec"}},
		{appsv1.ReplicaSet{}, rule{required: "spec"}},
		{batchv1.Job{}, rule{required: "spec"}},
		{batchv1.CronJob{}, rule{required: "spec"}},
		{batchv1.JobTemplateSpec{}, rule{required: "spec"}},
		{networkingv1.IngressBackend{}, rule{oneOf: "service resource"}},
		{networkingv1.Ingress{}, rule{required: "spec"}},
		{networkingv1.IngressRule{}, rule{formats: formats{"host": hostName}}},
		{networkingv1.IngressTLS{}, rule{formats: formats{"hosts": hostName, "secretName": dnsName}}},
		{networkingv1.HTTPIngressRuleValue{}, rule{required: "paths"}},
		{networkingv1.IngressServiceBackend{}, rule{required: "name port", formats: formats{"name": dnsLabel}}},
		{networkingv1.ServiceBackendPort{}, rule{oneOf: "name number", formats: formats{"name": portName, "number": portValue}}},
		{networkingv1.NetworkPolicyPort{}, rule{formats: formats{"port": port}}},
		{autoscalingv2.HorizontalPodAutoscaler{}, rule{required: "spec"}},
		{autoscalingv2.CrossVersionObjectReference{}, rule{required: "kind name"}},
		{autoscalingv2.ResourceMetricSource{}, rule{required: "name target"}},
		{rbacv1.RoleBinding{}, rule{required: "roleRef"}},
		{storagev1.StorageClass{}, rule{required: "provisioner"}},
		{admissionv1.ValidatingWebhook{}, rule{required: webhook}},
		{admissionv1.MutatingWebhook{}, rule{required: webhook}},
	}
}

// builtInChoice marks the error for a choice that a later release may add.
const builtInChoice = "choice"

// checkRules holds each part of a value that is set against the rule for its type.
func checkRules(value reflect.Value, at *field.Path, errs *field.ErrorList) {
	value = reflect.Indirect(value)
	r, hasRule := rules()[value.Type()]
	if hasRule {
		*errs = append(*errs, r.apply(value, at)...)
	}
	switch value.Kind() {
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() != reflect.Uint8; i++ {
			checkRules(value.Index(i), at.Index(i), errs)
		}
	case reflect.Struct:
		fields := fieldsOf(value.Type())
		for _, key := range fields.keys {
			f := fields.byKey[key]
			// The server ignores the status of what is applied.
			if part := value.FieldByIndex(f.Index); !part.IsZero() && key != "status" {
				*errs = append(*errs, repeatedItems(part, f.Tag.Get("patchMergeKey"), at, key)...)
				checkRules(part, at.Child(key), errs)
			}
		}
	}
}

func (r rule) apply(value reflect.Value, at *field.Path) (errs field.ErrorList) {
	if value.Kind() == reflect.String {
		if choices := strings.Fields(r.choices); !slices.Contains(choices, value.String()) {
			errs = append(errs, field.NotSupported(at, value.String(), choices).WithOrigin(builtInChoice))
		}
		return errs
	}
	for key := range strings.FieldsSeq(r.required) {
		if !isSet(partOf(value, key)) {
			errs = append(errs, field.Required(at.Child(key), ""))
		}
	}
	for key, format := range r.formats {
		if part := partOf(value, key); !part.IsZero() {
			errs = append(errs, checkFormat(reflect.Indirect(part), format, at.Child(key))...)
		}
	}
	keys := strings.Fields(r.oneOf)
	if set := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !isSet(partOf(value, key)) }); len(keys) > 0 && len(set) != 1 {
		errs = append(errs, field.Invalid(at, nil, "must have exactly one of "+strings.Join(keys, ", ")))
	}
	if r.check != nil && errs == nil {
		errs = r.check(value.Addr().Interface(), at)
	}
	return errs
}

func checkFormat(value reflect.Value, f format, at *field.Path) (errs field.ErrorList) {
	switch {
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			errs = append(errs, checkFormat(value.Index(i), f, at.Index(i))...)
		}
		return errs
	case value.CanInt():
		return invalid[any](at, value.Int(), f)
	case value.Kind() == reflect.String:
		return invalid[any](at, value.String(), f)
	}
	return invalid(at, value.Interface(), f)
}

func partOf(value reflect.Value, key string) reflect.Value {
	return value.FieldByIndex(fieldsOf(value.Type()).byKey[key].Index)
}

func isSet(value reflect.Value) bool {
	if value.Kind() == reflect.Slice || value.Kind() == reflect.Map {
		return value.Len() > 0
	}
	return !value.IsZero()
}

// repeatedItems finds the items of a list that server-side apply cannot tell apart.
func repeatedItems(list reflect.Value, mergeKey string, parent *field.Path, key string) (errs field.ErrorList) {
	if mergeKey == "" || list.Kind() != reflect.Slice {
		return nil
	}
	seen := map[string]bool{}
	for i := range list.Len() {
		name := fmt.Sprint(partOf(list.Index(i), mergeKey))
		switch item := list.Index(i).Addr().Interface().(type) {
		case *corev1.ContainerPort:
			name += "/" + cmp.Or(string(item.Protocol), "TCP")
		case *corev1.ServicePort:
			name += "/" + cmp.Or(string(item.Protocol), "TCP")
		case *corev1.TopologySpreadConstraint:
			name += "/" + string(item.WhenUnsatisfiable)
		}
		if seen[name] {
			errs = append(errs, field.Duplicate(parent.Child(key).Index(i).Child(mergeKey), name))
		}
		seen[name] = true
	}
	return errs
}
