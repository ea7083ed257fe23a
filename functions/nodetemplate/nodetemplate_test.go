package nodetemplate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/nodetemplate"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestAHealthyNodeIsChosenAsTheExample(t *testing.T) {
	condition := func(name string) string {
		return `status: {conditions: [{type: Ready, status: "True"}, {type: ` + name + `, status: "True"}]}`
	}
	for part, want := range map[string]string{
		notReady:                   "second",
		"status: {conditions: []}": "second",
		"status: {conditions: [{type: Ready, status: Unknown}]}":                                 "second",
		"status: {conditions: [{type: Ready, status: True}]}":                                    "first",
		condition("DiskPressure"):                                                                "second",
		condition("NetworkUnavailable"):                                                          "second",
		condition("MemoryPressure"):                                                              "first",
		condition("PIDPressure"):                                                                 "first",
		taints("karpenter.sh/disrupted"):                                                         "second",
		taints("karpenter.sh/disruption"):                                                        "second",
		taints("aws-node-termination-handler/spot-itn"):                                          "second",
		`metadata: {deletionTimestamp: "2031-01-01T00:00:00Z"}`:                                  "second",
		"spec: {unschedulable: true}":                                                            "second",
		taints("node.kubernetes.io/not-ready"):                                                   "second",
		taints("ignore-taint.cluster-autoscaler.kubernetes.io/a"):                                "second",
		taints("status-taint.cluster-autoscaler.kubernetes.io/a"):                                "first",
		labels("cloud.google.com/gke-accelerator: t4"):                                           "second",
		labels("cloud.google.com/gke-accelerator: t4") + ", " + allocatable("nvidia.com/gpu: 1"): "first",
	} {
		assert.Equal(t, example(t, []string{part}), want, part)
	}
	assert.Equal(t, len(run(t, node("n0")+node("n1")+slice("a", "p")).made("ResourceSlice")), 1, "a node with its devices is preferred")
}

func TestNodesOfAGroupThatDisagreeGetAWarning(t *testing.T) {
	run(t, node("n1")+node("n2", allocatable("memory: 15300Mi"), taints("node.kubernetes.io/pid-pressure"))+node("n3", notReady, labels("a: b"))).quiet()
	run(t, node("n1")+node("n2", allocatable("cpu: 8"), labels("a: b"), taints("c"))).
		warns("group web disagree in allocatable cpu, label a, taints", "follows n1", "n2", "machineLabels", "a taint (c)", "statusTaints")
	differing := node("n1", taints("all", "drain")) + node("n2", taints("all"))
	run(t, differing).warns("a taint (drain)", "statusTaints")
	run(t, differing, "statusTaints=drain").quiet()

	run(t, node("n1", taints("drain"))+workload("Deployment", "app", "")).warns("the taint drain:NoSchedule", "statusTaints")

	draining := run(t, node("n1", taints("karpenter.sh/disrupted", "own")))
	draining.warns("has the taint karpenter.sh/disrupted", "no better node")
	assert.Equal(t, draining.taintKeys(), "own")
}

