package mnnvl

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// kind is a kind of workload whose controller knows nothing of ComputeDomains.
type kind struct {
	apiVersion, name string
	// nameLabel holds the workload's name on each of its pods. Without one, the workload's own selector finds them.
	nameLabel string
	// groupLabel tells apart the groups of pods within one workload, if it has several.
	groupLabel string
}

var kinds = [...]kind{
	{"jobset.x-k8s.io/v1alpha2", "JobSet", "jobset.sigs.k8s.io/jobset-name", ""},
	{"leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "leaderworkerset.sigs.k8s.io/name", "leaderworkerset.sigs.k8s.io/group-key"},
	{"batch.volcano.sh/v1alpha1", "Job", "volcano.sh/job-name", ""},
	{"kubeflow.org/v2beta1", "MPIJob", "training.kubeflow.org/job-name", ""},
	{"batch/v1", "Job", "batch.kubernetes.io/job-name", ""},
	{"apps/v1", "StatefulSet", "", ""},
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
