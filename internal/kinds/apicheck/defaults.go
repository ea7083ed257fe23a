package apicheck

import (
	"maps"
	"slices"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/specialize/specialize/lib/krm"
)

// defaults has what the server puts into the fields, within immutable ones, that an object leaves out.
var defaults = map[string][]any{
	"restartPolicy": {"Always"}, "dnsPolicy": {"ClusterFirst"}, "schedulerName": {"default-scheduler"}, "terminationGracePeriodSeconds": {int64(30)},
	"terminationMessagePath": {"/dev/termination-log"}, "terminationMessagePolicy": {"File"}, "protocol": {"TCP"}, "scheme": {"HTTP"},
	"timeoutSeconds": {int64(1)}, "periodSeconds": {int64(10)}, "successThreshold": {int64(1)}, "failureThreshold": {int64(3)},
	"defaultMode": {int64(0o644)}, "apiVersion": {"v1"}, "kind": {"PersistentVolumeClaim"}, "volumeMode": {"Filesystem"}, "phase": {"Pending"},
	"podManagementPolicy": {"OrderedReady"}, "completionMode": {"NonIndexed"}, "type": {"Opaque", ""}, "apiGroup": {"rbac.authorization.k8s.io", ""},
	"reclaimPolicy": {"Delete"}, "volumeBindingMode": {"Immediate"}, "preemptionPolicy": {"PreemptLowerPriority"}, "attachRequired": {true},
	"allocationMode": {"ExactCount"},
}

// normalized returns an object in one form for all the ways to write it: without defaults and empty parts, and with
// quantities in their shortest form.
func normalized(typed metav1.Object) *krm.Object {
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(typed) // it takes every built-in type
	dropDefaults(content)
	value, _ := krm.ValueOf(content) // and gives what JSON can hold
	return krm.NewFrom(value)
}

// dropDefaults reports whether nothing is left of the value.
func dropDefaults(value any) (isEmpty bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropDefaults(item)
		}
		return len(value) == 0
	case map[string]any:
		if image, ok := value["image"].(string); ok && value["imagePullPolicy"] == defaultPullPolicy(image) {
			delete(value, "imagePullPolicy")
		}
		maps.DeleteFunc(value, func(key string, part any) bool {
			if key == "matchLabels" || key == "labels" || key == "parameters" { // whose keys are the user's own
				return false
			}
			return dropDefaults(part) || slices.Contains(defaults[key], part)
		})
		return len(value) == 0
	}
	return value == nil
}

func defaultPullPolicy(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return string(corev1.PullIfNotPresent)
	}
	if tagged, ok := reference.TagNameOnly(named).(reference.Tagged); ok && tagged.Tag() == "latest" {
		return string(corev1.PullAlways)
	}
	return string(corev1.PullIfNotPresent)
}
