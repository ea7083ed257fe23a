package kubeversion

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

// retiredGate is a row of retiredGates or, with a successor, of replacedGates.
type retiredGate struct {
	locked, gone release
	outcome      outcome
	successor    string
}

var retiredByName = sync.OnceValue(func() map[string]retiredGate {
	gates := map[string]retiredGate{}
	for _, row := range retiredGates {
		for name := range strings.FieldsSeq(row.names) {
			gates[name] = retiredGate{locked: row.locked, gone: row.gone, outcome: row.outcome}
		}
	}
	for _, row := range replacedGates {
		gates[row.name] = retiredGate{locked: row.gone, gone: row.gone, successor: row.successor}
	}
	return gates
})

// retired returns a gate if the target leaves no choice about it.
func (f *fitting) retired(name string) (retiredGate, bool) {
	gate, ok := retiredByName()[name]
	return gate, ok && f.target >= gate.locked
}

// fitGateFlags edits --feature-gates for Kubernetes' own components. Other programs have gates of their own.
func (f *fitting) fitGateFlags(line commandLine) {
	if !line.mentions("-feature-gates") {
		return
	}
	component := line.isComponent()
	for _, fl := range slices.Backward(line.flags("feature-gates", false)) {
		pairs := strings.Split(fl.text(), ",")
		kept := slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool {
			name, value, _ := strings.Cut(pair, "=")
			name = strings.TrimPrefix(strings.TrimSpace(name), "kube:")
			if gate, ok := f.retired(name); ok && !component && f.target >= gate.gone {
				f.results.Add(krm.Info, fl.value.item.Errorf("sets the feature gate %s, which Kubernetes removed in %s; it is left, "+
					"since this program's gates are its own", name, gate.gone))
			}
			return component && f.dropsGate(fl.value.item, name, strings.TrimSpace(value))
		})
		if value := strings.Trim(strings.Join(kept, ","), ", "); len(kept) < len(pairs) && value == "" {
			fl.remove()
		} else if len(kept) < len(pairs) {
			fl.set(value)
		}
	}
}

// dropsGate reports whether a gate should be taken out: it is gone, and asks for what the target does anyway.
func (f *fitting) dropsGate(at location, name, value string) bool {
	gate, ok := f.retired(name)
	if !ok {
		return false
	}
	last := gate
	if gate.successor != "" {
		last, ok = f.retired(gate.successor)
		if !ok {
			f.fail(at, "sets the feature gate %s, which Kubernetes has not known since %s, and the component would exit; "+
				"set %s, which took its place, or remove it", name, gate.gone, gate.successor)
			return false
		}
	}
	if on, err := strconv.ParseBool(value); last.outcome != moot && (err != nil || on != (last.outcome == alwaysOn)) {
		f.fail(at, "sets the feature gate %s to %q, but it is always %t in Kubernetes %s, and the component would exit; "+
			"remove the gate once the package can live with that", name, value, last.outcome == alwaysOn, f.target)
		return false
	}
	if f.target >= gate.gone {
		f.mend(krm.Info, at, "removed, which changes nothing", "sets the feature gate %s, which Kubernetes has not known since %s", name, gate.gone)
	}
	return f.target >= gate.gone
}