func TestNodesAreSortedIntoGroups(t *testing.T) {
	in := func(name, label string) string { return bareNode(name, labels(label)) }
	owned := func(name, set string) string { return bareNode(name, annotations("cluster.x-k8s.io/owner-name: "+set)) }
	sized := func(name, capacity string) string { return bareNode(name, "status: {capacity: {"+capacity+"}}") }
	for _, c := range []struct{ name, input, setting, want string }{
		{"each node by its own first label", in("n1", "eks.amazonaws.com/nodegroup: a, alpha.eksctl.io/nodegroup-name: z") + in("n2", "karpenter.sh/nodepool: a"), "", "a a"},
		{"two labels of one provider", in("n1", "agentpool: a") + in("n2", "kubernetes.azure.com/agentpool: a"), "", "a"},
		{"a given label", node("n1", labels("tier: a")) + node("n2", labels("tier: b")) + node("n3"), "groupLabel=tier", "a b worker-4cpu-16gi"},
		{"a rollout", owned("n1", "md-0-abcde") + owned("n2", "md-0-fghjk") + machineDeployment("md-0"), "", "md-0"},
		{"roles", in("n1", `node-role.kubernetes.io/master: ""`) + in("n2", `node-role.kubernetes.io/control-plane: ""`) + bareNode("n3"), "",
			"control-plane-4cpu-16gi worker-4cpu-16gi"},
		{"instance types", in("n1", "node.kubernetes.io/instance-type: m5.large") + in("n2", "beta.kubernetes.io/instance-type: m5.large"), "", "worker-m5.large"},
		{"capacity", bareNode("n1") + sized("n2", "memory: 16380Mi, hugepages-2Mi: 0") + sized("n3", "memory: 32Gi") + sized("n4", "nvidia.com/gpu: 1"), "",
			"worker-4cpu-16gi worker-4cpu-16gi-2 worker-4cpu-32gi"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := run(t, c.input, strings.Fields(c.setting)...)
			assert.Equal(t, got.groups(), c.want)
			assert.Equal(t, strings.Contains(got.results.String(), "grouped by role"), strings.Contains(c.want, "worker"))
		})
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	long, input := strings.Repeat("Long_", 20), ""
	for i, group := range []string{"MachineDeployment/ns/a", "a_b", "a-b", "A.B", long + "1", long + "2", "../..", "日本"} {
		name := fmt.Sprint("n", i)
		input += bareNode(name, annotations(`group: "`+group+`"`)) + daemonPod(strings.Repeat("p", 252)+fmt.Sprint(i), "spec: {nodeName: "+name+"}")
	}
	seen := map[krm.ID]bool{}
	for _, o := range run(t, input, "groupLabel=group", "copies=2").made("") {
		seen[o.ID()] = true
		assert.Assert(t, cmp.Len(content.IsDNS1123Subdomain(o.Name()), 0), o.Name())
		assert.Assert(t, cmp.Len(content.IsLabelValue(o.Labels()[corev1.LabelHostname]), 0), o.Name())
	}
	assert.Equal(t, len(seen), 8*3*2)
}

func TestNoMachineIsNamed(t *testing.T) {
	const name = "ip-10-1-2-3.ec2.internal"
	on := "spec: {nodeName: " + name + "}"
	input := node(name, `metadata: {uid: 0c24d0e1-a265, ownerReferences: [{kind: NodeClaim, name: web-x7k2p}], annotations: {example.com/mac: "02:42:ac:11"},
			labels: {kubernetes.io/hostname: ip-10-1-2-3, topology.topolvm.io/node: `+name+`, example.com/vm: i-0abc123def, example.com/ip: 10.1.2.3,
				example.com/asset: A-99887766, example.com/build: "20240101"}},
		spec: {providerID: "aws:///a/i-0abc123def", podCIDR: 10.9.0.0/24, taints: [{key: own, value: ip-10-1-2-3, effect: NoExecute, timeAdded: "2031-01-01T00:00:00Z"}]},
		status: {addresses: [{type: InternalIP, address: 10.1.2.3}], conditions: [{type: Ready, status: "True", message: at 10.1.2.3}]}`) +
		node("ip-10-1-2-4.ec2.internal", labels(`example.com/asset: A-99887755, example.com/build: "20240101"`)) +
		daemonPod("agent-r4nd0", on, `metadata: {generateName: agent-, ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]},
			spec: {containers: [{name: c, image: "10.1.2.3:5000/app", args: [--peer=10.1.2.3], env: [{name: TOKEN, value: s3cret}],
				ports: [{containerPort: 80, hostPort: 80, hostIP: 10.1.2.3}]}],
			affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [
				{key: metadata.name, operator: In, values: [`+name+`]}, {key: metadata.name, operator: NotIn, values: [ip-10-1-2-4.ec2.internal]}]}]}}}},
			status: {hostIP: 10.1.2.3}`) +
		slice(name+"-gpu-r4nd0", name, on, `metadata: {generateName: `+name+`-gpu-}, spec: {devices: [
			{name: a, attributes: {uuid: {string: GPU-18db0e85}}}, {name: b, basic: {attributes: {parentUUID: {string: GPU-18db0e85}, model: {string: T4}}}}]}`) +
		doc(`{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: `+name+`}, spec: {drivers: [{name: ebs, nodeID: i-0abc123def, allocatable: {count: 25}}]}}`)
	got := run(t, input)
	for _, secret := range []string{"10-1-2-", "10.1.2.", "10.9.", "i-0abc", "0c24d0e1", "x7k2p", "02:42", "998877", "2031", "r4nd0", "s3cret", "18db0e85"} {
		assert.Assert(t, !strings.Contains(got.madeText(), secret), "%s is in %s", secret, got.madeText())
	}
	template := got.template()
	assert.DeepEqual(t, template.Labels, map[string]string{
		marker: "true", poolLabel: "web", corev1.LabelHostname: template.Name, "topology.topolvm.io/node": template.Name, "example.com/build": "20240101",
	})
	assert.Equal(t, got.one("ResourceSlice").Get("spec", "pool", "name").Text(), template.Name)
	assert.Equal(t, string(got.one("CSINode").Get("spec").JSON()), `{"drivers":[{"name":"ebs","nodeID":"`+template.Name+`","allocatable":{"count":25}}]}`)
	devices := got.one("ResourceSlice").Get("spec", "devices").Items()
	assert.Equal(t, devices[0].Get("attributes", "uuid", "string").Text(), devices[1].Get("basic", "attributes", "parentUUID", "string").Text())
	assert.Equal(t, devices[1].Get("basic", "attributes", "model", "string").Text(), "T4")
}

