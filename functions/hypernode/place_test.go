package hypernode

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	keepInLeaf = keepKey + ": leaf"
	gpuPod     = "{spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}}"
	cpuPod     = "{spec: {containers: [{name: c}]}}"
)

func workloadOf(apiVersion, kind, annotations, spec string) krmtest.Files {
	spec = strings.NewReplacer("GPU", gpuPod, "CPU", cpuPod).Replace(spec)
	return krmtest.Files{"w.yaml": fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: w, labels: {kueue.x-k8s.io/queue-name: q}, annotations: {%s}}\nspec: %s\n", apiVersion, kind, annotations, spec)}
}

func jobSet(annotations string, workers int) krmtest.Files {
	return workloadOf("jobset.x-k8s.io/v1alpha2", "JobSet", annotations,
		fmt.Sprintf("{replicatedJobs: [{template: {spec: {template: CPU}}}, {template: {spec: {parallelism: %d, template: GPU}}}]}", workers))
}

func volcanoJob(annotations, more string) krmtest.Files {
	return workloadOf("batch.volcano.sh/v1alpha1", "Job", annotations, "{tasks: [{replicas: 3, template: GPU}], "+more+"}")
}

func leaderWorkerSet() krmtest.Files {
	return workloadOf("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", keepInLeaf,
		"{replicas: 5, leaderWorkerTemplate: {size: 2, leaderTemplate: GPU, workerTemplate: GPU}}")
}

func jsonIn(t *testing.T, files krmtest.Files, name string, path ...string) string {
	return string(files.Object(t, name).Get(path...).JSON())
}

// placed runs the function on twoPods, and asserts that a second run changes nothing.
func placed(t *testing.T, files krmtest.Files, settings ...string) krmtest.Files {
	t.Helper()
	settings = fromIB(twoPods, append(settings, "only=workloads")...)
	out := files.Must(t, Function(), settings...)
	assert.DeepEqual(t, out.Must(t, Function(), settings...), out)
	return out
}

func TestOneJobSetGetsWhatEachSchedulerReads(t *testing.T) {
	onVolcano := placed(t, jobSet(keepInLeaf, 2), "scheduler=volcano")
	assert.Equal(t, jsonIn(t, onVolcano, "podgroup_w-jobset.yaml", "spec"), `{"minMember":2,"minResources":{"nvidia.com/gpu":"16"},"networkTopology":{"mode":"hard","highestTierAllowed":1}}`)
	text := jsonIn(t, onVolcano, "w.yaml")
	assert.Equal(t, strings.Count(text, `"schedulerName":"volcano"`), 1)
	assert.Equal(t, strings.Count(text, `"scheduling.k8s.io/group-name":"w-jobset"`), 1)

	onKueue := placed(t, onVolcano, "scheduler=kueue")
	assert.Equal(t, len(onKueue), 1)
	fresh := placed(t, jobSet(keepInLeaf, 2), "scheduler=kueue").Object(t, "w.yaml")
	assert.Assert(t, onKueue.Object(t, "w.yaml").Root().Equal(fresh.Root().Copy()), onKueue["w.yaml"])
	assert.Check(t, cmp.Contains(jsonIn(t, onKueue, "w.yaml"), `"kueue.x-k8s.io/podset-required-topology":"topology.specialize.krm/leaf"`))
	assert.Check(t, !strings.Contains(onKueue["w.yaml"], "volcano"))

	for _, files := range []krmtest.Files{onVolcano, onKueue} {
		undone := placed(t, files.Replace(t, "w.yaml", keepInLeaf, "a: b"))
		assert.Equal(t, len(undone), 1)
		assert.Equal(t, jsonIn(t, undone, "w.yaml"), jsonIn(t, jobSet("a: b", 2), "w.yaml"))
	}
}

func TestKindsWithTheirOwnNetworkTopologyGetNoPodGroup(t *testing.T) {
	job := placed(t, volcanoJob(preferKey+": spine", ""))
	assert.Equal(t, jsonIn(t, job, "w.yaml", "spec", "networkTopology"), `{"mode":"soft","highestTierAllowed":2}`)
	runtime := placed(t, workloadOf("trainer.kubeflow.org/v1alpha1", "TrainingRuntime", keepInLeaf,
		"{mlPolicy: {numNodes: 2}, template: {spec: {replicatedJobs: [{name: node, template: {spec: {template: GPU}}}]}}}"))
	assert.Equal(t, jsonIn(t, runtime, "w.yaml", "spec", "podGroupPolicy"), `{"volcano":{"networkTopology":{"mode":"hard","highestTierAllowed":1}}}`)
	assert.Equal(t, len(job)+len(runtime), 2)
}

