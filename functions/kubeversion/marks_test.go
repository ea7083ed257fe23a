package kubeversion

import "testing"

func TestLabelsAndAnnotationsNewerThanTheTargetAreReported(t *testing.T) {
	namespace := func(label string) string {
		return object("v1", "Namespace", "metadata: {name: x, labels: {pod-security.kubernetes.io/"+label+"}}")
	}
	service := func(annotation string) string {
		return object("v1", "Service", "metadata: {name: x, annotations: {service.kubernetes.io/"+annotation+"}}")
	}
	enforced := namespace("enforce: restricted")
	cost := object("v1", "Pod", `metadata: {name: x, annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}}`)
	runRows(t, []row{
		{name: "no admission", target: 21, settings: "featureGates=PodSecurity", input: enforced, err: `enforce] is "restricted", which Kubernetes 1.21 ignores`},
		{name: "behind its gate", target: 22, input: enforced, err: "pass featureGates=PodSecurity"},
		{name: "turned on", target: 22, settings: "featureGates=PodSecurity", input: enforced},
		{name: "on by default", target: 23, input: enforced},
		{name: "nothing to enforce", target: 21, input: namespace("enforce: privileged")},
		{name: "audit", target: 22, input: namespace("audit: baseline"), warning: "audit log"},
		{name: "warn", target: 22, input: namespace("warn: baseline"), warning: "1.23 or later"},
		{name: "a cost ignored", target: 21, input: cost, warning: "other pods"},
		{name: "a cost", target: 22, input: cost},
		{name: "hints ignored", target: 23, input: service("topology-aware-hints: auto"), warning: "its zone"},
		{name: "hints", target: 24, input: service("topology-aware-hints: auto")},
		{name: "a mode ignored", target: 26, input: service("topology-mode: Auto"), warning: "its zone"},
		{name: "a mode", target: 27, input: service("topology-mode: Auto")},
	})
}

func TestAnnotationsThatTheTargetIgnoresAreReported(t *testing.T) {
	template := func(annotation, spec string) string {
		return object("apps/v1", "DaemonSet", "spec: {template: {metadata: {annotations: {"+annotation+"}}, spec: {"+spec+"}}}")
	}
	service := func(value, spec string) string {
		return object("v1", "Service", `metadata: {name: x, annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: "`+value+`"}}, spec: {`+spec+"}")
	}
	const critical, sysctls = `scheduler.alpha.kubernetes.io/critical-pod: ""`, "security.alpha.kubernetes.io/sysctls: a=1"
	runRows(t, []row{
		{name: "critical", target: 15, input: template(critical, "")},
		{name: "no longer critical", target: 16, input: template(critical, ""), warning: "set spec.template.spec.priorityClassName to system-cluster-critical"},
		{name: "a Pod", target: 34, input: object("v1", "Pod", "metadata: {name: x, annotations: {"+critical+"}}"), warning: "set spec.priorityClassName"},
		{name: "it has a class", target: 34, input: template(critical, "priorityClassName: a")},
		{name: "sysctls", target: 10, input: template(sysctls, "")},
		{name: "sysctls ignored", target: 11, input: template(sysctls, ""), warning: "securityContext.sysctls"},
		{name: "unready", target: 23, input: service("true", "")},
		{name: "unready ignored", target: 24, input: service("true", ""), warning: "set spec.publishNotReadyAddresses to true"},
		{name: "unready and published", target: 24, input: service("true", "publishNotReadyAddresses: true")},
		{name: "only ready", target: 24, input: service("false", "")},
	})
}
