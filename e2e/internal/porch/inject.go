package porch

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
)

// point is what became of an injection point.
type point struct {
	condition          string
	required, injected bool
}

// inject fills o, if it is an injection point, by the first injector that names an object of its type in the variant's
// namespace. Only one field is copied: labels, annotations and status stay behind.
func inject(t *testing.T, o *fn.KubeObject, variant objects.Object, cluster []objects.Object) []point {
	mode := o.GetAnnotation("kpt.dev/config-injection")
	if mode == "" {
		return nil
	}
	p := point{condition: "config.injection." + o.GetKind() + "." + o.GetName(), required: mode == "required"}
	group, version := fn.ParseGroupVersion(o.GetAPIVersion())
	field := "spec"
	if group == "" && o.GetKind() == "ConfigMap" {
		field = "data"
	}
	for _, injector := range variant.List("spec", "injectors") {
		fits := func(key, value string) bool { return injector[key] == nil || injector[key] == value }
		i := slices.IndexFunc(cluster, func(c objects.Object) bool {
			return c.Text("apiVersion") == o.GetAPIVersion() && c.Kind() == o.GetKind() && c.Name() == injector["name"] && namespace(c) == namespace(variant)
		})
		if i >= 0 && fits("group", group) && fits("version", version) && fits("kind", o.GetKind()) {
			assert.NilError(t, o.SetNestedField(cluster[i][field], field))
			assert.NilError(t, o.SetAnnotation("kpt.dev/injected-resource", cluster[i].Name()))
			p.injected = true
			break
		}
	}
	return []point{p}
}

func namespace(o objects.Object) string { return cmp.Or(o.Text("metadata", "namespace"), "default") }

// record gives the Kptfile a condition for each point and a gate for each required one, and sorts both lists.
func record(t *testing.T, kptfile *fn.KubeObject, points []point) {
	gates, conditions := map[string]objects.Object{}, map[string]objects.Object{}
	for _, gate := range listIn(t, kptfile, "info", "readinessGates") {
		gates[gate.Text("conditionType")] = gate
	}
	for _, condition := range listIn(t, kptfile, "status", "conditions") {
		conditions[condition.Text("type")] = condition
	}
	for _, p := range points {
		if p.required {
			gates[p.condition] = objects.Object{"conditionType": p.condition}
		}
		conditions[p.condition] = objects.Object{"type": p.condition, "status": "False", "reason": "NoResourceSelected"}
		if p.injected {
			conditions[p.condition] = objects.Object{"type": p.condition, "status": "True", "reason": "ConfigInjected"}
		}
	}
	assert.NilError(t, kptfile.SetNestedField(sorted(gates), "info", "readinessGates"))
	assert.NilError(t, kptfile.SetNestedField(sorted(conditions), "status", "conditions"))
}

func sorted(byName map[string]objects.Object) (list []objects.Object) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list = append(list, byName[name])
	}
	return list
}
