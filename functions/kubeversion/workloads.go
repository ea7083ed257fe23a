package kubeversion

import (
	"math"

	"github.com/specialize/specialize/lib/krm"
)

// convertWorkload only ever goes up, to apps/v1, whose defaults apps/v1beta2 already had.
func convertWorkload(f *fitting, from, _ api) {
	if from.version == "apps/v1beta2" {
		return
	}
	metadata, spec := f.object.Get("metadata"), f.object.Get("spec")
	labels := spec.Get("template", "metadata", "labels")
	labelled := len(labels.StringMap()) > 0
	switch {
	case spec.Get("selector").Exists():
	case !labelled:
		f.fail(spec.Get("selector"), "is required by apps/v1, and the pod template has no labels to make it from; add them")
	default:
		spec.SetAfter("replicas", "selector", krm.Map().With("matchLabels", labels.Copy()))
	}
	if metadata.Get("labels").Len() == 0 && labelled {
		metadata.Get("labels").Set(labels.Copy())
	}
	if rollback := spec.Get("rollbackTo"); rollback.Exists() {
		f.mend(krm.Warning, rollback, "removed, so roll back with `kubectl rollout undo`", "does not exist in apps/v1")
	}
	spec.Delete("rollbackTo")
	spec.Delete("templateGeneration")

	switch kind := f.id.Kind; {
	case kind == "DaemonSet" || kind == "StatefulSet":
		setDefault(spec.Get("updateStrategy", "type"), krm.Str("OnDelete"))
	case kind == "Deployment" && from.group() == "apps":
		setDefault(spec.Get("revisionHistoryLimit"), krm.Int(2))
	case kind == "Deployment":
		if spec.Get("strategy", "type").Text() != "Recreate" {
			setDefault(spec.Get("strategy", "rollingUpdate", "maxSurge"), krm.Int(1))
			setDefault(spec.Get("strategy", "rollingUpdate", "maxUnavailable"), krm.Int(1))
		}
		// The controller reads this number as "no limit".
		setDefault(spec.Get("revisionHistoryLimit"), krm.Int(math.MaxInt32))
		setDefault(spec.Get("progressDeadlineSeconds"), krm.Int(math.MaxInt32))
	}
}
