package render

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
)

func TestPlacementsShareAKeyOnlyIfNothingOfTheSiteCanReachTheOutput(t *testing.T) {
	runner := pipeline.NewRunner([]function.Function{{Info: function.Info{Name: "pure", Stateless: true}}, {Info: function.Info{Name: "sticky"}}})
	shared := func(pipeline, object string, context map[string]string) bool {
		blueprint := krmtest.Files{"Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: a}\n" + pipeline, "a.yaml": object}.List(t).Packages()[0]
		values, err := override.Merge(override.Inputs{})
		assert.NilError(t, err)
		on := func(cluster string, context map[string]string) *place.Placement {
			return &place.Placement{Variant: &porch.Variant{Set: "a", Cluster: cluster, Package: "a", Context: context}, Blueprint: blueprint, Values: values}
		}
		keys := NewKeys(runner)
		one, shareable := keys.Of(on("one", nil))
		other, _ := keys.Of(on("other", context))
		return shareable && one == other
	}
	const service, pure = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n", "pipeline: {mutators: [{exec: specialize pure}]}"
	value := map[string]string{"x": "1"}
	assert.Assert(t, shared("", service, value))
	assert.Assert(t, shared(pure, service, nil))
	assert.Assert(t, !shared(pure, service, value))
	assert.Assert(t, !shared("pipeline: {mutators: [{exec: specialize sticky}]}", service, nil))
	assert.Assert(t, !shared("", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, annotations: {kpt.dev/config-injection: required}}\n", nil))
}
