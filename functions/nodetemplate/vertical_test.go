package nodetemplate_test

import (
	"testing"

	"gotest.tools/v3/assert"
)

func verticalAutoscaler(kind, name, policy string, parts ...string) string {
	return doc(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: `+name+`, namespace: sys},
		spec: {targetRef: {kind: `+kind+`, name: `+name+`}, resourcePolicy: {containerPolicies: [{`+policy+`}]}}}`, parts...)
}

func TestAVerticalAutoscalerSetsTheRequestsOfAnAddedDaemonSetPod(t *testing.T) {
	const recommended = "status: {recommendation: {containerRecommendations: [{containerName: c, target: {cpu: 900m}}]}}"
	for name, c := range map[string]struct{ policy, more, free string }{
		"the minimum":           {"containerName: c, minAllowed: {cpu: 500m}", "", "3500m"},
		"any container":         {`containerName: "*", minAllowed: {cpu: 500m}`, "", "3500m"},
		"another container":     {"containerName: d, minAllowed: {cpu: 500m}", "", "3700m"},
		"a recommendation":      {"containerName: c, minAllowed: {cpu: 500m}", recommended, "3100m"},
		"the maximum":           {"containerName: c, maxAllowed: {cpu: 600m}", recommended, "3400m"},
		"an uncontrolled one":   {"containerName: c, minAllowed: {cpu: 500m}, controlledResources: [memory]", "", "3700m"},
		"a policy that is off":  {`containerName: c, mode: "Off", minAllowed: {cpu: 500m}`, "", "3700m"},
		"one that only advises": {"containerName: c, minAllowed: {cpu: 500m}", `spec: {updatePolicy: {updateMode: "Off"}}`, "3700m"},
	} {
		t.Run(name, func(t *testing.T) {
			input := node("n1") + daemonSet("agent", "") + verticalAutoscaler("DaemonSet", "agent", c.policy, c.more)
			assert.Equal(t, run(t, input, "from=template").freeCPU(), c.free)
		})
	}
}

func TestAVerticalAutoscalerCanMakeAWorkloadTooLarge(t *testing.T) {
	input := node("n1") + workload("Deployment", "web", "")
	run(t, input).quiet()
	run(t, input+verticalAutoscaler("Deployment", "web", "containerName: c, minAllowed: {cpu: 5}")).warns("fits no node group", "needs 5 cpu")
}
