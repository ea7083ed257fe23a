package health

import (
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// Rollup is the status of many functions together.
type Rollup struct {
	Targeted, Ready, Available, Stalled int
	// Conditions is Stalled, Ready, Peering and Reconciling.
	Conditions []Condition
}

// RollUp counts verdicts, given by the ids of their functions.
func RollUp(verdicts map[string]Verdict) Rollup {
	having := func(test func(Verdict) bool) []string {
		var ids []string
		for id, v := range verdicts {
			if test(v) {
				ids = append(ids, id)
			}
		}
		slices.Sort(ids)
		return ids
	}
	stalled := having(func(v Verdict) bool { return v.State == Stalled })
	unready := having(func(v Verdict) bool { return v.State != Ready })
	peering := having(func(v Verdict) bool { return v.Peering })
	reconciling := having(func(v Verdict) bool { return v.Reconciling })
	r := Rollup{
		Targeted: len(verdicts), Ready: len(verdicts) - len(unready), Stalled: len(stalled),
		Available: len(having(func(v Verdict) bool { return v.Available })),
	}
	allReady := r.Targeted > 0 && r.Ready == r.Targeted
	share := func(count int, what string) string {
		switch count {
		case 0:
			return "NoNFs" + what
		case r.Targeted:
			return "AllNFs" + what
		}
		return "SomeNFs" + what
	}
	underway := func(doing, done string, ids []string) Condition {
		reason := "SomeNFs" + doing
		switch {
		case allReady:
			reason = "AllNFs" + done
		case len(ids) == 0:
			reason = "NoNFs" + doing
		case len(ids) == len(unready):
			reason = "AllUn" + done + "NFs" + doing
		}
		return condition(doing, len(ids) > 0, reason, some("", ids))
	}
	r.Conditions = []Condition{
		condition("Stalled", r.Stalled > 0, share(r.Stalled, "Stalled"), some("", stalled)),
		condition("Ready", allReady, share(r.Ready, "Ready"), some("waiting for ", unready)),
		underway("Peering", "Peered", peering),
		underway("Reconciling", "Reconciled", reconciling),
	}
	return r
}

// True returns the types of the conditions that hold.
func (r Rollup) True() []string {
	var types []string
	for _, c := range r.Conditions {
		if c.isTrue() {
			types = append(types, c.Type)
		}
	}
	return types
}

func condition(conditionType string, holds bool, reason, message string) Condition {
	c := Condition{Type: conditionType, Status: "False", Reason: reason, Message: message}
	if holds {
		c.Status = "True"
	}
	return c
}

// some names the first few ids.
func some(lead string, ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return lead + diag.Some(ids, ", ")
}
