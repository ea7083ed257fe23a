package workload

import "github.com/specialize/specialize/lib/krm"

// Kind is a row of the table.
type Kind struct {
	Group, Name string
	// MultiNode is true if the pods of one object work together across nodes, in one namespace.
	MultiNode bool
	// Grove is true if Grove makes the pods, and schedules them as a gang of its own.
	Grove bool
	// NameLabel is the label that holds the object's name on each of its pods, if there is one.
	NameLabel string
	// GroupLabel is the label that tells the groups of pods apart, if one object can stand for several.
	GroupLabel string

	roles []role
}

// role is one place where a kind keeps pods.
type role struct {
	// path leads to the pod's spec, with dots between its steps.
	path string
	// count is nil for one pod.
	count func(trail) int
	// metadataUp says how far above the spec the labels and annotations are, where they are not in the metadata beside it.
	metadataUp int
	// dynamoService is true if the path leads to a service of Dynamo's v1alpha1, which describes its pod in its own way.
	dynamoService bool
	fromSetting   bool
}

// The steps of a path that stand for a list's items and for a map's values.
const (
	eachItem  = "[]"
	eachValue = "*"
)

const (
	template       = "spec.template.spec"
	replicatedJobs = "spec.replicatedJobs.[].template.spec.template.spec"
	kubeflowJob    = "training.kubeflow.org/job-name"
	jobSetName     = "jobset.sigs.k8s.io/jobset-name"
	rayCluster     = "ray.io/cluster"
)

var builtIn = [...]Kind{
	{Name: "Pod", roles: []role{{path: "spec"}}},
	{Name: "PodTemplate", roles: []role{{path: "template.spec"}}},
	{Name: "ReplicationController", roles: []role{{path: template}}},
	{Group: "apps", Name: "DaemonSet", roles: []role{{path: template}}},
	{Group: "apps", Name: "Deployment", roles: []role{{path: template}}},
	{Group: "apps", Name: "ReplicaSet", roles: []role{{path: template}}},
	{Group: "apps", Name: "StatefulSet", MultiNode: true, roles: []role{{path: template, count: replicas}}},
	{Group: "extensions", Name: "DaemonSet", roles: []role{{path: template}}},
	{Group: "extensions", Name: "Deployment", roles: []role{{path: template}}},
	{Group: "extensions", Name: "ReplicaSet", roles: []role{{path: template}}},
	{Group: "batch", Name: "Job", MultiNode: true, NameLabel: "batch.kubernetes.io/job-name", roles: []role{{path: template, count: jobPods}}},
	{Group: "batch", Name: "CronJob", roles: []role{{path: "spec.jobTemplate.spec.template.spec"}}},

	{Group: "batch.volcano.sh", Name: "Job", MultiNode: true, NameLabel: "volcano.sh/job-name", roles: []role{
		{path: "spec.tasks.[].template.spec", count: replicas},
	}},
	{Group: "jobset.x-k8s.io", Name: "JobSet", MultiNode: true, NameLabel: jobSetName, roles: []role{
		{path: replicatedJobs, count: replicatedJobPods},
	}},
	{
		Group: "leaderworkerset.x-k8s.io", Name: "LeaderWorkerSet", MultiNode: true,
		NameLabel: "leaderworkerset.sigs.k8s.io/name", GroupLabel: "leaderworkerset.sigs.k8s.io/group-key",
		roles: []role{
			{path: "spec.leaderWorkerTemplate.leaderTemplate.spec"},
			{path: "spec.leaderWorkerTemplate.workerTemplate.spec", count: workers},
		},
	},
	{Group: "kubeflow.org", Name: "MPIJob", MultiNode: true, NameLabel: kubeflowJob, roles: []role{
		{path: "spec.mpiReplicaSpecs.*.template.spec", count: replicas},
	}},
	{Group: "kubeflow.org", Name: "PyTorchJob", MultiNode: true, NameLabel: kubeflowJob, roles: []role{
		{path: "spec.pytorchReplicaSpecs.*.template.spec", count: replicas},
	}},
	// Each TrainJob makes a JobSet of its own name from a runtime.
	{Group: "trainer.kubeflow.org", Name: "TrainingRuntime", MultiNode: true, GroupLabel: jobSetName, roles: []role{
		{path: "spec.template." + replicatedJobs, count: trainerPods},
	}},
	{Group: "trainer.kubeflow.org", Name: "ClusterTrainingRuntime", roles: []role{
		{path: "spec.template." + replicatedJobs, count: trainerPods},
	}},
	{Group: "ray.io", Name: "RayCluster", MultiNode: true, NameLabel: rayCluster, roles: []role{
		{path: "spec.headGroupSpec.template.spec"},
		{path: "spec.workerGroupSpecs.[].template.spec", count: rayWorkers},
	}},
	// A RayJob's cluster gets a random name.
	{Group: "ray.io", Name: "RayJob", MultiNode: true, GroupLabel: rayCluster, roles: []role{
		{path: "spec.rayClusterSpec.headGroupSpec.template.spec"},
		{path: "spec.rayClusterSpec.workerGroupSpecs.[].template.spec", count: rayWorkers},
		{path: "spec.submitterPodTemplate.spec"},
	}},
	{Group: "grove.io", Name: "PodCliqueSet", MultiNode: true, Grove: true, roles: []role{
		{path: "spec.template.cliques.[].spec.podSpec", metadataUp: 2},
	}},
	{Group: "nvidia.com", Name: "DynamoGraphDeployment", MultiNode: true, Grove: true, NameLabel: "nvidia.com/dynamo-graph-deployment-name", roles: []role{
		{path: "spec.services.*", dynamoService: true},
		{path: "spec.components.[].podTemplate.spec"},
	}},
}

// Is reports whether the row is that of a type, in any version.
func (k *Kind) Is(t krm.Type) bool { return k.Name == t.Kind && k.Group == t.Group() }

// numberOr reads a count that an API server would default.
func numberOr(f krm.Field, otherwise int) int {
	if !f.Exists() {
		return otherwise
	}
	return f.Int()
}

// replicas counts the pods of a template that has its replicas beside it.
func replicas(t trail) int {
	if !t.up(2).IsMap() {
		return 1
	}
	return numberOr(t.up(2).Get("replicas"), 1)
}

func jobPods(t trail) int {
	parallelism := numberOr(t.up(2).Get("parallelism"), 1)
	return min(parallelism, numberOr(t.up(2).Get("completions"), parallelism))
}

func replicatedJobPods(t trail) int { return jobPods(t) * numberOr(t.up(4).Get("replicas"), 1) }

// trainerPods counts a runtime's training nodes by its policy, which wins over the Job's own numbers.
func trainerPods(t trail) int {
	if t.up(4).Get("name").Text() == "node" {
		return numberOr(t[0].Get("spec", "mlPolicy", "numNodes"), replicatedJobPods(t))
	}
	return replicatedJobPods(t)
}

// workers counts the leader too, where it has no template of its own.
func workers(t trail) int {
	size := numberOr(t.up(2).Get("size"), 1)
	if t.up(2).Get("leaderTemplate").Exists() {
		return size - 1
	}
	return size
}

func rayWorkers(t trail) int {
	group := t.up(2)
	return max(group.Get("replicas").Int(), group.Get("minReplicas").Int()) * numberOr(group.Get("numOfHosts"), 1)
}