func TestEachGroupOfALeaderWorkerSetIsPlacedByItself(t *testing.T) {
	policy := placed(t, leaderWorkerSet()).Object(t, "podgroup_w-leaderworkerset.yaml").Get("spec", "subGroupPolicy").Items()[0]
	assert.Equal(t, policy.Get("subGroupSize").Int(), 2)
	assert.DeepEqual(t, policy.Get("matchLabelKeys").Strings(), []string{"leaderworkerset.sigs.k8s.io/group-key"})
	assert.Equal(t, strings.Count(jsonIn(t, placed(t, leaderWorkerSet(), "scheduler=kueue"), "w.yaml"), `"kueue.x-k8s.io/podset-group-name":"gpus"`), 2)
}

func TestScopesMeanTheSameOnEverySite(t *testing.T) {
	const gce, aws = "cloud.google.com/gce-topology-", "topology.k8s.aws/network-node-layer-"
	google := fromLabels("gcp", "a:"+gce+"block=b,"+gce+"subblock=s,"+gce+"host=h")
	amazon := fromLabels("aws,clique", "a:"+aws+"1=x,"+aws+"2=y,"+aws+"3=z,nvidia.com/gpu.clique=c")
	for _, c := range []struct {
		site         []string
		scope, level string
		tier         int
	}{
		{google, "leaf", gce + "subblock", 2}, {google, "spine", gce + "block", 3},
		{amazon, "nvlink", "nvidia.com/gpu.clique", 1}, {amazon, "leaf", aws + "3", 2}, {amazon, "spine", aws + "2", 3},
		{fromIB(twoPods, cliques("p", "p", "q", "q")), "nvlink", levelPrefix + "nvlink", 1},
		{fromIB(twoPods, cliques("p", "p", "q", "q")), "leaf", levelPrefix + "leaf", 2},
	} {
		job := jobSet(keepKey+": "+c.scope, 1)
		onKueue := job.Must(t, Function(), append(c.site, "scheduler=kueue")...)
		assert.Check(t, cmp.Contains(jsonIn(t, onKueue, "w.yaml"), requiredKey+`":"`+c.level+`"`))
		onVolcano := job.Must(t, Function(), append(c.site, "scheduler=volcano")...)
		assert.Equal(t, onVolcano.Object(t, "podgroup_w-jobset.yaml").Get("spec", "networkTopology", "highestTierAllowed").Int(), c.tier)
	}
}

func TestAWishThatCannotBeMet(t *testing.T) {
	deployment := workloadOf("apps/v1", "Deployment", keepInLeaf, "{template: GPU}")
	for name, c := range map[string]struct {
		files          krmtest.Files
		settings, want string
	}{
		"no such tier":           {jobSet(keepKey+": nvlink", 1), "", "no tier of NVLink domains"},
		"too many pods":          {jobSet(keepInLeaf, 3), "", "it needs 3 pods of 8 GPUs, and the largest has 2 nodes with 16 GPUs"},
		"too many for Kueue":     {jobSet(keepInLeaf, 3), "scheduler=kueue", "fits in no such domain"},
		"too large a pod":        {jobSet(keepInLeaf, 1), "gpusPerNode=4", "fits in no such domain"},
		"an unknown scope":       {jobSet(keepKey+": rack", 1), "", "use nvlink, leaf or spine"},
		"both annotations":       {jobSet(keepInLeaf+", "+preferKey+": leaf", 1), "", "remove one"},
		"another's kind":         {volcanoJob(keepKey+": spine", ""), "scheduler=kueue", "one of Volcano's kinds"},
		"pods that are no gang":  {deployment, "", "not scheduled together"},
		"the author's own terms": {volcanoJob(keepKey+": spine", "networkTopology: {highestTierAllowed: 1}"), "", "remove one of them"},
		"groups on old Volcano":  {leaderWorkerSet(), "volcanoVersion=v1.13", "needs Volcano v1.14"},
	} {
		t.Run(name, func(t *testing.T) {
			_, results := c.files.Run(t, Function(), fromIB(twoPods, strings.Fields(c.settings)...)...)
			krmtest.Has(t, results, krm.Error, "w.yaml", c.want)
		})
	}
	preferring := jobSet(preferKey+": nvlink", 1)
	out, results := preferring.Run(t, Function(), fromIB(twoPods, "only=workloads")...)
	assert.DeepEqual(t, out, preferring)
	krmtest.Has(t, results, krm.Info, "is dropped")
	_, results = jobSet(preferKey+": leaf", 4).Run(t, Function(), fromIB(twoPods, "only=workloads")...)
	assert.Equal(t, results.String(), "")
	_, results = jobSet(preferKey+": leaf", 5).Run(t, Function(), fromIB(twoPods, "only=workloads")...)
	krmtest.Has(t, results, krm.Warning, "is larger than this site", "the site has 4 nodes")
}