func TestANodeNamedByAPlainWord(t *testing.T) {
	got := run(t, node("gpu", labels("type: gpu, openebs.io/nodename: gpu"), "spec: {taints: [{key: dedicated, value: gpu, effect: NoSchedule}]}")+
		daemonPod("gpu-plugin", "spec: {nodeName: gpu}"))
	template := got.template()
	assert.Equal(t, template.Labels["type"]+" "+template.Spec.Taints[0].Value+" "+got.pods(), "gpu gpu gpu-plugin")
	assert.Equal(t, template.Labels["openebs.io/nodename"], template.Name)
}

func TestRequestsAreCountedAsTheSchedulerDoes(t *testing.T) {
	const class = "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 250m}}}\n"
	resized := func(cpu, rest string) string {
		return daemonPod("a", "status: {containerStatuses: [{name: c, allocatedResources: {cpu: "+cpu+"}, resources: {requests: {cpu: "+cpu+"}}}], "+rest+"}")
	}
	for _, c := range []struct{ name, input, free string }{
		{"a limit stands in for a request", daemonSet("a", "containers: [{name: c, resources: {limits: {cpu: 1}}}]"), "3"},
		{"a RuntimeClass gives overhead", daemonSet("a", "runtimeClassName: kata") + class, "3450m"},
		{"the pod's own request wins", daemonSet("a", "resources: {requests: {cpu: 2}}"), "2"},
		{"a pod that is shrinking", resized("500m", ""), "3500m"},
		{"a pod that cannot grow", resized("50m", `conditions: [{type: PodResizePending, status: "True", reason: Infeasible}]`), "3950m"},
		{"a pod that has failed", daemonPod("a", "status: {phase: Failed}"), "4"},
		{"a manifest with no namespace", daemonPod("a") + doc(daemonSet("a", ""), "metadata: {namespace: null}"), "3900m"},
		{"a namesake in another namespace", daemonPod("a") + doc(daemonSet("a", ""), "metadata: {namespace: other}"), "3600m"},
		{"the manifest wins over the cluster's copy", doc(daemonSet("a", "overhead: {cpu: 1}"), "metadata: {uid: u}") + daemonSet("a", ""), "3700m"},
		{"a dropped pod's claim does not matter", pod("agent") + claim("pool: net", ownedBy("Pod", "agent")), "4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, run(t, node("n1")+c.input, "forceDaemonSets=true").freeCPU(), c.free)
		})
	}
}

func TestAnUnallocatedClaimIsReservedForNoOne(t *testing.T) {
	got := run(t, node("n1")+daemonPod("agent")+claim("pool: p", ownedBy("Pod", "agent"), "status: {allocation: null}"))
	assert.Assert(t, !got.one("ResourceClaim").Get("status").Exists())
}

