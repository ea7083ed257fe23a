package functions_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAScriptAmongNephiosStepsRunsOnce(t *testing.T) {
	const script = `{image: starlark, configMap: {source: '[r["spec"]["marks"].append("MARK") for r in ctx.resource_list["items"] if r["kind"] == "Widget"]'}}`
	steps := []string{"{image: interface-fn}", strings.Replace(script, "MARK", "amid", 1), "{image: nad-fn}", strings.Replace(script, "MARK", "last", 1)}
	out := files{
		"Kptfile": "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}, pipeline: {mutators: [" + strings.Join(steps, ", ") + "]}}",
		"w.yaml":  "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {marks: []}}",
	}.Must(t, named("render"))
	assert.DeepEqual(t, out.Object(t, "w.yaml").Get("spec", "marks").Strings(), []string{"amid", "last"})
}
