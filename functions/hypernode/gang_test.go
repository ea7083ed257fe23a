package hypernode

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	keepInSpine = keepKey + ": spine"
	jobSetAPI   = "jobset.x-k8s.io/v1alpha2"
	lwsAPI      = "leaderworkerset.x-k8s.io/v1"
)

// podGroupIn returns the spec of the one PodGroup.
func podGroupIn(t *testing.T, files krmtest.Files) krm.Field {
	t.Helper()
	groups := files.List(t).Of(podGroupType())
	assert.Equal(t, len(groups), 1)
	return groups[0].Get("spec")
}

func refused(t *testing.T, files krmtest.Files, settings string, texts ...string) {
	t.Helper()
	_, results := files.Run(t, Function(), fromIB(twoPods, strings.Fields(settings+" only=workloads")...)...)
	krmtest.Has(t, results, krm.Error, texts...)
}

func TestAGangIsThePodsThatExistTogether(t *testing.T) {
	jobs := func(more, first, second string) string {
		return "{" + more + "replicatedJobs: [{name: a, template: {spec: {template: " + first + "}}}, " +
			"{name: b, " + second + "template: {spec: {parallelism: 3, template: GPU}}}]}"
	}
	const (
		afterEnd   = "dependsOn: [{name: a, status: Complete}], "
		afterReady = "dependsOn: [{name: a, status: Ready}], "
		inOrder    = "startupPolicy: {startupPolicyOrder: InOrder}, "
		pair       = "leaderWorkerTemplate: {size: 3, leaderTemplate: GPU, workerTemplate: GPU}}"
		mpi        = "mpiReplicaSpecs: {Launcher: {template: GPU}, Worker: {replicas: 2, template: GPU}}}"
		ray        = "{headGroupSpec: {template: GPU}, workerGroupSpecs: [{replicas: 2, template: GPU}]}"
	)
	for name, c := range map[string]struct {
		api, kind, annotation, spec string
		gang, gpus                  int
	}{
		"a download comes first":     {jobSetAPI, "JobSet", "", jobs("", "CPU", afterEnd), 3, 24},
		"a member must be ready":     {jobSetAPI, "JobSet", "", jobs("", "GPU", afterReady), 1, 32},
		"a member must end":          {jobSetAPI, "JobSet", "", jobs("", "GPU", afterEnd), 1, 8},
		"in order, after a helper":   {jobSetAPI, "JobSet", "", jobs(inOrder, "CPU", ""), 3, 24},
		"in order, after a member":   {jobSetAPI, "JobSet", "", jobs(inOrder, "GPU", ""), 1, 32},
		"exclusive jobs":             {jobSetAPI, "JobSet", "alpha.jobset.sigs.k8s.io/exclusive-topology: x", jobs("", "CPU", ""), 1, 24},
		"a leader and its workers":   {lwsAPI, "LeaderWorkerSet", "", "{" + pair, 3, 24},
		"a leader that comes first":  {lwsAPI, "LeaderWorkerSet", "", "{startupPolicy: LeaderReady, " + pair, 1, 24},
		"an exclusive group":         {lwsAPI, "LeaderWorkerSet", "leaderworkerset.sigs.k8s.io/exclusive-topology: x", "{leaderWorkerTemplate: {size: 2, workerTemplate: GPU}}", 1, 16},
		"a launcher":                 {"kubeflow.org/v2beta1", "MPIJob", "", "{" + mpi, 3, 24},
		"a late launcher":            {"kubeflow.org/v2beta1", "MPIJob", "", "{launcherCreationPolicy: WaitForWorkersReady, " + mpi, 2, 24},
		"the author's own minimum":   {"kubeflow.org/v2beta1", "MPIJob", "", "{runPolicy: {schedulingPolicy: {minAvailable: 2}}, " + mpi, 2, 0},
		"a submitter":                {"ray.io/v1", "RayJob", "", "{submitterPodTemplate: GPU, rayClusterSpec: " + ray + "}", 3, 32},
		"a submitter, and no GPUs":   {"ray.io/v1", "RayJob", "", "{submitterPodTemplate: CPU, rayClusterSpec: " + strings.ReplaceAll(ray, "GPU", "CPU") + "}", 3, 0},
		"a service":                  {"ray.io/v1", "RayService", "", "{rayClusterConfig: " + ray + "}", 3, 24},
		"a StatefulSet, one by one":  {"apps/v1", "StatefulSet", "", "{replicas: 2, template: GPU}", 1, 16},
		"a StatefulSet, all at once": {"apps/v1", "StatefulSet", "", "{replicas: 2, podManagementPolicy: Parallel, template: GPU}", 2, 16},
	} {
		t.Run(name, func(t *testing.T) {
			spec := podGroupIn(t, placed(t, workloadOf(c.api, c.kind, keepInSpine+", "+c.annotation, c.spec)))
			assert.Check(t, cmp.Equal(spec.Get("minMember").Int(), c.gang))
			assert.Check(t, cmp.Equal(spec.Get("minResources", "nvidia.com/gpu").Int(), c.gpus))
			for _, policy := range spec.Get("subGroupPolicy").Items() {
				assert.Check(t, cmp.Equal(policy.Get("subGroupSize").Int(), c.gang))
			}
		})
	}
}