func TestAWorkloadThatFitsNoGroupGetsAWarning(t *testing.T) {
	cluster := node("n1") + daemonPod("agent", "spec: {hostNetwork: true, containers: [{name: c, ports: [{containerPort: 80}], resources: {requests: {cpu: 100m}}}]}") +
		node("n2", labels(poolLabel+": gpu"), taints("nvidia.com/gpu"), allocatable("nvidia.com/gpu: 1"))
	const gpu = "containers: [{name: c, resources: {limits: {nvidia.com/gpu: 1}}}]"
	deploy := func(spec string) string { return workload("Deployment", "app", spec) }
	big := "containers: [" + container("c", "3901m") + "]"
	for _, c := range []struct{ name, input, reason string }{
		{"exactly what is free", deploy("containers: [" + container("c", "3900m") + "]"), ""},
		{"more than is free", deploy(big), "on gpu, the taint nvidia.com/gpu:NoSchedule is not tolerated; on web, it needs 3901m cpu, with 3900m free"},
		{"a GPU without the toleration", deploy(gpu), "on web, it needs 1 nvidia.com/gpu, with 0 free"},
		{"a GPU with it", deploy(gpu + ", tolerations: [{key: nvidia.com/gpu, operator: Exists}]"), ""},
		{"a selector", deploy("nodeSelector: {disk: ssd}"), "on gpu, web, nodeSelector disk=ssd does not match"},
		{"an affinity", deploy(`affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
			{matchExpressions: [{key: disk, operator: Exists}]}]}}}`), "node affinity on disk"},
		{"a host port", deploy("containers: [{name: c, ports: [{containerPort: 1, hostPort: 80}]}]"), "host port 80/TCP is taken"},
		{"a CronJob", doc("{apiVersion: batch/v1, kind: CronJob, metadata: {name: app}, spec: {jobTemplate: {spec: {template: {spec: {" + big + "}}}}}}"), "3901m"},
		{"a pending pod", pod("app", "spec: {nodeName: null, "+big+"}"), "3901m"},
		{"a running pod", pod("app", "spec: {"+big+"}"), ""},
		{"a DaemonSet for no group", daemonSet("app", "nodeSelector: {disk: ssd}"), "disk=ssd"},
		{"local config", doc(deploy(big), annotations(krm.LocalConfig+`: "true"`)), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := run(t, cluster+c.input); c.reason == "" {
				got.quiet()
			} else {
				got.warns("app: fits no node group", c.reason)
			}
		})
	}
}

func TestWorkloadsOfSeveralPods(t *testing.T) {
	cluster := node("n1") + node("n2", labels(poolLabel+": db"))
	for _, c := range []struct{ kind, spec, field string }{
		{"jobset.x-k8s.io/v1alpha2, kind: JobSet", "replicatedJobs: [{template: {spec: {template: {spec: %s}}}}, {template: {spec: {template: {spec: %s}}}}]",
			"replicatedJobs[1].template.spec.template.spec"},
		{"leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet", "leaderWorkerTemplate: {workerTemplate: {spec: %s}, leaderTemplate: {spec: %s}}",
			"leaderWorkerTemplate.leaderTemplate.spec"},
		{"kubeflow.org/v2beta1, kind: MPIJob", "mpiReplicaSpecs: {Launcher: {template: {spec: %s}}, Worker: {template: {spec: %s}}}", "mpiReplicaSpecs.Worker.template.spec"},
		{"batch.volcano.sh/v1alpha1, kind: Job", "tasks: [{template: {spec: %s}}, {template: {spec: %s}}]", "tasks[1].template.spec"},
		{"grove.io/v1alpha1, kind: PodCliqueSet", "template: {cliques: [{spec: {podSpec: %s}}, null, {spec: {podSpec: %s}}]}", "template.cliques[2].spec.podSpec"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			on := func(first, second string) outcome {
				const spec = "{nodeSelector: {" + poolLabel + ": %s}}"
				pods := fmt.Sprintf(c.spec, fmt.Sprintf(spec, first), fmt.Sprintf(spec, second))
				return run(t, cluster+doc("{apiVersion: "+c.kind+", metadata: {name: app}, spec: {"+pods+"}}"))
			}
			on("web", "db").quiet()
			on("web", "gpu").warns("app: spec."+c.field+" fits no node group", "=gpu does not match")
			assert.Equal(t, strings.Count(on("gpu", "gpu").results.String(), "fits no node group"), 2)
		})
	}
}

