package hypernode

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const trainerAPI = "trainer.kubeflow.org/v1alpha1"

func trainJob(annotations, nodes string) krmtest.Files {
	return workloadOf(trainerAPI, "TrainJob", annotations,
		"{runtimeRef: {name: torch}, trainer: {numNodes: "+nodes+", resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}}")
}

// runtimeWith returns a runtime whose nodes have a spec that starts with pod, and wait for a download if there is one.
func runtimeWith(annotations, pod string, downloads bool) krmtest.Files {
	jobs, waits := "", ""
	if downloads {
		jobs, waits = "{name: dataset-initializer, template: {spec: {template: CPU}}}, ", "dependsOn: [{name: dataset-initializer, status: Complete}], "
	}
	jobs += "{name: node, " + waits + "template: {spec: {template: {spec: {" + pod + "containers: [{name: node}]}}}}}"
	text := workloadOf(trainerAPI, "ClusterTrainingRuntime", annotations, "{mlPolicy: {numNodes: 1}, template: {spec: {replicatedJobs: ["+jobs+"]}}}")["w.yaml"]
	return krmtest.Files{"runtime.yaml": strings.Replace(text, "name: w", "name: torch", 1)}
}

func TestATrainJobPatchesItsRuntimeForKueue(t *testing.T) {
	out := placed(t, trainJob(keepInLeaf, "2"), "scheduler=kueue")
	assert.Equal(t, jsonIn(t, out, "w.yaml", "spec", "runtimePatches"), `[{"manager":"specialize.krm/fit","trainingRuntimeSpec":{"template":{"spec":{"replicatedJobs":[`+
		`{"name":"node","template":{"spec":{"template":{"metadata":{"annotations":{"`+requiredKey+`":"`+levelPrefix+`leaf","`+podPlacedKey+`":"`+requiredKey+`"}}}}}}]}}}}]`)
	undone := placed(t, out.Replace(t, "w.yaml", keepInLeaf, "a: b"), "scheduler=kueue")
	assert.Equal(t, jsonIn(t, undone, "w.yaml"), jsonIn(t, trainJob("a: b", "2"), "w.yaml"))
	refused(t, trainJob(keepInLeaf, "3"), "scheduler=kueue", "it needs 3 pods of 8 GPUs")
}

func TestTheAdviceForTrainersKindsOnVolcanoWorks(t *testing.T) {
	job := trainJob(keepInLeaf, "2")
	refused(t, job, "", "its runtime torch is not known")
	refused(t, runtimeWith(keepInLeaf, "", true), "", "dependsOn holds some back", "on each TrainJob", "schedulerName: volcano")
	refused(t, job.With("", runtimeWith("", "", true)), "", "schedulerName: volcano")

	runtime := runtimeWith("", "schedulerName: volcano, ", true)
	out := placed(t, job.With("", runtime), "queue=gpus")
	assert.Equal(t, string(podGroupIn(t, out).JSON()),
		`{"minMember":2,"minResources":{"nvidia.com/gpu":"16"},"queue":"gpus","networkTopology":{"mode":"hard","highestTierAllowed":1}}`)
	assert.Check(t, cmp.Contains(jsonIn(t, out, "w.yaml", "spec", "runtimePatches"), `"`+podGroupKey+`":"w-trainjob"`))
	assert.Equal(t, out["runtime.yaml"], runtime["runtime.yaml"])

	withPolicy := func(files krmtest.Files) krmtest.Files {
		return files.Replace(t, "runtime.yaml", "mlPolicy", "podGroupPolicy: {volcano: {}}, mlPolicy")
	}
	refused(t, withPolicy(runtime), "", "dependsOn holds some pods back")
	refused(t, job.With("", withPolicy(runtimeWith("", "", false))), "", "give the runtime the same annotation")
	out = placed(t, job.With("", withPolicy(runtimeWith(keepInLeaf, "", false))), "queue=gpus")
	assert.Equal(t, jsonIn(t, out, "runtime.yaml", "spec", "podGroupPolicy"), `{"volcano":{"networkTopology":{"mode":"hard","highestTierAllowed":1}}}`)
	assert.Equal(t, jsonIn(t, out, "runtime.yaml", "spec", "template", "metadata", "annotations"), `{"`+volcanoQueueKey+`":"gpus"}`)
	assert.Equal(t, out["w.yaml"], job["w.yaml"])
}

