// Package podspec knows where each kind of workload keeps the specs of its pods.
package podspec

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const template = "spec.template.spec"

// places holds dotted paths, apart by spaces. A * stands for a map's values, and [] for a list's items.
var places = [...]struct{ group, kind, paths string }{
	{"", "Pod", "spec"},
	{"", "ReplicationController", template},
	{"apps", "DaemonSet", template},
	{"apps", "Deployment", template},
	{"apps", "ReplicaSet", template},
	{"apps", "StatefulSet", template},
	{"extensions", "DaemonSet", template},
	{"extensions", "Deployment", template},
	{"extensions", "ReplicaSet", template},
	{"batch", "Job", template},
	{"batch", "CronJob", "spec.jobTemplate.spec.template.spec"},
	{"batch.volcano.sh", "Job", "spec.tasks.[].template.spec"},
	{"grove.io", "PodCliqueSet", "spec.template.cliques.[].spec.podSpec"},
	{"jobset.x-k8s.io", "JobSet", "spec.replicatedJobs.[].template.spec.template.spec"},
	{"kubeflow.org", "MPIJob", "spec.mpiReplicaSpecs.*.template.spec"},
	{"leaderworkerset.x-k8s.io", "LeaderWorkerSet", "spec.leaderWorkerTemplate.leaderTemplate.spec spec.leaderWorkerTemplate.workerTemplate.spec"},
}

func pathsOf(t krm.Type) string {
	for _, p := range places {
		if p.kind == t.Kind && p.group == t.Group() {
			return p.paths
		}
	}
	return ""
}

// Known reports whether a type is one that has pods.
func Known(t krm.Type) bool { return pathsOf(t) != "" }

// In returns the pod specs that an object has.
func In(o *krm.Object) []krm.Field {
	var specs []krm.Field
	for path := range strings.FieldsSeq(pathsOf(o.Type())) {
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