func TestEarlierTemplatesAreReadBack(t *testing.T) {
	other := node("n2", labels(poolLabel+": db"))
	templates := run(t, node("n1", labels("a: b"))+daemonPod("agent")+other, "keepDump=false").text
	assert.Assert(t, !strings.Contains(templates, "n1"), templates)

	t.Run("follows the dump", func(t *testing.T) {
		got := run(t, templates+node("n7"), "keepEmptyGroups=false")
		assert.Equal(t, got.groups()+got.pods()+got.template().Labels["a"], "web")
	})
	t.Run("may outlive its nodes", func(t *testing.T) {
		assert.Equal(t, run(t, templates+node("n7")).groups(), "db web")
	})
	t.Run("wins over a bad node", func(t *testing.T) {
		got := run(t, templates+other+node("n7", notReady))
		assert.Assert(t, strings.HasPrefix(got.text, templates))
		got.warns("stays as it is", "n7 is not ready")
	})
	t.Run("is provisional only while the node is bad", func(t *testing.T) {
		bad := run(t, node("n1", notReady), "keepDump=false")
		assert.Equal(t, bad.one("Node").Annotation("specialize.krm/provisional"), "true")
		assert.Equal(t, run(t, bad.text+node("n1")).one("Node").Annotation("specialize.krm/provisional"), "")
	})
	t.Run("serves without the dump", func(t *testing.T) {
		run(t, templates+workload("Deployment", "app", "nodeSelector: {a: c}")).warns("fits no node group")
		assert.Equal(t, run(t, templates+machineDeployment("web"), "output=capi").given("MachineDeployment", "web").Annotation(hint+"cpu"), "4")
		assert.Equal(t, len(run(t, templates+daemonSet("logs", ""), "from=template").made("Pod")), 3)
	})
	t.Run("loses its copies", func(t *testing.T) {
		copied := run(t, templates, "copies=2")
		assert.Equal(t, len(copied.made("")), 9)
		assert.Equal(t, run(t, copied.text).text, templates)
	})
}

func TestEachPackageUsesItsOwnNodesAndSettings(t *testing.T) {
	const kptfile = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}}"
	files, results := krmtest.Files{
		"a/Kptfile": kptfile, "a/nodes.yaml": node("n1", taints("recycle")),
		"a/context.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: kptfile.kpt.dev}, data: {node-template.statusTaints: recycle}}",
		"a/app/Kptfile":  kptfile, "a/app/app.yaml": workload("Deployment", "app", ""),
		"b/Kptfile": kptfile, "b/nodes.yaml": node("n1", taints("recycle")),
		"b/app/Kptfile": kptfile, "b/app/app.yaml": workload("Deployment", "app", ""),
	}.Run(t, nodetemplate.Function())
	warnings := slices.DeleteFunc(results, func(r krm.Result) bool { return r.Severity == krm.Info })
	assert.Equal(t, len(warnings), 1, warnings.String())
	krmtest.Has(t, warnings, krm.Warning, "b/app/app.yaml", "taint recycle")
	var folders []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if folder, _, ok := strings.Cut(name, "/node-templates/"); ok {
			folders = append(folders, folder)
		}
	}
	assert.DeepEqual(t, folders, []string{"a", "b"})
}

func TestBadInputIsRefused(t *testing.T) {
	n1 := node("n1")
	for _, c := range []struct{ input, settings, want string }{
		{n1, "copies=-1", "from 0 to 1000"},
		{n1, "copies=1 output=aws", "no meaning with output=aws"},
		{n1, "groupLabel=pol", "no Node has the label pol"},
		{n1, "groupLabel=kubernetes.io/hostname", "names one machine"},
		{n1, "statusTaints=a=b:NoSchedule", "is not a taint's key"},
		{n1 + node("n1", notReady), "", "Node n1: is there twice"},
		{node("n1", allocatable("cpu: lots")), "", `Node n1: status.allocatable.cpu is "lots"`},
		{node("n1", allocatable(`cpu: "1e999999999"`)), "", "must be a quantity"},
		{node("n1", "spec: {taints: a}"), "", "spec.taints is"},
		{node("n1", "spec: {taints: [{key: a, effect: Never}]}"), "", `spec.taints[0].effect is "Never"`},
		{n1 + daemonPod("a", "spec: {containers: [{resources: {requests: {cpu: -1}}}]}"), "", "Pod sys/a: spec.containers[0].resources.requests.cpu"},
		{n1 + workload("Deployment", "a", `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
			{matchExpressions: [{key: a, operator: Is}]}]}}}`), "", "is not a valid selector"},
		{n1 + slice("a", "p", "spec: {devices: [a]}"), "", "ResourceSlice a: spec.devices"},
		{node("n1", allocatable("memory: 0")) + machineDeployment("web"), "output=capi", "lacks cpu or memory"},
	} {
		t.Run(c.want, func(t *testing.T) { fails(t, c.input, strings.Fields(c.settings), c.want) })
	}
	run(t, pod("a")).warns("no Nodes")
	run(t, n1+n1).quiet()
	run(t, node("n2")+pod("a")).warns("the Pods are all on Nodes that the dump lacks (n1)")
	run(t, n1+pod("a")+pod("b", "spec: {nodeName: n2}")).quiet()
}

