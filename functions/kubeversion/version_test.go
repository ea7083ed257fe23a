package kubeversion

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
)

func TestEveryRemovedVersionIsConvertedOrRefused(t *testing.T) {
	enough := map[string]string{
		"CustomResourceDefinition":  "spec: {versions: [{name: v1}]}",
		"CertificateSigningRequest": "spec: {signerName: example.com/a, usages: [client auth]}",
		"Event":                     "action: a, reason: b, reportingController: c, reportingInstance: d, type: Normal, eventTime: \"2020-01-01T00:00:00.000000Z\"",
	}
	for _, kind := range []string{"Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"} {
		enough[kind] = "spec: {selector: {matchLabels: {a: b}}}"
	}
	const k, flow = ".k8s.io/", "FlowSchema PriorityLevelConfiguration"
	// down is the last release before the successor, where going down must give the old version back.
	for _, c := range []struct {
		kinds, old string
		gone       release
		successor  string
		down       release
	}{
		{"Deployment DaemonSet ReplicaSet", "extensions/v1beta1", 16, "apps/v1", 0},
		{"Deployment StatefulSet ControllerRevision", "apps/v1beta1", 16, "apps/v1", 0},
		{"Deployment DaemonSet ReplicaSet StatefulSet ControllerRevision", "apps/v1beta2", 16, "apps/v1", 0},
		{"NetworkPolicy", "extensions/v1beta1", 16, "networking" + k + "v1", 0},
		{"PodSecurityPolicy", "extensions/v1beta1", 16, "policy/v1beta1", 9},
		{"Ingress", "extensions/v1beta1", 22, "networking" + k + "v1", 13},
		{"Ingress IngressClass", "networking" + k + "v1beta1", 22, "networking" + k + "v1", 18},
		{"CustomResourceDefinition", "apiextensions" + k + "v1beta1", 22, "apiextensions" + k + "v1", 15},
		{"MutatingWebhookConfiguration ValidatingWebhookConfiguration", "admissionregistration" + k + "v1beta1", 22, "admissionregistration" + k + "v1", 15},
		{"APIService", "apiregistration" + k + "v1beta1", 22, "apiregistration" + k + "v1", 9},
		{"Role ClusterRole RoleBinding ClusterRoleBinding", "rbac.authorization" + k + "v1beta1", 22, "rbac.authorization" + k + "v1", 0},
		{"PriorityClass", "scheduling" + k + "v1beta1", 22, "scheduling" + k + "v1", 13},
		{"Lease", "coordination" + k + "v1beta1", 22, "coordination" + k + "v1", 13},
		{"StorageClass", "storage" + k + "v1beta1", 22, "storage" + k + "v1", 0},
		{"VolumeAttachment", "storage" + k + "v1beta1", 22, "storage" + k + "v1", 12},
		{"CSINode", "storage" + k + "v1beta1", 22, "storage" + k + "v1", 16},
		{"CSIDriver", "storage" + k + "v1beta1", 22, "storage" + k + "v1", 17},
		{"CertificateSigningRequest", "certificates" + k + "v1beta1", 22, "certificates" + k + "v1", 18},
		{"TokenReview", "authentication" + k + "v1beta1", 22, "authentication" + k + "v1", 0},
		{"SubjectAccessReview LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview", "authorization" + k + "v1beta1", 22, "authorization" + k + "v1", 0},
		{"CronJob", "batch/v1beta1", 25, "batch/v1", 20},
		{"PodDisruptionBudget", "policy/v1beta1", 25, "policy/v1", 20},
		{"EndpointSlice", "discovery" + k + "v1beta1", 25, "discovery" + k + "v1", 20},
		{"Event", "events" + k + "v1beta1", 25, "events" + k + "v1", 18},
		{"RuntimeClass", "node" + k + "v1beta1", 25, "node" + k + "v1", 19},
		{"HorizontalPodAutoscaler", "autoscaling/v2beta1", 25, "autoscaling/v2", 11},
		{"HorizontalPodAutoscaler", "autoscaling/v2beta2", 26, "autoscaling/v2", 22},
		{"CSIStorageCapacity", "storage" + k + "v1beta1", 27, "storage" + k + "v1", 23},
		{flow, "flowcontrol.apiserver" + k + "v1beta1", 26, "flowcontrol.apiserver" + k + "v1beta3", 22},
		{flow, "flowcontrol.apiserver" + k + "v1beta2", 29, "flowcontrol.apiserver" + k + "v1", 25},
		{flow, "flowcontrol.apiserver" + k + "v1beta3", 32, "flowcontrol.apiserver" + k + "v1", 28},
		{"SelfSubjectReview", "authentication" + k + "v1beta1", 33, "authentication" + k + "v1", 27},
		{"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", "admissionregistration" + k + "v1beta1", 34, "admissionregistration" + k + "v1", 29},
		{"VolumeAttributesClass", "storage" + k + "v1beta1", 37, "storage" + k + "v1", 33},
		{"IPAddress ServiceCIDR", "networking" + k + "v1beta1", 37, "networking" + k + "v1", 32},
		{"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", "resource" + k + "v1beta1", 38, "resource" + k + "v1", 33},
		{"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", "resource" + k + "v1beta2", 39, "resource" + k + "v1", 33},
		{"MutatingAdmissionPolicy", "admissionregistration" + k + "v1beta1", 40, "admissionregistration" + k + "v1", 35},
		{"ClusterTrustBundle PodCertificateRequest", "certificates" + k + "v1beta1", 40, "certificates" + k + "v1", 36},
		{"StorageVersionMigration", "storagemigration" + k + "v1beta1", 40, "storagemigration" + k + "v1", 36},
	} {
		for kind := range strings.FieldsSeq(c.kinds) {
			t.Run(kind+" "+c.old, func(t *testing.T) {
				versionAt := func(version string, target release) string {
					output, results := fit(t, object(version, kind, enough[kind]), target, "enabledAPIs="+c.old)
					assert.Assert(t, !results.Failed(), results)
					return krmtest.Objects(t, output)[0].Type().APIVersion
				}
				assert.Equal(t, versionAt(c.old, c.gone-1), c.old)
				assert.Equal(t, versionAt(c.old, c.gone), c.successor)
				if c.down != 0 {
					assert.Equal(t, versionAt(c.successor, c.down), c.old)
				}
			})
		}
	}
}

