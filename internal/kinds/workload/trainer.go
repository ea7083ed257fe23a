package workload

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// The names of Kubeflow Trainer.
const (
	trainerGroup       = "trainer.kubeflow.org"
	trainJobKind       = "TrainJob"
	runtimeKind        = "TrainingRuntime"
	clusterRuntimeKind = "ClusterTrainingRuntime"
	// ancestorLabel says which part of a TrainJob a runtime's Job is made from.
	ancestorLabel = "trainer.kubeflow.org/trainjob-ancestor-step"
	// nodeName is the name of the Job that trains, and of its container.
	nodeName = "node"
	// patchManager marks our entry among a TrainJob's runtimePatches.
	patchManager = "specialize.krm/fit"
)

func trainerType(kind string) krm.Type {
	return krm.Type{APIVersion: trainerGroup + "/v1alpha1", Kind: kind}
}

// RuntimeTypes returns the types of Trainer's runtimes.
func RuntimeTypes() []krm.Type {
	return []krm.Type{trainerType(runtimeKind), trainerType(clusterRuntimeKind)}
}

// IsTrainJob reports whether an object is a TrainJob.
func IsTrainJob(o *krm.Object) bool { return o.Is(trainerType(trainJobKind)) }

// RuntimeOf returns the runtime that a TrainJob names, or nil if it is not among the objects.
func RuntimeOf(job *krm.Object, objects []*krm.Object) *krm.Object {
	ref := job.Get("spec", "runtimeRef")
	wanted := trainerType(cmp.Or(ref.Get("kind").Text(), clusterRuntimeKind))
	for _, o := range objects {
		elsewhere := wanted.Kind == runtimeKind && o.Namespace() != "" && job.Namespace() != "" && o.Namespace() != job.Namespace()
		if o.Is(wanted) && o.Name() == ref.Get("name").Text() && !elsewhere {
			return o
		}
	}
	return nil
}

// PodsAmong is [Table.Pods], except that it also gives a TrainJob's pods. They are those of its runtime, if that is among
// the objects. Otherwise there is the one template that all of Trainer's own runtimes have.
func (t Table) PodsAmong(o *krm.Object, objects []*krm.Object) []Pod {
	if !IsTrainJob(o) {
		return t.Pods(o)
	}
	runtime := RuntimeOf(o, objects)
	if runtime == nil {
		runtime = usualRuntime()
	}
	pods := Table{}.Pods(runtime)
	for i := range pods {
		pods[i].job = &trainJob{o}
	}
	return pods
}

func usualRuntime() *krm.Object {
	job := krm.Map().With("name", krm.Str(nodeName))
	runtime := krm.New(trainerType(clusterRuntimeKind), "")
	runtime.Get("spec", "template", "spec", "replicatedJobs").Set(krm.Seq(job))
	containers := krm.Seq(krm.Map().With("name", krm.Str(nodeName)))
	runtime.Get("spec", "template", "spec", "replicatedJobs").Items()[0].Get("template", "spec", "template", "spec", "containers").Set(containers)
	return runtime
}

// jobName returns the name of the runtime's Job that a pod belongs to.
func jobName(t trail) string { return t.up(4).Get("name").Text() }

func ancestorOf(t trail) string { return t.up(3).Get("metadata", "labels", ancestorLabel).Text() }

func isInitializer(p Pod) bool {
	return slices.Contains([]string{"dataset-initializer", "model-initializer"}, cmp.Or(ancestorOf(p.above), jobName(p.above)))
}

// launcherTrains reports whether an MPI runtime's launcher counts as one of the nodes.
func launcherTrains(t trail) bool {
	return t[0].Get("spec", "mlPolicy", "mpi", "runLauncherAsNode").Bool()
}

// holdsNodes reports whether numNodes gives the number of a runtime's pods. Under MPI the trainer is the launcher.
func holdsNodes(t trail) bool {
	isMPI := t[0].Get("spec", "mlPolicy", "mpi").Exists()
	return jobName(t) == nodeName || ancestorOf(t) == "trainer" && !isMPI
}