func TestOrderDoesNotMatter(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		choose := func(options ...string) string { return options[random.IntN(len(options))] }
		var docs []string
		for i := range 8 {
			name := fmt.Sprint("n", i)
			on := "spec: {nodeName: " + name + "}"
			docs = append(docs, bareNode(name, choose("", labels(poolLabel+": a"), labels(poolLabel+": b")), choose("", notReady, taints("x"), allocatable("cpu: 2"))),
				daemonPod("agent-abcd"+name[1:], on, "metadata: {generateName: agent-}"), slice("s-"+name, choose("p", name), on),
				workload(choose("DaemonSet", "Deployment"), "w"+name, choose("", "nodeSelector: {a: b}", "overhead: {cpu: 3}")))
		}
		settings := []string{choose("from=node", "from=template"), choose("copies=0", "copies=2"), choose("keepDump=true", "keepDump=false"), "forceDaemonSets=true"}
		want := run(t, strings.Join(docs, ""), settings...)
		random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
		got := run(t, strings.Join(docs, ""), settings...)
		assert.Equal(t, got.madeText(), want.madeText())
		assert.DeepEqual(t, got.results, want.results)
	}
}

func TestRealDumpsGiveTheirGroups(t *testing.T) {
	for _, c := range []struct {
		files, extra, groups string
		pods, slices         int
	}{
		{files: "doks-1.19-nodes.json", groups: "biggernode pool-yd23sqk7u smallnode"},
		{files: "gke-node.yaml fluentd-daemonset.json", groups: "default-pool", pods: 1},
		{files: "kubeadm-1.23-nodes.json kubeadm-1.23-kube-system-pods.json", groups: "control-plane-4cpu-16gi worker-4cpu-16gi", pods: 10},
		{files: "dra-example-resourceslices.yaml", extra: node("dra-example-driver-cluster-worker"), groups: "web", slices: 1},
	} {
		t.Run(c.files, func(t *testing.T) {
			input := c.extra
			for name := range strings.FieldsSeq(c.files) {
				data, err := os.ReadFile(krmtest.Corpus(t, "nodes", name))
				assert.NilError(t, err)
				input += "\n---\n" + string(data)
			}
			got := run(t, input, "forceDaemonSets=true", "keepDump=false")
			assert.Equal(t, got.groups(), c.groups)
			assert.Equal(t, len(got.made("Pod")), c.pods)
			assert.Equal(t, len(got.made("ResourceSlice")), c.slices)
			assert.Equal(t, len(got.made("")), len(got.objects))
			assert.Assert(t, !strings.Contains(got.results.String(), "disagree"), got.results.String())
			for _, o := range got.objects {
				assert.Assert(t, o.IsLocalConfig())
			}
			for _, o := range got.made("Node") {
				decode[corev1.Node](t, o)
			}
			for _, o := range got.made("Pod") {
				decode[corev1.Pod](t, o)
			}
			for _, o := range krmtest.Objects(t, input) {
				for _, id := range identifiers(o) {
					assert.Assert(t, id == "" || !strings.Contains(got.text, id), "%s of %s is left", id, o)
				}
			}
		})
	}
}

func identifiers(o *krm.Object) []string {
	info := o.Get("status", "nodeInfo")
	ids := []string{
		o.Get("metadata", "uid").Text(), o.NodeName(), o.Get("spec", "providerID").Text(), o.Get("spec", "podCIDR").Text(),
		o.Labels()["doks.digitalocean.com/node-id"], o.Annotation("container.googleapis.com/instance_id"), o.Annotation("kubernetes.io/config.hash"),
		info.Get("machineID").Text(), info.Get("bootID").Text(), o.Get("status", "podIP").Text(),
	}
	for _, address := range o.Get("status", "addresses").Items() {
		ids = append(ids, address.Get("address").Text())
	}
	for _, device := range o.Get("spec", "devices").Items() {
		ids = append(ids, device.Get("attributes", "uuid", "string").Text())
	}
	return ids
}