func TestATrainJobMustFitWhereItsRuntimeKeepsIt(t *testing.T) {
	refused(t, trainJob("", "3").With("", runtimeWith(keepInLeaf, "", false)), "", "it needs 3 pods of 8 GPUs", "for the TrainJob w")
}

func TestEachClusterOfARayServiceIsPlacedByItself(t *testing.T) {
	service := workloadOf("ray.io/v1", "RayService", keepInLeaf, "{rayClusterConfig: {headGroupSpec: {template: CPU}, workerGroupSpecs: [{replicas: 2, template: GPU}]}}")
	policy := podGroupIn(t, placed(t, service)).Get("subGroupPolicy").Items()[0]
	assert.DeepEqual(t, policy.Get("matchLabelKeys").Strings(), []string{"ray.io/cluster"})
	assert.Equal(t, policy.Get("subGroupSize").Int(), 2)
}

func cliqueSet(annotations, scheduler, more string) krmtest.Files {
	return workloadOf("grove.io/v1alpha1", "PodCliqueSet", annotations, "{template: {"+more+"cliques: [{name: a, spec: {replicas: 2, podSpec: {schedulerName: "+scheduler+
		", containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}}}]}}")
}

func TestGroveGetsATopologyAndItsSetsAConstraint(t *testing.T) {
	site := generate(t, fromIB(twoPods, "scheduler=volcano", "grove=site")...)
	assert.Equal(t, jsonIn(t, site, "clustertopologybinding_site.yaml", "spec", "levels"),
		`[{"domain":"spine","key":"`+levelPrefix+`spine"},{"domain":"leaf","key":"`+levelPrefix+`leaf"},{"domain":"host","key":"kubernetes.io/hostname"}]`)
	assert.Assert(t, site.Object(t, "nodelabels_site.yaml").IsLocalConfig())

	set := cliqueSet(keepInLeaf, "kai-scheduler", "")
	refused(t, set, "", "hypernode.grove", "LeaderWorkerSet")
	assert.Equal(t, jsonIn(t, placed(t, set, "grove=site"), "w.yaml", "spec", "template", "topologyConstraint"), `{"topologyName":"site","pack":{"required":"leaf"}}`)
	refused(t, cliqueSet(keepInLeaf, "kai-scheduler", "podCliqueScalingGroups: [{cliqueNames: [a], minAvailable: 2}], "), "grove=site", "it needs 4 pods")
	refused(t, set.Replace(t, "w.yaml", "name: a,", "name: a, topologyConstraint: {pack: {required: spine}},"), "grove=site", "no wider than leaf")
	refused(t, cliqueSet(keepInLeaf, "volcano", ""), "grove=site", "passes no topology")
	refused(t, cliqueSet("", "volcano", "topologyConstraint: {packDomain: rack}, "), "", "topologyConstraint is refused by Grove")
}

func TestDynamoIsPlacedThroughGrove(t *testing.T) {
	graph := func(annotations, nodes string) krmtest.Files {
		return workloadOf("nvidia.com/v1alpha1", "DynamoGraphDeployment", annotations,
			"{services: {front: {}, worker: {multinode: {nodeCount: "+nodes+"}, resources: {limits: {gpu: '8'}}}}}")
	}
	assert.Equal(t, jsonIn(t, placed(t, graph(keepInLeaf, "2"), "grove=site"), "w.yaml", "spec", "topologyConstraint"), `{"topologyProfile":"site","packDomain":"leaf"}`)
	refused(t, graph(keepInLeaf, "3"), "grove=site", "it needs 3 pods")
	beta := workloadOf("nvidia.com/v1beta1", "DynamoGraphDeployment", keepInLeaf, "{components: [{podTemplate: GPU}]}")
	assert.Equal(t, jsonIn(t, placed(t, beta, "grove=site"), "w.yaml", "spec", "topologyConstraint"), `{"clusterTopologyName":"site","packDomain":"leaf"}`)
	_, results := graph(preferKey+": leaf", "2").Run(t, Function(), fromIB(twoPods, "grove=site")...)
	krmtest.Has(t, results, krm.Warning, "no way to say a preference")
}
