package workload

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// Kind is a row of the table.
type Kind struct {
	Group, Name string
	// MultiNode is true if the pods of one object work together across nodes, in one namespace.
	MultiNode bool
	// Grove is true if Grove makes the pods, and schedules them as a gang of its own.
	Grove bool
	// Runtime is true for one of Kubeflow Trainer's runtimes, from which each TrainJob makes its pods.
	Runtime bool
	// SinceKueue is the first minor release of Kueue that places this kind's pods, where that is later than v0.9.
	SinceKueue uint
	// NameLabel is the label that holds the object's name on each of its pods, if there is one.
	NameLabel string
	// GroupLabel is the label that tells the groups of pods apart, if one object can stand for several.
	GroupLabel string
	// Repeats is true if several of those groups can run at once, each of which is placed by itself.
	Repeats bool

	roles []role
}

// role is one place where a kind keeps pods.
type role struct {
	// path leads to the pod's spec, with dots between its steps.
	path string
	// count is nil for one pod.
	count func(trail) int
	// start is nil for pods that are all made at once, when their workload is.
	start func(Pod) start
	// isAuxiliary is set for a role whose pods may take no part in the work, such as those that download a dataset.
	isAuxiliary func(Pod) bool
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

var runtimeRoles = []role{{path: "spec.template." + replicatedJobs, count: trainerPods, start: replicatedJobStart, isAuxiliary: isInitializer}}

var builtIn = [...]Kind{
	{Name: "Pod", roles: []role{{path: "spec"}}},
	{Name: "PodTemplate", roles: []role{{path: "template.spec"}}},
	{Name: "ReplicationController", roles: []role{{path: template}}},
	{Group: "apps", Name: "DaemonSet", roles: []role{{path: template}}},
	{Group: "apps", Name: "Deployment", roles: []role{{path: template}}},
	{Group: "apps", Name: "ReplicaSet", roles: []role{{path: template}}},
	{Group: "apps", Name: "StatefulSet", MultiNode: true, roles: []role{{path: template, count: replicas, start: statefulSetStart}}},
	{Group: "extensions", Name: "DaemonSet", roles: []role{{path: template}}},
	{Group: "extensions", Name: "Deployment", roles: []role{{path: template}}},
	{Group: "extensions", Name: "ReplicaSet", roles: []role{{path: template}}},
	{Group: "batch", Name: "Job", MultiNode: true, NameLabel: "batch.kubernetes.io/job-name", roles: []role{{path: template, count: jobPods}}},
	{Group: "batch", Name: "CronJob", roles: []role{{path: "spec.jobTemplate.spec.template.spec"}}},

	{Group: "batch.volcano.sh", Name: "Job", MultiNode: true, NameLabel: "volcano.sh/job-name", roles: []role{
		{path: "spec.tasks.[].template.spec", count: replicas},
	}},
	{Group: "jobset.x-k8s.io", Name: "JobSet", MultiNode: true, NameLabel: jobSetName, roles: []role{
		{path: replicatedJobs, count: replicatedJobPods, start: replicatedJobStart},
	}},
	{
		Group: "leaderworkerset.x-k8s.io", Name: "LeaderWorkerSet", MultiNode: true, SinceKueue: 11,
		NameLabel: "leaderworkerset.sigs.k8s.io/name", GroupLabel: "leaderworkerset.sigs.k8s.io/group-key", Repeats: true,
		roles: []role{
			{path: "spec.leaderWorkerTemplate.leaderTemplate.spec", start: leaderStart},
			{path: "spec.leaderWorkerTemplate.workerTemplate.spec", count: workers, start: workersStart},
		},
	},
	{Group: "kubeflow.org", Name: "MPIJob", MultiNode: true, NameLabel: kubeflowJob, roles: []role{
		{path: "spec.mpiReplicaSpecs.*.template.spec", count: replicas, start: mpiStart},
	}},
	{Group: "kubeflow.org", Name: "PyTorchJob", MultiNode: true, NameLabel: kubeflowJob, roles: []role{
		{path: "spec.pytorchReplicaSpecs.*.template.spec", count: replicas},
	}},
	// Each TrainJob makes a JobSet of its own name from a runtime. See [Table.PodsAmong] for its pods.
	{Group: trainerGroup, Name: trainJobKind, MultiNode: true, SinceKueue: 17, NameLabel: jobSetName},
	{Group: trainerGroup, Name: runtimeKind, MultiNode: true, Runtime: true, SinceKueue: 14, GroupLabel: jobSetName, roles: runtimeRoles},
	{Group: trainerGroup, Name: clusterRuntimeKind, Runtime: true, SinceKueue: 14, roles: runtimeRoles},
	{Group: "ray.io", Name: "RayCluster", MultiNode: true, NameLabel: rayCluster, roles: []role{
		{path: "spec.headGroupSpec.template.spec"},
		{path: "spec.workerGroupSpecs.[].template.spec", count: rayWorkers},
	}},
	// The clusters of a RayJob and a RayService get random names. The second has two of them during an upgrade.
	{Group: "ray.io", Name: "RayJob", MultiNode: true, GroupLabel: rayCluster, roles: []role{
		{path: "spec.rayClusterSpec.headGroupSpec.template.spec", start: rayClusterStart},
		{path: "spec.rayClusterSpec.workerGroupSpecs.[].template.spec", count: rayWorkers, start: rayClusterStart},
		{path: "spec.submitterPodTemplate.spec", start: submitterStart, isAuxiliary: func(Pod) bool { return true }},
	}},
	{Group: "ray.io", Name: "RayService", MultiNode: true, SinceKueue: 17, GroupLabel: rayCluster, Repeats: true, roles: []role{
		{path: "spec.rayClusterConfig.headGroupSpec.template.spec"},
		{path: "spec.rayClusterConfig.workerGroupSpecs.[].template.spec", count: rayWorkers},
	}},
	{Group: "grove.io", Name: "PodCliqueSet", MultiNode: true, Grove: true, roles: []role{
		{path: "spec.template.cliques.[].spec.podSpec", count: cliquePods, metadataUp: 2},
	}},
	{Group: "nvidia.com", Name: "DynamoGraphDeployment", MultiNode: true, Grove: true, NameLabel: "nvidia.com/dynamo-graph-deployment-name", roles: []role{
		{path: "spec.services.*", count: func(t trail) int { return dynamoPods(t.up(0)) }, dynamoService: true},
		{path: "spec.components.[].podTemplate.spec", count: func(t trail) int { return dynamoPods(t.up(2)) }},
	}},
}

// Is reports whether the row is that of a type, in any version.
func (k *Kind) Is(t krm.Type) bool { return k.Name == t.Kind && k.Group == t.Group() }

// Selector returns a label selector for the pods of an object with the given name, or of all such objects if their pods
// do not carry the name. It is absent for a kind whose pods have no label that we know.
func (k *Kind) Selector(name string) krm.Value {
	switch {
	case k.NameLabel != "":
		return krm.Map().With("matchLabels", krm.Map().With(k.NameLabel, krm.Str(name)))
	case k.GroupLabel != "":
		labelled := krm.Map().With("key", krm.Str(k.GroupLabel)).With("operator", krm.Str("Exists"))
		return krm.Map().With("matchExpressions", krm.Seq(labelled))
	}
	return krm.Value{}
}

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
	if group.Get("suspend").Bool() {
		return 0
	}
	return max(group.Get("replicas").Int(), group.Get("minReplicas").Int()) * numberOr(group.Get("numOfHosts"), 1)
}

// cliquePods counts the least that Grove starts a replica of the set with.
func cliquePods(t trail) int {
	clique := t.up(1)
	pods := numberOr(clique.Get("minAvailable"), numberOr(clique.Get("replicas"), 1))
	for _, group := range t.up(4).Get("podCliqueScalingGroups").Items() {
		if slices.Contains(group.Get("cliqueNames").Strings(), t.up(2).Get("name").Text()) {
			return pods * numberOr(group.Get("minAvailable"), 1)
		}
	}
	return pods
}

// dynamoPods counts one replica of a service, which is the least that it starts with.
func dynamoPods(service krm.Field) int {
	replicas := min(numberOr(service.Get("replicas"), 1), 1)
	if multinode := service.Get("multinode"); multinode.Exists() {
		return replicas * numberOr(multinode.Get("nodeCount"), 2)
	}
	return replicas
}
