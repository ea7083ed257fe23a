package mnnvl

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// rackLabel is the node label that names an NVLink partition.
const rackLabel = "nvidia.com/gpu.clique"

// keepInRack adds or removes the pod affinity that keeps a workload's GPU pods together, and reports whether they
// have ours. A rule of the author's on the same label stands in for it.
func (w *workloadObject) keepInRack(wanted bool) bool {
	if w.object.Is(podCliqueSetType()) {
		return false // Grove has topologyConstraint for this
	}
	path := []string{"affinity", "podAffinity", "requiredDuringSchedulingIgnoredDuringExecution"}
	isOurs := func(p pod) func(krm.Field) bool {
		return func(term krm.Field) bool {
			return p.domain != nil && p.domain.Annotation(rackedKey) == "true" && term.Equal(w.rackTerm(ownerName(p.domain)))
		}
	}
	for _, p := range w.pods {
		wanted = wanted && !slices.ContainsFunc(p.spec.Get(path...).Items(), func(term krm.Field) bool {
			return term.Get("topologyKey").Text() == rackLabel && !isOurs(p)(term)
		})
	}
	for _, p := range w.pods {
		if wanted && p.hasGPUs() {
			ensure(p.spec.Get(path...), isOurs(p), w.rackTerm(w.object.Name()))
		} else if p.domain != nil {
			prune(p.spec, isOurs(p), path...)
		}
	}
	return wanted
}

func (w *workloadObject) rackTerm(name string) krm.Value {
	term := krm.Map()
	if byLabel := w.kind.Selector(name); !byLabel.IsZero() {
		term.With("labelSelector", byLabel)
	} else if selector := w.object.Get("spec", "selector"); selector.Exists() {
		term.With("labelSelector", selector.Copy())
	} else {
		selector.Failf("is missing, so sameRack cannot tell which pods belong together; add it")
	}
	if w.kind.GroupLabel != "" {
		term.With("matchLabelKeys", krm.Seq(krm.Str(w.kind.GroupLabel)))
	}
	return term.With("topologyKey", krm.Str(rackLabel))
}
