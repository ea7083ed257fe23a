package override

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/pipeline/helm"
)

// ChartValue is one of a chart's values, and the layer that it has come from.
type ChartValue struct {
	Path  []string
	Value any
	Layer *ChartLayer
}

// MergeChartValues lays the layers over each other as Helm does with files, and replaces the references in what is left.
func (vs *Values) MergeChartValues(layers []*ChartLayer) (helm.Values, error) {
	return (&merger{values: vs}).mergeLayers(layers)
}

// TraceChartValues returns each single value or list of MergeChartValues, sorted by path.
func (vs *Values) TraceChartValues(layers []*ChartLayer) ([]ChartValue, error) {
	m := &merger{values: vs, traces: true}
	_, err := m.mergeLayers(layers)
	return m.traced, err
}

type merger struct {
	values *Values
	traces bool
	traced []ChartValue
	errs   []error
}

// layered is what one layer has at some path.
type layered struct {
	node  any
	layer *ChartLayer
}

func (m *merger) mergeLayers(layers []*ChartLayer) (helm.Values, error) {
	if len(layers) == 0 {
		return nil, nil
	}
	nodes := make([]layered, len(layers))
	for i, l := range layers {
		nodes[i] = layered{l.tree, l}
	}
	merged, _ := m.merge(nodes, nil).(helm.Values)
	return merged, errors.Join(m.errs...)
}

// merge goes from the last layer to the first, so that a reference which a later layer replaces is never evaluated.
func (m *merger) merge(nodes []layered, at []string) any {
	last := nodes[len(nodes)-1]
	if len(nodes) == 1 && isClosed(last.node) && !m.traces {
		return last.node
	}
	below := map[string][]layered{}
	for i, n := range slices.Backward(nodes) {
		value := m.top(n, at)
		entries, isMap := value.(map[string]any)
		if !isMap && i == len(nodes)-1 {
			m.checkTies(nodes, value, at)
			m.trace(at, value, n.layer)
			return value
		}
		if !isMap {
			break
		}
		for key, child := range entries {
			below[key] = slices.Insert(below[key], 0, layered{child, n.layer})
		}
	}
	merged := make(helm.Values, len(below))
	for _, key := range slices.Sorted(maps.Keys(below)) {
		merged[key] = m.merge(below[key], append(slices.Clip(at), key))
	}
	if len(below) == 0 && at != nil {
		m.trace(at, merged, last.layer)
	}
	return merged
}

func (m *merger) trace(at []string, value any, layer *ChartLayer) {
	if m.traces {
		m.traced = append(m.traced, ChartValue{at, value, layer})
	}
}

// top replaces the references of a node, except for those in the values of a map.
func (m *merger) top(n layered, at []string) any {
	switch node := n.node.(type) {
	case *reference.Text:
		result, err := node.Evaluate(m.values)
		m.errs = append(m.errs, n.layer.errorAt(at, err))
		return asChartValue(result)
	case openList:
		inner := merger{values: m.values}
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = inner.merge([]layered{{item, n.layer}}, append(slices.Clip(at), fmt.Sprint(i)))
		}
		m.errs = append(m.errs, inner.errs...)
		return items
	case openMap:
		entries := make(map[string]any, len(node))
		for _, key := range slices.Sorted(maps.Keys(node)) {
			name, err := m.values.inKey(key)
			m.errs = append(m.errs, n.layer.errorAt(append(slices.Clip(at), key), err))
			entries[name] = node[key]
		}
		return entries
	}
	return n.node
}

// checkTies refuses a value that another Override of the same rank and priority gives otherwise.
func (m *merger) checkTies(nodes []layered, value any, at []string) {
	winner := nodes[len(nodes)-1].layer.From
	seen := map[*Override]bool{winner: true}
	for _, n := range slices.Backward(nodes) {
		rival := n.layer.From
		if !seen[rival] && rival.Ties(winner) && !reflect.DeepEqual(m.top(n, at), value) {
			m.errs = append(m.errs, winner.From.Errorf("spec", "and %s give the chart value %s different content on the same package; "+
				"give one a higher priority, or select different clusters", rival.From, strings.Join(at, ".")))
		}
		seen[rival] = true
	}
}

// asChartValue gives a result the types of a values file, in which each number is a float. From a million on, a template
// would print that as 1e+06, so a large integer stays one.
func asChartValue(result any) any {
	const printedInFull = 1_000_000
	switch result := result.(type) {
	case int64:
		if max(result, -result) < printedInFull {
			return float64(result)
		}
	case map[string]any:
		entries := make(map[string]any, len(result))
		for key, value := range result {
			entries[key] = asChartValue(value)
		}
		return entries
	case []any:
		items := make([]any, len(result))
		for i, item := range result {
			items[i] = asChartValue(item)
		}
		return items
	}
	return result
}