func TestSmallPodsShareANodeAndTheDumpSaysHowMany(t *testing.T) {
	dump := strings.ReplaceAll(nodes("a:rack=r", "b:rack=r"), "kind: Node\n", "kind: Node\nstatus: {allocatable: {nvidia.com/gpu: 4}}\n") + nodes("cpu:rack=r")
	run := func(pods int, size string) bool {
		_, results := jobSet(keepInLeaf, pods).Replace(t, "w.yaml", "gpu: 8", "gpu: "+size).Run(t, Function(), "levels=rack", "data="+dump)
		return !results.Failed()
	}
	assert.DeepEqual(t, []bool{run(4, "2"), run(5, "2"), run(2, "3"), run(3, "3")}, []bool{true, false, true, false})
}

func TestAJobsOwnTopologyIsHeldAgainstTheTree(t *testing.T) {
	onKueue := func(level string) krmtest.Files {
		return jobSet("", 3).Replace(t, "w.yaml", gpuPod, "{metadata: {annotations: {"+requiredKey+": "+level+"}}, "+gpuPod[1:])
	}
	for _, c := range []struct {
		files           krmtest.Files
		scheduler, want string
	}{
		{volcanoJob("", "networkTopology: {mode: hard, highestTierAllowed: 1}"), volcano, "fits in no HyperNode up to that tier"},
		{volcanoJob("", "networkTopology: {highestTierName: leaf}"), volcano, "fits in no HyperNode up to that tier"},
		{volcanoJob("", "networkTopology: {highestTierName: rack}"), volcano, "name one of leaf, spine"},
		{volcanoJob("", "networkTopology: {highestTierAllowed: 2}"), volcano, ""},
		{volcanoJob("", "networkTopology: {mode: soft, highestTierAllowed: 1}"), volcano, ""},
		{volcanoJob("", "minAvailable: 2, networkTopology: {highestTierAllowed: 1}"), volcano, ""},
		{volcanoJob("", ""), kueue, "one of Volcano's kinds"},
		{onKueue(levelPrefix + "leaf"), kueue, "fit in no such domain"},
		{onKueue("example.com/rack"), kueue, "no level of this site's Topology"},
		{onKueue(levelPrefix + "spine"), kueue, ""},
	} {
		_, results := c.files.Run(t, Function(), fromIB(twoPods, "only=workloads", "scheduler="+c.scheduler)...)
		if c.want == "" {
			assert.Equal(t, results.String(), "")
		} else {
			krmtest.Has(t, results, krm.Error, c.want)
		}
	}
}

func TestASubpackageIsPlacedInHandWrittenHyperNodesAboveIt(t *testing.T) {
	kptfile := krmtest.Files{"Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: a}\n"}
	site := kptfile.With("", krmtest.Files{"tree.yaml": handWritten("rack", 1, "a", "b")}).With("train", kptfile)
	assert.Assert(t, site.With("train", jobSet(keepInLeaf, 2)).Must(t, Function())["train/podgroup_w-jobset.yaml"] != "")
	_, results := site.With("train", jobSet(keepInLeaf, 3)).Run(t, Function())
	krmtest.Has(t, results, krm.Error, "fits in no such domain")
}
