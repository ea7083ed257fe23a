package kubeversion

import (
	"github.com/specialize/specialize/lib/krm"
)

// enoughDrops is how often one object's loss of the same tuning field is told; a schema can have it hundreds of times.
const enoughDrops = 5

// fitFields deals with the fields that the target would drop or refuse.
func (f *fitting) fitFields() {
	var hits []hit
	take := func(h hit) bool {
		if f.has(h.row.support()) || h.row.when != nil && !h.row.when(h) || f.target >= h.row.known && h.asksNothing() {
			return false
		}
		hits = append(hits, h)
		return true
	}
	if tree := fieldTrees().below[f.id.Kind]; tree != nil && isBuiltIn(f.id.Group()) {
		tree.walk(hit{value: f.object.Root()}, take)
	}
	for _, pod := range f.Kinds.Pods(f.object) {
		fieldTrees().below[podBranch].walk(hit{value: pod.Spec}, take)
	}
	dropped := map[*newField]int{}
	for _, h := range hits {
		switch {
		case h.asksNothing():
			f.mend(krm.Info, h.value, "removed", "does not exist in Kubernetes %s, which does the same without it", f.target)
			h.remove()
		case h.row.instead != nil:
			h.row.instead(f, h)
		case h.row.loss != "":
			f.fail(h.value, "is not supported by Kubernetes %s: %s; do without it%s", f.target, h.row.loss, f.otherWays(h.row.support()))
		default:
			dropped[h.row]++
			if dropped[h.row] <= enoughDrops {
				f.drop(h)
				continue
			}
			if dropped[h.row] == enoughDrops+1 {
				f.mend(krm.Warning, h.value, "removed, here and wherever else the object has it", "would be dropped by Kubernetes %s", f.target)
			}
			h.remove()
		}
	}
}

// asksNothing reports whether a server without the field behaves as the field asks.
func (h hit) asksNothing() bool {
	return !h.value.Exists() || h.value.IsList() && h.value.Len() == 0 && h.key != "default" ||
		h.row.same != "" && string(h.value.JSON()) == h.row.same
}

func (f *fitting) drop(h hit) {
	f.mend(krm.Warning, h.value, "removed", "would be dropped by Kubernetes %s", f.target)
	h.remove()
}
