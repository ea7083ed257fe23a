package kubeversion

import "github.com/specialize/specialize/lib/krm"

// convertBudget keeps the meaning of an empty selector, which is no pods in v1beta1 and all pods in v1. Like the API
// server, it uses a label that no pod has.
func convertBudget(f *fitting, from, _ api) {
	byLabel := func(operator string) krm.Value {
		return krm.Map().With("matchExpressions", krm.Seq(krm.Map().
			With("key", krm.Str("pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match")).With("operator", krm.Str(operator))))
	}
	emptyBefore, emptyAfter := "Exists", "DoesNotExist"
	if from.isStable() {
		emptyBefore, emptyAfter = emptyAfter, emptyBefore
	}
	switch selector := f.object.Get("spec", "selector"); {
	case selector.Exists() && selector.Get("matchLabels").Len() == 0 && selector.Get("matchExpressions").Len() == 0:
		selector.Only("matchLabels", "matchExpressions")
		selector.Set(byLabel(emptyBefore))
	case selector.Equal(byLabel(emptyAfter)):
		selector.Set(krm.Map())
	}
}
