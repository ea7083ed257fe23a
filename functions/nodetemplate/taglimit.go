package nodetemplate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// limitTags drops the tags of the least useful labels until the cloud would take the rest.
func (j *job) limitTags(c cloud, g *group, tags, labels map[string]string) error {
	if len(tags) <= j.MaxTags {
		return nil
	}
	selected := j.selectedLabels()
	keys := slices.SortedFunc(maps.Keys(labels), func(a, b string) int {
		return cmp.Or(compareBools(selected[a], selected[b]), compareBools(a == g.label, b == g.label),
			compareBools(isCommonLabel(a), isCommonLabel(b)), compareBools(isFeatureLabel(b), isFeatureLabel(a)), strings.Compare(b, a))
	})
	var dropped, needed []string
	for _, key := range keys {
		tag := c.key("label", key)
		if _, has := tags[tag]; !has || len(tags) <= j.MaxTags {
			continue
		}
		delete(tags, tag)
		dropped = append(dropped, key)
		if selected[key] {
			needed = append(needed, key)
		}
	}
	switch {
	case len(tags) > j.MaxTags:
		return j.errorf("group %s needs %d tags for its resources and taints alone, and maxTags is %d; raise it, or keep one node in the group",
			g.name, len(tags), j.MaxTags)
	case len(needed) > 0:
		j.warnf("the %d tags of group %s leave out labels that workloads select on (%s); keep one node in the group",
			j.MaxTags, g.name, diag.List(needed))
	default:
		j.notef("group %s: to stay within %d tags, %s that no workload here selects on got none (%s); list those that others need in tagLabels",
			g.name, j.MaxTags, diag.Count(len(dropped), "label"), diag.Some(slices.Sorted(slices.Values(dropped)), ", "))
	}
	return nil
}

// isCommonLabel reports whether workloads often select on a label.
func isCommonLabel(key string) bool {
	return slices.Contains(modelLabels[:], key) || slices.Contains(acceleratorLabels[:], key) ||
		slices.Contains([]string{"nvidia.com/gpu.present", "nvidia.com/gpu.product", "nvidia.com/gpu.count", "nvidia.com/gpu.memory"}, key)
}

// isFeatureLabel reports whether a label is one of the dozens that Node Feature Discovery writes.
func isFeatureLabel(key string) bool { return strings.HasPrefix(key, "feature.node.kubernetes.io/") }

// selectedLabels returns the keys of the node labels that decide where the dump's and the packages' pods can run.
func (j *job) selectedLabels() map[string]bool {
	if j.selected != nil {
		return j.selected
	}
	j.selected = map[string]bool{}
	for _, key := range j.TagLabels {
		j.selected[key] = true
	}
	for _, o := range slices.Concat(j.pkg.Tree(), j.given) {
		if isOutput(o) {
			continue
		}
		for _, pod := range j.Kinds.Pods(o) {
			addSelected(j.selected, pod.Spec)
		}
	}
	for _, class := range j.runtimeClasses {
		for key := range class.nodeSelector {
			j.selected[key] = true
		}
	}
	return j.selected
}

func addSelected(keys map[string]bool, spec krm.Field) {
	for key := range spec.Get("nodeSelector").Entries() {
		keys[key] = true
	}
	const required = "requiredDuringSchedulingIgnoredDuringExecution"
	for _, term := range spec.Get("affinity", "nodeAffinity", required, "nodeSelectorTerms").Items() {
		for _, expression := range term.Get("matchExpressions").Items() {
			keys[expression.Get("key").Text()] = true
		}
	}
	for _, term := range slices.Concat(spec.Get("topologySpreadConstraints").Items(),
		spec.Get("affinity", "podAffinity", required).Items(), spec.Get("affinity", "podAntiAffinity", required).Items()) {
		keys[term.Get("topologyKey").Text()] = true
	}
}