func TestPodsThatRunOneAfterAnotherNeedRoomOnlyInTurn(t *testing.T) {
	spec := func(status string) string {
		return "{replicatedJobs: [{name: a, template: {spec: {parallelism: 2, template: GPU}}}, " +
			"{name: b, dependsOn: [{name: a, status: " + status + "}], template: {spec: {parallelism: 2, template: GPU}}}]}"
	}
	placed(t, workloadOf(jobSetAPI, "JobSet", keepInLeaf, spec("Complete")))
	refused(t, workloadOf(jobSetAPI, "JobSet", keepInLeaf, spec("Ready")), "", "it needs 4 pods of 8 GPUs")
}

func TestMinResourcesCountsAsTheSchedulerDoes(t *testing.T) {
	const pod = `{spec: {initContainers: [{name: a, resources: {requests: {cpu: 9}}}, {name: b, restartPolicy: Always, resources: {requests: {memory: 1Gi}}}],
  containers: [{name: c, resources: {requests: {cpu: 500m}, limits: {cpu: 4, memory: 3Gi, nvidia.com/gpu: 8}}}]}}`
	spec := podGroupIn(t, placed(t, workloadOf("batch/v1", "Job", keepInLeaf, "{parallelism: 2, template: "+pod+"}")))
	assert.Equal(t, string(spec.Get("minResources").JSON()), `{"cpu":"18","memory":"8Gi","nvidia.com/gpu":"16"}`)
}

func TestAJobKeepsItsQueueAndPriorityAndOtherwiseGetsTheSites(t *testing.T) {
	site := []string{"queue=site", "priorityClass=low"}
	const own = "{metadata: {annotations: {" + volcanoQueueKey + ": own}}, spec: {priorityClassName: high, containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}}"
	for name, c := range map[string]struct {
		files           krmtest.Files
		queue, priority string
	}{
		"neither":     {jobSet(keepInLeaf, 2), "site", "low"},
		"and no wish": {jobSet("", 2), "site", "low"},
		"on its pods": {workloadOf("batch/v1", "Job", keepInLeaf, "{template: "+own+"}"), "own", "high"},
		"on itself":   {jobSet(keepInLeaf+", "+volcanoQueueKey+": own", 2), "own", "low"},
		"in its policy": {workloadOf("kubeflow.org/v1", "PyTorchJob", keepInLeaf,
			"{runPolicy: {schedulingPolicy: {queue: own, priorityClass: high}}, pytorchReplicaSpecs: {Worker: {template: GPU}}}"), "own", "high"},
	} {
		t.Run(name, func(t *testing.T) {
			out := placed(t, c.files, site...)
			spec := podGroupIn(t, out)
			assert.Check(t, cmp.Equal(spec.Get("queue").Text(), c.queue))
			assert.Check(t, cmp.Equal(spec.Get("priorityClassName").Text(), c.priority))
			assert.Check(t, cmp.Equal(strings.Contains(out["w.yaml"], "priorityClassName: low"), c.priority == "low"))
			assert.Check(t, !strings.Contains(jsonIn(t, placed(t, out), "w.yaml"), `"low"`))
		})
	}
	assert.Equal(t, jsonIn(t, placed(t, volcanoJob("", ""), site...), "w.yaml", "spec", "queue"), `"site"`)
	assert.Equal(t, jsonIn(t, placed(t, volcanoJob("", "queue: own"), site...), "w.yaml", "spec", "queue"), `"own"`)
	refused(t, workloadOf("batch/v1", "Job", keepInLeaf+", "+volcanoQueueKey+": other", "{template: "+own+"}"), "", "is own", "is other")

	database := workloadOf("apps/v1", "StatefulSet", "", "{template: CPU}")
	assert.DeepEqual(t, placed(t, database, site...), database)
}

func TestKueueNeedsAQueue(t *testing.T) {
	const label = "kueue.x-k8s.io/queue-name"
	bare := jobSet(keepInLeaf, 2).Replace(t, "w.yaml", label+": q", "a: b")
	refused(t, bare, "scheduler=kueue", label, "hypernode.queue")
	assert.Equal(t, placed(t, bare, "scheduler=kueue", "queue=site").Object(t, "w.yaml").Labels()[label], "site")
	assert.Equal(t, placed(t, jobSet(keepInLeaf, 2), "scheduler=kueue", "queue=site").Object(t, "w.yaml").Labels()[label], "q")
}

