package nodetemplate_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func (o outcome) hints(deployment string) map[string]string {
	hints := map[string]string{}
	for key, value := range o.given("MachineDeployment", deployment).Get("metadata", "annotations").Entries() {
		if name, ok := strings.CutPrefix(key, hint); ok {
			assert.Assert(o.t, value.IsString(), key)
			hints[name] = value.Text()
		}
	}
	return hints
}

func loadedNode() string {
	return node("n1", labels(`kubernetes.io/hostname: n1, empty: ""`),
		allocatable(`cpu: 3920m, pods: 1k, ephemeral-storage: 90Gi, nvidia.com/gpu: 8, intel.com/sriov_a: 4, hugepages-1Gi: 2Gi, hugepages-2Mi: 0`),
		`spec: {taints: [{key: a, value: b, effect: NoSchedule}, {key: c, effect: NoExecute}, {key: c, effect: NoSchedule},
			{key: node.kubernetes.io/pid-pressure, effect: NoSchedule}]}`) + daemonPod("agent")
}

func TestClusterAPIHints(t *testing.T) {
	csiNode := doc(`{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: nfs}, {name: ebs, allocatable: {count: 25}}]}}`)
	got := run(t, loadedNode()+csiNode+machineDeployment("web"), "output=capi")
	assert.DeepEqual(t, got.hints("web"), map[string]string{
		"cpu": "3920m", "memory": "15Gi", "ephemeral-disk": "90Gi", "maxPods": "1000", "gpu-count": "8", "gpu-type": "nvidia.com/gpu",
		"labels": poolLabel + "=web,empty=", "taints": "a=b:NoSchedule,c:NoExecute,c:NoSchedule", "csi-driver": "ebs=25,nfs=0",
	})
	got.warns("MachineDeployment web", "intel.com/sriov_a, hugepages-1Gi")
	assert.Equal(t, len(got.made("")), 0)
}

func TestClusterAPIHintsForDRA(t *testing.T) {
	outdated := slice("c", "p", "spec: {pool: {generation: 0}}")
	hints := run(t, node("n1")+slice("a", "p")+slice("b", "p")+outdated+machineDeployment("web"), "output=capi").hints("web")
	assert.Equal(t, hints["dra-driver"]+" "+hints["gpu-count"]+hints["gpu-type"], "gpu.example.com 2")
}

func TestStaleHintsGoUnlessTheDumpCannotTell(t *testing.T) {
	typed := annotations(hint + `cpu: "2", ` + hint + `taints: "a:NoSchedule", ` + hint + `gpu-count: "1", ` + hint + `gpu-type: a/b, ` + hint + `csi-driver: ebs=9`)
	assert.DeepEqual(t, run(t, node("n1")+machineDeployment("web", typed), "output=capi").hints("web"), map[string]string{
		"cpu": "4", "memory": "15Gi", "maxPods": "110", "labels": poolLabel + "=web", "csi-driver": "ebs=9",
	})
}

func TestMachineDeploymentsFindTheirGroup(t *testing.T) {
	nodes := node("n1", annotations("cluster.x-k8s.io/owner-name: md-0-abcde, cluster.x-k8s.io/cluster-name: edge")) +
		node("n2", labels(poolLabel+": db"), allocatable("cpu: 8"))
	for _, c := range []struct{ name, part, cpu string }{
		{"web", "", "4"},
		{"edge-db", "", "8"},
		{"md-0", "", "4"},
		{"labelled", "spec: {template: {" + labels(poolLabel+": db") + "}}", "8"},
		{"web", annotations("specialize.krm/node-group: db"), "8"},
		{"web", "spec: {clusterName: other}", ""},
		{"stranger", "", ""},
	} {
		got := run(t, nodes+machineDeployment(c.name, c.part), "output=capi")
		assert.Equal(t, got.hints(c.name)["cpu"], c.cpu, c)
		got.warns("has no MachineDeployment for these groups")
		if c.cpu == "" {
			got.warns("matches no node group (db, web)")
		}
	}
	fails(t, node("n1")+bareNode("n2", labels("agentpool: web"))+machineDeployment("web"), []string{"output=capi"}, "matches several node groups")
	run(t, node("n1")+doc("{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool, metadata: {name: web}}"), "output=capi").warns("is not autoscaled")
}

func TestATemplateBecomesCloudTags(t *testing.T) {
	const prefix = "k8s.io/cluster-autoscaler/node-template/"
	aws := run(t, loadedNode(), "output=aws")
	assert.DeepEqual(t, aws.given("NodeGroupTags", "aws-web").Get("spec", "tags").StringMap(), map[string]string{
		prefix + "label/" + poolLabel: "web", prefix + "label/empty": "", prefix + "taint/a": "b:NoSchedule", prefix + "taint/c": ":NoExecute",
		prefix + "resources/cpu": "3920m", prefix + "resources/memory": "15Gi", prefix + "resources/pods": "1000",
		prefix + "resources/ephemeral-storage": "90Gi", prefix + "resources/hugepages-1Gi": "2Gi",
		prefix + "resources/nvidia.com/gpu": "8", prefix + "resources/intel.com/sriov_a": "4",
	})
	aws.warns("leave out the taint c:NoSchedule")

	azure := run(t, aws.text, "output=azure")
	azure.given("NodeGroupTags", "aws-web")
	tags := azure.given("NodeGroupTags", "azure-web").Get("spec", "tags").StringMap()
	assert.Equal(t, tags["k8s.io_cluster-autoscaler_node-template_resources_nvidia.com_gpu"], "8")
	assert.Equal(t, len(tags), 10)
	azure.warns("the resource intel.com/sriov_a")
}

func TestTagsStayWithinTheCloudsLimits(t *testing.T) {
	many := strings.Repeat("a", 40) + "/" + strings.Repeat("b", 60) + ": v"
	for i := range 50 {
		many += fmt.Sprintf(", l%d: v", i)
	}
	got := run(t, node("n1", labels(many)), "output=aws")
	got.warns("key would be too long")
	assert.Equal(t, len(got.awsTags()), 50)
}

func TestTagsOfAGroupThatIsGone(t *testing.T) {
	input := run(t, node("n1"), "output=aws", "keepDump=false").text + node("n2", labels(poolLabel+": db"))
	assert.Assert(t, !strings.Contains(run(t, input, "output=aws", "keepEmptyGroups=false").text, "aws-web"))
	run(t, input, "output=aws").given("NodeGroupTags", "aws-web")
}
