package nodetemplate_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const awsPrefix = "k8s.io/cluster-autoscaler/node-template/"

func (o outcome) awsTags() map[string]string {
	return o.given("NodeGroupTags", "").Get("spec", "tags").StringMap()
}

func TestHintsPromiseOnlyLabelsThatTheNextNodeWillHave(t *testing.T) {
	dump := node("n1", labels("same: a, rack: r1, nvidia.com/gpu.clique: c.1, topology.k8s.aws/network-node-layer-3: nn-1")) +
		node("n2", labels("same: a, rack: r2, nvidia.com/gpu.clique: c.1, topology.k8s.aws/network-node-layer-3: nn-2")) +
		node("n3", notReady)
	aws := run(t, dump, "output=aws")
	var promised []string
	for tag := range aws.awsTags() {
		if label, is := strings.CutPrefix(tag, awsPrefix+"label/"); is && label != poolLabel {
			promised = append(promised, label)
		}
	}
	assert.DeepEqual(t, promised, []string{"same"})
	krmtest.Has(t, aws.results, krm.Info, "nvidia.com/gpu.clique, rack, topology.k8s.aws/network-node-layer-3")
	assert.Equal(t, run(t, dump+machineDeployment("web"), "output=capi").hints("web")["labels"], poolLabel+"=web,same=a")
}

func TestTagsStayWithinTheLimitAndSelectedLabelsComeFirst(t *testing.T) {
	var many []string
	for i := range 90 {
		many = append(many, fmt.Sprintf(`feature.node.kubernetes.io/f%02d: "true"`, i))
	}
	dump := node("n1", labels(strings.Join(many, ", ")+", node.kubernetes.io/instance-type: p5"), taints("gpu")) +
		workload("Deployment", "a", `tolerations: [{operator: Exists}], nodeSelector: {feature.node.kubernetes.io/f88: "true"}`)
	tags := run(t, dump, "output=aws", "tagLabels=feature.node.kubernetes.io/f89").awsTags()
	assert.Equal(t, len(tags), 50)
	for _, key := range []string{
		"resources/cpu", "taint/gpu", "label/" + poolLabel, "label/node.kubernetes.io/instance-type",
		"label/feature.node.kubernetes.io/f88", "label/feature.node.kubernetes.io/f89",
	} {
		assert.Check(t, tags[awsPrefix+key] != "", key)
	}
	run(t, dump, "output=aws", "maxTags=4").warns("leave out labels that workloads select on", "f88")
	fails(t, dump, []string{"output=aws", "maxTags=3"}, "needs 4 tags for its resources and taints")
}