func TestVersionsThatAreNotConverted(t *testing.T) {
	class := func(version string) string { return object("resource.k8s.io/"+version, "DeviceClass", "") }
	runRows(t, []row{
		{name: "PodSecurityPolicy", target: 25, input: object("policy/v1beta1", "PodSecurityPolicy", ""), err: "never mutates pods"},
		{name: "a kind from the future", target: 17, input: object("networking.k8s.io/v1", "IngressClass", ""), err: "before 1.18"},
		{name: "down to a beta that is off", target: 32, input: class("v1"), err: "pass enabledAPIs=resource.k8s.io/v1beta1"},
		{name: "a beta that is off, with no successor yet", target: 32, input: class("v1beta1"), err: "off by default"},
		{name: "a beta that is off, with a successor", target: 34, input: class("v1beta1"), want: class("v1")},
		{name: "an alpha", target: 31, input: class("v1alpha3"), err: "alpha"},
		{name: "an alpha that is turned on", target: 31, settings: "enabledAPIs=resource.k8s.io/v1alpha3=true", input: class("v1alpha3")},
		{name: "an alpha with a successor", target: 25, input: object("batch/v2alpha1", "CronJob", ""), err: "write it for batch/v1"},
		{name: "a version that never was", target: 25, input: object("apps/v1beta1", "DaemonSet", ""), err: "write it for apps/v1"},
		{name: "a kind that left long ago", target: 25, input: object("extensions/v1beta1", "Job", ""), err: "has no Job"},
		{name: "a planned removal", target: 39, input: object("coordination.k8s.io/v1beta1", "LeaseCandidate", ""), err: "no successor"},
		{name: "custom resources", target: 21, input: object("gateway.networking.k8s.io/v1alpha2", "TCPRoute", "") +
			object("batch.volcano.sh/v1alpha1", "Job", "spec: {suspend: true}") + object("example.com/v1beta1", "Ingress", "")},
		{name: "local-config", target: 34, input: object("batch/v1beta1", "CronJob", `metadata: {name: x, annotations: {config.kubernetes.io/local-config: "true"}}`)},
		{name: "a core Event and a v1 autoscaler", target: 34, input: object("v1", "Event", "") + object("autoscaling/v1", "HorizontalPodAutoscaler", "")},
	})
}

func TestReferencesFollowAConvertedKind(t *testing.T) {
	both := func(name, format, before, after string) row {
		return row{name: name, target: 22, input: fmt.Sprintf(format, before), want: fmt.Sprintf(format, after)}
	}
	const target = "{apiVersion: %s, kind: Deployment, name: a}"
	runRows(t, []row{
		both("scaleTargetRef", object("autoscaling/v1", "HorizontalPodAutoscaler", "spec: {scaleTargetRef: "+target+"}"), "extensions/v1beta1", "apps/v1"),
		both("a metric's object", object("autoscaling/v2beta2", "HorizontalPodAutoscaler", "spec: {metrics: [{object: {describedObject: "+target+"}}]}"), "apps/v1beta2", "apps/v1"),
		both("targetRef", object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "spec: {targetRef: "+target+"}"), "apps/v1beta1", "apps/v1"),
		both("an owner", object("v1", "Secret", "metadata: {name: x, ownerReferences: ["+target+"]}"), "apps/v1beta1", "apps/v1"),
		both("depends-on", object("v1", "Secret", `metadata: {name: x, annotations: {config.kubernetes.io/depends-on: "/Namespace/a, %s/namespaces/a/Ingress/b"}}`),
			"extensions", "networking.k8s.io"),
	})
}
