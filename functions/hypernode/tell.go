package hypernode

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// What the schedulers read on a pod.
const (
	podGroupKey    = "scheduling.k8s.io/group-name"
	requiredKey    = "kueue.x-k8s.io/podset-required-topology"
	preferredKey   = "kueue.x-k8s.io/podset-preferred-topology"
	podSetGroupKey = "kueue.x-k8s.io/podset-group-name"
)

// podGroupForKey marks a generated PodGroup with its workload.
const podGroupForKey = "specialize.krm/placement-for"

func podGroupType() krm.Type {
	return krm.Type{APIVersion: "scheduling.volcano.sh/v1beta1", Kind: "PodGroup"}
}

func volcanoJobType() krm.Type { return krm.Type{APIVersion: "batch.volcano.sh/v1alpha1", Kind: "Job"} }

func runtimeType() krm.Type {
	return krm.Type{APIVersion: "trainer.kubeflow.org/v1alpha1", Kind: "TrainingRuntime"}
}

func isOurPodGroup(o *krm.Object) bool {
	return o.Is(podGroupType()) && o.Annotation(podGroupForKey) != ""
}

// topologyPath returns where below its spec a kind has Volcano's networkTopology, or "" if it has none.
func topologyPath(o *krm.Object) string {
	switch {
	case o.Is(volcanoJobType()) || o.Is(podGroupType()):
		return "networkTopology"
	case o.Is(runtimeType()):
		return "podGroupPolicy.volcano.networkTopology"
	}
	return ""
}

// tellVolcano gives a workload its networkTopology. A kind that has no such field gets a PodGroup that has.
func (s *site) tellVolcano(w *workloadObject, wanted wish, t tier) (*krm.Object, error) {
	mode := "soft"
	if wanted.hard {
		mode = "hard"
	}
	topology := krm.Map().With("mode", krm.Str(mode)).With("highestTierAllowed", krm.Int(t.number))
	if w.Is(runtimeType()) {
		if other := w.Get("spec", "podGroupPolicy", "coscheduling"); other.Exists() {
			return nil, other.Errorf("is for another scheduler than the site's, which is Volcano; remove it")
		}
		for _, p := range w.pods {
			p.edits["schedulerName"] = krm.Str(volcano)
		}
	}
	if path := topologyPath(w.Object); path != "" {
		w.edits[path] = topology
		return nil, nil
	}

	kind := w.Type().Kind
	name := w.Name() + "-" + strings.ToLower(kind)
	size := 0
	for _, p := range w.members() {
		p.edits["schedulerName"], p.edits[podGroupKey] = krm.Str(volcano), krm.Str(name)
		size += p.Count()
	}
	if size == 0 || startsInTurn(w.Object) {
		size = 1
	}
	podGroup := krm.New(podGroupType(), name).SetNamespace(w.Namespace()).SetAnnotation(podGroupForKey, kind+"/"+w.Name())
	spec := krm.Map().With("minMember", krm.Int(size))
	switch label := w.kind.GroupLabel; {
	case label == "" || w.kind.NameLabel == "" || w.Get("spec", "replicas").Int() <= 1 && s.Volcano.old:
		spec.With("networkTopology", topology)
	case s.Volcano.old:
		return nil, wanted.Errorf("needs Volcano v1.14 to place each of several groups; upgrade and raise volcanoVersion, or run one replica")
	default:
		selector := krm.Map().With("matchLabels", krm.Map().With(w.kind.NameLabel, krm.Str(w.Name())))
		spec.With("subGroupPolicy", krm.Seq(krm.Map().With("name", krm.Str("group")).With("subGroupSize", krm.Int(size)).
			With("labelSelector", selector).With("matchLabelKeys", krm.Seq(krm.Str(label))).With("networkTopology", topology)))
	}
	podGroup.Get("spec").Set(spec)
	return podGroup, nil
}

// startsInTurn reports whether a controller makes some pods only once others run. A gang of them all would never start.
func startsInTurn(o *krm.Object) bool {
	spec := o.Get("spec")
	switch o.Type().Kind {
	case "StatefulSet":
		return spec.Get("podManagementPolicy").Text() != "Parallel"
	case "JobSet":
		waits := func(job krm.Field) bool { return job.Get("dependsOn").Len() > 0 }
		return spec.Get("startupPolicy", "startupPolicyOrder").Text() == "InOrder" || slices.ContainsFunc(spec.Get("replicatedJobs").Items(), waits)
	case "LeaderWorkerSet":
		return spec.Get("startupPolicy").Text() == "LeaderReady"
	}
	return false
}

// tellKueue annotates the pods with a Topology's level, and returns the sets of pods that Kueue keeps together.
func (s *site) tellKueue(w *workloadObject, wanted wish, level string) (together [][]pod) {
	key := preferredKey
	if wanted.hard {
		key = requiredKey
	}
	members := w.members()
	for _, p := range members {
		p.edits[key] = krm.Str(level)
		together = append(together, []pod{p})
	}
	// Kueue finds a domain for each template by itself. From v0.13 it can pair a leader with its workers.
	isPair := len(members) == 2 && (members[0].Count() == 1 || members[1].Count() == 1)
	switch {
	case isPair && !s.KueueVersion.before(13):
		for _, p := range members {
			p.edits[podSetGroupKey] = krm.Str("gpus")
		}
		return [][]pod{members}
	case len(members) > 1 && wanted.hard:
		s.call.Warn(wanted.Errorf("holds for each of the %d pod templates by itself, and Kueue may give them different domains; "+
			"use one template, or from Kueue v0.13 one leader and its workers", len(members)))
	}
	return together
}
