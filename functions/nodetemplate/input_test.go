package nodetemplate_test

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestADumpGivenAsDataGivesTheSameTemplateAndIsNotPassedOn(t *testing.T) {
	dump, own := node("n1")+daemonPod("agent"), workload("Deployment", "web", "")
	given := run(t, own, "data="+dump)
	assert.Equal(t, given.madeText(), run(t, own+dump).madeText())
	assert.Equal(t, len(given.objects), 1+len(given.made("")))
	fails(t, own, []string{"data=" + daemonPod("agent")}, "data holds no Node")
	fails(t, own, []string{"data=" + node("n1", allocatable("cpu: many"))}, "data", "Node n1", "must be a quantity")
}

func TestOnlyWorkloadsChecksADynamoServiceAndWritesNothing(t *testing.T) {
	graph := doc(`{apiVersion: nvidia.com/v1alpha1, kind: DynamoGraphDeployment, metadata: {name: g},
		spec: {services: {Worker: {resources: {limits: {gpu: "8"}}}}}}`)
	got := run(t, graph, "only=workloads", "data="+node("n1", allocatable("nvidia.com/gpu: 4")))
	got.warns("fits no node group", "needs 8 nvidia.com/gpu, with 4 free")
	assert.Equal(t, len(got.objects), 1)
}
