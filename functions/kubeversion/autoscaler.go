package kubeversion

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// goal is one way to say what a metric should be: by a key of its own in v2beta1, and as a target of some type since.
type goal struct{ old, targetType, key string }

// metricSource is one type of metric. Of several goals, the first wins.
type metricSource struct {
	key      string
	selector string // what v2beta1 calls the metric's selector; empty for a resource, which has none
	goals    []goal
}

func metricSources() []metricSource {
	utilization := goal{"targetAverageUtilization", "Utilization", "averageUtilization"}
	average := goal{"targetAverageValue", "AverageValue", "averageValue"}
	value := goal{"targetValue", "Value", "value"}
	return []metricSource{
		{"resource", "", []goal{utilization, average}},
		{"containerResource", "", []goal{utilization, average}},
		{"pods", "selector", []goal{average}},
		{"object", "selector", []goal{{"averageValue", "AverageValue", "averageValue"}, value}},
		{"external", "metricSelector", []goal{value, average}},
	}
}

const oldestAutoscaler = "autoscaling/v2beta1"

// isOldMetricKey reports whether a key is one that a metric had in v2beta1, which k8s.io/api no longer describes.
func isOldMetricKey(key string) bool {
	for _, source := range metricSources() {
		if key == "metricName" || key == source.selector || slices.ContainsFunc(source.goals, func(g goal) bool { return key == g.old }) {
			return true
		}
	}
	return false
}

func convertAutoscaler(f *fitting, from, to api) {
	if from.version != oldestAutoscaler && to.version != oldestAutoscaler {
		return
	}
	if behavior := f.object.Get("metadata", "annotations", "autoscaling.alpha.kubernetes.io/behavior"); behavior.Exists() {
		f.fail(behavior, "is ignored by %s; write the object for that version, with spec.behavior", to.version)
	}
	f.object.Get("status").Delete("currentMetrics") // the controller's, and of another form
	for _, metric := range f.object.Get("spec", "metrics").Items() {
		for _, source := range metricSources() {
			switch at := metric.Get(source.key); {
			case !at.Exists():
			case from.version == oldestAutoscaler:
				f.raiseMetric(at, source)
			default:
				f.lowerMetric(at, source)
			}
		}
	}
}

func (f *fitting) raiseMetric(at krm.Field, source metricSource) {
	i := slices.IndexFunc(source.goals, func(g goal) bool { return at.Get(g.old).Exists() })
	if i < 0 {
		f.fail(at, "has no %s, so it is not valid autoscaling/v2beta1; add it, or correct the apiVersion if the object is written for autoscaling/v2", source.goals[0].old)
		return
	}
	winner := source.goals[i]
	for _, g := range source.goals {
		if g != winner {
			at.Delete(g.old)
		}
	}
	if source.key == "object" {
		at.Rename("target", "describedObject")
	}
	at.SetAfter(winner.old, "type", krm.Str(winner.targetType))
	at.Nest("target", winner.old, "type")
	target := at.Get("target")
	target.CopyEntry(winner.old, target, winner.key) // behind the type
	if winner.old != winner.key {
		target.Delete(winner.old)
	}
	if source.selector != "" {
		at.Nest("metric", "metricName", source.selector)
		at.Get("metric").Rename("metricName", "name")
		at.Get("metric").Rename(source.selector, "selector")
	}
}

func (f *fitting) lowerMetric(at krm.Field, source metricSource) {
	target := at.Get("target")
	i := slices.IndexFunc(source.goals, func(g goal) bool { return target.Get("type").Text() == g.targetType && target.Get(g.key).Exists() })
	if i < 0 {
		f.fail(target, "has no value of a type that this kind of metric takes; give it type %s and %s", source.goals[0].targetType, source.goals[0].key)
		return
	}
	winner := source.goals[i]
	target.Set(krm.Map().With(winner.key, target.Get(winner.key).Copy()))
	target.Rename(winner.key, winner.old)
	at.Unnest("target")
	at.Rename("describedObject", "target")
	if source.selector != "" {
		at.Get("metric").Rename("name", "metricName")
		at.Get("metric").Rename("selector", source.selector)
		at.Unnest("metric")
	}
}
