// Package health decides from conditions whether a network function is up, and rolls many of them up into four
// conditions. It works on plain values.
package health

import (
	"cmp"
	"slices"
	"strings"
)

// State is the one word for how a function is doing.
type State string

// The states. Only a cluster's dump can give the first three; the others say that the dump does not show what is expected.
const (
	Ready       State = "ready"
	Progressing State = "progressing"
	Stalled     State = "stalled"
	Outdated    State = "outdated"
	Missing     State = "missing"
	Unknown     State = "unknown"
)

// Verdict is how one function is doing.
type Verdict struct {
	State State
	// Reason is empty for a function that is ready.
	Reason string
	// These are the conditions that count in a roll-up, beside the states Ready and Stalled.
	Available, Peering, Reconciling bool
}

// Condition is an entry of status.conditions.
type Condition struct{ Type, Status, Reason, Message, Time string }

func (c Condition) isTrue() bool  { return strings.EqualFold(c.Status, "True") }
func (c Condition) isFalse() bool { return strings.EqualFold(c.Status, "False") }

// String gives the condition as a reason quotes it.
func (c Condition) String() string {
	text := c.Type + "=" + c.Status
	if c.Reason != "" && c.Reason != c.Type {
		text += " (" + c.Reason + ")"
	}
	if message := strings.Join(strings.Fields(c.Message), " "); message != "" {
		text += ": " + message
	}
	return text
}

// last returns the last condition of a type, or one that is neither True nor False.
func last(conditions []Condition, conditionType string) Condition {
	for _, c := range slices.Backward(conditions) {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// Strict judges by Nephio's five condition types, as its status aggregator would.
func Strict(conditions []Condition) Verdict {
	ready, stalled, available := last(conditions, "Ready"), last(conditions, "Stalled"), last(conditions, "Available")
	peering, reconciling := last(conditions, "Peering"), last(conditions, "Reconciling")
	contradictions := []struct {
		holds bool
		a, b  Condition
	}{
		{ready.isTrue() && stalled.isTrue(), ready, stalled},
		{ready.isTrue() && available.isFalse(), ready, available},
		{peering.isTrue() && available.isFalse(), peering, available},
		{peering.isTrue() && reconciling.isFalse(), peering, reconciling},
		{ready.isTrue() && peering.isTrue(), ready, peering},
		{ready.isTrue() && reconciling.isTrue(), ready, reconciling},
	}
	for _, c := range contradictions {
		if c.holds {
			return Verdict{State: Stalled, Reason: "it reports both " + c.a.Type + "=True and " + c.b.String()}
		}
	}
	switch {
	case available.isFalse() && reconciling.isFalse() && !stalled.isTrue():
		return Verdict{State: Stalled, Reason: "it is not reconciling, and reports " + available.String()}
	case available.isFalse() && reconciling.isFalse():
		return Verdict{State: Stalled, Reason: "it reports " + stalled.String()}
	case stalled.isTrue():
		return Verdict{Stalled, "it reports " + stalled.String(), available.isTrue(), peering.isTrue(), reconciling.isTrue()}
	case ready.isTrue():
		return Verdict{State: Ready, Available: true}
	case peering.isTrue():
		return Verdict{Progressing, "it reports " + peering.String(), true, true, true}
	case reconciling.isTrue():
		return Verdict{State: Progressing, Reason: "it reports " + reconciling.String(), Available: available.isTrue(), Reconciling: true}
	case available.isTrue():
		return Verdict{State: Progressing, Reason: "it is Available, and does not report Ready", Available: true}
	case len(conditions) == 0:
		return Verdict{State: Unknown, Reason: "it has no conditions; check that its operator runs on the cluster"}
	}
	return Verdict{State: Unknown, Reason: "none of Nephio's conditions is True; its last is " + conditions[len(conditions)-1].String()}
}

// Worst returns the verdict on a function from those on its parts, of which there must be one.
func Worst(parts []Verdict) Verdict {
	order := []State{Stalled, Outdated, Missing, Unknown, Progressing, Ready}
	worst := slices.MinFunc(parts, func(a, b Verdict) int { return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State)) })
	worst.Available = !slices.ContainsFunc(parts, func(v Verdict) bool { return !v.Available })
	return worst
}
