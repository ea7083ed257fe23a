package kubeversion

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestAFieldThatTheTargetLacksIsRemovedOrRefused(t *testing.T) {
	var (
		pod         = deployment("%s")
		container   = deployment("containers: [{name: c, %s}]")
		sidecar     = deployment("initContainers: [{name: c, %s}]")
		context     = deployment("securityContext: {%s}")
		volume      = deployment("volumes: [{name: v, %s}]")
		spread      = deployment("topologySpreadConstraints: [{%s}]")
		term        = deployment("affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{%s}]}}")
		preference  = deployment("affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {%s}}]}}")
		job         = object("batch/v1", "Job", "spec: {%s}")
		cronJob     = object("batch/v1", "CronJob", "spec: {%s}")
		service     = object("v1", "Service", "spec: {%s}")
		claim       = object("v1", "PersistentVolumeClaim", "spec: {%s}")
		statefulSet = object("apps/v1", "StatefulSet", "spec: {%s}")
		autoscaler  = object("autoscaling/v2", "HorizontalPodAutoscaler", "spec: {%s}")
		within      = func(outer, inner string) string { return fmt.Sprintf(outer, inner) }
	)
	const tunes, matters = false, true
	for _, c := range []struct {
		around, field string
		since         release
		matters       bool
	}{
		{pod, "topologySpreadConstraints: [{maxSkew: 1}]", 18, tunes},
		{container, "startupProbe: {}", 18, tunes},
		{within(container, "livenessProbe: {}, %s"), "startupProbe: {}", 18, matters},
		{pod, "overhead: {cpu: 1}", 18, tunes},
		{context, "fsGroupChangePolicy: OnRootMismatch", 20, tunes},
		{pod, "setHostnameAsFQDN: true", 20, matters},
		{volume, "ephemeral: {}", 21, matters},
		{job, "ttlSecondsAfterFinished: 5", 21, tunes},
		{term, "namespaceSelector: {}", 22, matters},
		{preference, "namespaceSelector: {}", 22, matters},
		{job, "suspend: true", 22, matters},
		{within(cronJob, "jobTemplate: {spec: {%s}}"), "completionMode: Indexed", 22, matters},
		{object("apps/v1", "DaemonSet", "spec: {updateStrategy: {rollingUpdate: {%s}}}"), "maxSurge: 1", 22, tunes},
		{object("networking.k8s.io/v1", "NetworkPolicy", "spec: {egress: [{ports: [{%s}]}]}"), "endPort: 9", 22, matters},
		{service, "loadBalancerClass: a", 22, matters},
		{service, "internalTrafficPolicy: Local", 22, matters},
		{object("v1", "Pod", "spec: {%s}"), "os: {name: linux}", 24, tunes},
		{within(container, "readinessProbe: {%s}"), "grpc: {port: 1}", 24, matters},
		{cronJob, "timeZone: Asia/Tokyo", 25, matters},
		{object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {versions: [{schema: {openAPIV3Schema: {properties: {items: {items: {%s}}}}}}]}"),
			"x-kubernetes-validations: [{rule: a}]", 25, tunes},
		{spread, "nodeAffinityPolicy: Ignore", 26, tunes},
		{spread, "nodeTaintsPolicy: Honor", 26, tunes},
		{job, "podFailurePolicy: {rules: []}", 26, matters},
		{spread, "minDomains: 2", 27, tunes},
		{spread, "matchLabelKeys: [a]", 27, tunes},
		{within(cronJob, "jobTemplate: {spec: {template: {spec: {%s}}}}"), "schedulingGates: [{name: a}]", 27, matters},
		{claim, "accessModes: [ReadWriteOncePod]", 27, matters},
		{within(statefulSet, "volumeClaimTemplates: [{spec: {%s}}]"), "accessModes: [ReadWriteOncePod]", 27, matters},
		{within(volume, "ephemeral: {volumeClaimTemplate: {spec: {%s}}}"), "accessModes: [ReadWriteOncePod]", 27, matters},
		{object("policy/v1", "PodDisruptionBudget", "spec: {%s}"), "unhealthyPodEvictionPolicy: AlwaysAllow", 27, tunes},
		{statefulSet, "ordinals: {start: 1}", 27, matters},
		{statefulSet, "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}", 27, tunes},
		{within(autoscaler, "metrics: [{%s}]"), "containerResource: {name: cpu}", 27, matters},
		{object("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "webhooks: [{%s}]"), "matchConditions: [{name: a}]", 28, matters},
		{sidecar, "restartPolicy: Always", 29, matters},
		{job, "backoffLimitPerIndex: 1", 29, matters},
		{job, "podReplacementPolicy: Failed", 29, matters},
		{within(container, "lifecycle: {preStop: {%s}}"), "sleep: {seconds: 5}", 30, matters},
		{within(container, "lifecycle: {preStop: {%s}}"), "sleep: {seconds: 0}", 33, matters},
		{term, "matchLabelKeys: [a]", 31, matters},
		{term, "mismatchLabelKeys: [a]", 31, matters},
		{preference, "matchLabelKeys: [a]", 31, tunes},
		{within(container, "volumeMounts: [{%s}]"), "recursiveReadOnly: Enabled", 31, matters},
		{within(container, "volumeMounts: [{%s}]"), "recursiveReadOnly: IfPossible", 31, tunes},
		{job, "successPolicy: {rules: []}", 31, matters},
		{service, "trafficDistribution: PreferClose", 31, tunes},
		{pod, "hostUsers: false", 33, matters},
		{container, "resizePolicy: [{resourceName: cpu}]", 33, tunes},
		{context, "supplementalGroupsPolicy: Strict", 33, matters},
		{within(container, "securityContext: {%s}"), "procMount: Unmasked", 33, matters},
		{pod, "resourceClaims: [{name: a}]", 34, matters},
		{within(container, "resources: {%s}"), "claims: [{name: a}]", 34, matters},
		{pod, "resources: {limits: {cpu: 1}}", 34, matters},
		{claim, "volumeAttributesClassName: a", 34, tunes},
		{volume, "image: {reference: a}", 35, matters},
		{container, "restartPolicyRules: [{action: Restart}]", 35, matters},
		{container, "restartPolicy: Always", 35, matters},
		{sidecar, "restartPolicy: Never", 35, matters},
		{pod, "hostnameOverride: a", 35, matters},
		{within(container, "env: [{valueFrom: {%s}}]"), "fileKeyRef: {key: a}", 35, matters},
		{within(autoscaler, "behavior: {scaleDown: {%s}}"), "tolerance: 0.05", 35, tunes},
		{within(statefulSet, "updateStrategy: {rollingUpdate: {%s}}"), "maxUnavailable: 2", 37, tunes},
	} {
		key, _, _ := strings.Cut(c.field, ":")
		kept := row{name: c.field + " is kept", target: c.since, input: within(c.around, c.field)}
		lost := row{name: c.field + " is lost", target: c.since - 1, input: kept.input, want: within(c.around, ""), warning: key}
		if c.matters {
			lost.err = key
		}
		runRows(t, []row{kept, lost})
	}
}

func TestFieldsThatNeedNoError(t *testing.T) {
	sidecar := deployment("initContainers: [{restartPolicy: Always}]")
	surge := func(fields string) string {
		return object("apps/v1", "DaemonSet", "spec: {updateStrategy: {rollingUpdate: {"+fields+"}}}")
	}
	runRows(t, []row{
		{name: "the old behaviour, in a known field", target: 25, input: deployment("hostUsers: true")},
		{name: "the old behaviour, in an unknown field", target: 24, input: deployment("hostUsers: true"), want: deployment(""), note: "does the same"},
		{name: "an empty list and a null", target: 21, input: deployment("schedulingGates: [], os: null"), want: deployment(""), note: "does the same"},
		{name: "a gate that is on", target: 28, settings: "featureGates=SidecarContainers=true", input: sidecar},
		{name: "a gate that is off", target: 28, settings: "featureGates=SidecarContainers=false", input: sidecar, err: "featureGates=SidecarContainers"},
		{name: "a gate from the future", target: 27, settings: "featureGates=SidecarContainers", input: sidecar, err: "1.29 or later"},
		{name: "a surge's maxUnavailable", target: 21, input: surge("maxSurge: 1, maxUnavailable: 0"), want: surge("maxUnavailable: 1"), warning: "cannot be 0"},
		{name: "a CronJob's own suspend", target: 21, input: object("batch/v1", "CronJob", "spec: {suspend: true}")},
	})
}

func TestManyDropsAreToldOnce(t *testing.T) {
	output, results := fit(t, deployment("topologySpreadConstraints: ["+strings.Repeat("{minDomains: 2}, ", 100)+"]"), 21)
	assert.Equal(t, len(results), enoughDrops+1)
	assert.Assert(t, !strings.Contains(string(krmtest.Objects(t, output)[0].Root().JSON()), "minDomains"))
}

func TestSecurityProfilesMoveBetweenAnnotationsAndFields(t *testing.T) {
	pod := func(annotations, context, first string) string {
		return object("v1", "Pod", "metadata: {name: x"+annotations+"}, spec: {"+context+"initContainers: [{name: a"+first+"}], containers: [{name: b}]}")
	}
	fields := func(key, annotations string) string {
		return pod(annotations, "securityContext: {"+key+": {type: RuntimeDefault}}, ", ", securityContext: {"+key+": {type: Localhost, localhostProfile: p}}")
	}
	const seccomp = ", annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default, container.seccomp.security.alpha.kubernetes.io/a: localhost/p}"
	const appArmor = ", annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/p, container.apparmor.security.beta.kubernetes.io/b: runtime/default}"
	runRows(t, []row{
		{name: "seccomp fields", target: 19, input: fields("seccompProfile", "")},
		{name: "seccomp down", target: 18, input: fields("seccompProfile", ""), want: pod(seccomp, "", ""), note: "seccompProfile"},
		{name: "seccomp annotations", target: 26, input: pod(seccomp, "", "")},
		{name: "seccomp up", target: 27, input: pod(seccomp, "", ""), want: fields("seccompProfile", seccomp), note: "is ignored"},
		{name: "AppArmor fields", target: 30, input: fields("appArmorProfile", "")},
		{name: "AppArmor down", target: 29, input: fields("appArmorProfile", ""), want: pod(appArmor, "", ""), note: "appArmorProfile"},
		{name: "a contradiction", target: 18, input: fields("seccompProfile", strings.Replace(seccomp, "runtime/default", "unconfined", 1)), err: "make them agree"},
		{name: "no type", target: 29, input: pod("", "securityContext: {appArmorProfile: {}}, ", ""), err: "use RuntimeDefault"},
	})
}

func TestKubernetesOwnGangsNeedAClusterThatHasThem(t *testing.T) {
	job := object("batch/v1", "Job", "spec: {scheduling: {schedulingPolicy: {gang: {minCount: 4}}}}")
	for input, want := range map[string]string{
		job: "spec.scheduling is not supported",
		deployment("schedulingGroup: {podGroupName: a}"):                     "schedulingGroup is not supported",
		object("scheduling.k8s.io/v1beta1", "CompositePodGroup", "spec: {}"): "has no CompositePodGroup",
	} {
		_, results := krmtest.Filter(t, Function(), input, "target=1.34", "validation=off")
		krmtest.Has(t, results, krm.Error, want)
	}
	_, results := krmtest.Filter(t, Function(), job, "target=1.37", "validation=off", "featureGates=WorkloadWithJob")
	assert.Equal(t, results.String(), "")
}
