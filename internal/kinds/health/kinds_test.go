package health

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

func TestAnObjectIsReadyOnlyOnEvidence(t *testing.T) {
	const (
		jobSet  = "apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{replicas: 2}]}"
		set     = "apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet"
		group   = "apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup"
		domain  = "apiVersion: resource.nvidia.com/v1beta1, kind: ComputeDomain"
		queue   = "apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue"
		policy  = "apiVersion: nmstate.io/v1, kind: NodeNetworkConfigurationPolicy"
		unknown = "apiVersion: example.com/v1, kind: Thing"
	)
	for _, c := range []struct {
		object, status string
		want           State
	}{
		{jobSet, "", Unknown},
		{jobSet, "replicatedJobsStatus: [{ready: 1}]", Progressing},
		{jobSet, "replicatedJobsStatus: [{ready: 1, succeeded: 1}]", Ready},
		{jobSet, "conditions: [{type: Completed, status: 'True'}]", Ready},
		{jobSet, "conditions: [{type: Failed, status: 'True'}]", Stalled},
		{set, "", Unknown},
		{set, "readyReplicas: 1, updatedReplicas: 1, conditions: [{type: Available, status: 'True'}]", Ready},
		{set, "readyReplicas: 1, conditions: [{type: Available, status: 'True'}]", Progressing},
		{group, "phase: Running, conditions: [{type: Unschedulable, status: 'True'}]", Ready},
		{group, "phase: Pending, conditions: [{type: Unschedulable, status: 'True'}]", Stalled},
		{group, "phase: Inqueue", Progressing},
		{domain, "status: Ready", Ready},
		{domain, "status: NotReady", Progressing},
		{queue, "", Unknown},
		{queue, "conditions: [{type: Active, status: 'True'}]", Ready},
		{queue, "conditions: [{type: Active, status: 'False'}]", Stalled},
		{policy, "conditions: [{type: Available, status: 'True'}, {type: Degraded, status: 'False'}]", Ready},
		{policy, "conditions: [{type: Available, status: Unknown}]", Progressing},
		{policy, "conditions: [{type: Available, status: 'False'}, {type: Degraded, status: 'True'}]", Stalled},
		{unknown, "", Ready},
		{unknown, "state: {a: b}, readyReplicas: many", Ready},
		{unknown, "phase: Failed", Stalled},
		{unknown, "state: notReady", Progressing},
		{unknown, "conditions: [{type: InstallFailed, status: 'True'}]", Stalled},
		{unknown, "conditions: [{type: NoError, status: 'True'}]", Ready},
		{unknown, "conditions: [{type: Available, status: 'False'}]", Progressing},
		{unknown, "conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False'}]", Ready},
		{unknown, "conditions: [{type: Ready, status: 'True', observedGeneration: 1}]", Progressing},
		{"apiVersion: v1, kind: Pod", "phase: Failed", Stalled},
	} {
		var object map[string]any
		text, err := yaml.YAMLToJSON([]byte("{" + c.object + ", metadata: {generation: 2}, status: {" + c.status + "}}"))
		assert.NilError(t, err)
		assert.NilError(t, json.Unmarshal(text, &object))
		assert.Check(t, is.Equal(OfObject("it", object).State, c.want), "%s: %s", c.object, c.status)
	}
}
