package nodetemplate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/lib/krm"
)

// taintClass is what a taint's key says of the next node.
type taintClass int

const (
	lasting       taintClass = iota // the next node has it too
	passing                         // it is dropped
	disqualifying                   // it is dropped, and its node is a bad example
)

// knownTaints is Cluster Autoscaler's list, and then what other controllers put on a node that comes or goes.
// A key that ends in a slash is a prefix.
var knownTaints = [...]struct {
	key   string
	class taintClass
}{
	{"ToBeDeletedByClusterAutoscaler", disqualifying},
	{"DeletionCandidateOfClusterAutoscaler", passing},
	{corev1.TaintNodeNotReady, disqualifying},
	{corev1.TaintNodeDiskPressure, disqualifying},
	{corev1.TaintNodeNetworkUnavailable, disqualifying},
	{corev1.TaintNodeUnreachable, passing},
	{corev1.TaintNodeUnschedulable, passing},
	{corev1.TaintNodeMemoryPressure, passing},
	{corev1.TaintNodePIDPressure, passing},
	{"node.cloudprovider.kubernetes.io/uninitialized", passing},
	{"node.cloudprovider.kubernetes.io/shutdown", passing},
	{"cloud.google.com/impending-node-termination", passing},
	{"NodeWithImpairedVolumes", passing},
	{"startup-taint.cluster-autoscaler.kubernetes.io/", disqualifying},
	{"ignore-taint.cluster-autoscaler.kubernetes.io/", disqualifying},
	{"status-taint.cluster-autoscaler.kubernetes.io/", passing},

	{"karpenter.sh/disrupted", disqualifying},
	{"karpenter.sh/disruption", disqualifying}, // before v1
	{"karpenter.sh/unregistered", disqualifying},
	{"aws-node-termination-handler/", disqualifying},
	{"node.cluster.x-k8s.io/uninitialized", disqualifying},
	{"node.cluster.x-k8s.io/outdated-revision", disqualifying},
}

func (s settings) classify(key string) taintClass {
	if slices.Contains(s.StartupTaints, key) ||
		slices.ContainsFunc(s.StartupTaintPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
		return disqualifying
	}
	for _, known := range knownTaints {
		if key == known.key || strings.HasSuffix(known.key, "/") && strings.HasPrefix(key, known.key) {
			return known.class
		}
	}
	if slices.Contains(s.StatusTaints, key) {
		return passing
	}
	return lasting
}

func (s settings) lastingTaints(taints []corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool { return s.classify(t.Key) != lasting })
}

// strength orders the effects, and is 0 for what is none of them.
func strength(effect corev1.TaintEffect) int {
	return 1 + slices.Index([]corev1.TaintEffect{corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute}, effect)
}

func readTaint(f krm.Field) corev1.Taint {
	taint := corev1.Taint{Key: f.Get("key").Text(), Value: f.Get("value").Text(), Effect: corev1.TaintEffect(f.Get("effect").Text())}
	if f.IsMap() && taint.Key == "" {
		f.Get("key").Failf("is empty; give the taint a key")
	}
	if f.IsMap() && strength(taint.Effect) == 0 {
		f.Get("effect").Failf("is %q; use NoSchedule, PreferNoSchedule or NoExecute", taint.Effect)
	}
	return taint
}
