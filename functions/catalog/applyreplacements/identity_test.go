package applyreplacements_test

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions/catalog/applyreplacements"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func replacing(t *testing.T, fieldPath, value string) (string, krm.Results) {
	t.Helper()
	return krmtest.Filter(t, applyreplacements.Function(), fmt.Sprintf(`apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf}, spec: {replicas: 1}}
functionConfig:
  apiVersion: fn.kpt.dev/v1alpha1
  kind: ApplyReplacements
  replacements:
  - sourceValue: %s
    targets:
    - {select: {kind: Deployment}, fieldPaths: [%q], options: {create: true}}
`, value, fieldPath))
}

func TestRefusesToMakeAnObjectUnreadable(t *testing.T) {
	for _, c := range []struct{ fieldPath, value, want string }{
		{"metadata.name", "[a]", "metadata.name must be a single value"},
		{"metadata.namespace", "{a: b}", "metadata.namespace must be a single value"},
		{"metadata.labels", "edge", "metadata.labels must be a map"},
		{"metadata.labels.tier", "[a]", "metadata.labels.tier must be a single value"},
		{"metadata.annotations.a.b", "edge", "metadata.annotations.a must be a single value"},
		{"metadata", "edge", "metadata must be a map"},
		{"metadata", "{name: [a]}", "metadata.name must be a single value"},
		{"kind", `""`, "kind must be a word"},
		{"apiVersion", "[a]", "apiVersion must be a word"},
	} {
		t.Run(c.fieldPath+"="+c.value, func(t *testing.T) {
			_, results := replacing(t, c.fieldPath, c.value)
			krmtest.Has(t, results, krm.Error, "replacements[0].targets[0]", "Deployment upf", c.want)
		})
	}
}

func TestCopiesWhatFits(t *testing.T) {
	for _, c := range []struct{ fieldPath, value, want string }{
		{"metadata.labels", "{tier: edge}", "labels: {tier: edge}"},
		{"metadata.name", "smf", "name: smf"},
		{"spec.args", "[a]", "args: [a]"},
		{"spec.replicas", `""`, `replicas: ""`},
	} {
		t.Run(c.fieldPath, func(t *testing.T) {
			out, results := replacing(t, c.fieldPath, c.value)
			assert.Assert(t, !results.Failed(), "%s", results)
			assert.Assert(t, cmp.Contains(out, c.want))
		})
	}
}