func TestTheFirstScopeThatTheSiteHasApplies(t *testing.T) {
	job := jobSet(keepKey+`: "nvlink, leaf"`, 1)
	level := func(settings ...string) string {
		return jsonIn(t, placed(t, job, append(settings, "scheduler=kueue")...), "w.yaml")
	}
	assert.Check(t, cmp.Contains(level(), levelPrefix+"leaf"))
	assert.Check(t, cmp.Contains(level(cliques("p", "p", "q", "q")), levelPrefix+"nvlink"))
	refused(t, jobSet(keepKey+`: "leaf,rack"`, 1), "", "use nvlink, leaf or spine")
}

func TestWhatKueueWouldRefuseOrNeverAdmitIsRefused(t *testing.T) {
	with := func(annotations string) string {
		return "{metadata: {annotations: {" + annotations + "}}, " + gpuPod[1:]
	}
	job := func(wish, annotations string) krmtest.Files {
		return workloadOf("batch/v1", "Job", wish, "{parallelism: 2, template: "+with(annotations)+"}")
	}
	slicesAt := func(level string) string { return sliceLevelKey + ": " + level + ", " + sliceSizeKey + `: "2"` }
	pytorch := func(wish, workers string) krmtest.Files {
		return workloadOf("kubeflow.org/v1", "PyTorchJob", wish, "{pytorchReplicaSpecs: {Master: {template: GPU}, Worker: {replicas: 2, template: "+workers+"}}}")
	}
	const onKueue = "scheduler=kueue"
	refused(t, job(keepInLeaf, preferredKey+": kubernetes.io/hostname"), onKueue, preferredKey, "only one")
	refused(t, job(keepInLeaf, unconstrainedKey+`: "true"`), onKueue, unconstrainedKey, "only one")
	refused(t, job("", slicesAt("example.com/rack")), onKueue, "example.com/rack", "no level")
	refused(t, job(keepInLeaf, slicesAt(levelPrefix+"spine")), onKueue, "is wider")
	refused(t, pytorch(keepInSpine, with(slicesAt(levelPrefix+"leaf"))), onKueue, "in slices")
	refused(t, pytorch(keepInSpine, "GPU"), onKueue+" kueueVersion=v0.12", "only from v0.13")
	refused(t, pytorch(keepInSpine, "GPU").Replace(t, "w.yaml", "Master: {", "Master: {replicas: 2, "), onKueue, "only one leader")
	refused(t, leaderWorkerSet(), onKueue+" kueueVersion=v0.10", "LeaderWorkerSet only from v0.11")
	refused(t, workloadOf("ray.io/v1", "RayService", keepInLeaf, "{rayClusterConfig: {enableInTreeAutoscaling: true, headGroupSpec: {template: GPU}}}"),
		onKueue, "enableInTreeAutoscaling false")
	refused(t, workloadOf("ray.io/v1", "RayCluster", "", "{enableInTreeAutoscaling: true, headGroupSpec: {template: GPU}}"), onKueue+" queue=q", elasticKey)

	placed(t, job(keepInSpine, slicesAt(levelPrefix+"leaf")), onKueue)
	assert.Check(t, !strings.Contains(placed(t, pytorch(preferKey+": spine", with(slicesAt(levelPrefix+"leaf"))), onKueue)["w.yaml"], podSetGroupKey))
}

func TestAPairIsNotReadyOnAKueueThatCanHangOnIt(t *testing.T) {
	run := func(files krmtest.Files, release string) (krmtest.Files, krm.Results) {
		return files.Run(t, Function(), fromIB(twoPods, "only=workloads", "scheduler=kueue", "kueueVersion="+release)...)
	}
	_, results := run(leaderWorkerSet(), "v0.17.0")
	krmtest.Has(t, results, krm.Warning, "before v0.17.2")
	_, results = run(leaderWorkerSet(), "v0.17.2")
	assert.Equal(t, results.String(), "")
	out, results := run(leaderWorkerSet().Replace(t, "w.yaml", keepKey, preferKey), "v0.17.0")
	assert.Equal(t, results.String(), "")
	assert.Check(t, !strings.Contains(out["w.yaml"], podSetGroupKey))
}

func TestAJobThatCanNeverStartIsRefused(t *testing.T) {
	refused(t, jobSet(preferKey+": leaf", 1), "gpusPerNode=4", "pods of 8 GPUs", "more than 4")
	refused(t, workloadOf("apps/v1", "Deployment", "", "{template: GPU}"), "gpusPerNode=4", "pods of 8 GPUs")
	refused(t, jobSet(keepInLeaf, 1).Replace(t, "w.yaml", "name: w", "generateName: w-"), "", "metadata.name is missing", "specialize fit")
	partitions := func(size, tier string) krmtest.Files {
		return workloadOf("batch.volcano.sh/v1alpha1", "Job", "",
			"{tasks: [{replicas: 6, template: GPU, partitionPolicy: {partitionSize: "+size+", networkTopology: {highestTierName: "+tier+"}}}]}")
	}
	placed(t, partitions("2", "leaf"))
	refused(t, partitions("3", "leaf"), "", "it needs 3 pods")
	refused(t, partitions("2", "rack"), "", `is "rack"`)
}