// trainerPods counts a runtime's training nodes by its policy, which wins over the Job's own numbers.
func trainerPods(t trail) int {
	if holdsNodes(t) {
		return numberOr(t[0].Get("spec", "mlPolicy", "numNodes"), replicatedJobPods(t))
	}
	return replicatedJobPods(t)
}

// trainJob is a TrainJob, which changes the pods of its runtime.
type trainJob struct{ *krm.Object }

func (j trainJob) count(p Pod, inRuntime int) int {
	nodes := j.Get("spec", "trainer", "numNodes")
	switch {
	case !nodes.Exists() || !holdsNodes(p.above):
		return inRuntime
	case launcherTrains(p.above):
		return max(nodes.Int()-1, 1)
	}
	return nodes.Int()
}

// containers lays the job's resourcesPerNode over the containers that Trainer gives them to.
func (j trainJob) containers(p Pod, inRuntime []Container) []Container {
	trains := holdsNodes(p.above) || ancestorOf(p.above) == "trainer" && launcherTrains(p.above)
	for i, c := range inRuntime {
		inRuntime[i].readOnly = true
		if trains && c.Get("name").Text() == nodeName {
			inRuntime[i] = Container{Field: j.Get("spec", "trainer"), trainer: true, base: &c}
		}
	}
	return inRuntime
}

var (
	patchedJobsPath        = []string{"trainingRuntimeSpec", "template", "spec", "replicatedJobs"}
	patchedAnnotationsPath = []string{"template", "spec", "template", "metadata", "annotations"}
)

// annotation returns what the last of the job's patches says that has the annotation. It need not exist.
func (j trainJob) annotation(p Pod, key string) krm.Field {
	patches := j.Get("spec", "runtimePatches")
	for _, patch := range slices.Backward(patches.Items()) {
		for _, job := range patch.Get(patchedJobsPath...).Items() {
			if found := job.Get(patchedAnnotationsPath...).Get(key); found.Exists() && job.Get("name").Text() == jobName(p.above) {
				return found
			}
		}
	}
	return j.Get("spec", "trainer", "annotations", key) // which no TrainJob has
}

// setAnnotation edits our own patch, and leaves none that is empty.
func (j trainJob) setAnnotation(p Pod, key string, value krm.Value) {
	patch := ensureItem(j.Get("spec"), []string{"runtimePatches"}, "manager", patchManager)
	job := ensureItem(patch, patchedJobsPath, "name", jobName(p.above))
	path := append(slices.Clone(patchedAnnotationsPath), key)
	if !value.IsZero() {
		job.Get(path...).Set(value)
		return
	}
	Remove(job, path...)
	dropBareItems(patch, patchedJobsPath)
	if patch.Len() == 1 {
		dropBareItems(j.Get("spec"), []string{"runtimePatches"})
	}
}

// ensureItem returns the item of a list that has a name under a key, and first appends one if there is none.
func ensureItem(from krm.Field, path []string, key, name string) krm.Field {
	isNamed := func(item krm.Field) bool { return item.Get(key).Text() == name }
	if !slices.ContainsFunc(from.Get(path...).Items(), isNamed) {
		from.Get(path...).Append(krm.Map().With(key, krm.Str(name)))
	}
	items := from.Get(path...).Items()
	if at := slices.IndexFunc(items, isNamed); at >= 0 {
		return items[at]
	}
	return from.Get(path...) // it is no list, which is a fault of the object
}

// dropBareItems removes the items of a list that have only their name, and the list if that leaves it empty.
func dropBareItems(from krm.Field, path []string) {
	from.Get(path...).DeleteItems(func(item krm.Field) bool { return item.Len() == 1 })
	if from.Get(path...).Len() == 0 {
		Remove(from, path...)
	}
}
