package mnnvl

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// kind is a kind of workload whose controller knows nothing of ComputeDomains.
type kind struct {
	apiVersion, name string
	// pods is the dotted paths of its pod specs, apart by spaces. A * stands for a map's values, and [] for a list's items.
	pods string
	// nameLabel holds the workload's name on each of its pods. Without one, the workload's own selector finds them.
	nameLabel string
	// groupLabel tells apart the groups of pods within one workload, if it has several.
	groupLabel string
}

var kinds = [...]kind{
	{"jobset.x-k8s.io/v1alpha2", "JobSet", "spec.replicatedJobs.[].template.spec.template.spec", "jobset.sigs.k8s.io/jobset-name", ""},
	{"leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "spec.leaderWorkerTemplate.leaderTemplate.spec spec.leaderWorkerTemplate.workerTemplate.spec",
		"leaderworkerset.sigs.k8s.io/name", "leaderworkerset.sigs.k8s.io/group-key"},
	{"batch.volcano.sh/v1alpha1", "Job", "spec.tasks.[].template.spec", "volcano.sh/job-name", ""},
	{"kubeflow.org/v2beta1", "MPIJob", "spec.mpiReplicaSpecs.*.template.spec", "training.kubeflow.org/job-name", ""},
	{"batch/v1", "Job", "spec.template.spec", "batch.kubernetes.io/job-name", ""},
	{"apps/v1", "StatefulSet", "spec.template.spec", "", ""},
}

func (k kind) krmType() krm.Type { return krm.Type{APIVersion: k.apiVersion, Kind: k.name} }

func workloadTypes() []krm.Type {
	types := make([]krm.Type, len(kinds))
	for i, k := range kinds {
		types[i] = k.krmType()
	}
	return types
}

// kindOf returns an object's row of the table, or nil.
func kindOf(o *krm.Object) *kind {
	t := o.Type()
	if i := slices.IndexFunc(kinds[:], func(k kind) bool { return t.Is(k.krmType()) }); i >= 0 {
		return &kinds[i]
	}
	return nil
}

func (k kind) podSpecs(o *krm.Object) []krm.Field {
	var specs []krm.Field
	for path := range strings.FieldsSeq(k.pods) {
		specs = appendAt(specs, o.Root(), path)
	}
	return specs
}

func appendAt(found []krm.Field, f krm.Field, path string) []krm.Field {
	switch step, rest, _ := strings.Cut(path, "."); {
	case !f.Exists():
	case step == "":
		found = append(found, f)
	case step == "[]":
		for _, item := range f.Items() {
			found = appendAt(found, item, rest)
		}
	case step == "*":
		for _, value := range f.Entries() {
			found = appendAt(found, value, rest)
		}
	default:
		found = appendAt(found, f.Get(step), rest)
	}
	return found
}
