package nodetemplate_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
)

// TestTemplatesFollowTheAutoscalersRules holds the function to what Cluster Autoscaler does.
func TestTemplatesFollowTheAutoscalersRules(t *testing.T) {
	const force = "forceDaemonSets=true"
	n1, agent := node("n1"), daemonSet("agent", "")
	cordoned := node("n1", taints("node.kubernetes.io/unschedulable"), "spec: {unschedulable: true}")
	claimant := daemonPod("agent", `spec: {resourceClaims: [{name: r, resourceClaimTemplateName: t}]},
		status: {resourceClaimStatuses: [{name: r, resourceClaimName: gpu}]}`)
	dropsTaint := func(key, chosen string) func(*testing.T) {
		return func(t *testing.T) {
			assert.Equal(t, run(t, node("n1", taints("a", key, "b"))).taintKeys(), "a b")
			assert.Equal(t, example(t, []string{taints(key)}), chosen)
		}
	}
	leaves := func(t *testing.T, spec, free string) {
		t.Helper()
		assert.Equal(t, run(t, n1+daemonPod("agent", "spec: {"+spec+"}")).freeCPU(), free)
		assert.Equal(t, run(t, n1+daemonSet("agent", spec), force).freeCPU(), free)
	}

	rows := []struct {
		name string
		test func(*testing.T)
	}{
		{"01 a node without labels gets the hostname and the marker", func(t *testing.T) {
			got := run(t, bareNode("n1")).template()
			assert.DeepEqual(t, got.Labels, map[string]string{corev1.LabelHostname: got.Name, marker: "true"})
		}},
		{"02 a node that is being deleted is the last resort", dropsTaint("ToBeDeletedByClusterAutoscaler", "second")},
		{"03 a deletion candidate is a good example", dropsTaint("DeletionCandidateOfClusterAutoscaler", "first")},
		{"04 so is a node with memory pressure", dropsTaint("node.kubernetes.io/memory-pressure", "first")},
		{"05 other well-known taints are kept", func(t *testing.T) {
			got := run(t, node("n1", taints("node.kubernetes.io/out-of-service", "CriticalAddonsOnly")))
			assert.Equal(t, got.taintKeys(), "node.kubernetes.io/out-of-service CriticalAddonsOnly")
		}},
		{"06 a status taint is dropped once it is named", func(t *testing.T) {
			assert.Equal(t, run(t, node("n1", taints("recycle"))).taintKeys(), "recycle")
			assert.Equal(t, run(t, node("n1", taints("recycle")), "statusTaints=other,recycle").taintKeys(), "")
			assert.Equal(t, example(t, []string{taints("recycle")}, "statusTaints=recycle"), "first")
		}},
		{"07 a startup taint is dropped, and its node is unready", dropsTaint("startup-taint.cluster-autoscaler.kubernetes.io/cni", "second")},
		{"08 keys match exactly", func(t *testing.T) {
			assert.Equal(t, run(t, node("n1", taints("a", "ab")), "startupTaints=a").taintKeys(), "ab")
			assert.Equal(t, run(t, node("n1", taints("a", "ab", "b")), "startupTaintPrefixes=a").taintKeys(), "b")
			assert.Equal(t, example(t, []string{taints("a")}, "startupTaints=a"), "second")
		}},
		{"09 a cordoned node loses its taint and stays unschedulable", func(t *testing.T) {
			got := run(t, cordoned)
			assert.DeepEqual(t, got.template().Spec, corev1.NodeSpec{Unschedulable: true})
			got.warns("Node n1", "is cordoned")
		}},
		{"10 unless scaling from it is allowed", func(t *testing.T) {
			assert.DeepEqual(t, run(t, run(t, cordoned).text, "scaleFromUnschedulable=true").template().Spec, corev1.NodeSpec{})
		}},
		{"11 an unready node is used if there is nothing else", func(t *testing.T) {
			got := run(t, node("n1", notReady))
			assert.DeepEqual(t, got.template().Status.Conditions, []corev1.NodeCondition{{Type: "Ready", Status: "False"}})
			got.warns("Node n1", "is not ready")
		}},
		{"12 only a group's own template gets the deprecated labels", func(t *testing.T) {
			zoned := node("n1", labels("topology.kubernetes.io/zone: z, kubernetes.io/os: linux, beta.kubernetes.io/instance-type: old"))
			assert.Equal(t, run(t, zoned).template().Labels[corev1.LabelFailureDomainBetaZone], "")
			got := run(t, zoned, "from=template").template().Labels
			assert.Equal(t, got[corev1.LabelFailureDomainBetaZone], "z")
			assert.Equal(t, got["beta.kubernetes.io/os"]+got[corev1.LabelInstanceTypeStable], "")
		}},
		{"13 a mirror pod is kept and renamed", func(t *testing.T) {
			got := run(t, n1+pod("etcd-n1", annotations(`kubernetes.io/config.mirror: ""`)))
			assert.Equal(t, got.one("Pod").Name(), "etcd-"+got.one("Node").Name())
			assert.Equal(t, got.one("Pod").Annotation("kubernetes.io/config.mirror"), "true")
		}},
		{"14 a ReplicaSet's pod goes, unless it says that it is a daemon", func(t *testing.T) {
			daemon := annotations(`cluster-autoscaler.kubernetes.io/daemonset-pod: "true"`)
			assert.Equal(t, run(t, n1+pod("a", ownedBy("ReplicaSet", "a"))+pod("b", ownedBy("ReplicaSet", "b"), daemon)).pods(), "b")
		}},
		{"15 a terminating pod does not count as running", func(t *testing.T) {
			input := n1 + agent + daemonPod("agent", `metadata: {deletionTimestamp: "2025-01-01T00:00:00Z"}`)
			assert.Equal(t, run(t, input).pods(), "")
			assert.Equal(t, run(t, input, force).pods(), "agent-pod")
		}},
		{"16 a DaemonSet with no pod is added if forced, or to a group's own template", func(t *testing.T) {
			assert.Equal(t, run(t, n1+agent).pods(), "")
			assert.Assert(t, cmp.Contains(run(t, n1+agent).results.String(), "not counted: sys/agent"))
			assert.Equal(t, run(t, n1+agent, force).pods(), "agent-pod")
			assert.Equal(t, run(t, n1+agent, "from=template").pods(), "agent-pod")
		}},
		{"17 a node-critical DaemonSet is added if it preempts", func(t *testing.T) {
			const critical = "priorityClassName: system-node-critical"
			input := n1 + daemonSet("a", critical) + daemonSet("b", critical+", preemptionPolicy: Never") +
				daemonSet("c", critical+", preemptionPolicy: PreemptLowerPriority")
			assert.Equal(t, run(t, input).pods(), "a-pod c-pod")
		}},
		{"18 a running pod wins over its changed DaemonSet", func(t *testing.T) {
			assert.Equal(t, run(t, n1+agent+daemonPod("agent"), force).freeCPU(), "3900m")
		}},
		{"19 DaemonSets meet the filtered taints", func(t *testing.T) {
			input := node("n1", taints("recycle")) + agent
			assert.Equal(t, run(t, input, force).pods(), "")
			assert.Equal(t, run(t, input, force, "statusTaints=recycle").pods(), "agent-pod")
		}},
		{"20 PreferNoSchedule keeps no DaemonSet away", func(t *testing.T) {
			assert.Equal(t, run(t, node("n1", "spec: {taints: [{key: a, effect: PreferNoSchedule}]}")+agent, force).pods(), "agent-pod")
		}},
		{"21 a DaemonSet for the old hostname is absent", func(t *testing.T) {
			input := node("n1", labels("kubernetes.io/hostname: n1")) + daemonSet("a", "nodeSelector: {kubernetes.io/hostname: n1}") + daemonSet("b", "nodeName: n1")
			assert.Equal(t, run(t, input, force).pods(), "")
		}},
		{"22 a DaemonSet larger than the node overcommits it", func(t *testing.T) {
			got := run(t, n1+daemonSet("agent", "containers: ["+container("c", "6")+"]"), force)
			assert.Equal(t, got.freeCPU(), "-2")
			got.warns("group web is overcommitted", "cpu")
		}},
		{"23 an init container may ask for more than the rest", func(t *testing.T) {
			leaves(t, "containers: ["+container("a", "100m")+", "+container("b", "200m")+"], initContainers: ["+container("i", "500m")+"]", "3500m")
		}},
		{"24 a sidecar runs beside the init containers after it", func(t *testing.T) {
			sidecar, setup := "{name: s, restartPolicy: Always, resources: {requests: {cpu: 100m}}}", container("i", "500m")
			leaves(t, "containers: ["+container("a", "200m")+"], initContainers: ["+sidecar+", "+setup+"]", "3400m")
			leaves(t, "containers: ["+container("a", "200m")+"], initContainers: ["+setup+", "+sidecar+"]", "3500m")
		}},
		{"25 overhead is added", func(t *testing.T) {
			leaves(t, "containers: ["+container("a", "200m")+"], overhead: {cpu: 50m}", "3750m")
		}},
		{"26 slices of one pool stay in one pool", func(t *testing.T) {
			got := run(t, n1+slice("a", "p")+slice("b", "p"))
			assert.Equal(t, len(got.made("ResourceSlice")), 2)
			for i, s := range got.made("ResourceSlice") {
				assert.Equal(t, s.Name(), "ab"[i:i+1]+got.suffix())
				assert.Equal(t, s.Get("spec", "pool", "name").Text(), "p"+got.suffix())
				assert.Equal(t, s.NodeName(), got.one("Node").Name())
			}
		}},
		{"27 a slice for all nodes cannot be a node's own", func(t *testing.T) {
			const everywhere = "spec: {nodeName: null, allNodes: true}"
			fails(t, n1+slice("a", "p", "spec: {allNodes: true}"), nil, "ResourceSlice a", "not local")
			fails(t, n1+slice("a", "p", everywhere, ownedBy("Node", "n1")), nil, "ResourceSlice a", "not local")
			assert.Equal(t, len(run(t, n1+slice("a", "p", everywhere)).made("ResourceSlice")), 0)
		}},
		{"28 an owned claim follows its pod and its pool", func(t *testing.T) {
			got := run(t, n1+slice("a", "p")+claimant+claim("pool: p", ownedBy("Pod", "agent")))
			made, owner := got.one("ResourceClaim"), decode[corev1.Pod](t, got.one("Pod"))
			assert.Equal(t, made.Name(), "gpu"+got.suffix())
			assert.Equal(t, made.Get("metadata", "ownerReferences").Items()[0].Get("name").Text(), owner.Name)
			assert.Equal(t, string(made.Get("status").JSON()), `{"allocation":{"devices":{"results":[{"request":"r","driver":"gpu.example.com",`+
				`"device":"gpu-0","pool":"p`+got.suffix()+`"}]},"nodeSelector":{"nodeSelectorTerms":[{"matchFields":[{"key":"metadata.name",`+
				`"operator":"In","values":["`+got.one("Node").Name()+`"]}]}]}},"reservedFor":[{"resource":"pods","name":"`+owner.Name+`"}]}`)
			assert.Equal(t, *owner.Status.ResourceClaimStatuses[0].ResourceClaimName, made.Name())
			assert.Equal(t, *owner.Spec.ResourceClaims[0].ResourceClaimTemplateName, "t")
		}},
		{"29 an owned claim on a network pool is an error, unless it is for an administrator", func(t *testing.T) {
			input, anywhere := n1+slice("a", "p")+claimant, "status: {allocation: {nodeSelector: null}}"
			fails(t, input+claim("pool: net", ownedBy("Pod", "agent")), nil, "ResourceClaim sys/gpu", "results[0].pool", `"net"`)
			fails(t, input+claim("pool: p", ownedBy("Pod", "agent"), anywhere), nil, "nodeSelector does not name Node n1 alone")
			got := run(t, input+claim("pool: net, adminAccess: true", ownedBy("Pod", "agent"), anywhere)).one("ResourceClaim")
			assert.Assert(t, cmp.Contains(string(got.Root().JSON()), `"pool":"net","adminAccess":true`))
		}},
		{"30 a shared claim is unchanged", func(t *testing.T) {
			shared := claim("pool: net")
			got := run(t, n1+claimant+shared)
			assert.Assert(t, cmp.Contains(got.text, shared))
			assert.Equal(t, len(got.made("ResourceClaim")), 0)
			assert.Equal(t, *decode[corev1.Pod](t, got.one("Pod")).Status.ResourceClaimStatuses[0].ResourceClaimName, "gpu")
		}},
		{"31 copies keep every taint and pod, and have their own hostname", func(t *testing.T) {
			got := run(t, node("n1", labels(marker+`: "true"`), taints(corev1.TaintNodeNotReady))+pod("any")+agent, "copies=2", force)
			copies := got.made("Node")
			assert.Equal(t, len(copies), 2)
			assert.Assert(t, copies[0].Name() != copies[1].Name())
			assert.Equal(t, len(got.made("Pod")), 2)
			for i, o := range copies {
				fresh := decode[corev1.Node](t, o)
				assert.Assert(t, strings.HasPrefix(fresh.Name, "n1-"))
				assert.Equal(t, fresh.Labels[corev1.LabelHostname], fresh.Name)
				assert.Equal(t, fresh.Spec.Taints[0].Key, corev1.TaintNodeNotReady)
				assert.Equal(t, got.made("Pod")[i].NodeName(), fresh.Name)
			}
		}},
		{"32 Azure's tags escape underscores and then slashes", func(t *testing.T) {
			tags := run(t, node("n1", labels("example.com/a_b: v")), "output=azure").given("NodeGroupTags", "azure-web").Get("spec", "tags").StringMap()
			assert.Equal(t, tags["k8s.io_cluster-autoscaler_node-template_label_example.com_a~2b"], "v")
		}},
	}
	for _, row := range rows {
		t.Run(row.name, row.test)
	}
}
